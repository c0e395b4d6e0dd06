//! A region as a shape, which lets it be drawn on another grid, moved, or used in a scene.

use super::window::Stretch;
use super::{BuildOptions, Node, Region};
use crate::geometry::morton::Brick;
use crate::geometry::vector::per_axis;
use crate::shape::block::{Block, States};
use crate::simd::{Bits, vectorized};
use crate::{Aabb, Grid, Result, Shape, State};

impl<const D: usize> Region<D> {
    /// The same solid on another grid, still certified. What lies outside `grid` is lost.
    ///
    /// # Errors
    /// The tree passes the default node limit.
    pub fn resample(&self, grid: Grid<D>) -> Result<Self> {
        if grid.bounds() == self.grid.bounds() {
            self.placed(grid)
        } else {
            Self::build(self, grid)
        }
    }

    /// The same subdivision in the cube of `grid`, which moves and scales the solid with the cube.
    /// A lower depth coarsens it.
    ///
    /// # Errors
    /// The tree passes the ceiling of `u32::MAX` nodes.
    pub fn placed(&self, grid: Grid<D>) -> Result<Self> {
        Self::from_source(grid, self, &[], &BuildOptions::UNLIMITED)
    }

    /// The cells of `block` that meet something other than full cells, and other than empty ones.
    #[inline(always)]
    fn met_by(&self, block: &Block<D>) -> (u64, u64) {
        let stretches = per_axis!(|axis| {
            let mut layers = [Stretch { first: 0, last: 0, clipped: true, meets: false }; 8];
            for layer in 0..Brick::<D>::SIDE {
                let (min, max) = block.layer(axis, layer);
                layers[layer] = Stretch::new(&self.grid, axis, min, max);
            }
            layers
        });
        let (mut not_full, mut not_empty) = (0, 0);
        for axis in 0..D {
            for layer in (0..Brick::<D>::SIDE).filter(|&layer| stretches[axis][layer].clipped) {
                not_full |= Brick::<D>::layer(axis, layer);
            }
        }
        self.walk(
            #[inline(always)]
            |visit| {
                let (node, height) = (visit.node, self.grid.depth() - visit.site.level);
                // For each layer of the block, the node's cells that it meets.
                let layers = per_axis!(|axis| {
                    let mut masks = [0; 8];
                    for layer in 0..Brick::<D>::SIDE {
                        let Stretch { first, last, meets, .. } = stretches[axis][layer];
                        masks[layer] = if meets {
                            visit.site.layers(axis, first >> height, (last >> height) + 1)
                        } else {
                            0
                        };
                    }
                    masks
                });
                let mut met = [u64::MAX; 64];
                for cell in 0..64 {
                    for axis in 0..D {
                        met[cell] &= layers[axis][usize::from(Brick::<D>::OFFSETS[cell][axis])];
                    }
                }
                for cell in 0..64 {
                    not_full |= u64::from(met[cell] & !node.high != 0) << cell;
                    not_empty |= u64::from(met[cell] & (node.low ^ node.high) != 0) << cell;
                }
                let (open, mut enter) = (block.wanted & !(not_full & not_empty), 0);
                for cell in 0..64 {
                    enter |= met[cell] & (open >> cell & 1).wrapping_neg();
                }
                (open != 0).then_some(enter & node.split())
            },
        );
        (not_full, not_empty)
    }
}

/// Its cells are certified, so a region built from it is too. For points, it is its
/// [`outer`](Region::outer).
impl<const D: usize> Shape<D> for Region<D> {
    /// The bounds of the full and partial cells.
    fn bounds(&self) -> Aabb<f64, D> {
        let mut bounds = Aabb::empty();
        self.walk(|visit| {
            let of = |cell| self.grid.cell_bounds(visit.site.level, visit.site.coordinates(cell));
            let Node { low, high } = visit.node;
            bounds = Bits(low ^ high).fold(bounds, |bounds, cell| bounds.hull(&of(cell)));
            Some(
                Bits(visit.node.split())
                    .map(|cell| u64::from(bounds.hull(&of(cell)) != bounds) << cell)
                    .sum(),
            )
        });
        bounds
    }

    fn contains(&self, point: [f64; D]) -> bool {
        self.classify_point(point).is_ok_and(|state| state != State::Empty)
    }

    fn classify(&self, cell: &Aabb<f64, D>) -> State {
        self.classify_box(cell).unwrap_or(State::Partial)
    }

    fn classify_block(&self, block: &Block<D>) -> States {
        let (not_full, not_empty) = vectorized!(_ => self.met_by(block));
        States { full: not_empty & !not_full, touched: not_empty }
    }
}
