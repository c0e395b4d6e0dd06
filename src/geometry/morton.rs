//! Morton keys: the bits of the coordinates in turn, x lowest.

use super::vector::per_axis;

/// The most levels that a `u64` key holds.
pub(crate) const fn max_depth(dimensions: usize) -> u32 {
    assert!(dimensions == 2 || dimensions == 3, "zoctree works in two or three dimensions");
    63 / dimensions as u32
}

/// Where a coordinate's bits sit when they are spread in runs of `1 << step`.
const fn runs(dimensions: usize) -> [u64; 6] {
    let mut masks = [0; 6];
    let mut at = 0;
    while at < 6 * max_depth(dimensions) as usize {
        let (step, bit) = (at % 6, at / 6);
        let within_run = bit % (1 << step);
        masks[step] |= 1 << ((bit - within_run) * dimensions + within_run);
        at += 1;
    }
    masks
}

/// Spreads the coordinates' low `1 << STEPS` bits. With shifts and masks alone it vectorizes.
macro_rules! encoder {
    ($name:ident, $key:ty, $steps:expr) => {
        #[inline(always)]
        pub(crate) fn $name<const D: usize>(coordinates: [u32; D]) -> $key {
            let mut key = 0;
            for axis in 0..D {
                let mut bits = coordinates[axis] as $key;
                for step in (0..$steps).rev() {
                    bits = (bits | bits << ((D - 1) << step)) & const { runs(D) }[step] as $key;
                }
                key |= bits << axis;
            }
            key
        }
    };
}
encoder!(encode, u64, 5);
// For keys of at most 32 bits, of which a vector holds twice as many.
encoder!(encode_short, u32, 4);

#[inline(always)]
pub(crate) fn decode<const D: usize>(key: u64) -> [u32; D] {
    let masks = const { runs(D) };
    per_axis!(|axis| {
        let mut bits = key >> axis & masks[0];
        for step in 0..5 {
            bits = (bits | bits >> ((D - 1) << step)) & masks[step + 1];
        }
        bits as u32
    })
}

/// The 64 cells that six bits of a key tell apart: 4 × 4 × 4, or 8 × 8.
pub(crate) struct Brick<const D: usize>;

impl<const D: usize> Brick<D> {
    /// The tree levels that a brick spans.
    pub(crate) const LEVELS: u32 = 6 / D as u32;
    /// Cells along each axis.
    pub(crate) const SIDE: usize = 1 << Self::LEVELS;

    /// Each cell's coordinates in the brick.
    pub(crate) const OFFSETS: &[[u8; D]; 64] = &{
        let mut offsets = [[0; D]; 64];
        let mut at = 0;
        while at < 64 * 6 {
            let (cell, bit) = (at / 6, at % 6);
            offsets[cell][bit % D] |= ((cell >> bit & 1) << (bit / D)) as u8;
            at += 1;
        }
        offsets
    };

    /// The cells with x running fastest.
    pub(crate) const ROWS: &[u8; 64] = &{
        let (mut cells, mut cell) = ([0; 64], 0);
        while cell < 64 {
            let (offset, side) = (Self::OFFSETS[cell], Self::SIDE as u8);
            let row = if D == 2 { offset[1] } else { offset[1] + side * offset[D - 1] };
            cells[(offset[0] + side * row) as usize] = cell as u8;
            cell += 1;
        }
        cells
    };

    /// `BELOW[axis][i]` marks the cells whose coordinate on `axis` is less than `i`.
    pub(crate) const BELOW: &[[u64; 16]; D] = &{
        let mut masks = [[0; 16]; D];
        let mut at = 0;
        while at < D * 16 * 64 {
            let (axis, limit, cell) = (at / (16 * 64), at / 64 % 16, at % 64);
            masks[axis][limit] |= (((Self::OFFSETS[cell][axis] as usize) < limit) as u64) << cell;
            at += 1;
        }
        masks
    };

    /// The cells whose coordinate on `axis` is `layer`.
    #[inline(always)]
    pub(crate) fn layer(axis: usize, layer: usize) -> u64 {
        Self::BELOW[axis][layer + 1] & !Self::BELOW[axis][layer]
    }

    /// The cells one step below `cells` on `axis`, and those one step above.
    #[inline(always)]
    pub(crate) fn beside(cells: u64, axis: usize) -> [u64; 2] {
        let (mut below, mut above) = (0, 0);
        // A step up from a coordinate that ends in `carries` ones moves a key by a fixed amount.
        for carries in 0..Self::LEVELS as usize {
            let mut from = 0;
            for layer in ((1 << carries) - 1..Self::SIDE).step_by(2 << carries) {
                from |= Self::layer(axis, layer);
            }
            let shift = ((1 << (D * carries)) - (1 << (D * carries)) / ((1 << D) - 1)) << axis;
            below |= cells >> shift & from;
            above |= (cells & from) << shift;
        }
        [below, above]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use morton_encoding::morton_encode;
    use rand::prelude::*;

    #[test]
    fn keys_equal_those_of_morton_encoding() {
        let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..2000 {
            let [x, y, z] = rng.random::<[u32; 3]>().map(|c| c >> 11);
            assert_eq!(u128::from(encode([x, y, z])), morton_encode([z, y, x]));
            assert_eq!(decode(encode([x, y, z])), [x, y, z]);
            let short = [x >> 11, y >> 11, z >> 11];
            assert_eq!(u64::from(encode_short(short)), encode(short));

            let [x, y] = rng.random::<[u32; 2]>().map(|c| c >> 1);
            assert_eq!(encode([x, y]), morton_encode([y, x]));
            assert_eq!(decode(encode([x, y])), [x, y]);
            assert_eq!(u64::from(encode_short([x >> 16, y >> 16])), encode([x >> 16, y >> 16]));
        }
    }

    #[test]
    fn brick_offsets_are_in_key_order() {
        for cell in 0..64 {
            assert_eq!(Brick::<3>::OFFSETS[cell].map(u32::from), decode(cell as u64));
            assert_eq!(Brick::<2>::OFFSETS[cell].map(u32::from), decode(cell as u64));
        }
    }
}
