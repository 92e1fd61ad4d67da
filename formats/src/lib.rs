//! Text in and out: readers, exports, figures and tables.
//!
//! This crate is an internal part of `tilecount` and may change in any release. The supported API
//! is the `tilecount` crate.

mod aside;
pub mod cover;
pub mod draw;
pub mod export;
pub mod expression;
pub mod plot;
pub mod read;
pub mod table;

pub use aside::aside;
