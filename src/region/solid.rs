use super::build::{Context, Source};
use super::node::SPLIT;
use super::points::{BLOCK, GRAIN};
use super::tiers::Site;
use super::{BuildOptions, Node, Region};
use crate::batch::{answer_chunks, collect};
use crate::geometry::vector::widen;
use crate::simd::{Bits, vectorized};
use crate::{Grid, Real, Result, Scene, Shape, State};
use fearless_simd::{prelude::*, u8x64};

/// A region with the shape it came from, for exact containment at nearly the speed of the region.
///
/// Only points in partial cells, or within rounding of a cell wall, ask the shape.
///
/// ```
/// use zoctree::{Grid, Solid, Sphere};
///
/// let ball = Solid::build(Sphere::new([0.0; 3], 1.0), Grid::new([-1.0; 3], 2.0, 4)?)?;
/// assert_eq!(ball.contains_batch(&[[0.999, 0.0, 0.0], [0.6, 0.6, 0.53]])?, [true, false]);
/// # Ok::<(), zoctree::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solid<const D: usize> {
    region: Region<D>,
    shape: Scene<D>,
}

impl<const D: usize> Solid<D> {
    /// The part of `shape` that lies within `grid`.
    ///
    /// # Errors
    /// As for [`Region::build`].
    pub fn build(shape: impl Shape<D> + 'static, grid: Grid<D>) -> Result<Self> {
        Self::build_with(shape, grid, &BuildOptions::default())
    }

    /// [`build`](Self::build) with another node limit, or with reports of progress.
    ///
    /// # Errors
    /// As for [`Region::build_with`].
    pub fn build_with(
        shape: impl Shape<D> + 'static,
        grid: Grid<D>,
        options: &BuildOptions,
    ) -> Result<Self> {
        Ok(Self { region: Region::build_with(&shape, grid, options)?, shape: shape.into_scene() })
    }

    /// The cells.
    pub fn region(&self) -> &Region<D> {
        &self.region
    }

    /// The shape that the cells came from.
    pub fn shape(&self) -> &Scene<D> {
        &self.shape
    }

    /// Whether `point` is in the shape and in the grid.
    ///
    /// # Errors
    /// The point is not finite or out of range.
    pub fn contains<T: Real>(&self, point: [T; D]) -> Result<bool> {
        let (state, point) = (self.region.classify_point(point)?, widen(point));
        Ok(if state == State::Partial || self.is_on_wall(point) {
            self.shape.contains(point)
        } else {
            state == State::Full
        })
    }

    /// [`contains`](Self::contains) for each point.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn contains_batch<T: Real>(&self, points: &[[T; D]]) -> Result<Vec<bool>> {
        collect(|inside| self.contains_batch_into(points, inside))
    }

    /// [`contains_batch`](Self::contains_batch), reusing the storage of `inside`.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn contains_batch_into<T: Real>(
        &self,
        points: &[[T; D]],
        inside: &mut Vec<bool>,
    ) -> Result<()> {
        let table = self.region.table_for(points.len());
        answer_chunks(points, inside, GRAIN, |first, all, inside| {
            let mut doubtful = Vec::new();
            self.region.for_each_block(&table, first, all, |start, states, near_walls| {
                let (points, mut doubts) = (&all[start..], [0; BLOCK]);
                vectorized!(simd => {
                    for ((inside, doubt), &state) in inside[start..].iter_mut().zip(&mut doubts).zip(states) {
                        (*inside, *doubt) = (state == State::Full, (state == State::Partial).into());
                    }
                    if near_walls {
                        for (doubt, &point) in doubts[..states.len()].iter_mut().zip(points) {
                            *doubt |= u8::from(self.is_on_wall(widen(point)));
                        }
                    }
                    for (doubts, start) in doubts.as_chunks().0.iter().zip((start..).step_by(64)) {
                        let lanes = Bits(!u8x64::simd_from(simd, *doubts).simd_eq(0).to_bitmask());
                        doubtful.extend(lanes.map(|lane| start + lane));
                    }
                });
                if doubtful.len() >= BLOCK {
                    self.ask_shape(all, &mut doubtful, inside);
                }
            })?;
            self.ask_shape(all, &mut doubtful, inside);
            Ok(())
        })
    }

    /// Settles the `doubtful` points together, which is much quicker for a mesh.
    fn ask_shape<T: Real>(
        &self,
        points: &[[T; D]],
        doubtful: &mut Vec<usize>,
        inside: &mut [bool],
    ) {
        let asked: Vec<_> = doubtful.iter().map(|&at| widen(points[at])).collect();
        let mut answers = vec![false; asked.len()];
        self.shape.contains_each(&asked, &mut answers);
        doubtful.drain(..).zip(answers).for_each(|(at, answer)| inside[at] = answer);
    }

    /// The region whose full cells are the finest cells with their center in the shape, as
    /// lattice codes want. It has no partial cells, and is not certified.
    ///
    /// # Errors
    /// The tree passes the default node limit.
    pub fn sample_centers(&self) -> Result<Region<D>> {
        Region::from_source(self.region.grid, self, &[], &BuildOptions::default())
    }

    /// A cell's state speaks only of its interior.
    #[inline(always)]
    fn is_on_wall(&self, point: [f64; D]) -> bool {
        let grid = &self.region.grid;
        let rounding = 8.0 * f64::EPSILON * grid.reach();
        let mut on_wall = false;
        for axis in 0..D {
            let (_, wall) = grid.nearest_wall(axis, point[axis], grid.resolution());
            on_wall |= (point[axis] - wall).abs() <= rounding;
        }
        on_wall & grid.bounds().grown(rounding).contains(point)
    }
}

/// A solid as the source of its center samples.
impl<const D: usize> Source<D> for Solid<D> {
    type Note = ();
    type Scratch = ();

    #[inline(always)]
    fn node<S: Simd>(&self, simd: S, site: Site<D>, context: Context<(), ()>) -> Node {
        let grid = &self.region.grid;
        let mut node = self.region.node(simd, site, context);
        if site.level < grid.depth() {
            node.paint(node.partial(), SPLIT);
            return node;
        }
        for cell in Bits(node.partial()) {
            let center = grid.cell_bounds(site.level, site.coordinates(cell)).center();
            node.paint(1 << cell, State::from(self.shape.contains(center)) as u8);
        }
        node
    }
}
