//! NumPy arrays.

use super::volume::dense;
use super::{AXIS_NAMES, Content, Error, ReadOptions, Result};
use crate::State;
use crate::geometry::real::Float;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar, WriterBuilder};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};

/// Writes an array of bytes: 0 for empty, 1 for partial and 2 for full.
///
/// # Errors
/// The stream fails.
pub fn write_states_npy(states: &[State], stream: impl Write) -> Result<()> {
    let options = npyz::WriteOptions::<u8>::new().default_dtype().shape(&[states.len() as u64]);
    let mut array = options.writer(BufWriter::new(stream)).begin_nd()?;
    array.extend(states.iter().map(|&state| state as u8))?;
    Ok(array.finish()?)
}

pub(super) fn read(file: File, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Content> {
    let length = file.metadata()?.len();
    let mut stream = BufReader::with_capacity(1 << 16, file);
    require_plain_header(stream.fill_buf()?)?;
    let header = NpyHeader::from_reader(&mut stream)
        .map_err(|error| Error::new(format!("it does not start with a .npy header: {error}")))?;
    let available = length.saturating_sub(stream.stream_position()?);
    if dense::is_volume(&header) {
        if options.points_only {
            return Err(Error::new("it holds cells, but points are needed"));
        }
        return dense::read(NpyFile::with_header(header, stream), available, notes);
    }
    if matches!(header.shape(), [0]) {
        return Ok(Content::points(Vec::new(), options.dimensions_of_nothing()));
    }
    let columns = coordinate_columns(header.shape(), options)?;
    let dtype = header.dtype();
    let unusable = || Error::new(format!("its type {} is not f32, f64 or integer", dtype.descr()));
    let DType::Plain(element) = &dtype else { return Err(unusable()) };
    let array = Array { file: NpyFile::with_header(header, stream), columns: &columns, available };
    let coordinates = match (element.type_char(), element.size_field()) {
        (TypeChar::Float, 8) => array.read(|value: f64| value),
        (TypeChar::Float, 4) => array.read::<f32>(f64::from),
        (TypeChar::Int, 8) => array.read(|value: i64| value as f64),
        (TypeChar::Int, 4) => array.read::<i32>(f64::from),
        (TypeChar::Int, 2) => array.read::<i16>(f64::from),
        (TypeChar::Int, 1) => array.read::<i8>(f64::from),
        (TypeChar::Uint, 8) => array.read(|value: u64| value as f64),
        (TypeChar::Uint, 4) => array.read::<u32>(f64::from),
        (TypeChar::Uint, 2) => array.read::<u16>(f64::from),
        (TypeChar::Uint, 1) => array.read::<u8>(f64::from),
        _ => Err(unusable()),
    }?;
    if let Some(bad) = coordinates.iter().position(|value| !value.in_range()) {
        let (row, axis) = (bad / columns.len(), AXIS_NAMES[bad % columns.len()]);
        return Err(Error::new(format!(
            "row {row} (counted from 0): {axis} is {:e}, which is not a finite number within 1e150",
            coordinates[bad]
        )));
    }
    Ok(Content::points(coordinates, columns.len()))
}

/// The header's parser takes exponential time in nested brackets. An array of numbers has two pairs.
fn require_plain_header(start: &[u8]) -> Result<()> {
    let (size, rest) = match start.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, a, b, ref rest @ ..]) => (u32::from_le_bytes([a, b, 0, 0]), rest),
        Some(&[2 | 3, _, a, b, c, d, ref rest @ ..]) => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return Ok(()),
    };
    let Some(header) = rest.get(..size as usize) else {
        return Err(Error::new(format!("its header of {size} bytes is cut short or too long")));
    };
    if header.iter().filter(|byte| b"{[(".contains(byte)).count() > 2 {
        return Err(Error::new("its header is damaged or describes records; save a plain array"));
    }
    Ok(())
}

/// Checks that `available` bytes are exactly an array of `shape`, before any memory is set aside.
pub(super) fn require_length(shape: &[u64], element_size: u64, available: u64) -> Result<()> {
    let needed = shape.iter().fold(u128::from(element_size), |n, &m| n.saturating_mul(m.into()));
    if needed == u128::from(available) {
        return Ok(());
    }
    let fault = if needed > available.into() { "is cut short" } else { "has extra data" };
    Err(Error::new(format!(
        "it {fault}: shape {shape:?} needs {needed} bytes, and it has {available}"
    )))
}

/// The column of each axis, from 0.
fn coordinate_columns(shape: &[u64], options: &ReadOptions) -> Result<Vec<usize>> {
    let advice = match (shape, options.columns.iter().max()) {
        (&[_, width @ (2 | 3)], None) => return Ok((0..width as usize).collect()),
        (&[_, width], Some(&last)) if last as u64 <= width => {
            return Ok(options.columns.iter().map(|column| column - 1).collect());
        }
        ([_, _], Some(_)) => "--columns names a column that it does not have",
        ([2 | 3, _], None) => "save its transpose, or pick columns with --columns",
        (&[_, width], None) if width > 3 => "pick the coordinates with --columns",
        _ => "points need a row each, with 2 or 3 columns",
    };
    Err(Error::new(format!("the array has shape {shape:?}; {advice}")))
}

struct Array<'a, R: Read> {
    file: NpyFile<R>,
    columns: &'a [usize],
    /// The bytes after the header.
    available: u64,
}

impl<R: Read> Array<'_, R> {
    fn read<T: Deserialize>(self, widen: impl Fn(T) -> f64) -> Result<Vec<f64>> {
        let (rows, width) = (self.file.shape()[0], self.file.shape()[1]);
        require_length(&[rows, width], size_of::<T>() as u64, self.available)?;
        let (rows, width, order) = (rows as usize, width as usize, self.file.order());
        let mut coordinates = vec![0.0; rows * self.columns.len()];
        let (mut row, mut column) = (0, 0);
        for value in self.file.data::<T>().map_err(Error::new)? {
            let value = widen(value?);
            if let Some(axis) = self.columns.iter().position(|&wanted| wanted == column) {
                coordinates[row * self.columns.len() + axis] = value;
            }
            (row, column) = match order {
                Order::C if column + 1 < width => (row, column + 1),
                Order::C => (row + 1, 0),
                Order::Fortran if row + 1 < rows => (row + 1, column),
                Order::Fortran => (0, column + 1),
            };
        }
        Ok(coordinates)
    }
}
