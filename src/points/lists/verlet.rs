use super::{ListOptions, NeighborList, Pair};
use crate::batch::{map_jobs, piece_size};
use crate::error::require_length;
use crate::geometry::real::{check_length, check_points};
use crate::geometry::vector::{dot, per_axis, sub, widen};
use crate::points::PointTree;
use crate::{PeriodicBox, Real, Result};

/// A neighbor list with a skin, which is rebuilt only when points have moved far enough that it
/// could miss a pair.
///
/// In a periodic box the points may be wrapped between steps, or not.
///
/// ```
/// use zoctree::VerletList;
///
/// let mut list = VerletList::new(&[[0.0, 0.0], [1.1, 0.0]], 1.0, 0.4, None)?;
/// assert!(!list.update(&[[0.1, 0.0], [1.0, 0.0]])?, "the skin covers this move");
/// assert_eq!(list.neighbors(0).map(|pair| pair.j).collect::<Vec<_>>(), [1]);
/// # Ok::<(), zoctree::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct VerletList<T: Real, const D: usize> {
    tree: PointTree<T, D>,
    list: NeighborList<T, D>,
    /// Where the next list is built, so that a failure leaves this one.
    spare: NeighborList<T, D>,
    cutoff: T,
    skin: T,
    /// The points when the list was built.
    anchors: Vec<[T; D]>,
    /// The points now, and the boxes that each has jumped by being wrapped since.
    current: Vec<([T; D], [i32; D])>,
}

impl<T: Real, const D: usize> VerletList<T, D> {
    /// The list for `points`, of all pairs within `cutoff + skin`.
    ///
    /// # Errors
    /// A length is negative, a value is not finite or out of range, or the list would pass 8 GiB.
    pub fn new(
        points: &[[T; D]],
        cutoff: T,
        skin: T,
        cell: Option<PeriodicBox<D>>,
    ) -> Result<Self> {
        check_length("cutoff", cutoff)?;
        check_length("skin", skin)?;
        let (tree, [list, spare]) = (PointTree::build(&[], cell)?, Default::default());
        let mut verlet =
            Self { tree, list, spare, cutoff, skin, anchors: Vec::new(), current: Vec::new() };
        verlet.rebuild(points)?;
        Ok(verlet)
    }

    /// Takes the moved points, whose number may change, and says if the list had to be rebuilt.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The list then stays as it was.
    pub fn update(&mut self, points: &[[T; D]]) -> Result<bool> {
        check_points("point", 0, points)?;
        if points.len() != self.anchors.len() || self.is_stale(points) {
            return self.rebuild(points).map(|()| true);
        }
        let (piece, cell) = (piece_size(points.len()), self.tree.periodic_box());
        let pieces = self
            .current
            .chunks_mut(piece)
            .zip(points.chunks(piece).zip(self.anchors.chunks(piece)));
        map_jobs(pieces.collect(), |(current, (points, anchors))| {
            for (current, (&point, &anchor)) in current.iter_mut().zip(points.iter().zip(anchors)) {
                *current = (point, movement(cell.as_ref(), anchor, point).1);
            }
        });
        Ok(false)
    }

    /// The neighbors of point `i` that are within the cutoff now.
    ///
    /// # Panics
    /// There is no such point.
    #[inline]
    pub fn neighbors(&self, i: usize) -> impl Iterator<Item = Pair<T, D>> {
        let ((from, jump), shifts, limit) =
            (self.current[i], self.list.shifts(i), self.cutoff.squared_limit());
        self.list.indices(i).iter().enumerate().filter_map(move |(at, &j)| {
            let (j, (to, other_jump)) = (j as usize, self.current[j as usize]);
            let (mut vector, mut shift) = (sub(to, from), [0; D]);
            if let Some(tiling) = &self.tree.tiling {
                shift = per_axis!(|a| shifts[at][a] + jump[a] - other_jump[a]);
                if shift != [0; D] {
                    let offset = tiling.cell.offset(shift);
                    vector = per_axis!(|axis| vector[axis] + T::from_f64(offset[axis]));
                }
            }
            let square = dot(vector, vector);
            (square <= limit).then(|| Pair { i, j, distance: square.sqrt(), vector, shift })
        })
    }

    /// The parallel force loop of [`PointTree::for_each_neighborhood`], on this list.
    ///
    /// # Errors
    /// There is not one output for each point.
    pub fn for_each_neighborhood<V: Send>(
        &self,
        outputs: &mut [V],
        visit: impl Fn(usize, &mut V, &[Pair<T, D>]) + Sync,
    ) -> Result<()> {
        const JOB: usize = 256;
        require_length("the array of outputs", outputs.len(), self.current.len())?;
        map_jobs(outputs.chunks_mut(JOB).zip((0..).step_by(JOB)).collect(), |(outputs, first)| {
            let mut pairs = Vec::new();
            for (output, i) in outputs.iter_mut().zip(first..) {
                pairs.clear();
                pairs.extend(self.neighbors(i));
                visit(i, output, &pairs);
            }
        });
        Ok(())
    }

    /// Whether some point has moved by half the skin, less an allowance for rounding.
    fn is_stale(&self, points: &[[T; D]]) -> bool {
        let (piece, cell) = (piece_size(points.len()), self.tree.periodic_box());
        let too_far = |(&point, &anchor): (&[T; D], &[T; D])| {
            let step = movement(cell.as_ref(), anchor, point).0;
            let magnitude =
                crate::geometry::vector::reach(widen(point)) + (self.cutoff + self.skin).into();
            point != anchor
                && dot(step, step).sqrt() + 8.0 * T::EPSILON.into() * magnitude
                    >= self.skin.into() / 2.0
        };
        let pieces = points.chunks(piece).zip(self.anchors.chunks(piece)).collect();
        map_jobs(pieces, |(points, anchors)| points.iter().zip(anchors).any(too_far))
            .contains(&true)
    }

    fn rebuild(&mut self, points: &[[T; D]]) -> Result<()> {
        self.tree.update(points)?;
        let options = ListOptions { shifts: self.tree.tiling.is_some(), ..ListOptions::FULL };
        self.tree.neighbor_list_into(self.cutoff + self.skin, options, &mut self.spare)?;
        std::mem::swap(&mut self.list, &mut self.spare);
        points.clone_into(&mut self.anchors);
        self.current.clear();
        self.current.extend(points.iter().map(|&point| (point, [0; D])));
        Ok(())
    }
}

/// How far a point has moved apart from whole boxes, and by how many of those.
fn movement<T: Real, const D: usize>(
    cell: Option<&PeriodicBox<D>>,
    from: [T; D],
    to: [T; D],
) -> ([f64; D], [i32; D]) {
    let step = sub(widen(to), widen(from));
    let Some(cell) = cell else { return (step, [0; D]) };
    // A jump too large for a shift is cut short, and so counts as a move.
    let jump = cell
        .fractions(step)
        .map(|fraction| i32::from((fraction + 0.5_f64.copysign(fraction)) as i16));
    (sub(step, cell.offset(jump)), jump)
}
