//! LAS and LAZ, as the `las` and `laz` crates write them.

use crate::{assert_refused, points, with_file};
use las::point::Format;
use laz::record::FieldCompressor;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::io::Cursor;
use zoctree::io::{self, ReadOptions};

/// Where the header holds the bounds, and the count of versions before 1.4.
const BOUNDS: std::ops::Range<usize> = 179..227;
const OLD_COUNT: std::ops::Range<usize> = 107..111;

/// Point formats with one code for all fields, and with a layer for each.
const INTERLEAVED: u8 = 3;
const LAYERED: u8 = 8;

fn survey(count: u32) -> Vec<[f64; 3]> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut near = |center| center + f64::from(random.random_range(0..999)) / 1024.0;
    (0..count).map(|_| [665_187.0, 5_648_349.5, -2.25].map(&mut near)).collect()
}

/// Six clocks that take turns, and whose steps stall, jump and run backward.
fn times() -> impl Iterator<Item = f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let (mut clocks, mut current) = ([1e3, 2e3, 3e3, 4e3, 5e3, 6e3], 0);
    std::iter::repeat_with(move || {
        match random.random_range(0..30) {
            0 => current = random.random_range(0..clocks.len()),
            1..4 => {}
            4..10 => clocks[current] += 1e-9 * f64::from(random.random_range(-15..15)),
            10..16 => clocks[current] += 1e-9 * f64::from(random.random_range(-100..700)),
            _ => clocks[current] += 1e-9,
        }
        clocks[current]
    })
}

fn file(minor_version: u8, compressed: bool, count: u32) -> Vec<u8> {
    write(minor_version, Format { is_compressed: compressed, ..Default::default() }, count)
}

fn with_extra_bytes(format: u8, is_compressed: bool, count: u32) -> Vec<u8> {
    let format = Format::new(format).unwrap();
    write(4, Format { is_compressed, extra_bytes: 2, ..format }, count)
}

fn write(minor_version: u8, format: Format, count: u32) -> Vec<u8> {
    let mut header = las::Builder::from((1, minor_version));
    let from = |offset| las::Transform { scale: 1.0 / 1024.0, offset };
    header.transforms = las::Vector { x: from(6e5), y: from(5e6), z: from(0.0) };
    header.point_format = format;
    let mut file =
        las::Writer::new(Cursor::new(Vec::new()), header.into_header().unwrap()).unwrap();
    let mut times = times();
    for (index, [x, y, z]) in survey(count).into_iter().enumerate() {
        let point = las::Point {
            gps_time: times.next().filter(|_| format.has_gps_time),
            color: format.has_color.then_some(las::Color::new(index as u16, 2, 3)),
            nir: format.has_nir.then_some(index as u16),
            waveform: format.has_waveform.then(Default::default),
            extra_bytes: vec![index as u8; format.extra_bytes.into()],
            ..Default::default()
        };
        file.write_point(las::Point { x, y, z, ..point }).unwrap();
    }
    file.into_inner().unwrap().into_inner()
}

/// Where the points start, with the offset of the table of chunks in LAZ.
fn start_of(file: &[u8]) -> usize {
    u32::from_le_bytes(file[96..100].try_into().unwrap()) as usize
}

fn table_of(file: &[u8]) -> usize {
    u64::from_le_bytes(file[start_of(file)..][..8].try_into().unwrap()) as usize
}

#[test]
fn survey_coordinates_keep_every_digit() {
    assert_eq!(points("a.las", file(2, false, 10)), Ok(survey(10)));
    assert_eq!(points("a.LAZ", file(2, true, 10)), Ok(survey(10)));
    assert_eq!(points("a.las", file(2, false, 0)), Ok(Vec::new()));
}

#[test]
fn every_point_format_gives_the_same_points() {
    for format in 0..=10 {
        for (compressed, count) in [(false, 20), (true, 0), (true, 1), (true, 20)] {
            let found = points("a.laz", with_extra_bytes(format, compressed, count));
            assert_eq!(found, Ok(survey(count)), "format {format}");
        }
    }
}

#[test]
fn chunks_of_any_size_are_joined_in_order() {
    for format in [INTERLEAVED, LAYERED] {
        for count in [50_000, 100_001] {
            assert!(points("a.laz", with_extra_bytes(format, true, count)) == Ok(survey(count)));
        }
        // The scheme is the last record before the points.
        let (plain, sound) =
            (with_extra_bytes(format, false, 300), with_extra_bytes(format, true, 300));
        let scheme = laz::LazVlrBuilder::default().with_point_format(format, 2).unwrap();
        let (scheme, mut record) = (scheme.with_variable_chunk_size().build(), Vec::new());
        scheme.write_to(&mut record).unwrap();
        let mut file = Cursor::new([&sound[..start_of(&sound) - record.len()], &record].concat());
        file.set_position(start_of(&sound) as u64);
        let (size, mut rest) = (scheme.items_size() as usize, &plain[start_of(&plain)..]);
        let mut writer = laz::LasZipCompressor::new(file, scheme).unwrap();
        for count in 1..=24 {
            writer.compress_many(rest.split_off(..count * size).unwrap()).unwrap();
            writer.finish_current_chunk().unwrap();
        }
        writer.done().unwrap();
        assert_eq!(points("a.laz", writer.into_inner().into_inner()), Ok(survey(300)));
    }
}

