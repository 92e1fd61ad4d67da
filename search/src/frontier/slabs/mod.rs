//! A pass over layers that are too large for one process to hold twice, or at all.
//!
//! A step touches a few variables. So a *stretch* of steps leaves some window of variables alone,
//! and states that differ there never meet. A *key* divides the window's values into ranges, and the
//! states of one range are a *slab*: a small problem of its own, which takes the whole stretch with
//! no other slab. At the *cut* between two stretches the layer is divided again, by the next key.
//! The states that go from one old slab to one new slab are a *piece*, and pieces are all that moves.
//!
//! Each slab belongs to a rank, which collects its pieces in a *bin*, in memory or on disk. A bin is
//! emptied as its slab is taken up, so all ranks together hold about one layer.
//!
//! The price is that each slab compiles its own programs, and that every count is copied a few times
//! at each cut. Counts have one word, so an exact count takes a pass for each of several primes.

mod bins;
mod key;
mod lane;
mod layout;
mod pass;
mod shuffle;
mod stretch;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use layout::{Layout, Room};
pub(super) use pass::SlabPass;
pub use worker::serve;
