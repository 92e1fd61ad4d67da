//! The earlier board options, until their callers use [`super::options`].

use tilecount_bitboard::{InputError, Region};

use super::{Input, Reading, open_board, options};

/// How to read a board, and what to take out of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BoardOptions {
    /// Cells to take out.
    pub remove: Option<String>,
    /// The characters that are cells in a picture.
    pub cell_chars: Option<String>,
    /// The form of the file.
    pub input: Option<Input>,
}

/// The board alone.
pub fn board_with(spec: &str, options: &BoardOptions) -> Result<Region, InputError> {
    Ok(read_board(spec, options)?.region)
}

/// The board, and how a file was understood.
pub fn read_board(spec: &str, old: &BoardOptions) -> Result<Reading, InputError> {
    let (cell_chars, input) = (old.cell_chars.clone(), old.input);
    let board = options::BoardOptions { cell_chars, input, ..Default::default() };
    let mut reading = open_board(spec, &board, &Default::default())?;
    if let Some(list) = &old.remove {
        super::remove(list, &mut reading.region).map_err(|error| error.within("--remove"))?;
    }
    Ok(reading)
}
