//! LAS and LAZ.

use super::{Error, Result};
use crate::geometry::real::Float;
use las::{Header, PointDataBuilder, Reader, raw};
use laz::laszip::ChunkTable;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};

/// The bytes of records to hold at a time, whatever the header says. LAZ chunks within them are
/// decompressed in parallel.
const BATCH: u64 = 1 << 24;
/// The most bytes of records in one LAZ chunk. The usual chunk has a few million.
const MAX_CHUNK: u64 = 1 << 30;
/// Where an extended record holds its length.
const RECORD_LENGTH_AT: u64 = 20;

pub(super) fn read(file: File, notes: &mut Vec<String>) -> Result<Vec<[f64; 3]>> {
    let length = file.metadata()?.len();
    let mut stream = BufReader::new(file);
    let unreadable = |error| Error::new(format!("its LAS header is damaged or cut short: {error}"));
    let layout = raw::Header::read_from(&mut stream).map_err(unreadable)?;
    if let Some(extended) = layout.evlr {
        let at = extended.start_of_first_evlr.saturating_add(RECORD_LENGTH_AT);
        require(u64::from_le_bytes(bytes_at(&mut stream, at)?) <= length, "an extended record")?;
    }
    stream.rewind()?;
    let header = Header::new(&mut stream).map_err(unreadable)?;
    let (count, record) = (header.number_of_points(), u64::from(header.point_format().len()));

    if header.point_format().is_compressed {
        check_chunks(&mut stream, &header, layout.offset_to_point_data.into(), length)?;
    } else {
        let trailers = [
            layout.evlr.map(|records| records.start_of_first_evlr),
            layout.start_of_waveform_data_packet_record.filter(|&start| start > 0),
        ];
        let end = trailers.into_iter().flatten().fold(length, u64::min);
        let room = end.saturating_sub(layout.offset_to_point_data.into()) / record;
        if room < count {
            let cause = format!("the header says {count} points, and it holds {room}");
            return Err(Error::at_byte(end as usize, format!("it is cut short: {cause}")));
        } else if room > count {
            notes.push(format!("it has room for {room} points; the header's {count} were read"));
        }
    }

    stream.rewind()?;
    let mut reader = Reader::new(stream).map_err(unreadable)?;
    let (mut batch, mut points) = (PointDataBuilder::new().for_header(&header).build(), Vec::new());
    while (points.len() as u64) < count {
        reader.fill_points(BATCH / record, &mut batch).map_err(|error| {
            let read = points.len();
            Error::new(format!(
                "it is damaged or cut short after {read} of {count} points: {error}"
            ))
        })?;
        points.extend(batch.x().zip(batch.y()).zip(batch.z()).map(|((x, y), z)| [x, y, z]));
    }
    if !points.as_flattened().iter().all(|value| value.in_range()) {
        return Err(Error::new("its scale and offset give points that are not within 1e150"));
    }
    Ok(points)
}

/// The decompressor trusts these sizes, and panics or runs out of memory if they are false.
fn check_chunks(
    stream: &mut BufReader<File>,
    header: &Header,
    start: u64,
    length: u64,
) -> Result<()> {
    let (scheme, record) = (header.laz_vlr().map_err(Error::new)?, header.point_format().len());
    require(scheme.items_size() == u64::from(record), "a point")?;
    // A writer that cannot seek leaves the table's offset to the end of the file.
    let table = match i64::from_le_bytes(bytes_at(stream, start)?) {
        offset if offset > start as i64 => offset as u64,
        _ => u64::from_le_bytes(bytes_at(stream, length - 8)?),
    };
    let chunks = u32::from_le_bytes(bytes_at(stream, table.saturating_add(4))?);
    require(u64::from(chunks) <= length, "the table of chunks")?;
    stream.seek(SeekFrom::Start(start))?;
    let table = ChunkTable::read_from(stream, &scheme).map_err(Error::new)?;
    let mut bytes = 0_u64;
    table.as_ref().iter().try_for_each(|chunk| {
        bytes = bytes.saturating_add(chunk.byte_count);
        require(bytes <= length && chunk.point_count <= MAX_CHUNK / u64::from(record), "a chunk")
    })
}

fn bytes_at<const N: usize>(stream: &mut BufReader<File>, offset: u64) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    let read = stream.seek(SeekFrom::Start(offset)).and_then(|_| stream.read_exact(&mut bytes));
    read.map_err(|error| Error::at_byte(offset as usize, format!("it is cut short: {error}")))?;
    Ok(bytes)
}

fn require(sound: bool, part: &str) -> Result<()> {
    if sound { Ok(()) } else { Err(Error::new(format!("it is damaged: {part} has a false size"))) }
}
