//! The words and numbers of a text mesh.

use crate::geometry::real::Float;
use crate::io::error::quoted;
use crate::io::table::number;
use crate::io::text::is_line_end;
use crate::io::{Error, ReadOptions, Result};

/// A position in text. A word that starts with `#` ends its line, and a final `\` continues it.
pub(super) struct Words<'a> {
    text: &'a str,
    pub at: usize,
    decimal_comma: bool,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, options: &ReadOptions) -> Self {
        Self { text, at: 0, decimal_comma: options.decimal_comma }
    }

    /// An error on the present line.
    #[cold]
    pub fn error(&self, cause: impl ToString) -> Error {
        Error::at(self.text, self.at.min(self.text.trim_end().len()), cause)
    }

    /// Moves to the next word on any line, if there is one.
    #[inline]
    pub fn seek_word(&mut self) -> bool {
        loop {
            self.skip_while(|byte| byte <= b' ');
            match self.rest().first() {
                Some(b'#') => self.skip_line(),
                other => return other.is_some(),
            }
        }
    }

    /// Moves to the next word on this line, if there is one.
    #[inline]
    pub fn line_goes_on(&mut self) -> bool {
        loop {
            self.skip_while(|byte| byte <= b' ' && !is_line_end(byte));
            match self.rest() {
                [b'\\', after @ ..] => match continuation(after) {
                    Some(length) => self.at += 1 + length,
                    None => return true,
                },
                [] | [b'#' | b'\n' | b'\r', ..] => return false,
                _ => return true,
            }
        }
    }

    /// The next word on this line; empty at its end.
    #[inline]
    pub fn word(&mut self) -> &'a str {
        if !self.line_goes_on() {
            return "";
        }
        let start = self.at;
        self.at += 1;
        self.skip_while(|byte| !ends_word(byte));
        &self.text[start..self.at]
    }

    /// The next word on any line; empty at the end of the text.
    #[inline]
    pub fn word_anywhere(&mut self) -> &'a str {
        self.seek_word();
        self.word()
    }

    #[inline]
    pub fn skip_line(&mut self) {
        self.skip_while(|byte| !is_line_end(byte));
    }

    /// The next number on this line. It may be NaN or infinite.
    #[inline]
    pub fn number(&mut self) -> Result<f64> {
        self.line_goes_on();
        if let Ok((value, length)) = fast_float2::parse_partial(self.rest())
            && self.rest().get(length).is_none_or(|&byte| ends_word(byte))
        {
            self.at += length;
            return Ok(value);
        }
        self.unusual_number()
    }

    #[inline]
    pub fn vertex(&mut self) -> Result<[f64; 3]> {
        let vertex = [self.number()?, self.number()?, self.number()?];
        if vertex.iter().all(|value| value.in_range()) {
            Ok(vertex)
        } else {
            Err(self.error(format!("the vertex {}", super::NOT_IN_RANGE)))
        }
    }

    /// Exporters that follow the user's locale write decimal commas.
    #[cold]
    fn unusual_number(&mut self) -> Result<f64> {
        let word = self.word();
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

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline]
    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| skips(byte)).count();
    }
}

#[inline]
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
