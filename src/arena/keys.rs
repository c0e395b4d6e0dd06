use super::{LEAF, Stored};
use crate::geometry::morton;
use crate::geometry::vector::per_axis;
use crate::{Aabb, Real};

const SAMPLE: usize = 400;

/// Makes Morton keys within the cube around some bounds. What lies outside takes the nearest cell.
#[derive(Clone, Copy)]
pub(super) struct Keyer<T, const D: usize> {
    min: [T; D],
    scale: T,
    /// A body's size class is the number of these that its size is within.
    thresholds: Option<[T; 3]>,
}

impl<T: Real, const D: usize> Keyer<T, D> {
    pub const BITS: u32 = 30;
    const LAST_CELL: f64 = ((1 << (Self::BITS / D as u32)) - 1) as f64;

    pub fn new(bounds: &Aabb<T, D>) -> Self {
        let scale = T::from_f64(Self::LAST_CELL) / bounds.extent().greater(T::TINY);
        Self { min: bounds.min, scale, thresholds: None }
    }

    /// The keyer of the first pass, fitted to a sample of `bodies`, whose centers are in `bounds`.
    pub fn for_all<B: Stored<T, D>>(bodies: &[B], bounds: &Aabb<T, D>) -> Self {
        let count = SAMPLE.min(bodies.len() / 16);
        let sample = || (0..count).map(|n| &bodies[n * (bodies.len() / count) + n * n % 16]);
        let ranked = |values: &mut [T], rank| {
            *values.select_nth_unstable_by(rank, |a, b| (*a).into().total_cmp(&(*b).into())).1
        };
        // A thin halo would take most of the key, and leave the core to further passes.
        let mut core = *bounds;
        if bodies.len() >= 40 * SAMPLE {
            for axis in 0..D {
                let mut values: Vec<T> = sample().map(|body| body.center()[axis]).collect();
                (core.min[axis], core.max[axis]) =
                    (ranked(&mut values, 2), ranked(&mut values, SAMPLE - 3));
            }
            core = core.grown(core.extent() / T::from(2_u8)).intersection(bounds);
        }
        if B::MAX_COLUMN == 0 || count == 0 {
            return Self::new(&core);
        }
        // A body is large if it outgrows both the usual body and the usual leaf.
        let usual: f64 = ranked(&mut sample().map(B::size).collect::<Vec<_>>(), count / 2).into();
        let leaf = core.extent().into() * (LEAF as f64 / bodies.len() as f64).powf(1.0 / D as f64);
        let large = (1.2 * leaf).min(64.0 * usual).max(2.0 * usual);
        Self {
            thresholds: Some([1.0, 4.0, 16.0].map(|times| T::from_f64(times * large))),
            ..Self::new(&core)
        }
    }

    #[inline(always)]
    pub fn key(&self, center: [T; D]) -> u32 {
        morton::encode_short(per_axis!(|axis| {
            let cell = (center[axis] - self.min[axis]) * self.scale;
            cell.greater(T::ZERO).lesser(T::from_f64(Self::LAST_CELL)).round_small()
        }))
    }

    /// The key of a body's center, after two bits for its size class.
    #[inline(always)]
    pub fn key_with_class<B: Stored<T, D>>(&self, body: &B) -> u32 {
        let mut key = self.key(body.center());
        if B::MAX_COLUMN > 0 {
            for threshold in self.thresholds.unwrap_or([-T::INFINITY; 3]) {
                key += u32::from(body.size() <= threshold) << Self::BITS;
            }
        }
        key
    }

    pub fn bits_with_class(&self) -> u32 {
        Self::BITS + if self.thresholds.is_some() { 2 } else { 0 }
    }
}
