//! The nearest body, and the first on a ray.

use super::BoxTree;
use super::body::{Bodies, Rounded};
use crate::arena::Node;
use crate::arena::boxes::Boxes;
use crate::arena::probe::Probe;
use crate::arena::walk::Search;
use crate::batch::check_each;
use crate::geometry::periodic::Image;
use crate::geometry::real::{check_points, check_values};
use crate::geometry::vector::{dot, per_axis, sub, widen};
use crate::simd::lanes::{LANES, Lanes, first_lanes};
use crate::simd::{Bits, low_bits, vectorized};
use crate::{Aabb, Neighbor, Ray, Real, Result};
use fearless_simd::Simd;
use std::cell::RefCell;
use std::ops::Range;

/// Where a ray first meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyHit<T> {
    /// The body's place in the slice that the tree was built from.
    pub index: usize,
    /// The ray's parameter; 0 if it starts in the body.
    pub t: T,
}

/// The caller's own test of a ray against the body with an index.
type ExactTest<'a, T, const D: usize> = Option<&'a dyn Fn(&Ray<T, D>, usize) -> Option<T>>;
type SharedTest<'a, T, const D: usize> =
    Option<&'a (dyn Fn(&Ray<T, D>, usize) -> Option<T> + Sync)>;

impl<T: Real, const D: usize> BoxTree<T, D> {
    /// The body nearest to `point`, at distance 0 if it holds the point; `None` if there are no
    /// bodies. Ties go to the body that comes first in [`order`](Self::order).
    ///
    /// # Errors
    /// The point is not finite or out of range.
    pub fn nearest(&self, point: [T; D]) -> Result<Option<Neighbor<T>>> {
        check_values("query", &point)?;
        let (bodies, best) = (&self.bodies(), Least(T::INFINITY, u32::MAX));
        Ok(self.neighbor(vectorized!(simd => {
            let mut search = Nearest { simd, bodies, point, best };
            self.arena.search(simd, &mut search);
            search.best
        })))
    }

    /// [`nearest`](Self::nearest) for each point.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn nearest_batch(&self, points: &[[T; D]]) -> Result<Vec<Option<Neighbor<T>>>> {
        check_points("query", 0, points)?;
        let (bodies, best) = (&self.bodies(), Least(T::INFINITY, u32::MAX));
        Ok(self.arena.sorted(points, |point| *point).answers(|points| {
            vectorized!(simd => {
                let start = |&point: &[T; D]| Nearest { simd, bodies, point, best };
                self.arena.search_each(simd, points, start, |search| self.neighbor(search.best))
            })
        }))
    }

    /// The first body on `ray`. Ties go to the body that comes first in [`order`](Self::order).
    ///
    /// # Errors
    /// The direction is zero, `max_t` is negative, or a value is not finite or out of range.
    pub fn first_hit(&self, ray: &Ray<T, D>) -> Result<Option<BodyHit<T>>> {
        ray.validate()?;
        Ok(self.cast(ray, None))
    }

    /// The first hit on the caller's own geometry, which the bodies enclose. `test` is given the
    /// index of each body that could be first, and returns the ray's `t` on what it holds.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn first_hit_by(
        &self,
        ray: &Ray<T, D>,
        test: impl FnMut(usize) -> Option<T>,
    ) -> Result<Option<BodyHit<T>>> {
        ray.validate()?;
        let test = RefCell::new(test);
        Ok(self.cast(ray, Some(&|_, index| test.borrow_mut()(index))))
    }

    /// [`first_hit`](Self::first_hit) for each ray.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn first_hit_batch(&self, rays: &[Ray<T, D>]) -> Result<Vec<Option<BodyHit<T>>>> {
        self.cast_all(rays, None)
    }

    /// [`first_hit_by`](Self::first_hit_by) for each ray, which `test` is given too.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn first_hit_by_batch(
        &self,
        rays: &[Ray<T, D>],
        test: impl Fn(&Ray<T, D>, usize) -> Option<T> + Sync,
    ) -> Result<Vec<Option<BodyHit<T>>>> {
        self.cast_all(rays, Some(&test))
    }

    fn cast_all(
        &self,
        rays: &[Ray<T, D>],
        test: SharedTest<T, D>,
    ) -> Result<Vec<Option<BodyHit<T>>>> {
        check_each(rays, Ray::validate)?;
        // Rays that enter the bodies' bounds close together meet the same nodes.
        let bounds = self.arena.bounds();
        let entry = |ray: &Ray<T, D>| match ray.passage(&bounds) {
            Some(passage) if passage.enter > T::ZERO && !self.is_empty() => ray.at(passage.enter),
            _ => ray.origin,
        };
        Ok(self.arena.sorted(rays, entry).answers(|rays| {
            let targets = &self.targets(test.map(|test| test as _));
            vectorized!(simd => self.arena.search_each(simd, rays, |ray| Cast::new(simd, targets, ray), Cast::hit))
        }))
    }

    fn targets<'a>(&'a self, test: ExactTest<'a, T, D>) -> Targets<'a, T, D> {
        Targets { bodies: self.bodies(), order: self.order(), test }
    }

    fn cast(&self, ray: &Ray<T, D>, test: ExactTest<T, D>) -> Option<BodyHit<T>> {
        let targets = self.targets(test);
        vectorized!(simd => {
            let mut cast = Cast::new(simd, &targets, ray);
            self.arena.search(simd, &mut cast);
            cast.hit()
        })
    }

    fn neighbor(&self, Least(distance, position): Least<T>) -> Option<Neighbor<T>> {
        Some(Neighbor { index: *self.order().get(position as usize)? as usize, distance })
    }
}

