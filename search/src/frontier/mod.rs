//! Counts a layer of states at a time, with no stored keys and no hashing of states.
//!
//! A `plan` turns the problem into steps. The [`Index`] holds each layer's live states as a
//! decision diagram, which also ranks them. Each step is compiled to a `program` of additions
//! between two flat layers, and the `kernel` runs it.

mod backward;
mod blocks;
mod buffer;
mod builder;
mod counts;
mod cursor;
mod cutter;
mod diagram;
mod draft;
mod evaluate;
mod explore;
mod half;
pub mod hashed;
mod index;
mod interner;
mod kernel;
mod lanes;
mod layer;
mod layers;
mod links;
mod open;
mod pass;
mod passes;
mod plan;
mod products;
mod program;
mod relation;
mod saved;
mod schedule;
mod selection;
mod shortcut;
mod slabs;
mod slide;
mod stack;
mod stage;
mod step;
mod stepper;
mod stream;
mod sums;
mod tails;
mod totals;
mod turn;
mod word;
mod workspace;

pub use counts::Arithmetic;
pub(crate) use evaluate::Evaluator;
pub use explore::{Exploration, explore};
pub use half::Side;
pub use index::Index;
pub use pass::Pass;
pub(crate) use passes::{Agenda, Journal, Passes, Unit};
pub(crate) use saved::{SavedPass, Snapshot, StoredPass};
pub use schedule::Schedule;
pub use selection::Selection;
pub(crate) use shortcut::Shortcut;
pub use slabs::serve;
pub(crate) use slabs::{Layout, Room};
pub use totals::count_prefixes;
