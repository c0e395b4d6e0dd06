//! Arithmetic on plain arrays.

use super::real::{Float, Real, check_values};
use crate::error::{Fault, Result, require};

/// An array with a value for each axis. Unlike `array::from_fn`, it always inlines into a kernel.
macro_rules! per_axis {
    (|$axis:ident| $value:expr) => {{
        let mut values = [{
            let $axis = 0;
            $value
        }; D];
        for $axis in 1..D {
            values[$axis] = $value;
        }
        values
    }};
}
pub(crate) use per_axis;

#[inline(always)]
pub(crate) fn widen<T: Real, const D: usize>(v: [T; D]) -> [f64; D] {
    per_axis!(|axis| v[axis].into())
}

#[inline(always)]
pub(crate) fn sub<T: Real, const D: usize>(a: [T; D], b: [T; D]) -> [T; D] {
    per_axis!(|axis| a[axis] - b[axis])
}

/// `(x + y) + z` of the products, the order that every distance uses.
#[inline(always)]
pub(crate) fn dot<T: Real, const D: usize>(a: [T; D], b: [T; D]) -> T {
    let mut sum = a[0] * b[0];
    for axis in 1..D {
        sum += a[axis] * b[axis];
    }
    sum
}

#[inline(always)]
pub(crate) fn distance_squared<T: Real, const D: usize>(a: [T; D], b: [T; D]) -> T {
    dot(sub(a, b), sub(a, b))
}

#[inline(always)]
pub(crate) fn cross<const D: usize>(a: [f64; D], b: [f64; D]) -> [f64; D] {
    per_axis!(|axis| a[(axis + 1) % D] * b[(axis + 2) % D] - a[(axis + 2) % D] * b[(axis + 1) % D])
}

/// The largest magnitude among the components.
#[inline(always)]
pub(crate) fn reach<const D: usize>(v: [f64; D]) -> f64 {
    let mut largest = v[0].abs();
    for axis in 1..D {
        largest = largest.greater(v[axis].abs());
    }
    largest
}

/// `v` at length one; exact when it lies along an axis.
pub(crate) fn unit<const D: usize>(v: [f64; D]) -> [f64; D] {
    let scaled = v.map(|component| component / reach(v));
    let length = dot(scaled, scaled).sqrt();
    scaled.map(|component| component / length)
}

/// The unit vector along `axis`.
pub(crate) fn basis<const D: usize>(axis: usize) -> [f64; D] {
    per_axis!(|other| f64::from(other == axis))
}

/// The axis that a unit vector lies along exactly, if any.
pub(crate) fn aligned_axis<const D: usize>(v: [f64; D]) -> Option<usize> {
    (0..D).find(|&axis| v.map(f64::abs) == basis(axis))
}

/// Makes `v` a unit vector perpendicular to the unit vectors `others`.
pub(crate) fn perpendicular<const D: usize>(v: [f64; D], others: &[[f64; D]]) -> [f64; D] {
    let reject = |v, &other: &[f64; D]| sub(v, other.map(|c| c * dot(v, other)));
    unit(others.iter().fold(v, reject))
}

/// Checks a direction of the item called `name`. A vanishing one would overflow what it divides.
#[inline(always)]
pub(crate) fn check_direction<T: Real, const D: usize>(
    name: &'static str,
    direction: [T; D],
) -> Result<()> {
    check_values(name, &direction)?;
    require(reach(widen(direction)) >= 1.0 / f64::LIMIT, name, Fault::ZeroDirection)
}
