//! The linear depth-first (DF) forms of a tree, as specified in `docs/formats.md`.

mod input;
mod packed;
mod parse;
mod read_text;
mod write_text;

use super::Region;
use crate::{Grid, Result};
use input::Input;
use std::io::{Read, Write};

/// A way to write a tree depth first. None holds the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DfFormat {
    /// The classic text of `(`, `B` and `W`, which shows [`Region::outer`].
    Text,
    /// Text with `G` for a partial leaf.
    LosslessText,
    /// Two bits for each cell, as in the body of an OctoMap `.bt` file. Lossless.
    Packed,
}

impl<const D: usize> Region<D> {
    /// The classic DF text, which shows [`outer`](Self::outer): `(` opens a cell's children, `B`
    /// is a full leaf and `W` an empty one.
    pub fn to_df(&self) -> String {
        write_text::to_string(self, false)
    }

    /// DF text with `G` for a partial leaf.
    pub fn to_df_lossless(&self) -> String {
        write_text::to_string(self, true)
    }

    /// The tree of DF text on `grid`. The text may have `G`, either letter case, white space, and
    /// closing brackets.
    ///
    /// # Errors
    /// The text is not one whole tree, or is deeper than the grid. The error has the position.
    pub fn from_df(text: &str, grid: Grid<D>) -> Result<Self> {
        Self::read_df(text.as_bytes(), DfFormat::Text, grid)
    }

    /// Writes the tree to a stream in one pass, through a small buffer.
    ///
    /// # Errors
    /// The stream fails.
    pub fn write_df(&self, mut stream: impl Write, format: DfFormat) -> Result<()> {
        match format {
            DfFormat::Text => write_text::write(self, false, &mut stream)?,
            DfFormat::LosslessText => write_text::write(self, true, &mut stream)?,
            DfFormat::Packed => packed::write(self, &mut stream)?,
        }
        Ok(stream.flush()?)
    }

    /// Reads a stream to its end in one pass. Either text format reads both.
    ///
    /// # Errors
    /// The data is not one whole tree or is deeper than the grid, or the stream fails.
    pub fn read_df(mut stream: impl Read, format: DfFormat, grid: Grid<D>) -> Result<Self> {
        let input = Input::new(&mut stream);
        match format {
            DfFormat::Packed => parse::parse(packed::Reader::new(input), grid),
            _ => parse::parse(read_text::Reader::new(input), grid),
        }
    }
}
