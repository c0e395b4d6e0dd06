//! NumPy arrays with an element for each cell, indexed `[x, y, z]`.

use super::{depth_for, require_listable};
use crate::io::npy::require_length;
use crate::io::{Content, Error, Model, Result};
use crate::{Grid, Region, State};
use npyz::{AutoSerialize, DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar, WriterBuilder};
use std::io::{BufWriter, Read, Write};

/// Whether an array holds cells. One of two axes holds points, unless it is of `bool`.
pub(in crate::io) fn is_volume(header: &NpyHeader) -> bool {
    let is_bool = matches!(header.dtype(), DType::Plain(it) if it.type_char() == TypeChar::Bool);
    header.shape().len() == 3 || header.shape().len() == 2 && is_bool
}

/// `available` is the number of bytes after the header.
pub(in crate::io) fn read(
    file: NpyFile<impl Read>,
    available: u64,
    notes: &mut Vec<String>,
) -> Result<Content> {
    Ok(match *file.shape() {
        [x, y] => Content::Plane(model(file, [x, y], available, notes)?),
        [x, y, z] => Content::Space(model(file, [x, y, z], available, notes)?),
        _ => unreachable!("a volume has two or three axes"),
    })
}

fn model<const D: usize>(
    file: NpyFile<impl Read>,
    shape: [u64; D],
    available: u64,
    notes: &mut Vec<String>,
) -> Result<Model<D>> {
    let grid = Grid::new([0.0; D], 1.0, shape.map(depth_for).into_iter().fold(0, u32::max))?;
    let (dtype, order) = (file.dtype(), file.order());
    let unusable = || Error::new(format!("its type {} is not bool or a number", dtype.descr()));
    let DType::Plain(element) = &dtype else { return Err(unusable()) };
    require_length(&shape, element.size_field(), available)?;
    let mut cells = match (element.type_char(), element.size_field()) {
        (TypeChar::Bool, 1) => states(file, |set: bool| Some(set.into())),
        (TypeChar::Float, 8) => states(file, fraction),
        (TypeChar::Float, 4) => states(file, |value: f32| fraction(value.into())),
        (TypeChar::Int, 8) => states(file, label::<i64>),
        (TypeChar::Int, 4) => states(file, label::<i32>),
        (TypeChar::Int, 2) => states(file, label::<i16>),
        (TypeChar::Int, 1) => states(file, label::<i8>),
        (TypeChar::Uint, 8) => states(file, label::<u64>),
        (TypeChar::Uint, 4) => states(file, label::<u32>),
        (TypeChar::Uint, 2) => states(file, label::<u16>),
        (TypeChar::Uint, 1) => states(file, label::<u8>),
        _ => Err(unusable()),
    }?;
    let size = shape.map(|length| length as u32);
    if order == Order::C && !cells.is_empty() {
        cells = with_x_fastest(&cells, size);
    }
    if size != [grid.resolution(); D] {
        let side = grid.resolution();
        notes.push(format!("its shape {shape:?} is padded with empty cells to {side} a side"));
    }
    Ok(Model::UnplacedTree(Region::from_dense(&cells, size, grid)?))
}

fn states<T: Deserialize>(
    file: NpyFile<impl Read>,
    state: impl Fn(T) -> Option<State>,
) -> Result<Vec<State>> {
    let refusal = |index| {
        Error::new(format!(
            "element {index} (counted from 0) is negative, or a float that is not from 0 to 1; \
             save a mask, such as `array > 0`"
        ))
    };
    let values = file.data::<T>().map_err(Error::new)?.enumerate();
    values.map(|(index, value)| state(value?).ok_or_else(|| refusal(index))).collect()
}

fn fraction(value: f64) -> Option<State> {
    match value {
        0.0 => Some(State::Empty),
        1.0 => Some(State::Full),
        _ => (0.0..1.0).contains(&value).then_some(State::Partial),
    }
}

fn label<T: TryInto<u64>>(value: T) -> Option<State> {
    value.try_into().ok().map(|label| State::from(label != 0))
}

fn with_x_fastest<const D: usize>(cells: &[State], size: [u32; D]) -> Vec<State> {
    let (width, height) = (size[0] as usize, size[1] as usize);
    let layers = cells.len() / (width * height);
    let mut turned = Vec::with_capacity(cells.len());
    for z in 0..layers {
        for y in 0..height {
            turned.extend(cells[y * layers + z..].iter().step_by(height * layers));
        }
    }
    turned
}

/// Writes every finest cell as a NumPy array, indexed `[x, y, z]`. It is of `bool`, or if any cell
/// is partial, of `f32`: 0 for empty, 0.5 for partial and 1 for full.
///
/// # Errors
/// There are more than 2³³ cells, or the stream fails.
pub fn write_dense_npy<const D: usize>(region: &Region<D>, stream: impl Write) -> Result<()> {
    require_listable(region.grid())?;
    match region.cell_counts().partial {
        0 => write(region, [false, false, true], stream),
        _ => write(region, [0.0_f32, 0.5, 1.0], stream),
    }
}

fn write<T: AutoSerialize + Copy, const D: usize>(
    region: &Region<D>,
    by_state: [T; 3],
    stream: impl Write,
) -> Result<()> {
    let side = region.grid().resolution();
    let options = npyz::WriteOptions::<T>::new().default_dtype().order(Order::Fortran);
    let options = options.shape(&[side.into(); D]);
    let mut array = options.writer(BufWriter::with_capacity(1 << 16, stream)).begin_nd()?;
    for layer in 0..side {
        let states = region.to_dense_slab(D - 1, layer..layer + 1)?;
        array.extend(states.into_iter().map(|state| by_state[state as usize]))?;
    }
    Ok(array.finish()?)
}
