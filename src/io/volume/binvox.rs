//! binvox: runs of voxels, with y fastest, then z, then x.

use super::header::Header;
use super::{depth_for, require_listable};
use crate::io::{Error, Result};
use crate::{Grid, Octree, State};
use std::io::{BufWriter, Write};

const SIGNATURE: &str = "#binvox 1";

pub(in crate::io) fn read(bytes: &[u8]) -> Result<Octree> {
    let header = Header::read(bytes, SIGNATURE)?;
    let size @ [side, ..] = header.required::<u32, 3>("dim")?;
    if size != [side; 3] || side == 0 {
        // Programs disagree on the order of unequal sizes.
        return Err(Error::new(format!("`dim` is {size:?}, but needs three equal sizes above 0")));
    }
    let origin = header.optional("translate")?.unwrap_or([0.0; 3]);
    let [scale] = header.optional("scale")?.unwrap_or([1.0]);
    let depth = depth_for(side.into());
    let grid = Grid::new(origin, scale * ((1_u64 << depth) as f64 / f64::from(side)), depth)?;

    let (runs, _) = bytes[header.length..].as_chunks::<2>();
    let found: u64 = runs.iter().map(|&[_, length]| u64::from(length)).sum();
    let needed = u64::from(side).pow(3);
    if found != needed {
        let fault = if found < needed { "is cut short" } else { "has extra data" };
        let cause = format!("it {fault}: `dim` needs {needed} voxels, and it holds {found}");
        return Err(Error::at_byte(bytes.len(), cause));
    }
    let (mut cells, mut start, side) = (vec![false; needed as usize], 0, side as usize);
    for &[value, length] in runs {
        let run = start..start + usize::from(length);
        start = run.end;
        if value != 0 {
            // Moving x from slowest to fastest leaves y and z in order.
            run.for_each(|voxel| {
                cells[voxel % (side * side) * side + voxel / (side * side)] = true
            });
        }
    }
    Ok(Octree::from_dense(&cells, size, grid)?)
}

/// Writes a binvox file of [`outer`](crate::Region::outer).
///
/// # Errors
/// The depth is past 11, or the stream fails.
pub fn write_binvox(tree: &Octree, stream: impl Write) -> Result<()> {
    let (grid, mut stream) = (tree.grid(), BufWriter::new(stream));
    require_listable(grid)?;
    let (n, [x, y, z], scale) = (grid.resolution(), grid.origin(), grid.side());
    write!(stream, "{SIGNATURE}\ndim {n} {n} {n}\ntranslate {x} {y} {z}\nscale {scale}\ndata\n")?;
    let is_set = |state: &State| *state != State::Empty;
    for layer in 0..n {
        let states = tree.to_dense_slab(0, layer..layer + 1)?;
        for run in states.chunk_by(|a, b| is_set(a) == is_set(b)) {
            for part in run.chunks(u8::MAX.into()) {
                stream.write_all(&[is_set(&part[0]).into(), part.len() as u8])?;
            }
        }
    }
    Ok(stream.flush()?)
}
