//! Rows to coordinates. Plain rows take a path that looks at each byte once.

use super::layout::{Count, Layout};
use super::number::{coordinate, is_number};
use super::rows::{BLANKS, Row, Rows};
use crate::io::text::{count_line_ends, is_line_end};
use crate::io::{AXIS_NAMES, Error, Result, decimal};

/// The points of some whole rows.
#[derive(Default)]
pub(super) struct Piece {
    pub coordinates: Vec<f64>,
    /// The sum of the count lines among them: a `.pts` file has one for each scan.
    pub promised: usize,
    /// The bytes and the lines that were read.
    pub length: usize,
    pub lines: usize,
}

impl Layout {
    /// Reads `text`. Unless it is the `last`, a row with an open quote is left for the next call.
    pub fn parse(&self, text: &str, last: bool) -> Result<Piece> {
        let last_column = self.columns.iter().copied().max().unwrap_or(0);
        let (mut rows, mut row) = (Rows::new(text, self.separator, last_column), Row::default());
        let axis_in = |column| self.columns.iter().position(|&wanted| wanted == column);
        let axes: Vec<Option<usize>> = (0..self.usual_width).map(axis_in).collect();
        let is_plain = !self.decimal_comma && self.widths.contains(&self.usual_width);
        let (mut piece, mut point) = (Piece::default(), [0.0; 3]);
        piece.coordinates.reserve(text.len() / 4);
        while rows.at < text.len() {
            if is_plain && let Some(next) = self.plain_row(&rows, &axes, &mut point) {
                rows.at = next;
                point[..self.columns.len()].iter().for_each(|&value| piece.coordinates.push(value));
                continue;
            }
            rows.read(&mut row);
            if row.open_quote && !last && row.start > 0 {
                rows.at = row.start;
                break;
            }
            self.add_row(&row, &mut piece).map_err(|cause| Error::at(text, row.start, cause))?;
        }
        (piece.length, piece.lines) = (rows.at, count_line_ends(&text.as_bytes()[..rows.at]));
        Ok(piece)
    }

    /// Reads a row of the usual width with no quotes, comments or odd spellings, and returns where
    /// the next one starts. `axes` has the axis in each column.
    #[inline(always)]
    fn plain_row(
        &self,
        rows: &Rows,
        axes: &[Option<usize>],
        point: &mut [f64; 3],
    ) -> Option<usize> {
        let mut at = rows.after_padding(rows.at);
        for (column, &axis) in axes.iter().enumerate() {
            if let Some(axis) = axis {
                let rest = &rows.text.as_bytes()[at..];
                let (value, length) = decimal::leading(rest)?;
                point[axis] = value;
                at += length;
            } else {
                let is_special = |byte| matches!(byte, b'"' | b'#' | b'%' | b'/');
                let end = rows.seek(at, |byte| rows.ends_cell(byte) || is_special(byte));
                at = (end > at).then_some(end)?;
            }
            let next = rows.after_padding(at);
            at = match self.separator {
                _ if column + 1 == axes.len() => next,
                BLANKS if next > at => next,
                separator if rows.byte(next) == separator => rows.after_padding(next + 1),
                _ => return None,
            };
        }
        is_line_end(rows.byte(at)).then(|| rows.after_line_end(at))
    }

    fn add_row(&self, row: &Row, piece: &mut Piece) -> Result<(), String> {
        if let Some(comment) = row.comment {
            return self.check_comment(comment);
        }
        if row.cells.is_empty() {
            return Ok(());
        }
        if let Some(count) = self.count.and(Count::in_row(row)) {
            piece.promised = piece.promised.saturating_add(count);
            return Ok(());
        }
        for (&column, axis) in self.columns.iter().zip(AXIS_NAMES) {
            let value = coordinate(row.cells.get(column).unwrap_or(&""), self.decimal_comma);
            piece
                .coordinates
                .push(value.map_err(|fault| format!("{axis} (column {}) {fault}", column + 1))?);
        }
        self.check_width(&row.cells)?;
        let mut inner_lines = row.cells.iter().flat_map(|cell| cell.split(['\n', '\r']).skip(1));
        if row.spans_lines && inner_lines.any(|line| self.is_point(line)) {
            return Err("a quote opens here, and takes in a later row of numbers".to_owned());
        }
        Ok(())
    }

    /// A value too few or too many may have moved the coordinates into other columns.
    fn check_width(&self, cells: &[&str]) -> Result<(), String> {
        let (least, most, found) = (*self.widths.start(), *self.widths.end(), cells.len());
        if found < least {
            Err(format!("the row has {found} values, but others have {least}"))
        } else if found > most && (is_number(cells[most]) || self.may_be_shifted(cells)) {
            let advice = match self.separator {
                b',' => "; a comma within a number or a name needs quotes",
                _ => "",
            };
            Err(format!("the row has {found} values, but the table has {most} columns{advice}"))
        } else {
            Ok(())
        }
    }

    /// Whether a row that is too wide has a number where the other rows have their first word.
    fn may_be_shifted(&self, cells: &[&str]) -> bool {
        self.first_word.and_then(|column| cells.get(column)).is_some_and(|cell| is_number(cell))
    }

    /// Where rows start with a name, `#7` may be one.
    fn check_comment(&self, comment: &str) -> Result<(), String> {
        if self.columns.contains(&0) || comment.starts_with(' ') || !self.is_point(comment) {
            return Ok(());
        }
        Err("this could be a comment or a named point; quote the name, or put a space after the \
             comment mark"
            .to_owned())
    }

    fn is_point(&self, line: &str) -> bool {
        let cells = Rows::cells_of(line, self.separator);
        self.columns.iter().all(|&column| cells.get(column).is_some_and(|cell| is_number(cell)))
    }
}
