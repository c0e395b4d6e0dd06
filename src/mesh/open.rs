//! The cells of a lattice that are in the open body.
//!
//! Its winding number is the whole number that rays count with the caps, less the caps' own. One
//! estimate of the latter settles all the cells that it can, and the rest of a cube is halved.

use super::field::Estimate;
use super::lattice::{Painted, include};
use super::raster::{Cells, Cuts, Lattice, NO_CELLS, SIDE};
use super::{Mesh, OPEN_BODY, Point};
use crate::Aabb;
use crate::geometry::vector::{distance_squared, dot, sub};
use crate::simd::lanes::Lanes;
use crate::simd::{inlined, low_bits, vectorized};
use std::ops::Range;

/// Estimates are taken this far off a cube's center, in cells, where no tidy cap passes.
const OFF_CENTER: Point = [0.0031, 0.0057, 0.0076];

/// Part of a lattice.
#[derive(Clone, Copy)]
struct Cube {
    corner: [usize; 3],
    side: usize,
}

impl Cube {
    fn layers(self, axis: usize) -> Range<usize> {
        self.corner[axis]..self.corner[axis] + self.side
    }

    /// Its cells in any of its planes.
    fn plane(self) -> [u16; SIDE] {
        let [xs, ys] = [0, 1].map(|axis| (low_bits(self.side) as u16) << self.corner[axis]);
        std::array::from_fn(|y| if ys & 1 << y != 0 { xs } else { 0 })
    }

    fn meets(self, cells: &Cells) -> bool {
        let mut met = [0; SIDE];
        for plane in &cells[self.layers(2)] {
            (0..SIDE).for_each(|y| met[y] |= plane[y]);
        }
        met.iter().zip(self.plane()).fold(0, |any, (met, own)| any | met & own) != 0
    }

    /// Whether some triangle passes through it.
    fn is_crossed(self, cuts: &Cuts) -> bool {
        let inner_walls = |axis: usize| (low_bits(self.side) as u16 & !1) << self.corner[axis];
        self.meets(&cuts.cells) || (0..3).any(|axis| inner_walls(axis) & cuts.walls[axis] != 0)
    }
}

struct Painter<'a> {
    lattice: &'a Lattice,
    unsettled: Cells,
    full: &'a mut Cells,
}

impl Mesh {
    pub(super) fn paint_open(
        &self,
        lattice: &Lattice,
        cuts: &Cuts,
        capped: &Cuts,
        painted: &mut Painted,
    ) {
        let walls = [0, 1, 2].map(|axis| cuts.walls[axis] | capped.walls[axis]);
        let (mut both, mut sides) = (Cuts { cells: cuts.cells, walls }, Vec::new());
        include(&mut both.cells, &capped.cells);
        self.for_each_side(lattice, &both, OPEN_BODY, &mut |cells, winding| match sides
            .iter_mut()
            .find(|(_, other)| *other == winding)
        {
            Some((others, _)) => include(others, cells),
            None => sides.push((*cells, winding)),
        });

        let whole = Cube { corner: [0; 3], side: lattice.side };
        let mut painter = Painter { lattice, unsettled: NO_CELLS, full: &mut painted.full };
        let own = whole.plane();
        for z in whole.layers(2) {
            painter.unsettled[z] = std::array::from_fn(|y| own[y] & !cuts.cells[z][y]);
        }
        let cell = lattice.part([0; 3], 1);
        let size = sub(cell.max, cell.min);
        // The whole lattice is looked at alone first, since that mostly settles it.
        let mut pending = vec![(whole, 1)];
        while let Some((first, count)) = pending.pop() {
            let cubes: [Cube; 8] = std::array::from_fn(|child| {
                let step = |axis: usize| ((child % count) >> axis & 1) * first.side;
                Cube { corner: [0, 1, 2].map(|axis| first.corner[axis] + step(axis)), ..first }
            });
            let points = cubes.map(|cube| {
                let center = lattice.part(cube.corner, cube.side).center();
                [0, 1, 2].map(|axis| center[axis] + OFF_CENTER[axis] * size[axis])
            });
            let radius = distance_squared(lattice.part(first.corner, first.side).min, points[0]);
            let estimates = self.caps.estimates(points, radius.sqrt());
            for ((cube, point), estimate) in
                cubes.into_iter().zip(points).zip(estimates).take(count)
            {
                if !cube.meets(&painter.unsettled) {
                    continue;
                }
                let judged = if estimate.bend + estimate.error > 1.0 {
                    false
                } else if !cube.is_crossed(capped) {
                    for (cells, winding) in &sides {
                        painter.settle(cube, cells, *winding, &estimate, point);
                    }
                    true
                } else if !cube.is_crossed(cuts) {
                    // The two parts of the winding number jump together at a cap.
                    let winding = self.capped_winding(point, OPEN_BODY);
                    painter.settle(cube, &{ painter.unsettled }, winding, &estimate, point);
                    true
                } else {
                    false
                };
                // Halving could then thin the layer of undecided cells by a third at most.
                let least = dot(estimate.slope.map(f64::abs), size) / 2.0 + estimate.error;
                let is_flat = estimate.bend < least / 2.0;
                let done = cube.side == 1 || (judged && is_flat);
                if !done && cube.meets(&painter.unsettled) {
                    pending.push((Cube { side: cube.side / 2, ..cube }, 8));
                }
            }
        }
        include(&mut painted.cut, &painter.unsettled);
    }
}

