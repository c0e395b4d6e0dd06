//! PLY. `ply-rs-bw` reads the header. The rows are read here, as that crate refuses `.5` and
//! empty lines, and ignores a row's extra values.

mod body;

use super::faces::Faces;
use super::words::Words;
use super::{NOT_IN_RANGE, RawMesh, bytes_from, is_in_range, peek};
use crate::io::error::quoted;
use crate::io::{AXIS_NAMES, Error, ReadOptions, Result, text};
use body::{Binary, Body};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{DefaultElement, ElementDef, Encoding, Header, PropertyType};
use std::fs::File;
use std::io::Write;

/// The most bytes in a header.
const MAX_HEADER: usize = 1 << 18;
/// What ends a triangle strip: -1, in a signed or an unsigned list.
const STRIP_ENDS: [f64; 2] = [-1.0, u32::MAX as f64];

/// What a property is wanted for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Axis(usize),
    Corners,
    Strips,
    Nothing,
}

pub(super) fn read(file: File, options: &ReadOptions) -> Result<RawMesh> {
    let bytes = peek(&file, MAX_HEADER)?;
    let at = binary_start(&bytes).unwrap_or(bytes.len());
    let header = header(&text::decode(&bytes[..at]))?;
    if header.encoding == Encoding::Ascii {
        return Words::read(file, options, |words| {
            while words.seek_word() && !words.word().eq_ignore_ascii_case("end_header") {
                words.skip_line();
            }
            read_rows(&header, words)
        });
    }
    let big_endian = header.encoding == Encoding::BinaryBigEndian;
    read_rows(&header, &mut Binary { stream: bytes_from(file, at)?, at, big_endian })
}

/// Where the header's last line ends, if it is in ASCII.
fn binary_start(bytes: &[u8]) -> Option<usize> {
    const LAST_LINE: &[u8] = b"\nend_header";
    let last = 1 + bytes.windows(LAST_LINE.len()).position(|window| window == LAST_LINE)?;
    Some(last + 1 + bytes[last..].iter().position(|&byte| byte == b'\n')?)
}

/// The header that `text` starts with.
fn header(text: &str) -> Result<Header> {
    // The parser takes only lower case, no empty lines, and no names such as `scalar_Dip_(deg)`.
    let (mut plain, mut starts, mut length) = (String::new(), Vec::new(), 0);
    for line in text.split_inclusive(['\n', '\r']) {
        let (start, words) = (length, line.trim().to_ascii_lowercase());
        length += line.len();
        if words.is_empty() {
            continue;
        }
        let is_odd = |c: char| !c.is_ascii_alphanumeric() && !c.is_ascii_whitespace();
        plain += &if words.starts_with("property") { words.replace(is_odd, "_") } else { words };
        plain.push('\n');
        starts.push(start);
        if plain.ends_with("\nend_header\n") || !plain.starts_with("ply\n") {
            break;
        }
    }
    let header = Parser::<DefaultElement>::new().read_ply_header(&mut plain.as_bytes());
    header.map_err(|error| {
        let Some(&start) = error.line().and_then(|line| starts.get(line.checked_sub(1)?)) else {
            return Error::at(
                text,
                length,
                "the PLY header is cut short, is over 256 KiB or has no `format`",
            );
        };
        let line = text[start..].split(['\n', '\r']).next().unwrap_or_default();
        Error::at(text, start, format!("{} is not valid here in a PLY header", quoted(line)))
    })
}

fn read_rows(header: &Header, body: &mut impl Body) -> Result<RawMesh> {
    let vertex_count = header.elements.get("vertex").map_or(0, |element| element.count);
    let (mut vertices, mut faces) = (Vec::new(), Faces::default());
    for element in header.elements.values().filter(|element| element.count > 0) {
        let (name, count, columns) = (element.name.as_str(), element.count, columns(element)?);
        for row in 0..count {
            let mut vertex = [0.0; 3];
            let mut read_row = || {
                body.start_row()?;
                for &(kind, purpose) in &columns {
                    match (kind, purpose) {
                        (PropertyType::Scalar(kind), Purpose::Axis(axis)) => {
                            vertex[axis] = body.value(kind)?;
                        }
                        (PropertyType::Scalar(kind), _) => body.skip(kind)?,
                        (PropertyType::List(length, kind), _) => {
                            let length = body.value(length)?;
                            for _ in 0..body.whole_number(length)? {
                                if purpose == Purpose::Nothing {
                                    body.skip(kind)?;
                                    continue;
                                }
                                let value = body.value(kind)?;
                                if purpose == Purpose::Strips && STRIP_ENDS.contains(&value) {
                                    faces.close_strip().map_err(|cause| body.error(cause))?;
                                } else {
                                    faces.add_corner(body.index(value, vertex_count)?);
                                }
                            }
                        }
                    }
                }
                match name {
                    "vertex" if is_in_range(&vertex) => vertices.push(vertex),
                    "vertex" => return Err(body.error(format!("it {NOT_IN_RANGE}"))),
                    "face" => faces.close().map_err(|cause| body.error(cause))?,
                    "tristrips" => faces.close_strip().map_err(|cause| body.error(cause))?,
                    _ => {}
                }
                body.end_row()
            };
            read_row().map_err(|error| {
                let cause = format!("{name} {} of {count}: {}", row + 1, error.cause);
                Error { cause, ..error }
            })?;
        }
    }
    if body.goes_on() {
        return Err(body.error("it has more rows than its header says"));
    }
    Ok(faces.into_mesh(vertices))
}

/// Each property's type and purpose. There is at least one, so every row uses up input.
fn columns(element: &ElementDef) -> Result<Vec<(&PropertyType, Purpose)>> {
    let purpose = |name: &str, kind: &PropertyType| match (element.name.as_str(), name, kind) {
        ("vertex", _, PropertyType::Scalar(_)) => {
            AXIS_NAMES.iter().position(|&axis| axis == name).map_or(Purpose::Nothing, Purpose::Axis)
        }
        ("face", "vertex_indices" | "vertex_index", PropertyType::List(..)) => Purpose::Corners,
        ("tristrips", "vertex_indices" | "vertex_index", PropertyType::List(..)) => Purpose::Strips,
        _ => Purpose::Nothing,
    };
    let properties = element.properties.values();
    let columns: Vec<_> =
        properties.map(|it| (&it.data_type, purpose(&it.name, &it.data_type))).collect();
    let used = columns.iter().filter(|(_, purpose)| *purpose != Purpose::Nothing).count();
    let needed = match element.name.as_str() {
        "vertex" if used != 3 => "the properties x, y and z",
        "face" | "tristrips" if used != 1 => "one list named `vertex_indices`",
        _ if columns.is_empty() => "a property",
        _ => return Ok(columns),
    };
    Err(Error::new(format!("the element {} needs {needed}", quoted(&element.name))))
}

pub(super) fn write(mesh: &RawMesh, stream: &mut impl Write) -> Result<()> {
    let (vertices, faces) = (mesh.vertices.len(), mesh.triangles.len());
    write!(
        stream,
        "ply\nformat binary_little_endian 1.0\n\
         element vertex {vertices}\nproperty double x\nproperty double y\nproperty double z\n\
         element face {faces}\nproperty list uchar uint vertex_indices\nend_header\n"
    )?;
    for vertex in &mesh.vertices {
        stream.write_all(vertex.map(f64::to_le_bytes).as_flattened())?;
    }
    for triangle in &mesh.triangles {
        stream.write_all(&[3])?;
        stream.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}
