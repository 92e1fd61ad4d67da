//! Splits the lines of a picture into positions: drawn close, spaced out, or from a spreadsheet.

use tilecount_bitboard::limits::MAX_CELLS;
use tilecount_bitboard::{Cell, Grid, InputError, Lattice};

use super::Input;
use super::alphabet::{Alphabet, Mark, bit, field};
use super::grids;
use super::lines::{DELIMITERS, Line, indentation};
use super::words::refuse;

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

    /// The layout of a picture on `grid`, in the form `input` if that is known.
    pub fn on(
        grid: Grid,
        lines: &[Line],
        alphabet: Alphabet,
        input: Option<Input>,
    ) -> Result<Self, InputError> {
        match input {
            Some(Input::Picture) => Ok(Self::CLOSE),
            // The spaces between hexagons are positions.
            _ if grid != Grid::Square && input != Some(Input::Spaced) => {
                Ok(Self::of_sheet(lines, alphabet).unwrap_or(Self::CLOSE))
            }
            _ => Self::of(lines, alphabet, input == Some(Input::Spaced)),
        }
    }

    fn of_sheet(lines: &[Line], alphabet: Alphabet) -> Option<Self> {
        let texts = || lines.iter().map(|line| line.text);
        let are_fields = |by: char| texts().all(|text| text.split(by).all(|f| field(f).is_some()));
        let separates = |by: char| match by {
            _ if alphabet.is_cell(by) || !texts().any(|text| text.contains(by)) => false,
            // Otherwise a tab is a margin, and any other character is one of the gaps.
            '\t' => texts().any(|text| text.trim().contains(by)) || are_fields(by),
            _ => !alphabet.is_named() || are_fields(by),
        };
        let is_value = |word: &str| bit(word).is_some();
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

/// The lines of a picture, of which every position is known to be a cell or a gap. The positions
/// are not stored, so a picture takes little more memory than its text.
pub(super) struct Sheet<'a> {
    pub lines: &'a [Line<'a>],
    alphabet: Alphabet<'a>,
    /// What the alphabet makes of each ASCII character.
    ascii: [Option<Mark>; 128],
    layout: Layout,
    indent: &'a str,
    /// Whether each line has nothing written on it.
    pub is_blank: Vec<bool>,
    /// The first and last column in which something is written.
    pub columns: Option<(usize, usize)>,
    /// How many positions have each [`Mark`].
    counts: [usize; 4],
    /// The first few of the different characters that drew cells, in upper case.
    pub cell_chars: Vec<char>,
}

impl<'a> Sheet<'a> {
    pub fn read(
        lines: &'a [Line<'a>],
        alphabet: Alphabet<'a>,
        layout: Layout,
    ) -> Result<Self, InputError> {
        const MOST_KEPT: usize = 16;
        let indent = if alphabet.is_cell(' ') { "" } else { indentation(lines) };
        let (is_blank, cell_chars) = (Vec::with_capacity(lines.len()), Vec::new());
        let (columns, counts) = (None, [0; 4]);
        let ascii = std::array::from_fn(|byte| alphabet.mark(char::from(byte as u8)));
        let mut sheet =
            Self { lines, alphabet, ascii, layout, indent, is_blank, columns, counts, cell_chars };
        let mut written = 0;
        for line in lines {
            let before = written;
            for (column, (part, drawn)) in sheet.positions(line).enumerate() {
                let (mark, c) =
                    drawn.ok_or_else(|| line.error_at(part, alphabet.stranger(part)))?;
                if mark == Mark::Blank {
                    continue;
                }
                written += 1;
                if written > MAX_CELLS {
                    refuse!("the picture is past the limit of {MAX_CELLS} cells");
                }
                sheet.counts[mark as usize] += 1;
                let (left, right) = sheet.columns.unwrap_or((column, column));
                sheet.columns = Some((left.min(column), right.max(column)));
                let (kept, c) = (&mut sheet.cell_chars, c.to_ascii_uppercase());
                if mark == Mark::Cell
                    && kept.first() != Some(&c)
                    && kept.len() < MOST_KEPT
                    && !kept.contains(&c)
                {
                    kept.push(c);
                }
            }
            sheet.is_blank.push(written == before);
        }
        Ok(sheet)
    }

    /// The text of each position of `line`, and what it draws with which character.
    fn positions(
        &self,
        line: &Line<'a>,
    ) -> impl Iterator<Item = (&'a str, Option<(Mark, char)>)> + use<'a> {
        let (alphabet, layout, ascii) = (self.alphabet, self.layout, self.ascii);
        let text = match layout {
            Layout::Every(_) => line.text.strip_prefix(self.indent).unwrap_or_default(),
            _ => line.text,
        };
        let is_trimmed = matches!(layout, Layout::Every(_)) && !alphabet.is_cell(' ');
        let text = if is_trimmed { text.trim_end() } else { text };
        let mut chars = text.chars();
        let mut fields: Option<Box<dyn Iterator<Item = &'a str> + 'a>> = match layout {
            Layout::Every(_) => None,
            Layout::Fields(by) => Some(Box::new(text.split(by))),
            Layout::Words => Some(Box::new(text.split_whitespace())),
        };
        let stride = if let Layout::Every(stride) = layout { stride } else { 1 };
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if let Some(fields) = &mut fields {
                    let part = fields.next()?;
                    let mark = |c| if c == ' ' { Some(Mark::Blank) } else { alphabet.mark(c) };
                    return Some((part, field(part).and_then(|c| Some((mark(c)?, c)))));
                }
                let (rest, c) = (chars.as_str(), chars.next()?);
                if stride > 1 {
                    chars.nth(stride - 2);
                }
                let mark = ascii.get(c as usize).copied().unwrap_or_else(|| alphabet.mark(c));
                Some((&rest[..c.len_utf8()], mark.map(|mark| (mark, c))))
            },
        )
    }

    pub fn count(&self, mark: Mark) -> usize {
        self.counts[mark as usize]
    }

    /// Each position at which something is written, with its character. Its row is an index in
    /// [`Sheet::lines`].
    pub fn written(&self) -> impl Iterator<Item = (Cell, Mark, char)> + '_ {
        self.lines.iter().zip(0..).flat_map(|(line, row)| {
            self.positions(line).zip(0..).filter_map(move |((_, drawn), column)| {
                let (mark, c) = drawn.filter(|&(mark, _)| mark != Mark::Blank)?;
                Some((Cell::flat(row, column), mark, c))
            })
        })
    }

    /// Those that are cells.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, char)> + '_ {
        self.written().filter(|&(_, mark, _)| mark == Mark::Cell).map(|(cell, _, c)| (cell, c))
    }

    /// How `grid` lies under some of its cells.
    pub fn lattice(
        &self,
        grid: Grid,
        cells: impl IntoIterator<Item = (Cell, char)>,
    ) -> Result<Lattice, InputError> {
        grids::lattice(grid, cells).map_err(|(cell, fault)| self.error_at(cell, fault))
    }

    /// An error at one of its positions.
    pub fn error_at(&self, cell: Cell, message: impl std::fmt::Display) -> InputError {
        let line = &self.lines[cell.row as usize];
        let part = self.positions(line).nth(cell.column as usize);
        line.error_at(part.map_or(line.text, |(part, _)| part), message)
    }
}
