use super::node::SPLIT;
use super::tiers::Tiers;
use super::{BuildOptions, Node, Region};
use crate::batch::{answer_chunks, collect, threads};
use crate::geometry::morton;
use crate::geometry::real::check_points;
use crate::geometry::vector::widen;
use crate::simd::vectorized;
use crate::{Error, Grid, Real, Result, State};
use rayon::slice::ParallelSliceMut;

impl<const D: usize> Region<D> {
    /// The region whose full cells are those that hold a point. Points outside `grid` mark none;
    /// [`Grid::around`] and [`Grid::with_cell_size`] leave none outside.
    ///
    /// # Errors
    /// A point is not finite or out of range, or the tree passes the default node limit.
    pub fn from_points<T: Real>(points: &[[T; D]], grid: Grid<D>) -> Result<Self> {
        const OUTSIDE: u64 = u64::MAX;
        let mut keys: Vec<u64> = collect(|keys| {
            answer_chunks(points, keys, 1 << 15, |first, points, keys| {
                vectorized!(_ => {
                    for (key, &point) in keys.iter_mut().zip(points) {
                        let (coordinates, inside) = grid.locate(widen(point));
                        *key = if inside { morton::encode(coordinates) } else { OUTSIDE };
                    }
                    check_points("point", first, points)
                })
            })
        })?;
        if threads() > 1 {
            keys.par_sort_unstable()
        } else {
            keys.sort_unstable()
        }
        keys.truncate(keys.partition_point(|&key| key != OUTSIDE));

        // From the last tier up, each run of keys that differ only in six bits is a node.
        let limit = BuildOptions::default().max_nodes;
        let (mut nodes, mut code) = (Vec::new(), State::Full as u8);
        for _ in 0..=Tiers::of(&grid).last() {
            for siblings in keys.chunk_by(|a, b| a >> 6 == b >> 6).rev() {
                let cells = siblings.iter().fold(0, |cells, key| cells | 1 << (key & 63));
                nodes.push(Node::filled(code).only(cells));
            }
            if nodes.len() > limit {
                return Err(Error::TooManyNodes { limit });
            }
            keys.iter_mut().for_each(|key| *key >>= 6);
            keys.dedup();
            code = SPLIT;
        }
        nodes.reverse();
        nodes.resize(nodes.len().max(1), Node::default());
        Ok(Self::merged(grid, nodes))
    }
}
