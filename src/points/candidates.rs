//! The points near a packet of close queries, gathered once and then scanned by each of them.

use super::PointTree;
use crate::arena::probe::Probe;
use crate::arena::{LEAF, Node};
use crate::geometry::periodic::Image;
use crate::geometry::vector::per_axis;
use crate::simd::lanes::{LANES, Lanes};
use crate::simd::{Bits, Buffer, low_bits, vectorized};
use crate::{Aabb, Real};
use fearless_simd::Simd;
use std::ops::Range;

/// How near a point must be to a packet. All methods must be `#[inline(always)]`.
pub(super) trait Reach<T>: Copy {
    /// No less than any distance that is wanted.
    fn radius(&self) -> T;

    /// The children of node `number`, at these squared distances, that may hold a wanted point.
    fn children<S: Simd>(&self, simd: S, number: usize, squares: Lanes<T, S>) -> u32;

    /// The points from position `at`, at these squared distances, that may be wanted.
    fn points<S: Simd>(&self, simd: S, at: usize, squares: Lanes<T, S>) -> u32;
}

/// The reach of a plain limit on the squared distance.
#[derive(Clone, Copy)]
struct Squared<T>(T);

impl<T: Real> Reach<T> for Squared<T> {
    #[inline(always)]
    fn radius(&self) -> T {
        self.0.sqrt()
    }

    #[inline(always)]
    fn children<S: Simd>(&self, _: S, _: usize, squares: Lanes<T, S>) -> u32 {
        squares.le(squares.all(self.0))
    }

    #[inline(always)]
    fn points<S: Simd>(&self, _: S, _: usize, squares: Lanes<T, S>) -> u32 {
        squares.le(squares.all(self.0))
    }
}

/// What to gather.
pub(super) struct Request<T, const D: usize> {
    pub bounds: Aabb<T, D>,
    /// The packet's own leaf, if it is one of the tree's. It fills the first slots.
    pub own: Range<usize>,
    /// Leave out what comes before the own leaf, and one of each two opposite images.
    pub half: bool,
    /// Label candidates with their indices, and not their positions.
    pub by_index: bool,
    /// Only count the subtrees that are within this squared distance of the whole packet.
    pub count_within: Option<T>,
    /// Give up if the leaves in reach have more points than this.
    pub budget: usize,
}

impl<T: Real, const D: usize> Request<T, D> {
    #[inline(always)]
    pub fn new(bounds: Aabb<T, D>, budget: usize) -> Self {
        Self { bounds, own: 0..0, half: false, by_index: false, count_within: None, budget }
    }
}

/// Points in slots, an array for each axis. Each image's points start at a whole vector, and NaN
/// fills the gaps.
pub(super) struct Candidates<T, const D: usize> {
    axes: [Buffer; D],
    labels: Buffer,
    /// The slots in use, which is a multiple of [`LANES`].
    pub len: usize,
    /// The slots of the tree's own points end here.
    home: usize,
    /// The periodic copies that follow, and their slots.
    copies: Vec<(Image<T, D>, Range<usize>)>,
    /// The points that were counted and not gathered.
    pub counted: usize,
    leaf_starts: Buffer,
    leaf_ends: Buffer,
    /// The position and the used lanes of each vector of those leaves.
    vectors: Buffer,
}

/// [`Candidates`], ready to be scanned.
pub(super) struct Slots<'a, T, const D: usize> {
    pub axes: [&'a [T]; D],
    pub labels: &'a [u32],
    home: usize,
    copies: &'a [(Image<T, D>, Range<usize>)],
}

/// A vector of slots, from slot `at`, with their squared distances from a query.
pub(super) struct Seen<T, S> {
    pub at: usize,
    pub squares: Lanes<T, S>,
    pub labels: Lanes<u32, S>,
    pub shifted: bool,
}

