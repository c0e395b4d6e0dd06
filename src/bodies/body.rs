//! Boxes, spheres and points as one kind of thing: a box, rounded by a radius.

use super::BoxTree;
use crate::arena::boxes::{BoxColumns, Boxes};
use crate::arena::probe::Probe;
use crate::arena::{Arena, Stored};
use crate::geometry::periodic::Image;
use crate::geometry::real::check_values;
use crate::geometry::vector::per_axis;
use crate::simd::inlined;
use crate::simd::lanes::Lanes;
use crate::{Aabb, Real, Result, Sphere};
use fearless_simd::Simd;

/// What a [`BoxTree`] holds or is asked about: an [`Aabb`], a [`Sphere`], or a point as an array.
pub trait Body<T, const D: usize>: Kind<T, D> {}

impl<T: Real, const D: usize> Body<T, D> for Aabb<T, D> {}
impl<T: Real, const D: usize> Body<T, D> for Sphere<T, D> {}
impl<T: Real, const D: usize> Body<T, D> for [T; D] {}

/// It cannot be named outside, which seals [`Body`].
pub trait Kind<T, const D: usize>: Copy + Sync {
    const ROUND: bool = false;

    fn rounded(&self) -> Rounded<T, D>;

    fn check(&self) -> Result<()>;

    /// Fills the arena of `tree`.
    fn store(bodies: &[Self], centers: &Aabb<T, D>, tree: &mut BoxTree<T, D>);
}

/// The points within `radius` of `core`.
#[derive(Clone, Copy)]
pub struct Rounded<T, const D: usize> {
    pub(super) core: Aabb<T, D>,
    pub(super) radius: T,
}

impl<T: Real, const D: usize> Rounded<T, D> {
    #[inline(always)]
    pub(super) fn is_sound(&self) -> bool {
        self.core.is_sound() & self.radius.in_range() & (self.radius >= T::ZERO)
    }

    /// Bounds that also hold whatever a distance test could let pass by rounding or underflow.
    #[inline(always)]
    pub(super) fn padded_bounds(&self) -> Aabb<T, D> {
        let rounding = T::EPSILON * T::from(8_u8);
        let pad =
            inlined!(|x: T| self.radius + (x.abs() + self.radius) * rounding + T::TINY.sqrt());
        let Aabb { min, max } = self.core;
        Aabb::new(
            per_axis!(|axis| min[axis] - pad(min[axis])),
            per_axis!(|axis| max[axis] + pad(max[axis])),
        )
    }
}

impl<T: Real, const D: usize> Kind<T, D> for Aabb<T, D> {
    #[inline(always)]
    fn rounded(&self) -> Rounded<T, D> {
        Rounded { core: *self, radius: T::ZERO }
    }

    #[inline(always)]
    fn check(&self) -> Result<()> {
        self.validate()
    }

    fn store(bodies: &[Self], centers: &Aabb<T, D>, tree: &mut BoxTree<T, D>) {
        tree.arena.rebuild(bodies, centers);
    }
}

impl<T: Real, const D: usize> Kind<T, D> for Sphere<T, D> {
    const ROUND: bool = true;

    #[inline(always)]
    fn rounded(&self) -> Rounded<T, D> {
        Rounded { core: Aabb::at(self.center), radius: self.radius }
    }

    #[inline(always)]
    fn check(&self) -> Result<()> {
        self.validate()
    }

    fn store(bodies: &[Self], centers: &Aabb<T, D>, tree: &mut BoxTree<T, D>) {
        tree.arena.rebuild(bodies, centers);
    }
}

impl<T: Real, const D: usize> Kind<T, D> for [T; D] {
    #[inline(always)]
    fn rounded(&self) -> Rounded<T, D> {
        Aabb::at(*self).rounded()
    }

    #[inline(always)]
    fn check(&self) -> Result<()> {
        check_values("point", self)
    }

    fn store(points: &[Self], centers: &Aabb<T, D>, tree: &mut BoxTree<T, D>) {
        tree.arena
            .rebuild(&points.iter().map(|&point| Aabb::at(point)).collect::<Vec<_>>(), centers);
    }
}

impl<T: Real, const D: usize> Stored<T, D> for Aabb<T, D> {
    const COLUMNS: usize = 2 * D;
    const MAX_COLUMN: usize = D;

    #[inline(always)]
    fn center(&self) -> [T; D] {
        self.center()
    }

    #[inline(always)]
    fn column(&self, column: usize) -> T {
        if column < D { self.min[column] } else { self.max[column - D] }
    }

    #[inline(always)]
    fn size(&self) -> T {
        self.extent()
    }
}

impl<T: Real, const D: usize> Stored<T, D> for Sphere<T, D> {
    const COLUMNS: usize = 3 * D + 1;
    const MAX_COLUMN: usize = D;

    #[inline(always)]
    fn center(&self) -> [T; D] {
        self.center
    }

    #[inline(always)]
    fn column(&self, column: usize) -> T {
        match column / D {
            0 | 1 => self.rounded().padded_bounds().column(column),
            2 => self.center[column % D],
            _ => self.radius,
        }
    }

    #[inline(always)]
    fn size(&self) -> T {
        self.radius + self.radius
    }
}

/// The columns of a tree.
#[derive(Clone, Copy)]
pub(super) struct Bodies<'a, T, const D: usize> {
    pub bounds: BoxColumns<'a, T, D>,
    /// The bounds again, or for spheres the center twice.
    core: BoxColumns<'a, T, D>,
    radii: Option<&'a [T]>,
}

/// Sixteen bodies.
#[derive(Clone, Copy)]
pub(super) struct Cores<T, S, const D: usize>(pub Boxes<T, S, D>, pub Lanes<T, S>);

impl<'a, T: Real, const D: usize> Bodies<'a, T, D> {
    #[inline(always)]
    pub fn of(arena: &'a Arena<T, D>, spheres: bool) -> Self {
        let bounds = arena.boxes();
        if spheres {
            Self {
                bounds,
                core: BoxColumns(arena.axes(2 * D), arena.axes(2 * D)),
                radii: Some(arena.column(3 * D)),
            }
        } else {
            Self { bounds, core: bounds, radii: None }
        }
    }

    #[inline(always)]
    pub fn are_spheres(&self) -> bool {
        self.radii.is_some()
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> Rounded<T, D> {
        Rounded {
            core: self.core.get(position),
            radius: if let Some(radii) = self.radii { radii[position] } else { T::ZERO },
        }
    }

    #[inline(always)]
    pub fn cores_at<S: Simd>(&self, simd: S, at: usize) -> Cores<T, S, D> {
        let radii = if let Some(radii) = self.radii {
            Lanes::load(simd, radii, at)
        } else {
            Lanes::splat(simd, T::ZERO)
        };
        Cores(self.core.at(simd, at), radii)
    }
}

impl<T: Real, S: Simd, const D: usize> Cores<T, S, D> {
    /// The distances from `core` to the cores in `image`.
    #[inline(always)]
    pub fn distances(&self, simd: S, core: Aabb<T, D>, image: Image<T, D>) -> Lanes<T, S> {
        Probe { simd, bounds: core, image }.gap_squared(self.0.0, self.0.1).map(T::sqrt)
    }

    /// Those that, in `image`, are within `margin` of `other`.
    #[inline(always)]
    pub fn within(&self, simd: S, other: &Rounded<T, D>, margin: T, image: Image<T, D>) -> u32 {
        let radii = self.1 + self.1.all(other.radius);
        self.distances(simd, other.core, image).le(radii + radii.all(margin))
    }
}
