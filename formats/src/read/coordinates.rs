//! Lists of cells: a pair or triple a line, or in brackets as Python, Sage and JSON print them.

use std::collections::HashMap;

use super::Reading;
use super::lines::{DELIMITERS, Line, fields, is_failed_number, is_separator};
use super::words::{integer, quoted, refuse};
use tilecount_bitboard::limits::{MAX_CELLS, MAX_LISTED_CELLS};
use tilecount_bitboard::{Cell, InputError, Region, Size, Surface};

const MOST_FIELDS: usize = 256;
const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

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
    fn add(&mut self, numbers: &[i32], line: &Line, at: &str) -> Result<(), InputError> {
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

    fn reading(&self) -> Result<Reading, InputError> {
        let (least, most) = Cell::bounds(self.cells()).unwrap_or_default();
        let [rows, columns, layers] = (most - least).axes().map(|far| far as usize + 1);
        let size = if self.axes == 0 { Size::flat(0, 0) } else { Size { rows, columns, layers } };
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

/// Reads the one list in `lines`.
pub(super) fn read(lines: &[Line]) -> Result<Reading, InputError> {
    let Some(start) = start(lines) else { refuse!("there are no coordinates here") };
    let (head, body) = lines.split_at(start);
    if !opens_list(body) {
        return plain(body, head.iter().rfind(|line| is_header(line)))?.reading();
    }
    match bracketed(body)?.as_slice() {
        [] => List::default().reading(),
        [list] => list.reading(),
        lists => refuse!("there are {} lists of cells here, and a board is one", lists.len()),
    }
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
    let is_data = inside.starts_with(|c: char| c.is_ascii_digit() || "-−\"']".contains(c));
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
    line.text.split('#').next().unwrap_or_default()
}

fn words<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    uncommented(line).split(is_separator).filter(|word| !word.is_empty())
}

fn coordinate(word: &str, line: &Line) -> Result<i32, InputError> {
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
        let delimiter = DELIMITERS.into_iter().find(|&by| text.trim().contains(by));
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
}

fn plain(lines: &[Line], above: Option<&Line>) -> Result<List, InputError> {
    let header = above.and_then(Header::of);
    let mut list = List::default();
    for line in lines.iter().filter(|line| !line.is_void() && !is_remark(line)) {
        let words = match &header {
            Some(header) => header.pick(line)?,
            None => words(line).take(MOST_FIELDS).collect(),
        };
        let numbers = words.iter().map(|word| coordinate(word, line));
        list.add(&numbers.collect::<Result<Vec<_>, _>>()?, line, line.text.trim_start())?;
    }
    Ok(list)
}

/// Whether `line` is a comment. A row that starts with a spreadsheet's `#N/A` is none.
fn is_remark(line: &Line) -> bool {
    line.is_comment() && !line.text.split(is_separator).next().is_some_and(is_failed_number)
}

/// The lists in `lines`. The innermost brackets hold a cell, and those around them a list.
pub(super) fn bracketed(lines: &[Line]) -> Result<Vec<List>, InputError> {
    let mut nest = Nest::default();
    for line in lines {
        let is_bracket = |c| OPENING.contains(&c) || CLOSING.contains(&c);
        for part in uncommented(line).split_inclusive(|c| is_bracket(c) || is_separator(c)) {
            let word = part.trim_end_matches(|c| is_bracket(c) || is_separator(c));
            nest.word(word, line)?;
            nest.bracket(&part[word.len()..], line)?;
        }
    }
    if let Some(last) = lines.iter().rfind(|line| !line.is_blank()).filter(|_| nest.depth > 0) {
        refuse!("line {}: the list ends before its brackets close", last.number);
    }
    nest.end_list();
    Ok(nest.lists)
}

/// The state of a reader of nested brackets.
#[derive(Default)]
struct Nest {
    depth: usize,
    /// Whether the last bracket opened, so that the next may close a cell.
    is_innermost: bool,
    numbers: Vec<i32>,
    list: List,
    list_depth: usize,
    lists: Vec<List>,
    listed: usize,
}

impl Nest {
    fn word(&mut self, word: &str, line: &Line) -> Result<(), InputError> {
        let is_name = word.starts_with(|c: char| c.is_alphabetic() || "':=_".contains(c));
        if word.is_empty() || is_name && self.numbers.is_empty() {
            if is_name {
                self.is_innermost = false;
                self.end_list();
            }
            return Ok(());
        }
        let value = coordinate(word, line)?;
        if !self.is_innermost || self.numbers.len() == 3 {
            return Err(
                line.error_at(word, "a cell must be two or three numbers alone in brackets")
            );
        }
        self.numbers.push(value);
        Ok(())
    }

    fn bracket(&mut self, bracket: &str, line: &Line) -> Result<(), InputError> {
        if bracket.starts_with(OPENING) {
            if !self.numbers.is_empty() {
                return Err(line.error_at(bracket, "a bracket opens inside a cell"));
            }
            (self.depth, self.is_innermost) = (self.depth + 1, true);
        } else if bracket.starts_with(CLOSING) {
            let unopened = || line.error_at(bracket, "this bracket closes nothing");
            self.depth = self.depth.checked_sub(1).ok_or_else(unopened)?;
            self.is_innermost = false;
            if self.numbers.is_empty() {
                self.end_list();
            } else {
                if std::mem::replace(&mut self.list_depth, self.depth) != self.depth {
                    self.end_list();
                }
                self.list.add(&self.numbers, line, bracket)?;
                self.numbers.clear();
                self.listed += 1;
            }
        }
        if self.listed > MAX_LISTED_CELLS {
            refuse!("the lists are past the limit of {MAX_LISTED_CELLS} cells");
        }
        Ok(())
    }

    fn end_list(&mut self) {
        if self.list.axes > 0 {
            self.lists.push(std::mem::take(&mut self.list));
        }
    }
}
