//! One chunk of LAZ: a plain record, then arithmetic code for the others. `laz` decodes it, but
//! trusts every size in it, so those are checked here.

use super::position;
use super::time::SkipTime;
use crate::io::{Error, Result};
use las::Header;
use laz::las::{v3, v4};
use laz::record::{
    LayeredFieldDecompressor, RecordDecompressor, SequentialPointRecordDecompressor,
};
use laz::{DecompressionSelection, LazItem, LazItemType, LazVlr};
use std::io::{self, Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};

const TOO_SHORT: &str = "it ends before its last point";
const NOT_VALID: &str = "its code is not valid";

pub(super) fn decompress(
    bytes: &[u8],
    count: u64,
    scheme: &LazVlr,
    header: &Header,
) -> Result<Vec<[f64; 3]>> {
    let record = header.point_format().len().into();
    let (first, rest) = bytes.split_at_checked(record).ok_or_else(|| Error::new(TOO_SHORT))?;
    let chunk = Chunk { first, rest, count, scheme, header };
    guarded(|| match (scheme.items()[0].item_type(), scheme.items()[0].version()) {
        (LazItemType::Point10, _) => chunk.interleaved(bytes),
        (LazItemType::Point14, 3) => chunk.layered(v3::LasPoint6Decompressor::default()),
        (LazItemType::Point14, 4) => chunk.layered(v4::LasPoint6Decompressor::default()),
        _ => Err(Error::new("its kind of compression is unknown")),
    })
}

struct Chunk<'a> {
    /// The plain record, and what follows it.
    first: &'a [u8],
    rest: &'a [u8],
    count: u64,
    scheme: &'a LazVlr,
    header: &'a Header,
}

impl<'a> Chunk<'a> {
    /// Point formats 0 to 5 have one code for all fields. A sound one ends with the last point.
    fn interleaved(&self, bytes: &[u8]) -> Result<Vec<[f64; 3]>> {
        require_code(self.rest)?;
        let mut decoder = SequentialPointRecordDecompressor::new(bytes);
        for &item in self.scheme.items() {
            match (item.item_type(), item.version()) {
                (LazItemType::GpsTime, 2) => decoder.add_field_decompressor(SkipTime::new()),
                _ => decoder.set_fields_from(&vec![item]).map_err(Error::new)?,
            }
        }
        if decoder.record_size() != self.first.len() {
            return Err(Error::new("a field has a false size"));
        }
        let mut record = self.first.to_vec();
        decoder.decompress_next(&mut record)?;
        let points = self.collect(record, |record| decoder.decompress_next(record))?;
        match decoder.get() {
            [] => Ok(points),
            _ => Err(Error::new("it goes on after its last point")),
        }
    }

    /// Formats 6 to 10 have a count, the size of each layer, and the layers. The first holds x and
    /// y, and the second z; the others are skipped.
    fn layered(
        &self,
        mut decoder: impl LayeredFieldDecompressor<Cursor<&'a [u8]>>,
    ) -> Result<Vec<[f64; 3]>> {
        let layers: usize = self.scheme.items().iter().map(layers_of).sum();
        let (head, codes) =
            self.rest.split_at_checked(4 + 4 * layers).ok_or_else(|| Error::new(TOO_SHORT))?;
        let numbers: Vec<u64> =
            head.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes).into()).collect();
        let (count, sizes) = (numbers[0], &numbers[1..]);
        if count != self.count {
            return Err(Error::new(format!("it says that it holds {count}")));
        } else if sizes.iter().sum::<u64>() != codes.len() as u64 {
            return Err(Error::new("a layer has a false size"));
        }
        let (xy, z) = codes.split_at(sizes[0] as usize);
        if count > 1 && xy.is_empty() {
            return Err(Error::new(TOO_SHORT));
        }
        require_code(xy).and(require_code(z))?;

        let mut record = vec![0; decoder.size_of_field()];
        decoder.set_selection(DecompressionSelection::xy_returns_channel().decompress_z());
        decoder.init_first_point(&mut Cursor::new(self.first), &mut record, &mut 0)?;
        decoder.read_layers_sizes(&mut Cursor::new(&head[4..]))?;
        decoder.read_layers(&mut Cursor::new(codes))?;
        self.collect(record, |record| decoder.decompress_field_with(record, &mut 0))
    }

    /// The positions in `record`, and in each that `next` then puts there.
    fn collect(
        &self,
        mut record: Vec<u8>,
        mut next: impl FnMut(&mut [u8]) -> io::Result<()>,
    ) -> Result<Vec<[f64; 3]>> {
        let mut points = Vec::with_capacity(self.rest.len().min(self.count as usize));
        points.push(position(&record, self.header));
        for _ in 1..self.count {
            next(&mut record).map_err(|error| match error.kind() {
                ErrorKind::UnexpectedEof => Error::new(TOO_SHORT),
                _ => Error::new(NOT_VALID),
            })?;
            points.push(position(&record, self.header));
        }
        Ok(points)
    }
}

fn layers_of(item: &LazItem) -> usize {
    match item.item_type() {
        LazItemType::Point14 => 9,
        LazItemType::RGBNIR14 => 2,
        LazItemType::Byte14(bytes) => bytes.into(),
        _ => 1,
    }
}

/// A code is a fraction below one. Four full bytes stand for one, and send the decoder past the
/// end of its tables.
pub(super) fn require_code(code: &[u8]) -> Result<()> {
    if code.starts_with(&[0xff; 4]) { Err(Error::new(NOT_VALID)) } else { Ok(()) }
}

/// Damaged code can overflow the decoder's integers, which is a panic where that is checked.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(Error::new("it gives a number out of range")))
}
