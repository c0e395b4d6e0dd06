//! A section as SVG: one path for the squares of each state and level.

use super::paint::{self, BACKGROUND, Color};
use super::section::Section;
use crate::io::Result;
use crate::{Cell, State};
use std::io::{BufWriter, Write};

/// Keeps a file to a few megabytes, which browsers and editors open readily.
const MAX_SQUARES: usize = 200_000;

/// Returns the deepest level shown.
pub(super) fn write<const D: usize>(section: &Section<D>, stream: impl Write) -> Result<u32> {
    let (mut squares, depth) = squares(section);
    // Darker edges go on top.
    squares.sort_by_key(|&(cell, state)| (state, std::cmp::Reverse(cell.level())));
    let (grid, frame) = (section.region.grid(), &section.frame);
    let ([width, height], [right, up]) = (frame.size, section.axes);
    let ([left, top], mut stream) = (frame.position([0.0; 2]), BufWriter::new(stream));
    let size = format!(r#"width="{width}" height="{height}""#);
    writeln!(
        stream,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(stream, r#"<rect {size} fill="{}"/>"#, hex(BACKGROUND))?;
    for alike in squares.chunk_by(|a, b| (a.0.level(), a.1) == (b.0.level(), b.1)) {
        let (level, state) = (alike[0].0.level(), alike[0].1);
        let side = grid.size_at(level) / frame.pixel;
        let fill = hex(paint::fill(state, depth - level));
        let edge = hex(paint::edge(state, depth - level, side));
        write!(stream, r#"<path class="{state} level-{level}" fill="{fill}" stroke="{edge}" d=""#)?;
        for (cell, _) in alike {
            let bounds = cell.bounds(grid);
            let (x, y) =
                ((bounds.min[right] - left) / frame.pixel, (top - bounds.max[up]) / frame.pixel);
            write!(stream, "M{x:.2} {y:.2}h{side:.2}v{side:.2}h-{side:.2}z")?;
        }
        writeln!(stream, r#""/>"#)?;
    }
    writeln!(stream, "</svg>")?;
    stream.flush()?;
    Ok(depth)
}

/// The leaves in the picture, down to the deepest level that fits the budget, and that level.
fn squares<const D: usize>(section: &Section<D>) -> (Vec<(Cell<D>, State)>, u32) {
    let (region, grid, window) = (&section.region, section.region.grid(), section.window());
    let is_leaf = |cell: Cell<D>| {
        region.leaf_at(cell.bounds(grid).center()).is_some_and(|(leaf, _)| leaf == cell)
    };
    // Cells are half open, so a plane in a wall shows only the cells above it.
    let is_seen = |cell: &Cell<D>| {
        let bounds = cell.bounds(grid);
        let inner = grid.cell_at(section.point(section.axes.map(|axis| bounds.center()[axis])));
        let holds = |inner: Cell<D>| {
            inner.key() >> (D as u32 * (grid.depth() - cell.level())) == cell.key()
        };
        bounds.overlaps(&window) && inner.is_some_and(holds)
    };
    let (mut shown, mut cells, mut depth) = (Vec::new(), vec![Cell::ROOT], 0);
    while depth < grid.depth() {
        let (leaves, split): (Vec<_>, Vec<_>) = cells.iter().partition(|&&cell| is_leaf(cell));
        if shown.len() + leaves.len() + 4 * split.len() > MAX_SQUARES {
            break;
        }
        shown.extend(leaves);
        cells = split.into_iter().flat_map(Cell::children).filter(is_seen).collect();
        depth += 1;
    }
    (shown.into_iter().chain(cells).map(|cell| (cell, region.state(cell))).collect(), depth)
}

fn hex(color: Color) -> String {
    let [red, green, blue] = color.map(|channel| channel.round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