#[test]
fn a_false_count_is_an_error() {
    let mut short = file(2, false, 9);
    short[OLD_COUNT].copy_from_slice(&10_u32.to_le_bytes());
    assert_refused(points("a.las", short), "cut short: the header says 10 points, and it holds 9");
    let mut short = file(2, true, 9);
    short[OLD_COUNT].fill(0xff);
    assert_refused(points("a.laz", short), "cut short");
    for (held, said, words) in [
        (9, 10_u32, "it ends before its last point"),
        (9, 8, "it goes on after its last point"),
        (50_001, 50_000, "it holds more than the header's 50000 points"),
    ] {
        let mut bytes = file(2, true, held);
        bytes[OLD_COUNT].copy_from_slice(&said.to_le_bytes());
        assert_refused(points("a.laz", bytes), words);
    }
    let mut layered = with_extra_bytes(LAYERED, true, 9);
    layered[OLD_COUNT].copy_from_slice(&8_u32.to_le_bytes());
    assert_refused(points("a.laz", layered), "it says that it holds 9");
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
    let (start, table) = (start_of(&sound), table_of(&sound));
    // The high bytes of a point's size, of the points in a chunk, and of the count of chunks.
    for at in [start - 3, start - 25, table + 7] {
        let mut bytes = sound.clone();
        bytes[at] = 0x7f;
        assert_refused(points("a.laz", bytes), "has a false size");
    }
}

#[test]
fn damage_within_a_chunk_is_nearly_always_reported() {
    // Allocations are counted on one thread only.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for format in [INTERLEAVED, LAYERED] {
        let sound = with_extra_bytes(format, true, 100);
        let (mut reported, mut missed) = (0, 0);
        for at in start_of(&sound) + 8..table_of(&sound) - 4 {
            for damage in [&[sound[at] ^ 0x10][..], &[0; 4], &[0xff; 4]] {
                let mut bytes = sound.clone();
                bytes[at..][..damage.len()].copy_from_slice(damage);
                let read = |path: &_| io::read_points::<3>(path, &ReadOptions::default());
                let count = || match with_file("a.laz", &bytes, read) {
                    Ok((found, notes)) if notes.is_empty() => {
                        missed += u32::from(found != survey(100))
                    }
                    Ok(_) => reported += 1,
                    Err(error) => {
                        assert!(error.contains("the chunk of points 1 to 100"), "{error}");
                        reported += 1;
                    }
                };
                let memory = pool.install(|| allocation_counter::measure(count));
                assert!(memory.bytes_max < 1 << 23, "format {format}, byte {at}");
            }
        }
        println!("format {format}: {reported} reported, {missed} missed");
        assert!(missed * 20 < reported);
    }
}

#[test]
fn endless_switches_between_clocks_do_not_overflow_the_stack() {
    let sound = write(2, Format { is_compressed: true, ..Format::new(1).unwrap() }, 2);
    let (start, record) = (start_of(&sound), [0; 20]);
    let (mut fields, mut chunk) = (laz::las::v2::LasPoint0Compressor::default(), Vec::new());
    fields.compress_first(&mut chunk, &record).unwrap();
    chunk.extend(0_f64.to_le_bytes());
    let mut encoder = laz::encoders::ArithmeticEncoder::new(chunk);
    fields.compress_with(&mut encoder, &record).unwrap();
    let mut symbols = laz::models::ArithmeticModelBuilder::new(6).build();
    (0..1_000_000).for_each(|_| encoder.encode_symbol(&mut symbols, 3).unwrap());
    encoder.done().unwrap();
    let chunk = encoder.into_inner();

    let table_at = (start + 8 + chunk.len()) as u64;
    let mut file = [&sound[..start], &table_at.to_le_bytes(), &chunk].concat();
    let mut table = laz::laszip::ChunkTable::default();
    table.push(laz::laszip::ChunkTableEntry { point_count: 2, byte_count: chunk.len() as u64 });
    let scheme = laz::LazVlrBuilder::default().with_point_format(1, 0).unwrap().build();
    table.write_to(&mut file, &scheme).unwrap();
    assert_refused(points("a.laz", file), "its code is not valid");
}
