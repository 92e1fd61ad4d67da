//! The supported API: thin wrappers over the internal crates.

mod board;
mod counting;
mod error;
mod experiment;
mod explain;
mod export;
mod heatmap;
mod limits;
mod merging;
mod pieces;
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
pub use experiment::{ExperimentOptions, ExperimentTable, Experiments};
pub use heatmap::Heatmap;
pub use limits::Limits;
pub use merging::{Merged, merge};
pub use num_bigint::{BigInt, BigUint};
pub use num_rational::BigRational;
pub use puzzle::Puzzle;
pub(crate) use remark::Level;
pub use remark::Remark;
pub use solving::{Listing, Tilings};
pub use tilecount_bitboard::Orient;
pub use tilecount_formats::draw::Screen;
pub use tilecount_formats::read::options::{BoardOptions, Grid, Input, TileOptions};
pub use tilecount_puzzle::reach::{
    BoardTooLarge, Domino, RunError, Square, State, StepError, run, step,
};
pub use tilecount_puzzle::{Count, Counting, Key, Line, Rules, Run, Statement};
pub use tilecount_search::count::{Engine, Estimate};
pub use tilecount_search::runs::Shard;
pub use tiles::Tiles;
pub use tiling::{Tile, Tiling};
pub use {explain::*, export::*, pieces::*, profile::*, reach::*, sweep::*, tour::*};
