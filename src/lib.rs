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
//! A [`Board`], [`Tiles`] and [`Rules`] make a [`Puzzle`], whose methods answer every other question
//! within [`Limits`].
//!
//! [`State`], [`step`] and [`run`] are the model behind `tilecount reach`: a set of covered squares,
//! one legal placement, and a list of them.
//!
//! This crate is the supported API, and later releases only add to it. The `tilecount-*` crates
//! beneath it are internal. Work runs on the current [rayon] pool, and nothing prints. The default
//! feature `cli` holds the command line, which `default-features = false` leaves out.

mod api;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod commands;

pub use api::*;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{command_line, units};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
