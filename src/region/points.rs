//! Classifying points.
//!
//! A batch first expands the top of the tree into a dense table, which settles most points with
//! one lookup. The rest descend together, a tier at a time, with no branch for each point, so
//! their cache misses overlap.

use super::Region;
use super::node::{SPLIT, state_of};
use crate::batch::{answer_chunks, collect};
use crate::geometry::morton;
use crate::geometry::real::{check_points, check_values};
use crate::geometry::vector::{per_axis, widen};
use crate::simd::{Bits, inlined, vectorized};
use crate::{Real, Result, State};
use fearless_simd::{prelude::*, u8x64};
use prefetch_index::prefetch_index;

/// Points handled together; their working arrays stay in the first-level cache.
pub(super) const BLOCK: usize = 512;
const RUN: usize = 64;
/// Points in one job.
pub(super) const GRAIN: usize = 64 * BLOCK;
/// The table stays within the second-level cache.
const MAX_TABLE_BITS: u32 = 18;

/// The codes of all cells of one tier, by Morton key.
pub(super) struct Table {
    tier: usize,
    /// Ends with an empty cell for the points outside the grid.
    codes: Vec<u8>,
    /// For each 64 cells, their node.
    nodes: Vec<u32>,
}

struct Findings {
    /// Whether some point is not in the grid, and so may be bad.
    strays: bool,
    near_walls: bool,
}

struct Scratch<const D: usize> {
    coordinates: [[u32; BLOCK]; D],
    slots: [u32; BLOCK],
    codes: [u8; BLOCK],
    /// The points still descending: position in the block, key and node.
    pending: [u16; BLOCK],
    keys: [u64; BLOCK],
    nodes: [u32; BLOCK],
}

impl<const D: usize> Region<D> {
    /// The state of the cell that holds `point`. Outside the grid is empty.
    ///
    /// # Errors
    /// The point is not finite or out of range.
    #[inline]
    pub fn classify_point<T: Real>(&self, point: [T; D]) -> Result<State> {
        check_values("point", &point)?;
        Ok(vectorized!(_ => self.state_at(widen(point))))
    }

