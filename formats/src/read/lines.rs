//! Numbered lines, and the titles and comments that people put above their data.

use super::grid::Alphabet;
use super::words::{integer, quoted, refuse, sides};
use tilecount_bitboard::InputError;
use tilecount_bitboard::limits::MAX_FILE_LINES;

/// What may stand between the fields of a spreadsheet. A comma may also be a decimal mark.
pub(super) const DELIMITERS: [char; 4] = [';', '|', '\t', ','];

/// A line of a file.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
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

    /// Whether it reads as words, where a row with a slip of the finger in it would not.
    pub fn is_title(&self) -> bool {
        let text = self.text.trim();
        if ["// ", "% ", "sep="].iter().any(|marker| text.starts_with(marker)) {
            return true;
        }
        let size = sides(text.trim_start_matches('#')).filter(|sides| sides.len() > 1);
        if size.is_some() && text.contains(|c| matches!(c, '2'..='9')) {
            return true;
        }
        let mut runs = text.split(|c: char| !c.is_alphabetic());
        let is_phrase = text.contains(' ') && has_two_foreign_letters(text);
        runs.any(|run| truth(run).is_none() && (is_word(run) || is_phrase && run.len() > 1))
            && !holds_data(text)
    }

    /// Whether it starts with `#` and so, in a form where `#` draws nothing, is a comment.
    pub fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with('#')
    }

    /// An error at the start of `part`, which must be a slice of this line.
    pub fn error_at(&self, part: &str, message: impl std::fmt::Display) -> InputError {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        let column = self.text[..offset].chars().count() + 1;
        InputError::new(format!("line {}, column {column}: {message}", self.number))
    }

    pub fn error(&self, message: impl std::fmt::Display) -> InputError {
        self.error_at(self.text.trim_start(), message)
    }

    /// The note that says this line was passed over.
    pub fn skipped(&self) -> String {
        format!("line {}, {}, is taken as a title", self.number, quoted(self.text.trim()))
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

/// Whether a line with words in it is still a row: one with a remark beside it, or a bad value.
fn holds_data(text: &str) -> bool {
    let alphabet = Alphabet::default();
    let is_value = |word: &str| {
        integer(word).is_some()
            || alphabet.field(word).is_some_and(|c| alphabet.is_cell(c) || c == '.')
    };
    let is_drawing = |word: &str| {
        word.chars().nth(1).is_some()
            && word.chars().all(|c| alphabet.mark(c).is_some() && !c.is_ascii_digit())
            && word.chars().any(|c| alphabet.is_cell(c))
    };
    let mut words = text.split_whitespace();
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    if first == "#"
        && !second.is_empty()
        && alphabet.field(second).is_none_or(char::is_alphanumeric)
    {
        return false;
    }
    let is_bits = first.len() > 2 && first.bytes().all(|digit| matches!(digit, b'0' | b'1'));
    let mut fields = text.split(DELIMITERS).map(|field| field.trim().trim_matches('"'));
    is_bits
        || is_value(first) && (is_value(second) || is_failed_number(second))
        || is_failed_number(first) && is_value(second)
        || text.split_whitespace().any(is_drawing)
        || fields.any(is_value)
}

/// Whether `word` is what programs write where they have no number.
pub(super) fn is_failed_number(word: &str) -> bool {
    const NAMES: [&str; 7] = ["inf", "-inf", "infinity", "nan", "null", "none", "#N/A"];
    word.starts_with('#') && word.ends_with(['!', '?'])
        || NAMES.iter().any(|name| name.eq_ignore_ascii_case(word))
}

fn is_word(letters: &str) -> bool {
    let is_capitalised = || {
        letters.starts_with(|c: char| c.is_uppercase() && !is_drawing_letter(c))
            && letters.chars().skip(1).all(char::is_lowercase)
    };
    letters.len() > 2 && (is_capitalised() || has_two_foreign_letters(letters))
}

/// Whether rows are drawn with `c`, in pictures or in VAX files.
fn is_drawing_letter(c: char) -> bool {
    matches!(c.to_ascii_uppercase(), 'X' | 'O' | 'A' | 'V')
}

fn has_two_foreign_letters(text: &str) -> bool {
    let mut foreign = text.chars().filter(|&c| c.is_alphabetic() && !is_drawing_letter(c));
    foreign.next().is_some_and(|first| foreign.any(|other| !other.eq_ignore_ascii_case(&first)))
}

/// The value of a spreadsheet's `TRUE` or `FALSE`.
pub(super) fn truth(word: &str) -> Option<bool> {
    [true, false]
        .into_iter()
        .find(|&value| word.eq_ignore_ascii_case(if value { "true" } else { "false" }))
}

pub(super) fn split(text: &str) -> Result<Vec<Line<'_>>, InputError> {
    if text.bytes().filter(|&byte| byte == b'\n').count() > MAX_FILE_LINES {
        refuse!("the input is past the limit of {MAX_FILE_LINES} lines");
    }
    // A picture that was copied from Markdown may come with its fences.
    let lines = text.lines().map(|text| if text.starts_with("```") { &text[..0] } else { text });
    Ok(lines.zip(1..).map(|(text, number)| Line { number, text }).collect())
}

/// Parts the titles, with their underlines and the empty lines around them, from what follows.
pub(super) fn split_titles<'a, 'b>(lines: &'a [Line<'b>]) -> (&'a [Line<'b>], &'a [Line<'b>]) {
    let is_underline = |index: usize| {
        let is_all = |mark| lines[index].text.trim().chars().all(|c| c == mark);
        // Dashes also draw a row of gaps.
        let stands_apart = || lines.get(index + 1).is_some_and(Line::is_blank);
        is_all('=') || index > 0 && is_all('-') && stands_apart()
    };
    let is_head = |i: usize| lines[i].is_void() || lines[i].is_title() || is_underline(i);
    lines.split_at((0..lines.len()).take_while(|&index| is_head(index)).count())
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