impl<T: Real, const D: usize> Default for Candidates<T, D> {
    fn default() -> Self {
        let [labels, leaf_starts, leaf_ends, vectors] = Default::default();
        let axes = std::array::from_fn(|_| Buffer::default());
        Self {
            axes,
            labels,
            len: 0,
            home: 0,
            copies: Vec::new(),
            counted: 0,
            leaf_starts,
            leaf_ends,
            vectors,
        }
    }
}

impl<T: Real, const D: usize> Candidates<T, D> {
    /// [`gather`](Self::gather) within a squared distance.
    pub fn gather_within(
        &mut self,
        tree: &PointTree<T, D>,
        request: &Request<T, D>,
        limit: T,
    ) -> Option<()> {
        vectorized!(simd => self.gather(simd, tree, request, Squared(limit)))
    }

    /// Gathers the points in reach, each image's in order of position. `None` if over budget.
    #[inline(always)]
    pub fn gather<S: Simd>(
        &mut self,
        simd: S,
        tree: &PointTree<T, D>,
        request: &Request<T, D>,
        reach: impl Reach<T>,
    ) -> Option<()> {
        (self.len, self.counted) = (0, 0);
        self.copies.clear();
        for image in tree.images(&request.bounds, reach.radius()) {
            if request.half && image.shift < [0; D] {
                continue;
            }
            let start = self.len;
            self.add_image(tree, request, reach, Probe { simd, bounds: request.bounds, image })?;
            if !image.shifted {
                self.home = self.len;
            } else if self.len > start {
                self.copies.push((image, start..self.len));
            }
        }
        Some(())
    }

    #[inline(always)]
    pub fn slots(&self) -> Slots<'_, T, D> {
        Slots {
            axes: per_axis!(|axis| &self.axes[axis].values()[..self.len]),
            labels: &self.labels.values()[..self.len],
            home: self.home,
            copies: &self.copies,
        }
    }

    #[inline(always)]
    fn add_image<S: Simd>(
        &mut self,
        tree: &PointTree<T, D>,
        request: &Request<T, D>,
        reach: impl Reach<T>,
        probe: Probe<T, S, D>,
    ) -> Option<()> {
        let leaves = self.find_leaves(tree, request, reach, &probe)?;
        let (simd, mut len) = (probe.simd, self.len);
        let room = len + leaves * LEAF + LANES;
        let mut buffers = self.axes.iter_mut();
        let slots: [&mut [T]; D] = std::array::from_fn(
            #[inline(always)]
            |_| buffers.next().expect("D axes").room(room),
        );
        let labels = self.labels.room(room);
        let (axes, indices) = (tree.arena.axes(0), tree.arena.indices());

        // Listing the vectors first skips the empty half of a small leaf without a branch.
        let (vectors, mut count) = (self.vectors.room::<[u32; 2]>(2 * leaves + 1), 0);
        let starts = &self.leaf_starts.values::<u32>()[..leaves];
        for (&start, &end) in starts.iter().zip(self.leaf_ends.values::<u32>()) {
            let used = low_bits((end - start) as usize) as u32;
            vectors[count..][..2]
                .copy_from_slice(&[[start, used & 0xffff], [start + LANES as u32, used >> LANES]]);
            count += 1 + usize::from(used >> LANES != 0);
        }
        let (by_index, slots) = (
            request.by_index,
            slots.map(
                #[inline(always)]
                |slots| &mut slots[..room],
            ),
        );
        for &[at, used] in &vectors[..count] {
            let at = at as usize;
            let points = per_axis!(|axis| Lanes::load(simd, axes[axis], at));
            let near = used & reach.points(simd, at, probe.gap_squared(points, points));
            for axis in 0..D {
                points[axis].store_kept(near, slots[axis], len);
            }
            let label =
                if by_index { Lanes::load(simd, indices, at) } else { Lanes::counting(simd, at) };
            label.store_kept(near, labels, len);
            len += near.count_ones() as usize;
        }
        for axis in 0..D {
            Lanes::splat(simd, T::NAN).store(slots[axis], len);
        }
        self.len = len.next_multiple_of(LANES);
        Some(())
    }

    /// Lists the leaves in reach, and returns their number.
    #[inline(always)]
    fn find_leaves<S: Simd>(
        &mut self,
        tree: &PointTree<T, D>,
        request: &Request<T, D>,
        reach: impl Reach<T>,
        probe: &Probe<T, S, D>,
    ) -> Option<usize> {
        let (simd, own) =
            (probe.simd, if probe.image.shifted { 0..0 } else { request.own.clone() });
        let (own_start, own_end) =
            (Lanes::splat(simd, own.start as u32), Lanes::splat(simd, own.end as u32));
        let (mut leaves, most) =
            (usize::from(!own.is_empty()), request.budget.saturating_sub(self.len) / 24);
        (self.leaf_starts.room(1)[0], self.leaf_ends.room(1)[0]) =
            (own.start as u32, own.end as u32);
        tree.arena.walk(
            #[inline(always)]
            |node: &Node<T, D>, number| {
                let (starts, ends) =
                    (Lanes::load(simd, &node.starts, 0), Lanes::load(simd, &node.starts, 1));
                let earlier = if request.half { 0 } else { starts.lt(own_start) };
                let mut near = reach.children(simd, number, probe.nearest(node))
                    & node.used()
                    & (earlier | own_end.lt(ends));
                if let Some(limit) = request.count_within {
                    let apart = ends.le(own_start) | own_end.le(starts);
                    let whole = near & apart & probe.farthest(node).le(Lanes::splat(simd, limit));
                    self.counted +=
                        Bits(whole.into()).map(|lane| node.positions(lane).len()).sum::<usize>();
                    near &= !whole;
                }
                let found = if node.is_twig { near } else { 0 };
                starts.store_kept(found, self.leaf_starts.room(leaves + LANES), leaves);
                ends.store_kept(found, self.leaf_ends.room(leaves + LANES), leaves);
                leaves += found.count_ones() as usize;
                (leaves <= most).then_some(near)
            },
        )?;
        Some(leaves)
    }
}

