//! What can be computed about a tiling problem: counts, tilings and proofs.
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
pub mod explain;
pub mod files;
pub mod frontier;
mod lists;
pub mod order;
pub mod problem;
pub mod reach;
pub mod residues;
pub mod runs;
pub mod tilings;
pub mod tour;

pub use control::{Control, Observer, Reservation};
pub use error::{Bytes, Error, Result};
pub use lists::Lists;
pub use problem::Problem;
