//! Writing to scattered places of one array from several threads.
//!
//! Work is done in tree order, but results go in the caller's. Relaxed atomic stores are plain
//! stores, and let that be done without `unsafe`.

use prefetch_index::prefetch_index;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// A number with an atomic of its size and alignment.
pub trait Shareable: bytemuck::Pod {
    type Atomic: Sync + Send;

    fn share(self) -> Self::Atomic;
    fn unshare(atomic: Self::Atomic) -> Self;
    fn store(self, atomic: &Self::Atomic);
}

macro_rules! shareable {
    ($($number:ty: $atomic:ty),*) => {$(
        impl Shareable for $number {
            type Atomic = $atomic;

            #[inline(always)]
            fn share(self) -> $atomic {
                <$atomic>::new(bytemuck::cast(self))
            }

            #[inline(always)]
            fn unshare(atomic: $atomic) -> Self {
                bytemuck::cast(atomic.into_inner())
            }

            #[inline(always)]
            fn store(self, atomic: &$atomic) {
                atomic.store(bytemuck::cast(self), Relaxed);
            }
        }
    )*};
}
shareable!(u32: AtomicU32, f32: AtomicU32, u64: AtomicU64, f64: AtomicU64);

/// Borrows a vector as atomics. The conversions happen in place, and optimize to nothing.
pub(crate) struct Scatter<'a, V: Shareable> {
    home: &'a mut Vec<V>,
    places: Vec<V::Atomic>,
}

pub(crate) struct Place<'a, V: Shareable>(&'a V::Atomic);

impl<V: Shareable> Place<'_, V> {
    #[inline(always)]
    pub fn set(&self, value: V) {
        value.store(self.0);
    }
}

impl<'a, V: Shareable> Scatter<'a, V> {
    pub fn new(home: &'a mut Vec<V>) -> Self {
        Self { places: std::mem::take(home).into_iter().map(V::share).collect(), home }
    }

    #[inline(always)]
    pub fn set(&self, at: usize, value: V) {
        value.store(&self.places[at]);
    }

    #[inline(always)]
    pub fn row(&self, start: usize, len: usize) -> impl Iterator<Item = Place<'_, V>> {
        self.places[start..start + len].iter().map(Place)
    }

    /// Asks for both ends of a row.
    #[inline(always)]
    pub fn prefetch(&self, start: usize, len: usize) {
        prefetch_index(&self.places, start);
        if len > 1 {
            prefetch_index(&self.places, start + len - 1);
        }
    }
}

impl<V: Shareable> Drop for Scatter<'_, V> {
    fn drop(&mut self) {
        *self.home = std::mem::take(&mut self.places).into_iter().map(V::unshare).collect();
    }
}
