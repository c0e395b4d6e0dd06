//! Writes DF text. Painting partial cells can make siblings equal, so a group that turns out to be
//! one repeated letter is taken back and replaced by that letter.

use crate::State;
use crate::region::node::SPLIT;
use crate::region::{Node, Region};
use crate::simd::Bits;
use std::io::{self, Write};

/// The text is handed on in pieces of about this size.
const CHUNK: usize = 1 << 15;
/// More than the text of one node, and more than can still be taken back: under eight bytes for
/// each of at most 31 open groups.
const SLACK: usize = 512;

/// For each mask of eight cells, a byte of 1 for each set bit.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut at = 0;
    while at < 256 * 8 {
        table[at / 8] |= ((at as u64 / 8) >> (at % 8) & 1) << (8 * (at % 8));
        at += 1;
    }
    table
};

pub(super) fn to_string<const D: usize>(region: &Region<D>, lossless: bool) -> String {
    let mut text = Vec::with_capacity(32 * region.nodes.len());
    write(region, lossless, &mut text).expect("a vector takes any bytes");
    String::from_utf8(text).expect("the text is ASCII")
}

pub(super) fn write<const D: usize>(
    region: &Region<D>,
    lossless: bool,
    stream: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = Writer {
        region,
        lossless,
        stream,
        buffer: vec![0; CHUNK + 2 * SLACK],
        end: 0,
        handed_on: 0,
    };
    let (root, width) = (writer.painted(0), region.tiers().width(0));
    match root.merged_code(0, width) {
        SPLIT => writer.split(0, 0, width)?,
        code => writer.push(letters(Node::filled(code)), 1),
    }
    writer.stream.write_all(&writer.buffer[..writer.end])
}

struct Writer<'a, const D: usize> {
    region: &'a Region<D>,
    lossless: bool,
    stream: &'a mut dyn Write,
    buffer: Vec<u8>,
    end: usize,
    handed_on: u64,
}

impl<const D: usize> Writer<'_, D> {
    const FAN: usize = 1 << D;

    /// Writes `width` cells from `start` of node `index` as one split cell.
    fn split(&mut self, index: usize, start: usize, width: usize) -> io::Result<()> {
        let (node, each) = (self.painted(index), width >> D);
        if self.end > CHUNK {
            self.hand_on()?;
        }
        let opened = self.position();
        self.push(u64::from(b'('), 1);
        if each == 1 {
            // Each run of leaves is one store.
            let (leaves, mut written) = (letters(node.span(start, Self::FAN)), 0);
            let splits = node.span(start, Self::FAN).split();
            let mut child = if splits == 0 { 0 } else { self.region.child(index, start) };
            for cell in Bits(splits) {
                self.push(leaves >> (8 * written), cell - written);
                self.node(child)?;
                (child, written) = (child + 1, cell + 1);
            }
            self.push(leaves >> (8 * written % 64), Self::FAN - written);
        } else {
            for start in (start..start + width).step_by(each) {
                match node.merged_code(start, each) {
                    SPLIT => self.split(index, start, each)?,
                    code => self.push(letters(Node::filled(code)), 1),
                }
            }
        }
        self.merge_if_black(opened);
        Ok(())
    }

    /// Writes a whole node. Nearly all hold only leaves, and take no branch that depends on them.
    #[inline(always)]
    fn node(&mut self, index: usize) -> io::Result<()> {
        let node = self.painted(index);
        if node.split() != 0 {
            return self.split(index, 0, 64);
        }
        if self.end > CHUNK {
            self.hand_on()?;
        }
        let text: &mut [u8; SLACK] = self.buffer[self.end..].first_chunk_mut().expect("slack");
        let mut length = 1_u8;
        text[0] = b'(';
        // A quadtree's node has a level between itself and its groups.
        let middle = Self::FAN * Self::FAN;
        for start in (0..64).step_by(middle) {
            let first = length;
            text[usize::from(length)] = b'(';
            length += u8::from(middle < 64);
            for start in (start..start + middle).step_by(Self::FAN) {
                let leaves = letters(node.span(start, Self::FAN));
                let mixed = (leaves ^ leaves >> 8) << (72 - 8 * Self::FAN) != 0;
                text[usize::from(length)] = b'(';
                length += u8::from(mixed);
                text[usize::from(length)..][..8].copy_from_slice(&leaves.to_le_bytes());
                length += 1 + u8::from(mixed) * (Self::FAN as u8 - 1);
            }
            if middle < 64 && node.merged_code(start, middle) != SPLIT {
                text[usize::from(first)] = text[usize::from(first) + 1];
                length = first + 1;
            }
        }
        if node.merged_code(0, 64) != SPLIT {
            (text[0], length) = (text[1], 1);
        }
        self.end += usize::from(length);
        Ok(())
    }

    #[inline(always)]
    fn painted(&self, index: usize) -> Node {
        let mut node = self.region.nodes[index];
        node.paint(if self.lossless { 0 } else { node.partial() }, State::Full as u8);
        node
    }

    /// Appends the first `count` of eight letters.
    #[inline(always)]
    fn push(&mut self, letters: u64, count: usize) {
        self.buffer[self.end..][..8].copy_from_slice(&letters.to_le_bytes());
        self.end += count;
    }

    /// Only painting can make a group uniform, and only black.
    #[inline(always)]
    fn merge_if_black(&mut self, opened: u64) {
        let group = self.end - Self::FAN - 1;
        let only_leaves = self.position() - opened == Self::FAN as u64 + 1;
        if only_leaves && self.buffer[group + 1..][..Self::FAN] == [b'B'; 8][..Self::FAN] {
            (self.buffer[group], self.end) = (b'B', group + 1);
        }
    }

    #[inline(always)]
    fn position(&self) -> u64 {
        self.handed_on + self.end as u64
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

/// The letters of a node's first eight cells, the first in the lowest byte.
#[inline(always)]
fn letters(node: Node) -> u64 {
    let whites = u64::from_le_bytes([b'W'; 8]);
    let grays = SPREAD[usize::from(node.partial() as u8)] * u64::from(b'W' - b'G');
    whites - grays - SPREAD[usize::from(node.full() as u8)] * u64::from(b'W' - b'B')
}
