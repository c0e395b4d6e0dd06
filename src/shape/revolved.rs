//! Solids of revolution. A cell becomes a range along the axis and a range of distances from it,
//! which a flat profile then judges. Both ranges are tight when the axis is a grid axis.

use super::block::{Block, Cells, Kernel, States, classify_as_block};
use super::family::Family;
use super::planar::{ROUNDING, Slab};
use super::span::{Span, Verdict};
use super::{Face, Part, Scene, Shape, forward_shape};
use crate::geometry::real::{check_length, check_values};
use crate::geometry::vector::{
    basis, check_direction, dot, per_axis, perpendicular, reach, sub, unit,
};
use crate::{Aabb, Pose, Result, Sphere, State};
use fearless_simd::Simd;

/// A cylinder with flat ends, or a rectangle at any angle in 2D.
#[derive(Clone, Copy, Debug)]
pub struct Cylinder<const D: usize>(Revolved<D>);

/// A cone, whole or cut off, with flat ends.
#[derive(Clone, Copy, Debug)]
pub struct Cone<const D: usize>(Revolved<D>);

/// The points within a radius of a segment.
#[derive(Clone, Copy, Debug)]
pub struct Capsule<const D: usize>(Revolved<D>);

/// The points within a radius of a circle.
#[derive(Clone, Copy, Debug)]
pub struct Torus(Revolved<3>);

impl<const D: usize> Cylinder<D> {
    /// The cylinder whose ends are centered on `start` and `end`.
    pub fn new(start: [f64; D], end: [f64; D], radius: f64) -> Self {
        Self(Revolved::new(Profile::Cylinder, [start, end], sub(end, start), [radius; 2]))
    }
}

impl<const D: usize> Cone<D> {
    /// The cone from a base of `radius` to a point at `tip`.
    pub fn new(base: [f64; D], tip: [f64; D], radius: f64) -> Self {
        Self::truncated(base, tip, radius, 0.0)
    }

    /// The cone between two disks, centered on `start` and `end`.
    pub fn truncated(start: [f64; D], end: [f64; D], start_radius: f64, end_radius: f64) -> Self {
        let radii = [start_radius, end_radius];
        Self(Revolved::new(Profile::Cone, [start, end], sub(end, start), radii))
    }
}

impl<const D: usize> Capsule<D> {
    /// The capsule around the segment from `start` to `end`, which may coincide.
    pub fn new(start: [f64; D], end: [f64; D], radius: f64) -> Self {
        let direction = if start == end { basis(0) } else { sub(end, start) };
        Self(Revolved::new(Profile::Capsule, [start, end], direction, [radius; 2]))
    }
}

impl Torus {
    /// A tube of `minor_radius` along the circle of `major_radius` around `axis`.
    pub fn new(center: [f64; 3], axis: [f64; 3], major_radius: f64, minor_radius: f64) -> Self {
        Self(Revolved::new(Profile::Torus, [center; 2], axis, [major_radius, minor_radius]))
    }
}

forward_shape!([const D: usize] Cylinder<D>, D, |this| this.0);
forward_shape!([const D: usize] Cone<D>, D, |this| this.0);
forward_shape!([const D: usize] Capsule<D>, D, |this| this.0);
forward_shape!([] Torus, 3, |this| this.0);

#[derive(Clone, Copy, Debug)]
enum Profile {
    Cylinder,
    Cone,
    Capsule,
    Torus,
}

#[derive(Clone, Copy, Debug)]
struct Revolved<const D: usize> {
    profile: Profile,
    ends: [[f64; D]; 2],
    direction: [f64; D],
    /// At each end; for a torus, major and minor.
    radii: [f64; 2],
    /// The stretch of the axis between the ends.
    slab: Slab<D>,
    /// Perpendicular unit vectors, of which the first is the axis.
    frame: [[f64; D]; D],
    /// How fast a cone's radius grows along the axis.
    slope: f64,
    reach: f64,
}

impl<const D: usize> Revolved<D> {
    fn new(profile: Profile, ends: [[f64; D]; 2], direction: [f64; D], radii: [f64; 2]) -> Self {
        let axis = unit(direction);
        let nearest = (0..D).max_by(|&a, &b| axis[a].abs().total_cmp(&axis[b].abs())).unwrap_or(0);
        let mut frame = [axis; D];
        for row in 1..D {
            frame[row] = perpendicular(basis((nearest + row) % D), &frame[..row]);
        }
        let slab = Slab::new(axis, ends[0], ends[1]);
        let length = slab.max - slab.min;
        let slope = if length > 0.0 { (radii[1] - radii[0]) / length } else { 0.0 };
        let reach = reach(ends[0]).max(reach(ends[1])) + radii[0] + radii[1];
        Self { profile, ends, direction, radii, slab, frame, slope, reach }
    }

    #[inline(always)]
    fn rounding<S: Simd>(&self, cells: &Cells<S, D>) -> f64 {
        ROUNDING * (cells.reach + self.reach)
    }

    /// The squared distance from the axis.
    #[inline(always)]
    fn off_axis_squared<S: Simd>(&self, cells: &Cells<S, D>) -> Span<S> {
        let parts = per_axis!(|row| {
            let across = cells.along(self.frame[row]).widened(self.rounding(cells));
            across.distance_squared_to(dot(self.frame[row], self.ends[0]))
        });
        if D == 2 { parts[1] } else { parts[1] + parts[D - 1] }
    }

