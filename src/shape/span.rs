//! Interval arithmetic on eight cells at a time, so that a kernel reads as its formula.

use fearless_simd::{f64x8, mask64x8, prelude::*};
use std::ops::{Add, BitAnd, Mul, Sub};

/// The range of one quantity over each of eight cells.
#[derive(Clone, Copy)]
pub(crate) struct Span<S: Simd> {
    pub low: f64x8<S>,
    pub high: f64x8<S>,
}

/// Which of eight cells are certainly inside a solid, and which certainly outside.
#[derive(Clone, Copy)]
pub(crate) struct Verdict<S: Simd> {
    pub inside: mask64x8<S>,
    pub outside: mask64x8<S>,
}

impl<S: Simd> Span<S> {
    /// Gives each lane the ends that `pick` chooses. Known choices compile to one shuffle.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_cells(
        simd: S,
        lows: &[f64; 8],
        highs: &[f64; 8],
        pick: impl Fn(usize) -> usize,
    ) -> Self {
        let (mut low, mut high) = ([0.0; 8], [0.0; 8]);
        for lane in 0..8 {
            (low[lane], high[lane]) = (lows[pick(lane)], highs[pick(lane)]);
        }
        Self { low: low.simd_into(simd), high: high.simd_into(simd) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn center(self) -> f64x8<S> {
        (self.low + self.high) * 0.5
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn widened(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn clamp(self, min: f64, max: f64) -> Self {
        Self { low: self.low.max(min).min(max), high: self.high.max(min).min(max) }
    }

    /// The distance to the range `min..=max`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn distance_to(self, min: f64, max: f64) -> Self {
        let min = f64x8::splat(self.low.token(), min);
        Self {
            low: (self.low - max).max(min - self.high).max(0.0),
            high: (self.high - max).max(min - self.low).max(0.0),
        }
    }

    /// The squared distance to `value`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn distance_squared_to(self, value: f64) -> Self {
        let (below, above) = (self.low - value, self.high - value);
        Self { low: below.max(-above).max(0.0), high: above.max(-below) }.squared()
    }

    /// The square of a quantity that is not negative.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn squared(self) -> Self {
        Self { low: self.low * self.low, high: self.high * self.high }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sqrt(self) -> Self {
        Self { low: self.low.sqrt(), high: self.high.sqrt() }
    }

    /// The solid where this quantity is in `min..=max`. Only interiors count, so a cell that
    /// ends exactly on a limit is decided.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn between(self, min: f64, max: f64) -> Verdict<S> {
        Verdict {
            inside: self.low.simd_ge(min) & self.high.simd_le(max),
            outside: self.high.simd_le(min) | self.low.simd_ge(max),
        }
    }

    /// The solid where this quantity is under `limit`. A tie stays undecided.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn under(self, limit: Self) -> Verdict<S> {
        Verdict { inside: self.high.simd_lt(limit.low), outside: self.low.simd_gt(limit.high) }
    }

    /// What this squared distance leaves of `radius` squared, with room for rounding.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn left_of_radius(self, radius: f64) -> Self {
        let square = radius * radius;
        let rounding = 8.0 * f64::EPSILON * square + f64::MIN_POSITIVE;
        Self { low: (square - rounding) - self.high, high: (square + rounding) - self.low }
    }
}

impl<S: Simd> Add for Span<S> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

impl<S: Simd> Sub<f64> for Span<S> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sub(self, value: f64) -> Self {
        Self { low: self.low - value, high: self.high - value }
    }
}

impl<S: Simd> Mul<f64> for Span<S> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul(self, factor: f64) -> Self {
        let (a, b) = (self.low * factor, self.high * factor);
        Self { low: a.min(b), high: a.max(b) }
    }
}

impl<S: Simd> BitAnd for Verdict<S> {
    type Output = Self;

    /// The intersection of two solids.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bitand(self, other: Self) -> Self {
        Self { inside: self.inside & other.inside, outside: self.outside | other.outside }
    }
}
