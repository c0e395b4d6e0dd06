//! Numbers as people and their programs spell them.

use crate::geometry::real::Float;
use crate::io::error::quoted;

/// The value of a cell with either decimal mark. It may be NaN or infinite.
pub(in crate::io) fn value(cell: &str) -> Option<f64> {
    if let Ok(value) = fast_float2::parse(cell) {
        return Some(value);
    }
    let (mut plain, mut length) = ([0; 64], 0);
    for character in cell.chars() {
        *plain.get_mut(length)? = match character {
            // In `1, 2` the comma is no decimal mark.
            ',' if !cell.ends_with(',') => b'.',
            '\u{2212}' => b'-',
            // Fortran's exponent.
            'D' | 'd' => b'e',
            other => other.try_into().ok()?,
        };
        length += 1;
    }
    fast_float2::parse(&plain[..length]).ok()
}

pub(super) fn is_number(cell: &str) -> bool {
    value(cell).is_some()
}

/// Whether the comma in `cell` could mark thousands, as in `12,345`.
pub(in crate::io) fn may_be_thousands(cell: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(high, low)| {
        (1..=3).contains(&high.len()) && !high.starts_with('0') && low.len() == 3 && digits(low)
    })
}

/// The coordinate in `cell`, or the words that say why there is none.
pub(super) fn coordinate(cell: &str, decimal_comma: bool) -> Result<f64, String> {
    let fault = match value(cell) {
        _ if cell.is_empty() => return Err("is empty".to_owned()),
        Some(_) if decimal_comma && cell.contains('.') => {
            "has a point, but the file has decimal commas; use one decimal mark and no thousands \
             separators"
        }
        Some(_) if !decimal_comma && cell.contains(',') => {
            "has a comma, but the first rows have none; if all decimal marks are commas, give \
             --decimal-comma"
        }
        Some(value) if value.in_range() => return Ok(value),
        Some(_) => "is not a finite number within 1e150",
        None if is_number(&cell.replace([',', '.', '\'', ' ', '\u{a0}', '\u{202f}'], "")) => {
            "is not one plain number; write it with no thousands separators"
        }
        None => "is not a number",
    };
    Err(format!("is {}, which {fault}", quoted(cell)))
}
