//! Settling most of a batch of boxes with one lookup each.
//!
//! A dense table says, for cubes of several widths on a coarse grid, whether each is all empty or
//! all full. A box takes the narrowest cube that holds it. Only those near the surface are left.

use super::Region;
use super::overlap::Query;
use crate::geometry::grid::ROUNDER;
use crate::geometry::real::Float;
use crate::simd::{inlined, vectorized};
use crate::{Aabb, Result, State};
use fearless_simd::{prelude::*, u8x64};

/// Queries handled together.
const BLOCK: usize = 256;
/// The tables stay within the second-level cache.
const MAX_BITS: u32 = 18;
/// A query repays so many cells, but fewer queries repay none.
const CELLS_A_QUERY: usize = 16;
pub(super) const FEWEST_QUERIES: usize = 256;
/// In cells. Each is at most twice the one before.
const WIDTHS: [u32; 12] = [1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 40, 64];

pub(super) struct Sieve<const D: usize> {
    origin: [f64; D],
    cells_per_unit: f64,
    /// In cells.
    rounding: f64,
    level: u32,
    /// A table for each width, with x running fastest, and for each 64 cubes the masks of those
    /// that are not all empty and not all full.
    words: Vec<[u64; 2]>,
    /// For each width in cells, less one, the first word of its table. The last stands for all
    /// that are too wide.
    tables: [u32; 65],
}

impl<const D: usize> Sieve<D> {
    pub fn new(region: &Region<D>, queries: &[impl Query<D>]) -> Result<Self> {
        let (grid, bits) = (region.grid, (CELLS_A_QUERY * queries.len()).ilog2().min(MAX_BITS));
        let level = grid.depth().min(bits / D as u32);
        let cells_per_unit = 1.0 / grid.size_at(level);
        let sample = queries.iter().step_by(queries.len() / 64 + 1);
        let widest = sample.map(|query| query.outline().0.extent()).fold(0.0, f64::max);
        let needed = (widest * cells_per_unit).floor() + 2.0;
        let count =
            WIDTHS.len().min(1 + WIDTHS.partition_point(|&width| f64::from(width) < needed));
        let mut words = rows_of_bits(&region.coarsen(level)?)?;
        let (len, mut tables) = (words.len(), [0; 65]);
        words.resize(len * count, [0; 2]);
        let mut spare = [vec![[0; 2]; len], vec![[0; 2]; len]];
        vectorized!(_ => {
            for table in 1..count {
                let (done, own) = words.split_at_mut(table * len);
                let ([a, b], step) = (&mut spare, (WIDTHS[table] - WIDTHS[table - 1]) as usize);
                widen(&done[(table - 1) * len..], step, a);
                if D == 3 {
                    widen(a, step << (2 * level), b);
                }
                widen(if D == 3 { b } else { a }, step << level, &mut own[..len]);
            }
        });
        for (less_one, first) in (0..).zip(&mut tables) {
            *first = (len * WIDTHS[..count].partition_point(|&width| width <= less_one)) as u32;
        }
        let rounding = 8.0 * f64::EPSILON * grid.reach() * cells_per_unit;
        Ok(Self { origin: grid.origin(), cells_per_unit, rounding, level, words, tables })
    }

    /// Gives the state of the queries that it can, and leaves the numbers of the others in `open`,
    /// which has a place for each.
    #[inline(always)]
    pub fn settle(&self, queries: &[impl Query<D>], states: &mut [State], open: &mut Vec<u16>) {
        let (mut cubes, mut count) = ([0; BLOCK], 0);
        let blocks = queries.chunks(BLOCK).zip(states.chunks_mut(BLOCK));
        for ((queries, states), first) in blocks.zip((0..).step_by(BLOCK)) {
            for (cube, query) in cubes.iter_mut().zip(queries) {
                *cube = self.cube_around(query.outline());
            }
            let (words, places) = (&self.words[..], &mut open[..]);
            for (at, (state, &cube)) in states.iter_mut().zip(&cubes).enumerate() {
                let (corner, clipped) = (cube >> 8, cube as u8 >> 7);
                let word =
                    words.get((self.tables[(cube as usize & 127).min(64)] + corner / 64) as usize);
                let [not_empty, not_full] =
                    word.unwrap_or(&[u64::MAX; 2]).map(|bits| (bits >> (corner % 64)) as u8 & 1);
                *state = State::from(not_empty == 1);
                places[count] = (first + at) as u16;
                count += usize::from(not_empty & (not_full | clipped));
            }
        }
        open.truncate(count);
    }

    /// The cube's lowest cell, then a bit for whether the box leaves the grid, then seven for the
    /// width less one. A box that is not sound is too wide.
    #[inline(always)]
    fn cube_around(&self, (Aabb { min, max }, sound): (Aabb<f64, D>, bool)) -> u32 {
        let (side, mut corner, mut width, mut clipped) = (f64::from(1 << self.level), 0, 0, false);
        let cell = inlined!(
            |x: f64| ((x - 0.5).greater(0.0).lesser(side - 1.0) + ROUNDER).to_bits() as u32
        );
        for axis in 0..D {
            let low = (min[axis] - self.origin[axis]) * self.cells_per_unit - self.rounding;
            let high = (max[axis] - self.origin[axis]) * self.cells_per_unit + self.rounding;
            corner |= cell(low) << (self.level * axis as u32);
            width = width.max(cell(high).wrapping_sub(cell(low)));
            clipped |= (low < 0.0) | (high > side);
        }
        corner << 8 | u32::from(clipped) << 7 | if sound { width.min(64) } else { 64 }
    }
}

/// The table of the cubes that are single cells.
fn rows_of_bits<const D: usize>(region: &Region<D>) -> Result<Vec<[u64; 2]>> {
    let mut cells = region.to_dense()?;
    cells.resize(cells.len().next_multiple_of(64), State::Empty);
    let mut words = vec![[0; 2]; cells.len() / 64];
    vectorized!(simd => {
        for (word, cells) in words.iter_mut().zip(bytemuck::cast_slice(&cells).chunks_exact(64)) {
            let cells = u8x64::from_slice(simd, cells);
            *word = [!cells.simd_eq(State::Empty as u8).to_bitmask(), !cells.simd_eq(State::Full as u8).to_bitmask()];
        }
    });
    Ok(words)
}

/// Joins to each cube's bits those of the cube so many places on. At the grid's upper walls that
/// one is elsewhere, which can only leave more queries open.
#[inline(always)]
fn widen(from: &[[u64; 2]], places: usize, to: &mut [[u64; 2]]) {
    let (from, to, shift) = (from.as_flattened(), to.as_flattened_mut(), places % 64);
    let ahead = from.get(2 * (places / 64)..).unwrap_or_default();
    let next = ahead.get(2..).unwrap_or_default();
    for (((to, own), ahead), next) in to.iter_mut().zip(from).zip(ahead).zip(next) {
        *to = own | ahead >> shift | next << 1 << (63 - shift);
    }
    for at in next.len()..from.len() {
        to[at] = from[at] | ahead.get(at).map_or(0, |ahead| ahead >> shift);
    }
}
