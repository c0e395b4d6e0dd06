//! Points as text. The first rows decide a [`Layout`], and every row must then fit it.

mod header;
mod layout;
pub(super) mod number;
mod parse;
mod rows;
mod sample;

use super::text::{TextStream, count_line_ends};
use super::{AXIS_NAMES, Content, ReadOptions, Result};
use crate::State;
use crate::error::require_length;
use layout::Layout;
use rayon::prelude::*;
use std::fs::File;
use std::io::{BufWriter, Write};

/// The bytes in one job.
const PIECE: usize = 1 << 15;

/// Writes a header, then each point's coordinates and `empty`, `partial` or `full`. Coordinates
/// have the fewest digits that read back exactly.
///
/// # Errors
/// The slices differ in length, or the stream fails.
pub fn write_states_csv<const D: usize>(
    points: &[[f64; D]],
    states: &[State],
    stream: impl Write,
) -> Result<()> {
    require_length("the array of states", states.len(), points.len())?;
    let mut stream = BufWriter::with_capacity(PIECE, stream);
    writeln!(stream, "{},state", AXIS_NAMES[..D].join(","))?;
    for (point, state) in points.iter().zip(states) {
        point.iter().try_for_each(|value| write!(stream, "{value:?},"))?;
        writeln!(stream, "{state}")?;
    }
    Ok(stream.flush()?)
}

pub(super) fn read(file: File, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Content> {
    let length = file.metadata()?.len() as usize;
    let mut stream = TextStream::new(file);
    let (mut text, mut last) = stream.advance(0)?;
    let mut layout = Layout::of(text, options, notes)?;
    while layout.is_none() && !last {
        notes.clear();
        (text, last) = stream.advance(0)?;
        layout = Layout::of(text, options, notes)?;
    }
    let Some(layout) = layout else {
        notes.push("it holds no points".to_owned());
        return Ok(Content::points(Vec::new(), options.dimensions_of_nothing()));
    };

    let (mut coordinates, mut promised) =
        (Vec::new(), layout.count.map_or(0, |count| count.points));
    let (mut used, mut lines) = (layout.start, count_line_ends(&text.as_bytes()[..layout.start]));
    loop {
        let parse = |piece| layout.parse(piece, last);
        for piece in pieces(&text[used..]).into_par_iter().map(parse).collect::<Vec<_>>() {
            let piece = piece.map_err(|error| error.below(lines))?;
            if coordinates.is_empty() {
                // Growing would copy, so take the first rows as typical. A wrong guess is harmless.
                let pieces = length / piece.length.max(1);
                let _ = coordinates.try_reserve(piece.coordinates.len() * (pieces + pieces / 8));
            }
            coordinates.extend_from_slice(&piece.coordinates);
            promised = promised.saturating_add(piece.promised);
            (used, lines) = (used + piece.length, lines + piece.lines);
        }
        if last {
            break;
        }
        (text, last) = stream.advance(std::mem::take(&mut used))?;
    }

    let found = coordinates.len() / layout.columns.len();
    match layout.count {
        Some(count) if promised != found => Err(count.mismatch(promised, found)),
        _ => Ok(Content::points(coordinates, layout.columns.len())),
    }
}

/// Divides `text` between rows. Where there are quotes, a line end may lie within a row.
fn pieces(mut text: &str) -> Vec<&str> {
    // With no early exit, the search is vectorized.
    let divisible = text.bytes().fold(true, |none, byte| none & (byte != b'"'));
    let mut pieces = Vec::new();
    while divisible && let Some(end) = text.bytes().skip(PIECE).position(|byte| byte == b'\n') {
        let (piece, rest) = text.split_at(PIECE + end + 1);
        pieces.push(piece);
        text = rest;
    }
    pieces.push(text);
    pieces
}
