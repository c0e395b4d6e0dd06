//! The connected sets of cells within each node.

use crate::batch::{join_into, map_jobs};
use crate::error::{Fault, require};
use crate::geometry::morton::Brick;
use crate::region::{Node, Region};
use crate::simd::vectorized;
use crate::{Connectivity, Result, State};

/// The nodes in one job.
const JOB: usize = 4096;

#[derive(Clone)]
pub(super) struct Pieces {
    /// The cells of each piece, node by node.
    cells: Vec<u64>,
    /// The first piece of each node, then the number of pieces.
    first: Vec<u32>,
}

impl Pieces {
    pub fn of<const D: usize>(
        region: &Region<D>,
        state: State,
        connectivity: Connectivity,
    ) -> Result<Self> {
        let (axes, mut first) = (connectivity.axes::<D>(), vec![0; region.nodes.len() + 1]);
        let jobs = region.nodes.chunks(JOB).zip(first[1..].chunks_mut(JOB)).enumerate();
        let parts = map_jobs(jobs.collect(), |(job, (nodes, counts))| {
            let mut pieces = Vec::with_capacity(nodes.len() + nodes.len() / 4);
            let mut in_grid = if job == 0 { region.tiers().root().cells() } else { u64::MAX };
            vectorized!(_ => {
                for (&node, count) in nodes.iter().zip(counts) {
                    let mut left = cells_in(node, state) & std::mem::replace(&mut in_grid, u64::MAX);
                    while left != 0 {
                        let piece = flood::<D>(left, axes);
                        pieces.push(piece);
                        (left, *count) = (left ^ piece, *count + 1);
                    }
                }
            });
            pieces
        });
        let mut cells = Vec::new();
        join_into(&parts, &mut cells);
        require(u32::try_from(cells.len()).is_ok(), "list of pieces", Fault::TooManyItems)?;
        let mut total = 0;
        for count in &mut first {
            total += *count;
            *count = total;
        }
        Ok(Self { cells, first })
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number and the cells of each piece of a node.
    #[inline(always)]
    pub fn of_node(&self, node: usize) -> impl Iterator<Item = (u32, u64)> {
        let (first, end) = (self.first[node], self.first[node + 1]);
        (first..end).zip(self.cells[first as usize..end as usize].iter().copied())
    }

    #[inline(always)]
    pub fn holding(&self, node: usize, cell: usize) -> Option<u32> {
        self.of_node(node).find(|piece| piece.1 >> cell & 1 == 1).map(|piece| piece.0)
    }
}

#[inline(always)]
fn cells_in(node: Node, state: State) -> u64 {
    match state {
        State::Empty => node.empty(),
        State::Partial => node.partial(),
        State::Full => node.full(),
    }
}

/// The `cells` that are connected to the lowest of them.
#[inline(always)]
fn flood<const D: usize>(cells: u64, axes: usize) -> u64 {
    let mut piece = cells & cells.wrapping_neg();
    loop {
        let mut grown = piece;
        if axes == 1 {
            // Growing along each axis in turn gets there in fewer rounds.
            for axis in 0..D {
                grown |= beside::<D>(grown, axis) & cells;
            }
        } else {
            grown = around::<D>(piece, axes) & cells;
        }
        if grown == piece || grown == cells {
            return grown;
        }
        piece = grown;
    }
}

/// The cells of a node that are within one step of `cells` on at most so many axes.
#[inline(always)]
pub(super) fn around<const D: usize>(cells: u64, axes: usize) -> u64 {
    if axes == 0 {
        return cells;
    }
    let mut within = [cells; 4];
    for axis in 0..D {
        for steps in (1..=D).rev() {
            within[steps] |= beside::<D>(within[steps - 1], axis);
        }
    }
    within[axes % 4]
}

/// The cells of a node that are one step from `cells` along `axis`.
#[inline(always)]
fn beside<const D: usize>(cells: u64, axis: usize) -> u64 {
    let [below, above] = Brick::<D>::beside(cells, axis);
    below | above
}
