//! Friends-of-friends clusters.
//!
//! Each leaf first sorts out its own points, into *pieces*. It then looks at the leaves in reach,
//! and passes over whatever is known to be one set with itself. So a dense core, where nearly all
//! pairs lie, costs no more than thin space.

use super::PointTree;
use crate::arena::probe::Probe;
use crate::arena::{self, LEAF, Node};
use crate::batch::{map_jobs, piece_size};
use crate::geometry::periodic::Image;
use crate::geometry::real::check_length;
use crate::geometry::vector::{distance_squared, per_axis};
use crate::scatter::Scatter;
use crate::sets::{Sets, sort_by_size};
use crate::simd::lanes::{LANES, Lanes};
use crate::simd::{Bits, low_bits, vectorized};
use crate::{Aabb, Real, Result};
use fearless_simd::Simd;
use std::ops::Range;

/// Points in one job.
const JOB: usize = 4096;

/// Points in sets that chains of short steps connect. A lone point is a cluster too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clusters {
    /// For each point, the number of its cluster.
    pub labels: Vec<u32>,
    /// For each cluster, the number of its points. The largest comes first.
    pub sizes: Vec<u32>,
}

impl<T: Real, const D: usize> PointTree<T, D> {
    /// Friends-of-friends: points within `distance` of each other are in one cluster. No pair is
    /// stored. In a periodic box, clusters reach through the walls.
    ///
    /// ```
    /// use zoctree::PointTree;
    ///
    /// let tree = PointTree::new(&[[9.0, 9.0], [0.0, 0.0], [1.0, 0.0], [2.0, 0.0]])?;
    /// let clusters = tree.clusters(1.0)?;
    /// assert_eq!((clusters.labels, clusters.sizes), (vec![1, 0, 0, 0], vec![3, 1]));
    /// # Ok::<(), zoctree::Error>(())
    /// ```
    ///
    /// # Errors
    /// The distance is negative or not finite.
    pub fn clusters(&self, distance: T) -> Result<Clusters> {
        check_length("linking distance", distance)?;
        if self.is_empty() {
            return Ok(Clusters::default());
        }
        let linker = Linker::within_leaves(self, distance);
        map_jobs(self.arena.jobs(JOB).collect(), |twigs| {
            vectorized!(simd => {
                for twig in twigs {
                    for lane in 0..twig.children as usize {
                        linker.link_leaf(simd, twig.positions(lane), twig.bounds(lane));
                    }
                }
            });
        });
        let (by_position, count) = linker.sets.into_labels();
        let (mut sizes, mut labels) = (vec![0_u32; count], linker.pieces);
        by_position.iter().for_each(|&set| sizes[set as usize] += 1);
        let (places, piece) =
            (sort_by_size(&mut sizes, |&size| u64::from(size)), piece_size(self.len()));
        let by_index = Scatter::new(&mut labels);
        map_jobs(by_position.chunks(piece).zip(self.order().chunks(piece)).collect(), |part| {
            for (&set, &index) in part.0.iter().zip(part.1) {
                by_index.set(index as usize, places[set as usize]);
            }
        });
        drop(by_index);
        Ok(Clusters { labels, sizes })
    }
}

struct Linker<'a, T, const D: usize> {
    tree: &'a PointTree<T, D>,
    distance: T,
    /// The largest squared distance that links.
    limit: T,
    /// Sets of positions.
    sets: Sets,
    /// For each position, the points of its leaf that are in its piece.
    pieces: Vec<u32>,
    /// For each node, the children that are one set from the start.
    whole: Vec<u32>,
}

impl<'a, T: Real, const D: usize> Linker<'a, T, D> {
    fn within_leaves(tree: &'a PointTree<T, D>, distance: T) -> Self {
        let (arena, limit) = (&tree.arena, distance.squared_limit());
        let (mut pieces, mut parents) = (vec![0; tree.len()], vec![0; tree.len()]);
        let (mut pieces_left, mut parents_left) = (&mut pieces[..], &mut parents[..]);
        let jobs = arena.jobs(JOB).map(|twigs| {
            let len = arena::positions(twigs).len();
            (twigs, pieces_left.split_off_mut(..len).zip(parents_left.split_off_mut(..len)))
        });
        let mut whole = map_jobs(jobs.collect(), |(twigs, room)| {
            let ((pieces, parents), first) = (room.expect("counted"), twigs[0].starts[0] as usize);
            let mut whole = vec![0; twigs.len()];
            vectorized!(simd => {
                for (twig, whole) in twigs.iter().zip(&mut whole) {
                    for lane in 0..twig.children as usize {
                        let leaf = twig.positions(lane);
                        let own = leaf.start - first..leaf.end - first;
                        find_pieces(simd, arena.axes(0), leaf.start, limit, &mut pieces[own.clone()]);
                        for (parent, piece) in parents[own.clone()].iter_mut().zip(&pieces[own.clone()]) {
                            *parent = leaf.start as u32 + piece.trailing_zeros();
                        }
                        *whole |= u32::from(pieces[own.start] == all_of(&leaf)) << lane;
                    }
                }
            });
            whole
        })
        .concat();
        let sets = Sets::from_parents(parents);
        for node in &arena.nodes()[whole.len()..] {
            let mut tight = 0;
            for lane in 0..node.children as usize {
                let Aabb { min, max } = node.bounds(lane);
                if distance_squared(max, min) <= limit {
                    let child = &arena.nodes()[node.first_child as usize + lane];
                    let starts = &child.starts[..child.children as usize];
                    starts.iter().for_each(|&start| sets.join(starts[0], start));
                    tight |= 1 << lane;
                }
            }
            whole.push(tight);
        }
        Self { tree, distance, limit, sets, pieces, whole }
    }

