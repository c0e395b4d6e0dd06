//! How much of each leaf is solid.
//!
//! A cut leaf is divided, 64 parts at a time and largest first, until the parts still in doubt
//! add up to twice the tolerance. Half of those count as solid.

use super::{LeafMesh, Link};
use crate::batch::threads;
use crate::error::{Fault, require};
use crate::geometry::morton::Brick;
use crate::geometry::real::check_length;
use crate::geometry::vector::per_axis;
use crate::shape::block::{Block, States};
use crate::shape::family::Family;
use crate::shape::scene::program::{Scratch, Step};
use crate::simd::{Bits, low_bits, vectorized};
use crate::{Cell, Grid, Result, Shape, Solid, State};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most blocks of 64 parts that one leaf may take.
const MAX_BLOCKS: usize = 1 << 21;
/// With a finer tolerance, parts could outrun their 32-bit coordinates within those blocks.
const FINEST_TOLERANCE: f64 = 1e-6;

impl<const D: usize> LeafMesh<D> {
    /// The share of each leaf that lies in `shape`, certainly within `tolerance` of the true one.
    ///
    /// A cut leaf takes time in proportion to `1 / tolerance²`, or `1 / tolerance` in 2D.
    ///
    /// # Errors
    /// The shape has a bad parameter, or the tolerance is finer than can be reached: about 0.0003
    /// in 3D and 0.000001 in 2D.
    pub fn solid_fractions(&self, shape: &dyn Shape<D>, tolerance: f64) -> Result<Vec<f64>> {
        shape.check()?;
        check_length("tolerance", tolerance)?;
        require(tolerance >= FINEST_TOLERANCE, "solid fraction", Fault::TooFine)?;
        let gauge = Gauge { mesh: self, shape, tolerance, failed: AtomicUsize::new(usize::MAX) };
        let steps = shape.as_scene().map_or(&[][..], |scene| scene.program().steps());
        let mut fractions = vec![0.0; self.len()];
        gauge.subtree(Cell::ROOT, self.layout.root, steps.to_vec(), &mut fractions);
        shape.check()?;
        let failed = gauge.failed.into_inner();
        require(failed == usize::MAX, "leaf", Fault::TooFine).map_err(|error| error.at(failed))?;
        Ok(fractions)
    }
}

impl<const D: usize> Solid<D> {
    /// Each finest cell that is partial, in Morton order, with its solid fraction.
    ///
    /// # Errors
    /// As for [`LeafMesh::solid_fractions`], or the region has more than 250 million leaves.
    pub fn cut_cells(&self, tolerance: f64) -> Result<Vec<(Cell<D>, f64)>> {
        let (region, depth) = (self.region(), self.region().grid().depth());
        let is_cut = |cell| region.state(cell) == State::Partial;
        let mut mesh = LeafMesh::from_region(region)?;
        mesh.refine(|leaf| leaf.level() < depth && is_cut(leaf.cell))?;
        let fractions = mesh.solid_fractions(self.shape(), tolerance)?;
        Ok(mesh.leaves().map(|leaf| leaf.cell).zip(fractions).filter(|it| is_cut(it.0)).collect())
    }
}

struct Gauge<'a, const D: usize> {
    mesh: &'a LeafMesh<D>,
    shape: &'a dyn Shape<D>,
    tolerance: f64,
    /// The lowest leaf that took too many blocks.
    failed: AtomicUsize,
}

/// Blocks of one level that have cells in doubt.
#[derive(Default)]
struct Tier<const D: usize> {
    /// The coordinates of each block's first cell, its cells in doubt, and its range of `steps`.
    blocks: Vec<([u32; D], u64, Range<usize>)>,
    /// The steps of a scene that still matter.
    steps: Vec<Step>,
}