/// The least measure so far, and its position.
#[derive(Clone, Copy)]
struct Least<T>(T, u32);

impl<T: Real> Least<T> {
    #[inline(always)]
    fn offer(&mut self, measure: T, position: usize) {
        if measure < self.0 || (measure == self.0 && (position as u32) < self.1) {
            *self = Self(measure, position as u32);
        }
    }

    /// Offers the least of the `used` measures, which are of the positions from `at`.
    #[inline(always)]
    fn offer_least<S: Simd>(&mut self, measures: Lanes<T, S>, used: u32, at: usize) {
        let near = used & measures.le(measures.all(self.0));
        if near != 0 {
            let least = measures.or(near, T::INFINITY).least();
            self.offer(
                least,
                at + (near & measures.eq(measures.all(least))).trailing_zeros() as usize,
            );
        }
    }
}

struct Nearest<'a, T, S, const D: usize> {
    simd: S,
    bodies: &'a Bodies<'a, T, D>,
    point: [T; D],
    best: Least<T>,
}

impl<T: Real, S: Simd, const D: usize> Search<T, S, D> for Nearest<'_, T, S, D> {
    const WANTS_ONE: bool = true;

    #[inline(always)]
    fn lower_bounds(&self, node: &Node<T, D>) -> Lanes<T, S> {
        let squares = Probe { simd: self.simd, bounds: Aabb::at(self.point), image: Image::HOME }
            .nearest(node);
        // A distant sphere's distance rounds differently from that of its bounds.
        squares.map(T::sqrt) * squares.all(T::from(1_u8) - T::EPSILON * T::from(8_u8))
    }

    #[inline(always)]
    fn bound(&self) -> (T, u32) {
        (self.best.0, self.best.1)
    }

    #[inline(always)]
    fn leaf(&mut self, leaf: Range<usize>) {
        for at in leaf.clone().step_by(LANES) {
            let cores = self.bodies.cores_at(self.simd, at);
            let gaps = cores.distances(self.simd, Aabb::at(self.point), Image::HOME) - cores.1;
            self.best.offer_least(gaps.max(gaps.all(T::ZERO)), first_lanes(leaf.end - at), at);
        }
    }
}

/// What rays are cast at.
struct Targets<'a, T, const D: usize> {
    bodies: Bodies<'a, T, D>,
    order: &'a [u32],
    test: ExactTest<'a, T, D>,
}

struct Cast<'a, T, S, const D: usize> {
    simd: S,
    targets: &'a Targets<'a, T, D>,
    ray: &'a Ray<T, D>,
    slabs: Slabs<T, D>,
    best: Least<T>,
}

impl<'a, T: Real, S: Simd, const D: usize> Cast<'a, T, S, D> {
    #[inline(always)]
    fn new(simd: S, targets: &'a Targets<'a, T, D>, ray: &'a Ray<T, D>) -> Self {
        let best = Least(ray.max_t.lesser(T::INFINITY.next_down()), u32::MAX);
        Self { simd, targets, ray, slabs: Slabs::new(ray), best }
    }

    #[inline(always)]
    fn hit(&self) -> Option<BodyHit<T>> {
        let index = *self.targets.order.get(self.best.1 as usize)? as usize;
        Some(BodyHit { index, t: self.best.0 + T::ZERO })
    }
}

