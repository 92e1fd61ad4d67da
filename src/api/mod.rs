//! The supported API: thin wrappers over the internal crates.

mod board;
mod counting;
mod error;
mod explain;
mod export;
mod heatmap;
mod limits;
mod profile;
mod puzzle;
mod reach;
mod remark;
mod solving;
mod sweep;
mod tiles;
mod tiling;
mod tour;

pub use board::Board;
pub use counting::*;
pub use error::{Error, ErrorKind};
pub use heatmap::Heatmap;
pub use limits::Limits;
pub use num_bigint::{BigInt, BigUint};
pub use num_rational::BigRational;
pub use puzzle::Puzzle;
pub use remark::Remark;
pub use solving::{Listing, Tilings};
pub use tilecount_bitboard::Grid;
pub use tilecount_formats::draw::Screen;
pub use tilecount_puzzle::Rules;
pub use tilecount_puzzle::reach::{
    BoardTooLarge, Domino, RunError, Square, State, StepError, run, step,
};
pub use tiles::*;
pub use tiling::{Tile, Tiling};
#[allow(unused_imports)]
pub use {explain::*, export::*, profile::*, reach::*, sweep::*, tour::*};
