//! Growing and shrinking by a radius.

use super::build::{Context, Source};
use super::tiers::Site;
use super::{BuildOptions, Node, Region};
use crate::geometry::morton::Brick;
use crate::geometry::real::check_length;
use crate::geometry::vector::per_axis;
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

/// For each axis, the `cells` that lie wholly below `bounds`, and those wholly above.
#[inline(always)]
fn sides_of<const D: usize>(cells: &Block<D>, bounds: &Aabb<f64, D>) -> [[u64; 2]; D] {
    per_axis!(|axis| {
        let (mut below, mut not_above) = (0, 0);
        for layer in 0..Brick::<D>::SIDE {
            let (low, high) = cells.layer(axis, layer);
            below += usize::from(high <= bounds.min[axis]);
            not_above += usize::from(low < bounds.max[axis]);
        }
        [Brick::<D>::BELOW[axis][below], !Brick::<D>::BELOW[axis][not_above]]
    })
}

/// The cells that have one of `screens` next to them, on the way to the box that they are on these
/// `sides` of. The screen is as near to all of that box.
#[inline(always)]
fn behind<const D: usize>(screens: u64, sides: &[[u64; 2]; D]) -> u64 {
    let mut cells = 0;
    for axis in 0..D {
        let [below, above] = Brick::<D>::beside(screens, axis);
        cells |= below & sides[axis][0] | above & sides[axis][1];
    }
    cells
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
                let (near, node) = (cells.classify_with(simd, &around).touched, visit.node);
                let sides = sides_of(&cells, &around.0);
                let solid = node.full() | node.partial();
                let (screened, hidden) = (behind(node.full(), &sides), behind(solid, &sides));
                let open =
                    if states.touched & wanted == wanted { 0 } else { node.partial() & !hidden };
                let (mut enter, split) = (0, node.split() & !screened);
                for cell in Bits(near & (node.full() & !screened | open)).chain(Bits(near & split))
                {
                    let most = block.classify_with(simd, &Rounded(cells.cell(cell), self.radius));
                    let gained = most.full & !states.full | most.touched & !states.touched;
                    // A split cell's leaves reach no farther than it does.
                    enter |= split & u64::from(gained & wanted != 0) << cell;
                    states.full |= most.full & (node.full() >> cell & 1).wrapping_neg();
                    states.touched |= most.touched & (solid >> cell & 1).wrapping_neg();
                }
                (states.full & wanted != wanted).then_some(enter)
            },
        );
        Node::refining(states)
    }
}
