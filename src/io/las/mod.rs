//! LAS and LAZ. The `las` crate reads the header; of each record, only the position is read.

mod chunk;
mod compressed;
mod time;

use super::{Error, Result};
use crate::geometry::real::Float;
use las::{Header, raw};
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};

/// Where an extended record holds its length.
const RECORD_LENGTH_AT: u64 = 20;

/// A file whose header has been read.
struct Survey {
    stream: BufReader<File>,
    header: Header,
    /// Where the points start, and where the file ends.
    start: u64,
    length: u64,
}

pub(super) fn read(file: File, notes: &mut Vec<String>) -> Result<Vec<[f64; 3]>> {
    let length = file.metadata()?.len();
    let mut stream = BufReader::with_capacity(1 << 16, file);
    let unreadable = |error| Error::new(format!("its LAS header is damaged or cut short: {error}"));
    let layout = raw::Header::read_from(&mut stream).map_err(unreadable)?;
    if let Some(extended) = layout.evlr {
        let at = extended.start_of_first_evlr.saturating_add(RECORD_LENGTH_AT);
        require(u64::from_le_bytes(bytes_at(&mut stream, at)?) <= length, "an extended record")?;
    }
    // The header's parser multiplies this by the size of a record.
    let new_count = layout.large_file.map_or(0, |counts| counts.number_of_point_records);
    require(layout.number_of_point_records > 0 || new_count < 1 << 47, "the list of points")?;
    stream.rewind()?;
    let header = Header::new(&mut stream).map_err(unreadable)?;
    let mut survey = Survey { stream, header, start: layout.offset_to_point_data.into(), length };

    let is_compressed = survey.header.point_format().is_compressed;
    let points = if is_compressed {
        survey.read_compressed()?
    } else {
        let trailers = [
            layout.evlr.map(|records| records.start_of_first_evlr),
            layout.start_of_waveform_data_packet_record.filter(|&start| start > 0),
        ];
        survey.read_plain(trailers.into_iter().flatten().fold(length, u64::min), notes)?
    };
    if !points.as_flattened().iter().all(|value| value.in_range()) {
        return Err(Error::new("its scale and offset give points that are not within 1e150"));
    }
    if is_compressed {
        notes.extend(survey.note_strays(&points));
    }
    Ok(points)
}

impl Survey {
    /// Reads records that lie before the byte `end`.
    fn read_plain(&mut self, end: u64, notes: &mut Vec<String>) -> Result<Vec<[f64; 3]>> {
        let mut record = vec![0; self.header.point_format().len().into()];
        let count = self.header.number_of_points();
        let room = end.saturating_sub(self.start) / record.len() as u64;
        if room < count {
            return Err(cut_short(end, count, room));
        } else if room > count {
            notes.push(format!("it has room for {room} points; the header's {count} were read"));
        }
        self.stream.seek(SeekFrom::Start(self.start))?;
        let mut points = Vec::with_capacity(count as usize);
        for _ in 0..count {
            self.stream.read_exact(&mut record)?;
            points.push(position(&record, &self.header));
        }
        Ok(points)
    }

    /// LAZ has no checksum, but damage soon throws points far off. Bounds may be merely stale,
    /// so this is no error.
    fn note_strays(&self, points: &[[f64; 3]]) -> Option<String> {
        let (las::Bounds { min, max }, steps) = (self.header.bounds(), self.header.transforms());
        let ranges = [(min.x, max.x, steps.x), (min.y, max.y, steps.y), (min.z, max.z, steps.z)]
            .map(|(min, max, step)| min - step.scale.abs()..=max + step.scale.abs());
        let is_stray = |point: &&[f64; 3]| (0..3).any(|axis| !ranges[axis].contains(&point[axis]));
        let strays = points.iter().filter(is_stray).count();
        (strays > 0 && min != max).then(|| {
            format!("points outside the header's bounds: {strays}; the file may be damaged")
        })
    }
}

/// Records of every format start with three integers, which the header scales and offsets.
#[inline]
fn position(record: &[u8], header: &Header) -> [f64; 3] {
    let [x, y, z] = bytemuck::pod_read_unaligned::<[i32; 3]>(&record[..12]).map(i32::from_le);
    let transforms = header.transforms();
    [transforms.x.direct(x), transforms.y.direct(y), transforms.z.direct(z)]
}

fn bytes_at<const N: usize>(stream: &mut BufReader<File>, offset: u64) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    let read = stream.seek(SeekFrom::Start(offset)).and_then(|_| stream.read_exact(&mut bytes));
    read.map_err(|error| Error::at_byte(offset as usize, format!("it is cut short: {error}")))?;
    Ok(bytes)
}

fn cut_short(end: u64, count: u64, room: u64) -> Error {
    let cause = format!("it is cut short: the header says {count} points, and it holds {room}");
    Error::at_byte(end as usize, cause)
}

fn require(sound: bool, part: &str) -> Result<()> {
    if sound { Ok(()) } else { Err(Error::new(format!("it is damaged: {part} has a false size"))) }
}
