//! Results, whose storage C takes over without a copy.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use zoctree_flat::{Array, Data, Rows};

/// The index in a place that has no item.
pub const ZOCTREE_NONE: u32 = 0xFFFF_FFFF;
const _: () = assert!(ZOCTREE_NONE == zoctree_flat::NONE);

/// Numbers that the library made, row by row. Each function says which member of `data` it fills.
/// A "real" is `f32` from a tree of floats, and otherwise `f64`. One of all zeros is empty.
#[repr(C)]
pub struct ZoctreeArray {
    data: ZoctreeData,
    rows: usize,
    columns: usize,
    /// For `zoctree_array_free`.
    owner: *mut c_void,
}

/// The first number of a `ZoctreeArray`.
#[repr(C)]
pub union ZoctreeData {
    f32: *mut f32,
    f64: *mut f64,
    boolean: *mut bool,
    u8: *mut u8,
    i8: *mut i8,
    u32: *mut u32,
    i32: *mut i32,
    i64: *mut i64,
}

/// Frees an array, and leaves it empty.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_array_free(array: Option<&mut ZoctreeArray>) {
    drop(array.map(std::mem::take));
}

impl Default for ZoctreeArray {
    fn default() -> Self {
        let data = ZoctreeData { u8: std::ptr::null_mut() };
        Self { data, rows: 0, columns: 0, owner: std::ptr::null_mut() }
    }
}

impl From<Array> for ZoctreeArray {
    fn from(Array { mut data, shape }: Array) -> Self {
        let first = match &mut data {
            Data::F32(values) => ZoctreeData { f32: values.as_mut_ptr() },
            Data::F64(values) => ZoctreeData { f64: values.as_mut_ptr() },
            Data::Bool(values) => ZoctreeData { boolean: values.as_mut_ptr() },
            Data::U8(values) => ZoctreeData { u8: values.as_mut_ptr() },
            Data::I8(values) => ZoctreeData { i8: values.as_mut_ptr() },
            Data::U32(values) => ZoctreeData { u32: values.as_mut_ptr() },
            Data::I32(values) => ZoctreeData { i32: values.as_mut_ptr() },
            Data::I64(values) => ZoctreeData { i64: values.as_mut_ptr() },
        };
        let owner = Box::into_raw(Box::new(data)).cast();
        Self { data: first, rows: shape[0], columns: shape[1..].iter().product(), owner }
    }
}

impl Drop for ZoctreeArray {
    fn drop(&mut self) {
        if !self.owner.is_null() {
            // SAFETY: an owner that is not null is the box that `from` made.
            drop(unsafe { Box::from_raw(self.owner.cast::<Data>()) });
        }
    }
}

/// Gives each array to its output.
pub fn deliver<const N: usize>(outputs: [&mut MaybeUninit<ZoctreeArray>; N], arrays: [Array; N]) {
    for (output, array) in outputs.into_iter().zip(arrays) {
        output.write(array.into());
    }
}

/// Gives the offsets and the items to their outputs.
pub fn deliver_rows(outputs: [&mut MaybeUninit<ZoctreeArray>; 2], rows: Rows) {
    deliver(outputs, [rows.offsets, rows.items]);
}
