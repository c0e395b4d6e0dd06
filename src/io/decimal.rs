//! Decimal numbers at the start of some text, correctly rounded.

use crate::geometry::real::Float;

const POWERS: [i64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// The number that `text` starts with and its length, if it is in range for a coordinate.
#[inline(always)]
pub(super) fn leading(text: &[u8]) -> Option<(f64, usize)> {
    match text.first_chunk().and_then(short) {
        None => fast_float2::parse_partial::<f64, _>(text).ok().filter(|it| it.0.in_range()),
        found => found,
    }
}

/// The value and the length of the digits that `text` starts with, if there are one to eight.
#[inline(always)]
pub(super) fn leading_digits(text: &[u8]) -> Option<(u32, usize)> {
    let length = first(non_digits(text.first_chunk()?));
    Some((value(text, length).filter(|_| length > 0)?, length))
}

/// A number of under 16 bytes, with at most eight digits on each side of the point. Its digits
/// and their power of ten are exact in `f64`, so one division rounds correctly.
///
/// No branch depends on the sign or on a length, and the end comes from one load, so the next
/// number need not wait for this one's value.
#[inline(always)]
fn short(text: &[u8; 32]) -> Option<(f64, usize)> {
    let sign = usize::from(text[0] == b'-');
    let marks = non_digits(text.first_chunk()?) ^ (sign as u128) << 7;
    let point = first(marks);
    let (start, end) = match text[point] {
        b'.' => (point + 1, first(marks & marks.wrapping_sub(1))),
        _ => (point, point),
    };
    if point == sign || end >= 16 || matches!(text[end], b'e' | b'E') {
        return None;
    }
    let (whole, fraction) =
        (value(&text[sign..], point - sign)?, value(&text[start..], end - start)?);
    let scale = POWERS[end - start];
    // The divisor takes the sign, so that -0 keeps it.
    let divisor = scale * (1 - 2 * sign as i64);
    Some(((i64::from(whole) * scale + i64::from(fraction)) as f64 / divisor as f64, end))
}

/// The high bit of each byte that is not a digit. It is exact up to the first that is not ASCII.
#[inline(always)]
fn non_digits(text: &[u8; 16]) -> u128 {
    let each = |byte| u128::from_le_bytes([byte; 16]);
    let values = u128::from_le_bytes(*text) ^ each(b'0');
    (values | values.wrapping_add(each(0x80 - 10))) & each(0x80)
}

/// The position of the first marked byte, or 16.
#[inline(always)]
fn first(marks: u128) -> usize {
    marks.trailing_zeros() as usize / 8
}

/// The value of the `count` digits that `text` starts with, if there are at most eight.
#[inline(always)]
fn value(text: &[u8], count: usize) -> Option<u32> {
    let padding = 8 * 8_usize.checked_sub(count)? as u32;
    // The shift leaves leading zeros. Each product then joins neighbors: digits, pairs, fours.
    let ones =
        u64::from_le_bytes(*text.first_chunk()?).unbounded_shl(padding) & 0x0f0f_0f0f_0f0f_0f0f;
    let pairs = (ones.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(1 + (10_000 << 32)) >> 32) as u32)
}