impl<T: Real, const D: usize> Slots<'_, T, D> {
    /// Shows `visit` each vector of slots as `query` sees it.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, query: [T; D], mut visit: impl FnMut(Seen<T, S>)) {
        let probe = Probe { simd, bounds: Aabb::at(query), image: Image::HOME };
        self.scan_image(probe, 0..self.home, &mut visit);
        for (image, slots) in self.copies {
            let probe = Probe { image: Image { shifted: true, ..*image }, ..probe };
            self.scan_image(probe, slots.clone(), &mut visit);
        }
    }

    #[inline(always)]
    fn scan_image<S: Simd>(
        &self,
        probe: Probe<T, S, D>,
        slots: Range<usize>,
        visit: &mut impl FnMut(Seen<T, S>),
    ) {
        // Slices of one known length need no checks in the loop.
        let (simd, first, rows) = (probe.simd, slots.start / LANES, slots.len() / LANES);
        let axes = per_axis!(|axis| &self.axes[axis].as_chunks::<LANES>().0[first..][..rows]);
        let labels = &self.labels.as_chunks::<LANES>().0[first..][..rows];
        for row in 0..rows {
            visit(Seen {
                at: slots.start + row * LANES,
                squares: probe
                    .distance_squared_to(per_axis!(|axis| Lanes::new(simd, axes[axis][row]))),
                labels: Lanes::new(simd, labels[row]),
                shifted: probe.image.shifted,
            });
        }
    }

    /// Each image with the end of its slots.
    #[inline(always)]
    pub fn images(&self) -> impl Iterator<Item = (Image<T, D>, usize)> {
        std::iter::once((Image::HOME, self.home))
            .chain(self.copies.iter().map(|(image, slots)| (*image, slots.end)))
    }
}
