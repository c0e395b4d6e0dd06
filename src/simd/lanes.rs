//! Sixteen numbers, in as many native vectors as that takes. Masks are plain bits, lane 0 lowest.
//!
//! The width is the same for every type and instruction set, so results are too.

use fearless_simd::{SimdElement, prelude::*};
use std::ops::{Add, Mul, Sub};

pub(crate) const LANES: usize = 16;

/// A number that vectors hold.
pub trait Element: SimdElement + bytemuck::Pod + Send + Sync {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
}

impl Element for f32 {
    type Vector<S: Simd> = S::f32s;
}

impl Element for f64 {
    type Vector<S: Simd> = S::f64s;
}

impl Element for u32 {
    type Vector<S: Simd> = S::u32s;
}

type Mask<E, S> = <<E as Element>::Vector<S> as SimdBase<S>>::Mask;

#[derive(Clone, Copy)]
pub(crate) struct Lanes<E, S> {
    pub values: [E; LANES],
    simd: S,
}

/// Puts an operation in a function of its own, which the compiler reduces to a few instructions
/// before it inlines them. Unrolling the loop in each copy instead takes most of a build's time.
macro_rules! reduced {
    ($simd:expr, $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $body,
        )
    };
}

/// Lanes with the given vector for each native part.
macro_rules! by_parts {
    ($simd:expr, |$part:ident| $vector:expr) => {
        reduced!($simd, {
            let mut values = [E::zeroed(); LANES];
            for $part in 0..Self::PARTS {
                $vector.store_slice(&mut values[$part * Self::WIDTH..][..Self::WIDTH]);
            }
            Lanes { values, simd: $simd }
        })
    };
}

macro_rules! lane_wise {
    ($($visibility:vis $name:ident),*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        #[allow(clippy::suspicious_arithmetic_impl, reason = "it multiplies indices")]
        $visibility fn $name(self, other: Self) -> Self {
            by_parts!(self.simd, |part| self.part(part).$name(other.part(part)))
        }
    )*};
}

macro_rules! comparisons {
    ($($name:ident: $compare:ident),*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name(self, other: Self) -> u32 {
            reduced!(self.simd, {
                let mut mask = 0;
                for part in 0..Self::PARTS {
                    mask |= self.part(part).$compare(other.part(part)).to_bitmask() << (part * Self::WIDTH);
                }
                mask as u32
            })
        }
    )*};
}

macro_rules! reductions {
    ($($name:ident: $combine:ident $reduce:ident),*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name(self) -> E {
            reduced!(self.simd, {
                let mut combined = self.part(0);
                for part in 1..Self::PARTS {
                    combined = combined.$combine(self.part(part));
                }
                combined.$reduce()
            })
        }
    )*};
}