impl Painter<'_> {
    /// Settles what it can of those `cells` of `cube` that have this capped winding number, from
    /// an estimate at `point`.
    fn settle(
        &mut self,
        cube: Cube,
        cells: &Cells,
        capped: i32,
        estimate: &Estimate,
        point: Point,
    ) {
        let (Estimate { value, slope, bend, error }, lattice) = (*estimate, self.lattice);
        let at_center = |bounds: Aabb<f64, 3>| {
            f64::from(capped) - value - dot(slope, sub(bounds.center(), point))
        };
        let spread = |bounds: Aabb<f64, 3>| {
            dot(slope.map(f64::abs), sub(bounds.max, bounds.min)) / 2.0 + bend + error
        };
        let (all, first, own) =
            (lattice.part(cube.corner, cube.side), lattice.part(cube.corner, 1), cube.plane());
        let mut paint = inlined!(|z: usize, inside: [u16; SIDE], outside: [u16; SIDE]| {
            for y in 0..SIDE {
                let wanted = own[y] & cells[z][y] & self.unsettled[z][y];
                self.full[z][y] |= wanted & inside[y];
                self.unsettled[z][y] ^= wanted & (inside[y] | outside[y]);
            }
        });
        vectorized!(simd => {
            if (at_center(all).abs() - 0.5).abs() > spread(all) {
                let inside = [if at_center(all).abs() > 0.5 { u16::MAX } else { 0 }; SIDE];
                cube.layers(2).for_each(|z| paint(z, inside, [u16::MAX; SIDE]));
            } else if spread(first) < 0.5 {
                let change = inlined!(|axis: usize| {
                    let walls = Lanes::new(simd, lattice.low[axis]);
                    (walls - walls.all(first.min[axis])) * walls.all(slope[axis])
                });
                let (row, ys, zs) = (Lanes::splat(simd, at_center(first)) - change(0), change(1), change(2));
                let (low, high) = (row.all(0.5 - spread(first)), row.all(0.5 + spread(first)));
                for z in cube.layers(2) {
                    let (mut inside, mut outside) = ([0; SIDE], [0; SIDE]);
                    for y in cube.layers(1) {
                        let windings = (row - row.all(ys.values[y] + zs.values[z])).map(f64::abs);
                        (inside[y], outside[y]) = (high.lt(windings) as u16, windings.lt(low) as u16);
                    }
                    paint(z, inside, outside);
                }
            }
        });
    }
}
