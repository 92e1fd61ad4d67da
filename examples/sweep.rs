//! Counts the tetromino tilings of ever larger squares, until one takes more than a second.

use std::time::Duration;

use tilecount::{Board, Error, ErrorKind, Options, Tiles, count_with};

fn main() -> Result<(), Error> {
    let tiles = Tiles::new("tetrominoes");
    let mut options = Options::default();
    options.timeout = Some(Duration::from_secs(1));
    for side in (2..).step_by(2) {
        match count_with(&Board::rectangle(side, side)?, &tiles, &options) {
            Ok(count) => println!("{side} {count}"),
            Err(error) if matches!(error.kind(), ErrorKind::Timeout | ErrorKind::Memory) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
