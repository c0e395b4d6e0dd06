//! The values after a PLY header, as text or as bytes.

use crate::io::mesh::words::Words;
use crate::io::{Error, Result};
use ply_rs_bw::ply::ScalarType;
use std::fs::File;
use std::io::{BufReader, ErrorKind, Read};

const CUT_SHORT: &str = "the file is cut short";

pub(super) trait Body {
    /// An error at the present position.
    fn error(&mut self, cause: impl ToString) -> Error;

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
    fn whole_number(&mut self, value: f64) -> Result<u32> {
        if f64::from(value as u32) == value {
            Ok(value as u32)
        } else {
            Err(self.error(format!("{value:?} is not a count or an index")))
        }
    }

    /// `value` as the index of one of `count` vertices.
    #[inline]
    fn index(&mut self, value: f64, count: usize) -> Result<u32> {
        match self.whole_number(value)? {
            index if (index as usize) < count => Ok(index),
            index => {
                Err(self.error(format!("it has index {index}, but there are {count} vertices")))
            }
        }
    }
}

/// A `float` keeps all the digits that were written, which survey coordinates need.
impl Body for Words {
    fn error(&mut self, cause: impl ToString) -> Error {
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

pub(super) struct Binary {
    pub stream: BufReader<File>,
    pub at: usize,
    pub big_endian: bool,
}

impl Binary {
    /// The next value's bytes, lowest first.
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.stream.read_exact(&mut bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => self.error(CUT_SHORT),
            _ => self.error(error),
        })?;
        if self.big_endian {
            bytes.reverse();
        }
        self.at += N;
        Ok(bytes)
    }
}

impl Body for Binary {
    fn error(&mut self, cause: impl ToString) -> Error {
        Error::at_byte(self.at, cause)
    }

    fn goes_on(&mut self) -> bool {
        !(&mut self.stream).bytes().all(|byte| byte.is_ok_and(|byte| byte.is_ascii_whitespace()))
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
