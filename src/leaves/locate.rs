//! Finding leaves: those at points, and those around a leaf.

use super::{LeafMesh, Link};
use crate::batch::{answer_chunks, collect, collect_rows};
use crate::geometry::morton;
use crate::geometry::real::{check_points, check_values};
use crate::geometry::vector::{per_axis, widen};
use crate::simd::vectorized;
use crate::{Cell, Connectivity, Real, Result, Rows};

/// Points that descend together, so that their cache misses overlap.
const BLOCK: usize = 256;

impl<const D: usize> LeafMesh<D> {
    /// The index of the leaf that holds `point`; `None` outside the grid. Periodic axes wrap.
    ///
    /// # Errors
    /// The point is not finite or out of range.
    pub fn locate<T: Real>(&self, point: [T; D]) -> Result<Option<usize>> {
        check_values("point", &point)?;
        let cell = self.grid.cell_at(self.wrapped(widen(point)));
        Ok(cell.map(|cell| self.layout.find(self.layout.root, cell.key, cell.level).number()))
    }

    /// [`locate`](Self::locate) for each point.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn locate_batch<T: Real>(&self, points: &[[T; D]]) -> Result<Vec<Option<u32>>> {
        collect(|leaves| {
            answer_chunks(points, leaves, 32 * BLOCK, |first, points, leaves| {
                let blocks = points.chunks(BLOCK).zip(leaves.chunks_mut(BLOCK));
                for ((points, leaves), first) in blocks.zip((first..).step_by(BLOCK)) {
                    vectorized!(_ => {
                        check_points("point", first, points).map(|()| self.locate_block(points, leaves))
                    })?;
                }
                Ok(())
            })
        })
    }

    /// The other leaves that touch one, in ascending order.
    ///
    /// # Errors
    /// There is no such leaf.
    pub fn neighbors(&self, index: usize, connectivity: Connectivity) -> Result<Vec<u32>> {
        let (cell, mut found) = (self.leaf(index)?.cell, Vec::new());
        self.append_neighbors(cell, connectivity.offsets(), &mut found);
        Ok(found)
    }

    /// The [`neighbors`](Self::neighbors) of every leaf.
    pub fn neighbor_list(&self, connectivity: Connectivity) -> Rows<u32> {
        let offsets: Vec<_> = connectivity.offsets().collect();
        let rows = collect_rows(&self.layout.codes, 4096, |&code, found| {
            self.append_neighbors(super::cell_of(code), offsets.iter().copied(), found);
            Ok(())
        });
        rows.expect("no row fails")
    }

    #[inline(always)]
    fn wrapped(&self, point: [f64; D]) -> [f64; D] {
        let bounds = self.grid.bounds();
        per_axis!(|axis| {
            let (x, low) = (point[axis], bounds.min[axis]);
            let beyond = self.periodic[axis] && !(low..bounds.max[axis]).contains(&x);
            if beyond { low + (x - low).rem_euclid(self.grid.side()) } else { x }
        })
    }

    #[inline(always)]
    fn locate_block<T: Real>(&self, points: &[[T; D]], leaves: &mut [Option<u32>]) {
        let (grid, root, count) = (self.grid, self.layout.root, points.len().min(BLOCK));
        let (mut placed, mut keys, mut links) = ([[0.0; D]; BLOCK], [0; BLOCK], [root; BLOCK]);
        for (placed, &point) in placed.iter_mut().zip(points) {
            *placed = widen(point);
        }
        if self.periodic.contains(&true) {
            placed[..count].iter_mut().for_each(|point| *point = self.wrapped(*point));
        }
        for i in 0..count {
            let (cell, inside) = grid.locate(placed[i]);
            (keys[i], links[i]) = (morton::encode(cell), if inside { root } else { Link::OUTSIDE });
        }
        let (mut pending, mut live) = ([0; BLOCK], 0);
        for i in 0..count {
            pending[live % BLOCK] = i as u8;
            live += usize::from(!links[i].is_leaf());
        }
        let mut bits = D as u32 * grid.depth();
        while live > 0 {
            bits -= D as u32;
            for at in 0..std::mem::take(&mut live).min(BLOCK) {
                let i = usize::from(pending[at]);
                links[i] = self.layout.children(links[i])[(keys[i] >> bits) as usize % (1 << D)];
                pending[live % BLOCK] = i as u8;
                live += usize::from(!links[i].is_leaf());
            }
        }
        for (leaf, link) in leaves.iter_mut().zip(links) {
            *leaf = (link != Link::OUTSIDE).then_some(link.0);
        }
    }

    fn append_neighbors(
        &self,
        cell: Cell<D>,
        offsets: impl Iterator<Item = [i32; D]>,
        found: &mut Vec<u32>,
    ) {
        let (start, from) = (found.len(), cell.coordinates());
        // The links down to the cell, so that a search starts where its path parts from theirs.
        let mut path = [self.layout.root; 32];
        for level in 0..cell.level as usize {
            let below = D * (cell.level as usize - level - 1);
            path[level + 1] = self.layout.child(path[level], cell.key >> below);
        }
        for offset in offsets {
            let Some(next) = self.step(cell.level, from, offset) else { continue };
            let Some(differing) = (next.key ^ cell.key).checked_ilog2() else { continue };
            let level = differing / D as u32 + 1;
            let ancestor = path[(cell.level - level) as usize];
            self.append_facing(self.layout.find(ancestor, next.key, level), offset, found);
        }
        // A larger neighbor may be met in several directions.
        found[start..].sort_unstable();
        let mut end = start;
        for at in start..found.len() {
            found[end] = found[at];
            end += usize::from(end == start || found[end - 1] != found[end]);
        }
        found.truncate(end);
    }

    /// Appends the leaves under `link` that touch the cell which it lies `offset` from.
    fn append_facing(&self, link: Link, offset: [i32; D], found: &mut Vec<u32>) {
        if link.is_leaf() {
            return found.push(link.0);
        }
        for (child, &link) in self.layout.children(link).iter().enumerate() {
            if (0..D).all(|axis| offset[axis] != [-1, 1][child >> axis & 1]) {
                self.append_facing(link, offset, found);
            }
        }
    }
}
