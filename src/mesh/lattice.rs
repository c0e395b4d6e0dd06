//! The states of the cells of a lattice. Uncut cells that share a face are on the same side, so one
//! ray settles each connected set of them, and the cost follows the surface.

use super::index::Near;
use super::raster::{Cells, Cuts, Lattice, NO_CELLS, SIDE};
use super::{Mesh, OPEN_BODY, Triangle};
use crate::Aabb;
use crate::geometry::morton::Brick;
use crate::shape::block::{Block, States};
use crate::shape::family::Family;
use crate::simd::{Bits, low_bits, vectorized};
use fearless_simd::{mask16x16, prelude::*, u16x16};

/// The states of a lattice's cells.
pub(super) struct Painted {
    pub full: Cells,
    /// Those that are partial unless they are full.
    pub cut: Cells,
}

impl Mesh {
    pub(super) fn block_states(&self, block: &Block<3>) -> States {
        let side = if block.wanted == 1 { 1 } else { Brick::<3>::SIDE };
        self.paint(&Lattice::new(side, |axis, layer| block.layer(axis, layer))).brick([0; 3])
    }

    pub(super) fn family_states(&self, family: &Family<3>, states: &mut [States; 64]) {
        let (origin, size) = (family.grid.origin(), family.grid.size_at(family.level));
        let wall = |axis: usize, layer: usize| {
            (f64::from(family.corner[axis]) + layer as f64) * size + origin[axis]
        };
        let painted = self
            .paint(&Lattice::new(SIDE, |axis, layer| (wall(axis, layer), wall(axis, layer + 1))));
        for (member, states) in Bits(family.members).zip(states) {
            *states =
                painted.brick(Brick::<3>::OFFSETS[member].map(|offset| 4 * usize::from(offset)));
        }
    }

    fn paint(&self, lattice: &Lattice) -> Painted {
        let mut painted = Painted { full: NO_CELLS, cut: NO_CELLS };
        let bounds = lattice.bounds;
        if !bounds.overlaps(&self.index.bounds) {
            return painted;
        }
        let (mut bodies, mut cuts, capped) = (Vec::new(), Vec::new(), Cuts::NONE);
        if !self.caps.is_empty() {
            bodies.push(OPEN_BODY);
            cuts.push(Cuts::NONE);
        }
        let mut cutter = Cutter { mesh: self, lattice, bodies, cuts, capped };
        vectorized!(simd => self.index.for_each_near(simd, &bounds, &mut cutter));
        let Cutter { bodies, cuts, capped, .. } = cutter;
        cuts.iter().for_each(|cuts| include(&mut painted.cut, &cuts.cells));
        if self.surface_only {
            return painted;
        }
        let closed_near = bodies.iter().filter(|&&body| body != OPEN_BODY).count() as u32;
        if closed_near + OPEN_BODY + 1 < self.bodies
            && self.index.on_line(bounds.center(), |line| line.is_in_closed_body(&bodies))
        {
            return Painted { full: [[u16::MAX; SIDE]; SIDE], ..painted };
        }
        for (&body, cuts) in bodies.iter().zip(&cuts) {
            if body == OPEN_BODY {
                self.paint_open(lattice, cuts, &capped, &mut painted);
            } else {
                self.for_each_side(lattice, cuts, body, &mut |cells, winding| {
                    if winding > 0 {
                        include(&mut painted.full, cells);
                    }
                });
            }
        }
        painted
    }

    /// Visits each connected set of uncut cells, with the capped winding number of `body` there.
    pub(super) fn for_each_side(
        &self,
        lattice: &Lattice,
        cuts: &Cuts,
        body: u32,
        visit: &mut dyn FnMut(&Cells, i32),
    ) {
        let (side, mut open) = (lattice.side, NO_CELLS);
        for z in 0..side {
            for y in 0..side {
                open[z][y] = !cuts.cells[z][y] & low_bits(side) as u16;
            }
        }
        let mut row = 0;
        while let Some(skipped) =
            open.as_flattened()[row..side * SIDE].iter().position(|&cells| cells != 0)
        {
            row += skipped;
            let seed = [open.as_flattened()[row].trailing_zeros() as usize, row % SIDE, row / SIDE];
            let cells =
                vectorized!(simd => take_connected(simd, &mut open, cuts.walls, side, seed));
            visit(&cells, self.capped_winding(lattice.part(seed, 1).center(), body));
        }
    }
}

