//! Which characters of a picture are cells, and which are gaps.

use tilecount_bitboard::Grid;

use super::lines::DELIMITERS;
use super::words::{integer, quoted, truth};

/// What stands at one position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    /// Nothing was written, so at the edge it is margin.
    Blank,
    /// No cell, but inside the board's box.
    Gap,
    /// A gap that some puzzles draw their cells with.
    Dot,
    Cell,
}

/// The characters that are cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alphabet<'a> {
    Usual,
    /// Those of `--cell-chars`. All others are gaps.
    Named(&'a str),
    /// `A` and `V`.
    Triangles,
    /// All that are no gaps, as in a picture whose letters or colours matter.
    Any,
}

impl<'a> Alphabet<'a> {
    pub fn of(cell_chars: Option<&'a str>, grid: Grid, is_coloured: bool) -> Self {
        match cell_chars {
            Some(chars) => Self::Named(chars),
            None if grid == Grid::Triangular => Self::Triangles,
            None if is_coloured => Self::Any,
            None => Self::Usual,
        }
    }

    pub fn is_named(self) -> bool {
        matches!(self, Self::Named(_))
    }

    /// What `c` draws, or nothing if it has no place in a picture.
    pub fn mark(self, c: char) -> Option<Mark> {
        match (self, c) {
            (_, char::REPLACEMENT_CHARACTER) => None,
            (Self::Named(cells), _) if cells.contains(c) => Some(Mark::Cell),
            (_, '\t') => None,
            _ if c.is_whitespace() => Some(Mark::Blank),
            (Self::Named(_), _) | (_, '_' | '-' | '□') => Some(Mark::Gap),
            (_, '.' | '·') => Some(Mark::Dot),
            // Among colours, a zero could as well be one of them.
            (Self::Any, '0' | '"') => None,
            (Self::Any, _) => (!c.is_control() && !DELIMITERS.contains(&c)).then_some(Mark::Cell),
            (_, '0') => Some(Mark::Gap),
            (Self::Usual, '#' | 'X' | 'x' | '*' | '1' | 'O' | 'o' | '■' | '█')
            | (Self::Triangles, 'A' | 'V' | 'a' | 'v') => Some(Mark::Cell),
            _ => None,
        }
    }

    pub fn is_cell(self, c: char) -> bool {
        self.mark(c) == Some(Mark::Cell)
    }

    /// Why `part` has no place in a picture.
    pub fn stranger(self, part: &str) -> String {
        let shown = quoted(part.trim());
        let hint = match (self, part) {
            (_, "\t") => return "a tab has no fixed width here; use spaces".into(),
            (Self::Triangles, _) => {
                return format!(
                    "{shown} is neither a triangle (A points up, V down) nor a gap (.)"
                );
            }
            (Self::Named(_) | Self::Any, _) => {
                return format!("{shown} is neither a mark nor a gap (.); see --cell-chars");
            }
            (_, "A" | "V") => {
                "for triangles use --grid triangular, for a VAX file --input vax, or else name the \
                 cell characters"
            }
            (_, "<" | ">") => "for a VAX file use --input vax, or else name the cell characters",
            _ if part.trim().chars().all(char::is_alphanumeric) => {
                "for a table of labels use --input labels, or else name the cell characters"
            }
            _ => "name other cell characters",
        };
        format!(
            "{shown} is neither a cell (# X * 1 O) nor a gap (. 0 _ -); {hint} with --cell-chars"
        )
    }
}

/// The character that a spreadsheet's field stands for.
pub(super) fn field(text: &str) -> Option<char> {
    let text = text.trim().trim_matches('"').trim();
    let mut chars = text.chars();
    match (chars.next(), chars.next()) {
        (None, _) => Some(' '),
        (Some(only), None) => Some(only),
        _ => bit(text).map(|is_cell| if is_cell { '1' } else { '0' }),
    }
}

/// The value of `TRUE`, `1.0`, `0,00` or `1E+00`. Digits alone, such as `01`, are a row of a
/// picture.
pub(super) fn bit(text: &str) -> Option<bool> {
    let is_decimal =
        text.contains(['.', ',', 'e', 'E']) && text.ends_with('0') && !text.starts_with("00");
    let value = is_decimal.then(|| integer(&text.replace(',', "."))).flatten();
    truth(text).or(value.filter(|value| matches!(value, 0 | 1)).map(|value| value == 1))
}
