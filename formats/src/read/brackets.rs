//! Lists in brackets, as Python, Sage and JSON print them: coordinates, matrices of 0 and 1, or the
//! rows of a picture as strings.

use std::collections::HashSet;
use std::ops::Range;

use tilecount_bitboard::limits::MAX_LISTED_CELLS;
use tilecount_bitboard::{Cell, InputError, Region, Shape, Size, Surface};

use super::coordinates::{List, coordinate};
use super::lines::{Line, is_separator};
use super::titles::is_failed_number;
use super::words::{quoted, refuse, truth};
use super::{Input, Reading};

pub(super) const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

/// The rows of a picture, if `lines` are one list of nothing but strings.
pub(super) fn strings<'a>(lines: &[Line<'a>]) -> Option<Vec<Line<'a>>> {
    let (mut rows, mut outside) = (Vec::new(), String::new());
    for line in lines {
        for (index, text) in line.text.split(['"', '\'']).enumerate() {
            if index % 2 == 1 {
                rows.push(Line { text, ..*line });
            } else {
                outside.extend(text.chars().filter(|&c| !is_separator(c)).take(3));
            }
            if outside.len() > 2 || rows.len() > MAX_LISTED_CELLS {
                return None;
            }
        }
    }
    (matches!(&*outside, "[]" | "()") && !rows.is_empty()).then_some(rows)
}

/// The numbers in one innermost pair of brackets.
struct Tuple<'a> {
    numbers: Range<usize>,
    line: &'a Line<'a>,
    bracket: &'a str,
}

/// The tuples in one pair of brackets: a list of cells, or a matrix.
pub(super) struct Group<'a> {
    tuples: Range<usize>,
    /// The key or variable before it.
    pub name: &'a str,
    /// Groups in the same outer brackets have the same number here.
    pub parent: usize,
    /// How many square brackets are open inside a tuple.
    pub depth: usize,
}

/// Everything in a file of brackets. Each number is in a tuple, and each tuple in a group.
#[derive(Default)]
pub(super) struct Lists<'a> {
    numbers: Vec<i32>,
    tuples: Vec<Tuple<'a>>,
    pub groups: Vec<Group<'a>>,
    has_words: bool,
    has_truths: bool,
}

/// The state of the reader.
#[derive(Default)]
struct Nest<'a> {
    lists: Lists<'a>,
    /// For each open bracket, how many were opened up to it, and how many square ones are open.
    open: Vec<(usize, usize)>,
    opened: usize,
    /// Whether the last bracket opened, so that the next may close a tuple.
    is_innermost: bool,
    /// Where the numbers of the tuple start.
    start: usize,
    /// The bracket round the group that is being read.
    group: Option<usize>,
    name: &'a str,
}

impl<'a> Nest<'a> {
    fn word(&mut self, word: &'a str, line: &Line) -> Result<(), InputError> {
        let is_started = self.lists.numbers.len() > self.start;
        // A row may start with a failed number, and a key may have one as its value.
        let is_name = word.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !(self.is_innermost && is_failed_number(word));
        let value = match truth(word) {
            _ if word.is_empty() => return Ok(()),
            Some(value) if self.is_innermost => {
                self.lists.has_truths = true;
                value.into()
            }
            _ if is_name && !is_started => {
                (self.is_innermost, self.name) = (false, word);
                self.lists.has_words = true;
                return Ok(());
            }
            _ => coordinate(word, line)?,
        };
        if !self.is_innermost {
            let fault = "this number is in no cell such as [0, 1], and in no row of a matrix";
            return Err(line.error_at(word, fault));
        }
        self.lists.numbers.push(value);
        Ok(())
    }

