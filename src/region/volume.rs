//! Volumes, or areas in 2D.

use super::window::Window;
use super::{Node, Region};
use crate::batch::answer_plainly;
use crate::geometry::morton::Brick;
use crate::shape::block::{Block, States};
use crate::simd::{Bits, vectorized};
use crate::{Aabb, Real, Result, Sphere};
use std::f64::consts::PI;

/// A sphere's surface is followed through large leaves down to cells this fraction of its radius.
const FINEST_CUT: f64 = 1.0 / 256.0;

/// A range that holds a true value, up to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The least that the value can be.
    pub min: f64,
    /// The most that it can be.
    pub max: f64,
}

impl Bounds {
    /// Whether `value` is within the bounds.
    pub fn contains(&self, value: f64) -> bool {
        self.min <= value && value <= self.max
    }
}

/// Numbers of cells, counted at the finest level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellCounts {
    /// Cells in the solid.
    pub full: u64,
    /// Cells that the tree cannot decide.
    pub partial: u64,
}

impl CellCounts {
    /// Adds the leaves of `node`, each of which is `1 << scale` finest cells.
    #[inline(always)]
    fn add(&mut self, node: Node, scale: u32) {
        self.full += u64::from(node.full().count_ones()) << scale;
        self.partial += u64::from(node.partial().count_ones()) << scale;
    }

    fn volume(self, of_one: f64) -> Bounds {
        Bounds { min: self.full as f64 * of_one, max: (self.full + self.partial) as f64 * of_one }
    }
}

impl<const D: usize> Region<D> {
    /// How many finest cells are full, and how many partial.
    pub fn cell_counts(&self) -> CellCounts {
        let mut counts = CellCounts::default();
        vectorized!(_ => self.count_subtree(0, 0, &mut counts));
        counts
    }

    /// The volume of the full cells, and that of the full and partial cells.
    pub fn volume(&self) -> Bounds {
        self.cell_counts().volume(self.grid.cell_size().powi(D as i32))
    }

    /// The volume of the solid within `query`. Only partial cells leave a gap between the bounds.
    ///
    /// # Errors
    /// The box is inverted, not finite or out of range.
    pub fn volume_in_box<T: Real>(&self, query: &Aabb<T, D>) -> Result<Bounds> {
        query.validate()?;
        let (query, depth) = (query.widen(), self.grid.depth());
        let Some(window) = Window::new(&self.grid, &query) else { return Ok(Bounds::default()) };
        // The window's outer cells may be cut, so only those within them count whole.
        let core = window.core();
        let (mut whole, mut cut) = (CellCounts::default(), Bounds::default());
        vectorized!(_ => self.walk(#[inline(always)] |visit| {
            let (site, node) = (visit.site, visit.node);
            let covered = core.map_or(0, |core| core.states(site, depth).full);
            let rim = window.states(site, depth).touched & !covered;
            self.count_cells(visit, covered, &mut whole);
            for cell in Bits(rim & (node.full() | node.partial())) {
                let shared = self.grid.cell_bounds(site.level, site.coordinates(cell)).intersection(&query);
                let volume: f64 = (0..D).map(|axis| shared.max[axis] - shared.min[axis]).product();
                cut.min += volume * (node.full() >> cell & 1) as f64;
                cut.max += volume;
            }
            Some(rim & node.split())
        }));
        let whole = whole.volume(self.grid.cell_size().powi(D as i32));
        Ok(Bounds { min: whole.min + cut.min, max: whole.max + cut.max })
    }

    /// The volume of the solid within `query`. Partial cells, and the cells that the sphere's
    /// surface cuts, leave a gap between the bounds.
    ///
    /// # Errors
    /// The radius is negative, or a value is not finite or out of range.
    pub fn volume_in_sphere<T: Real>(&self, query: &Sphere<T, D>) -> Result<Bounds> {
        let (state, sphere, depth) =
            (self.classify_sphere(query)?, query.widen(), self.grid.depth());
        let ball = PI * sphere.radius.powi(D as i32) * if D == 2 { 1.0 } else { 4.0 / 3.0 };
        if state != crate::State::Partial {
            let volume = if state == crate::State::Full { ball } else { 0.0 };
            return Ok(Bounds { min: volume, max: volume });
        }
        let mut counts = CellCounts::default();
        vectorized!(simd => self.walk(#[inline(always)] |visit| {
            let (site, node) = (visit.site, visit.node);
            let block = Block::new(simd, &self.grid, site.level, site.corner, u64::MAX);
            let States { full: covered, touched } = block.classify_with(simd, &sphere);
            self.count_cells(visit, covered, &mut counts);
            let cut = touched & !covered & !node.empty();
            let next_size = self.grid.size_at(site.level + Brick::<D>::LEVELS);
            let go_on = site.level < depth && next_size >= FINEST_CUT * sphere.radius;
            let enter = if go_on { cut } else { cut & node.split() };
            counts.partial += u64::from((cut & !enter).count_ones()) << (D as u32 * (depth - site.level));
            Some(enter)
        }));
        let Bounds { min, max } = counts.volume(self.grid.cell_size().powi(D as i32));
        Ok(Bounds { min, max: max.min(ball) })
    }

    /// [`volume_in_box`](Self::volume_in_box) for each box.
    ///
    /// # Errors
    /// A box is inverted, not finite or out of range.
    pub fn volume_in_box_batch<T: Real>(&self, queries: &[Aabb<T, D>]) -> Result<Vec<Bounds>> {
        answer_plainly(queries, 64, |query| self.volume_in_box(query))
    }

    /// [`volume_in_sphere`](Self::volume_in_sphere) for each sphere.
    ///
    /// # Errors
    /// A radius is negative, or a value is not finite or out of range.
    pub fn volume_in_sphere_batch<T: Real>(&self, queries: &[Sphere<T, D>]) -> Result<Vec<Bounds>> {
        answer_plainly(queries, 64, |query| self.volume_in_sphere(query))
    }

    /// Counts all that is in `cells` of a visited node.
    #[inline(always)]
    fn count_cells(&self, visit: &super::walk::Visit<D>, cells: u64, counts: &mut CellCounts) {
        counts.add(visit.node.only(cells), D as u32 * (self.grid.depth() - visit.site.level));
        for cell in Bits(cells & visit.node.split()) {
            self.count_subtree(visit.site.tier + 1, self.child(visit.index, cell), counts);
        }
    }

    #[inline(always)]
    fn count_subtree(&self, tier: usize, index: usize, counts: &mut CellCounts) {
        for (tier, nodes) in self.tier_ranges(tier, index..index + 1) {
            let scale = D as u32 * self.tiers().height(tier);
            for &node in &self.nodes[nodes] {
                counts.add(node, scale);
            }
        }
    }
}
