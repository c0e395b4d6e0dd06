//! Results, in the form that NumPy and C take over without a copy.

use crate::threads::tabulate;
use zoctree::{Aabb, Bounds, State};

/// The index in a place that has no item.
pub const NONE: u32 = u32::MAX;

/// The numbers of an [`Array`].
#[derive(Debug)]
#[allow(missing_docs, reason = "each name says it")]
pub enum Data {
    F32(Vec<f32>),
    F64(Vec<f64>),
    Bool(Vec<bool>),
    U8(Vec<u8>),
    I8(Vec<i8>),
    U32(Vec<u32>),
    I32(Vec<i32>),
    I64(Vec<i64>),
}

/// Numbers with a shape. The last index runs fastest.
#[derive(Debug)]
pub struct Array {
    /// All the numbers.
    pub data: Data,
    /// The number of items, then the shape of each.
    pub shape: Vec<usize>,
}

/// A list for each query: list `i` is `items[offsets[i]..offsets[i + 1]]`.
#[derive(Debug)]
pub struct Rows {
    /// One more than there are lists.
    pub offsets: Array,
    /// All lists, end to end.
    pub items: Array,
}

impl Array {
    pub(crate) fn shaped(self, shape: impl Into<Vec<usize>>) -> Self {
        Self { shape: shape.into(), ..self }
    }

    /// A cheap function of each item.
    pub(crate) fn of_each<A: Sync, V: Item + Send>(
        items: &[A],
        value: impl Fn(&A) -> V + Sync,
    ) -> Self {
        tabulate(items.len(), |at| value(&items[at])).into()
    }

    /// One field of each answer, or `missing` where there is no answer.
    pub(crate) fn of_field<A: Sync, V: Item + Copy + Send + Sync>(
        answers: &[Option<A>],
        missing: V,
        field: impl Fn(&A) -> V + Sync,
    ) -> Self {
        Self::of_each(answers, |answer| answer.as_ref().map_or(missing, &field))
    }
}

impl<V: Item> From<Vec<V>> for Array {
    fn from(items: Vec<V>) -> Self {
        V::array(items)
    }
}

impl<V: Item> From<zoctree::Rows<V>> for Rows {
    fn from(rows: zoctree::Rows<V>) -> Self {
        let (offsets, items) = rows.into_arrays();
        Self { offsets: offsets.into(), items: items.into() }
    }
}

/// What an [`Array`] can be made of.
pub trait Item: Sized {
    fn array(items: Vec<Self>) -> Array;
}

macro_rules! numbers {
    ($($number:ty: $variant:ident),*) => {$(
        impl Item for $number {
            fn array(items: Vec<Self>) -> Array {
                Array { shape: vec![items.len()], data: Data::$variant(items) }
            }
        }
    )*};
}
numbers!(f32: F32, f64: F64, bool: Bool, u8: U8, i8: I8, u32: U32, i32: I32, i64: I64);

impl<V: Item, const N: usize> Item for [V; N] {
    fn array(items: Vec<Self>) -> Array {
        let (len, mut array) = (items.len(), V::array(items.into_flattened()));
        array.shape.splice(..1, [len, N]);
        array
    }
}

/// The size and the alignment stay, so `collect` reuses the storage.
macro_rules! converted {
    ($([$($generics:tt)*] $item:ty: |$value:ident| $converted:expr),*) => {$(
        impl<$($generics)*> Item for $item {
            fn array(items: Vec<Self>) -> Array {
                Vec::from_iter(items.into_iter().map(|$value| $converted)).into()
            }
        }
    )*};
}
converted!(
    [] usize: |count| count as i64,
    [] State: |state| state as u8,
    [] Bounds: |bounds| [bounds.min, bounds.max],
    [] zoctree::Interval: |interval| [interval.enter, interval.exit],
    [T: Item, const D: usize] Aabb<T, D>: |bounds| [bounds.min, bounds.max]
);
