//! STL, binary and text.

use super::words::Words;
use super::{NOT_IN_RANGE, RawMesh, bytes_from, is_in_range, peek};
use crate::geometry::vector::{cross, dot, reach, sub};
use crate::io::error::quoted;
use crate::io::{Error, ReadOptions, Result, text};
use std::fs::File;
use std::io::{Read, Write};

/// The bytes of the title, which the count of triangles follows.
const TITLE: usize = 80;
const HEADER: usize = TITLE + 4;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;
/// The records to read at a time.
const BATCH: usize = 1 << 8;

pub(super) fn read(file: File, options: &ReadOptions, notes: &mut Vec<String>) -> Result<RawMesh> {
    let (start, length) = (peek(&file, 2 * HEADER)?, file.metadata()?.len());
    let count = start.get(TITLE..).and_then(<[u8]>::first_chunk).map(|&n| u32::from_le_bytes(n));
    // A binary title may start with `solid` too. Its count has a zero byte, or fits the length.
    let fits = count.is_some_and(|count| binary_length(count) == length);
    let is_binary = fits || text::decode(&start).contains('\0');
    let vertices = match count {
        _ if !is_binary => Words::read(file, options, read_text)?,
        Some(count) => read_binary(bytes_from(file, HEADER)?, length, count, notes)?,
        None => return Err(Error::at_byte(start.len(), "it is cut short within its header")),
    };
    let corners = u32::try_from(vertices.len())
        .map_err(|_| Error::new("it has more than four billion vertices"))?;
    let triangles = (0..corners / 3).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    Ok(RawMesh { vertices, triangles })
}

fn binary_length(count: u32) -> u64 {
    HEADER as u64 + RECORD as u64 * u64::from(count)
}

/// `records` is the rest of a file of `length` bytes.
fn read_binary(
    mut records: impl Read,
    length: u64,
    count: u32,
    notes: &mut Vec<String>,
) -> Result<Vec<[f64; 3]>> {
    let size = (length as usize).saturating_sub(HEADER);
    let (found, spare) = (size / RECORD, size % RECORD);
    if found != count as usize {
        let fault = if found < count as usize { "is cut short" } else { "has extra data" };
        return Err(Error::at_byte(
            binary_length(count).min(length) as usize,
            format!("it {fault}: the header says {count} triangles, and it holds {found}"),
        ));
    }
    if spare > 0 {
        notes.push(format!("bytes after the last triangle were skipped: {spare}"));
    }
    let (mut vertices, mut batch) = (Vec::with_capacity(3 * found), vec![[0; RECORD]; BATCH]);
    for first in (0..found).step_by(BATCH) {
        let batch = &mut batch[..BATCH.min(found - first)];
        records.read_exact(batch.as_flattened_mut())?;
        for record in batch {
            let corners: &[[[u8; 4]; 3]] = bytemuck::cast_slice(&record[12..48]);
            let widen = |x| f64::from(f32::from_le_bytes(x));
            vertices.extend(corners.iter().map(|&[x, y, z]| [widen(x), widen(y), widen(z)]));
        }
        let new = &vertices[3 * first..];
        if !is_in_range(new.as_flattened())
            && let Some(corner) = new.iter().position(|it| !is_in_range(it))
        {
            let index = first + corner / 3;
            let cause = format!("triangle {index} {NOT_IN_RANGE}");
            return Err(Error::at_byte(HEADER + RECORD * index, cause));
        }
    }
    Ok(vertices)
}

fn read_text(words: &mut Words) -> Result<Vec<[f64; 3]>> {
    let mut vertices = Vec::new();
    while words.seek_word() {
        expect(words, "solid")?;
        words.skip_line();
        loop {
            match words.word_anywhere() {
                word if word.eq_ignore_ascii_case("facet") => vertices.extend(facet(words)?),
                word if word.eq_ignore_ascii_case("endsolid") => break,
                word => {
                    let cause = unexpected(word, "`facet` or `endsolid`");
                    return Err(words.error(cause));
                }
            }
        }
        words.skip_line();
    }
    Ok(vertices)
}

fn facet(words: &mut Words) -> Result<[[f64; 3]; 3]> {
    // The order of the corners says what the normal does, and exporters often get it wrong.
    if !(0..5).any(|_| words.word_anywhere().eq_ignore_ascii_case("outer")) {
        return Err(words.error("the facet is cut short, or has no `outer loop`"));
    }
    expect(words, "loop")?;
    let mut corners = [[0.0; 3]; 3];
    for corner in &mut corners {
        expect(words, "vertex")?;
        *corner = words.vertex()?;
    }
    expect(words, "endloop")?;
    expect(words, "endfacet")?;
    Ok(corners)
}

#[inline]
fn expect(words: &mut Words, keyword: &str) -> Result<()> {
    match words.word_anywhere() {
        word if word == keyword || word.eq_ignore_ascii_case(keyword) => Ok(()),
        word => {
            let cause = unexpected(word, &quoted(keyword));
            Err(words.error(cause))
        }
    }
}

#[cold]
fn unexpected(found: &str, wanted: &str) -> String {
    match found {
        "" => format!("it is cut short before {wanted}"),
        _ => format!("it has {}, but needs {wanted}", quoted(found)),
    }
}

pub(super) fn write(mesh: &RawMesh, stream: &mut impl Write) -> Result<()> {
    let count = u32::try_from(mesh.triangles.len())
        .map_err(|_| Error::new("STL holds at most four billion triangles"))?;
    write!(stream, "{:TITLE$}", "zoctree")?;
    stream.write_all(&count.to_le_bytes())?;
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize]);
        let (u, v) = (sub(b, a), sub(c, a));
        let rounding = |corner: [f64; 3]| reach(corner.map(|x| x - f64::from(x as f32)));
        let size = reach(u).max(reach(v));
        if size > 0.0 && [a, b, c].into_iter().any(|corner| rounding(corner) > size / 16.0) {
            return Err(Error::new(
                "STL has too few digits for triangles so small and so far from the origin; \
                 write .ply or .obj",
            ));
        }
        let normal = cross(u, v);
        let length = dot(normal, normal).sqrt().max(f64::MIN_POSITIVE);
        let record = [normal.map(|x| x / length), a, b, c];
        let record = record.map(|vector| vector.map(|x| (x as f32).to_le_bytes()));
        stream.write_all(bytemuck::bytes_of(&record))?;
        stream.write_all(&[0; 2])?;
    }
    Ok(())
}
