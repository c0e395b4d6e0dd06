//! Nearest neighbors for sorted queries, a leaf of them at a time.
//!
//! The distances that one packet needed are a guess for the next. The points within that guess of
//! the packet are gathered once, and a query that finds k of them within the guess has its exact
//! answer. The few others try again farther out, or walk the tree alone. Since ties have a fixed
//! rule, the guesses affect only speed.

use super::best::{Best, Storage};
use crate::arena::{Arena, LEAF, Node};
use crate::points::PointTree;
use crate::points::candidates::{Candidates, Request, Seen, Slots};
use crate::simd::lanes::Lanes;
use crate::simd::{Bits, low_bits, vectorized};
use crate::{Aabb, Real};
use fearless_simd::Simd;
use std::ops::Range;

/// Where answers go. Both methods must be `#[inline(always)]`.
pub(super) trait Answers<T> {
    /// Says that the query at this position will soon be answered.
    fn expect(&self, query: usize);

    /// Takes the squared distances and positions for the query at this position, nearest first.
    fn put(&self, query: usize, found: impl Iterator<Item = (T, u32)>);
}

/// Fewer queries than this do not repay a gather.
const FEWEST: u32 = 3;

pub(super) struct Packets<'a, T, const D: usize> {
    pub tree: &'a PointTree<T, D>,
    pub queries: &'a Arena<T, D>,
    /// At least 1.
    pub k: usize,
    /// The largest squared distance that is wanted.
    pub limit: T,
}

impl<T: Real, const D: usize> Packets<'_, T, D> {
    /// Answers the queries under some twigs.
    pub fn run(&self, twigs: &[Node<T, D>], answers: &impl Answers<T>) {
        let (mut storage, mut candidates) = (Storage::default(), Candidates::default());
        let mut best = Best::new(&mut storage, self.k, self.tree.repeat_square());
        // Among so many points, queries are too far apart to share candidates.
        let sparse = self.queries.len() * 64 < self.tree.len() / self.k.div_ceil(16);
        let one = |query: usize| query..query + 1;
        let (mut guess, mut needed) = (None, [T::ZERO; LEAF]);
        for twig in twigs {
            for leaf in 0..twig.children as usize {
                let packet = twig.positions(leaf);
                packet.clone().for_each(|query| answers.expect(query));
                let (mut open, mut bounds) = (low_bits(packet.len()), twig.bounds(leaf));
                if sparse {
                    self.tree
                        .arena
                        .prefetch_paths(packet.clone().map(|query| self.queries.point(query)));
                }
                if bounds.extent() == T::ZERO {
                    // Equal queries have one answer.
                    self.alone(packet, &mut best, answers);
                    continue;
                }
                for _ in 0..if sparse { 0 } else { 3 } {
                    if open.count_ones() < FEWEST {
                        break;
                    }
                    let tried = guess.and_then(|square: T| {
                        let square = square.lesser(self.limit);
                        let round = Round { packets: self, first: packet.start, open, bounds, square };
                        vectorized!(simd => round.run(simd, &mut candidates, &mut best, &mut needed, answers))
                    });
                    if let Some(failed) = tried {
                        (open, guess) =
                            (failed, guess.map(|square| square * T::from_f64(self.widening())));
                    } else {
                        let lane = open.trailing_zeros() as usize;
                        needed[lane] = self.alone(one(packet.start + lane), &mut best, answers);
                        (open, guess) =
                            (open & (open - 1), Some(needed[lane] * T::from_f64(self.spread())));
                    }
                    let points =
                        Bits(open).map(|lane| Aabb::at(self.queries.point(packet.start + lane)));
                    bounds = points.fold(Aabb::empty(), |bounds, point| bounds.hull(&point));
                }
                for lane in Bits(open) {
                    needed[lane] = self.alone(one(packet.start + lane), &mut best, answers);
                }
                guess = Some(self.next_guess(&needed[..packet.len()]));
            }
        }
    }

    /// How far the squared distance to the k-th neighbor may exceed its mean among random points.
    fn spread(&self) -> f64 {
        1.0 + 3.6 / D as f64 / (self.k as f64).sqrt() * 1.5
    }

    fn widening(&self) -> f64 {
        self.spread().max(1.5)
    }

    fn next_guess(&self, needed: &[T]) -> T {
        let (sum, most) = needed
            .iter()
            .fold((T::ZERO, T::ZERO), |(sum, most), &square| (sum + square, most.greater(square)));
        let usual = sum * T::from_f64(self.spread() / needed.len() as f64);
        usual.lesser(most * T::from_f64(1.0 + (self.spread() - 1.0) / 3.0))
    }

    /// Answers queries at one place by a walk of their own, and returns the squared distance needed.
    fn alone(&self, queries: Range<usize>, best: &mut Best<T>, answers: &impl Answers<T>) -> T {
        let point = self.queries.point(queries.start);
        if self.k == 1 {
            let closest = self.tree.closest(point, self.limit, None);
            let found = (closest.1 != u32::MAX).then_some(closest);
            queries.for_each(|query| answers.put(query, found.into_iter()));
            return closest.0;
        }
        self.tree.find_best(point, self.limit, None, best);
        queries.for_each(|query| answers.put(query, best.found()));
        best.found().nth(self.k - 1).map_or(self.limit, |last| last.0)
    }
}

