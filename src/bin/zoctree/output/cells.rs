//! The formats that have no color for partial cells, unless a rule gives them one.

use super::Rule;
use crate::report;
use crate::source::Tree;
use anyhow::{Context, Result, bail};
use std::any::Any;
use std::borrow::Cow;
use std::io::Write;
use zoctree::io::{self, Format, RawMesh};
use zoctree::{DfFormat, Octree, Region, State};

pub const CENTERS_NEED_A_SCENE: &str =
    "--rule centers needs a scene or a mesh: cells alone have no shape to sample";

pub fn takes_a_rule(format: Format) -> bool {
    matches!(format, Format::Df | Format::Npy) || needs_an_octree(format)
}

pub fn needs_an_octree(format: Format) -> bool {
    format == Format::Bt || has_two_colors(format)
}

/// Whether even [`Rule::Lossless`] has no third color to use.
pub fn has_two_colors(format: Format) -> bool {
    matches!(format, Format::Binvox | Format::Stl | Format::Obj | Format::Ply)
}

/// Returns a note if the cells had to be changed.
pub fn write<const D: usize>(
    tree: &Tree<D>,
    format: Format,
    rule: Rule,
    file: &mut impl Write,
) -> Result<Option<String>> {
    // DF text is painted black as it is written, which saves a copy of the tree.
    let is_classic = format == Format::Df && rule == Rule::Outer;
    let region = if is_classic { Cow::Borrowed(tree.region()) } else { painted(tree, rule)? };
    match format {
        Format::Df => {
            let form = if is_classic { DfFormat::Text } else { DfFormat::LosslessText };
            region.write_df(&mut *file, form)?;
            writeln!(file)?;
        }
        Format::Npy => io::write_dense_npy(&region, file)?,
        Format::Binvox => io::write_binvox(octree(&region)?, file)?,
        Format::Stl => surface(&region)?.write_stl(file)?,
        Format::Obj => surface(&region)?.write_obj(file)?,
        Format::Ply => surface(&region)?.write_ply(file)?,
        Format::Bt => return write_bt(octree(&region)?, rule, file),
        other => bail!("a tree has no {other:?} form"),
    }
    Ok(None)
}

fn painted<const D: usize>(tree: &Tree<D>, rule: Rule) -> Result<Cow<'_, Region<D>>> {
    Ok(match rule {
        Rule::Outer => Cow::Owned(tree.region().outer()),
        Rule::Inner => Cow::Owned(tree.region().inner()),
        Rule::Centers => Cow::Owned(tree.solid().context(CENTERS_NEED_A_SCENE)?.sample_centers()?),
        Rule::Lossless => Cow::Borrowed(tree.region()),
    })
}

fn write_bt(tree: &Octree, rule: Rule, file: &mut impl Write) -> Result<Option<String>> {
    // Resampling makes partial cells anew.
    let partial = match rule {
        Rule::Outer | Rule::Centers => State::Full,
        Rule::Inner => State::Empty,
        Rule::Lossless => State::Partial,
    };
    let resampled = io::write_bt(tree, partial, file)?.map(report::rounded);
    Ok(resampled.map(|cell| {
        format!("resampled onto OctoMap's grid, which is centered on 0,0,0, with cells of {cell}")
    }))
}

fn surface<const D: usize>(region: &Region<D>) -> Result<RawMesh> {
    let (vertices, triangles) = octree(region)?.surface()?;
    Ok(RawMesh { vertices, triangles })
}

fn octree<const D: usize>(region: &Region<D>) -> Result<&Octree> {
    (region as &dyn Any).downcast_ref().context("the format holds only 3D solids")
}
