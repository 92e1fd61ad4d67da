//! What a count would cost, without running it.

use std::time::Instant;

use serde::Serialize;

use super::auto::Choice;
use super::cost::NODES_PER_SECOND;
use super::{Answer, Engine, Method, Options, Scope, prepared, sum_terms};
use crate::frontier::{Arithmetic, Index, Layout, Room, Schedule};
use crate::ranks::Ranks;
use crate::{Control, Error, Problem, Result, dfs};

/// A forecast. Times assume a current desktop processor.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The engine that would run, or `None` if the areas settle the count.
    pub engine: Option<Engine>,
    /// Its scan order.
    pub order: Option<&'static str>,
    /// States to visit: exact for the frontier engine, and rough for the search.
    pub states: Option<f64>,
    /// The exact number of states in the frontier engine's largest layer.
    pub widest_layer: Option<f64>,
    /// The memory that the frontier engine would use within the budget, or the least that it needs.
    /// With several ranks, it is that of the one that needs most.
    pub memory_bytes: Option<f64>,
    /// How the layers would be divided, if they would not be held whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
    /// On the current threads, and as many on each other rank.
    pub seconds: f64,
    /// Whether the forecast could not see the whole work, which may then be far longer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_lower_bound: bool,
}

/// How a count's layers are divided into slabs. Sizes are exact, but the number of passes is not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// The number of processes.
    pub ranks: usize,
    /// One for each prime, and one for the bound.
    pub passes: usize,
    /// The slabs of the widest layer.
    pub slabs: usize,
    /// The share of their time that the ranks work, and do not wait for a larger slab.
    pub balance: f64,
    /// The room that a rank needs in its scratch folder, if it would use that.
    pub disk_bytes: Option<f64>,
    /// What all ranks write there in all passes. They read as much.
    pub disk_traffic_bytes: Option<f64>,
    /// What all ranks send to each other in all passes.
    pub traffic_bytes: f64,
}

/// The operations that a forecast spends on an index before it gives up: from one second to
/// about ten, where the diagrams outgrow the cache.
const MOST_INDEX_WORK: u64 = 1 << 25;

/// Chooses as a count would, and forecasts all of it: the index, and each symmetry's term. The
/// engine and the states are those of the whole board. Any ranks are taken to have the memory, the
/// threads and the scratch folder of this process.
pub fn estimate(problem: &Problem, options: &Options, control: &Control) -> Result<Estimate> {
    let mut total: Option<Estimate> = None;
    sum_terms(problem, options, control, &mut |term, options, control| {
        let term = estimate_term(&*prepared(term, options, control)?, options, control)?;
        // With no engine for the whole board, the other terms are not looked at.
        let answer =
            Answer { engine: term.engine.filter(|_| !term.is_lower_bound), ..Answer::default() };
        match &mut total {
            None => total = Some(term),
            Some(total) => {
                total.seconds += term.seconds;
                total.is_lower_bound |= term.is_lower_bound;
                total.memory_bytes =
                    total.memory_bytes.into_iter().chain(term.memory_bytes).reduce(f64::max);
            }
        }
        Ok(answer)
    })?;
    Ok(total.expect("the whole board is always a term"))
}

