//! Runs: lists of dominoes, each given by its two squares.

use std::fmt::{self, Write};

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use super::cells::square;
use super::lines::{self, Line, is_separator};
use super::words::{integer, quoted, refuse};
use tilecount_bitboard::limits::MAX_LISTED_CELLS;
use tilecount_bitboard::{Cell, InputError, Size};

/// One placement of a run. It may be illegal in any way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The two squares.
    pub cells: [Cell; 2],
    /// The line of the file on which it ends, from 1, unless the file is JSON.
    pub line: Option<usize>,
}

/// The placements in a decoded file: one a line, as `0,0 0,1` or `a1 a2`, or all in brackets, or
/// under the key `run` of a JSON object. Chess squares are those of a board of `size`.
pub fn run(text: &str, size: Size) -> Result<Vec<Move>, InputError> {
    if text.trim_start().starts_with('{') {
        let object: Object = serde_json::from_str(text)
            .map_err(|error| InputError::new(format!("this is not a run in JSON: {error}")))?;
        let Some(Placements(list)) = object.run else { refuse!("there is no list named `run`") };
        let moves = read(&lines::split(&list)?, size);
        let moves = moves.map_err(|error| error.within("in `run`, taken as a placement a line"))?;
        return Ok(moves.into_iter().map(|placed| Move { line: None, ..placed }).collect());
    }
    let lines = lines::split(text)?;
    let is_head = |line: &&Line| line.is_void() || line.is_comment() || is_title(line, size);
    let (head, body) = lines.split_at(lines.iter().take_while(is_head).count());
    let moves = read(body, size)?;
    match head.iter().find(|line| line.is_title() && !line.is_comment()) {
        Some(title) if moves.is_empty() && title.text.trim() != "reachable" => {
            Err(title.error("there is no placement here, such as `0,0 0,1` or `a1 a2`"))
        }
        _ => Ok(moves),
    }
}

/// Whether `line` is words, with no placement among them that would be lost.
fn is_title(line: &Line, size: Size) -> bool {
    let numbers = |word| match (integer(word), square(word, size)) {
        (Some(_), _) => Some(1),
        (_, Some(cell)) if size.index(cell).is_some() => Some(2),
        _ => None,
    };
    let mut in_a_row = words(line).scan(0, |sum, word| {
        *sum = numbers(word).map_or(0, |more| *sum + more);
        Some(*sum)
    });
    line.is_title() && !in_a_row.any(|numbers| numbers >= 4)
}

fn words<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let text = line.text.split('#').next().unwrap_or_default();
    let words = text.split(|c| is_separator(c) || "()[]'".contains(c));
    // A dash joins chess squares, and is a sign before a number.
    let words = words
        .flat_map(|word| word.split(move |c| c == '-' && word.starts_with(char::is_alphabetic)));
    words.filter(|word| !matches!(*word, "" | "-"))
}

fn read(lines: &[Line], size: Size) -> Result<Vec<Move>, InputError> {
    let is_one_list = lines.first().is_some_and(|line| line.text.trim_start().starts_with('['));
    let (mut moves, mut numbers) = (Vec::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        let mut words = words(line).peekable();
        // The number of the move.
        words.next_if(|word| word.strip_suffix(['.', ':']).and_then(integer).is_some());
        let before = moves.len();
        for word in words {
            match (integer(word), square(word, size)) {
                (Some(number), _) => numbers.push(number),
                (_, Some(cell)) if numbers.len() % 2 == 0 => {
                    numbers.extend([cell.row, cell.column])
                }
                _ => {
                    let what = "is not a square: write row,column or a chess square such as a1";
                    return Err(line.error_at(word, format_args!("{} {what}", quoted(word))));
                }
            }
            if let [a, b, c, d] = *numbers {
                moves.push(Move {
                    cells: [Cell::flat(a, b), Cell::flat(c, d)],
                    line: Some(line.number),
                });
                numbers.clear();
            }
            if moves.len() > MAX_LISTED_CELLS {
                refuse!("the run is past the limit of {MAX_LISTED_CELLS} placements");
            }
        }
        let must_end = !is_one_list || index + 1 == lines.len();
        if must_end && !numbers.is_empty() || !is_one_list && moves.len() > before + 1 {
            return Err(line.error("a placement is two squares, such as `0,0 0,1` or `a1 a2`"));
        }
    }
    Ok(moves)
}

#[derive(serde::Deserialize)]
struct Object {
    run: Option<Placements>,
}

/// A list in JSON as text with an entry on each line, which is far smaller than a tree of values.
struct Placements(String);

impl<'de> Deserialize<'de> for Placements {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut text = String::new();
        source.deserialize_seq(Writer { text: &mut text, separator: '\n' })?;
        Ok(Self(text))
    }
}

/// Copies numbers, strings and lists of them to `text`. The JSON parser limits their depth.
struct Writer<'a> {
    text: &'a mut String,
    separator: char,
}

impl Writer<'_> {
    fn copy<E: de::Error>(self, value: impl fmt::Display) -> Result<(), E> {
        write!(self.text, "{value}").map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for Writer<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Writer<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of squares")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.text.push('[');
        while list.next_element_seed(Writer { text: self.text, separator: ' ' })?.is_some() {
            self.text.push(self.separator);
        }
        Ok(())
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        // A `#` would hide the rest of the line.
        self.copy(value.replace('#', "?").escape_debug())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.copy(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.copy(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.copy(format_args!("{value:?}"))
    }
}
