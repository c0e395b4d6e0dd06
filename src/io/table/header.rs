//! Finding the coordinates among the names of columns.

use super::number::is_number;
use super::rows::{BLANKS, Row, Rows};
use crate::io::AXIS_NAMES;

/// Other names of each axis.
const ALIASES: [&[&str]; 3] = [
    &["easting", "east", "longitude", "lon", "px", "posx", "xpos", "points:0"],
    &["northing", "north", "latitude", "lat", "py", "posy", "ypos", "points:1"],
    &["elevation", "elev", "altitude", "alt", "height", "pz", "posz", "zpos", "points:2"],
];

pub(super) struct Header {
    /// In lower case, without units.
    names: Vec<String>,
}

impl Header {
    /// The header that `row` is, if it names x and y. It may be a comment, as `# columns: x y z`.
    pub fn of(row: &Row, separator: u8) -> Option<Self> {
        let (cells, separator) = match row.comment {
            None => (row.cells.clone(), separator),
            Some(text) => {
                let text = text.rsplit(": ").next().unwrap_or(text).trim_start_matches(['#', ' ']);
                // Comments are typed, and need not follow the rows' separator.
                let is_used = |mark: &u8| *mark != BLANKS && text.as_bytes().contains(mark);
                let separator = [separator, b','].into_iter().find(is_used).unwrap_or(BLANKS);
                (Rows::cells_of(text, separator), separator)
            }
        };
        let is_unit = |cell: &str| separator == BLANKS && cell.starts_with(['(', '[']);
        let name = |cell: &str| cell.split(['(', '[']).next().unwrap_or(cell).trim().to_lowercase();
        let names = cells.iter().filter(|cell| !is_unit(cell)).map(|cell| name(cell)).collect();
        let header = Self { names };
        let is_data = cells.iter().filter(|cell| is_number(cell)).count() * 2 >= cells.len();
        (!is_data && (0..2).all(|axis| !header.candidates(axis).is_empty())).then_some(header)
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The columns of x, y, and z if there is one.
    pub fn columns(&self) -> Result<Vec<usize>, String> {
        let column = |axis: usize| match self.candidates(axis)[..] {
            [] => None,
            [only] => Some(Ok(only)),
            [first, second, ..] => Some(Err(format!(
                "columns {} and {} could both be {}; choose with --columns",
                first + 1,
                second + 1,
                AXIS_NAMES[axis]
            ))),
        };
        let columns: Vec<usize> = (0..3).filter_map(column).collect::<Result<_, _>>()?;
        if (1..columns.len()).any(|axis| columns[..axis].contains(&columns[axis])) {
            return Err("one column names several axes; choose with --columns".to_owned());
        }
        Ok(columns)
    }

    pub fn starts_with_axis(&self) -> bool {
        AXIS_NAMES.contains(&self.names[0].as_str())
    }

    /// Whether each of `columns` is called just x, y or z.
    pub fn is_literal(&self, columns: &[usize]) -> bool {
        columns.iter().zip(AXIS_NAMES).all(|(&column, axis)| self.names[column] == axis)
    }

    /// The columns that name `axis` best: as `x`, else as `easting`, else as `pos_x` or `x/m`.
    fn candidates(&self, axis: usize) -> Vec<usize> {
        let has_word = |name: &str| {
            let mut words = name.split(|c: char| !c.is_alphanumeric());
            words.any(|word| word == AXIS_NAMES[axis] || ALIASES[axis].contains(&word))
        };
        let rank = |name: &String| {
            [name == AXIS_NAMES[axis], ALIASES[axis].contains(&name.as_str()), has_word(name)]
        };
        let best = self.names.iter().map(rank).max().filter(|best| best.contains(&true));
        (0..self.width()).filter(|&column| Some(rank(&self.names[column])) == best).collect()
    }
}
