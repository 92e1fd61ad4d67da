//! Lists of cells, with a pair or triple of numbers for each.

use std::collections::HashMap;

use super::Reading;
use super::alphabet::field;
use super::brackets::OPENING;
use super::lines::{DELIMITERS, Line, fields, is_separator};
use super::titles::{is_failed_number, skipped};
use super::words::{integer, quoted, refuse, truth};
use tilecount_bitboard::limits::{MAX_CELLS, MAX_LISTED_CELLS};
use tilecount_bitboard::{Cell, InputError, Region, Size, Surface};

const MOST_FIELDS: usize = 256;

/// The cells of one list.
#[derive(Default)]
pub(super) struct List {
    /// The line on which each cell stands.
    lines: HashMap<Cell, usize>,
    axes: usize,
}

impl List {
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.lines.keys().copied()
    }

    /// Adds the cell whose numbers start at `at`, a slice of `line`.
    pub fn add(&mut self, numbers: &[i32], line: &Line, at: &str) -> Result<(), InputError> {
        let fault = |message: String| Err(line.error_at(at, message));
        let cell = match *numbers {
            _ if self.axes != 0 && self.axes != numbers.len() => {
                let (found, before) = (numbers.len(), self.axes);
                return fault(format!(
                    "the cells before have {before} numbers, and this has {found}"
                ));
            }
            [row, column] => Cell::flat(row, column),
            [row, column, layer] => Cell { layer, row, column },
            _ => return fault("a cell must be two or three numbers".into()),
        };
        self.axes = numbers.len();
        if let Some(first) = self.lines.insert(cell, line.number) {
            return fault(format!("the cell {cell} is repeated; it is first on line {first}"));
        }
        if self.lines.len() > MAX_LISTED_CELLS {
            refuse!("the list is past the limit of {MAX_LISTED_CELLS} cells");
        }
        Ok(())
    }

    pub fn reading(&self) -> Result<Reading, InputError> {
        let (least, most) = Cell::bounds(self.cells()).unwrap_or_default();
        let size = if self.axes == 0 { Size::flat(0, 0) } else { Size::between(least, most) };
        let surface = if self.axes == 3 { Surface::Space } else { Surface::Plane };
        let mut reading = Reading::of(Region::empty(size, surface)?);
        for cell in self.cells() {
            reading.region.insert(cell - least);
        }
        let moved =
            if least == Cell::default() { "".into() } else { format!(", counted from {least}") };
        reading.notes.push(format!("read as coordinates{moved}"));
        Ok(reading)
    }
}

/// Reads the cells of `body`, one a line, under the titles and header of `head`.
pub(super) fn read(head: &[Line], body: &[Line]) -> Result<Reading, InputError> {
    let header = head.iter().rev().find_map(Header::of);
    let rows = || body.iter().filter(|line| !line.is_void() && !is_remark(line));
    let mut list = List::default();
    for line in rows() {
        let words = match &header {
            Some(header) => header.pick(line)?,
            None => words(line).take(MOST_FIELDS).collect(),
        };
        let numbers = words.iter().map(|word| coordinate(word, line));
        list.add(&numbers.collect::<Result<Vec<_>, _>>()?, line, line.text.trim_start())?;
    }
    let mut reading = list.reading()?;
    if let Some(header) = &header {
        reading.warnings.extend(header.doubt(rows()));
    } else if let Some(above) = head.iter().rfind(|line| !line.is_void())
        && list.axes == 3
        && may_be_header(above, rows())
    {
        return Err(above.error(
            "these could be the names of columns that are not all coordinates; call them row, \
             column and perhaps layer, or remove this line",
        ));
    }
    let titles = head.iter().filter(|line| !line.is_void() && !is_remark(line) && !is_header(line));
    reading.notes.splice(..0, skipped(titles));
    Ok(reading)
}

/// Whether `line` may name the three columns of `rows`, of which the first may number them.
fn may_be_header<'a>(line: &Line, rows: impl Iterator<Item = &'a Line<'a>>) -> bool {
    let delimiter = delimiter(line.text);
    let names: Vec<&str> = fields(line.text, delimiter).take(4).collect();
    let firsts: Vec<i32> = rows.filter_map(|row| integer(words(row).next()?)).collect();
    let is_numbered = firsts.windows(2).all(|pair| pair[1] == pair[0] + 1);
    matches!(names[..], [_, _, last] if !last.is_empty())
        && (delimiter.is_some() || is_numbered && !line.is_comment())
}

fn delimiter(text: &str) -> Option<char> {
    DELIMITERS.into_iter().find(|&by| text.trim().contains(by))
}

/// The first line that is no title, comment or header.
pub(super) fn start(lines: &[Line]) -> Option<usize> {
    let mut has_header = false;
    (0..lines.len()).find(|&index| {
        let line = &lines[index];
        if line.is_void() {
            return false;
        }
        let is_head = is_header(line);
        let is_title = !has_header && line.is_title();
        has_header |= is_head;
        !is_remark(line) && (!is_head && !is_title || opens_list(&lines[index..]))
    })
}

