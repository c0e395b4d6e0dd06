//! The choice of instruction set.
//!
//! A kernel is an `#[inline(always)]` function. [`vectorized!`] compiles it, and all that it
//! inlines, once for each instruction set. A call that is not inlined drops back to the baseline.
//!
//! The smallest vector operations are not inlined under `debug_assertions`. Without optimization
//! each copy keeps its own stack slots, and a kernel's frame would take megabytes.

mod buffer;
pub(crate) mod lanes;
pub(crate) mod sort;

pub(crate) use buffer::Buffer;
use fearless_simd::Level;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// An instruction set that the kernels are compiled for. The best is chosen at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SimdLevel {
    /// What every CPU of the target has: SSE2 on x86-64, NEON on AArch64.
    Baseline,
    /// x86-64-v3.
    Avx2,
    /// AVX-512 as on Ice Lake, Zen 4 and later.
    Avx512,
}

static LIMIT: AtomicU8 = AtomicU8::new(SimdLevel::Avx512 as u8);

impl SimdLevel {
    const ALL: [Self; 3] = [Self::Baseline, Self::Avx2, Self::Avx512];

    /// The levels that this CPU has, lowest first.
    pub fn available() -> impl DoubleEndedIterator<Item = Self> {
        Self::ALL.into_iter().filter(|level| level.token().is_some())
    }

    /// The level in use.
    pub fn current() -> Self {
        let limit = LIMIT.load(Relaxed);
        Self::available().rfind(|&level| level as u8 <= limit).unwrap_or(Self::Baseline)
    }

    /// Keeps the whole process at or below this level, for tests and benchmarks.
    pub fn set_limit(self) {
        LIMIT.store(self as u8, Relaxed);
    }

    fn token(self) -> Option<Level> {
        match self {
            Self::Baseline => Some(Level::baseline()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(not(target_arch = "x86_64"))]
            _ => None,
        }
    }
}

#[inline]
pub(crate) fn level() -> Level {
    if LIMIT.load(Relaxed) == SimdLevel::Avx512 as u8 { Level::new() } else { limited_level() }
}

#[cold]
fn limited_level() -> Level {
    SimdLevel::current().token().unwrap_or(Level::baseline())
}

/// Evaluates an expression with the instructions of the level in use, or of a given one.
///
/// Unlike `fearless_simd::dispatch!`, this leaves out SSE4.2: few CPUs stop there, and every user
/// would pay for it in compile time.
macro_rules! vectorized {
    (@with $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $body)
    }};
    (at $level:expr, $simd:pat => $body:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(token) => $crate::simd::vectorized!(@with token, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(token) => $crate::simd::vectorized!(@with token, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            level => {
                let token = level.as_sse2().expect("x86-64 has SSE2");
                $crate::simd::vectorized!(@with token, $simd => $body)
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $body),
        }
    };
    ($simd:pat => $body:expr) => {
        $crate::simd::vectorized!(at $crate::simd::level(), $simd => $body)
    };
}
pub(crate) use vectorized;

/// A closure that is always inlined. Rust allows that attribute only on arguments.
macro_rules! inlined {
    ($closure:expr) => {
        std::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}
pub(crate) use inlined;

/// The positions of a mask's set bits, lowest first.
#[derive(Clone, Copy)]
pub(crate) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(position as usize)
    }
}

/// A mask of the lowest `count` bits, for `count` in `1..=64`.
#[inline(always)]
pub(crate) const fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}
