//! Many nearest-first searches that advance in rounds.
//!
//! All that are at a node take a step, then all at a leaf. Finding the next step has no branch to
//! mispredict, and no step waits for the one before it.

use super::walk::{CACHED_ITEMS, Search, wanted};
use super::{Arena, MAX_HEIGHT};
use crate::Real;
use crate::simd::lanes::{LANES, Lanes, first_lanes};
use fearless_simd::Simd;

/// Searches that advance together.
pub(crate) const WAVE: usize = 64;
/// Marks an entry that is a leaf.
pub(crate) const LEAF_ENTRY: u32 = 1 << 31;
/// What an empty stack gives.
const DONE: u32 = u32::MAX;
/// A search picks the likeliest of the top [`LANES`] of its stack. Past this height it takes the
/// very top, which bounds the stack.
const CHOOSY_HEIGHT: usize = 128;
const STACK: usize = CHOOSY_HEIGHT + (MAX_HEIGHT + 2) * LANES;

/// The nodes and leaves that one search has left to visit, in a tree of at most [`MAX_HEIGHT`].
#[derive(Clone, Copy)]
pub(crate) struct Stack<T> {
    /// The entry to visit now.
    pub at: u32,
    /// The lowest [`LANES`] places always hold [`DONE`].
    height: usize,
    entries: [u32; STACK],
    measures: [T; STACK],
}

impl<T: Real> Stack<T> {
    pub const EMPTY: Self =
        Self { at: DONE, height: LANES, entries: [DONE; STACK], measures: [T::INFINITY; STACK] };

    #[inline(always)]
    pub fn start(&mut self, root: u32) {
        (self.at, self.height) = (root, LANES);
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, entries: Lanes<u32, S>, measures: Lanes<T, S>, wanted: u32) {
        entries.store_kept(wanted, &mut self.entries, self.height);
        measures.store_kept(wanted, &mut self.measures, self.height);
        self.height += wanted.count_ones() as usize;
    }

    /// Drops what measures more than `bound`.
    #[inline(always)]
    pub fn prune<S: Simd>(&mut self, simd: S, bound: T) {
        let height = std::mem::replace(&mut self.height, LANES);
        for at in (LANES..height.max(LANES + 1)).step_by(LANES) {
            let measures = Lanes::load(simd, &self.measures, at);
            let wanted = first_lanes(height - at) & measures.le(measures.all(bound));
            self.push(Lanes::load(simd, &self.entries, at), measures, wanted);
        }
    }

    /// Moves on to the likeliest entry, and queues the search, which has this `number`, by its kind.
    #[inline(always)]
    pub fn pop<S: Simd>(&mut self, simd: S, number: usize, nodes: &mut Queue, leaves: &mut Queue) {
        let (first, top) = (self.height - LANES, self.height - 1);
        let likeliest = first + Lanes::load(simd, &self.measures, first).least_lane();
        let place = if self.height > CHOOSY_HEIGHT { top } else { likeliest };
        (self.at, self.height) = (self.entries[place], top);
        (self.entries[place], self.measures[place]) = (self.entries[top], self.measures[top]);
        nodes.push_if(self.at < LEAF_ENTRY, number);
        leaves.push_if((LEAF_ENTRY..DONE).contains(&self.at), number);
    }
}

/// The numbers of the searches that wait for one kind of step.
pub(crate) struct Queue {
    numbers: [u8; 2 * WAVE],
    pub len: usize,
}

impl Queue {
    pub const EMPTY: Self = Self { numbers: [0; 2 * WAVE], len: 0 };

    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, number: usize) {
        self.numbers[self.len % (2 * WAVE)] = number as u8;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.numbers[..self.len].iter().map(|&number| number.into())
    }
}

impl<T: Real, const D: usize> Arena<T, D> {
    /// What `finish` makes of the [`search`](Self::search) that each query starts.
    #[inline(always)]
    pub fn search_each<'q, S: Simd, Q, F: Search<T, S, D>, A>(
        &self,
        simd: S,
        queries: &'q [Q],
        start: impl Fn(&'q Q) -> F,
        finish: impl Fn(&F) -> A,
    ) -> Vec<A> {
        let (mut searches, mut answers) = (Vec::new(), Vec::with_capacity(queries.len()));
        let mut stacks = vec![Stack::EMPTY; queries.len().min(WAVE)];
        for queries in queries.chunks(WAVE) {
            searches.clear();
            searches.extend(queries.iter().map(&start));
            self.advance(simd, &mut searches, &mut stacks);
            answers.extend(searches.iter().map(&finish));
        }
        answers
    }

    /// Runs up to [`WAVE`] searches to their ends.
    #[inline(always)]
    fn advance<S: Simd, F: Search<T, S, D>>(
        &self,
        simd: S,
        searches: &mut [F],
        stacks: &mut [Stack<T>],
    ) {
        let [mut at_nodes, mut at_leaves, mut to_pop] = [Queue::EMPTY; 3];
        for (number, stack) in stacks[..searches.len()].iter_mut().enumerate() {
            stack.start(self.nodes.len().saturating_sub(1) as u32);
            at_nodes.push_if(self.len > 0, number);
        }
        // A leaf's entry holds the number of its twig, and its lane there.
        let leaf = |at: u32| self.nodes[(at ^ LEAF_ENTRY) as usize / LANES].positions(at as usize);
        while at_nodes.len + at_leaves.len > 0 {
            for number in at_nodes.iter() {
                let (search, stack) = (&searches[number], &mut stacks[number]);
                let node = &self.nodes[stack.at as usize];
                let (measures, leaves) =
                    (search.lower_bounds(node), LEAF_ENTRY | stack.at << LANES.ilog2());
                let first = std::hint::select_unpredictable(node.is_twig, leaves, node.first_child);
                let wanted = node.used() & wanted(simd, node, measures, search.bound());
                stack.push(Lanes::counting(simd, first as usize), measures, wanted);
                to_pop.push_if(true, number);
            }
            for number in at_leaves.iter() {
                searches[number].leaf(leaf(stacks[number].at));
                to_pop.push_if(true, number);
            }
            for number in at_leaves.iter() {
                stacks[number].prune(simd, searches[number].bound().0);
            }
            (at_nodes.len, at_leaves.len) = (0, 0);
            for number in to_pop.iter() {
                stacks[number].pop(simd, number, &mut at_nodes, &mut at_leaves);
            }
            to_pop.len = 0;
            if self.len > CACHED_ITEMS / 8 {
                at_leaves.iter().for_each(|number| self.prefetch_boxes(leaf(stacks[number].at)));
            }
        }
    }
}
