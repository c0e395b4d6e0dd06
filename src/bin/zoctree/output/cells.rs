//! The formats that have no color for partial cells, unless a rule gives them one.

use super::Rule;
use crate::source::Tree;
use anyhow::{Context, Result};
use std::io::Write;
use zoctree::State;
use zoctree::io::{self, Format};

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
    let sampled;
    let (region, partial) = match rule {
        Rule::Outer => (tree.region(), State::Full),
        Rule::Inner => (tree.region(), State::Empty),
        Rule::Lossless => (tree.region(), State::Partial),
        Rule::Centers => {
            sampled = tree.solid().context(CENTERS_NEED_A_SCENE)?.sample_centers()?;
            (&sampled, State::Full)
        }
    };
    Ok(io::write_region(region, format, partial, file)?)
}
