//! Connected components.
//!
//! Each node's cells are flooded into *pieces* by bit operations. Pieces are then joined across
//! the walls of nodes, so the work follows the nodes, and not the cells.

mod join;
mod pieces;

use super::node::SPLIT;
use super::{Node, Region};
use crate::batch::answer_each;
use crate::geometry::morton::Brick;
use crate::geometry::real::check_values;
use crate::geometry::vector::per_axis;
use crate::sets::sort_by_size;
use crate::simd::vectorized;
use crate::{Aabb, Connectivity, Real, Result, State};
use pieces::Pieces;
use std::fmt;
use std::ops::Deref;

/// The connected parts of a region's cells of one state. It derefs to a slice of them, largest
/// first, and a component's place in that is its *label*.
#[derive(Clone)]
pub struct Components<const D: usize> {
    region: Region<D>,
    pieces: Pieces,
    /// The label of each piece.
    labels: Vec<u32>,
    components: Vec<Component<D>>,
}

/// One connected set of cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Component<const D: usize> {
    /// The number of finest cells.
    pub cells: u64,
    /// Their volume, or area in 2D.
    pub volume: f64,
    /// The smallest box that holds them.
    pub bounds: Aabb<f64, D>,
    /// For each axis, whether it touches both of the grid's walls, and so percolates.
    pub spans: [bool; D],
}

/// A component's size and extent, in finest cells.
#[derive(Clone, Copy)]
struct Tally<const D: usize> {
    cells: u64,
    start: [u32; D],
    end: [u32; D],
}

impl<const D: usize> Region<D> {
    /// The connected sets of the cells that have this state: [`State::Full`] for the solid, and
    /// [`State::Empty`] for the void within the grid.
    ///
    /// Partial cells belong to neither, so what is joined here is certainly joined. To count them
    /// as solid or as void, ask [`outer`](Self::outer) or [`inner`](Self::inner).
    ///
    /// ```
    /// use zoctree::{Connectivity, Grid, Quadtree, Scene, Sphere, State};
    ///
    /// let ring = Scene::new().add(Sphere::new([0.5; 2], 0.4)).subtract(Sphere::new([0.5; 2], 0.2));
    /// let ring = Quadtree::build(&ring, Grid::new([0.0; 2], 1.0, 8)?)?;
    /// let voids = ring.components(State::Empty, Connectivity::Faces)?;
    /// assert_eq!((voids.len(), voids[0].spans), (2, [true; 2]));
    /// assert_eq!(voids.label([0.5, 0.5])?, Some(1));
    /// # Ok::<(), zoctree::Error>(())
    /// ```
    ///
    /// # Errors
    /// The cells fall into more than four billion pieces.
    pub fn components(&self, state: State, connectivity: Connectivity) -> Result<Components<D>> {
        let pieces = Pieces::of(self, state, connectivity)?;
        let (mut labels, count) = join::join(self, &pieces, connectivity).into_labels();
        let mut tallies = self.tally(&pieces, &labels, count);
        let places = sort_by_size(&mut tallies, |tally| tally.cells);
        labels.iter_mut().for_each(|label| *label = places[*label as usize]);
        let (grid, depth) = (&self.grid, self.grid.depth());
        let components = tallies.iter().map(|&Tally { cells, start, end }| Component {
            cells,
            volume: cells as f64 * grid.cell_size().powi(D as i32),
            bounds: Aabb::new(grid.cell_bounds(depth, start).min, grid.cell_bounds(depth, end).min),
            spans: per_axis!(|axis| end[axis] - start[axis] == grid.resolution()),
        });
        Ok(Components { region: self.clone(), components: components.collect(), pieces, labels })
    }

    fn tally(&self, pieces: &Pieces, labels: &[u32], count: usize) -> Vec<Tally<D>> {
        let mut tallies = vec![Tally { cells: 0, start: [u32::MAX; D], end: [0; D] }; count];
        vectorized!(_ => self.walk(#[inline(always)] |visit| {
            let (corner, height) = (visit.site.corner, self.grid.depth() - visit.site.level);
            for (piece, cells) in pieces.of_node(visit.index) {
                let tally = &mut tallies[labels[piece as usize] as usize];
                tally.cells += u64::from(cells.count_ones()) << (D as u32 * height);
                for axis in 0..D {
                    let wall = |layer: usize| (corner[axis] + layer as u32) << height;
                    if wall(0) < tally.start[axis] || wall(Brick::<D>::SIDE) > tally.end[axis] {
                        let below = &Brick::<D>::BELOW[axis][1..=Brick::<D>::SIDE];
                        let start = below.iter().filter(|&&lower| cells & lower == 0).count();
                        let last = below.iter().filter(|&&lower| cells & !lower != 0).count();
                        tally.start[axis] = tally.start[axis].min(wall(start));
                        tally.end[axis] = tally.end[axis].max(wall(last + 1));
                    }
                }
            }
            Some(visit.node.split())
        }));
        tallies
    }
}

impl<const D: usize> Components<D> {
    /// The label of the component that holds `point`, if one does.
    ///
    /// # Errors
    /// The point is not finite or out of range.
    #[inline(always)]
    pub fn label<T: Real>(&self, point: [T; D]) -> Result<Option<u32>> {
        check_values("point", &point)?;
        let place = self.region.grid.cell_at(point).map(|cell| self.region.leaf_place(cell.key));
        let piece = place.and_then(|(node, cell)| self.pieces.holding(node, cell));
        Ok(piece.map(|piece| self.labels[piece as usize]))
    }

    /// [`label`](Self::label) for each point.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn label_batch<T: Real>(&self, points: &[[T; D]]) -> Result<Vec<Option<u32>>> {
        crate::batch::collect(|labels| {
            answer_each!(points, labels, 4096, |_, point| self.label(*point))
        })
    }

    /// The region whose full cells are those of the components that `keep` takes, by label.
    pub fn region(&self, keep: impl Fn(usize) -> bool) -> Region<D> {
        let nodes = self.region.nodes.iter().enumerate().map(|(index, node)| {
            let mut kept = Node::filled(SPLIT).only(node.split());
            for (piece, cells) in self.pieces.of_node(index) {
                kept.paint(cells, State::from(keep(self.labels[piece as usize] as usize)) as u8);
            }
            kept
        });
        Region::merged(self.region.grid, nodes.collect())
    }
}

impl<const D: usize> Deref for Components<D> {
    type Target = [Component<D>];

    fn deref(&self) -> &Self::Target {
        &self.components
    }
}

impl<const D: usize> fmt::Debug for Components<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.components.fmt(f)
    }
}
