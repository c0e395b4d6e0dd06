//! Splitting text into rows and cells. Unlike a CSV reader, this knows aligned columns and
//! comments, and a stray quote cannot swallow the rows after it.

use crate::io::text::is_line_end;

/// The separator that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';
pub(super) const SEPARATORS: [u8; 5] = [BLANKS, b',', b'|', b';', b'\t'];

/// What spreadsheets put in a cell whose formula failed. These are not comments.
const FORMULA_ERRORS: [&str; 9] =
    ["#N/A", "#DIV/0", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"];

#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    /// The offset of its first byte.
    pub start: usize,
    /// Trimmed and unquoted, without the empty ones at the end.
    pub cells: Vec<&'a str>,
    /// What follows the mark, if the line is a comment.
    pub comment: Option<&'a str>,
    /// Whether a quote opens and the text ends before it closes.
    pub open_quote: bool,
    /// Whether a quoted cell holds a line end.
    pub spans_lines: bool,
}

pub(super) struct Rows<'a> {
    pub text: &'a str,
    /// The offset of the next row.
    pub at: usize,
    separator: u8,
    /// The first column that ` #` may end with a comment. Before it, `Pole #2` is a name.
    comments_from: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: u8, comments_from: usize) -> Self {
        Self { text, at: 0, separator, comments_from }
    }

    /// The cells of the first row of `line`.
    pub fn cells_of(line: &'a str, separator: u8) -> Vec<&'a str> {
        Self::new(line, separator, usize::MAX).next().unwrap_or_default().cells
    }

    /// Reads the next row into `row`, reusing its storage.
    pub fn read(&mut self, row: &mut Row<'a>) {
        row.cells.clear();
        (row.start, row.open_quote, row.spans_lines) = (self.at, false, false);
        self.skip_padding();
        row.comment = comment(&self.text[self.at..]);
        while row.comment.is_none() {
            let cell = self.quoted_cell(row).unwrap_or_else(|| self.bare_cell(row.cells.len()));
            row.cells
                .push(cell.trim_matches(|c: char| c.is_whitespace() && c != '\n' && c != '\r'));
            self.skip_padding();
            match self.byte(self.at) {
                b'#' if row.cells.len() > self.comments_from => break,
                byte if is_line_end(byte) => break,
                byte => self.at += usize::from(byte == self.separator),
            }
            self.skip_padding();
        }
        while row.cells.last() == Some(&"") {
            row.cells.pop();
        }
        self.at = self.after_line_end(self.seek(self.at, is_line_end));
    }

    /// The byte at `offset`; a line end past the end.
    #[inline(always)]
    pub fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(b'\n')
    }

    /// The first offset from `start` whose byte is `wanted`, which a line end must be.
    #[inline(always)]
    pub fn seek(&self, mut start: usize, wanted: impl Fn(u8) -> bool) -> usize {
        while !wanted(self.byte(start)) {
            start += 1;
        }
        start
    }

    #[inline(always)]
    pub fn after_padding(&self, start: usize) -> usize {
        self.seek(start, |byte| byte != b' ' && (byte != b'\t' || self.separator == b'\t'))
    }

    #[inline(always)]
    pub fn after_line_end(&self, end: usize) -> usize {
        let crlf = self.byte(end) == b'\r' && self.byte(end + 1) == b'\n';
        (end + 1 + usize::from(crlf)).min(self.text.len())
    }

    #[inline(always)]
    pub fn ends_cell(&self, byte: u8) -> bool {
        byte == self.separator || is_line_end(byte) || (byte == b'\t' && self.separator == BLANKS)
    }

    fn skip_padding(&mut self) {
        self.at = self.after_padding(self.at);
    }

    fn bare_cell(&mut self, column: usize) -> &'a str {
        let (start, end) = (self.at, self.seek(self.at, |byte| self.ends_cell(byte)));
        let cell = &self.text[start..end];
        let comment = || cell.as_bytes().windows(2).position(|pair| matches!(pair, b" #" | b"\t#"));
        let length = (column >= self.comments_from).then(comment).flatten().unwrap_or(cell.len());
        self.at += length;
        &cell[..length]
    }

    /// The cell that starts here, if it is wholly in quotes.
    fn quoted_cell(&mut self, row: &mut Row) -> Option<&'a str> {
        let (inside, mut length) = (self.text[self.at..].strip_prefix('"')?, 0);
        loop {
            let quote = inside[length..].find('"');
            row.open_quote |= quote.is_none();
            length += quote?;
            if !inside[length..].starts_with("\"\"") {
                break;
            }
            length += 2;
        }
        let end = self.at + length + 2;
        let whole = [end, self.after_padding(end)].iter().any(|&at| self.ends_cell(self.byte(at)));
        whole.then(|| {
            self.at = end;
            row.spans_lines |= inside[..length].bytes().any(is_line_end);
            &inside[..length]
        })
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        (self.at < self.text.len()).then(|| {
            let mut row = Row::default();
            self.read(&mut row);
            row
        })
    }
}

/// The rest of the first line of `text`, if it starts with a comment mark.
fn comment(text: &str) -> Option<&str> {
    let rest = ["#", "//", "%"].iter().find_map(|mark| text.strip_prefix(mark))?;
    let is_data = FORMULA_ERRORS.iter().any(|error| text.starts_with(error));
    rest.split(['\n', '\r']).next().filter(|_| !is_data)
}
