use crate::{assert_refused, points};
use std::io::Cursor;

/// Where the header holds the bounds, and the count of versions before 1.4.
const BOUNDS: std::ops::Range<usize> = 179..227;
const OLD_COUNT: std::ops::Range<usize> = 107..111;

fn survey(count: u32) -> Vec<[f64; 3]> {
    (0..count).map(|n| [665_187.0 + f64::from(n) / 1024.0, 5_648_349.5, -2.25]).collect()
}

fn file(minor_version: u8, compressed: bool, count: u32) -> Vec<u8> {
    let mut header = las::Builder::from((1, minor_version));
    let from = |offset| las::Transform { scale: 1.0 / 1024.0, offset };
    header.transforms = las::Vector { x: from(6e5), y: from(5e6), z: from(0.0) };
    header.point_format.is_compressed = compressed;
    let mut file =
        las::Writer::new(Cursor::new(Vec::new()), header.into_header().unwrap()).unwrap();
    for [x, y, z] in survey(count) {
        file.write_point(las::Point { x, y, z, ..Default::default() }).unwrap();
    }
    file.into_inner().unwrap().into_inner()
}

#[test]
fn survey_coordinates_keep_every_digit() {
    assert_eq!(points("a.las", file(2, false, 10)), Ok(survey(10)));
    assert_eq!(points("a.LAZ", file(2, true, 10)), Ok(survey(10)));
    assert_eq!(points("a.las", file(2, false, 0)), Ok(Vec::new()));
}

#[test]
fn a_false_count_is_an_error() {
    let mut short = file(2, false, 9);
    short[OLD_COUNT].copy_from_slice(&10_u32.to_le_bytes());
    assert_refused(points("a.las", short), "cut short: the header says 10 points, and it holds 9");
    let mut short = file(2, true, 9);
    short[OLD_COUNT].fill(0xff);
    assert_refused(points("a.laz", short), "cut short");
}

#[test]
fn version_1_4_needs_neither_the_old_count_nor_bounds() {
    let mut bytes = file(4, false, 3);
    bytes[OLD_COUNT].fill(0);
    bytes[BOUNDS].fill(0);
    assert_eq!(points("a.las", bytes), Ok(survey(3)));
}

#[test]
fn false_sizes_in_laz_are_errors() {
    let sound = file(2, true, 9);
    let start = u32::from_le_bytes(sound[96..100].try_into().unwrap()) as usize;
    let table = u64::from_le_bytes(sound[start..][..8].try_into().unwrap()) as usize;
    // The high bytes of a point's size, of the points in a chunk, and of the count of chunks.
    for at in [start - 3, start - 25, table + 7] {
        let mut bytes = sound.clone();
        bytes[at] = 0x7f;
        assert_refused(points("a.laz", bytes), "has a false size");
    }
}
