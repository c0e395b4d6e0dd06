//! The points of an arena, regrouped into cubes.
//!
//! The arena's nodes are made full, so they are often twice as long as wide, and stop at 32 points.
//! A far cube is much more like a point, and small ones leave fewer points to be summed alone:
//! at equal error a sum over cubes takes about a quarter of the time.

use crate::arena::Arena;
use crate::geometry::vector::per_axis;
use crate::{Aabb, Real};
use std::ops::Range;

/// The most points in a cube that is not divided, and the most children of one that is.
pub(super) const BUCKET: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Point<T, const D: usize> {
    pub at: [T; D],
    pub index: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Cube<T, const D: usize> {
    /// Those of its points.
    pub bounds: Aabb<T, D>,
    points: Range<u32>,
    pub children: Range<usize>,
}

impl<T: Real, const D: usize> Cube<T, D> {
    fn new(points: Range<usize>) -> Self {
        Self {
            bounds: Aabb::empty(),
            points: points.start as u32..points.end as u32,
            children: 0..0,
        }
    }

    #[inline(always)]
    pub fn points(&self) -> Range<usize> {
        self.points.start as usize..self.points.end as usize
    }
}

#[derive(Clone, Debug)]
pub(super) struct Cubes<T, const D: usize> {
    pub points: Vec<Point<T, D>>,
    /// The root first, if there are any points, and children after their parent.
    pub cubes: Vec<Cube<T, D>>,
}

impl<T: Real, const D: usize> Cubes<T, D> {
    pub fn of(arena: &Arena<T, D>) -> Self {
        let indices = arena.indices()[..arena.len()].iter().enumerate();
        let mut points: Vec<_> =
            indices.map(|(position, &index)| Point { at: arena.point(position), index }).collect();
        let mut cubes = Vec::with_capacity(points.len() / 2);
        cubes.extend((!points.is_empty()).then(|| Cube::new(0..points.len())));
        let (mut pending, mut spare) = (vec![(0, Frame::around(arena.bounds()))], Vec::new());
        pending.retain(|_| points.len() > BUCKET);
        while let Some((number, mut frame)) = pending.pop() {
            let (range, first) = (cubes[number].points(), cubes.len());
            let mut start = range.start;
            for (octant, count) in
                frame.divide(&mut points[range], &mut spare).into_iter().enumerate()
            {
                pending.extend((count > BUCKET).then(|| (cubes.len(), frame.child(octant))));
                cubes.extend((count > 0).then(|| Cube::new(start..start + count)));
                start += count;
            }
            cubes[number].children = first..cubes.len();
        }
        for number in (0..cubes.len()).rev() {
            let (cube, children) = (&cubes[number], &cubes[cubes[number].children.clone()]);
            cubes[number].bounds = match children {
                [] => bounds_of(&points[cube.points()]),
                _ => children.iter().fold(Aabb::empty(), |all, child| all.hull(&child.bounds)),
            };
        }
        Self { points, cubes }
    }

    /// The points in runs of siblings, of at most `most` points, with their bounds.
    pub fn groups(&self, most: usize) -> Vec<(Range<usize>, Aabb<T, D>)> {
        let is_small = |cube: &&Cube<T, D>| cube.points().len() <= most;
        let root = self.cubes.first().filter(is_small);
        let mut groups: Vec<_> = root.iter().map(|root| (root.points(), root.bounds)).collect();
        for parent in self.cubes.iter().filter(|cube| !is_small(cube)) {
            let first = groups.len();
            for child in self.cubes[parent.children.clone()].iter().filter(is_small) {
                let Range { start, end } = child.points();
                match groups[first..].last_mut() {
                    Some((run, bounds)) if run.end == start && end - run.start <= most => {
                        (run.end, *bounds) = (end, bounds.hull(&child.bounds));
                    }
                    _ => groups.push((start..end, child.bounds)),
                }
            }
        }
        groups
    }
}

fn bounds_of<T: Real, const D: usize>(points: &[Point<T, D>]) -> Aabb<T, D> {
    points.iter().fold(Aabb::empty(), |all, point| all.hull(&Aabb::at(point.at)))
}

/// Where a cube is divided.
#[derive(Clone, Copy)]
struct Frame<T, const D: usize> {
    center: [T; D],
    side: T,
}

impl<T: Real, const D: usize> Frame<T, D> {
    fn around(bounds: Aabb<T, D>) -> Self {
        let side = bounds.extent();
        Self { center: per_axis!(|axis| bounds.min[axis] + side / T::from(2_u8)), side }
    }

    fn child(&self, octant: usize) -> Self {
        let steps = [-self.side, self.side].map(|side| side / T::from(4_u8));
        let center = per_axis!(|axis| self.center[axis] + steps[octant >> axis & 1]);
        Self { center, side: self.side / T::from(2_u8) }
    }

    #[inline(always)]
    fn octant(&self, point: &Point<T, D>) -> usize {
        (0..D).map(|axis| usize::from(point.at[axis] > self.center[axis]) << axis).sum()
    }

    /// Sorts `points` by octant, and returns the number in each. If all are in one, the frame
    /// first shrinks to fit them, and if they cannot be told apart they are dealt out evenly.
    fn divide(&mut self, points: &mut [Point<T, D>], spare: &mut Vec<Point<T, D>>) -> [usize; 8] {
        let count = |frame: &Self| {
            let mut counts = [0; 8];
            points.iter().for_each(|point| counts[frame.octant(point)] += 1);
            Some(counts).filter(|counts| !counts.contains(&points.len()))
        };
        let counts = count(self).or_else(|| {
            *self = Self::around(bounds_of(points));
            count(self)
        });
        let Some(counts) = counts else {
            return std::array::from_fn(|part| (points.len() + part) / 8);
        };
        let mut next: [usize; 8] = std::array::from_fn(|octant| counts[..octant].iter().sum());
        spare.clear();
        spare.extend_from_slice(points);
        for point in spare {
            let place = &mut next[self.octant(point)];
            points[*place] = *point;
            *place += 1;
        }
        counts
    }
}
