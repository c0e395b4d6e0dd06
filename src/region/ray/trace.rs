//! One ray's walk through the tree, a node at a time.
//!
//! A step has a long chain of dependent instructions and hardly a branch, so a batch advances
//! several rays in turn and the processor overlaps their steps.

use super::beam::{Beam, Window};
use crate::geometry::morton::Brick;
use crate::geometry::ray::Passage;
use crate::region::Region;
use crate::region::node::{SPLIT, state_of};
use crate::{Aabb, Cell, Ray, State};
use fearless_simd::Simd;

/// A full or partial leaf that a ray meets.
pub(super) struct Crossing<const D: usize> {
    pub cell: Cell<D>,
    pub bounds: Aabb<f64, D>,
    pub state: State,
    pub passage: Passage,
}

/// A node with cells that the ray may still meet.
#[derive(Clone, Copy)]
struct Frame {
    cells: u64,
    /// The key of the node's first cell.
    key: u64,
    level: u32,
    index: u32,
}

/// A power of two above the number of tiers.
const FRAMES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Trace<S: Simd, const D: usize> {
    pub ray: Ray<f64, D>,
    beam: Beam<S, D>,
    frames: [Frame; FRAMES],
    windows: [Window<S>; FRAMES],
    height: usize,
}

impl<S: Simd, const D: usize> Trace<S, D> {
    #[inline(always)]
    pub fn new(simd: S, region: &Region<D>, ray: Ray<f64, D>) -> Self {
        let (beam, window, root) = Self::enter(simd, region, &ray);
        let height = usize::from(root.cells != 0);
        Self { ray, beam, frames: [root; FRAMES], windows: [window; FRAMES], height }
    }

    /// Like [`new`](Self::new), but leaves the stack unwritten.
    #[inline(always)]
    pub fn restart(&mut self, simd: S, region: &Region<D>, ray: Ray<f64, D>) {
        (self.beam, self.windows[0], self.frames[0]) = Self::enter(simd, region, &ray);
        (self.ray, self.height) = (ray, usize::from(self.frames[0].cells != 0));
    }

    #[inline(always)]
    fn enter(simd: S, region: &Region<D>, ray: &Ray<f64, D>) -> (Beam<S, D>, Window<S>, Frame) {
        let level = region.tiers().level(0);
        let (beam, window) = Beam::new(simd, ray, &region.grid, level);
        let cells = beam.cells(window) & !region.nodes[0].empty();
        (beam, window, Frame { cells, key: 0, level, index: 0 })
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.height == 0
    }

    #[inline(always)]
    pub fn stop(&mut self) {
        self.height = 0;
    }

    /// Takes the nearest cell that is left. Leaves come front to back, unless the ray runs in a wall.
    #[inline(always)]
    pub fn step(&mut self, region: &Region<D>) -> Option<Crossing<D>> {
        let top = (self.height - 1) % FRAMES;
        let Frame { cells, key, level, index } = self.frames[top];
        let nearest = self.beam.nearest(cells);
        let (key, others) = (key | nearest as u64, cells ^ 1 << nearest);
        self.frames[top].cells = others;
        self.height = top + usize::from(others != 0);

        let code = region.nodes[index as usize].code(nearest);
        if code != SPLIT {
            let cell = Cell { key, level };
            let bounds = cell.bounds(&region.grid);
            let passage = self.ray.passage(&bounds)?;
            return Some(Crossing { cell, bounds, state: state_of(code), passage });
        }
        let window = self.beam.zoom(self.windows[top], nearest);
        let child = region.child(index as usize, nearest);
        let cells = self.beam.cells(window) & !region.nodes[child].empty();
        let level = level + Brick::<D>::LEVELS;
        self.frames[self.height % FRAMES] =
            Frame { cells, key: key << 6, level, index: child as u32 };
        self.windows[self.height % FRAMES] = window;
        self.height += usize::from(cells != 0);
        None
    }
}