    /// The squared distance along the axis to the stretch between the ends.
    #[inline(always)]
    fn past_ends_squared<S: Simd>(&self, cells: &Cells<S, D>) -> Span<S> {
        let along = cells.along(self.frame[0]).widened(self.rounding(cells));
        along.distance_to(self.slab.min, self.slab.max).squared()
    }

    /// The bounds of the disk of `radius` across the axis at `center`.
    fn disk_bounds(&self, center: [f64; D], radius: f64) -> Aabb<f64, D> {
        let sine =
            |axis: usize| self.frame[1..].iter().map(|v| v[axis].powi(2)).sum::<f64>().sqrt();
        Aabb {
            min: per_axis!(|axis| center[axis] - radius * sine(axis)),
            max: per_axis!(|axis| center[axis] + radius * sine(axis)),
        }
    }
}

struct ConeTest<'a, const D: usize>(&'a Revolved<D>);
struct CapsuleTest<'a, const D: usize>(&'a Revolved<D>);
struct TorusTest<'a, const D: usize>(&'a Revolved<D>);

impl<const D: usize> Kernel<D> for ConeTest<'_, D> {
    #[inline(always)]
    fn test<S: Simd>(&self, cells: &Cells<S, D>) -> Verdict<S> {
        let Revolved { slab, slope, radii, .. } = self.0;
        let along = slab.project(cells);
        let radius = (along - slab.min) * *slope - -radii[0];
        let radius = radius.clamp(radii[0].min(radii[1]), radii[0].max(radii[1]));
        along.between(slab.min, slab.max) & self.0.off_axis_squared(cells).under(radius.squared())
    }
}

impl<const D: usize> Kernel<D> for CapsuleTest<'_, D> {
    #[inline(always)]
    fn test<S: Simd>(&self, cells: &Cells<S, D>) -> Verdict<S> {
        let room = self.0.past_ends_squared(cells).left_of_radius(self.0.radii[0]);
        self.0.off_axis_squared(cells).under(room)
    }
}

impl<const D: usize> Kernel<D> for TorusTest<'_, D> {
    #[inline(always)]
    fn test<S: Simd>(&self, cells: &Cells<S, D>) -> Verdict<S> {
        let [major, minor] = self.0.radii;
        let off_circle_squared = self.0.off_axis_squared(cells).sqrt().distance_squared_to(major);
        off_circle_squared.under(self.0.past_ends_squared(cells).left_of_radius(minor))
    }
}

impl<const D: usize> Shape<D> for Revolved<D> {
    fn bounds(&self) -> Aabb<f64, D> {
        let ([start, end], [first, second]) = (self.ends, self.radii);
        match self.profile {
            Profile::Cylinder | Profile::Cone => {
                self.disk_bounds(start, first).hull(&self.disk_bounds(end, second))
            }
            Profile::Capsule => {
                Sphere::new(start, first).aabb().hull(&Sphere::new(end, first).aabb())
            }
            Profile::Torus => self.disk_bounds(start, first).grown(second),
        }
    }

    fn contains(&self, point: [f64; D]) -> bool {
        let along = dot(self.frame[0], point);
        let past_ends = (along - self.slab.max).max(self.slab.min - along).max(0.0);
        let across = |row: &[f64; D]| dot(*row, sub(point, self.ends[0])).powi(2);
        let off_axis_squared: f64 = self.frame[1..].iter().map(across).sum();
        let [first, second] = self.radii;
        match self.profile {
            Profile::Cylinder | Profile::Cone => {
                let radius = (along - self.slab.min) * self.slope + first;
                past_ends == 0.0 && off_axis_squared.sqrt() <= radius
            }
            Profile::Capsule => (off_axis_squared + past_ends.powi(2)).sqrt() <= first,
            Profile::Torus => {
                ((off_axis_squared.sqrt() - first).powi(2) + past_ends.powi(2)).sqrt() <= second
            }
        }
    }

    classify_as_block!(D);

    fn check(&self) -> Result<()> {
        let name = ["cylinder", "cone", "capsule", "torus"][self.profile as usize];
        check_values(name, self.ends.as_flattened())?;
        check_direction(name, self.direction)?;
        self.radii.iter().try_for_each(|&radius| check_length(name, radius))
    }

    fn classify_block(&self, block: &Block<D>) -> States {
        match self.profile {
            Profile::Cylinder | Profile::Cone => block.classify(&ConeTest(self)),
            Profile::Capsule => block.classify(&CapsuleTest(self)),
            Profile::Torus => block.classify(&TorusTest(self)),
        }
    }

    fn faces(&self) -> Vec<Face> {
        match self.profile {
            Profile::Cylinder | Profile::Cone => self.slab.faces(),
            Profile::Capsule | Profile::Torus => Vec::new(),
        }
    }

    fn absorb(&self, pose: &Pose<D>) -> Option<Part<D>> {
        let ends = self.ends.map(|end| pose.apply(end));
        let radii = self.radii.map(|radius| pose.scale() * radius);
        Some(Part::new(Self::new(self.profile, ends, pose.rotate(self.direction), radii)))
    }
}
