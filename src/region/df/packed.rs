//! Packed DF: a byte for the root, then a word for each split cell with two bits for each child.

use super::input::Input;
use super::parse::Codes;
use crate::geometry::morton;
use crate::region::cursor::Cursor;
use crate::region::node::SPLIT;
use crate::region::{Node, Region};
use crate::simd::Bits;
use crate::{Error, Result};
use std::io::{self, BufWriter, Write};

/// To and from the stored codes, which are OctoMap's: partial 0, empty 1, full 2, split 3.
#[inline(always)]
fn recode(code: u8) -> u8 {
    code ^ u8::from(code < 2)
}

pub(super) fn write<const D: usize>(region: &Region<D>, stream: &mut dyn Write) -> io::Result<()> {
    let (mut stream, root) = (BufWriter::with_capacity(1 << 16, stream), Cursor::root(region));
    stream.write_all(&[recode(root.code())])?;
    if root.code() == SPLIT {
        write_split(root, &mut stream)?;
    }
    stream.flush()
}

fn write_split<const D: usize>(cursor: Cursor<D>, stream: &mut impl Write) -> io::Result<()> {
    let ((span, width), fan) = (cursor.span(), 1 << D);
    if width != fan * fan || span.split() != 0 {
        let children = cursor.divided(fan);
        stream.write_all(&word(children)[..D - 1])?;
        return Bits(children.split())
            .try_for_each(|child| write_split(cursor.child(child), stream));
    }
    // The two lowest levels, which are most of the tree, take no branch for each group.
    let (children, mut bytes, mut length) = (span.summary(fan, fan), [0; 20], D - 1);
    bytes[..2].copy_from_slice(&word(children));
    for child in 0..fan {
        bytes[length..][..2].copy_from_slice(&word(span.span(child * fan, fan)));
        length += (D - 1) * (children.split() >> child & 1) as usize;
    }
    stream.write_all(&bytes[..length])
}

/// The stored codes of a node's first eight cells. [`recode`] flips the low bit unless the high
/// one is set.
#[inline(always)]
fn word(Node { low, high }: Node) -> [u8; 2] {
    let bits = [low ^ !high, high].map(|mask| u32::from(mask as u8));
    (morton::encode_short(bits) as u16).to_le_bytes()
}

pub(super) struct Reader<'a>(Input<'a>);

impl<'a> Reader<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self(input)
    }

    #[inline(always)]
    fn byte(&mut self) -> Result<u16> {
        let byte =
            self.0.peek()?.ok_or_else(|| self.0.error("the data ends before the tree does"))?;
        self.0.advance(1);
        Ok(byte.into())
    }
}

impl<const D: usize> Codes<D> for Reader<'_> {
    /// The codes not yet taken, lowest bits first.
    type Group = u16;

    fn error(&self, cause: String) -> Error {
        self.0.error(cause)
    }

    fn start(&mut self) -> Result<u16> {
        if self.0.peek()? > Some(SPLIT) {
            return Err(self.0.error("the root's code is not 0, 1, 2 or 3"));
        }
        self.byte()
    }

    #[inline(always)]
    fn next(&mut self, group: &mut u16) -> Result<u8> {
        let stored = (*group & 3) as u8;
        *group >>= 2;
        Ok(recode(stored))
    }

    #[inline(always)]
    fn open(&mut self) -> Result<u16> {
        Ok(self.byte()? | if D == 3 { self.byte()? << 8 } else { 0 })
    }

    fn finish(&mut self) -> Result<()> {
        match self.0.peek()? {
            None => Ok(()),
            Some(_) => Err(self.0.error("the data goes on after the tree is complete")),
        }
    }
}
