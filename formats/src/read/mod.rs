//! The text forms of boards, cells, tiles and runs.
//!
//! One region gives one count, however it was saved. A reader accounts for everything in a file or
//! refuses it. Where a file has two readings, the message names both and the flag that decides.

mod alphabet;
mod board;
mod board_file;
mod brackets;
mod cells;
mod coordinates;
mod describe;
mod entry;
mod families;
mod file;
mod given;
mod grids;
mod labels;
pub(crate) mod lines;
mod named;
pub mod options;
mod pbm;
mod picture;
mod piece_file;
mod piece_lines;
mod piece_pictures;
mod pieces;
mod runs;
mod selector;
mod setup;
mod sheet;
mod table;
mod tally;
mod tiles;
mod titles;
mod vax;
pub(crate) mod words;

pub use board::{
    Reading, Source, board, cover_form, open_board, open_board_within, picture, shape_board,
};
pub use board_file::board_from_bytes;
pub use cells::{cell, cells, chess_name, names_chess_squares, remove};
pub use describe::{counted, describe_board, describe_tiles, distinct_warning, entry};
pub use entry::copies;
pub use file::{decode, file_name, read_text, read_text_within};
pub use given::given;
pub use options::Input;
pub use piece_file::drawn_pieces;
pub use pieces::inline_picture;
pub use runs::{Move, run};
pub use selector::{Selector, pieces_named, selector};
pub use setup::{Remarks, Setup, sample_board, setup, tile_set};
pub use table::{Row, table, table_of};
pub use tiles::tiles;
pub use words::integer;
