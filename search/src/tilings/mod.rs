//! Tilings themselves: one, all, uniform samples, and how often each placement occurs.
//!
//! A tiling is a list of placements, ascending.

mod blocks;
mod coupling;
mod find;
mod list;
mod odds;
mod partial;
mod patching;
mod sample;

pub use find::{find, guess};
pub use list::{Listing, list};
pub use odds::{Odds, odds};
pub use sample::sample;
