//! Counts the tilings of any region, exactly.
//!
//! ```
//! use tilecount::{Board, Tiles, count};
//!
//! let chessboard = Board::rectangle(8, 8)?;
//! assert_eq!(count(&chessboard, &Tiles::default())?.to_string(), "12988816");
//!
//! let mutilated = chessboard.without(0, 0)?.without(7, 7)?;
//! assert_eq!(count(&mutilated, &Tiles::default())?.to_string(), "0");
//! # Ok::<(), tilecount::Error>(())
//! ```
//!
//! [`State`], [`step`] and [`run`] are the model behind `tilecount reach`: a set of covered squares,
//! one legal placement, and a list of them.
//!
//! This crate is the supported API, and later releases only add to it. The `tilecount-*` crates
//! beneath it are internal. Counts run on the current [rayon] pool.

mod api;

pub use api::{Board, Error, ErrorKind, Options, Orient, Tiles, count, count_with};
pub use num_bigint::BigUint;
pub use tilecount_puzzle::reach::{
    BoardTooLarge, Domino, RunError, Square, State, StepError, run, step,
};
