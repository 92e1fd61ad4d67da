//! Thin wrappers that keep the internal crates' types out of the supported API.

mod board;
mod counting;
mod error;
mod tiles;

pub use board::Board;
pub use counting::{Options, count, count_with};
pub use error::{Error, ErrorKind};
pub use tiles::{Orient, Tiles};
