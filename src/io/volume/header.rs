//! The header of `.bt` and binvox files: a signature, then lines of a key and its values, up to
//! the line `data`.

use crate::io::error::quoted;
use crate::io::{Error, Result};
use std::borrow::Cow;
use std::str::FromStr;

pub(super) struct Header<'a> {
    text: Cow<'a, str>,
    /// Where the data starts.
    pub length: usize,
}

impl<'a> Header<'a> {
    pub fn read(bytes: &'a [u8], signature: &str) -> Result<Self> {
        if !bytes.starts_with(signature.as_bytes()) {
            return Err(Error::new(format!("it does not start with `{signature}`")));
        }
        let mut length = 0;
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            length += line.len();
            if line.trim_ascii() == b"data" {
                return Ok(Self { text: String::from_utf8_lossy(&bytes[..length]), length });
            }
        }
        Err(Error::at_byte(length, "it is cut short before the line `data`"))
    }

    pub fn optional<T: FromStr, const N: usize>(&self, key: &str) -> Result<Option<[T; N]>> {
        let has_key = |(_, line): &(usize, &str)| line.split_whitespace().next() == Some(key);
        let Some((index, line)) = self.text.lines().enumerate().find(has_key) else {
            return Ok(None);
        };
        let values: Option<Vec<T>> =
            line.split_whitespace().skip(1).map(|word| word.parse().ok()).collect();
        values.and_then(|values| values.try_into().ok()).map(Some).ok_or_else(|| {
            let wanted =
                if N == 1 { "a valid number".into() } else { format!("{N} valid numbers") };
            Error {
                line: Some(index + 1),
                ..Error::new(format!("{} needs {wanted}", quoted(line)))
            }
        })
    }

    pub fn required<T: FromStr, const N: usize>(&self, key: &str) -> Result<[T; N]> {
        self.optional(key)?.ok_or_else(|| Error::new(format!("its header has no `{key}`")))
    }
}
