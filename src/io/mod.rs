//! Files: scenes, meshes, points and volumes in; surfaces, volumes, pictures and states out.
//!
//! A file's extension picks its [`Format`]. The formats are specified in `docs/formats.md`.
//!
//! ```
//! use zoctree::io::{self, Content, Model, Picture, ReadOptions};
//! use zoctree::{Grid, Octree, Shape};
//!
//! let file = io::read("examples/scenes/part.toml", &ReadOptions::default())?;
//! if let Content::Space(Model::Scene(scene)) = file.content {
//!     let tree = Octree::build(&scene, Grid::around(scene.bounds(), 5)?)?;
//!     let mut png = Vec::new();
//!     Picture { size: [160, 120], ..Picture::default() }.write_png(&tree, &mut png, &|_, _| ())?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decimal;
mod df;
mod error;
mod format;
mod las;
mod mesh;
mod npy;
mod picture;
mod region;
mod scene;
mod table;
mod text;
mod volume;
mod zoct;

pub use error::{Error, Result};
pub use format::{Format, Role};
pub use mesh::{RawMesh, read_mesh};
pub use npy::write_states_npy;
pub use picture::{Cut, Picture, Slice};
pub use region::write_region;
pub use table::write_states_csv;
pub use volume::binvox::write_binvox;
pub use volume::dense::write_dense_npy;
pub use volume::octomap::write_bt;
pub use volume::vtu::{write_leaves_vtu, write_vtu};

use crate::{Mesh, Region, Scene, Shape};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use volume::{binvox, octomap};

/// What a file describes.
#[derive(Clone, Debug)]
pub enum Model<const D: usize> {
    /// Shapes, or a mesh.
    Scene(Scene<D>),
    /// Points in the file's order, all finite and in range.
    Points(Vec<[f64; D]>),
    /// A tree with its grid.
    Tree(Region<D>),
    /// A tree from a file that holds no grid: in the unit cube, at the least depth that holds it.
    UnplacedTree(Region<D>),
}

/// A [`Model`] in the dimension that its file turned out to have.
#[derive(Clone, Debug)]
pub enum Content {
    /// Two dimensions.
    Plane(Model<2>),
    /// Three dimensions.
    Space(Model<3>),
}

/// A file that has been read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// What it holds.
    pub content: Content,
    /// The mesh of a mesh file. The content is then a scene of it alone.
    pub mesh: Option<Mesh>,
    /// The other files that were read: the meshes that a scene names.
    pub named_files: Vec<PathBuf>,
    /// What the reader skipped or assumed, as sentences for the user.
    pub notes: Vec<String>,
}

/// Answers to what a file may leave open. Errors name them as the program's options.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// 2 or 3. It settles a file that could be either, and a file of the other kind is an error.
    pub dimensions: Option<usize>,
    /// The columns that hold x, y and perhaps z, counted from 1; empty to find them in the file.
    pub columns: Vec<usize>,
    /// Whether `1,234` in text is certainly a number between 1 and 2.
    pub decimal_comma: bool,
    /// Whether only points will do. A mesh then gives its vertices, and cells are an error.
    pub points_only: bool,
    /// Whether each mesh stands for its [surface alone](Mesh::surface_only).
    pub surface_only: bool,
    /// Whether the unknown space of an OctoMap is partial, rather than empty.
    pub unknown_as_partial: bool,
}

/// Reads a file of any format that has [`Role::Input`].
///
/// # Errors
/// The extension is unknown, or the file is unreadable, malformed or ambiguous.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    let path = path.as_ref();
    let format = Format::of(path, if options.points_only { Role::Points } else { Role::Input })?;
    read_as(format, path, options).map_err(|error| error.in_file(path))
}

