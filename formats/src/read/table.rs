//! Tables of values, such as a puzzle's clues, however they were saved.

use super::lines::{self, DELIMITERS, Line};
use tilecount_bitboard::InputError;

/// A row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    /// Its line in the file, from 1.
    pub line: usize,
    /// Its values, without quotes. A spreadsheet's may be empty, but the last never is.
    pub fields: Vec<&'a str>,
}

/// The rows of a decoded file, without its titles and blank lines. Values are parted by tabs,
/// commas, semicolons or bars if the file has any, and otherwise by spaces.
pub fn table(text: &str) -> Result<Vec<Row<'_>>, InputError> {
    let lines = lines::split(text)?;
    // A row of empty fields counts, unless a title follows it.
    let (head, _) = lines::split_titles(&lines);
    let body = &lines[head.iter().rposition(|line| !line.is_void()).map_or(0, |last| last + 1)..];
    let is_used = |by: char| body.iter().any(|line| line.text.trim().contains(by));
    let by = DELIMITERS.into_iter().find(|&by| is_used(by));
    let is_row = |line: &&Line| !line.is_blank() || by.is_some_and(|by| line.text.contains(by));
    let rows = body.iter().filter(is_row).map(|line| {
        let mut fields = lines::fields(line.text, by).collect::<Vec<_>>();
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1));
        Row { line: line.number, fields }
    });
    Ok(rows.collect())
}
