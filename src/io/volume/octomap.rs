//! OctoMap's `.bt`. Its body is packed DF, in which unknown space is partial.

use super::header::Header;
use crate::geometry::vector::reach;
use crate::io::{Error, ReadOptions, Result};
use crate::{DfFormat, Grid, Octree, Shape, State};
use std::io::{Read, Write};

const SIGNATURE: &str = "# Octomap OcTree binary file";
const DEPTH: u32 = 16;
/// The cells from the origin to each face of a map.
const REACH: f64 = (1 << (DEPTH - 1)) as f64;
/// Codes of packed DF. A map's root is split, and its code is left out.
const UNKNOWN: u8 = 0;
const SPLIT: u8 = 3;

pub(in crate::io) fn read(
    bytes: &[u8],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Octree> {
    let header = Header::read(bytes, SIGNATURE)?;
    let ([size], [cell]) = (header.required::<u64, 1>("size")?, header.required("res")?);
    let grid = map_grid(cell).map_err(|error| Error::new(format!("`res` is {cell:?}: {error}")))?;
    let body = &bytes[header.length..];
    let root = [if size == 0 { UNKNOWN } else { SPLIT }];
    let map = match Octree::read_df(root.chain(body), DfFormat::Packed, grid) {
        Err(crate::Error::Df { position, cause }) => {
            return Err(Error::at_byte(header.length + position as usize - root.len(), cause));
        }
        map => map?,
    };
    let found = count_nodes(body);
    if found != size {
        return Err(Error::new(format!("the header says {size} nodes, and it holds {found}")));
    }

    let (cells, all) = (map.cell_counts(), 1_u64 << (3 * DEPTH));
    let (occupied, unknown) = (cells.full, cells.partial);
    let fate = match options.unknown_as_partial {
        true => "partial",
        false => "empty; --unknown partial keeps them",
    };
    if unknown > 0 {
        let free = all - occupied - unknown;
        notes.push(format!(
            "{occupied} cells are occupied and {free} free; the other {unknown} are unknown, and \
             count as {fate}"
        ));
    }
    Ok(if options.unknown_as_partial { map } else { map.inner() })
}

/// Writes an OctoMap `.bt` file. Full cells are occupied, and all empty space is free. Partial
/// cells take the state `partial`; those that stay partial are unknown.
///
/// A map has 65,536 cells a side, with a corner of one at the origin. A tree that does not lie on
/// such cells is resampled, and the result is then the size of the new cells.
///
/// # Errors
/// The resampled tree passes the default node limit, or the stream fails.
pub fn write_bt(tree: &Octree, partial: State, mut stream: impl Write) -> Result<Option<f64>> {
    let (grid, bounds) = (tree.grid(), tree.bounds());
    let is_empty = bounds.min[0] > bounds.max[0];
    let farthest = if is_empty { 0.0 } else { reach(bounds.min).max(reach(bounds.max)) };
    let mut cell = grid.cell_size();
    while snapped(farthest / cell) > REACH {
        cell *= 2.0;
    }
    // Counted in cells, walls that should coincide do so exactly.
    let origin = grid.origin().map(|x| snapped(x / cell));
    let in_cells = tree.placed(Grid::new(origin, grid.side() / cell, grid.depth())?)?;
    let map = in_cells.resample(map_grid(1.0)?)?;
    let map = match partial {
        State::Empty => map.inner(),
        State::Partial => map,
        State::Full => map.outer(),
    };

    let mut packed = Vec::new();
    map.write_df(&mut packed, DfFormat::Packed)?;
    let body = match packed[0] {
        SPLIT => &packed[1..],
        UNKNOWN => &[],
        leaf => &[leaf * 0x55; 2],
    };
    write!(stream, "{SIGNATURE}\nid OcTree\nsize {}\nres {cell:?}\ndata\n", count_nodes(body))?;
    stream.write_all(body)?;
    stream.flush()?;
    let is_exact = cell == grid.cell_size() && origin.iter().all(|x| x.fract() == 0.0);
    Ok((!is_exact).then_some(cell))
}

fn map_grid(cell: f64) -> crate::Result<Grid<3>> {
    Grid::new([-REACH * cell; 3], 2.0 * REACH * cell, DEPTH)
}

/// The whole number that `cells` misses only by rounding, or else `cells`.
fn snapped(cells: f64) -> f64 {
    if (cells - cells.round()).abs() < 1e-9 { cells.round() } else { cells }
}

/// The root and every child that is not unknown.
fn count_nodes(body: &[u8]) -> u64 {
    let known = |&codes: &u8| u64::from(((codes | codes >> 1) & 0x55).count_ones());
    u64::from(!body.is_empty()) + body.iter().map(known).sum::<u64>()
}
