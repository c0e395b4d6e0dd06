use crate::error::{Fault, Result, require};
use crate::scatter::Shareable;
use crate::simd::lanes::Element;
use fearless_simd::SimdFloatElement;

/// A coordinate type: `f32` or `f64`.
pub trait Real: Float {}

impl Real for f32 {}
impl Real for f64 {}

/// What the kernels need of a coordinate. It cannot be named outside, which seals [`Real`].
pub trait Float: SimdFloatElement + Element + Shareable + Into<f64> {
    const ZERO: Self;
    const INFINITY: Self;
    /// The largest coordinate: sums of squared differences stay finite.
    const LIMIT: Self;
    const NAN: Self;
    const EPSILON: Self;
    /// A length whose square has underflowed, but whose reciprocal is far from overflow.
    const TINY: Self;

    fn from_f64(value: f64) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn next_up(self) -> Self;
    fn next_down(self) -> Self;
    /// The nearest integer to a value in `0..=65535`, by an addition that vectorizes well.
    fn round_small(self) -> u32;
    /// The leading bits of a value that is not negative, which order as it does.
    fn rank(self) -> u32;

    /// The largest square whose root is within this radius. Comparing squares with it is the
    /// same as comparing distances with the radius.
    #[inline(always)]
    fn squared_limit(self) -> Self {
        let mut square = self * self;
        while square.sqrt() > self {
            square = square.next_down();
        }
        while square < Self::INFINITY && square.next_up().sqrt() <= self {
            square = square.next_up();
        }
        square
    }

    /// The lesser of two numbers that are not NaN, in one instruction.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// The greater of two numbers that are not NaN, in one instruction.
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn in_range(self) -> bool {
        self.abs() <= Self::LIMIT
    }
}

macro_rules! impl_float {
    (inherent: $($name:ident),*) => {$(
        #[inline(always)]
        fn $name(self) -> Self {
            self.$name()
        }
    )*};
    ($float:ident, $limit:expr, $tiny:expr) => {
        impl Float for $float {
            const ZERO: Self = 0.0;
            const INFINITY: Self = $float::INFINITY;
            const LIMIT: Self = $limit;
            const NAN: Self = $float::NAN;
            const EPSILON: Self = $float::EPSILON;
            const TINY: Self = $tiny;

            impl_float!(inherent: abs, sqrt, next_up, next_down);

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn round_small(self) -> u32 {
                (self + 1.0 / Self::EPSILON).to_bits() as u32 & 0xffff
            }

            #[inline(always)]
            fn rank(self) -> u32 {
                (self.to_bits() << 1 >> (8 * size_of::<Self>() - 32)) as u32
            }
        }
    };
}
impl_float!(f32, 1e18, 1e-30);
impl_float!(f64, 1e150, 1e-290);

/// Whether all `values` are finite and in range, with no branch for each.
#[inline(always)]
pub(crate) fn all_in_range<T: Real>(values: &[T]) -> bool {
    let mut sound = true;
    for value in values {
        sound &= value.in_range();
    }
    sound
}

/// Checks the coordinates of the item called `name`.
#[inline(always)]
pub(crate) fn check_values<T: Real>(name: &'static str, values: &[T]) -> Result<()> {
    if all_in_range(values) {
        return Ok(());
    }
    let finite = values.iter().all(|&value| value.into().is_finite());
    Err(if finite { Fault::OutOfRange } else { Fault::NotFinite }.of(name))
}

/// Checks a radius or another length of the item called `name`.
#[inline(always)]
pub(crate) fn check_length<T: Real>(name: &'static str, length: T) -> Result<()> {
    check_values(name, &[length])?;
    require(length >= T::ZERO, name, Fault::Negative)
}

/// Checks a limit on a distance, which may be infinite.
#[inline(always)]
pub(crate) fn check_limit<T: Real>(name: &'static str, limit: T) -> Result<()> {
    if limit == T::INFINITY { Ok(()) } else { check_length(name, limit) }
}

/// Checks points that are numbered from `first`.
#[inline(always)]
pub(crate) fn check_points<T: Real, const D: usize>(
    name: &'static str,
    first: usize,
    points: &[[T; D]],
) -> Result<()> {
    if all_in_range(points.as_flattened()) {
        return Ok(());
    }
    let mut numbered = points.iter().zip(first..);
    numbered.try_for_each(|(point, index)| check_values(name, point).map_err(|e| e.at(index)))
}
