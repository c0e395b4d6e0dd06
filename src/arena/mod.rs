//! The flat tree under points and bodies.
//!
//! Invariants of the layout:
//! - Items are in Morton order down to their leaf, and stored an array for each column. An item's
//!   place in that order is its *position*; its place in the caller's slice is its *index*.
//! - A leaf is the shortest key prefix with at most [`LEAF`] items. By the same rule a node has at
//!   most [`LANES`] children, whose tight bounds it holds, so one vector operation tests them all.
//! - All leaves are equally deep. Nodes lie level by level: first the *twigs*, whose children are
//!   leaves, and last the root.
//! - Bodies much larger than the rest sort before them, so that they swell no small body's leaf.
//! - Keys only order. Queries look at bounds and coordinates alone, so they are exact.

pub(crate) mod boxes;
mod build;
pub(crate) mod join;
mod keys;
pub(crate) mod probe;
pub(crate) mod select;
mod sort;
mod sorted;
pub(crate) mod walk;
pub(crate) mod wave;

use crate::geometry::vector::per_axis;
use crate::simd::lanes::{LANES, first_lanes};
use crate::{Aabb, Real};
use std::ops::Range;

/// The most items in a leaf. Columns have this many spare places, so a leaf loads as whole vectors.
pub(crate) const LEAF: usize = 2 * LANES;
/// All but three levels have at most a quarter of the nodes of the one below.
pub(crate) const MAX_HEIGHT: usize = 18;

/// What an arena holds.
pub(crate) trait Stored<T, const D: usize>: Copy + Sync {
    const COLUMNS: usize;
    /// The first `D` columns are the body's lowest corner. Its highest starts at this column.
    const MAX_COLUMN: usize;

    /// The point that gives the body its key.
    fn center(&self) -> [T; D];

    fn column(&self, column: usize) -> T;

    /// The longest side of its bounds.
    #[inline(always)]
    fn size(&self) -> T
    where
        T: Real,
    {
        T::ZERO
    }
}

impl<T: Real, const D: usize> Stored<T, D> for [T; D] {
    const COLUMNS: usize = D;
    const MAX_COLUMN: usize = 0;

    #[inline(always)]
    fn center(&self) -> [T; D] {
        *self
    }

    #[inline(always)]
    fn column(&self, column: usize) -> T {
        self[column]
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Node<T, const D: usize> {
    /// The children's bounds, which are empty in unused lanes.
    pub min: [[T; LANES]; D],
    pub max: [[T; LANES]; D],
    /// Child `i` holds the positions `starts[i]..starts[i + 1]`. Unused lanes hold none.
    pub starts: [u32; LANES + 1],
    /// The number of the first child among the nodes or, for a twig, among the leaves.
    pub first_child: u32,
    pub children: u32,
    pub is_twig: bool,
}

const _: () = assert!(size_of::<Node<f32, 3>>() == 512);

impl<T: Real, const D: usize> Node<T, D> {
    /// The mask of the lanes that have a child.
    #[inline(always)]
    pub fn used(&self) -> u32 {
        first_lanes(self.children as usize)
    }

    #[inline(always)]
    pub fn positions(&self, lane: usize) -> Range<usize> {
        self.starts[lane % LANES] as usize..self.starts[lane % LANES + 1] as usize
    }

    #[inline(always)]
    pub fn bounds(&self, lane: usize) -> Aabb<T, D> {
        Aabb::new(per_axis!(|axis| self.min[axis][lane]), per_axis!(|axis| self.max[axis][lane]))
    }
}

/// Where the two vectors of a leaf start. A small leaf gives its first twice, and so touches no more
/// memory.
#[inline(always)]
pub(crate) fn halves(leaf: &Range<usize>) -> [usize; 2] {
    [leaf.start, leaf.start + if leaf.len() > LANES { LANES } else { 0 }]
}

/// The positions under a run of sibling or cousin nodes.
pub(crate) fn positions<T, const D: usize>(nodes: &[Node<T, D>]) -> Range<usize> {
    nodes[0].starts[0] as usize..nodes[nodes.len() - 1].starts[LANES] as usize
}

#[derive(Clone, Default)]
pub(crate) struct Arena<T, const D: usize> {
    /// Never empty once built: an empty arena has a root with no children.
    nodes: Vec<Node<T, D>>,
    twigs: usize,
    len: usize,
    /// The columns, each `len + LEAF` long.
    columns: Vec<T>,
    /// The index at each position, as long as a column.
    order: Vec<u32>,
    scratch: build::Scratch,
}

impl<T: Real, const D: usize> Arena<T, D> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The bounds of all items.
    pub fn bounds(&self) -> Aabb<T, D> {
        let children =
            self.nodes.last().into_iter().flat_map(|root| (0..LANES).map(|lane| root.bounds(lane)));
        children.fold(Aabb::empty(), |all, child| all.hull(&child))
    }

    /// All nodes, children before their parents.
    pub fn nodes(&self) -> &[Node<T, D>] {
        &self.nodes
    }

    pub fn twigs(&self) -> &[Node<T, D>] {
        &self.nodes[..self.twigs]
    }

    /// The twigs in runs of about `items` items. The runs do not depend on the thread count.
    pub fn jobs(&self, items: usize) -> impl Iterator<Item = &[Node<T, D>]> {
        self.twigs().chunks((self.twigs * items).div_ceil(self.len.max(1)).max(1))
    }

    /// One column, with its spare places.
    #[inline(always)]
    pub fn column(&self, column: usize) -> &[T] {
        &self.columns[column * self.order.len()..][..self.order.len()]
    }

    /// The index at each position, with the spare places.
    #[inline(always)]
    pub fn indices(&self) -> &[u32] {
        &self.order
    }

    /// `D` columns from `first`, with their spare places.
    #[inline(always)]
    pub fn axes(&self, first: usize) -> [&[T]; D] {
        per_axis!(|axis| self.column(first + axis))
    }

    /// The first `D` columns at one position.
    #[inline(always)]
    pub fn point(&self, position: usize) -> [T; D] {
        per_axis!(|axis| self.columns[axis * (self.len + LEAF) + position])
    }

    /// The value of each position, in the caller's order.
    pub fn by_index<V>(&self, value: impl Fn(usize) -> V) -> Vec<V> {
        let mut positions = vec![0; self.len];
        (0..self.len).for_each(|position| positions[self.order[position] as usize] = position);
        positions.into_iter().map(value).collect()
    }

    /// The bytes on the heap, without the space kept for rebuilds.
    pub fn heap_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node<T, D>>()
            + self.columns.capacity() * size_of::<T>()
            + self.order.capacity() * size_of::<u32>()
    }

    /// For each node, the greatest of `values`, which go by position, under each of its children.
    pub fn greatest_below(&self, values: &[T]) -> Vec<[T; LANES]> {
        let greatest =
            |values: &[T]| values.iter().fold(T::ZERO, |most, &value| most.greater(value));
        let mut below: Vec<[T; LANES]> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            below.push(std::array::from_fn(|lane| match node.positions(lane) {
                positions if node.is_twig || positions.is_empty() => greatest(&values[positions]),
                _ => greatest(&below[node.first_child as usize + lane]),
            }));
        }
        below
    }
}
