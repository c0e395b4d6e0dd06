//! Selecting the items in a volume.

use super::{Arena, Node};
use crate::Real;
use crate::geometry::periodic::Image;
use crate::simd::Bits;
use crate::simd::lanes::{LANES, Lanes, first_lanes};
use fearless_simd::Simd;
use std::ops::Range;

/// Matches that are handed on together.
pub(crate) const RUN: usize = 128;

/// A volume that looks at one image of the tree. Both methods must be `#[inline(always)]`.
pub(crate) trait Volume<T, const D: usize> {
    /// The masks of the children that it may meet, and of those that it holds whole.
    fn children<S: Simd>(&self, simd: S, image: &Image<T, D>, node: &Node<T, D>) -> (u32, u32);

    /// Those of the `wanted` items from `at` that it takes. `axes` are their first columns.
    fn items<S: Simd>(
        &self,
        simd: S,
        image: &Image<T, D>,
        axes: [&[T]; D],
        at: usize,
        wanted: u32,
    ) -> u32;
}

/// What is done with the matches. Both methods must be `#[inline(always)]`.
pub(crate) trait Sink<T, const D: usize> {
    /// Takes the items from `at` that are in `mask`.
    fn some<S: Simd>(&mut self, simd: S, image: &Image<T, D>, at: usize, mask: u32);

    #[inline(always)]
    fn all<S: Simd>(&mut self, simd: S, image: &Image<T, D>, positions: Range<usize>) {
        for at in positions.clone().step_by(LANES) {
            self.some(simd, image, at, first_lanes(positions.end - at));
        }
    }
}

impl<T: Real, const D: usize> Arena<T, D> {
    /// Gives `sink` the items of `image` that are in `volume`.
    #[inline(always)]
    pub fn select<S: Simd>(
        &self,
        simd: S,
        volume: &impl Volume<T, D>,
        image: &Image<T, D>,
        sink: &mut impl Sink<T, D>,
    ) {
        let axes = self.axes(0);
        self.walk(
            #[inline(always)]
            |node, _| {
                let (met, whole) = volume.children(simd, image, node);
                if !node.is_twig {
                    for lane in Bits(u64::from(whole & node.used())) {
                        sink.all(simd, image, node.positions(lane));
                    }
                    return Some(met & !whole);
                }
                for lane in Bits(u64::from(met & node.used())) {
                    let leaf = node.positions(lane);
                    for half in [0, LANES] {
                        let (at, used) =
                            (leaf.start + half, first_lanes(leaf.len().saturating_sub(half)));
                        let inside = if whole >> lane & 1 == 1 {
                            used
                        } else {
                            volume.items(simd, image, axes, at, used)
                        };
                        sink.some(simd, image, at, inside);
                    }
                }
                Some(0)
            },
        );
    }
}

impl<T, const D: usize> Sink<T, D> for usize {
    #[inline(always)]
    fn some<S: Simd>(&mut self, _: S, _: &Image<T, D>, _: usize, mask: u32) {
        *self += mask.count_ones() as usize;
    }

    #[inline(always)]
    fn all<S: Simd>(&mut self, _: S, _: &Image<T, D>, positions: Range<usize>) {
        *self += positions.len();
    }
}

/// Hands on the indices of the matches, a run at a time.
pub(crate) struct Indices<'a> {
    all: &'a [u32],
    run: [u32; RUN + LANES],
    len: usize,
    take: &'a mut dyn FnMut(&[u32]),
}

impl<'a> Indices<'a> {
    #[inline(always)]
    pub fn new<T: Real, const D: usize>(
        arena: &'a Arena<T, D>,
        take: &'a mut dyn FnMut(&[u32]),
    ) -> Self {
        Self { all: arena.indices(), run: [0; RUN + LANES], len: 0, take }
    }

    #[inline(always)]
    pub fn finish(&mut self) {
        (self.take)(&self.run[..self.len]);
    }
}

impl<T, const D: usize> Sink<T, D> for Indices<'_> {
    #[inline(always)]
    fn some<S: Simd>(&mut self, simd: S, _: &Image<T, D>, at: usize, mask: u32) {
        Lanes::load(simd, self.all, at).store_kept(mask, &mut self.run, self.len);
        self.len += mask.count_ones() as usize;
        if self.len > RUN {
            (self.take)(&self.run[..std::mem::take(&mut self.len)]);
        }
    }
}