/// Whether the first of `lines` starts a list in brackets, perhaps after a name.
pub(super) fn opens_list(lines: &[Line]) -> bool {
    let text = lines[0].text.trim();
    let Some(at) = text.find(OPENING) else { return false };
    let name = text[..at].trim_end();
    // A title may hold brackets too, as in `Ring (4, 4)`.
    let is_named = name.ends_with([':', '=']) || !name.contains(' ') && name.len() == at;
    let inside = text[at..].trim_start_matches(|c: char| OPENING.contains(&c) || c.is_whitespace());
    let is_nested = text[at + 1..].trim_start().starts_with(OPENING);
    let is_data = inside.starts_with(|c: char| c.is_ascii_digit() || "-−\"']".contains(c))
        || inside.split(|c: char| !c.is_alphabetic()).next().and_then(truth).is_some();
    inside.is_empty() || if at == 0 { is_data } else { is_named && is_nested }
}

/// Whether `line` is two or three whole numbers.
pub(super) fn is_tuple(line: &Line) -> bool {
    let words: Vec<&str> = words(line).take(4).collect();
    (2..=3).contains(&words.len()) && words.into_iter().all(|word| integer(word).is_some())
}

/// Whether the line names the columns of a table of coordinates.
pub(super) fn is_header(line: &Line) -> bool {
    Header::of(line).is_some()
}

fn uncommented<'a>(line: &Line<'a>) -> &'a str {
    ["#", " %", " //"].iter().fold(line.text, |text, sign| text.split(sign).next().unwrap_or(text))
}

fn words<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    uncommented(line).split(is_separator).filter(|word| !word.is_empty())
}

pub(super) fn coordinate(word: &str, line: &Line) -> Result<i32, InputError> {
    let fault = |what: &str| Err(line.error_at(word, format_args!("{} is {what}", quoted(word))));
    match integer(word) {
        Some(value) if value.unsigned_abs() as usize <= MAX_CELLS => Ok(value),
        Some(_) => fault(&format!("past the limit of {MAX_CELLS}")),
        None => fault("not a whole number"),
    }
}

/// The first line of a table of coordinates.
struct Header {
    delimiter: Option<char>,
    /// The fields that hold the row, the column and perhaps the layer.
    axes: Vec<usize>,
    fields: usize,
}

impl Header {
    fn of(line: &Line) -> Option<Self> {
        let text = line.text.strip_prefix('#').unwrap_or(line.text);
        // This spares a large picture the search.
        if !text.bytes().any(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        let delimiter = delimiter(text);
        let names: Vec<&str> = fields(text, delimiter).take(MOST_FIELDS).collect();
        let find = |known: &[&str]| {
            names.iter().position(|name| known.iter().any(|k| k.eq_ignore_ascii_case(name)))
        };
        let row = find(&["row", "r", "y", "i"])?;
        let column = find(&["column", "col", "c", "x", "j"])?;
        let axes: Vec<usize> =
            [row, column].into_iter().chain(find(&["layer", "z", "k"])).collect();
        // A sentence may have these words in it too.
        let is_table = delimiter.is_some() || names.len() == axes.len();
        is_table.then_some(Self { delimiter, axes, fields: names.len() })
    }

    /// The row, the column and perhaps the layer on `line`.
    fn pick<'a>(&self, line: &Line<'a>) -> Result<Vec<&'a str>, InputError> {
        let mut found: Vec<&str> = fields(line.text, self.delimiter).take(MOST_FIELDS).collect();
        if self.axes.len() == self.fields && found.len() != self.fields {
            found = words(line).take(MOST_FIELDS).collect();
        }
        let picked: Option<Vec<_>> = self.axes.iter().map(|&at| found.get(at).copied()).collect();
        let fits = found.iter().skip(self.fields).all(|field| field.is_empty());
        let fault = || line.error(format_args!("the header names {} values", self.fields));
        picked.filter(|_| fits).ok_or_else(fault)
    }

    /// A warning if a column that is passed over may say which of the listed positions are cells.
    fn doubt<'a>(&self, rows: impl Iterator<Item = &'a Line<'a>>) -> Option<String> {
        // How often each column holds 0, 1 and anything else.
        let mut counts = vec![[0; 3]; self.fields];
        for line in rows {
            for (count, text) in counts.iter_mut().zip(fields(line.text, self.delimiter)) {
                count[field(text).and_then(|c| "01".find(c)).unwrap_or(2)] += 1;
            }
        }
        let is_mask = |&[zeros, ones, others]: &[usize; 3]| zeros > 0 && ones > 1 && others == 0;
        let at = (0..self.fields).find(|at| !self.axes.contains(at) && is_mask(&counts[*at]))?;
        Some(format!("column {} holds 0 and 1 but is ignored: every line is a cell", at + 1))
    }
}

/// Whether `line` is a comment. A row that starts with a spreadsheet's `#N/A` is none.
fn is_remark(line: &Line) -> bool {
    line.is_comment() && !line.text.split(is_separator).next().is_some_and(is_failed_number)
}
