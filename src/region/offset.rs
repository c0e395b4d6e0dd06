//! Growing and shrinking by a radius.

use super::build::{Context, Source};
use super::tiers::Site;
use super::{BuildOptions, Node, Region};
use crate::geometry::real::check_length;
use crate::shape::block::{Block, Cells, Kernel, States};
use crate::shape::span::Verdict;
use crate::simd::Bits;
use crate::{Aabb, Grid, Result, Shape};
use fearless_simd::Simd;

impl<const D: usize> Region<D> {
    /// All that is within `radius` of the solid, still certified. If that leaves the grid, the
    /// result is on a larger one with the same cells.
    ///
    /// # Errors
    /// The radius is negative or not finite, or the tree passes the depth or default node limit.
    pub fn grow(&self, radius: f64) -> Result<Self> {
        check_length("radius", radius)?;
        let (reach, mut grid) = (self.bounds().grown(radius), self.grid);
        while grid.bounds().hull(&reach) != grid.bounds() {
            // Half a side each way keeps large leaves lined up, where the grid has cells to allow it.
            let levels = if grid.depth() == 0 { 2 } else { 1 };
            let (side, margin) =
                (grid.side() * f64::from(1 << levels), grid.side() * f64::from(levels) / 2.0);
            grid = Grid::new(
                grid.origin().map(|low| low - margin),
                side,
                grid.depth() + levels as u32,
            )?;
        }
        self.grown_on(grid, radius)
    }

    /// The part of the solid that is at least `radius` from its outside, still certified.
    ///
    /// # Errors
    /// The radius is negative or not finite, or the tree passes the default node limit.
    pub fn shrink(&self, radius: f64) -> Result<Self> {
        check_length("radius", radius)?;
        let core = self.grid.bounds().grown(-radius);
        if core.is_inverted() {
            return self.difference(self).map(|nothing| nothing.inner());
        }
        Self::build(&core, self.grid)?.difference(&self.complement().grown_on(self.grid, radius)?)
    }

    fn grown_on(&self, grid: Grid<D>, radius: f64) -> Result<Self> {
        if radius == 0.0 {
            return Ok(self.clone());
        }
        Self::from_source(
            grid,
            &Grown { region: self, grid, radius },
            &[],
            &BuildOptions::default(),
        )
    }
}

/// The points within a radius of a box.
struct Rounded<const D: usize>(Aabb<f64, D>, f64);

impl<const D: usize> Kernel<D> for Rounded<D> {
    #[inline(always)]
    fn test<S: Simd>(&self, cells: &Cells<S, D>) -> Verdict<S> {
        let Self(Aabb { min, max }, radius) = self;
        let mut room = cells.spans[0].distance_to(min[0], max[0]).squared().left_of_radius(*radius);
        let last = cells.spans[D - 1].distance_to(min[D - 1], max[D - 1]).squared();
        if D == 3 {
            room = room + cells.spans[1].distance_to(min[1], max[1]).squared() * -1.0;
        }
        last.under(room)
    }
}

struct Grown<'a, const D: usize> {
    region: &'a Region<D>,
    grid: Grid<D>,
    radius: f64,
}

impl<const D: usize> Source<D> for Grown<'_, D> {
    type Note = ();
    type Scratch = ();

    /// A cell is full if it is within the radius of one full leaf, and empty if it is beyond the
    /// radius of all that are not empty.
    #[inline(always)]
    fn node<S: Simd>(&self, simd: S, site: Site<D>, _: Context<(), ()>) -> Node {
        let (source, wanted) = (&self.region.grid, site.cells());
        let block = Block::new(simd, &self.grid, site.level, site.corner, u64::MAX);
        let (mut states, around) = (States::default(), Rounded(block.bounds(), self.radius));
        self.region.walk(
            #[inline(always)]
            |visit| {
                let cells = Block::new(simd, source, visit.site.level, visit.site.corner, u64::MAX);
                let near = cells.classify(&around).touched;
                let (mut enter, node) = (0, visit.node);
                for cell in Bits(near & node.full()) {
                    states = states | block.classify(&Rounded(cells.cell(cell), self.radius));
                }
                let open = if states.touched & wanted == wanted { 0 } else { node.partial() };
                for cell in Bits(near & open) {
                    states.touched |=
                        block.classify(&Rounded(cells.cell(cell), self.radius)).touched;
                }
                // A split cell's leaves reach no farther than it does.
                for cell in Bits(near & node.split()) {
                    let most = block.classify(&Rounded(cells.cell(cell), self.radius));
                    enter |= u64::from(
                        (most.full & !states.full | most.touched & !states.touched) & wanted != 0,
                    ) << cell;
                }
                (states.full & wanted != wanted).then_some(enter)
            },
        );
        Node::refining(states)
    }
}
