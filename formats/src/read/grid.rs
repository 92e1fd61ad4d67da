//! Splits the lines of a picture into positions: drawn close, spaced out, or from a spreadsheet.

use super::lines::{DELIMITERS, Line, indentation, truth};
use super::words::{integer, quoted, refuse};
use tilecount_bitboard::limits::MAX_CELLS;
use tilecount_bitboard::{Cell, InputError};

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

/// The characters that are cells: the usual ones, or those of `--cell-chars`.
#[derive(Clone, Copy, Default)]
pub(super) struct Alphabet<'a>(pub Option<&'a str>);

impl Alphabet<'_> {
    pub fn mark(self, c: char) -> Option<Mark> {
        match (self.0, c) {
            (Some(cells), _) if cells.contains(c) => Some(Mark::Cell),
            (None, '#' | 'X' | 'x' | '*' | '1' | 'O' | 'o' | '■' | '█') => Some(Mark::Cell),
            (None, '.' | '·') => Some(Mark::Dot),
            (_, '\t') => None,
            _ if c.is_whitespace() => Some(Mark::Blank),
            (Some(_), _) | (None, '0' | '_' | '-' | '□') => Some(Mark::Gap),
            (None, _) => None,
        }
    }

    pub fn is_cell(self, c: char) -> bool {
        self.mark(c) == Some(Mark::Cell)
    }

    /// The character that a spreadsheet's field stands for.
    pub fn field(self, field: &str) -> Option<char> {
        let field = field.trim().trim_matches('"').trim();
        let mut chars = field.chars();
        let value = match (chars.next(), chars.next()) {
            (None, _) => return Some(' '),
            (Some(only), None) => return Some(only),
            _ => truth(field).or_else(|| decimal(field)),
        };
        value.map(|is_cell| if is_cell { '1' } else { '0' })
    }
}

/// The value of `1.0`, `0,00` or `1E+00`. Digits alone, such as `01`, are a row of a picture.
fn decimal(field: &str) -> Option<bool> {
    let is_decimal =
        field.contains(['.', ',', 'e', 'E']) && field.ends_with('0') && !field.starts_with("00");
    let value = is_decimal.then(|| integer(&field.replace(',', ".")))??;
    matches!(value, 0 | 1).then_some(value == 1)
}

/// How a line is split into positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// A position every so many characters.
    Every(usize),
    /// Fields with this character between them.
    Fields(char),
    /// Fields with any white space between them.
    Words,
}

impl Layout {
    pub const CLOSE: Self = Self::Every(1);

    /// The layout that `lines` have. If `is_spaced`, it is known not to be the close one.
    pub fn of(lines: &[Line], alphabet: Alphabet, is_spaced: bool) -> Result<Self, InputError> {
        if let Some(layout) = Self::of_sheet(lines, alphabet) {
            return Ok(layout);
        }
        let spacing = Spacing::of(lines);
        Ok(match spacing.stride {
            _ if alphabet.is_cell(' ') => Self::CLOSE,
            2 => Self::Every(2),
            3.. if is_spaced => Self::Every(spacing.stride),
            1 if is_spaced && spacing.is_indented => refuse!(
                "the marks do not line up in columns; write . or 0 for each gap, and start every \
                 row in the same column"
            ),
            _ if is_spaced => Self::Words,
            _ if spacing.has_row_of_several && !spacing.has_marks_side_by_side => refuse!(
                "no two marks touch, so the spaces could be gaps (--input picture) or separators \
                 (--input spaced)"
            ),
            _ => Self::CLOSE,
        })
    }

    fn of_sheet(lines: &[Line], alphabet: Alphabet) -> Option<Self> {
        let texts = || lines.iter().map(|line| line.text);
        let are_fields =
            |by: char| texts().all(|text| text.split(by).all(|f| alphabet.field(f).is_some()));
        let separates = |by: char| match by {
            _ if alphabet.is_cell(by) || !texts().any(|text| text.contains(by)) => false,
            // Otherwise a tab is a margin, and any other character is one of the gaps.
            '\t' => texts().any(|text| text.trim().contains(by)) || are_fields(by),
            _ => alphabet.0.is_none() || are_fields(by),
        };
        let is_value = |word: &str| truth(word).or_else(|| decimal(word)).is_some();
        let are_values = || texts().flat_map(str::split_whitespace).all(is_value);
        let has_spaces = || texts().any(|text| text.trim().contains(' '));
        let by = DELIMITERS.into_iter().find(|&by| separates(by));
        let by =
            by.map(|by| if by == '\t' && !are_fields(by) && are_fields(',') { ',' } else { by });
        by.map(Self::Fields).or_else(|| (are_values() && has_spaces()).then_some(Self::Words))
    }
}

