//! What a board is: grids, regions, tiles and symmetries.
//!
//! This crate is an internal part of `tilecount` and may change in any release. The supported API
//! is the `tilecount` crate.

pub mod bits;
mod cell;
mod error;
mod grid;
pub mod limits;
mod placing;
pub mod polyforms;
mod region;
mod scale;
mod shape;
mod symmetry;
mod tile;

pub use cell::Cell;
pub use error::InputError;
pub use grid::{Grid, Lattice, Point};
pub use region::{Region, Size, Surface};
pub use shape::Shape;
pub use symmetry::{Motion, Turn};
pub use tile::{Copies, Orient, Piece, TileSet};
