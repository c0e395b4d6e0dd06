use crate::{Error, Result};
use std::io::Read;

const CHUNK: u64 = 1 << 16;
/// The bytes that [`Input::ahead`] shows.
pub(super) const AHEAD: usize = 128;

/// A stream that can be looked into, and that knows its position.
pub(super) struct Input<'a> {
    stream: &'a mut dyn Read,
    buffer: Vec<u8>,
    next: usize,
    /// The bytes that came before the buffer.
    dropped: u64,
    ended: bool,
}

impl<'a> Input<'a> {
    pub fn new(stream: &'a mut dyn Read) -> Self {
        Self { stream, buffer: Vec::new(), next: 0, dropped: 0, ended: false }
    }

    /// The next byte, which is not consumed; `None` at the end.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        if self.next + AHEAD > self.buffer.len() && !self.ended {
            self.refill()?;
        }
        Ok(self.buffer.get(self.next).copied())
    }

    /// The next bytes, if that many are in the buffer.
    #[inline(always)]
    pub fn ahead(&self) -> Option<&[u8; AHEAD]> {
        self.buffer[self.next..].first_chunk()
    }

    #[inline(always)]
    pub fn advance(&mut self, count: usize) {
        self.next += count;
    }

    /// Consumes `bytes` if they are next in the buffer.
    pub fn skip(&mut self, bytes: &[u8]) {
        if self.buffer[self.next..].starts_with(bytes) {
            self.advance(bytes.len());
        }
    }

    /// An error at the next byte.
    #[cold]
    pub fn error(&self, cause: impl ToString) -> Error {
        Error::Df { position: self.dropped + self.next as u64, cause: cause.to_string() }
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        self.buffer.drain(..self.next);
        (self.dropped, self.next) = (self.dropped + self.next as u64, 0);
        self.ended = (self.stream.take(CHUNK).read_to_end(&mut self.buffer)? as u64) < CHUNK;
        Ok(())
    }
}
