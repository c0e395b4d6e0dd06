//! From any model to a region, and from a region to any format.

use super::{Error, Format, Model, Picture, RawMesh, Result};
use super::{write_binvox, write_bt, write_dense_npy, write_vtu};
use crate::{BuildOptions, DfFormat, Grid, Octree, Region, State};
use std::any::Any;
use std::borrow::Cow;
use std::io::Write;

impl<const D: usize> Model<D> {
    /// The model as cells of `grid`. A tree that holds no grid is placed in its cube, and any
    /// other is resampled.
    ///
    /// # Errors
    /// As for [`Region::build_with`].
    pub fn into_region(self, grid: Grid<D>, options: &BuildOptions) -> crate::Result<Region<D>> {
        match self {
            Self::Scene(scene) => Region::build_with(&scene, grid, options),
            Self::Points(points) => Region::from_points(&points, grid),
            Self::Tree(tree) if *tree.grid() == grid => Ok(tree),
            Self::Tree(tree) if tree.grid().bounds() != grid.bounds() => {
                Region::build_with(&tree, grid, options)
            }
            Self::Tree(tree) | Self::UnplacedTree(tree) => tree.placed(grid),
        }
    }
}

/// Writes `region` in any format that has [`Role::Tree`](super::Role::Tree), and returns a note
/// for the user if its cells had to be changed. Pictures are drawn as [`Picture::default`].
///
/// Partial cells become `partial` in DF text, arrays, OctoMap, binvox and surfaces.
///
/// # Errors
/// The format cannot hold the region, or the stream fails.
pub fn write_region<const D: usize>(
    region: &Region<D>,
    format: Format,
    partial: State,
    mut stream: impl Write,
) -> Result<Option<String>> {
    let painted = || match partial {
        State::Full => Cow::Owned(region.outer()),
        State::Empty => Cow::Owned(region.inner()),
        State::Partial => Cow::Borrowed(region),
    };
    let surface = || -> Result<RawMesh> {
        let (vertices, triangles) = octree(&painted())?.surface()?;
        Ok(RawMesh { vertices, triangles })
    };
    match format {
        Format::Binvox | Format::Stl | Format::Obj | Format::Ply if partial == State::Partial => {
            return Err(Error::new("the format has two colors, so it cannot keep partial cells"));
        }
        Format::Df => {
            match partial {
                // Text is painted black as it is written, which saves a copy of the tree.
                State::Full => region.write_df(&mut stream, DfFormat::Text)?,
                _ => painted().write_df(&mut stream, DfFormat::LosslessText)?,
            }
            writeln!(stream)?;
        }
        Format::Zoct => region.write_zoct(stream)?,
        Format::PackedDf => region.write_df(stream, DfFormat::Packed)?,
        Format::Vtu => write_vtu(region, &[], stream)?,
        Format::Npy => write_dense_npy(&painted(), stream)?,
        Format::Binvox => write_binvox(octree(&painted())?, stream)?,
        Format::Stl => surface()?.write_stl(stream)?,
        Format::Obj => surface()?.write_obj(stream)?,
        Format::Ply => surface()?.write_ply(stream)?,
        Format::Png => Picture::default().write_png(region, stream, &|_, _| ())?,
        Format::Svg => {
            let depth = Picture::default().write_svg(region, stream)?;
            return Ok(
                (depth < region.leaf_depth()).then(|| format!("drawn down to depth {depth}"))
            );
        }
        Format::Bt => {
            return Ok(write_bt(octree(&painted())?, partial, stream)?.map(|cell| {
                format!(
                    "resampled onto OctoMap's grid, which is centered on 0,0,0, with cells of {}",
                    cell as f32
                )
            }));
        }
        other => return Err(Error::new(format!("a tree has no {other:?} form"))),
    }
    Ok(None)
}

fn octree<const D: usize>(region: &Region<D>) -> Result<&Octree> {
    (region as &dyn Any).downcast_ref().ok_or_else(|| Error::new("the format holds only 3D solids"))
}
