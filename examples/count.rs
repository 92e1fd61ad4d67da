//! Counts the domino tilings of the chessboard, with and without two opposite corners.

use tilecount::{Board, Error, Tiles, count};

fn main() -> Result<(), Error> {
    let whole = Board::rectangle(8, 8)?;
    let mutilated = whole.clone().without(0, 0)?.without(7, 7)?;
    println!("whole: {}", count(&whole, &Tiles::default())?);
    println!("mutilated: {}", count(&mutilated, &Tiles::default())?);
    Ok(())
}
