//! DF files, which say neither their depth nor their dimension.

use super::error::quoted;
use super::{Content, Error, Model, ReadOptions, Result};
use crate::{DfFormat, Grid, Region};
use std::io::Read;

pub(super) fn read_text(text: &str, options: &ReadOptions) -> Result<Content> {
    read(text.as_bytes(), DfFormat::Text, options, |position, cause| {
        let before = text.get(..position).unwrap_or(text);
        let column = before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count() + 1;
        // The parser sees bytes, so it cannot show a character outside ASCII.
        let cause = match text[before.len()..].chars().next().filter(|c| !c.is_ascii()) {
            Some(other) => format!("{} is not `(`, `B`, `W` or `G`", quoted(&other.to_string())),
            None => cause,
        };
        Error::at(text, position, format!("column {column}: {cause}"))
    })
}

pub(super) fn read_packed(mut stream: impl Read, options: &ReadOptions) -> Result<Content> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    read(&bytes, DfFormat::Packed, options, Error::at_byte)
}

fn read(
    data: &[u8],
    format: DfFormat,
    options: &ReadOptions,
    locate: impl Fn(usize, String) -> Error,
) -> Result<Content> {
    let plane = || parse(data, format).map(Content::Plane);
    let space = || parse(data, format).map(Content::Space);
    let outcome = match options.dimensions {
        Some(2) => plane(),
        Some(_) => space(),
        None => match (plane(), space()) {
            (Ok(_), Ok(_)) => {
                return Err(Error::new(
                    "it is both a quadtree and an octree; give --dimensions 2 or --dimensions 3",
                ));
            }
            (Ok(content), _) | (_, Ok(content)) => Ok(content),
            // The reading that got further is the one that was meant.
            (Err(flat), Err(solid)) => {
                Err(std::cmp::max_by_key(flat, solid, |error| match error {
                    crate::Error::Df { position, .. } => *position,
                    _ => u64::MAX,
                }))
            }
        },
    };
    outcome.map_err(|error| match error {
        crate::Error::Df { position, cause } => locate(position as usize, cause),
        other => other.into(),
    })
}

fn parse<const D: usize>(data: &[u8], format: DfFormat) -> crate::Result<Model<D>> {
    let deepest = Region::read_df(data, format, Grid::new([0.0; D], 1.0, Grid::<D>::MAX_DEPTH)?)?;
    Ok(Model::UnplacedTree(deepest.coarsen(deepest.leaf_depth())?))
}