/// Where the characters of a picture stand among its spaces.
#[derive(Default)]
struct Spacing {
    /// The greatest common divisor of the distances between their columns.
    stride: usize,
    has_marks_side_by_side: bool,
    has_row_of_several: bool,
    is_indented: bool,
}

impl Spacing {
    fn of(lines: &[Line]) -> Self {
        let (mut spacing, mut first) = (Self::default(), None);
        for line in lines {
            let mut previous = None;
            for (column, _) in line.text.chars().enumerate().filter(|(_, c)| !c.is_whitespace()) {
                let distance = column.abs_diff(*first.get_or_insert(column));
                spacing.stride = gcd(spacing.stride, distance);
                spacing.is_indented |= previous.is_none() && distance > 0;
                spacing.has_row_of_several |= previous.is_some();
                spacing.has_marks_side_by_side |= previous.is_some_and(|at| at + 1 == column);
                previous = Some(column);
                if spacing.has_marks_side_by_side {
                    return spacing;
                }
            }
        }
        spacing
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// A row of marks for each line.
#[derive(Default)]
pub(super) struct Grid {
    pub rows: Vec<Vec<Mark>>,
    /// The different characters that drew cells, in upper case.
    pub cell_chars: Vec<char>,
}

impl Grid {
    pub fn read(lines: &[Line], alphabet: Alphabet, layout: Layout) -> Result<Self, InputError> {
        let mut grid = Self::default();
        let indent = if alphabet.is_cell(' ') { "" } else { indentation(lines) };
        let mut positions = 0;
        for line in lines {
            let mut row = Vec::new();
            let mut push = |part: &str, c: Option<char>| {
                let is_empty_field = c == Some(' ') && !matches!(layout, Layout::Every(_));
                let mark = if is_empty_field {
                    Some(Mark::Blank)
                } else {
                    c.and_then(|c| alphabet.mark(c))
                };
                let mark = mark.ok_or_else(|| line.error_at(part, stranger(part)))?;
                positions += usize::from(mark != Mark::Blank);
                if positions > MAX_CELLS {
                    refuse!("the picture is past the limit of {MAX_CELLS} cells");
                }
                let drawn = c.filter(|_| mark == Mark::Cell).map(|c| c.to_ascii_uppercase());
                grid.cell_chars.extend(drawn.filter(|c| !grid.cell_chars.contains(c)));
                row.push(mark);
                Ok(())
            };
            match layout {
                Layout::Every(stride) => {
                    let text = line.text.strip_prefix(indent).unwrap_or_default();
                    let text = if alphabet.is_cell(' ') { text } else { text.trim_end() };
                    for (at, c) in text.char_indices().step_by(stride) {
                        push(&text[at..at + c.len_utf8()], Some(c))?;
                    }
                }
                Layout::Fields(by) => {
                    line.text.split(by).try_for_each(|field| push(field, alphabet.field(field)))?
                }
                Layout::Words => (line.text.split_whitespace())
                    .try_for_each(|word| push(word, alphabet.field(word)))?,
            }
            grid.rows.push(row);
        }
        Ok(grid)
    }

    pub fn count(&self, mark: Mark) -> usize {
        self.rows.iter().flatten().filter(|&&other| other == mark).count()
    }
}

/// The cells that `rows` draw, as one layer.
pub(super) fn cells(rows: &[Vec<Mark>]) -> impl Iterator<Item = Cell> + '_ {
    rows.iter().zip(0..).flat_map(|(marks, row)| {
        let columns = marks.iter().zip(0..).filter(|&(&mark, _)| mark == Mark::Cell);
        columns.map(move |(_, column)| Cell::flat(row, column))
    })
}

pub(super) fn is_blank(row: &[Mark]) -> bool {
    row.iter().all(|&mark| mark == Mark::Blank)
}

fn stranger(part: &str) -> String {
    let hint = match part {
        "\t" => return "a tab has no fixed width here; use spaces".into(),
        "A" | "V" | "<" | ">" => "for a VAX file use --input vax, or else name the cell characters",
        _ => "for a board, name other cell characters",
    };
    format!(
        "{} is neither a cell (# X * 1 O) nor a gap (. 0 _ -); {hint} with --cell-chars",
        quoted(part.trim())
    )
}
