//! Reads a board and its tiles together, since each has a say in how the other is read.

use tilecount_bitboard::{Grid, InputError, Region, TileSet};
use tilecount_search::{Control, Result};

use super::grids::Choice;
use super::options::{BoardOptions, TileOptions};
use super::piece_file::Flags;
use super::tiles::Reader;
use super::{Reading, Source, entry, open_board_within, shape_board};

/// A board and its tiles, and what their readers have to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The board, as the options leave it.
    pub region: Region,
    /// The tiles, on the board's grid.
    pub tiles: TileSet,
    /// How the files were understood.
    pub notes: Vec<String>,
    /// Why they may have been meant otherwise.
    pub warnings: Vec<String>,
}

/// What a reader has to say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remarks {
    /// How a file was understood.
    pub notes: Vec<String>,
    /// Why it may have been meant otherwise.
    pub warnings: Vec<String>,
}

/// [`open_board_within`], [`shape_board`] and [`tile_set`] in turn.
pub fn setup<'a>(
    source: impl Into<Source<'a>>,
    board: &BoardOptions,
    tiles: &TileOptions,
    control: &Control,
) -> Result<Setup> {
    let source = source.into();
    let Reading { mut region, mut notes, mut warnings } =
        open_board_within(source, board, tiles, control)?;
    shape_board(&mut region, board, control)?;
    let (tiles, remarks) = tile_set(source, board, tiles, &region, control)?;
    notes.extend(remarks.notes);
    warnings.extend(remarks.warnings);
    Ok(Setup { region, tiles, notes, warnings })
}

/// The tiles for `region`, which came from `source`. That is not read again.
pub fn tile_set<'a>(
    source: impl Into<Source<'a>>,
    board: &BoardOptions,
    tiles: &TileOptions,
    region: &Region,
    control: &Control,
) -> Result<(TileSet, Remarks)> {
    let flags = Flags {
        input: board.input,
        cell_chars: board.cell_chars.as_deref(),
        are_shared: !source.into().is_named(),
    };
    let list = tiles.tiles.as_deref().unwrap_or(region.grid().dimer());
    Reader::new(region, tiles.orient, flags, control).tile_set(list)
}

/// A board of middling size on the grid that `grid` or else the tiles of `list` ask for.
pub fn sample_board(list: &str, grid: Option<Grid>) -> Result<&'static str, InputError> {
    let mut choice = Choice::new(grid);
    entry::narrow(&mut choice, list)?;
    Ok(if choice.settle()? == Grid::Square { "8x8" } else { "triangle:8" })
}