impl<const D: usize> Gauge<'_, D> {
    fn subtree(&self, cell: Cell<D>, link: Link, steps: Vec<Step>, fractions: &mut [f64]) {
        let (grid, layout) = (&self.mesh.grid, &self.mesh.layout);
        if link.is_leaf() {
            if link.number() < self.failed.load(Relaxed) {
                match self.leaf(cell, steps) {
                    Some(fraction) => fractions[0] = fraction,
                    None => _ = self.failed.fetch_min(link.number(), Relaxed),
                }
            }
            return;
        }
        let (corner, mut kept) = (cell.coordinates().map(|at| 2 * at), Vec::new());
        let block =
            vectorized!(simd => Block::new(simd, grid, cell.level + 1, corner, low_bits(1 << D)));
        let states = self.classify(&block, &steps, 0, &mut kept, &mut Scratch::default());
        let (mut rest, mut cut) = (fractions, Vec::new());
        for (child, (cell, &link)) in cell.children().zip(layout.children(link)).enumerate() {
            let own = rest.split_off_mut(..layout.leaves(link).len()).expect("one for each leaf");
            if states.partial() >> child & 1 == 1 {
                cut.push((cell, link, Step::for_cell(&kept, child).collect(), own));
            } else {
                own.fill((states.full >> child & 1) as f64);
            }
        }
        // One child may hold nearly all the work, so even a few are shared out.
        let measure = |(cell, link, steps, own)| self.subtree(cell, link, steps, own);
        if threads() > 1 {
            cut.into_par_iter().for_each(measure);
        } else {
            cut.into_iter().for_each(measure);
        }
    }

    fn leaf(&self, cell: Cell<D>, steps: Vec<Step>) -> Option<f64> {
        let (corner, size) = (cell.bounds(&self.mesh.grid).min, self.mesh.grid.size_at(cell.level));
        let (grid, mut scratch) = (Grid::new(corner, size, 0).ok()?, Scratch::default());
        let mut tier = Tier { blocks: vec![([0; D], 1, 0..steps.len())], steps };
        let (mut solid, mut doubt, mut level, mut blocks) = (0.0, 1.0, 0, 0);
        loop {
            level += Brick::<D>::LEVELS;
            let (share, mut next) = (0.5_f64.powi((D as u32 * level) as i32), Tier::default());
            for (corner, members, steps) in tier.blocks {
                let corner = corner.map(|at| at << Brick::<D>::LEVELS);
                let family = Family { grid: &grid, level, corner, members };
                let (full, empty) =
                    self.divide(&family, &tier.steps[steps], &mut next, &mut scratch);
                solid += share * f64::from(full);
                doubt -= share * f64::from(full + empty);
                if doubt <= 2.0 * self.tolerance {
                    return Some(solid + doubt / 2.0);
                }
                blocks += members.count_ones() as usize;
                if blocks > MAX_BLOCKS {
                    return None;
                }
            }
            tier = next;
        }
    }

    /// Adds a family's blocks to `next`, and returns the numbers of their full and empty cells.
    fn divide(
        &self,
        family: &Family<D>,
        steps: &[Step],
        next: &mut Tier<D>,
        scratch: &mut Scratch,
    ) -> (u32, u32) {
        let (mut states, mut start) = ([States::default(); 64], next.steps.len());
        let together = match self.shape.as_scene() {
            Some(scene) => scene.program().classify_family(family, steps, &mut states),
            None => self.shape.classify_family(family, &mut states),
        };
        if together {
            next.steps.extend(Step::for_cell(steps, family.members.ilog2() as usize));
        }
        let (mut full, mut empty) = (0, 0);
        vectorized!(simd => {
            for (cell, states) in Bits(family.members).zip(&mut states) {
                let offset = Brick::<D>::OFFSETS[cell].map(|at| u32::from(at) << Brick::<D>::LEVELS);
                let corner = per_axis!(|axis| family.corner[axis] + offset[axis]);
                if !together {
                    let block = Block::new(simd, family.grid, family.level, corner, u64::MAX);
                    start = next.steps.len();
                    *states = self.classify(&block, steps, cell, &mut next.steps, scratch);
                }
                full += states.full.count_ones();
                empty += states.touched.count_zeros();
                if states.partial() != 0 {
                    next.blocks.push((corner, states.partial(), start..next.steps.len()));
                }
            }
        });
        (full, empty)
    }

    #[inline(always)]
    fn classify(
        &self,
        block: &Block<D>,
        steps: &[Step],
        cell: usize,
        kept: &mut Vec<Step>,
        scratch: &mut Scratch,
    ) -> States {
        match self.shape.as_scene() {
            Some(scene) => scene.program().classify(block, steps, cell, kept, scratch),
            None => self.shape.classify_block(block),
        }
    }
}
