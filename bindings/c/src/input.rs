//! The caller's arrays and strings, as slices.

use crate::status::{Failure, Outcome};
use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use zoctree_flat::{Rays, Table, Values};

/// A view of your numbers, row by row, from `zoctree_f32` or `zoctree_f64`. A point is a row of 2
/// or 3 coordinates, a sphere of its center and radius, and a box of its lowest and highest corner.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ZoctreeTable {
    /// It may be null if there are no rows.
    values: *const c_void,
    rows: usize,
    columns: usize,
    /// 4 for `float`, 8 for `double`.
    value_size: usize,
}

/// A table of floats. A tree that is built from one works and answers in floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zoctree_f32(
    values: *const f32,
    rows: usize,
    columns: usize,
) -> ZoctreeTable {
    ZoctreeTable { values: values.cast(), rows, columns, value_size: 4 }
}

/// A table of doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zoctree_f64(
    values: *const f64,
    rows: usize,
    columns: usize,
) -> ZoctreeTable {
    ZoctreeTable { values: values.cast(), rows, columns, value_size: 8 }
}

impl ZoctreeTable {
    pub const EMPTY: Self = Self { values: std::ptr::null(), rows: 0, columns: 0, value_size: 8 };

    pub fn get(&self, name: &str) -> Outcome<Table<'_>> {
        if self.rows > 0 && self.columns == 0 {
            return Err(Failure::invalid(format!("`{name}` has rows, but no columns")));
        }
        let len = self.rows.saturating_mul(self.columns);
        let values = match self.value_size {
            // SAFETY: C says that the table has this many values of this type.
            4 => Values::F32(unsafe { slice(name, self.values.cast(), len) }?),
            // SAFETY: as above.
            8 => Values::F64(unsafe { slice(name, self.values.cast(), len) }?),
            _ => return Err(Failure::invalid(format!("`{name}` is not of floats or doubles"))),
        };
        Ok(Table { values, columns: self.columns })
    }
}

/// Rays. A table of one row serves them all.
#[repr(C)]
pub struct ZoctreeRays {
    origins: ZoctreeTable,
    /// Any vectors but zero. With unit vectors, a ray's parameter is a distance.
    directions: ZoctreeTable,
    /// The parameter at which they end, or `INFINITY`.
    max_t: f64,
}

impl ZoctreeRays {
    pub fn get(&self) -> Outcome<Rays<'_>> {
        let (origins, directions) =
            (self.origins.get("origins")?, self.directions.get("directions")?);
        Ok(Rays { origins, directions, max_t: self.max_t })
    }
}

/// A position or a direction, with a number for each dimension.
#[repr(transparent)]
pub struct ZoctreeVector(*const f64);

impl ZoctreeVector {
    #[inline]
    pub fn get(&self, name: &str, dimensions: usize) -> Outcome<&[f64]> {
        check_dimensions(dimensions)?;
        // SAFETY: C gives a number for each dimension.
        unsafe { slice(name, self.0, dimensions) }
    }

    pub fn optional(&self, name: &str, dimensions: usize) -> Outcome<Option<&[f64]>> {
        (!self.0.is_null()).then(|| self.get(name, dimensions)).transpose()
    }
}

/// A rotation matrix, row by row; or null for none.
#[repr(transparent)]
pub struct ZoctreeRotation(*const f64);

impl ZoctreeRotation {
    pub fn get(&self, dimensions: usize) -> Outcome<Option<&[f64]>> {
        // SAFETY: C gives a square matrix of the handle's dimension.
        let matrix = || unsafe { slice("rotation", self.0, dimensions * dimensions) };
        (!self.0.is_null()).then(matrix).transpose()
    }
}

/// UTF-8 that ends in a zero byte.
#[repr(transparent)]
pub struct ZoctreeText(*const c_char);

impl ZoctreeText {
    pub fn get(&self, name: &str) -> Outcome<&str> {
        if self.0.is_null() {
            return Err(Failure::null(name));
        }
        // SAFETY: C gives a string that ends in a zero byte.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map_err(|_| Failure::invalid(format!("`{name}` is not UTF-8")))
    }

    pub fn path(&self) -> Outcome<&Path> {
        self.get("path").map(Path::new)
    }
}

#[inline]
pub fn check_dimensions(dimensions: usize) -> Outcome {
    match dimensions {
        2 | 3 => Ok(()),
        _ => Err(Failure::invalid(format!("2 or 3 dimensions are needed, not {dimensions}"))),
    }
}

/// Which of the `known` flags are set.
pub fn flags<const N: usize>(name: &str, given: u32, known: [u32; N]) -> Outcome<[bool; N]> {
    match known.iter().fold(given, |rest, flag| rest & !flag) {
        0 => Ok(known.map(|flag| given & flag != 0)),
        rest => Err(Failure::unknown(name, rest)),
    }
}

/// Checks all that can be checked of `len` values at `first`.
#[inline]
pub fn check_span<V>(name: &str, first: *const V, len: usize) -> Outcome {
    if first.is_null() {
        Err(Failure::null(name))
    } else if !first.is_aligned() || len > isize::MAX as usize / size_of::<V>() {
        Err(Failure::invalid(format!("`{name}` is not aligned, or is larger than any memory")))
    } else {
        Ok(())
    }
}

/// # Safety
/// Unless it is null, `first` points at `len` values that nothing changes during the call.
#[inline]
pub unsafe fn slice<'a, V>(name: &str, first: *const V, len: usize) -> Outcome<&'a [V]> {
    if len == 0 {
        return Ok(&[]);
    }
    check_span(name, first, len)?;
    // SAFETY: the checks and the caller's promise are what it asks for.
    Ok(unsafe { std::slice::from_raw_parts(first, len) })
}
