//! Tables in which each label is a cell, such as the board of a calendar puzzle.

use std::collections::BTreeSet;

use tilecount_bitboard::limits::MAX_LISTED_CELLS;
use tilecount_bitboard::{Cell, InputError, Region, Size, Surface};

use super::lines::{DELIMITERS, Line, fields, indentation};
use super::table::without_decimals;
use super::words::{number, quoted, refuse};
use super::{Reading, titles};

/// Whether `lines` are such a table without `--input` saying so: its labels are letters and digits,
/// none is repeated, and three of them count up.
pub(super) fn is_evident(lines: &[Line]) -> bool {
    // This spares a large picture the search.
    let has_digits = lines.iter().any(|line| line.text.contains(|c| matches!(c, '2'..='9')));
    let Some(labels) = has_digits.then(|| labels(parts(lines).1).ok()).flatten() else {
        return false;
    };
    let numbers: Vec<Option<usize>> = labels.iter().map(|label| number(label.text)).collect();
    let follows =
        |a: Option<usize>, b: Option<usize>| a.is_some() && a == b.and_then(|b| b.checked_sub(1));
    let mut seen = BTreeSet::new();
    numbers.windows(3).any(|run| follows(run[0], run[1]) && follows(run[1], run[2]))
        && labels.iter().all(|l| l.text.chars().all(char::is_alphanumeric) && seen.insert(l.text))
        && labels.iter().any(|label| label.cell.column > 0)
        && labels.iter().any(|label| label.cell.row > 0)
}

pub(super) fn read(lines: &[Line]) -> Result<Reading, InputError> {
    let (head, rows) = parts(lines);
    let labels = labels(rows)?;
    let Some((least, most)) = Cell::bounds(labels.iter().map(|label| label.cell)) else {
        refuse!("there are no labels here");
    };
    check_first_row(rows, &labels)?;
    let corner =
        Cell::flat(0, if labels.iter().any(|l| l.is_after_gap) { 0 } else { least.column });
    let mut region = Region::empty(Size::between(corner, most), Surface::Plane)?;
    for Label { cell, text, .. } in labels {
        let line = &rows[cell.row as usize];
        region.insert(cell - corner);
        if text.contains(char::REPLACEMENT_CHARACTER) || !region.add_label(text, cell - corner) {
            return Err(line.error_at(text, format_args!("the label {} is repeated", quoted(text))));
        }
    }
    let mut notes = titles::skipped(head.iter().filter(|line| !line.is_void()));
    notes.push("read as a table of labels, each of which is a cell".into());
    Ok(Reading { notes, ..Reading::of(region) })
}

struct Label<'a> {
    cell: Cell,
    text: &'a str,
    /// Whether a gap is written out before it on its line.
    is_after_gap: bool,
}

/// Parts the table from its titles: comments, lines that end in a colon, and a first line above an
/// empty one. Any other words are labels.
fn parts<'a, 'b>(lines: &'a [Line<'b>]) -> (&'a [Line<'b>], &'a [Line<'b>]) {
    let is_head = |&index: &usize| {
        let (line, next) = (&lines[index], lines.get(index + 1));
        line.is_void()
            || line.is_remark()
            || line.text.trim_matches(super::lines::is_separator).ends_with(':')
            || line.is_title() && next.is_some_and(Line::is_void)
    };
    let (head, rows) = lines.split_at((0..lines.len()).take_while(is_head).count());
    (head, &rows[..rows.iter().rposition(|line| !line.is_void()).map_or(0, |last| last + 1)])
}

/// Refuses a first row that could as well be a title: it has one word, or a much longer one.
fn check_first_row(rows: &[Line], labels: &[Label]) -> Result<(), InputError> {
    let (first, rest) = labels.split_at(labels.partition_point(|label| label.cell.row == 0));
    let longest = |labels: &[Label]| labels.iter().map(|label| label.text.chars().count()).max();
    let is_long = longest(rest).is_some_and(|usual| longest(first) > Some(usual.max(3) + 1));
    if rows[0].is_title() && !rest.is_empty() && (first.len() == 1 || is_long) {
        return Err(rows[0].error(
            "this could be a title (put a blank line below it) or a row of labels (shorten them, \
             and write . for each gap)",
        ));
    }
    Ok(())
}

fn labels<'a>(rows: &[Line<'a>]) -> Result<Vec<Label<'a>>, InputError> {
    let by = DELIMITERS.into_iter().find(|&by| rows.iter().any(|line| line.text.contains(by)));
    let mut words = rows.iter().flat_map(|line| fields(line.text, by));
    if words.nth(MAX_LISTED_CELLS).is_some() {
        refuse!("the table is past the limit of {MAX_LISTED_CELLS} labels");
    }
    let indent = indentation(rows);
    let is_padded = |line: &Line| {
        let text = line.text.strip_prefix(indent).unwrap_or_default().trim_end();
        text.starts_with(' ') || text.contains("  ")
    };
    let columns = (by.is_none() && rows.iter().any(is_padded)).then(|| column_starts(rows));
    let mut labels = Vec::new();
    for (line, row) in rows.iter().zip(0..) {
        if line.is_blank() && by.is_none_or(|by| !line.text.contains(by)) {
            refuse!("line {} is blank; write . for a row of gaps", line.number);
        }
        let (mut spans, mut last, mut is_after_gap) = (spans(line), None, false);
        for (index, text) in fields(line.text, by).map(without_decimals).enumerate() {
            let column = match (&columns, spans.next()) {
                (Some(starts), Some((at, _))) => starts.partition_point(|&start| start <= at) - 1,
                _ => index,
            };
            if last.replace(column) == Some(column) {
                return Err(line.error_at(
                    text,
                    "the labels do not line up in columns; if the first line is a title, put a \
                     blank line below it",
                ));
            }
            if text.chars().all(|c| "._-·".contains(c)) {
                is_after_gap |= !text.is_empty();
            } else {
                labels.push(Label { cell: Cell::flat(row, column as i32), text, is_after_gap });
            }
        }
    }
    Ok(labels)
}

/// Where each word of `line` starts and ends, in characters.
fn spans<'a>(line: &Line<'a>) -> impl Iterator<Item = (usize, usize)> + use<'a> {
    let parts = line.text.split(char::is_whitespace).scan(0, |at, word| {
        let span = (*at, *at + word.chars().count());
        *at = span.1 + 1;
        Some(span)
    });
    parts.filter(|(start, end)| start < end)
}

/// Where the columns start in a table that is lined up with spaces. Words that overlap or touch
/// when the rows are laid over each other are in one column.
fn column_starts(rows: &[Line]) -> Vec<usize> {
    let all: BTreeSet<(usize, usize)> = rows.iter().flat_map(spans).collect();
    let (mut starts, mut reach) = (Vec::new(), None);
    for (start, end) in all {
        if reach < Some(start) {
            starts.push(start);
        }
        reach = reach.max(Some(end));
    }
    starts
}
