//! The k best of a stream of points.
//!
//! Offers are only appended. Now and then they are sorted by a 32-bit key, the leading bits of the
//! squared distance followed by the slot, and cut down to k. The rare keys that share their leading
//! bits are put in order by their exact distance and position.

use super::Keeper;
use crate::Real;
use crate::arena::LEAF;
use crate::simd::Buffer;
use crate::simd::lanes::{LANES, Lanes, first_lanes};
use crate::simd::sort::sort_keys;
use fearless_simd::Simd;

#[derive(Default)]
pub(super) struct Storage {
    /// Squared distances and positions, by slot.
    offers: [Buffer; 2],
    spare: [Buffer; 2],
    keys: Buffer,
}

pub(super) struct Best<'a, T> {
    storage: &'a mut Storage,
    pub k: usize,
    /// The squared distance from which offers can repeat a position.
    repeat_square: T,
    bound: (T, u32),
    /// The offers held.
    len: usize,
    /// The number of offers at which they are cut down.
    full: usize,
    /// After [`settle`](Self::settle), the keys in order that are the answer, and their slot bits.
    found: usize,
    slot_mask: u32,
}

impl<'a, T: Real> Best<'a, T> {
    /// For `k` of at least 1.
    #[inline(always)]
    pub fn new(storage: &'a mut Storage, k: usize, repeat_square: T) -> Self {
        Self {
            storage,
            k,
            repeat_square,
            bound: (T::INFINITY, u32::MAX),
            len: 0,
            full: k,
            found: 0,
            slot_mask: 0,
        }
    }

    #[inline(always)]
    pub fn reset(&mut self, limit: T) {
        (self.bound, self.len, self.full) = ((limit, u32::MAX), 0, self.k);
    }

    /// Room for `len` offers, to be filled directly and followed by [`hold`](Self::hold).
    #[inline(always)]
    pub fn room(&mut self, len: usize) -> (&mut [T], &mut [u32]) {
        let [squares, positions] = &mut self.storage.offers;
        (squares.room(len + LANES), positions.room(len + LANES))
    }

    #[inline(always)]
    pub fn hold(&mut self, len: usize) {
        self.len = len;
    }

    /// The squared distances and positions that [`settle`](Self::settle) found, in order.
    #[inline(always)]
    pub fn found(&self) -> impl ExactSizeIterator<Item = (T, u32)> + DoubleEndedIterator {
        let [squares, positions] = &self.storage.offers;
        let (squares, positions) =
            (&squares.values::<T>()[..self.len], &positions.values::<u32>()[..self.len]);
        let slot_mask = self.slot_mask;
        self.storage.keys.values::<u32>()[..self.found].iter().map(
            #[inline(always)]
            move |key| {
                let slot = (key & slot_mask) as usize;
                (squares[slot], positions[slot])
            },
        )
    }

    /// Finds the k best of the offers held.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S) {
        let (len, padded) = (self.len, self.len.next_multiple_of(LANES));
        let slot_mask = (padded.next_power_of_two() - 1) as u32;
        let squares = &*self.storage.offers[0].room::<T>(padded);
        let keys = self.storage.keys.room::<u32>(padded + LANES);
        for at in (0..padded).step_by(LANES) {
            let leading = Lanes::load(simd, squares, at).map(
                #[inline(always)]
                |square: T| square.rank() & !slot_mask,
            );
            (leading + Lanes::counting(simd, at))
                .or(first_lanes(len - at), u32::MAX)
                .store(keys, at);
        }
        sort_keys(simd, &mut keys[..padded]);
        (self.found, self.slot_mask) = (len.min(self.k), slot_mask);

        let (mut tied, pairs) = (0, self.k.min(len.saturating_sub(1)));
        for at in (0..pairs).step_by(LANES) {
            let leading = Lanes::load(simd, keys, at).map(
                #[inline(always)]
                |key| key | slot_mask,
            );
            tied |= Lanes::load(simd, keys, at + 1).le(leading) & first_lanes(pairs - at);
        }
        if tied != 0 {
            self.order_ties(self.found);
        }
        if self.repeat_square < T::INFINITY
            && self.found().next_back().is_some_and(|last| last.0 >= self.repeat_square)
        {
            self.drop_repeats();
        }
    }

    /// Orders the runs of keys with equal leading bits, far enough to cover the first `count`.
    fn order_ties(&mut self, count: usize) {
        let Storage { offers: [squares, positions], keys, .. } = &mut *self.storage;
        let (squares, positions, slot_mask) =
            (squares.values::<T>(), positions.values::<u32>(), self.slot_mask);
        let exact = |key: &u32| {
            let slot = (key & slot_mask) as usize;
            (squares[slot].into().to_bits(), positions[slot])
        };
        let mut covered = 0;
        for run in keys.room::<u32>(self.len).chunk_by_mut(|a, b| a ^ b <= slot_mask) {
            run.sort_unstable_by_key(exact);
            covered += run.len();
            if covered >= count {
                break;
            }
        }
    }

    /// Keeps only the nearest image of each point.
    #[cold]
    fn drop_repeats(&mut self) {
        self.order_ties(self.len);
        let Storage { offers: [_, positions], keys, .. } = &mut *self.storage;
        let (keys, mut seen) = (keys.room::<u32>(self.len), std::collections::HashSet::new());
        self.found = 0;
        for at in 0..keys.len() {
            if self.found < self.k
                && seen.insert(positions.values::<u32>()[(keys[at] & self.slot_mask) as usize])
            {
                keys[self.found] = keys[at];
                self.found += 1;
            }
        }
    }

    /// Drops all but the k best offers, and tightens the bound to the last of them.
    #[inline(always)]
    fn cut_down<S: Simd>(&mut self, simd: S) {
        self.settle(simd);
        let mut spare = std::mem::take(&mut self.storage.spare);
        let [squares, positions] = &mut spare;
        let kept = squares.room(self.found).iter_mut().zip(positions.room(self.found));
        for ((square, position), found) in kept.zip(self.found()) {
            (*square, *position) = found;
        }
        if self.found == self.k {
            let last = self.found().next_back();
            self.bound = last.unwrap_or(self.bound);
        }
        self.storage.spare = std::mem::replace(&mut self.storage.offers, spare);
        (self.len, self.full) = (self.found, self.k + (self.k / 2).max(8));
    }
}

impl<T: Real> Keeper<T> for Best<'_, T> {
    #[inline(always)]
    fn bound(&self) -> (T, u32) {
        self.bound
    }

    #[inline(always)]
    fn offer<S: Simd>(
        &mut self,
        simd: S,
        start: usize,
        offered: [Lanes<T, S>; 2],
        masks: [u32; 2],
    ) {
        let mut len = self.len;
        let (squares, positions) = self.room(len + LEAF);
        for half in 0..2 {
            offered[half].store_kept(masks[half], squares, len);
            Lanes::counting(simd, start + half * LANES).store_kept(masks[half], positions, len);
            len += masks[half].count_ones() as usize;
        }
        self.len = len;
        if len >= self.full {
            self.cut_down(simd);
        }
    }
}
