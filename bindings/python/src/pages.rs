//! Huge pages for large arrays, which NumPy asks Linux for on its own arrays too. Without them, a
//! list of pairs takes as long to fault in as to find.

#![allow(unsafe_code, reason = "an allocator, and a call to the C library")]

use std::alloc::{GlobalAlloc, Layout, System};

const LARGE: usize = 4 << 20;

#[global_allocator]
static ALLOCATOR: Advised = Advised;

struct Advised;

// SAFETY: each call is passed on to the system's allocator as it came.
unsafe impl GlobalAlloc for Advised {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        advise(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        advise(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above.
        advise(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { System.dealloc(block, layout) }
    }
}

fn advise(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE && !block.is_null() {
        // SAFETY: this advice changes no memory, and its failure does no harm.
        unsafe {
            let lead = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(lead).cast(), lead + size, libc::MADV_HUGEPAGE);
        }
    }
    block
}
