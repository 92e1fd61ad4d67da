//! Tilings themselves: one, all, uniform samples, and how often each placement occurs.
//!
//! A tiling is a list of placements, ascending.

mod find;
mod list;
mod odds;
mod partial;
mod patching;
mod sample;

pub use find::{find, guess, is_plainly_untileable};
pub use list::{Listing, list};
pub use odds::{Odds, odds};
pub use partial::Partial;
pub use sample::sample;