    /// [`classify_point`](Self::classify_point) for each point.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn classify_points<T: Real>(&self, points: &[[T; D]]) -> Result<Vec<State>> {
        collect(|states| self.classify_points_into(points, states))
    }

    /// [`classify_points`](Self::classify_points), reusing the storage of `states`.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn classify_points_into<T: Real>(
        &self,
        points: &[[T; D]],
        states: &mut Vec<State>,
    ) -> Result<()> {
        let table = self.table_for(points.len());
        answer_chunks(points, states, GRAIN, |first, points, states| {
            self.for_each_block(&table, first, points, |start, block, _| {
                states[start..][..block.len()].copy_from_slice(block);
            })
        })
    }

    /// Classifies `points`, which are numbered from `first`. `take` gets the start of each block in
    /// them, its states, and whether some of its points may be within rounding of a wall.
    pub(super) fn for_each_block<T: Real>(
        &self,
        table: &Table,
        first: usize,
        points: &[[T; D]],
        mut take: impl FnMut(usize, &[State], bool),
    ) -> Result<()> {
        let (mut scratch, mut states) = (Scratch::new(), [State::Empty; BLOCK]);
        for (points, start) in points.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            let states = &mut states[..points.len()];
            let Findings { strays, near_walls } =
                vectorized!(simd => self.classify_block(simd, table, points, states, &mut scratch));
            if strays {
                check_points("point", first + start, points)?;
            }
            take(start, states, near_walls);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn state_at(&self, point: [f64; D]) -> State {
        let Some(cell) = self.grid.cell_at(point) else { return State::Empty };
        let (index, cell) = self.leaf_place(cell.key);
        state_of(self.nodes[index].code(cell))
    }

    /// The node, and the cell of it, that hold the finest cell with this key.
    #[inline(always)]
    pub(super) fn leaf_place(&self, key: u64) -> (usize, usize) {
        let (mut index, mut shift) = (0, 6 * self.tiers().last());
        loop {
            let cell = (key >> shift & 63) as usize;
            if self.nodes[index].code(cell) != SPLIT {
                return (index, cell);
            }
            (index, shift) = (self.child(index, cell), shift - 6);
        }
    }

    /// The deepest table that `count` points repay.
    pub(super) fn table_for(&self, count: usize) -> Table {
        vectorized!(simd => self.table(simd, count))
    }

    #[inline(always)]
    fn table<S: Simd>(&self, simd: S, count: usize) -> Table {
        let tiers = self.tiers();
        let bits = |tier: usize| D as u32 * tiers.level(tier);
        let repaid = |&tier: &usize| bits(tier) <= MAX_TABLE_BITS && 1 << bits(tier) <= 2 * count;
        let tier = (1..=tiers.last()).take_while(repaid).last().unwrap_or(0);
        let width = 1_usize << bits(tier);
        let (mut codes, mut nodes) = (Vec::with_capacity(width + 64), Vec::new());
        self.walk(
            #[inline(always)]
            |visit| {
                if visit.site.tier < tier {
                    return Some(visit.site.cells());
                }
                codes.extend_from_slice(&*visit.node.bytes(simd, [0, 1, 2, SPLIT]));
                nodes.push(visit.index as u32);
                Some(0)
            },
        );
        codes.push(State::Empty as u8);
        Table { tier, codes, nodes }
    }

    #[inline(always)]
    fn classify_block<S: Simd, T: Real>(
        &self,
        simd: S,
        table: &Table,
        points: &[[T; D]],
        states: &mut [State],
        Scratch { coordinates, slots, codes, pending, keys, nodes }: &mut Scratch<D>,
    ) -> Findings {
        let (grid, tiers, count) = (self.grid, self.tiers(), points.len().min(BLOCK));
        let (height, outside) = (tiers.height(table.tier), table.codes.len() as u32 - 1);
        // Flags as wide as the coordinates vectorize with them.
        let (mut strays, mut estimated) = (0, 0);
        let mut place = inlined!(|i: usize, cell: [u32; D], inside: bool| {
            let slot = morton::encode_short(per_axis!(
                |axis| (cell[axis] >> height) % (1 << (MAX_TABLE_BITS / D as u32))
            ));
            slots[i] = if inside { slot } else { outside };
            strays |= u32::from(!inside);
            for axis in 0..D {
                coordinates[axis][i] = cell[axis];
            }
        });
        for (number, run) in points[..count].as_chunks::<RUN>().0.iter().enumerate() {
            // The next block arrives during the arithmetic, if it is asked for a little at a time.
            for line in 0..size_of_val(run) / 64 {
                prefetch_index(run.as_flattened(), BLOCK * D + line * 64 / size_of::<T>());
            }
            let (start, mut doubts) = (number % (BLOCK / RUN) * RUN, 0);
            for i in 0..RUN {
                let (cell, inside, doubtful) = grid.estimate(widen(run[i]));
                place(start + i, cell, inside);
                doubts |= u32::from(doubtful);
            }
            // Points on walls come in crowds, so the rest of the block is located exactly too.
            if doubts != 0 {
                break;
            }
            estimated += RUN;
        }
        for i in estimated..count {
            let (cell, inside) = grid.locate(widen(points[i]));
            place(i, cell, inside);
        }
        let table_codes = &table.codes[..];
        let runs = codes.as_chunks_mut::<RUN>().0.iter_mut().zip(slots.as_chunks::<RUN>().0);
        for (codes, slots) in runs.take(count.div_ceil(RUN)) {
            for i in 0..RUN {
                codes[i] = table_codes[slots[i] as usize];
            }
        }

        let mut live = 0;
        codes[count..].fill(State::Empty as u8);
        for start in (0..count).step_by(64) {
            let split = u8x64::from_slice(simd, &codes[start..start + 64]).simd_eq(SPLIT);
            for i in Bits(split.to_bitmask()) {
                pending[live % BLOCK] = (start + i) as u16;
                live += 1;
            }
        }
        for at in 0..live.min(BLOCK) {
            let i = usize::from(pending[at]) % BLOCK;
            let slot = slots[i] as usize;
            nodes[at] = self.child(table.nodes[slot / 64] as usize, slot % 64) as u32;
            keys[at] = morton::encode(per_axis!(|axis| coordinates[axis][i]));
        }
        for tier in table.tier + 1..=tiers.last() {
            let (shift, mut kept) = (D as u32 * tiers.height(tier), 0);
            for at in 0..live.min(BLOCK) {
                let (i, key, index) = (pending[at], keys[at], nodes[at] as usize);
                let (node, cell) = (self.nodes[index], (key >> shift & 63) as usize);
                codes[usize::from(i) % BLOCK] = node.code(cell);
                if shift > 0 {
                    let (to, child) = (kept % BLOCK, self.child(index, cell) as u32);
                    (pending[to], keys[to], nodes[to]) = (i, key, child);
                    kept += (node.split() >> cell & 1) as usize;
                    prefetch_index(&self.nodes, child as usize);
                }
            }
            live = kept;
        }
        for (state, &code) in states.iter_mut().zip(&*codes) {
            *state = state_of(code);
        }
        Findings { strays: strays != 0, near_walls: estimated < count }
    }
}

impl<const D: usize> Scratch<D> {
    fn new() -> Self {
        Self {
            coordinates: [[0; BLOCK]; D],
            slots: [0; BLOCK],
            codes: [0; BLOCK],
            pending: [0; BLOCK],
            keys: [0; BLOCK],
            nodes: [0; BLOCK],
        }
    }
}
