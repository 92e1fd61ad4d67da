//! Numbered lines, and the values on them.

use std::fmt::Display;

use super::file::UNDECODED;
use super::words::refuse;
use tilecount_bitboard::InputError;
use tilecount_bitboard::limits::MAX_FILE_LINES;

/// What may stand between the fields of a spreadsheet. A comma may also be a decimal mark.
pub(super) const DELIMITERS: [char; 4] = [';', '|', '\t', ','];

/// A line of a file.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Whether it is blank, or an empty row of a spreadsheet.
    pub fn is_void(&self) -> bool {
        self.text.chars().all(is_separator)
    }

    /// Whether it starts with `#` and so, in a form where `#` draws nothing, is a comment.
    pub fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with('#')
    }

    /// An error at the start of `part`, which must be a slice of this line.
    pub fn error_at(&self, part: &str, message: impl Display) -> InputError {
        // Bytes that were not decoded are the real cause of whatever went wrong on their line.
        let undecoded = self.text.find(char::REPLACEMENT_CHARACTER);
        let message = if undecoded.is_some() { &UNDECODED } else { &message as &dyn Display };
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        let column = self.text[..undecoded.unwrap_or(offset)].chars().count() + 1;
        InputError::new(format!("line {}, column {column}: {message}", self.number))
    }

    pub fn error(&self, message: impl Display) -> InputError {
        self.error_at(self.text.trim_start(), message)
    }
}

/// What stands between the values of a row.
pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == '"' || DELIMITERS.contains(&c)
}

/// Splits at `delimiter`, or else at white space, outside quotes. The parts stay slices of `text`, so
/// that an error can give its column.
pub(super) fn fields(text: &str, delimiter: Option<char>) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let parts = text.split(move |c: char| {
        is_quoted ^= c == '"';
        !is_quoted && delimiter.map_or(c.is_whitespace(), |delimiter| c == delimiter)
    });
    let parts = parts.filter(move |part| delimiter.is_some() || !part.is_empty());
    parts.map(|field| field.trim().trim_matches('"'))
}

pub(super) fn split(text: &str) -> Result<Vec<Line<'_>>, InputError> {
    if text.bytes().filter(|&byte| byte == b'\n').count() > MAX_FILE_LINES {
        refuse!("the input is past the limit of {MAX_FILE_LINES} lines");
    }
    // A picture that was copied from Markdown may come with its fences.
    let lines = text.lines().map(|text| if text.starts_with("```") { &text[..0] } else { text });
    Ok(lines.zip(1..).map(|(text, number)| Line { number, text }).collect())
}

/// The white space that every line with something on it starts with.
pub(super) fn indentation<'a>(lines: &[Line<'a>]) -> &'a str {
    let filled = lines.iter().filter(|line| !line.is_blank()).map(|line| line.text);
    let indents = filled.map(|text| &text[..text.len() - text.trim_start().len()]);
    let shared = |a: &'a str, b: &'a str| {
        let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b);
        &a[..same.map(|(c, _)| c.len_utf8()).sum()]
    };
    indents.reduce(shared).unwrap_or_default()
}
