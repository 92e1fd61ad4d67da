//! Runs that last hours: checkpoints, shards and second counts.

mod double_check;
mod shard;

pub use double_check::double_check;
pub use shard::Shard;
