//! Bytes to text, and positions in it. Text is UTF-8 unless a byte-order mark says UTF-16, and a
//! line ends in LF, CRLF or CR.

use encoding_rs::{Decoder, UTF_8};
use std::borrow::Cow;
use std::io::{Read, Result};

/// The bytes that a [`TextStream`] reads at a time. They stay in the cache until they are parsed.
const BLOCK: u64 = 1 << 19;

pub(super) fn read_all(mut stream: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(decode(&bytes).into_owned())
}

pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// A window on text that may be larger than memory.
pub(super) struct TextStream<R> {
    stream: R,
    decoder: Decoder,
    bytes: Vec<u8>,
    text: String,
    /// The length of the whole lines in `text`.
    whole: usize,
    ended: bool,
}

impl<R: Read> TextStream<R> {
    pub fn new(stream: R) -> Self {
        let decoder = UTF_8.new_decoder();
        Self { stream, decoder, bytes: Vec::new(), text: String::new(), whole: 0, ended: false }
    }

    /// Drops the first `used` bytes of the window and reads on. Returns the window's whole lines,
    /// and whether they are the last.
    pub fn advance(&mut self, used: usize) -> Result<(&str, bool)> {
        self.text.drain(..used);
        self.whole = 0;
        while !self.ended {
            self.bytes.clear();
            self.ended =
                ((&mut self.stream).take(BLOCK).read_to_end(&mut self.bytes)? as u64) < BLOCK;
            let old = self.text.len();
            self.text.reserve(self.decoder.max_utf8_buffer_length(self.bytes.len()).unwrap_or(0));
            let _ = self.decoder.decode_to_string(&self.bytes, &mut self.text, self.ended);
            // A final CR may be half of a CRLF.
            let new = self.text[old..].trim_end_matches('\r');
            if let Some(end) = new.rfind(['\n', '\r']).filter(|_| !self.ended) {
                self.whole = old + end + 1;
                return Ok((self.window(), false));
            }
        }
        self.whole = self.text.len();
        Ok((&self.text, true))
    }

    /// What [`advance`](Self::advance) last returned.
    #[inline]
    pub fn window(&self) -> &str {
        &self.text[..self.whole]
    }

    /// The window from the offset `start`.
    #[inline(always)]
    pub fn bytes_from(&self, start: usize) -> &[u8] {
        &self.text.as_bytes()[start..self.whole]
    }
}

/// The line, from 1, that holds the byte `offset`.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let within_crlf = before.ends_with(b"\r") && after.starts_with(b"\n");
    1 + count_line_ends(before) - usize::from(within_crlf)
}

pub(super) fn count_line_ends(text: &[u8]) -> usize {
    let Some((&first, rest)) = text.split_first() else { return 0 };
    let mut count = usize::from(is_line_end(first));
    // Sums that fit in a byte vectorize best.
    for (previous, bytes) in text.chunks(192).zip(rest.chunks(192)) {
        let ends = |(&before, &byte)| (byte == b'\r') | ((byte == b'\n') & (before != b'\r'));
        let pairs = previous.iter().zip(bytes);
        count += usize::from(pairs.fold(0_u8, |sum, pair| sum.wrapping_add(ends(pair).into())));
    }
    count
}

#[inline(always)]
pub(super) fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}
