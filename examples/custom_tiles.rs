//! Tiles a frame with a drawn piece that may not be flipped, and up to four monominoes.

use tilecount::{Board, Error, Orient, Tiles, count};

const FRAME: &str = "\
######
######
##..##
##..##
######
######";

fn main() -> Result<(), Error> {
    let tiles = Tiles::new("###/#..,monomino=0..4").orient(Orient::OneSided);
    println!("{}", count(&Board::from_picture(FRAME)?, &tiles)?);
    Ok(())
}