fn estimate_term(problem: &Problem, options: &Options, control: &Control) -> Result<Estimate> {
    // The count would set its engine up in just the same way.
    let started = Instant::now();
    let choice = Method::choose_within(
        problem,
        options,
        Scope { most_work: MOST_INDEX_WORK, ..Scope::COUNT },
        control,
    );
    let set_up = started.elapsed().as_secs_f64();
    let Choice { method, trial, .. } = match choice {
        Err(Error::TooMuchWork) => {
            let engine = Some(Engine::Frontier);
            return Ok(Estimate {
                engine,
                seconds: set_up,
                is_lower_bound: true,
                ..Default::default()
            });
        }
        choice => choice?,
    };
    let mut estimate =
        Estimate { engine: method.engine(), order: method.order(), ..Default::default() };
    match (&method, trial) {
        (Method::AreasDiffer, _) => {}
        (Method::Hashed(hashed), _) => {
            (estimate.states, estimate.widest_layer) =
                (Some(hashed.states as f64), Some(hashed.widest as f64));
        }
        (_, Some((_, searched))) => estimate.states = Some(searched.nodes as f64),
        (Method::Dfs(search), None) => {
            let sample = dfs::estimate(problem, search, control)?;
            let nodes = sample.nodes * problem.tally_values() as f64;
            (estimate.states, estimate.seconds) = (Some(nodes), nodes / NODES_PER_SECOND);
            // A sample that dies out early makes any search look short.
            estimate.is_lower_bound = !sample.is_exhaustive && estimate.seconds < 1.0;
        }
        (Method::Frontier(index), _) => {
            let is_plain = problem.weights().is_plain();
            (estimate.states, estimate.widest_layer) = (Some(index.states()), Some(index.widest()));
            estimate.add_passes(index, options, is_plain, control)?;
        }
        (Method::Determinant(matrix), _) => estimate.seconds = matrix.seconds(),
    }
    // How many passes a weighted sum takes is known only after the first few.
    estimate.is_lower_bound |= !problem.weights().is_plain() && method.engine().is_some();
    let threads = if estimate.spread.is_some() { 1 } else { rayon::current_num_threads() };
    estimate.seconds = set_up + estimate.seconds / threads as f64;
    Ok(estimate)
}

impl Estimate {
    /// Takes the first kind of pass that fits, as a count does. The time of whole layers is that of
    /// one thread.
    fn add_passes(
        &mut self,
        index: &Index,
        options: &Options,
        can_be_cut: bool,
        control: &Control,
    ) -> Result<()> {
        let ranks = control.ranks().map(Ranks::count);
        let room = Room { ranks: ranks.unwrap_or(1), ..Room::here(control) };
        let held = (room.budget - room.available) as f64;
        let primes = index.expected_primes(if ranks.is_some() { 0 } else { room.available });
        let residues = (Arithmetic::Modulo(primes[0]), primes.len() + 1);
        for (arithmetic, passes) in [(index.arithmetic_for(options.modulus.as_ref()), 1), residues]
        {
            let schedule = Schedule::new(index, arithmetic, room.available);
            self.memory_bytes = Some(schedule.memory + held);
            self.seconds = passes as f64 * schedule.seconds();
            if !index.is_tileable() || ranks.is_none() && schedule.check_memory(control).is_ok() {
                break;
            }
            if arithmetic == Arithmetic::Exact || !can_be_cut {
                continue;
            }
            let layout = match Layout::choose(index, 0, arithmetic, room, control) {
                // The ranks may well have more memory than this machine.
                Err(Error::Memory { .. }) if ranks.is_some() => {
                    let ample = Room { budget: u64::MAX, available: u64::MAX, ..room };
                    Layout::choose(index, 0, arithmetic, ample, control)?
                }
                Err(Error::Memory { needed, .. }) => {
                    // The need stops growing at the greatest number of bytes.
                    let least = Some(needed.0).filter(|&needed| needed < u64::MAX);
                    let least = least.map_or(f64::INFINITY, |needed| needed as f64);
                    self.memory_bytes = Some(least.min(schedule.memory + held));
                    continue;
                }
                layout => layout?,
            };
            let pieces = passes as f64 * layout.piece_bytes();
            self.memory_bytes = Some(layout.memory() + held);
            self.seconds = passes as f64 * layout.seconds(room.threads);
            self.spread = Some(Spread {
                ranks: room.ranks,
                passes,
                slabs: layout.slabs,
                balance: layout.balance(),
                disk_bytes: layout.disk(),
                disk_traffic_bytes: layout.disk().map(|_| pieces),
                traffic_bytes: pieces * (room.ranks - 1) as f64 / room.ranks as f64,
            });
            break;
        }
        Ok(())
    }
}
