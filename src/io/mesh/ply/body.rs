//! The values after a PLY header, as text or as bytes.

use crate::io::mesh::words::Words;
use crate::io::{Error, Result};
use ply_rs_bw::ply::ScalarType;

const CUT_SHORT: &str = "the file is cut short";

pub(super) trait Body {
    /// An error at the present position.
    fn error(&self, cause: impl ToString) -> Error;

    /// Whether anything but white space is left.
    fn goes_on(&mut self) -> bool;

    fn value(&mut self, kind: &ScalarType) -> Result<f64>;

    fn skip(&mut self, kind: &ScalarType) -> Result<()> {
        self.value(kind).map(drop)
    }

    fn start_row(&mut self) -> Result<()> {
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn whole_number(&mut self, kind: &ScalarType) -> Result<u32> {
        match self.value(kind)? {
            value if f64::from(value as u32) == value => Ok(value as u32),
            value => Err(self.error(format!("{value:?} is not a count or an index"))),
        }
    }

    /// The index of one of `count` vertices.
    #[inline]
    fn index(&mut self, kind: &ScalarType, count: usize) -> Result<u32> {
        match self.whole_number(kind)? {
            index if (index as usize) < count => Ok(index),
            index => {
                Err(self.error(format!("it has index {index}, but there are {count} vertices")))
            }
        }
    }
}

/// A `float` keeps all the digits that were written, which survey coordinates need.
impl Body for Words<'_> {
    fn error(&self, cause: impl ToString) -> Error {
        Words::error(self, cause)
    }

    fn goes_on(&mut self) -> bool {
        self.seek_word()
    }

    #[inline]
    fn value(&mut self, _: &ScalarType) -> Result<f64> {
        self.number()
    }

    fn skip(&mut self, _: &ScalarType) -> Result<()> {
        match self.word() {
            "" => Err(self.error("the row has fewer values than the header says")),
            _ => Ok(()),
        }
    }

    fn start_row(&mut self) -> Result<()> {
        if self.seek_word() { Ok(()) } else { Err(self.error(CUT_SHORT)) }
    }

    fn end_row(&mut self) -> Result<()> {
        match self.word() {
            "" => Ok(()),
            _ => Err(self.error("the row has more values than the header says")),
        }
    }
}

pub(super) struct Binary<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    pub big_endian: bool,
}

impl Binary<'_> {
    /// The next value's bytes, lowest first.
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes =
            *self.bytes[self.at..].first_chunk().ok_or_else(|| self.error(CUT_SHORT))?;
        if self.big_endian {
            bytes.reverse();
        }
        self.at += N;
        Ok(bytes)
    }
}

impl Body for Binary<'_> {
    fn error(&self, cause: impl ToString) -> Error {
        Error::at_byte(self.at, cause)
    }

    fn goes_on(&mut self) -> bool {
        !self.bytes[self.at..].trim_ascii_start().is_empty()
    }

    #[inline(always)]
    fn value(&mut self, kind: &ScalarType) -> Result<f64> {
        Ok(match kind {
            ScalarType::Char => i8::from_le_bytes(self.take()?).into(),
            ScalarType::UChar => u8::from_le_bytes(self.take()?).into(),
            ScalarType::Short => i16::from_le_bytes(self.take()?).into(),
            ScalarType::UShort => u16::from_le_bytes(self.take()?).into(),
            ScalarType::Int => i32::from_le_bytes(self.take()?).into(),
            ScalarType::UInt => u32::from_le_bytes(self.take()?).into(),
            ScalarType::Float => f32::from_le_bytes(self.take()?).into(),
            ScalarType::Double => f64::from_le_bytes(self.take()?),
        })
    }
}
