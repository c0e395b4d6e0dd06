//! A bitonic sorting network, for short lists. It has no branch on the keys.

use super::lanes::{LANES, Lanes};
use fearless_simd::Simd;

type Keys<S> = Lanes<u32, S>;

/// Sorts `keys`, whose length is a multiple of [`LANES`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn sort_keys<S: Simd>(simd: S, keys: &mut [u32]) {
    let rows = keys.len() / LANES;
    // Two rows at a time stay in registers, and their steps overlap.
    for at in (0..rows / 2).map(|pair| 2 * LANES * pair) {
        let (a, b) =
            (sorted(Keys::load(simd, keys, at)), sorted(Keys::load(simd, keys, at + LANES)));
        let b = b.flipped::<15>();
        merged(a.min(b)).store(keys, at);
        merged(a.max(b)).store(keys, at + LANES);
    }
    if rows % 2 == 1 {
        let at = (rows - 1) * LANES;
        sorted(Keys::load(simd, keys, at)).store(keys, at);
    }
    // Every exchange sends the greater key up, so missing rows act as if they held the greatest.
    let mut run = 2;
    while run < rows {
        for upper in (run..rows).filter(|row| row & run != 0) {
            let lower = upper ^ (2 * run - 1);
            let a = Keys::load(simd, keys, lower * LANES);
            let b = Keys::load(simd, keys, upper * LANES).flipped::<15>();
            a.min(b).store(keys, lower * LANES);
            a.max(b).flipped::<15>().store(keys, upper * LANES);
        }
        let mut gap = run / 2;
        while gap > 0 {
            for upper in (gap..rows).filter(|row| row & gap != 0) {
                let (lower, upper) = ((upper ^ gap) * LANES, upper * LANES);
                let (a, b) = (Keys::load(simd, keys, lower), Keys::load(simd, keys, upper));
                a.min(b).store(keys, lower);
                a.max(b).store(keys, upper);
            }
            gap /= 2;
        }
        for row in 0..rows {
            merged(Keys::load(simd, keys, row * LANES)).store(keys, row * LANES);
        }
        run *= 2;
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn sorted<S: Simd>(keys: Keys<S>) -> Keys<S> {
    let pairs = exchange::<S, 1>(keys);
    let fours = exchange::<S, 1>(exchange::<S, 3>(pairs));
    let eights = exchange::<S, 1>(exchange::<S, 2>(exchange::<S, 7>(fours)));
    exchange::<S, 1>(exchange::<S, 2>(exchange::<S, 4>(exchange::<S, 15>(eights))))
}

/// Sorts keys that rise and then fall, or the reverse.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn merged<S: Simd>(keys: Keys<S>) -> Keys<S> {
    exchange::<S, 1>(exchange::<S, 2>(exchange::<S, 4>(exchange::<S, 8>(keys))))
}

/// Orders each pair of lanes whose numbers differ in the bits of `FLIP`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn exchange<S: Simd, const FLIP: usize>(keys: Keys<S>) -> Keys<S> {
    let (partners, lower_lanes) =
        (keys.flipped::<FLIP>(), const { 0xffff / ((1 << (1 << FLIP.ilog2())) + 1) });
    keys.min(partners).select(lower_lanes, keys.max(partners))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::vectorized;
    use rand::prelude::*;

    #[test]
    fn the_network_sorts_any_number_of_rows() {
        let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
        for rows in 0..40 {
            let mut keys: Vec<u32> =
                (0..rows * LANES).map(|_| random.random::<u32>() >> (rows % 30)).collect();
            let mut expected = keys.clone();
            expected.sort_unstable();
            vectorized!(simd => sort_keys(simd, &mut keys));
            assert_eq!(keys, expected);
        }
    }
}
