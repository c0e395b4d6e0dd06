use super::sort::Item;
use super::{LEAF, Stored};
use crate::geometry::morton;
use crate::geometry::vector::per_axis;
use crate::simd::vectorized;
use crate::{Aabb, Real};

const SAMPLE: usize = 400;
/// Keys made together.
const RUN: usize = 128;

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

    /// Makes an item of each of `sources`. Its key is that of the center of its `body`, after two
    /// bits for the size class.
    pub fn fill<A, B: Stored<T, D>>(
        self,
        sources: &[A],
        items: &mut [Item],
        body: impl Fn(&A) -> B,
        index: impl Fn(&A, usize) -> u32,
    ) {
        // With AVX2 the compiler vectorizes these loops, but not one that does it all.
        let (mut cells, mut classes, mut keys) = ([[0; RUN]; D], [0; RUN], [0; RUN]);
        let thresholds = self.thresholds.unwrap_or([-T::INFINITY; 3]);
        let runs = sources.chunks(RUN).zip(items.chunks_mut(RUN)).zip((0..).step_by(RUN));
        vectorized!(_ => {
            for ((sources, items), first) in runs {
                let count = sources.len().min(items.len()).min(RUN);
                for at in 0..count {
                    let body = body(&sources[at]);
                    for axis in 0..D {
                        let cell = (body.center()[axis] - self.min[axis]) * self.scale;
                        cells[axis][at] = cell.greater(T::ZERO).lesser(T::from_f64(Self::LAST_CELL)).round_small();
                    }
                    if B::MAX_COLUMN > 0 {
                        let within = |class: usize| u32::from(body.size() <= thresholds[class]);
                        classes[at] = within(0) + within(1) + within(2);
                    }
                }
                for at in 0..count {
                    keys[at] = classes[at] << Self::BITS | morton::encode_short::<D>(per_axis!(|axis| cells[axis][at]));
                }
                for at in 0..count {
                    items[at] = Item { key: keys[at], index: index(&sources[at], first + at) };
                }
            }
        });
    }

    pub fn bits_with_class(&self) -> u32 {
        Self::BITS + if self.thresholds.is_some() { 2 } else { 0 }
    }
}
