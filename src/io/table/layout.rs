//! Where a table's points are. Whatever is skipped or assumed here goes into the notes.

use super::header::Header;
use super::number::{is_number, may_be_thousands};
use super::rows::{BLANKS, Row, Rows, SEPARATORS};
use super::sample::{Sample, numbers_in};
use crate::io::error::quoted;
use crate::io::text::line_at;
use crate::io::{AXIS_NAMES, Error, ReadOptions, Result};
use std::ops::RangeInclusive;

pub(super) struct Layout {
    /// The offset of the first point's row.
    pub start: usize,
    pub separator: u8,
    pub decimal_comma: bool,
    /// The column of each axis, from 0.
    pub columns: Vec<usize>,
    /// The numbers of cells that leave no doubt about which is which. Words may follow them.
    pub widths: RangeInclusive<usize>,
    /// The number of cells that most rows have.
    pub usual_width: usize,
    /// The first column after the coordinates in which a typical row has no number.
    pub first_word: Option<usize>,
    pub count: Option<Count>,
}

/// A line that says how many points follow.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub points: usize,
    line: usize,
}

impl Count {
    pub fn in_row(row: &Row) -> Option<usize> {
        if let [only] = row.cells[..] { only.parse().ok() } else { None }
    }

    pub fn mismatch(self, promised: usize, found: usize) -> Error {
        let advice =
            if found < promised { "it is cut short" } else { "correct or remove the count" };
        let cause = format!("the count says {promised} points, but the file has {found}; {advice}");
        Error::on_line(self.line, cause)
    }
}

/// A table's first rows, parted into those above the points and the points.
struct Survey<'a> {
    text: &'a str,
    sample: &'a Sample<'a>,
    typical: &'a Row<'a>,
    header: Option<(&'a Row<'a>, Header)>,
    above: &'a [Row<'a>],
    points: &'a [Row<'a>],
}

impl Layout {
    /// The layout of the table that starts with `text`; `None` if that has no row of points.
    pub fn of(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Option<Self>> {
        let sample = Sample::of(text);
        let Some(survey) = Survey::new(text, &sample) else {
            return check_empty(text, &sample).map(|()| None);
        };
        let count = survey.skip_preamble(notes);
        let columns = match &options.columns[..] {
            [] => survey.columns(notes)?,
            given => given.iter().map(|column| column - 1).collect(),
        };
        Ok(Some(Self {
            start: survey.points[0].start,
            separator: sample.separator,
            decimal_comma: options.decimal_comma || survey.has_decimal_commas(&columns)?,
            widths: survey.widths(&columns),
            usual_width: survey.typical.cells.len(),
            first_word: survey.first_word(&columns),
            columns,
            count,
        }))
    }
}

/// A file with no row of numbers is an empty table only if it has nothing else.
fn check_empty(text: &str, sample: &Sample) -> Result<()> {
    let is_data = |row: &&Row| {
        let split_by = |separator| Rows::new(&text[row.start..], separator, usize::MAX).next();
        let is_header = SEPARATORS.into_iter().any(|separator| {
            split_by(separator).is_some_and(|row| Header::of(&row, separator).is_some())
        });
        row.comment.is_none() && !is_header && Count::in_row(row) != Some(0)
    };
    let Some(row) = sample.rows.iter().find(is_data) else { return Ok(()) };
    let cause = if text.contains('\0') {
        "it is not text, or is UTF-16 with no byte-order mark".to_owned()
    } else {
        format!("expected a row of two or three numbers, found {}", first_line(&text[row.start..]))
    };
    Err(Error::at(text, row.start, cause))
}

fn first_line(text: &str) -> String {
    quoted(text.split(['\n', '\r']).next().unwrap_or(text).trim())
}

impl<'a> Survey<'a> {
    fn new(text: &'a str, sample: &'a Sample<'a>) -> Option<Self> {
        let (typical, rows) = (sample.typical_row()?, &sample.rows[..]);
        let (width, numbers) = (typical.cells.len(), numbers_in(typical).min(3));
        let is_sound = |row: &Row| numbers_in(row) >= numbers && row.cells.len() == width;
        let first_sound = rows.iter().position(is_sound)?;
        // A sentence may mention x and y too, but is seldom as wide as the rows.
        let header_in = |(index, row): (usize, &'a Row)| {
            let header = Header::of(row, sample.separator)?;
            let is_prose = row.comment.is_some() || sample.separator == BLANKS;
            let is_title = header.width() != width && is_prose && !header.starts_with_axis();
            (!is_title && (row.comment.is_none() || header.width() == width))
                .then_some((index, header))
        };
        let header = rows[..first_sound].iter().enumerate().rev().find_map(header_in);

        // A row that may be a damaged point counts as a point, so that it is refused.
        let is_preamble = |row: &Row| {
            let is_word = |cell: &&str| cell.contains(char::is_alphabetic) && !is_number(cell);
            let is_title =
                header.is_none() && row.cells.len() != width && row.cells.iter().any(is_word);
            let found = numbers_in(row);
            found == 0 || Count::in_row(row).is_some() || (is_title && found < numbers)
        };
        let from = header.as_ref().map_or(0, |(index, _)| index + 1);
        let (above, points) =
            rows.split_at(from + rows[from..].iter().position(|row| !is_preamble(row))?);
        let header = header.map(|(index, header)| (&rows[index], header));
        Some(Self { text, sample, typical, header, above, points })
    }

