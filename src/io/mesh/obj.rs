//! Wavefront OBJ.

use super::RawMesh;
use super::faces::Faces;
use super::words::Words;
use crate::io::error::quoted;
use crate::io::{Error, Result};
use std::io::Write;

/// Statements that have no bearing on the shape.
const APPEARANCE: [&str; 8] = ["vn", "vt", "vp", "g", "o", "s", "usemtl", "mtllib"];

pub(super) fn read(words: &mut Words, notes: &mut Vec<String>) -> Result<RawMesh> {
    let (mut vertices, mut faces) = (Vec::new(), Faces::default());
    // A face may come before its vertices, so the highest index is checked last.
    let (mut highest, mut highest_line) = (None, 0);
    let (mut first_skipped, mut skipped) = (None, 0);
    while words.seek_word() {
        match words.word() {
            "v" | "V" => {
                vertices.push(words.vertex()?);
                // A weight or a color may follow.
                while words.line_goes_on() {
                    words.number()?;
                }
            }
            "f" | "F" => {
                while words.line_goes_on() {
                    let corner = match words.plain_index() {
                        Some(index) => index - 1,
                        None => corner(words.word(), vertices.len())
                            .map_err(|cause| words.error(cause))?,
                    };
                    if corner as usize >= vertices.len() && Some(corner) > highest {
                        (highest, highest_line) = (Some(corner), words.line());
                    }
                    faces.add_corner(corner);
                }
                faces.close().map_err(|cause| words.error(cause))?;
            }
            word if APPEARANCE.iter().any(|known| word.eq_ignore_ascii_case(known)) => {
                words.skip_line();
            }
            word if is_keyword(word) => {
                if first_skipped.is_none() {
                    first_skipped = Some((quoted(word), words.line()));
                }
                skipped += 1;
                while !words.word().is_empty() {}
            }
            word => {
                let cause = format!("{} is not an OBJ statement", quoted(word));
                return Err(words.error(cause));
            }
        }
    }
    if let Some(highest) = highest.filter(|&index| index as usize >= vertices.len()) {
        let (index, count) = (u64::from(highest) + 1, vertices.len());
        let cause = format!("the face names vertex {index}, but the file has {count}");
        return Err(Error::on_line(highest_line, cause));
    }
    if let Some((word, line)) = first_skipped {
        if vertices.is_empty() {
            return Err(Error::on_line(line, format!("it has {word}, and no OBJ vertices")));
        }
        notes.push(format!(
            "statements that are not vertices or faces were skipped: {skipped}, from {word} on \
             line {line}"
        ));
    }
    Ok(faces.into_mesh(vertices))
}

fn is_keyword(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The vertex, from 0, of a corner such as `7`, `7/2/5` or `-1//3`, after `count` vertices.
#[inline]
fn corner(word: &str, count: usize) -> Result<u32, String> {
    let length = word.bytes().position(|byte| byte == b'/').unwrap_or(word.len());
    let vertex = match word[..length].parse::<i64>() {
        Ok(0) => return Err("the face names vertex 0, but OBJ counts from 1".to_owned()),
        Ok(index @ 1..) => index - 1,
        Ok(back) => count as i64 + back,
        Err(_) => return Err(format!("{} is not the index of a vertex", quoted(word))),
    };
    let missing = |_| format!("the face names vertex {}, but {count} come before", &word[..length]);
    vertex.try_into().map_err(missing)
}

pub(super) fn write(mesh: &RawMesh, stream: &mut impl Write) -> Result<()> {
    for [x, y, z] in &mesh.vertices {
        writeln!(stream, "v {x:?} {y:?} {z:?}")?;
    }
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|index| u64::from(index) + 1);
        writeln!(stream, "f {a} {b} {c}")?;
    }
    Ok(())
}
