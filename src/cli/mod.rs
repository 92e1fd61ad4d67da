//! What the commands share: flags, limits, output and errors.

mod context;
pub mod counting;
pub mod draw;
mod failure;
pub mod hole_map;
pub mod input;
mod progress;
pub mod tilings;
mod units;

pub use context::{Context, Format, GlobalArgs};
pub use failure::{Failure, Outcome};