/// Gathers what the triangles near a lattice do to it.
struct Cutter<'a> {
    mesh: &'a Mesh,
    lattice: &'a Lattice,
    /// The bodies whose surface is near, and the cuts of each.
    bodies: Vec<u32>,
    cuts: Vec<Cuts>,
    capped: Cuts,
}

impl Near for Cutter<'_> {
    /// In a coarse lattice, most of a fine mesh lies in cells that are already cut.
    #[inline(always)]
    fn skips<S: Simd>(&self, simd: S, bounds: &Aabb<f32, 3>) -> bool {
        let Self { mesh, lattice, cuts, .. } = self;
        let small = f64::from(bounds.extent()) < 2.0 * mesh.index.scale * lattice.cell_size();
        let one_body = mesh.bodies == OPEN_BODY + 2 && mesh.caps.is_empty();
        small
            && one_body
            && !cuts.is_empty()
            && lattice.is_cut(simd, &mesh.index.in_space(bounds), &cuts[0])
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, position: usize) {
        let (index, Self { bodies, cuts, .. }) = (&self.mesh.index, &mut *self);
        let triangle = &index.triangles[position];
        let body = bodies.iter().rposition(|&body| body == triangle.owner).unwrap_or_else(|| {
            bodies.push(triangle.owner);
            cuts.push(Cuts::NONE);
            bodies.len() - 1
        });
        let cuts =
            if triangle.source == Triangle::CAP { &mut self.capped } else { &mut self.cuts[body] };
        self.lattice.cut(simd, triangle.points(&index.vertices), self.mesh.surface_only, cuts);
    }
}

impl Painted {
    /// The states of the 4 × 4 × 4 cells from a corner, in Morton order.
    fn brick(&self, [x, y, z]: [usize; 3]) -> States {
        let gather = |cells: &Cells| {
            let mut mask = 0;
            for (plane, shift) in cells[z..z + 4].iter().zip([0, 4, 32, 36]) {
                let rows =
                    plane[y..y + 4].iter().rev().fold(0, |rows, &row| rows << 16 | u64::from(row))
                        >> x;
                // Cell (x, y) goes from bit x + 16y to its place in the key, a bit of x or y at a time.
                let rows = rows & 0x0003_0003_0003_0003 | (rows & 0x000c_000c_000c_000c) << 6;
                let rows = (rows | rows >> 14) & 0x0000_0f0f_0000_0f0f;
                mask |= ((rows | rows >> 16) & 0x0f0f_0f0f) << shift;
            }
            mask
        };
        let full = gather(&self.full);
        States { full, touched: full | gather(&self.cut) }
    }
}

pub(super) fn include(cells: &mut Cells, more: &Cells) {
    cells
        .as_flattened_mut()
        .iter_mut()
        .zip(more.as_flattened())
        .for_each(|(cells, more)| *cells |= more);
}

/// Removes from `open` the cells that are connected to `seed` without crossing `walls`.
#[inline(always)]
fn take_connected<S: Simd>(
    simd: S,
    open: &mut Cells,
    walls: [u16; 3],
    side: usize,
    [x, y, z]: [usize; 3],
) -> Cells {
    let zero = u16x16::splat(simd, 0);
    let passable = mask16x16::from_bitmask(simd, (!walls[1]).into()).select(!zero, zero);
    let mut found = NO_CELLS;
    found[z][y] = 1 << x;
    // Sweeps up and down carry the flood through all planes, and a few steps within each.
    let (mut grew, mut upward) = (true, true);
    while std::mem::take(&mut grew) {
        let mut carried = zero;
        for step in 0..side {
            let z = if upward { step } else { side - 1 - step };
            let (allowed, before) =
                (u16x16::simd_from(simd, open[z % SIDE]), u16x16::simd_from(simd, found[z % SIDE]));
            let mut cells = before | carried & allowed;
            for _ in 0..2 {
                let along_x = cells << 1 & !walls[0] | (cells & !walls[0]) >> 1;
                let along_y = cells.shift_elements_right::<1>(0) & passable
                    | (cells & passable).shift_elements_left::<1>(0);
                cells |= (along_x | along_y) & allowed;
            }
            grew |= cells.simd_ne(before).any_true();
            found[z % SIDE] = *cells;
            carried = if u32::from(walls[2]) >> (z + usize::from(upward)) & 1 == 0 {
                cells
            } else {
                zero
            };
        }
        upward = !upward;
    }
    for (open, found) in open.as_flattened_mut().iter_mut().zip(found.as_flattened()) {
        *open &= !found;
    }
    found
}
