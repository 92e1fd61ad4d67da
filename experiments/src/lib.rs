//! What is asked many times: sweeps, profiles and named experiments.
//!
//! This crate is an internal part of `tilecount` and may change in any release. The supported API
//! is the `tilecount` crate.

pub mod plot;
pub mod sweep;
mod table;

pub use table::Table;
