//! Files of pieces: pictures, or lists in brackets.

use std::collections::HashSet;

use tilecount_bitboard::limits::MAX_TILE_CELLS;
use tilecount_bitboard::{Cell, Grid, InputError, Shape};

use super::board_file::Style;
use super::brackets::Lists;
use super::lines::{self, Line};
use super::pieces::{check_area, check_total};
use super::words::refuse;
use super::{Input, coordinates, grids, piece_pictures};

/// A piece as a file has it.
pub(super) struct Drawn {
    pub shape: Shape,
    pub title: Option<String>,
    /// Pieces in the same outer brackets have the same number here.
    pub list: usize,
}

impl Drawn {
    pub fn of(shape: Shape) -> Self {
        Self { shape, title: None, list: 0 }
    }
}

/// What `--input` and `--cell-chars` say.
#[derive(Clone, Copy, Default)]
pub(super) struct Flags<'a> {
    pub input: Option<Input>,
    pub cell_chars: Option<&'a str>,
    /// Whether the board is a file too. They are then for the board, and for pieces only if those
    /// cannot be read without them.
    pub are_shared: bool,
}

/// The pieces in a decoded file, as they were drawn.
pub fn drawn_pieces(text: &str, grid: Grid) -> Result<Vec<Shape>, InputError> {
    let drawn = read(text, grid, "", Flags::default())?;
    Ok(drawn.into_iter().map(|piece| piece.shape).collect())
}

/// The pieces in a decoded file. `marks` are those of the board, if it is coloured.
pub(super) fn read(
    text: &str,
    grid: Grid,
    marks: &str,
    flags: Flags,
) -> Result<Vec<Drawn>, InputError> {
    let plain = Style { grid, is_coloured: !marks.is_empty(), ..Style::default() };
    let told = Style { input: flags.input, cell_chars: flags.cell_chars, ..plain };
    if !flags.are_shared {
        return read_as(text, told, marks);
    }
    read_as(text, plain, marks).or_else(|error| {
        let styles = [Style { cell_chars: None, ..told }, Style { input: None, ..told }, told];
        let is_told = |style: &Style| style.input.is_some() || style.cell_chars.is_some();
        styles.into_iter().filter(is_told).find_map(|s| read_as(text, s, marks).ok()).ok_or(error)
    })
}

fn read_as(text: &str, style: Style, marks: &str) -> Result<Vec<Drawn>, InputError> {
    let lines = lines::split(text)?;
    let start = coordinates::start(&lines).filter(|&at| coordinates::opens_list(&lines[at..]));
    let drawn = match (style.input, start) {
        (None | Some(Input::Coordinates | Input::Matrix), Some(start)) => {
            listed(&lines[start..], style)?
        }
        (None | Some(Input::Picture | Input::Spaced), _) => {
            piece_pictures::read(lines, style, marks)?
        }
        (Some(Input::Coordinates | Input::Matrix), None) => {
            refuse!("pieces in this form are lists in brackets, one for each piece")
        }
        (Some(form), _) => {
            refuse!("pieces have no form {form}, only picture, spaced, coordinates and matrix")
        }
    };
    if drawn.is_empty() {
        refuse!("there are no pieces here; draw each one, with blank lines between them");
    }
    Ok(drawn)
}

fn listed(lines: &[Line], style: Style) -> Result<Vec<Drawn>, InputError> {
    style.check_undrawn()?;
    let lists = Lists::read(lines)?;
    let are_matrices = lists.are_matrices(style.input)?;
    // A key that is repeated, such as `cells`, is no title.
    let mut names = HashSet::new();
    let are_named = lists.groups.len() > 1
        && lists.groups.iter().all(|group| !group.name.is_empty() && names.insert(group.name));
    let (mut drawn, mut total) = (Vec::new(), 0);
    for group in &lists.groups {
        let mut cells: Vec<Cell> = match are_matrices {
            true if group.depth > 3 => refuse!(
                "these matrices could be the layers of solid pieces, or the poses of flat ones; \
                 give a solid by its coordinates, and a flat piece by one matrix"
            ),
            true => lists.matrix(group)?.1.take(MAX_TILE_CELLS + 1).collect(),
            false => lists.list(group)?.cells().collect(),
        };
        cells.sort_unstable();
        let within = |error: InputError| error.within(format_args!("piece {}", drawn.len() + 1));
        let lattice = grids::listed(style.grid, cells.iter().copied()).map_err(within)?;
        let shape = check_area(Shape::on(lattice, cells)).map_err(within)?;
        total += shape.area();
        check_total(total)?;
        let title = are_named.then(|| piece_pictures::title(group.name)).flatten();
        drawn.push(Drawn { shape, title, list: group.parent });
    }
    Ok(drawn)
}
