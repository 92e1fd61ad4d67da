//! The text forms of boards, cells, tiles and runs.
//!
//! One region gives one count, however it was saved. Where a file has two readings, it is refused
//! with a message that names both and the flag that decides.

mod board;
mod board_file;
mod cells;
mod coordinates;
mod file;
mod grid;
mod lines;
mod pbm;
mod picture;
mod piece_file;
mod pieces;
mod runs;
mod table;
mod tiles;
mod vax;
mod words;

pub use board::{BoardOptions, Input, Reading, board, board_with, picture, read_board};
pub use board_file::board_from_bytes;
pub use cells::{cell, remove};
pub use file::{decode, file_name, read_text};
pub use piece_file::drawn_pieces;
pub use pieces::inline_picture;
pub use runs::{Move, run};
pub use table::{Row, table};
pub use tiles::{pieces_named, tiles};
