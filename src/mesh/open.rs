//! The cells of a lattice that are in the open body.
//!
//! Its winding number is the whole number that rays count with the caps, less the caps' own. One
//! estimate of the latter settles all the cells that it can, and the rest of a cube is halved.

use super::field::Estimate;
use super::lattice::{Painted, include};
use super::raster::{Cells, Cuts, Lattice, NO_CELLS};
use super::{Mesh, OPEN_BODY, Point};
use crate::Aabb;
use crate::geometry::vector::{distance_squared, dot, sub};
use crate::simd::{Bits, low_bits};

/// Estimates are taken this far off a cube's center, in cells, where no tidy cap passes.
const OFF_CENTER: Point = [0.0031, 0.0057, 0.0076];
/// The cells of a cube up to this side are judged one by one.
const SMALL: usize = 4;

/// Part of a lattice.
#[derive(Clone, Copy)]
struct Cube {
    corner: [usize; 3],
    side: usize,
}

impl Cube {
    /// The z and y of each row, and its cells.
    fn rows(self) -> impl Iterator<Item = (usize, usize, u16)> {
        let (Self { corner: [x, y, z], side }, shift) = (self, self.side.ilog2());
        let cells = (low_bits(side) as u16) << x;
        (0..side * side).map(move |row| (z + (row >> shift), y + (row & (side - 1)), cells))
    }

    fn meets(self, cells: &Cells) -> bool {
        self.rows().any(|(z, y, own)| own & cells[z][y] != 0)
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
        whole.rows().for_each(|(z, y, own)| painter.unsettled[z][y] = own & !cuts.cells[z][y]);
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
                // Halving could then thin the layer of undecided cells by a quarter at most.
                let is_flat = estimate.bend < dot(estimate.slope.map(f64::abs), size) / 6.0;
                let done = cube.side == 1 || (judged && is_flat && cube.side <= SMALL);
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
        let Estimate { value, slope, bend, error } = *estimate;
        let is_inside = |bounds: Aabb<f64, 3>| {
            let winding =
                (f64::from(capped) - value - dot(slope, sub(bounds.center(), point))).abs();
            let spread = dot(slope.map(f64::abs), sub(bounds.max, bounds.min)) / 2.0 + bend + error;
            ((winding - 0.5).abs() > spread).then_some(winding > 0.5)
        };
        let whole = is_inside(self.lattice.part(cube.corner, cube.side));
        for (z, y, own) in cube.rows().take_while(|_| whole.is_some() || cube.side <= SMALL) {
            let wanted = own & cells[z][y] & self.unsettled[z][y];
            let mut paint = |cells: u16, inside: Option<bool>| {
                self.full[z][y] |= cells * u16::from(inside == Some(true));
                self.unsettled[z][y] ^= cells * u16::from(inside.is_some());
            };
            if whole.is_some() {
                paint(wanted, whole);
            } else {
                Bits(wanted.into())
                    .for_each(|x| paint(1 << x, is_inside(self.lattice.part([x, y, z], 1))));
            }
        }
    }
}
