//! Runs that last hours: checkpoints, shards and second counts.
//!
//! A count is a sum of `Term`s, one for each symmetry if it is a count of classes. A term is
//! divided into units (passes, primes or subtrees), and a `Record` holds each term's division with
//! the results of the units that are done. A checkpoint is a record and the frontier engine's
//! current layer. A [`Part`] is the record of one shard, and a [`Merger`] unites those of all.

mod checkpoint;
mod divide;
mod double_check;
mod overhead;
mod part;
mod passes;
mod record;
mod runner;
mod shard;
mod spare;
mod term;

use std::path::Path;

pub use double_check::double_check;
pub use overhead::claim_overhead;
pub use part::{Merged, Merger, Part};
pub use shard::Shard;

use crate::count::{Counted, Engine, Options};
use crate::{Control, Problem, Result};
use runner::Runner;

/// What a long run has to say on its way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The checkpoint holds earlier work.
    Resumed,
    /// This engine, in this scan order, is about to count the whole board.
    Started(Engine, Option<&'static str>),
    /// The run was stopped, and the checkpoint holds what it had done.
    Stopped,
    /// Something went wrong that the count survives.
    Warning(String),
}

/// Hears each [`Event`], on any thread.
pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

/// The result of [`count`].
#[derive(Clone, Debug)]
pub struct Finished {
    /// The count. Its statistics cover the work since the last resumption.
    pub counted: Counted,
    /// Whether the whole board was counted by residues, which a spare prime then always confirms.
    pub spare_prime_agrees: bool,
}

/// Counts as [`crate::count::count`] does, going on from `checkpoint` if it exists. The file is
/// saved at intervals, when `control` stops the run, and at the end.
pub fn count(
    problem: &Problem,
    options: &Options,
    checkpoint: &Path,
    control: &Control,
    listener: Listener,
) -> Result<Finished> {
    let mut runner = Runner::new(problem, options, None, Some(checkpoint), control, listener)?;
    let counted = runner.run(problem, options, control)?;
    Ok(Finished { counted, spare_prime_agrees: runner.record.has_spare_prime() })
}

/// Does one shard's share of a count. The shares depend on neither threads nor memory.
pub fn count_shard(
    problem: &Problem,
    options: &Options,
    shard: Shard,
    checkpoint: Option<&Path>,
    control: &Control,
    listener: Listener,
) -> Result<Part> {
    let mut runner = Runner::new(problem, options, Some(shard), checkpoint, control, listener)?;
    runner.run(problem, options, control)?;
    Ok(Part::new(runner.record))
}
