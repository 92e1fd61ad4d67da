//! Exact covers, and the engines that count them. Nothing here knows a grid.
//!
//! Nothing here prints. Work runs on the current rayon pool and answers to a [`Control`].
//!
//! This crate is an internal part of `tilecount` and may change in any release. The supported API
//! is the `tilecount` crate.

mod control;
pub mod count;
pub mod determinant;
pub mod dfs;
mod error;
pub mod files;
pub mod frontier;
mod lists;
pub mod matching;
mod method;
pub mod order;
pub mod problem;
pub mod ranks;
pub mod residues;
pub mod runs;
mod semiring;
mod spare;
#[cfg(test)]
mod testing;
pub mod tilings;
pub mod weighted;

pub use control::{Control, Observer, Reservation};
pub use error::{Bytes, Error, Result};
pub use lists::Lists;
pub use problem::Problem;
pub use semiring::Semiring;