    /// Notes the lines above the points, and returns the count among them.
    fn skip_preamble(&self, notes: &mut Vec<String>) -> Option<Count> {
        let header = self.header.as_ref().map(|(row, _)| row.start);
        let (mut count, mut skipped) = (None, Vec::new());
        for row in
            self.above.iter().filter(|row| row.comment.is_none() && Some(row.start) != header)
        {
            match Count::in_row(row) {
                Some(points) if count.is_none() => {
                    count = Some(Count { points, line: line_at(self.text, row.start) });
                }
                _ => skipped.push(row.start),
            }
        }
        if let Some((&first, others)) = skipped.split_first() {
            let (line, words) = (line_at(self.text, first), first_line(&self.text[first..]));
            let more = match others.len() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            notes.push(format!("skipped line {line} ({words}){more} above the points"));
        }
        count
    }

    fn columns(&self, notes: &mut Vec<String>) -> Result<Vec<usize>> {
        let (columns, obvious) = match &self.header {
            Some((row, header)) => {
                let columns = header.columns().map_err(|cause| self.error(row, cause))?;
                let flat_by_name = columns.len() == 2 && numbers_in(self.typical) > 2;
                let obvious = header.is_literal(&columns) && !flat_by_name;
                (columns, obvious)
            }
            None => {
                let columns = self.first_numbers()?;
                let obvious = columns.iter().copied().eq(0..columns.len());
                (columns, obvious)
            }
        };
        if !obvious {
            let numbers: Vec<_> = columns.iter().map(|column| (column + 1).to_string()).collect();
            let (axes, numbers) = (AXIS_NAMES[..columns.len()].join(", "), numbers.join(", "));
            notes.push(format!("read {axes} from columns {numbers}; --columns picks others"));
        }
        Ok(columns)
    }

    /// With no names to go by, the coordinates are the first numbers after any labels.
    fn first_numbers(&self) -> Result<Vec<usize>> {
        const ADVICE: &str = "name the coordinates x, y, z in a header, or give --columns";
        let cells = &self.typical.cells;
        let filled = (0..cells.len()).filter(|&column| !cells[column].is_empty());
        let is_label =
            |&column: &usize| !is_number(cells[column]) && !cells[column].starts_with(['(', '[']);
        let mut columns: Vec<usize> = filled.skip_while(is_label).take(3).collect();
        if numbers_in(self.typical) == 2
            && columns.len() == 3
            && cells[columns[2]].starts_with(char::is_alphabetic)
        {
            columns.pop();
        }
        let names =
            self.above.iter().rfind(|row| row.comment.is_none() && row.cells.len() == cells.len());
        let has_choice = numbers_in(self.typical) > 3;
        match names {
            Some(row) if has_choice && self.sample.separator != BLANKS => {
                Err(self.error(row, format!("no columns are called x and y; {ADVICE}")))
            }
            _ if has_choice && self.sample.counts_rows(columns[0]) => {
                let cause =
                    format!("column {} could be x or a row number; {ADVICE}", columns[0] + 1);
                Err(self.error(&self.points[0], cause))
            }
            _ => Ok(columns),
        }
    }

    fn has_decimal_commas(&self, columns: &[usize]) -> Result<bool> {
        let cells = self.points.iter().flat_map(|row| {
            columns.iter().filter_map(move |&column| Some((row, *row.cells.get(column)?)))
        });
        let mut with_comma = cells.filter(|(_, cell)| cell.contains(',') && is_number(cell));
        let Some((row, cell)) = with_comma.clone().next() else { return Ok(false) };
        // Semicolons are what spreadsheets use where the comma is the decimal mark.
        if self.sample.separator == b';' || with_comma.any(|(_, cell)| !may_be_thousands(cell)) {
            return Ok(true);
        }
        let advice = "give --decimal-comma, or remove the thousands separators";
        let cause =
            format!("the comma in {} could mark decimals or thousands; {advice}", quoted(cell));
        Err(self.error(row, cause))
    }

    fn widths(&self, columns: &[usize]) -> RangeInclusive<usize> {
        let (cells, needed) =
            (&self.typical.cells, columns.iter().max().map_or(0, |last| last + 1));
        let numeric = cells.iter().rposition(|cell| is_number(cell)).map_or(0, |last| last + 1);
        let named = self.header.as_ref().map(|(_, header)| header.width());
        match named {
            // Spreadsheets leave out empty cells at the end of a row.
            Some(named) if self.sample.separator != BLANKS => needed..=named.max(needed),
            Some(named) => numeric.max(needed)..=named.max(needed),
            None => numeric.max(needed)..=numeric.max(needed),
        }
    }

    fn first_word(&self, columns: &[usize]) -> Option<usize> {
        let cells = &self.typical.cells;
        (*columns.iter().max()?..cells.len()).find(|&column| !is_number(cells[column]))
    }

    fn error(&self, row: &Row, cause: String) -> Error {
        Error::at(self.text, row.start, cause)
    }
}
