//! The one table of extensions.

use super::error::{Error, Result, quoted};
use Role::{Input, Mesh, Neighbors, Points, States, Tree};
use std::path::Path;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Shapes, in TOML.
    Scene,
    /// A tree with its grid.
    Zoct,
    /// DF text.
    Df,
    /// DF at two bits a cell.
    PackedDf,
    /// A NumPy array.
    Npy,
    /// Text with a row for each point.
    Table,
    /// Triangles, binary or as text.
    Stl,
    /// Wavefront polygons.
    Obj,
    /// Polygons or points, binary or as text.
    Ply,
    /// LiDAR points, plain or compressed.
    Las,
    /// An OctoMap occupancy map.
    Bt,
    /// Runs of voxels.
    Binvox,
    /// A VTK unstructured grid.
    Vtu,
    /// A raster picture.
    Png,
    /// A vector picture.
    Svg,
}

/// What a file is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// To read anything.
    Input,
    /// To read points.
    Points,
    /// To read vertices and triangles.
    Mesh,
    /// To store or draw a tree.
    Tree,
    /// To write a state for each point.
    States,
    /// To write pairs of neighbors.
    Neighbors,
}

const EXTENSIONS: &[(&str, Format, &[Role])] = &[
    ("toml", Format::Scene, &[Input]),
    ("zoct", Format::Zoct, &[Input, Tree]),
    ("df", Format::Df, &[Input, Tree]),
    ("dfp", Format::PackedDf, &[Input, Tree]),
    ("npy", Format::Npy, &[Input, Points, Tree, States, Neighbors]),
    ("csv", Format::Table, &[Input, Points, States, Neighbors]),
    ("tsv", Format::Table, &[Input, Points]),
    ("txt", Format::Table, &[Input, Points]),
    ("xyz", Format::Table, &[Input, Points]),
    ("pts", Format::Table, &[Input, Points]),
    ("asc", Format::Table, &[Input, Points]),
    ("dat", Format::Table, &[Input, Points]),
    ("las", Format::Las, &[Input, Points]),
    ("laz", Format::Las, &[Input, Points]),
    ("stl", Format::Stl, &[Input, Points, Mesh, Tree]),
    ("obj", Format::Obj, &[Input, Points, Mesh, Tree]),
    ("ply", Format::Ply, &[Input, Points, Mesh, Tree]),
    ("bt", Format::Bt, &[Input, Tree]),
    ("binvox", Format::Binvox, &[Input, Tree]),
    ("vtu", Format::Vtu, &[Tree]),
    ("png", Format::Png, &[Tree]),
    ("svg", Format::Svg, &[Tree]),
];

impl Format {
    /// The format that the extension of `path` names, in either letter case.
    ///
    /// # Errors
    /// No format with that extension has `role`. The error lists those that do.
    pub fn of(path: &Path, role: Role) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let known = || EXTENSIONS.iter().filter(|(_, _, roles)| roles.contains(&role));
        if let Some(&(_, format, _)) = known().find(|row| extension.eq_ignore_ascii_case(row.0)) {
            return Ok(format);
        }
        let action = match role {
            Input => "read",
            Points => "read points from",
            Mesh => "read a mesh from",
            Tree => "write a tree to",
            States => "write the states of points to",
            Neighbors => "write neighbors to",
        };
        let file = match &*extension {
            "" => "a file with no extension".to_owned(),
            other => format!("a {} file", quoted(&format!(".{other}"))),
        };
        let list: Vec<_> = known().map(|row| format!(".{}", row.0)).collect();
        let cause = format!("cannot {action} {file}; the known extensions are {}", list.join(", "));
        Err(Error::new(cause).in_file(path))
    }
}