/// A ray, ready to be tested against boxes.
struct Slabs<T, const D: usize> {
    /// The reciprocals of the direction.
    rates: [T; D],
    /// The origin, a float wider on the axes that the ray runs across, so that a ray in a box's wall
    /// counts as within it.
    origin: Aabb<T, D>,
}

impl<T: Real, const D: usize> Slabs<T, D> {
    #[inline(always)]
    fn new(ray: &Ray<T, D>) -> Self {
        let (rates, mut origin) =
            (per_axis!(|axis| T::from(1_u8) / ray.direction[axis]), Aabb::at(ray.origin));
        for axis in (0..D).filter(|&axis| rates[axis].abs() == T::INFINITY) {
            (origin.min[axis], origin.max[axis]) =
                (ray.origin[axis].next_down(), ray.origin[axis].next_up());
        }
        Self { rates, origin }
    }

    /// The mask of a leaf's bodies whose bounds the ray may enter by `bound`.
    #[inline(always)]
    fn met_in_leaf<S: Simd>(
        &self,
        simd: S,
        bodies: &Bodies<T, D>,
        leaf: Range<usize>,
        bound: T,
    ) -> u64 {
        let ([first, second], bound) =
            (bodies.bounds.halves(simd, &leaf), Lanes::splat(simd, bound));
        let met = self.entries(first).le(bound) | self.entries(second).le(bound) << LANES;
        u64::from(met) & low_bits(leaf.len())
    }

    /// A little less than the `t` at which the ray enters each box, or infinity. The slack covers
    /// the rounding of reciprocals, and that of a distant sphere's own `t`.
    #[inline(always)]
    fn entries<S: Simd>(&self, Boxes(low, high): Boxes<T, S, D>) -> Lanes<T, S> {
        let (mut enter, mut exit) = (low[0].all(T::ZERO), low[0].all(T::INFINITY));
        for axis in 0..D {
            let rate = enter.all(self.rates[axis]);
            let a = (low[axis] - enter.all(self.origin.max[axis])) * rate;
            let b = (high[axis] - enter.all(self.origin.min[axis])) * rate;
            (enter, exit) = (a.min(b).max(enter), a.max(b).min(exit));
        }
        let enter = enter * enter.all(T::from(1_u8) - T::EPSILON * T::from(8_u8));
        enter.up_to(exit, T::INFINITY)
    }
}

impl<T: Real, S: Simd, const D: usize> Search<T, S, D> for Cast<'_, T, S, D> {
    const WANTS_ONE: bool = false;

    #[inline(always)]
    fn lower_bounds(&self, node: &Node<T, D>) -> Lanes<T, S> {
        self.slabs.entries(Boxes::of_children(self.simd, node))
    }

    #[inline(always)]
    fn bound(&self) -> (T, u32) {
        (self.best.0, self.best.1)
    }

    #[inline(always)]
    fn leaf(&mut self, leaf: Range<usize>) {
        let Targets { bodies, order, test } = self.targets;
        let met = self.slabs.met_in_leaf(self.simd, bodies, leaf.clone(), self.best.0);
        for position in Bits(met).map(|lane| leaf.start + lane) {
            let t = match test {
                Some(test) => test(self.ray, order[position] as usize),
                None if bodies.are_spheres() => sphere_entry(&bodies.get(position), self.ray),
                None => self
                    .ray
                    .passage(&bodies.bounds.get(position))
                    .map(|passage| passage.enter.greater(T::ZERO)),
            };
            if let Some(t) = t.filter(|&t| t >= T::ZERO) {
                self.best.offer(t, position);
            }
        }
    }
}

/// Works from the point of closest approach, which stays accurate far from the sphere.
fn sphere_entry<T: Real, const D: usize>(sphere: &Rounded<T, D>, ray: &Ray<T, D>) -> Option<T> {
    let (Ray { origin, direction, .. }, radius) = (ray.widen(), sphere.radius.into());
    let (center, speed_squared) = (sub(widen(sphere.core.min), origin), dot(direction, direction));
    if dot(center, center).sqrt() <= radius {
        return Some(T::ZERO);
    }
    let closest = dot(center, direction) / speed_squared;
    let miss = per_axis!(|axis| center[axis] - closest * direction[axis]);
    let room = radius * radius - dot(miss, miss);
    (room >= 0.0 && closest > 0.0)
        .then(|| T::from_f64((closest - room.sqrt() / speed_squared.sqrt()).max(0.0)))
}
