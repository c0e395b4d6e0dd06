//! The words and numbers of a text mesh.

use crate::io::error::quoted;
use crate::io::table::number;
use crate::io::text::{TextStream, count_line_ends, is_line_end};
use crate::io::{Error, ReadOptions, Result, decimal};
use std::fs::File;

/// A position in a text file, of which only a window of whole lines is held. A word that starts
/// with `#` ends its line, and a final `\` continues it.
pub(super) struct Words {
    stream: TextStream<File>,
    /// The offset in the window.
    at: usize,
    /// An offset in the window up to which lines have been counted, and its line.
    counted: (usize, usize),
    /// Whether the window is the last, or why there is no other.
    is_last: std::io::Result<bool>,
    decimal_comma: bool,
}

impl Words {
    /// Runs `parse` on `file`. To it, a failure to read looks like the end of the text.
    pub fn read<T>(
        file: File,
        options: &ReadOptions,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (stream, decimal_comma) = (TextStream::new(file), options.decimal_comma);
        let mut words = Self { stream, at: 0, counted: (0, 1), is_last: Ok(false), decimal_comma };
        let outcome = parse(&mut words);
        words.is_last?;
        outcome
    }

    /// The present line, from 1. Past the last word, it is that word's.
    pub fn line(&mut self) -> usize {
        let at_end = self.rest().is_empty();
        let end = if at_end { self.stream.window().trim_end().len() } else { self.at };
        self.count_lines(end)
    }

    /// An error on the present line.
    #[cold]
    pub fn error(&mut self, cause: impl ToString) -> Error {
        Error::on_line(self.line(), cause)
    }

    /// Moves to the next word on any line, if there is one.
    #[inline(always)]
    pub fn seek_word(&mut self) -> bool {
        loop {
            self.skip_while(|byte| byte <= b' ');
            match self.rest().first().copied() {
                Some(b'#') => self.skip_line(),
                Some(_) => return true,
                None if self.next_window() => {}
                None => return false,
            }
        }
    }

    /// Moves to the next word on this line, if there is one.
    #[inline(always)]
    pub fn line_goes_on(&mut self) -> bool {
        loop {
            self.skip_while(|byte| byte <= b' ' && !is_line_end(byte));
            match self.rest().first() {
                Some(b'#' | b'\n' | b'\r') => return false,
                Some(b'\\') | None => {
                    if !self.join_next_line() {
                        return !self.rest().is_empty();
                    }
                }
                Some(_) => return true,
            }
        }
    }

    /// Reads the next word if it is a small whole number above 0, with anything after a `/`.
    #[inline(always)]
    pub fn plain_index(&mut self) -> Option<u32> {
        let (index, length) = decimal::leading_digits(self.rest())?;
        let next = self.rest()[length];
        (index > 0 && (next == b'/' || ends_word(next))).then(|| {
            self.at += length;
            self.skip_while(|byte| !ends_word(byte));
            index
        })
    }

    /// The next word on this line; empty at its end.
    #[inline(always)]
    pub fn word(&mut self) -> &str {
        if !self.line_goes_on() {
            return "";
        }
        let start = self.at;
        self.at += 1;
        self.skip_while(|byte| !ends_word(byte));
        &self.stream.window()[start..self.at]
    }

    /// The next word on any line; empty at the end of the text.
    #[inline(always)]
    pub fn word_anywhere(&mut self) -> &str {
        self.seek_word();
        self.word()
    }

    #[inline(always)]
    pub fn skip_line(&mut self) {
        self.skip_while(|byte| !is_line_end(byte));
    }

    /// The next number on this line. It may be NaN or infinite.
    #[inline(always)]
    pub fn number(&mut self) -> Result<f64> {
        self.line_goes_on();
        if let Some((value, length)) = decimal::leading(self.rest())
            && self.rest().get(length).is_none_or(|&byte| ends_word(byte))
        {
            self.at += length;
            return Ok(value);
        }
        self.unusual_number()
    }

    #[inline(always)]
    pub fn vertex(&mut self) -> Result<[f64; 3]> {
        let vertex = [self.number()?, self.number()?, self.number()?];
        if super::is_in_range(&vertex) {
            Ok(vertex)
        } else {
            Err(self.error(format!("the vertex {}", super::NOT_IN_RANGE)))
        }
    }

    /// Exporters that follow the user's locale write decimal commas.
    #[cold]
    fn unusual_number(&mut self) -> Result<f64> {
        let word = &self.word().to_owned();
        let fault = match number::value(word) {
            _ if word.is_empty() => return Err(self.error("the line ends a number too soon")),
            Some(_) if number::may_be_thousands(word) && !self.decimal_comma => {
                "has a comma that could mark thousands; if it is a decimal mark, give \
                 --decimal-comma"
            }
            Some(value) => return Ok(value),
            None => "is not a number",
        };
        Err(self.error(format!("{} {fault}", quoted(word))))
    }

    /// Passes a `\` that ends its line, or the end of a window that follows one.
    #[cold]
    fn join_next_line(&mut self) -> bool {
        let [_, after @ ..] = self.rest() else { return self.next_window() };
        continuation(after).inspect(|length| self.at += 1 + length).is_some()
    }

    /// Moves from the end of the window to the start of the next, if there is one.
    #[cold]
    fn next_window(&mut self) -> bool {
        if !matches!(self.is_last, Ok(false)) {
            return false;
        }
        self.counted = (0, self.count_lines(self.at));
        self.is_last = self.stream.advance(std::mem::take(&mut self.at)).map(|(_, last)| last);
        true
    }

    /// The line at `end`, or at the furthest offset that was asked for.
    fn count_lines(&mut self, end: usize) -> usize {
        let (start, line) = self.counted;
        let passed = &self.stream.bytes_from(start)[..end.saturating_sub(start)];
        self.counted = (start + passed.len(), line + count_line_ends(passed));
        self.counted.1
    }

    #[inline(always)]
    fn rest(&self) -> &[u8] {
        self.stream.bytes_from(self.at)
    }

    #[inline(always)]
    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| skips(byte)).count();
    }
}

#[inline(always)]
fn ends_word(byte: u8) -> bool {
    byte <= b' ' || byte == b'\\'
}

/// The length of the blanks and the line end that `text` starts with.
fn continuation(text: &[u8]) -> Option<usize> {
    let blanks = text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match text[blanks..] {
        [b'\r', b'\n', ..] => Some(blanks + 2),
        [b'\r' | b'\n', ..] => Some(blanks + 1),
        _ => None,
    }
}
