//! Short programs for points, so that a point test in a large scene asks only the shapes nearby.

use super::program::{Action, Leaf, Program, Scratch, Step, actions};
use crate::geometry::morton::Brick;
use crate::geometry::vector::reach;
use crate::shape::block::{Block, States};
use crate::simd::vectorized;
use crate::{Aabb, Cell, Grid, State};

/// The most bricks on the way down to a program.
const TIERS: u32 = 4;
/// A program this short is not worth a brick.
const SHORT: usize = 15;

#[derive(Clone)]
pub(super) struct PointIndex<const D: usize> {
    /// Covers the bounded shapes.
    grid: Option<Grid<D>>,
    /// The entry outside the grid, the entry for the grid, then 64 for each brick.
    entries: Vec<Entry>,
    actions: Vec<Action>,
}

#[derive(Clone, Copy)]
enum Entry {
    Decided(bool),
    Program { start: u32, end: u32 },
    Brick { first_entry: u32 },
}

impl<const D: usize> PointIndex<D> {
    pub fn new(program: &Program<D>) -> Self {
        let bounded =
            program.leaves.iter().map(|leaf| leaf.part.0.bounds()).filter(Aabb::is_finite);
        let hull = bounded.fold(Aabb::empty(), |hull, bounds| hull.hull(&bounds));
        // Bounds are rounded, and a shape may reach a float past them.
        let margin = 1e-12 * reach(hull.min).max(reach(hull.max));
        let grid = Grid::around(hull.grown(margin), TIERS * Brick::<D>::LEVELS).ok();
        let mut index = Self { grid, entries: vec![Entry::Decided(false); 2], actions: Vec::new() };

        let (mut kept, scratch) = (Vec::new(), &mut Scratch::default());
        let outside = |leaf: &Leaf<D>| match grid {
            Some(_) if leaf.part.0.bounds().is_finite() => States::default(),
            _ => States::PARTIAL,
        };
        let state = program.narrow(program.steps(), 0, 1, outside, &mut kept, scratch).get(0);
        index.entries[0] = index.store(state, &kept, 0);
        if let Some(grid) = grid {
            index.entries[1] = index.divide(program, &grid, Cell::ROOT, program.steps(), scratch);
        }
        index
    }

    /// The program for `point`, or else its answer.
    pub fn program_at(&self, point: [f64; D]) -> Result<&[Action], bool> {
        let cell = self.grid.and_then(|grid| grid.cell_at(point));
        let (key, mut shift) = (cell.map_or(0, Cell::key), 6 * TIERS);
        let mut entry = self.entries[usize::from(cell.is_some())];
        loop {
            match entry {
                Entry::Decided(inside) => return Err(inside),
                Entry::Program { start, end } => {
                    return Ok(&self.actions[start as usize..end as usize]);
                }
                Entry::Brick { first_entry } => {
                    shift -= 6;
                    entry = self.entries[first_entry as usize + (key >> shift & 63) as usize];
                }
            }
        }
    }

    /// Adds the brick that fills `parent`, whose last six key bits select its program in `steps`.
    fn divide(
        &mut self,
        program: &Program<D>,
        grid: &Grid<D>,
        parent: Cell<D>,
        steps: &[Step],
        scratch: &mut Scratch,
    ) -> Entry {
        let level = parent.level + Brick::<D>::LEVELS;
        let corner = parent.coordinates().map(|c| c << Brick::<D>::LEVELS);
        let block = vectorized!(simd => Block::new(simd, grid, level, corner, u64::MAX)).padded();
        let (mut kept, from) = (Vec::new(), parent.key as usize & 63);
        let of_leaf = |leaf: &Leaf<D>| leaf.part.0.classify_block(&block);
        let states = program.narrow(steps, from, u64::MAX, of_leaf, &mut kept, scratch);

        // Where shapes all but coincide, dividing would copy the program without shortening it.
        let copies: usize = kept.iter().map(|step| step.cells.count_ones() as usize).sum();
        let pays = copies <= 8 * kept.len() && level < grid.depth();
        let first_entry = self.entries.len();
        self.entries.resize(first_entry + 64, Entry::Decided(false));
        for cell in 0..64 {
            self.entries[first_entry + cell] = if pays && actions(&kept, cell).count() > SHORT {
                let child = Cell { key: parent.key << 6 | cell as u64, level };
                self.divide(program, grid, child, &kept, scratch)
            } else {
                self.store(states.get(cell), &kept, cell)
            };
        }
        Entry::Brick { first_entry: first_entry as u32 }
    }

    fn store(&mut self, state: State, steps: &[Step], cell: usize) -> Entry {
        if state != State::Partial {
            return Entry::Decided(state == State::Full);
        }
        let start = self.actions.len() as u32;
        self.actions.extend(actions(steps, cell));
        Entry::Program { start, end: self.actions.len() as u32 }
    }
}
