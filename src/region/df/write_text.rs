//! Writes DF text. Painting partial cells can make siblings equal, so a group that turns out to be
//! all black is taken back and replaced by one letter.

use crate::region::node::SPLIT;
use crate::region::{Node, Region};
use crate::simd::{Bits, vectorized};
use fearless_simd::{prelude::*, u64x8};
use std::hint::select_unpredictable;
use std::io::{self, Write};

/// The text is handed on in pieces of about this size.
const CHUNK: usize = 1 << 15;
/// More than the text of one node, and more than can still be taken back: at most eight bytes for
/// each of at most 31 open groups.
const SLACK: usize = 512;

pub(super) fn to_string<const D: usize>(region: &Region<D>, lossless: bool) -> String {
    let mut text = Vec::with_capacity(if lossless { 48 } else { 32 } * region.nodes.len());
    write(region, lossless, &mut text).expect("a vector takes any bytes");
    String::from_utf8(text).expect("the text is ASCII")
}

pub(super) fn write<const D: usize>(
    region: &Region<D>,
    lossless: bool,
    stream: &mut dyn Write,
) -> io::Result<()> {
    let buffer = Box::new([0; CHUNK + 2 * SLACK]);
    let mut writer = Writer { region, lossless, stream, buffer, end: 0, handed_on: 0 };
    let width = region.tiers().width(0);
    match writer.painted(0).merged_code(0, width) {
        SPLIT => vectorized!(simd => writer.split(simd, 0, 0, width))?,
        code => writer.push(LETTERS[usize::from(code)].into(), 1),
    }
    writer.stream.write_all(&writer.buffer[..writer.end])
}

/// By code.
const LETTERS: [u8; 4] = *b"WGB(";

struct Writer<'a, const D: usize> {
    region: &'a Region<D>,
    lossless: bool,
    stream: &'a mut dyn Write,
    buffer: Box<[u8; CHUNK + 2 * SLACK]>,
    end: usize,
    handed_on: u64,
}

impl<const D: usize> Writer<'_, D> {
    const FAN: usize = 1 << D;

    /// Writes `width` cells from `start` of node `index` as one split cell.
    fn split<S: Simd>(
        &mut self,
        simd: S,
        index: usize,
        start: usize,
        width: usize,
    ) -> io::Result<()> {
        simd.vectorize(
            #[inline(always)]
            || {
                let (node, each) = (self.painted(index), width >> D);
                let opened = self.open()?;
                if each == 1 {
                    self.members(simd, index, start)?;
                }
                for start in (start..start + width).step_by(each).filter(|_| each > 1) {
                    match node.merged_code(start, each) {
                        SPLIT if each == Self::FAN => {
                            let opened = self.open()?;
                            self.members(simd, index, start)?;
                            self.merge_if_black(opened);
                        }
                        SPLIT => self.split(simd, index, start, each)?,
                        code => self.push(LETTERS[usize::from(code)].into(), 1),
                    }
                }
                self.merge_if_black(opened);
                Ok(())
            },
        )
    }

    /// Writes the sibling cells from `start` of node `index`. Each run of leaves is one store.
    #[inline(always)]
    fn members<S: Simd>(&mut self, simd: S, index: usize, start: usize) -> io::Result<()> {
        let group = self.painted(index).span(start, Self::FAN);
        let (letters, mut written) =
            (u64::from_le(group.bytes(simd, LETTERS).bitcast::<u64x8<S>>()[0]), 0);
        let first_child = if group.split() == 0 { 0 } else { self.region.child(index, start) };
        for (cell, child) in Bits(group.split()).zip(first_child..) {
            self.push(letters >> (8 * written), cell - written);
            written = cell + 1;
            match self.painted(child) {
                node if node.split() == 0 => self.leaves(simd, node)?,
                _ => self.split(simd, child, 0, 64)?,
            }
        }
        self.push(letters >> (8 * written % 64), Self::FAN - written);
        Ok(())
    }

    /// Writes a node of leaves, as nearly all are, with no branch that depends on them.
    #[inline(always)]
    fn leaves<S: Simd>(&mut self, simd: S, node: Node) -> io::Result<()> {
        self.make_room()?;
        let text: &mut [u8; SLACK] = self.buffer[self.end..].first_chunk_mut().expect("slack");
        let letters = node.bytes(simd, LETTERS);
        let changes = node.changes();
        let mixed = |start: usize, width: usize| changes >> start << (65 - width) != 0;
        // Each span is written as if it were split, and a uniform one then loses its bracket.
        let (mut length, middle) = (u8::from(mixed(0, 64)), Self::FAN * Self::FAN);
        text[0] = b'(';
        for start in (0..64).step_by(middle) {
            // A quadtree's node has a level between itself and its groups.
            let (first, has_middle) = (length, middle < 64);
            if has_middle {
                text[usize::from(length)] = b'(';
                length += u8::from(mixed(start, middle));
            }
            for start in (start..start + middle).step_by(Self::FAN) {
                let open = u8::from(mixed(start, Self::FAN));
                text[usize::from(length)] = b'(';
                text[usize::from(length + open)..][..Self::FAN]
                    .copy_from_slice(&letters.as_slice()[start..][..Self::FAN]);
                length += 1 + open * Self::FAN as u8;
            }
            if has_middle {
                length = select_unpredictable(mixed(start, middle), length, first + 1);
            }
        }
        self.end += usize::from(select_unpredictable(mixed(0, 64), length, 1));
        Ok(())
    }

    #[inline(always)]
    fn painted(&self, index: usize) -> Node {
        let Node { low, high } = self.region.nodes[index];
        if self.lossless { Node { low, high } } else { Node { low: low & high, high: low | high } }
    }

    /// Starts a group, and returns its position in the whole text.
    #[inline(always)]
    fn open(&mut self) -> io::Result<u64> {
        self.make_room()?;
        self.push(b'('.into(), 1);
        Ok(self.handed_on + self.end as u64)
    }

    /// Only painting can make a group uniform, and only black.
    #[inline(always)]
    fn merge_if_black(&mut self, opened: u64) {
        let members = self.end - Self::FAN;
        let black = self.buffer[members..][..Self::FAN] == [b'B'; 8][..Self::FAN];
        if self.handed_on + members as u64 == opened && black {
            (self.buffer[members - 1], self.end) = (b'B', members);
        }
    }

    /// Appends the first `count` of eight letters.
    #[inline(always)]
    fn push(&mut self, letters: u64, count: usize) {
        self.buffer[self.end..][..8].copy_from_slice(&letters.to_le_bytes());
        self.end += count;
    }

    #[inline(always)]
    fn make_room(&mut self) -> io::Result<()> {
        if self.end > CHUNK { self.hand_on() } else { Ok(()) }
    }

    #[cold]
    fn hand_on(&mut self) -> io::Result<()> {
        let done = self.end - SLACK;
        self.stream.write_all(&self.buffer[..done])?;
        self.buffer.copy_within(done..self.end, 0);
        (self.end, self.handed_on) = (SLACK, self.handed_on + done as u64);
        Ok(())
    }
}
