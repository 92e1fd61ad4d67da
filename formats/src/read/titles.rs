//! The titles and comments that people put above and beside their data.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::alphabet::{Alphabet, field};
use super::lines::{DELIMITERS, Line};
use super::words::{integer, quoted, sides, truth};

impl Line<'_> {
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
        if text.is_ascii() && !text.bytes().any(|byte| byte.is_ascii_alphabetic()) {
            return false;
        }
        // A title in a legacy encoding has lost its accented letters.
        let mut runs = text.split(|c: char| !c.is_alphabetic() && c != char::REPLACEMENT_CHARACTER);
        let is_phrase = text.contains(' ') && has_two_foreign_letters(text);
        runs.any(|run| truth(run).is_none() && (is_word(run) || is_phrase && run.len() > 1))
            && !holds_data(text)
    }

    /// Whether it is a title even where rows are drawn in letters: it is a comment, ends in a
    /// colon, or has a word with a capital before small letters.
    pub fn is_heading(&self) -> bool {
        let text = self.text.trim_matches(super::lines::is_separator);
        let is_capitalised = |word: &str| {
            word.starts_with(char::is_uppercase)
                && word.chars().nth(2).is_some()
                && word.chars().skip(1).all(char::is_lowercase)
        };
        let mut words = text.split(|c: char| !c.is_alphabetic());
        let is_sentence = text.starts_with(char::is_uppercase)
            && text.chars().nth(1).is_some_and(char::is_lowercase)
            && text.split(' ').skip(1).any(|word| is_word(word) && word == word.to_lowercase());
        let is_prose = is_sentence || !self.starts_in_capitals() && words.any(is_capitalised);
        text.ends_with(':') || self.is_title() && (self.is_remark() || is_prose)
    }

    /// Whether its first word could be a row that is drawn in capitals.
    pub fn starts_in_capitals(&self) -> bool {
        let first = self.text.split_whitespace().next().unwrap_or_default();
        first.contains(char::is_uppercase) && !first.contains(char::is_lowercase)
    }

    /// Whether it starts as a comment does in some language.
    pub fn is_remark(&self) -> bool {
        ["# ", "//", "%", "sep="].iter().any(|marker| self.text.trim_start().starts_with(marker))
    }
}

/// Notes that say that the last few titles among `lines` were passed over.
pub(super) fn skipped<'a>(lines: impl DoubleEndedIterator<Item = &'a Line<'a>>) -> Vec<String> {
    const MOST_NOTED: usize = 3;
    let note = |line: &Line| {
        format!("line {}, {}, is taken as a title", line.number, quoted(line.text.trim()))
    };
    let mut notes: Vec<String> = lines.rev().take(MOST_NOTED).map(note).collect();
    notes.reverse();
    notes
}

/// Cuts off the comments that follow rows of a picture: `//`, `%` or `#` after a space, and then
/// words. Where `#` draws cells too, it must stand to the right of the whole picture, and two spaces
/// after a row whose marks touch.
pub(super) fn cut_comments(lines: &mut [Line], alphabet: Alphabet) {
    // This spares a large picture the search.
    if !lines.iter().any(|line| split_comment(line.text).is_some()) {
        return;
    }
    let is_drawn_with_hashes = |text: &str| {
        text.split_whitespace().any(|word| word.contains('#') && word.len() > 1)
            || text.split_whitespace().last() == Some("#")
    };
    let has_hashes = alphabet.is_cell('#')
        && lines.iter().any(|line| is_drawn_with_hashes(line.text) && !line.is_title());
    let width = |line: &Line| {
        let is_row = |c| Alphabet::Usual.mark(c).is_some();
        let row = split_comment(line.text).filter(|(_, comment)| !comment.chars().all(is_row));
        let row = row.map_or(line.text, |(row, _)| row).trim_end();
        if row.chars().all(is_row) { row.chars().count() } else { 0 }
    };
    let widest = if has_hashes { lines.iter().map(width).max().unwrap_or(0) } else { 0 };
    for line in lines {
        let Some((row, comment)) = split_comment(line.text) else { continue };
        let stands_apart = row.ends_with('\t')
            || row.ends_with("  ")
                && row.chars().count() > widest
                && !comment[1..].starts_with("  ")
                && row.split_whitespace().any(|run| run.chars().nth(1).is_some());
        let may_be_cell =
            comment.starts_with('#') && alphabet.is_cell('#') && (has_hashes || row.contains('#'));
        let is_words = comment.chars().any(|c| {
            let is_drawn = alphabet != Alphabet::Any && alphabet.is_cell(c);
            c.is_lowercase() && !is_drawn || c == char::REPLACEMENT_CHARACTER
        });
        if !row.trim().is_empty() && is_words && (stands_apart || !may_be_cell) {
            line.text = if alphabet.is_cell(' ') { row } else { row.trim_end() };
        }
    }
}

