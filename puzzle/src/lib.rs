//! A board, tiles and rules made into a problem, and every question about one.
//!
//! This crate is an internal part of `tilecount` and may change in any release. The supported API
//! is the `tilecount` crate.

mod axes;
pub mod colouring;
mod count;
mod counting;
pub mod cover;
mod embedding;
pub mod explain;
pub mod export;
pub mod figure;
mod geometry;
mod hints;
mod lowering;
mod orders;
mod puzzle;
pub mod reach;
mod rules;
mod statement;
mod symmetry;
pub mod tilings;
pub mod tour;
pub mod volume;

pub use axes::{Axes, Axis, Key};
pub use count::{Count, Line};
pub use counting::{Counting, Run};
pub use geometry::{Geometry, Label};
pub use puzzle::Puzzle;
pub use rules::Rules;
pub use statement::{Opened, Statement};
pub use tilecount_search as search;
