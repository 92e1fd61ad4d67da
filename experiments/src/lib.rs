//! What is asked many times: sweeps, profiles and named experiments.
//!
//! This crate is an internal part of `tilecount` and may change in any release. The supported API
//! is the `tilecount` crate.

pub mod experiment;
pub mod profile;
pub mod sequence;
pub mod strip;
pub mod sweep;
