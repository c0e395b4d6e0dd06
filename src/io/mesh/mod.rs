//! Meshes as their files list them: nothing is welded, dropped or turned.

mod faces;
mod obj;
mod ply;
mod solid;
mod stl;
mod words;

use super::{Error, Format, ReadOptions, Result, Role};
use crate::geometry::real::Float;
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use words::Words;

/// The vertices and triangles of an STL, OBJ or PLY file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawMesh {
    /// Positions in the file's order. STL has three for each triangle.
    pub vertices: Vec<[f64; 3]>,
    /// Indices of vertices, counterclockwise from outside if the file is sound.
    pub triangles: Vec<[u32; 3]>,
}

/// Reads an STL, OBJ or PLY file, and the reader's [notes](super::Loaded::notes). Polygons are
/// divided into triangles.
///
/// # Errors
/// The extension is another, or the file is unreadable or malformed.
pub fn read_mesh(path: impl AsRef<Path>, options: &ReadOptions) -> Result<(RawMesh, Vec<String>)> {
    let (path, mut notes) = (path.as_ref(), Vec::new());
    let format = Format::of(path, Role::Mesh)?;
    let file = File::open(path).map_err(Error::from);
    let mesh = file.and_then(|file| read(format, file, options, &mut notes));
    Ok((mesh.map_err(|error| error.in_file(path))?, notes))
}

pub(super) fn read(
    format: Format,
    file: File,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawMesh> {
    let mesh = match format {
        Format::Stl => stl::read(file, options, notes)?,
        Format::Obj => Words::read(file, options, |words| obj::read(words, notes))?,
        _ => ply::read(file, options)?,
    };
    if mesh.vertices.is_empty() {
        notes.push("it holds no vertices".to_owned());
    }
    Ok(mesh)
}

impl RawMesh {
    /// Writes binary STL.
    ///
    /// # Errors
    /// As for [`write_ply`](Self::write_ply), or the format's `f32` would distort a triangle.
    pub fn write_stl(&self, stream: impl Write) -> Result<()> {
        self.write(stream, stl::write)
    }

    /// Writes OBJ, with the fewest digits that read back exactly.
    ///
    /// # Errors
    /// As for [`write_ply`](Self::write_ply).
    pub fn write_obj(&self, stream: impl Write) -> Result<()> {
        self.write(stream, obj::write)
    }

    /// Writes binary PLY, with `f64` coordinates.
    ///
    /// # Errors
    /// A coordinate or an index is out of range, or the stream fails.
    pub fn write_ply(&self, stream: impl Write) -> Result<()> {
        self.write(stream, ply::write)
    }

    fn write<W: Write>(
        &self,
        stream: W,
        write: fn(&Self, &mut BufWriter<W>) -> Result<()>,
    ) -> Result<()> {
        if let Some(vertex) = self.vertices.iter().position(|vertex| !is_in_range(vertex)) {
            return Err(Error::new(format!("vertex {vertex} {NOT_IN_RANGE}")));
        }
        let is_missing = |&index: &u32| index as usize >= self.vertices.len();
        if let Some(bad) = self.triangles.iter().position(|face| face.iter().any(is_missing)) {
            return Err(Error::new(format!("triangle {bad} names a vertex that does not exist")));
        }
        let mut stream = BufWriter::with_capacity(1 << 16, stream);
        write(self, &mut stream)?;
        Ok(stream.flush()?)
    }

    /// The vertices as a cloud. The repeats in STL come from the format, so they are left out.
    pub(super) fn into_points(mut self, format: Format) -> Vec<[f64; 3]> {
        if format == Format::Stl {
            let mut seen = HashSet::new();
            // Adding zero makes -0 and 0 the same.
            self.vertices.retain(|vertex| seen.insert(vertex.map(|x| (x + 0.0).to_bits())));
        }
        self.vertices
    }
}

/// The first `length` bytes of `file`, which stays at its start.
fn peek(mut file: &File, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(length as u64).read_to_end(&mut bytes)?;
    file.rewind()?;
    Ok(bytes)
}

/// A buffered stream of `file` from the byte `start`.
fn bytes_from(mut file: File, start: usize) -> Result<BufReader<File>> {
    file.seek(SeekFrom::Start(start as u64))?;
    Ok(BufReader::with_capacity(1 << 16, file))
}

const NOT_IN_RANGE: &str = "has a coordinate that is not a finite number within 1e150";

/// With no early exit, this is vectorized.
#[inline]
fn is_in_range(coordinates: &[f64]) -> bool {
    coordinates.iter().fold(true, |all, value| all & value.in_range())
}
