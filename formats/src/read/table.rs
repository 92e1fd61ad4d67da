//! Tables of values, such as a puzzle's clues, however they were saved.

use super::lines::{self, DELIMITERS, Line};
use super::titles::split_titles;
use super::words::number;
use tilecount_bitboard::InputError;

/// A row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    /// Its line in the file, from 1.
    pub line: usize,
    /// Its values, without quotes, and `1.0` as `1`. A spreadsheet's may be empty, but the last
    /// never is.
    pub fields: Vec<&'a str>,
}

/// The rows of a decoded file, without its titles and blank lines. Values are parted by tabs,
/// commas, semicolons or bars if the file has any, and otherwise by spaces.
pub fn table(text: &str) -> Result<Vec<Row<'_>>, InputError> {
    let lines = lines::split(text)?;
    // A row of empty fields counts, unless a title follows it.
    let (head, _) = split_titles(&lines);
    let body = &lines[head.iter().rposition(|line| !line.is_void()).map_or(0, |last| last + 1)..];
    let is_used = |by: char| body.iter().any(|line| line.text.trim().contains(by));
    let by = DELIMITERS.into_iter().find(|&by| is_used(by));
    let is_row = |line: &&Line| !line.is_blank() || by.is_some_and(|by| line.text.contains(by));
    let rows = body.iter().filter(is_row).map(|line| {
        let mut fields = lines::fields(line.text, by).map(without_decimals).collect::<Vec<_>>();
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1));
        Row { line: line.number, fields }
    });
    Ok(rows.collect())
}

/// Like [`table`], for a table that should have `count` rows. If it has more, the empty rows that
/// set off a title, and then those at the end, are not counted.
pub fn table_of(text: &str, count: usize) -> Result<Vec<Row<'_>>, InputError> {
    let mut rows = table(text)?;
    let is_empty = |row: &&Row| row.fields.is_empty();
    let has_title = split_titles(&lines::split(text)?).0.iter().any(|line| !line.is_void());
    let (above, below) =
        (rows.iter().take_while(is_empty).count(), rows.iter().rev().take_while(is_empty).count());
    let surplus = rows.len().saturating_sub(count);
    // With empty rows to spare at both ends, nothing tells where the table starts.
    let from_above = if has_title || below == 0 || above + below == surplus { above } else { 0 };
    let from_above = from_above.min(surplus);
    if surplus - from_above <= below && from_above == above.min(surplus) {
        rows.drain(..from_above);
        rows.truncate(count);
    }
    Ok(rows)
}

/// A whole number without the `.0` or `,00` that a spreadsheet may give it.
pub(super) fn without_decimals(field: &str) -> &str {
    match field.split_once(['.', ',']) {
        // Three zeros may be thousands.
        Some((whole, "0" | "00")) if number(whole).is_some() => whole,
        _ => field,
    }
}
