//! VTK's unstructured grid: XML, with the arrays appended as raw bytes.

use crate::error::require_length;
use crate::io::error::quoted;
use crate::io::{Error, Result};
use crate::{Cell, Grid, LeafMesh, Region};
use bytemuck::cast_slice;
use rustc_hash::FxHashMap;
use std::io::{BufWriter, Write};

/// VTK's cell types whose corners are in Morton order.
const PIXEL: u8 = 8;
const VOXEL: u8 = 11;

/// VTK's type, the name, the components in a tuple, and the bytes.
type Array<'a> = (&'static str, &'a str, usize, &'a [u8]);

/// Writes a `.vtu` file for ParaView. It has a cell for each of the [`leaves`](Region::leaves), with
/// its `level`, its `state` (0 empty, 1 partial, 2 full), and its element of each named array in
/// `values`.
///
/// # Errors
/// An array's length is not the number of leaves, a name is empty, taken or has a control
/// character, or the stream fails.
pub fn write_vtu<const D: usize>(
    region: &Region<D>,
    values: &[(&str, &[f64])],
    stream: impl Write,
) -> Result<()> {
    let (cells, states): (Vec<_>, Vec<u8>) =
        region.leaves().map(|(cell, state)| (cell, state as u8)).unzip();
    write_cells(region.grid(), &cells, Some(("UInt8", "state", 1, &states)), values, stream)
}

/// [`write_vtu`] for the leaves of a mesh, which have no `state`.
///
/// # Errors
/// As for [`write_vtu`].
pub fn write_leaves_vtu<const D: usize>(
    mesh: &LeafMesh<D>,
    values: &[(&str, &[f64])],
    stream: impl Write,
) -> Result<()> {
    let cells: Vec<_> = mesh.leaves().map(|leaf| leaf.cell).collect();
    write_cells(mesh.grid(), &cells, None, values, stream)
}

fn write_cells<const D: usize>(
    grid: &Grid<D>,
    cells: &[Cell<D>],
    states: Option<Array>,
    values: &[(&str, &[f64])],
    stream: impl Write,
) -> Result<()> {
    let levels: Vec<u8> = cells.iter().map(|cell| cell.level() as u8).collect();
    let mut data: Vec<Array> = vec![("UInt8", "level", 1, &levels)];
    data.extend(states);
    for &(name, values) in values {
        require_length("an array of values", values.len(), levels.len())?;
        if name.is_empty() || name.contains(char::is_control) || data.iter().any(|it| it.1 == name)
        {
            let fault = "is empty, is taken or has a control character";
            return Err(Error::new(format!("the name {} {fault}", quoted(name))));
        }
        data.push(("Float64", name, 1, cast_slice(values)));
    }
    let (points, corners) = shared_corners(grid, cells);
    let ends: Vec<i64> = (1..=levels.len() as i64).map(|cells| cells << D).collect();
    let types = vec![if D == 2 { PIXEL } else { VOXEL }; levels.len()];
    let sections: [(&str, &[Array]); 3] = [
        ("Points", &[("Float64", "points", 3, cast_slice(&points))]),
        (
            "Cells",
            &[
                ("Int64", "connectivity", 1, cast_slice(&corners)),
                ("Int64", "offsets", 1, cast_slice(&ends)),
                ("UInt8", "types", 1, &types),
            ],
        ),
        ("CellData", &data),
    ];
    Ok(write_piece(points.len(), levels.len(), &sections, BufWriter::new(stream))?)
}

/// Each distinct corner, and the indices of each leaf's. Sharing them lets viewers hide inner faces.
fn shared_corners<const D: usize>(grid: &Grid<D>, cells: &[Cell<D>]) -> (Vec<[f64; 3]>, Vec<i64>) {
    let (mut indices, mut points, mut corners) = (FxHashMap::default(), Vec::new(), Vec::new());
    for cell in cells {
        let (lowest, height) = (cell.coordinates(), grid.depth() - cell.level());
        for corner in 0..1_u32 << D {
            let walls: [u32; D] =
                std::array::from_fn(|axis| (lowest[axis] + (corner >> axis & 1)) << height);
            corners.push(*indices.entry(walls).or_insert_with(|| {
                let mut point = [0.0; 3];
                point[..D].copy_from_slice(&grid.cell_bounds(grid.depth(), walls).min);
                points.push(point);
                points.len() as i64 - 1
            }));
        }
    }
    (points, corners)
}

fn write_piece(
    points: usize,
    cells: usize,
    sections: &[(&str, &[Array])],
    mut stream: impl Write,
) -> std::io::Result<()> {
    let order = if cfg!(target_endian = "big") { "BigEndian" } else { "LittleEndian" };
    writeln!(
        stream,
        "<?xml version=\"1.0\"?>\n\
         <VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"{order}\" \
         header_type=\"UInt64\">\n\
         <UnstructuredGrid>\n<Piece NumberOfPoints=\"{points}\" NumberOfCells=\"{cells}\">"
    )?;
    let mut offset = 0;
    for (section, arrays) in sections {
        writeln!(stream, "<{section}>")?;
        for (kind, name, components, bytes) in *arrays {
            writeln!(
                stream,
                "<DataArray type=\"{kind}\" Name=\"{}\" NumberOfComponents=\"{components}\" \
                 format=\"appended\" offset=\"{offset}\"/>",
                escaped(name)
            )?;
            offset += size_of::<u64>() + bytes.len();
        }
        writeln!(stream, "</{section}>")?;
    }
    write!(stream, "</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_")?;
    for (.., bytes) in sections.iter().flat_map(|(_, arrays)| *arrays) {
        stream.write_all(&(bytes.len() as u64).to_ne_bytes())?;
        stream.write_all(bytes)?;
    }
    writeln!(stream, "\n</AppendedData>\n</VTKFile>")?;
    stream.flush()
}

fn escaped(name: &str) -> String {
    name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
