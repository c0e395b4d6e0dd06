use crate::error::{Fault, Result, require};
use fearless_simd::SimdFloatElement;

/// A coordinate type: `f32` or `f64`.
pub trait Real: Float {}

impl Real for f32 {}
impl Real for f64 {}

/// What the kernels need of a coordinate. It cannot be named outside, which seals [`Real`].
pub trait Float: SimdFloatElement + bytemuck::Pod + Into<f64> + Send + Sync {
    const ZERO: Self;
    const INFINITY: Self;
    /// The largest coordinate: sums of squared differences stay finite.
    const LIMIT: Self;

    fn abs(self) -> Self;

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
    ($float:ident, $limit:expr) => {
        impl Float for $float {
            const ZERO: Self = 0.0;
            const INFINITY: Self = $float::INFINITY;
            const LIMIT: Self = $limit;

            #[inline(always)]
            fn abs(self) -> Self {
                self.abs()
            }
        }
    };
}
impl_float!(f32, 1e18);
impl_float!(f64, 1e150);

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
