//! The text forms of boards, cells and tiles.

mod board;
mod cells;
mod file;
mod picture;
mod pieces;
mod tiles;
mod words;

pub use board::{BoardOptions, Input, board, board_with, picture};
pub use cells::cell;
pub use file::{decode, file_name, read_text};
pub use pieces::inline_picture;
pub use tiles::{pieces_named, tiles};
