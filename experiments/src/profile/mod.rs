//! One problem, searched under many pruning strategies.

mod report;
mod strategy;

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use rayon::ThreadPool;
use tilecount_puzzle::Puzzle;
use tilecount_search::dfs::{self, Stats};
use tilecount_search::order::Order;
use tilecount_search::{Control, Error, Result};

pub use strategy::Strategy;

/// The search recurses once for each tile. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 256 << 20;

/// What a strategy did.
#[derive(Clone, Debug)]
pub struct Measured {
    /// The number of tilings.
    pub count: BigUint,
    /// The counters of the first run.
    pub stats: Stats,
    /// The most memory that the search held, in bytes.
    pub peak: u64,
    /// The time of each run, ascending.
    times: Vec<f64>,
}

impl Measured {
    /// The median time, in seconds.
    pub fn seconds(&self) -> f64 {
        (self.times[self.times.len() / 2] + self.times[(self.times.len() - 1) / 2]) / 2.0
    }

    /// The slowest run's time less the quickest's.
    pub fn spread(&self) -> f64 {
        self.times[self.times.len() - 1] - self.times[0]
    }
}

/// Each strategy, with what it did or the limit that it went past.
#[derive(Clone, Debug)]
pub struct Profile(pub Vec<(Strategy, Result<Measured>)>);

impl Profile {
    /// Runs each strategy `repeat` times, with `timeout` for each run. They take turns, so that a
    /// change in the machine's load falls on all alike.
    pub fn measure(
        problem: &Puzzle,
        strategies: Vec<Strategy>,
        repeat: usize,
        timeout: Option<Duration>,
        control: &Control,
    ) -> Result<Self> {
        let mut outcomes: Vec<Result<Measured>> = Vec::new();
        let (rounds, mut pool) = (repeat.max(1), threads(1)?);
        let turns = (0..rounds).flat_map(|_| strategies.iter().enumerate());
        for (turn, (place, strategy)) in turns.enumerate() {
            control.check()?;
            control.progress("profiling", turn as f64 / (rounds * strategies.len()) as f64);
            if outcomes.get(place).is_some_and(Result::is_err) {
                continue;
            }
            if pool.current_num_threads() != strategy.threads {
                pool = threads(strategy.threads)?;
            }
            let own = control.clone().with_budget(control.available()).with_observer(None);
            let own = timeout.into_iter().fold(own, Control::with_timeout);
            match (pool.install(|| run(problem, strategy, &own)), outcomes.get_mut(place)) {
                (
                    Err(
                        error @ (Error::Input(_)
                        | Error::Declined(_)
                        | Error::Check(_)
                        | Error::Interrupted),
                    ),
                    _,
                ) => {
                    return Err(error);
                }
                (outcome, None) => outcomes.push(outcome),
                (Ok(again), Some(Ok(first))) => {
                    agree((strategy, first), (strategy, &again))?;
                    first.times.extend(again.times);
                    first.times.sort_by(f64::total_cmp);
                }
                (outcome, Some(known)) => *known = outcome,
            }
        }
        control.check()?;
        Ok(Self(strategies.into_iter().zip(outcomes).collect()))
    }

    /// Fails if two strategies gave different counts, or if none gave any.
    pub fn check(&self) -> Result<()> {
        match (self.finished().next(), self.0.first()) {
            (Some(first), _) => self.finished().try_for_each(|other| agree(first, other)),
            (None, Some((_, Err(limit)))) => Err(limit.clone()),
            (None, _) => Ok(()),
        }
    }

    /// The quickest strategy. Of those that the clock cannot tell from it, the plainest is named.
    pub fn best(&self) -> Option<&Strategy> {
        const NOISE: f64 = 1.05;
        let least = self.finished().map(|(_, measured)| measured.seconds()).reduce(f64::min)?;
        // A rule that cuts nothing can win only by luck, so equal work counts as equal time.
        let work = |(how, what): (&Strategy, &Measured)| {
            (how.no_memo, how.scan, how.threads, what.stats.nodes, what.stats.pruned)
        };
        let quick = self.finished().filter(|(_, measured)| measured.seconds() <= least * NOISE);
        let quick: Vec<_> = quick.map(work).collect();
        let alike = self.finished().filter(|&one| quick.contains(&work(one)));
        alike.map(|(strategy, _)| strategy).min_by_key(|strategy| strategy.flags().len())
    }

    fn finished(&self) -> impl Iterator<Item = (&Strategy, &Measured)> {
        self.0.iter().filter_map(|(strategy, outcome)| Some((strategy, outcome.as_ref().ok()?)))
    }
}

fn threads(count: usize) -> Result<ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    pool.map_err(|error| Error::input(format!("cannot start {count} threads: {error}")))
}

fn run(problem: &Puzzle, strategy: &Strategy, control: &Control) -> Result<Measured> {
    let started = Instant::now();
    let order = strategy.scan.map(|scan| Order::new(problem, scan));
    let Strategy { rules, no_memo, .. } = *strategy;
    let options = dfs::Options { rules, no_memo, order, ..Default::default() };
    let (count, stats) = dfs::count(problem, &options, control)?;
    Ok(Measured {
        count,
        stats,
        peak: control.peak(),
        times: vec![started.elapsed().as_secs_f64()],
    })
}

fn agree(first: (&Strategy, &Measured), second: (&Strategy, &Measured)) -> Result<()> {
    if first.1.count == second.1.count {
        return Ok(());
    }
    let [first, second] =
        [first, second].map(|(how, what)| format!("{} with {}", what.count, how.flags()));
    Err(Error::Check(format!(
        "the counts differ: {first}, but {second}; this is a fault in tilecount"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(outcomes: [(u32, f64); 3]) -> Profile {
        let measured = |(count, seconds): (u32, f64)| {
            Ok(Measured {
                count: count.into(),
                stats: Stats::default(),
                peak: 0,
                times: vec![seconds],
            })
        };
        Profile(Strategy::standard().into_iter().zip(outcomes.map(measured)).collect())
    }

    #[test]
    fn counts_that_differ_fail_the_check() {
        assert_eq!(profile([(5, 1.0); 3]).check(), Ok(()));
        assert!(matches!(profile([(5, 1.0), (5, 1.0), (6, 1.0)]).check(), Err(Error::Check(_))));
    }

    #[test]
    fn a_near_tie_goes_to_the_plainer_flags() {
        assert_eq!(profile([(5, 1.0), (5, 0.99), (5, 2.0)]).best().unwrap().name, "default");
        assert_eq!(profile([(5, 1.0), (5, 2.0), (5, 0.5)]).best().unwrap().name, "default");
        assert_eq!(profile([(5, 1.0), (5, 0.5), (5, 2.0)]).best().unwrap().name, "no memo");
    }
}
