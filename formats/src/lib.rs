//! Text in and out: readers, exports, figures and tables.
//!
//! This crate is an internal part of `tilecount` and may change in any release. The supported API
//! is the `tilecount` crate.

pub mod read;
