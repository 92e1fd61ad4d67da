//! Runs that last hours: checkpoints, shards and second counts.
//!
//! A count is a sum of `Term`s, one for each symmetry if it is a count of classes. A term is
//! divided into units (passes, primes or subtrees), and a `Record` holds each term's division with
//! the results of the units that are done. A checkpoint is a record and the frontier engine's
//! current layer. A [`Part`] is the record of one shard, and a [`Merger`] unites those of all.

mod checkpoint;
mod divide;
mod double_check;
mod part;
mod passes;
mod record;
mod runner;
mod shard;
mod term;

use std::path::Path;

pub use double_check::recount;
pub use part::{Merged, Merger, Part};
pub use shard::Shard;

use crate::count::{self, Answer, Engine, Options};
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

/// Where a run keeps its work.
#[derive(Clone, Debug, Default)]
pub struct Store<'a> {
    /// The file to go on from, if it exists. It is saved at intervals, when the run is stopped, and
    /// at the end.
    pub checkpoint: Option<&'a Path>,
    /// What the caller needs to make sense of the sums, which a [`Merger`] hands back.
    pub legend: Option<serde_json::Value>,
}

/// Counts the tilings of a problem, or sums their weights.
pub fn answer(
    problem: &Problem,
    options: &Options,
    store: &Store,
    control: &Control,
    listener: Listener,
) -> Result<Answer> {
    if store.checkpoint.is_some() {
        return Runner::new(problem, options, None, store, control, listener)?
            .run(problem, options, control);
    }
    // With nowhere to keep units, each term is one.
    let mut is_first = true;
    count::sum_terms(problem, options, control, &mut |term, options, control| {
        let is_whole = std::mem::take(&mut is_first);
        count::answer_term(term, options, control, &mut |method| {
            if let Some(engine) = method.engine().filter(|_| is_whole) {
                listener(Event::Started(engine, method.order()));
            }
        })
    })
}

/// Does one shard's share of a count. The shares depend on neither threads nor memory.
pub fn part(
    problem: &Problem,
    options: &Options,
    shard: Shard,
    store: &Store,
    control: &Control,
    listener: Listener,
) -> Result<Part> {
    let mut runner = Runner::new(problem, options, Some(shard), store, control, listener)?;
    runner.run(problem, options, control)?;
    Ok(Part::new(runner.record))
}