    /// Links a leaf to those before it, and to all in other periodic images.
    #[inline(always)]
    fn link_leaf<S: Simd>(&self, simd: S, leaf: Range<usize>, bounds: Aabb<T, D>) {
        let is_whole = self.pieces[leaf.start] == all_of(&leaf);
        let copies = self.tree.copies(&bounds, self.distance, true);
        for image in std::iter::once(Image::HOME).chain(copies) {
            let probe = Probe { simd, bounds, image };
            let before =
                Lanes::splat(simd, if image.shifted { u32::MAX } else { leaf.start as u32 });
            self.tree.arena.walk(
                #[inline(always)]
                |node, number| {
                    let mut near = probe.nearest(node).le(Lanes::splat(simd, self.limit))
                        & Lanes::load(simd, &node.starts, 0).lt(before)
                        & node.used();
                    let known = if is_whole { self.whole[number] } else { 0 };
                    for lane in Bits(u64::from(if node.is_twig { near } else { near & known })) {
                        if known >> lane & 1 == 1
                            && self.sets.root(node.starts[lane])
                                == self.sets.root(leaf.start as u32)
                        {
                            near ^= 1 << lane;
                        } else if node.is_twig {
                            self.link_pair(simd, &leaf, node, lane, image);
                        }
                    }
                    Some(near)
                },
            );
        }
    }

    /// Links a leaf to an image of another.
    #[inline(always)]
    fn link_pair<S: Simd>(
        &self,
        simd: S,
        leaf: &Range<usize>,
        twig: &Node<T, D>,
        lane: usize,
        image: Image<T, D>,
    ) {
        let (axes, other) = (self.tree.arena.axes(0), twig.positions(lane));
        let from_other = Probe { simd, bounds: twig.bounds(lane), image: image.opposite() };
        let mut near = 0;
        for half in [0, LANES] {
            let points = per_axis!(|axis| Lanes::load(simd, axes[axis], leaf.start + half));
            near |=
                from_other.gap_squared(points, points).le(Lanes::splat(simd, self.limit)) << half;
        }
        near &= all_of(leaf);
        while near != 0 {
            let at = leaf.start + near.trailing_zeros() as usize;
            near &= near - 1;
            let mut friends =
                friends(simd, axes, at, image, other.start, self.limit) & all_of(&other);
            while friends != 0 {
                let friend = other.start + friends.trailing_zeros() as usize;
                self.sets.join(at as u32, friend as u32);
                friends &= !self.pieces[friend];
                if self.pieces[friend] == all_of(&other) {
                    near &= !self.pieces[at];
                }
            }
        }
    }
}

#[inline(always)]
fn all_of(leaf: &Range<usize>) -> u32 {
    low_bits(leaf.len()) as u32
}

/// Which of the [`LEAF`] points from `start`, in `image`, link to the point at position `at`.
#[inline(always)]
fn friends<T: Real, S: Simd, const D: usize>(
    simd: S,
    axes: [&[T]; D],
    at: usize,
    image: Image<T, D>,
    start: usize,
    limit: T,
) -> u32 {
    let probe = Probe { simd, bounds: Aabb::at(per_axis!(|axis| axes[axis][at])), image };
    let limit = Lanes::splat(simd, limit);
    probe.distance_squared(axes, start).le(limit)
        | probe.distance_squared(axes, start + LANES).le(limit) << LANES
}

/// Gives each point of the leaf at `start` the mask of those that it is linked to within the leaf.
#[inline(always)]
fn find_pieces<T: Real, S: Simd, const D: usize>(
    simd: S,
    axes: [&[T]; D],
    start: usize,
    limit: T,
    pieces: &mut [u32],
) {
    let (all, mut linked, mut left) = (low_bits(pieces.len()) as u32, [0; LEAF], 0);
    for (point, piece) in pieces.iter_mut().enumerate() {
        *piece = friends(simd, axes, start + point, Image::HOME, start, limit) & all;
        linked[point % LEAF] = *piece;
        left |= *piece ^ 1 << point;
    }
    while left != 0 {
        let (mut piece, mut seen) = (left & left.wrapping_neg(), 0);
        while piece != seen && piece != left {
            let point = (piece ^ seen).trailing_zeros();
            (piece, seen) = (piece | linked[point as usize % LEAF], seen | 1 << point);
        }
        Bits(piece.into()).for_each(|point| pieces[point] = piece);
        left ^= piece;
    }
}