/// One try at the `open` queries of the packet that starts at `first`, out to a squared distance.
struct Round<'a, T, const D: usize> {
    packets: &'a Packets<'a, T, D>,
    first: usize,
    open: u64,
    bounds: Aabb<T, D>,
    square: T,
}

impl<T: Real, const D: usize> Round<'_, T, D> {
    /// Returns the queries that are still open; `None` if there were too many candidates.
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        candidates: &mut Candidates<T, D>,
        best: &mut Best<T>,
        needed: &mut [T; LEAF],
        answers: &impl Answers<T>,
    ) -> Option<u64> {
        let Packets { tree, queries, k, limit } = *self.packets;
        if self.square >= tree.repeat_square() {
            return None;
        }
        let budget = (300 + 6 * k) * (self.open.count_ones() as usize).min(8);
        candidates.gather_within(tree, &Request::new(self.bounds, budget), self.square)?;
        let (slots, bound, mut failed) = (candidates.slots(), Lanes::splat(simd, self.square), 0);
        // At the limit, too few neighbors is the answer.
        let enough = if self.square == limit { 0 } else { k };
        for lane in Bits(self.open) {
            let (query, point) = (self.first + lane, queries.point(self.first + lane));
            if k == 1 {
                let closest = closest_slot(simd, &slots, point);
                let found = closest.0 <= self.square;
                answers.put(query, found.then_some(closest).into_iter());
                needed[lane % LEAF] = closest.0.lesser(self.square);
                failed |= u64::from(usize::from(found) < enough) << lane;
                continue;
            }
            let ((squares, positions), mut len) = (best.room(slots.labels.len()), 0);
            slots.scan(
                simd,
                point,
                #[inline(always)]
                |seen| {
                    let near = seen.squares.le(bound);
                    seen.squares.store_kept(near, squares, len);
                    seen.labels.store_kept(near, positions, len);
                    len += near.count_ones() as usize;
                },
            );
            if len < enough {
                failed |= 1 << lane;
                continue;
            }
            best.hold(len);
            best.settle(simd);
            answers.put(query, best.found());
            needed[lane % LEAF] = best.found().nth(k - 1).map_or(limit, |last| last.0);
        }
        Some(failed)
    }
}

/// The squared distance and position of the nearest candidate; infinite if there is none.
#[inline(always)]
fn closest_slot<T: Real, S: Simd, const D: usize>(
    simd: S,
    slots: &Slots<T, D>,
    point: [T; D],
) -> (T, u32) {
    let (mut least, mut positions) =
        (Lanes::splat(simd, T::INFINITY), Lanes::splat(simd, u32::MAX));
    slots.scan(
        simd,
        point,
        #[inline(always)]
        |Seen { squares, labels, shifted, .. }| {
            // Positions only rise within one image.
            let earlier_tie = if shifted { squares.eq(least) & labels.lt(positions) } else { 0 };
            let better = squares.lt(least) | earlier_tie;
            (least, positions) = (squares.select(better, least), labels.select(better, positions));
        },
    );
    let square = least.least();
    (square, positions.or(least.eq(least.all(square)), u32::MAX).least())
}