/// Reads a file of points that have `D` coordinates, and the reader's [notes](Loaded::notes). A
/// mesh gives its vertices.
///
/// # Errors
/// As for [`read`], or the file holds something else.
pub fn read_points<const D: usize>(
    path: impl AsRef<Path>,
    options: &ReadOptions,
) -> Result<(Vec<[f64; D]>, Vec<String>)> {
    let options = ReadOptions { dimensions: Some(D), points_only: true, ..options.clone() };
    let Loaded { content, notes, .. } = read(path, &options)?;
    let coordinates = match content {
        Content::Plane(Model::Points(points)) => points.into_flattened(),
        Content::Space(Model::Points(points)) => points.into_flattened(),
        _ => unreachable!("only points were asked for"),
    };
    Ok((into_points(coordinates), notes))
}

fn read_as(format: Format, path: &Path, options: &ReadOptions) -> Result<Loaded> {
    options.check()?;
    let (file, mut mesh, mut notes) = (File::open(path)?, None, Vec::new());
    let mut named_files = Vec::new();
    let content = match format {
        Format::Scene => {
            scene::read(&text::read_all(file)?, path, options, &mut notes, &mut named_files)?
        }
        Format::Zoct => zoct::read(file)?,
        Format::Df => df::read_text(&text::read_all(file)?, options)?,
        Format::PackedDf => df::read_packed(file, options)?,
        Format::Npy => npy::read(file, options, &mut notes)?,
        // Entering the pool once saves waking it for each block.
        Format::Table => rayon::scope(|_| table::read(file, options, &mut notes))?,
        Format::Las => {
            Content::Space(Model::Points(rayon::scope(|_| las::read(file, &mut notes))?))
        }
        Format::Stl | Format::Obj | Format::Ply => {
            let raw = mesh::read(format, file, options, &mut notes)?;
            if options.points_only || raw.triangles.is_empty() {
                Content::Space(Model::Points(raw.into_points(format)))
            } else {
                let mesh = mesh.insert(raw.to_shape(options, &mut notes)?);
                Content::Space(Model::Scene(mesh.clone().into_scene()))
            }
        }
        Format::Bt => {
            Content::Space(Model::Tree(octomap::read(&fs::read(path)?, options, &mut notes)?))
        }
        Format::Binvox => Content::Space(Model::Tree(binvox::read(&fs::read(path)?)?)),
        Format::Vtu | Format::Png | Format::Svg => unreachable!("it is not an input format"),
    };
    let found = if matches!(content, Content::Plane(_)) { 2 } else { 3 };
    match options.dimensions {
        Some(wanted) if wanted != found => {
            Err(Error::new(format!("it is {found}D, but {wanted}D is needed")))
        }
        _ => Ok(Loaded { content, mesh, named_files, notes }),
    }
}

impl ReadOptions {
    fn check(&self) -> Result<()> {
        let columns = &self.columns;
        let distinct = (0..columns.len()).all(|n| !columns[..n].contains(&columns[n]));
        if !matches!(self.dimensions, None | Some(2 | 3)) {
            Err(Error::new("--dimensions must be 2 or 3"))
        } else if !matches!(columns.len(), 0 | 2 | 3) || columns.contains(&0) || !distinct {
            Err(Error::new("--columns needs two or three different columns, counted from 1"))
        } else {
            Ok(())
        }
    }

    /// The dimension of a file with nothing in it.
    fn dimensions_of_nothing(&self) -> usize {
        self.dimensions.unwrap_or(3)
    }
}

impl Content {
    fn points(coordinates: Vec<f64>, dimensions: usize) -> Self {
        match dimensions {
            2 => Self::Plane(Model::Points(into_points(coordinates))),
            _ => Self::Space(Model::Points(into_points(coordinates))),
        }
    }
}

/// Regroups in place, which needs the capacity to be a whole number of points too.
fn into_points<const D: usize>(coordinates: Vec<f64>) -> Vec<[f64; D]> {
    bytemuck::cast_vec(coordinates.into_boxed_slice().into_vec())
}

const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];
