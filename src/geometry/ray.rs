use super::Aabb;
use super::real::{Real, check_limit, check_values};
use super::vector::{check_direction, per_axis, widen};
use crate::Result;

/// The points `origin + t * direction` for `t` from 0 to `max_t`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Ray<T, const D: usize> {
    /// Where the ray starts.
    pub origin: [T; D],
    /// Any vector but zero. With a unit vector, `t` is a distance.
    pub direction: [T; D],
    /// Where the ray ends, or infinity.
    pub max_t: T,
}

/// Where a ray's line is within a closed box.
pub(crate) struct Passage<T = f64> {
    pub enter: T,
    pub exit: T,
    /// The axis of the face that the line enters by.
    pub axis: usize,
}

impl<T: Real, const D: usize> Ray<T, D> {
    /// A ray with no end.
    pub const fn new(origin: [T; D], direction: [T; D]) -> Self {
        Self { origin, direction, max_t: T::INFINITY }
    }

    /// The same ray, ending at `max_t`.
    pub const fn until(self, max_t: T) -> Self {
        Self { max_t, ..self }
    }

    /// The point at `t`.
    pub fn at(&self, t: T) -> [T; D] {
        per_axis!(|axis| self.origin[axis] + t * self.direction[axis])
    }

    #[inline(always)]
    pub(crate) fn widen(&self) -> Ray<f64, D> {
        Ray::new(widen(self.origin), widen(self.direction)).until(self.max_t.into())
    }

    #[inline(always)]
    pub(crate) fn validate(&self) -> Result<()> {
        check_values("ray", &self.origin)?;
        check_direction("ray", self.direction)?;
        check_limit("ray", self.max_t)
    }

    /// The line's passage through `bounds`, if the ray has a part in it.
    ///
    /// A wall gives the same `t` from either side, so no ray slips between two boxes. Division,
    /// unlike a reciprocal, also keeps equal quotients equal, so a ray through a corner meets it.
    #[inline(always)]
    pub(crate) fn passage(&self, bounds: &Aabb<T, D>) -> Option<Passage<T>> {
        let mut passage = Passage { enter: -T::INFINITY, exit: T::INFINITY, axis: 0 };
        for axis in 0..D {
            let (low, high) =
                (bounds.min[axis] - self.origin[axis], bounds.max[axis] - self.origin[axis]);
            if self.direction[axis] == T::ZERO {
                if low > T::ZERO || high < T::ZERO {
                    return None;
                }
                continue;
            }
            let (low, high) = (low / self.direction[axis], high / self.direction[axis]);
            let enter = low.lesser(high);
            passage.axis =
                std::hint::select_unpredictable(enter > passage.enter, axis, passage.axis);
            passage.enter = passage.enter.greater(enter);
            passage.exit = passage.exit.lesser(low.greater(high));
        }
        let end = passage.exit.lesser(self.max_t.lesser(T::INFINITY.next_down()));
        (passage.enter.greater(T::ZERO) <= end).then_some(passage)
    }
}
