//! LAZ: chunks that decompress apart from each other, and a table of their sizes.

use super::chunk::{self, guarded, require_code};
use super::{Survey, bytes_at, cut_short, require};
use crate::io::{Error, Result};
use laz::LazVlr;
use laz::laszip::ChunkTable;
use rayon::prelude::*;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

/// The most bytes of records in one chunk. The usual chunk has a few million.
const MAX_CHUNK: u64 = 1 << 30;
/// The chunks to hold at a time, for each thread.
const BATCH: usize = 8;

struct Chunk {
    bytes: Range<u64>,
    points: Range<u64>,
}

impl Survey {
    /// Past a point for each byte of the file, memory grows only as points are decompressed.
    pub(super) fn read_compressed(&mut self) -> Result<Vec<[f64; 3]>> {
        let scheme = self.header.laz_vlr().map_err(Error::new)?;
        let (chunks, mut points) = (self.chunks(&scheme)?, Vec::new());
        let count = self.header.number_of_points();
        points.try_reserve(count.min(self.length) as usize).map_err(Error::new)?;
        for batch in chunks.chunks(BATCH * rayon::current_num_threads()) {
            let codes: Vec<_> =
                batch.iter().map(|chunk| self.bytes_of(chunk)).collect::<Result<_>>()?;
            let decompress = |(chunk, code): (&Chunk, Vec<u8>)| {
                let Range { start, end } = chunk.points;
                chunk::decompress(&code, end - start, &scheme, &self.header).map_err(|error| {
                    let place = format!("the chunk of points {} to {end}", start + 1);
                    let cause = format!("{place} is damaged or cut short: {}", error.cause);
                    Error::at_byte(chunk.bytes.start as usize, cause)
                })
            };
            for part in batch.par_iter().zip(codes).map(decompress).collect::<Vec<_>>() {
                let part = part?;
                points.try_reserve(part.len()).map_err(Error::new)?;
                points.extend(part);
            }
        }
        Ok(points)
    }

    /// The chunks that hold points. They lie within the file, and add up to the header's count.
    fn chunks(&mut self, scheme: &LazVlr) -> Result<Vec<Chunk>> {
        let record = u64::from(self.header.point_format().len());
        let items = scheme.items().iter().map(|item| u64::from(item.size()));
        require(items.sum::<u64>() == record, "a point")?;
        let count = self.header.number_of_points();
        let (mut chunks, mut at, mut found) = (Vec::new(), self.start + 8, 0);
        for entry in &self.table(scheme)? {
            let fits = entry.byte_count <= self.length - at;
            require(fits && entry.point_count <= MAX_CHUNK / record, "a chunk")?;
            // Where chunks have one size, the table gives it for the last chunk too.
            let end = count.min(found + entry.point_count);
            if end > found {
                chunks.push(Chunk { bytes: at..at + entry.byte_count, points: found..end });
            } else if entry.point_count > 0 && entry.byte_count >= record {
                let cause = format!("it holds more than the header's {count} points");
                return Err(Error::at_byte(at as usize, cause));
            }
            (at, found) = (at + entry.byte_count, end);
        }
        if found < count { Err(cut_short(at, count, found)) } else { Ok(chunks) }
    }

    /// The table's reader trusts its length, and runs out of memory if that is false.
    fn table(&mut self, scheme: &LazVlr) -> Result<ChunkTable> {
        let Self { ref mut stream, start, length, .. } = *self;
        // A writer that cannot seek leaves the table's offset to the end of the file.
        let table = match i64::from_le_bytes(bytes_at(stream, start)?) {
            offset if offset > start as i64 => offset as u64,
            _ => u64::from_le_bytes(bytes_at(stream, length - 8)?),
        };
        let chunks = u32::from_le_bytes(bytes_at(stream, table.saturating_add(4))?);
        require(u64::from(chunks) <= length, "the table of chunks")?;
        let read = || {
            if chunks > 0 {
                require_code(&bytes_at::<4>(stream, table + 8)?)?;
            }
            stream.seek(SeekFrom::Start(start))?;
            ChunkTable::read_from(stream, scheme).map_err(Error::new)
        };
        guarded(read).map_err(|error| {
            let cause = format!("the table of chunks is damaged or cut short: {}", error.cause);
            Error::at_byte(table as usize, cause)
        })
    }

    fn bytes_of(&mut self, chunk: &Chunk) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (chunk.bytes.end - chunk.bytes.start) as usize];
        self.stream.seek(SeekFrom::Start(chunk.bytes.start))?;
        self.stream.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
