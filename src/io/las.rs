//! LAS and LAZ.

use super::{Error, Result};
use crate::geometry::real::Float;
use las::{PointDataBuilder, Reader, raw};
use std::fs::File;
use std::io::{BufReader, Seek};

/// The bytes of records to hold at a time, whatever the header says. LAZ chunks within them are
/// decompressed in parallel.
const BATCH: u64 = 1 << 24;

pub(super) fn read(file: File, notes: &mut Vec<String>) -> Result<Vec<[f64; 3]>> {
    let length = file.metadata()?.len();
    let mut stream = BufReader::new(file);
    let unreadable = |error| Error::new(format!("its LAS header is damaged or cut short: {error}"));
    let layout = raw::Header::read_from(&mut stream).map_err(unreadable)?;
    stream.rewind()?;
    let mut reader = Reader::new(stream).map_err(unreadable)?;
    let header = reader.header();
    let (count, record) = (header.number_of_points(), u64::from(header.point_format().len()));

    if !header.point_format().is_compressed {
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

    let (mut batch, mut points) = (PointDataBuilder::new().for_header(header).build(), Vec::new());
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
