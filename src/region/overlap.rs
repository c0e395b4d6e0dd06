//! Classifying boxes and spheres.

use super::sieve::{FEWEST_QUERIES, Sieve};
use super::tiers::{MAX_TIERS, Site};
use super::window::Window;
use super::{Node, Region};
use crate::batch::{answer_chunks, collect};
use crate::shape::block::{Block, States};
use crate::simd::vectorized;
use crate::{Aabb, Grid, Real, Result, Sphere, State};
use fearless_simd::Simd;
use prefetch_index::prefetch_index;
use std::hint::select_unpredictable;

/// Queries in one job.
const GRAIN: usize = 2048;
/// Queries that a batch advances in turn, so that their steps overlap.
const LANES: usize = 8;

/// A box or a sphere. All methods must be `#[inline(always)]`.
pub(super) trait Query<const D: usize>: Copy + Sync {
    fn check(&self) -> Result<()>;

    /// Its bounds, and whether it would pass the check.
    fn outline(&self) -> (Aabb<f64, D>, bool);

    /// How it stands to the cells of `node`. `window` is that of its bounds.
    fn states<S: Simd>(
        &self,
        simd: S,
        grid: &Grid<D>,
        window: &Window<D>,
        site: Site<D>,
        node: Node,
    ) -> States;
}

impl<const D: usize> Region<D> {
    /// The state shared by all cells that the interior of `query` meets, or else partial. Outside
    /// the grid is empty. Along an axis with no extent, the box is placed as a point would be.
    ///
    /// # Errors
    /// The box is inverted, not finite or out of range.
    pub fn classify_box<T: Real>(&self, query: &Aabb<T, D>) -> Result<State> {
        self.shared_state(query)
    }

    /// [`classify_box`](Self::classify_box) for each box.
    ///
    /// # Errors
    /// A box is inverted, not finite or out of range.
    pub fn classify_boxes<T: Real>(&self, queries: &[Aabb<T, D>]) -> Result<Vec<State>> {
        collect(|states| self.classify_boxes_into(queries, states))
    }

    /// [`classify_boxes`](Self::classify_boxes), reusing the storage of `states`.
    ///
    /// # Errors
    /// A box is inverted, not finite or out of range.
    pub fn classify_boxes_into<T: Real>(
        &self,
        queries: &[Aabb<T, D>],
        states: &mut Vec<State>,
    ) -> Result<()> {
        self.shared_states(queries, states)
    }

    /// The state shared by all cells that `query` meets, or else partial. Outside the grid is
    /// empty. A cell that the sphere only grazes may count as met.
    ///
    /// # Errors
    /// The radius is negative, or a value is not finite or out of range.
    pub fn classify_sphere<T: Real>(&self, query: &Sphere<T, D>) -> Result<State> {
        self.shared_state(query)
    }

    /// [`classify_sphere`](Self::classify_sphere) for each sphere.
    ///
    /// # Errors
    /// A radius is negative, or a value is not finite or out of range.
    pub fn classify_spheres<T: Real>(&self, queries: &[Sphere<T, D>]) -> Result<Vec<State>> {
        collect(|states| self.classify_spheres_into(queries, states))
    }

    /// [`classify_spheres`](Self::classify_spheres), reusing the storage of `states`.
    ///
    /// # Errors
    /// A radius is negative, or a value is not finite or out of range.
    pub fn classify_spheres_into<T: Real>(
        &self,
        queries: &[Sphere<T, D>],
        states: &mut Vec<State>,
    ) -> Result<()> {
        self.shared_states(queries, states)
    }

    fn shared_state(&self, query: &impl Query<D>) -> Result<State> {
        query.check()?;
        let mut descent = Descent::new(self, query);
        vectorized!(simd => {
            while descent.height > 0 {
                descent.step(simd, self);
            }
        });
        Ok(descent.state())
    }

    fn shared_states<Q: Query<D>>(&self, queries: &[Q], states: &mut Vec<State>) -> Result<()> {
        let sieve =
            (queries.len() >= FEWEST_QUERIES).then(|| Sieve::new(self, queries)).transpose()?;
        answer_chunks(queries, states, GRAIN, |first, queries, states| {
            let mut open = Vec::new();
            let runs = queries.chunks(GRAIN).zip(states.chunks_mut(GRAIN));
            for ((queries, states), first) in runs.zip((first..).step_by(GRAIN)) {
                open.clear();
                open.extend(0..queries.len() as u16);
                if let Some(sieve) = &sieve {
                    vectorized!(_ => sieve.settle(queries, states, &mut open));
                }
                for at in open.iter().map(|&at| usize::from(at)) {
                    queries[at].check().map_err(|error| error.at(first + at))?;
                }
                vectorized!(simd => self.descend(simd, queries, &open, states));
            }
            Ok(())
        })
    }

