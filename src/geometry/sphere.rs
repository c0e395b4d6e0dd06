use super::Aabb;
use super::real::{Real, all_in_range, check_length, check_values};
use super::vector::widen;
use crate::Result;

/// A closed ball, or a disk in 2D.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Sphere<T, const D: usize> {
    /// The center.
    pub center: [T; D],
    /// The radius, not squared.
    pub radius: T,
}

impl<T: Real, const D: usize> Sphere<T, D> {
    /// The ball of `radius` around `center`.
    #[inline(always)]
    pub const fn new(center: [T; D], radius: T) -> Self {
        Self { center, radius }
    }

    #[inline(always)]
    pub(crate) fn aabb(&self) -> Aabb<T, D> {
        Aabb::new(self.center, self.center).grown(self.radius)
    }

    #[inline(always)]
    pub(crate) fn widen(&self) -> Sphere<f64, D> {
        Sphere::new(widen(self.center), self.radius.into())
    }

    /// Whether [`validate`](Self::validate) passes, with no branch.
    #[inline(always)]
    pub(crate) fn is_sound(&self) -> bool {
        all_in_range(&self.center) & self.radius.in_range() & (self.radius >= T::ZERO)
    }

    #[inline(always)]
    pub(crate) fn validate(&self) -> Result<()> {
        check_values("sphere", &self.center)?;
        check_length("sphere", self.radius)
    }
}
