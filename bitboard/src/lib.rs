//! What a board is: regions, tiles and symmetries.
//!
//! This crate is an internal part of `tilecount` and may change in any release. The supported API
//! is the `tilecount` crate.

mod cell;
mod error;
pub mod limits;
pub mod polyominoes;
mod region;
mod shape;
mod symmetry;
mod tile;

pub use cell::Cell;
pub use error::InputError;
pub use region::{Region, Size, Surface};
pub use shape::Shape;
pub use symmetry::{Motion, Turn};
pub use tile::{Copies, Orient, Piece, TileSet};
