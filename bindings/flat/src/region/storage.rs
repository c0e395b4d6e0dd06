//! Regions to and from files, text, dense arrays, triangles and pictures.

use super::{Region, Shared, build_options};
use crate::error::invalid;
use crate::files::{self, Noted};
use crate::kinds::{Dim, each, in_dimensions, map};
use crate::threads::{on_pool, run_large};
use crate::{Array, Grid, Picture, Placement, ReadOptions, Result, State};
use bytemuck::checked::try_cast_slice;
use std::path::Path;
use zoctree::io::{self, Format, Model, Role};
use zoctree::{Aabb, Shape as _};

/// The bytes of a dense array, with x running fastest.
#[derive(Clone, Copy, Debug)]
pub enum Cells<'a> {
    /// 0 for empty and 1 for full.
    Mask(&'a [u8]),
    /// 0 for empty, 1 for partial and 2 for full.
    States(&'a [u8]),
}

impl Region {
    /// The cells of a scene, a mesh, a cloud or a stored tree in a file.
    pub fn read(path: &Path, placement: &Placement, options: &ReadOptions) -> Result<Noted<Self>> {
        let mut options = options.clone();
        if let Placement::Grid(grid) = placement {
            options.dimensions.get_or_insert(grid.0.dimensions());
        }
        let has_grid = matches!(placement, Placement::Grid(_));
        on_pool(|| {
            let (model, mut notes) = files::read(path, &options)?;
            let region = map!(model, model => {
                let grid = match &model {
                    Model::Scene(scene) => placement.around(|| Ok(scene.bounds()))?,
                    Model::Points(points) => placement.around(|| Ok(Aabb::around(points)))?,
                    Model::Tree(tree) | Model::UnplacedTree(tree) => {
                        placement.in_place_of(*tree.grid())?
                    }
                };
                if matches!(model, Model::UnplacedTree(_)) && !has_grid {
                    notes.push("the file holds no grid, so the tree lies in the unit cube".into());
                }
                Shared::from(model.into_region(grid, &build_options(None))?)
            });
            Ok((Self(region), notes))
        })
    }

    /// Replaces a file, whose extension picks the format. Where that has two colors, partial cells
    /// become `partial`.
    pub fn write(&self, path: &Path, partial: State) -> Result<Noted<()>> {
        let format = Format::of(path, Role::Tree)?;
        let note = on_pool(|| {
            files::replace(path, |file| {
                Ok(each!(&self.0, region => io::write_region(region, format, partial, file)?))
            })
        })?;
        Ok(((), note.into_iter().collect()))
    }

    /// The region as the bytes of a `.zoct` file.
    pub fn to_zoct(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        zoctree::serially(|| each!(&self.0, region => region.write_zoct(&mut bytes)))?;
        Ok(bytes)
    }

    /// The region in such bytes.
    pub fn from_zoct(bytes: &[u8], dimensions: usize) -> Result<Self> {
        run_large(|| {
            Ok(Self(
                in_dimensions!(dimensions, D => zoctree::Region::<D>::read_zoct(bytes)?.into()),
            ))
        })
    }

    /// DF text: of the outer region or, if `lossless`, with `G` for a partial leaf.
    pub fn to_df(&self, lossless: bool) -> Result<String> {
        run_large(|| {
            Ok(each!(&self.0, region => {
                if lossless { region.to_df_lossless() } else { region.to_df() }
            }))
        })
    }

    /// The region that DF text spells on `grid`.
    pub fn from_df(text: &str, grid: &Grid) -> Result<Self> {
        run_large(|| Ok(Self(map!(grid.0, grid => zoctree::Region::from_df(text, grid)?.into()))))
    }

    /// The state of every finest cell, with x running fastest.
    pub fn to_dense(&self) -> Result<Array> {
        run_large(|| {
            each!(&self.0, region => {
                let shape = vec![region.grid().resolution() as usize; self.dimensions()];
                Ok(Array::from(region.to_dense()?).shaped(shape))
            })
        })
    }

    /// The region of an array that has `size` cells along x, y and z, from the origin of `grid`.
    pub fn from_dense(cells: Cells, size: &[usize], grid: &Grid) -> Result<Self> {
        let size = Vec::from_iter(size.iter().map(|&n| u32::try_from(n).unwrap_or(u32::MAX)));
        let wrong_axes =
            || invalid!("the array has {} axes, but the grid {}", size.len(), grid.0.dimensions());
        run_large(|| {
            Ok(Self(map!(grid.0, grid => {
                let size = size[..].try_into().map_err(|_| wrong_axes())?;
                Shared::from(match cells {
                    Cells::Mask(bytes) => {
                        let mask = try_cast_slice::<_, bool>(bytes);
                        let mask = mask.map_err(|_| invalid!("a mask holds only 0 and 1"))?;
                        zoctree::Region::from_dense(mask, size, grid)?
                    }
                    Cells::States(bytes) => {
                        let states = try_cast_slice::<_, State>(bytes);
                        let states = states.map_err(|_| invalid!("a state is 0, 1 or 2"))?;
                        zoctree::Region::from_dense(states, size, grid)?
                    }
                })
            })))
        })
    }

    /// The vertices and the triangles of the surface of the full and partial cells.
    pub fn surface(&self) -> Result<[Array; 2]> {
        let Dim::Space(octree) = &self.0 else {
            return Err(invalid!("only a region in 3D has a surface of triangles"));
        };
        let (vertices, triangles) = run_large(|| Ok(octree.surface()?))?;
        Ok([vertices.into(), triangles.into()])
    }

    /// The bytes of a PNG picture.
    pub fn to_png(&self, picture: &Picture) -> Result<Vec<u8>> {
        let mut png = Vec::new();
        on_pool(|| Ok(each!(&self.0, region => picture.write_png(region, &mut png, &|_, _| ()))?))?;
        Ok(png)
    }

    /// The bytes of an SVG picture, of a quadtree or a slice.
    pub fn to_svg(&self, picture: &Picture) -> Result<Vec<u8>> {
        let mut svg = Vec::new();
        on_pool(|| Ok(each!(&self.0, region => picture.write_svg(region, &mut svg)?)))?;
        Ok(svg)
    }
}
