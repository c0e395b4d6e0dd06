use std::fmt;
use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file was refused. It displays as the file, the line and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The file, if the call was given a path.
    pub path: Option<PathBuf>,
    /// The line of a text file, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl Error {
    pub(super) fn new(cause: impl ToString) -> Self {
        Self { path: None, line: None, cause: cause.to_string() }
    }

    /// An error on the line of `text` that holds the byte `offset`.
    #[cold]
    pub(super) fn at(text: &str, offset: usize, cause: impl ToString) -> Self {
        Self::on_line(super::text::line_at(text, offset), cause)
    }

    pub(super) fn on_line(line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// An error in binary data, at `offset` from the start of the file.
    #[cold]
    pub(super) fn at_byte(offset: usize, cause: impl ToString) -> Self {
        Self::new(format!("byte {offset}: {}", cause.to_string()))
    }

    /// Accounts for `lines` that came before the text in which the error was found.
    pub(super) fn below(self, lines: usize) -> Self {
        Self { line: self.line.map(|line| line + lines), ..self }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}, line {line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::new(error)
    }
}

/// A user's text for a message: short, and with nothing that a terminal would hide or obey.
pub(super) fn quoted(text: &str) -> String {
    const MOST: usize = 40;
    let visible = |c: char| match c {
        '"' | '\'' | '\\' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    let shown: String = text.chars().take(MOST).map(visible).collect();
    format!("`{shown}{}`", if text.chars().nth(MOST).is_some() { "..." } else { "" })
}