    fn bracket(&mut self, bracket: &'a str, line: &'a Line<'a>) -> Result<(), InputError> {
        const DEEPEST: usize = 32;
        let numbers = self.start..self.lists.numbers.len();
        if bracket.starts_with(OPENING) {
            if !numbers.is_empty() {
                return Err(line.error_at(bracket, "a bracket opens inside a cell"));
            } else if self.open.len() == DEEPEST {
                let fault = format!("the brackets are past the limit of {DEEPEST} levels");
                return Err(line.error_at(bracket, fault));
            }
            let depth = self.open.last().map_or(0, |open| open.1) + usize::from(bracket == "[");
            (self.opened, self.is_innermost) = (self.opened + 1, true);
            self.open.push((self.opened, depth));
        } else if bracket.starts_with(CLOSING) {
            let unopened = || line.error_at(bracket, "this bracket closes nothing");
            let (_, depth) = self.open.pop().ok_or_else(unopened)?;
            (self.is_innermost, self.start) = (false, numbers.end);
            if !numbers.is_empty() {
                self.add(Tuple { numbers, line, bracket }, depth)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, tuple: Tuple<'a>, depth: usize) -> Result<(), InputError> {
        let Lists { tuples, groups, .. } = &mut self.lists;
        if tuples.len() == MAX_LISTED_CELLS {
            refuse!("the lists are past the limit of {MAX_LISTED_CELLS} cells");
        }
        let around = |up: usize| self.open.iter().rev().nth(up).map_or(0, |open| open.0);
        let is_same = self.group.replace(around(0)) == Some(around(0));
        if is_same && !self.name.is_empty() && !self.open.is_empty() {
            let fault =
                format!("{} stands inside a list; put # before a comment", quoted(self.name));
            return Err(tuple.line.error_at(tuple.bracket, fault));
        }
        match groups.last_mut().filter(|_| is_same && self.name.is_empty()) {
            Some(group) => group.tuples.end += 1,
            None => groups.push(Group {
                tuples: tuples.len()..tuples.len() + 1,
                name: std::mem::take(&mut self.name),
                parent: around(1),
                depth,
            }),
        }
        tuples.push(tuple);
        Ok(())
    }
}

/// `text` up to a `#` that is outside quotes.
fn uncommented(text: &str) -> &str {
    let mut is_quoted = false;
    let starts_comment = |c| {
        is_quoted ^= matches!(c, '"' | '\'');
        c == '#' && !is_quoted
    };
    text.split(starts_comment).next().unwrap_or_default()
}

impl<'a> Lists<'a> {
    pub fn read(lines: &'a [Line<'a>]) -> Result<Self, InputError> {
        let mut nest = Nest::default();
        let ends_word = |c| {
            OPENING.contains(&c) || CLOSING.contains(&c) || is_separator(c) || "':=".contains(c)
        };
        for line in lines {
            for part in uncommented(line.text).split_inclusive(ends_word) {
                let word = part.trim_end_matches(ends_word);
                nest.word(word, line)?;
                nest.bracket(&part[word.len()..], line)?;
            }
        }
        let last = lines.iter().rfind(|line| !line.is_blank());
        if let Some(last) = last.filter(|_| !nest.open.is_empty()) {
            refuse!("line {}: the list ends before its brackets close", last.number);
        }
        if nest.lists.groups.is_empty() && nest.lists.has_words {
            refuse!("there are words in these brackets, but no cell such as [0, 1]");
        }
        Ok(nest.lists)
    }

    fn rows(&self, group: &Group) -> impl Iterator<Item = &[i32]> + Clone {
        self.tuples[group.tuples.clone()].iter().map(|tuple| &self.numbers[tuple.numbers.clone()])
    }

    /// Whether the groups are matrices. Where both readings are plausible, `input` must decide.
    pub fn are_matrices(&self, input: Option<Input>) -> Result<bool, InputError> {
        if let Some(form @ (Input::Matrix | Input::Coordinates)) = input {
            return Ok(form == Input::Matrix);
        }
        let Some(first) = self.tuples.first() else { return Ok(false) };
        let axes = first.numbers.len();
        if self.numbers.iter().any(|number| !matches!(number, 0 | 1)) {
            return Ok(false);
        } else if self.has_truths || self.tuples.iter().any(|t| !(2..=3).contains(&t.numbers.len()))
        {
            return Ok(true);
        }
        let has_repeat = |group| {
            let mut seen = HashSet::new();
            !self.rows(group).all(|row| seen.insert(row))
        };
        // A matrix seldom has a row of zeros, but a padded one of three columns may.
        let has_origin = |group| {
            let cell = |row: &[i32]| Cell::from_axes([row[0], row[1], *row.last().unwrap_or(&0)]);
            self.rows(group).any(|row| !row.contains(&1))
                && (axes == 2 || Shape::new(self.rows(group).map(cell)).is_connected())
        };
        let has_two_widths =
            self.groups.len() > 1 && self.tuples.iter().any(|t| t.numbers.len() != axes);
        if first.bracket == ")" || !has_two_widths && self.groups.iter().any(has_origin) {
            Ok(false)
        } else if has_two_widths || self.groups.iter().any(has_repeat) {
            Ok(true)
        } else {
            refuse!(
                "these numbers could be a list of cells (--input coordinates) or a matrix of 0 and \
                 1 (--input matrix)"
            )
        }
    }

    /// The cells that `group` lists.
    pub fn list(&self, group: &Group) -> Result<List, InputError> {
        let mut list = List::default();
        for (numbers, tuple) in self.rows(group).zip(&self.tuples[group.tuples.clone()]) {
            list.add(numbers, tuple.line, tuple.bracket)?;
        }
        Ok(list)
    }

    /// The size of the matrix `group`, and the places of its ones.
    pub fn matrix(&self, group: &Group) -> Result<(Size, impl Iterator<Item = Cell>), InputError> {
        let tuples = &self.tuples[group.tuples.clone()];
        let size = Size::flat(tuples.len(), tuples[0].numbers.len());
        for (row, tuple) in self.rows(group).zip(tuples) {
            let fault = if row.len() != size.columns {
                format!("the first row has {} values, and this has {}", size.columns, row.len())
            } else if let Some(other) = row.iter().find(|value| !matches!(value, 0 | 1)) {
                format!("this row has {other}, and a matrix holds only 0 and 1")
            } else {
                continue;
            };
            return Err(tuple.line.error_at(tuple.bracket, fault));
        }
        let values = self.rows(group).flatten().enumerate();
        Ok((size, values.filter(|&(_, &value)| value == 1).map(move |(index, _)| size.cell(index))))
    }

    /// The one board in the file.
    pub fn board(&self, input: Option<Input>) -> Result<Reading, InputError> {
        if !self.are_matrices(input)? {
            return match &self.groups[..] {
                [] => List::default().reading(),
                [group] => self.list(group)?.reading(),
                all => refuse!("there are {} lists of cells here, and a board is one", all.len()),
            };
        }
        let Some(first) = self.groups.first() else { refuse!("there is no matrix here") };
        let layers = self.groups.len();
        if layers > 1 && (input.is_none() || self.groups.iter().any(|g| g.parent != first.parent)) {
            refuse!(
                "there are {layers} matrices here, and a board is one; --input matrix reads a list \
                 of them as the layers of a solid"
            );
        }
        let flat = self.matrix(first)?.0;
        let surface = if layers > 1 { Surface::Space } else { Surface::Plane };
        let mut reading = Reading::of(Region::empty(Size { layers, ..flat }, surface)?);
        for (group, layer) in self.groups.iter().zip(0..) {
            let (size, cells) = self.matrix(group)?;
            if size != flat {
                refuse!("the first layer is {flat}, and layer {} is {size}", layer + 1);
            }
            for cell in cells {
                reading.region.insert(Cell { layer, ..cell });
            }
        }
        if reading.region.area() == 0 {
            refuse!("the matrix is all 0, and cells are 1");
        }
        reading.notes.push("read as a matrix, in which 1 is a cell".into());
        Ok(reading)
    }
}
