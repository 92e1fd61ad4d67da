//! Profiles a pruning rule of our own beside the built-in ones.
//!
//! Each cell of a T tetromino is its centre or lies next to it, and a centre has three neighbours in
//! the tile. So a state is dead if some uncovered cell has no possible centre on it or beside it.

use tilecount::{Board, Error, Limits, Profiling, Puzzle, SearchState, Tiles, UserRule};

/// Whether the state is dead for that reason.
pub fn has_no_centre(state: &SearchState) -> Result<bool, Error> {
    let beside = |[r, c]: [i32; 2]| {
        let around = [[r - 1, c], [r + 1, c], [r, c - 1], [r, c + 1]];
        around.into_iter().filter(|cell| state.is_uncovered(cell))
    };
    let is_centre = |cell| beside(cell).count() >= 3;
    let mut cells = state.uncovered().map(|cell| [cell[0], cell[1]]);
    Ok(cells.any(|cell| !is_centre(cell) && !beside(cell).any(is_centre)))
}

fn main() -> Result<(), Error> {
    let puzzle = Puzzle::new(&Board::rectangle(12, 12)?, &Tiles::new("T4"))?;
    let rules = [UserRule::new("centre", has_no_centre)];
    println!("{}", puzzle.profile(&Profiling::default(), &rules, &Limits::default())?);
    Ok(())
}