    /// Finds the states of the queries that are `open`.
    #[inline(always)]
    fn descend<S: Simd, Q: Query<D>>(
        &self,
        simd: S,
        queries: &[Q],
        open: &[u16],
        states: &mut [State],
    ) {
        let mut open = open.iter().map(|&at| usize::from(at));
        let started = open.by_ref().take(LANES).map(|at| (at, Descent::new(self, &queries[at])));
        let (mut lanes, mut lane) = (Vec::from_iter(started), 0);
        while let Some((at, descent)) = lanes.get_mut(lane) {
            if descent.height > 0 {
                descent.step(simd, self);
            } else {
                states[*at] = descent.state();
                if let Some(next) = open.next() {
                    descent.restart(self, &queries[next]);
                    *at = next;
                } else {
                    lanes.swap_remove(lane);
                }
            }
            lane = if lane + 1 < lanes.len() { lane + 1 } else { 0 };
        }
    }
}

impl<T: Real, const D: usize> Query<D> for Aabb<T, D> {
    #[inline(always)]
    fn check(&self) -> Result<()> {
        self.validate()
    }

    #[inline(always)]
    fn outline(&self) -> (Aabb<f64, D>, bool) {
        (self.widen(), self.is_sound())
    }

    #[inline(always)]
    fn states<S: Simd>(
        &self,
        _: S,
        grid: &Grid<D>,
        window: &Window<D>,
        site: Site<D>,
        _: Node,
    ) -> States {
        window.states(site, grid.depth())
    }
}

impl<T: Real, const D: usize> Query<D> for Sphere<T, D> {
    #[inline(always)]
    fn check(&self) -> Result<()> {
        self.validate()
    }

    #[inline(always)]
    fn outline(&self) -> (Aabb<f64, D>, bool) {
        (self.widen().aabb(), self.is_sound())
    }

    #[inline(always)]
    fn states<S: Simd>(
        &self,
        simd: S,
        grid: &Grid<D>,
        window: &Window<D>,
        site: Site<D>,
        node: Node,
    ) -> States {
        // The window will do where it lies in one cell, or meets only a few that are split.
        let near = window.states(site, grid.depth()).touched;
        if window.is_within_one(grid.depth() - site.level)
            | ((near & !node.split() == 0) & (near.count_ones() <= 4))
        {
            return States { full: 0, touched: near };
        }
        let block = Block::new(simd, grid, site.level, site.corner, u64::MAX);
        let States { full, touched } = block.classify_with(simd, &self.widen());
        States { full, touched: touched & near }
    }
}

/// One query's walk through the tree, a node at a time and with no branch on what it finds.
struct Descent<'a, Q, const D: usize> {
    query: &'a Q,
    window: Window<D>,
    met_empty: bool,
    met_full: bool,
    /// The node to look at next.
    next: (Site<D>, usize),
    /// Its ancestors, each with the split cells that are left. The walk has ended at height 0.
    stack: [(Site<D>, usize, u64); MAX_TIERS + 1],
    height: usize,
}

impl<'a, Q: Query<D>, const D: usize> Descent<'a, Q, D> {
    #[inline(always)]
    fn new(region: &Region<D>, query: &'a Q) -> Self {
        let (root, window) = (region.tiers().root(), Window::NOTHING);
        let stack = [(root, 0, 1); MAX_TIERS + 1];
        let mut descent = Self {
            query,
            window,
            met_empty: false,
            met_full: false,
            next: (root, 0),
            stack,
            height: 0,
        };
        descent.restart(region, query);
        descent
    }

    #[inline(always)]
    fn restart(&mut self, region: &Region<D>, query: &'a Q) {
        let window = Window::new(&region.grid, &query.outline().0);
        (self.query, self.window) = (query, window.unwrap_or(Window::NOTHING));
        (self.met_empty, self.met_full) = (self.window.clipped, false);
        (self.next, self.height) = ((region.tiers().root(), 0), window.is_some().into());
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, region: &Region<D>) {
        let (site, index) = self.next;
        let node = region.nodes[index];
        let States { full: covered, touched } =
            self.query.states(simd, &region.grid, &self.window, site, node);
        // A split cell is never uniform, so covering one settles the matter.
        let mixed = touched & (node.partial() | covered & node.split());
        self.met_empty |= touched & node.empty() | mixed != 0;
        self.met_full |= touched & node.full() | mixed != 0;

        // The lowest frame has no node. It only keeps a finished walk within the arrays.
        self.stack[self.height] = (site, index, touched & node.split());
        let top = self.height - usize::from(touched & node.split() == 0);
        let (site, index, cells) = &mut self.stack[top];
        let cell = cells.trailing_zeros() as usize % 64;
        *cells &= cells.wrapping_sub(1);
        self.next = (site.child(cell), region.child(*index, cell));
        prefetch_index(&region.nodes, self.next.1);
        let done = (top == 0) | (self.met_empty & self.met_full);
        self.height = select_unpredictable(done, 0, top + usize::from(*cells != 0));
    }

    #[inline(always)]
    fn state(&self) -> State {
        if self.met_empty & self.met_full { State::Partial } else { State::from(self.met_full) }
    }
}
