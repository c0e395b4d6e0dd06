//! The caller's numbers, as the library's points, boxes and spheres.

use crate::Result;
use crate::error::invalid;
use std::borrow::Cow;
use zoctree::{Aabb, PeriodicBox, Real, Sphere};

/// Numbers in either precision.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each name says it")]
pub enum Values<'a> {
    F32(&'a [f32]),
    F64(&'a [f64]),
}

/// Rows of equal length, end to end. A point is a row of its coordinates, a sphere of its center
/// and radius, and a box of its lowest and its highest corner.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// All the numbers.
    pub values: Values<'a>,
    /// The length of a row.
    pub columns: usize,
}

impl<'a> Table<'a> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.value_count().checked_div(self.columns).unwrap_or(0)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The rows as items of type `R`. They are copied only if the precision differs.
    pub(crate) fn rows<R: Row>(&self) -> Result<Cow<'a, [R]>> {
        let width = size_of::<R>() / size_of::<R::Number>();
        let is_blank = self.columns == 0 && self.value_count() == 0;
        if !is_blank && (self.columns != width || !self.value_count().is_multiple_of(width)) {
            let (name, columns) = (R::NAME, self.columns);
            return Err(invalid!("each {name} needs {width} numbers here, but has {columns}"));
        }
        Ok(match self.values {
            Values::F32(values) => regroup(values, width),
            Values::F64(values) => regroup(values, width),
        })
    }

    /// All the numbers, whatever the length of a row.
    pub(crate) fn numbers<T: Number>(&self) -> Result<Cow<'a, [T]>> {
        Ok(match (Self { columns: 1, ..*self }).rows::<[T; 1]>()? {
            Cow::Borrowed(rows) => Cow::Borrowed(rows.as_flattened()),
            Cow::Owned(rows) => Cow::Owned(rows.into_flattened()),
        })
    }

    /// One row of side lengths, with infinity for an open axis; or a row for each vector of the
    /// box, with zeros for an open one.
    pub(crate) fn periodic_box<const D: usize>(&self) -> Result<PeriodicBox<D>> {
        let rows = self.rows::<[f64; D]>().unwrap_or_default();
        Ok(match (&*rows, <[[f64; D]; D]>::try_from(&*rows)) {
            (&[lengths], _) => PeriodicBox::new(lengths)?,
            (_, Ok(vectors)) => PeriodicBox::triclinic(vectors, vectors.map(|v| v != [0.0; D]))?,
            _ => return Err(invalid!("a periodic box needs {D} lengths, or {D} vectors of {D}")),
        })
    }

    fn value_count(&self) -> usize {
        match self.values {
            Values::F32(values) => values.len(),
            Values::F64(values) => values.len(),
        }
    }
}

fn regroup<V: Number, R: Row>(values: &[V], width: usize) -> Cow<'_, [R]> {
    if size_of::<V>() == size_of::<R::Number>() {
        return Cow::Borrowed(as_rows(bytemuck::cast_slice(values)));
    }
    let convert = |values: &[V]| {
        let row: [R::Number; 6] =
            std::array::from_fn(|at| narrow(values.get(at).map_or(0.0, |&value| value.into())));
        as_rows(&row[..width])[0]
    };
    values.chunks_exact(width).map(convert).collect()
}

/// Lets the library read a caller's array where it lies. `bytemuck` cannot derive this cast for a
/// generic struct.
#[allow(unsafe_code)]
fn as_rows<R: Row>(values: &[R::Number]) -> &[R] {
    const { assert!(align_of::<R>() == align_of::<R::Number>()) };
    let len = size_of_val(values) / size_of::<R>();
    // SAFETY: a `Row` is a point, a box or a sphere. Each is an array or a `repr(C)` struct of
    // numbers alone, so any numbers make a valid one. The new slice lies within `values`.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), len) }
}

/// A single position or direction.
pub(crate) fn vector<T: Number, const D: usize>(name: &str, values: &[f64]) -> Result<[T; D]> {
    match <[f64; D]>::try_from(values) {
        Ok(values) => Ok(values.map(narrow)),
        Err(_) => Err(invalid!("the {name} needs {D} numbers, but has {}", values.len())),
    }
}

/// `value` in a tree's own precision.
pub(crate) fn narrow<T: Number>(value: f64) -> T {
    T::from_f64(value)
}

pub(crate) trait Number: Real {}
impl Number for f32 {}
impl Number for f64 {}

/// An item that is nothing but numbers, which [`as_rows`] relies on.
pub(crate) trait Row: Copy + Sync {
    type Number: Number;
    const NAME: &str;
}

impl<T: Number, const D: usize> Row for [T; D] {
    type Number = T;
    const NAME: &str = "point";
}

impl<T: Number, const D: usize> Row for Aabb<T, D> {
    type Number = T;
    const NAME: &str = "box";
}

impl<T: Number, const D: usize> Row for Sphere<T, D> {
    type Number = T;
    const NAME: &str = "sphere";
}