/// `text` before and from the last comment sign that stands between spaces ahead of any word.
fn split_comment(text: &str) -> Option<(&str, &str)> {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) && text.len() > 1 && !text.starts_with("//")
    {
        return None;
    }
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let mut sign = None;
    for word in text.split_whitespace() {
        if matches!(word, "#" | "%") || word.starts_with("//") {
            sign = Some(start(word));
        } else if sign.is_some() && word.contains(|c| Alphabet::Usual.mark(c).is_none()) {
            break;
        }
    }
    sign.map(|at| text.split_at(at))
}

/// Tells the titles among `lines` from short rows with a remark beside them, such as `11 left`
/// where rows are drawn in 1. A `#` starts comments, and a capital `X` or `O` the names of pieces.
pub(super) fn title_test(lines: &[Line]) -> impl Fn(&Line) -> bool {
    let is_drawn = |line: &&Line| line.text.chars().all(|c| Alphabet::Usual.mark(c).is_some());
    let marks = OnceCell::new();
    let is_used = move |c: char| {
        let rows = || lines.iter().filter(is_drawn).flat_map(|row| row.text.chars());
        c == '0' || marks.get_or_init(|| rows().collect::<HashSet<char>>()).contains(&c)
    };
    move |line| {
        let first = line.text.split_whitespace().next().unwrap_or_default();
        let is_short_row = !matches!(first, "#" | "X" | "O")
            && first.chars().all(|c| Alphabet::Usual.is_cell(c) || c == '0');
        line.is_title() && !(is_short_row && first.chars().all(&is_used))
    }
}

/// Parts the titles, with their underlines and the empty lines around them, from what follows.
pub(super) fn split_titles<'a, 'b>(lines: &'a [Line<'b>]) -> (&'a [Line<'b>], &'a [Line<'b>]) {
    let is_underline = |index: usize| {
        let is_all = |mark| lines[index].text.trim().chars().all(|c| c == mark);
        // Dashes also draw a row of gaps.
        let stands_apart = || lines.get(index + 1).is_some_and(Line::is_blank);
        is_all('=') || index > 0 && is_all('-') && stands_apart()
    };
    let is_title = title_test(lines);
    let is_head = |i: usize| lines[i].is_void() || is_title(&lines[i]) || is_underline(i);
    lines.split_at((0..lines.len()).take_while(|&index| is_head(index)).count())
}

/// Whether a line with words in it is still a row: one with a remark beside it, or a bad value.
fn holds_data(text: &str) -> bool {
    let alphabet = Alphabet::Usual;
    let is_value = |word: &str| {
        integer(word).is_some()
            || truth(word).is_some()
            || field(word).is_some_and(|c| alphabet.is_cell(c) || c == '.')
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
        && !is_drawing(second)
        && field(second).is_none_or(char::is_alphanumeric)
    {
        return false;
    }
    let marks = text.split_whitespace().map_while(field);
    let mut spaced = marks.take_while(|&c| alphabet.mark(c).is_some());
    let is_bits = first.len() > 2 && first.bytes().all(|digit| matches!(digit, b'0' | b'1'));
    let mut fields = text.split(DELIMITERS).map(|field| field.trim().trim_matches('"'));
    is_bits
        || spaced.clone().nth(1).is_some() && spaced.any(|c| alphabet.is_cell(c))
        || is_value(first) && (is_value(second) || is_failed_number(second))
        || is_failed_number(first) && is_value(second)
        || text.split_whitespace().any(is_drawing)
        || fields.any(is_value)
        || truth(first).is_some()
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
            && !letters.chars().skip(1).any(char::is_uppercase)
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