impl<E: Element, S: Simd> Lanes<E, S> {
    const WIDTH: usize = <E::Vector<S>>::LEN;
    const PARTS: usize = LANES / Self::WIDTH;

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(simd: S, values: [E; LANES]) -> Self {
        Self::load(simd, &values, 0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn splat(simd: S, value: E) -> Self {
        by_parts!(simd, |_part| <E::Vector<S>>::splat(simd, value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load(simd: S, values: &[E], at: usize) -> Self {
        let values: &[E; LANES] = values[at..at + LANES].try_into().expect("LANES long");
        by_parts!(simd, |part| <E::Vector<S>>::from_slice(
            simd,
            &values[part * Self::WIDTH..][..Self::WIDTH]
        ))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store(self, values: &mut [E], at: usize) {
        let values: &mut [E; LANES] = (&mut values[at..at + LANES]).try_into().expect("LANES long");
        reduced!(self.simd, {
            for part in 0..Self::PARTS {
                self.part(part).store_slice(&mut values[part * Self::WIDTH..][..Self::WIDTH]);
            }
        });
    }

    /// Stores the lanes in `mask` one after another. It may overwrite all sixteen places.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store_kept(self, mask: u32, values: &mut [E], at: usize) {
        // Positions fit 32 bits, and saying so saves a check for overflow.
        let at = at as u32 as usize;
        let values = &mut values[at..at + LANES];
        for part in 0..Self::PARTS {
            let before = (mask & ((1 << (part * Self::WIDTH)) - 1)).count_ones() as usize;
            let kept = self.part(part).compress(self.mask(mask, part));
            kept.store_slice(&mut values[before..before + Self::WIDTH]);
        }
    }

    /// These lanes where `mask` is set, and those of `other` elsewhere.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn select(self, mask: u32, other: Self) -> Self {
        by_parts!(self.simd, |part| self.mask(mask, part).select(self.part(part), other.part(part)))
    }

    /// These lanes where `mask` is set, and `value` elsewhere.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn or(self, mask: u32, value: E) -> Self {
        self.select(mask, self.all(value))
    }

    /// These lanes where they are within `limit`, and `value` elsewhere.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn up_to(self, limit: Self, value: E) -> Self {
        by_parts!(self.simd, |part| {
            let (own, other) = (self.part(part), <E::Vector<S>>::splat(self.simd, value));
            own.simd_le(limit.part(part)).select(own, other)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn all(self, value: E) -> Self {
        Self::splat(self.simd, value)
    }

    /// Applies a short function to each lane, which the compiler turns into vector instructions.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn map<F: Element>(self, function: impl Fn(E) -> F) -> Lanes<F, S> {
        let mut values = [F::zeroed(); LANES];
        for lane in 0..LANES {
            values[lane] = function(self.values[lane]);
        }
        Lanes::new(self.simd, values)
    }

    /// Exchanges each lane with the one whose number differs in the bits of `FLIP`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn flipped<const FLIP: usize>(self) -> Self {
        by_parts!(self.simd, |part| {
            let mut order = S::u8s::splat(self.simd, 0);
            for byte in 0..S::u8s::LEN {
                order[byte] = (byte ^ (FLIP % Self::WIDTH * size_of::<E>())) as u8;
            }
            let order = bytemuck::cast_slice(order.as_slice());
            let order = <E::Vector<S> as SimdBase<S>>::ByteVector::from_slice(self.simd, order);
            self.part(part ^ (FLIP / Self::WIDTH)).swizzle_dyn(order)
        })
    }

    /// A lane with the least value. None may be NaN.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn least_lane(self) -> usize {
        self.eq(self.all(self.least())).trailing_zeros() as usize % LANES
    }

    lane_wise!(pub min, pub max);
    comparisons!(lt: simd_lt, le: simd_le, eq: simd_eq);
    reductions!(least: min reduce_min, greatest: max reduce_max);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part(&self, part: usize) -> E::Vector<S> {
        <E::Vector<S>>::from_slice(self.simd, &self.values[part * Self::WIDTH..][..Self::WIDTH])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mask(&self, mask: u32, part: usize) -> Mask<E, S> {
        Mask::<E, S>::from_bitmask(self.simd, u64::from(mask >> (part * Self::WIDTH)))
    }
}

impl<S: Simd> Lanes<u32, S> {
    /// `first`, `first + 1`, and so on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn counting(simd: S, first: usize) -> Self {
        Self::new(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
            + Self::splat(simd, first as u32)
    }
}

impl<E: Element, S: Simd> Add for Lanes<E, S> {
    type Output = Self;
    lane_wise!(add);
}

impl<E: Element, S: Simd> Sub for Lanes<E, S> {
    type Output = Self;
    lane_wise!(sub);
}

impl<E: Element, S: Simd> Mul for Lanes<E, S> {
    type Output = Self;
    lane_wise!(mul);
}

/// `(x² + y²) + z²` in each lane, the order that every distance uses.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn length_squared<E: Element, S: Simd, const D: usize>(
    vector: [Lanes<E, S>; D],
) -> Lanes<E, S> {
    let mut sum = vector[0] * vector[0];
    for axis in 1..D {
        sum = sum + vector[axis] * vector[axis];
    }
    sum
}

/// The mask of the first `count` lanes, or of all.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn first_lanes(count: usize) -> u32 {
    (1 << count.min(LANES)) - 1
}
