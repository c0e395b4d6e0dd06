//! The first rows of a table, split by the separator that suits them best.

use super::number::{is_number, value};
use super::rows::{BLANKS, Row, Rows, SEPARATORS};
use std::cmp::Reverse;

/// The rows with numbers that a layout is drawn from.
const ROWS: usize = 500;

pub(super) struct Sample<'a> {
    pub separator: u8,
    /// Comments too, but no empty rows.
    pub rows: Vec<Row<'a>>,
}

impl<'a> Sample<'a> {
    pub fn of(text: &'a str) -> Self {
        // Among equals the last wins. Tabs beat blanks, because they can hold an empty cell.
        let present = |&mark: &u8| mark == BLANKS || text.as_bytes().contains(&mark);
        let length = Self::length(text);
        let separators = SEPARATORS.into_iter().filter(present);
        let samples = separators.map(|separator| {
            let rows = Rows::new(text, separator, 1).take_while(|row| row.start < length);
            let rows = rows.filter(|row| !row.cells.is_empty() || row.comment.is_some());
            Self { separator, rows: rows.collect() }
        });
        samples.max_by_key(Self::merit).expect("blanks are always tried")
    }

    /// The rows with two numbers or more.
    pub fn numeric_rows(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| numbers_in(row) >= 2)
    }

    /// A row of the commonest width, with as many numbers as any such row has.
    pub fn typical_row(&self) -> Option<&Row<'a>> {
        let widths: Vec<usize> = self.numeric_rows().map(|row| row.cells.len()).collect();
        let alike = |row: &Row| widths.iter().filter(|&&width| width == row.cells.len()).count();
        self.numeric_rows().max_by_key(|row| (alike(row), numbers_in(row)))
    }

    /// Whether `column` goes up by one from row to row, beside a column with fractions.
    pub fn counts_rows(&self, column: usize) -> bool {
        let values = |column: usize| -> Vec<f64> {
            self.numeric_rows().filter_map(|row| value(row.cells.get(column)?)).collect()
        };
        let (counter, next) = (values(column), values(column + 1));
        let counts =
            counter.windows(2).all(|pair| pair[0].fract() == 0.0 && pair[1] == pair[0] + 1.0);
        let varies = next.iter().any(|value| value.fract() != 0.0 && *value != next[0]);
        counter.len() >= 3 && counts && varies
    }

    /// The bytes up to the end of the last line that the sample needs.
    fn length(text: &str) -> usize {
        let (mut length, mut wanted) = (0, ROWS);
        for line in text.split_inclusive(['\n', '\r']) {
            let has_digit = line.bytes().any(|byte| byte.is_ascii_digit());
            wanted -= usize::from(has_digit && !line.starts_with(['#', '/', '%']));
            length += line.len();
            if wanted == 0 {
                break;
            }
        }
        length
    }

    /// The right separator finds numbers in the most rows, and leaves the fewest other cells.
    fn merit(&self) -> (usize, Reverse<usize>, usize) {
        let widths = || self.numeric_rows().map(|row| row.cells.len());
        let has_gap = |row: &Row| row.cells.contains(&"");
        // Tabs that only align columns leave rows of different widths.
        if self.separator == b'\t'
            && widths().min() != widths().max()
            && self.numeric_rows().any(has_gap)
        {
            return Default::default();
        }
        let cells = || self.numeric_rows().flat_map(|row| &row.cells);
        // A cell such as `5 2` or `5;2` is the mark of a row that was split at its decimal commas.
        let torn = |cell: &str| {
            let mut parts = cell.split([' ', '\t', ';', '|', ',']).filter(|part| !part.is_empty());
            !is_number(cell) && parts.clone().count() > 1 && parts.all(is_number)
        };
        let torn_rows =
            self.numeric_rows().filter(|row| row.cells.iter().take(3).any(|cell| torn(cell)));
        let words = cells().filter(|cell| !cell.is_empty() && !is_number(cell)).count();
        (2 * widths().count() - torn_rows.count(), Reverse(words), cells().count())
    }
}

pub(super) fn numbers_in(row: &Row) -> usize {
    row.cells.iter().filter(|cell| is_number(cell)).count()
}
