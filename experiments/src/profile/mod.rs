//! One problem, searched under many pruning strategies.

mod report;
mod strategy;

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use rayon::ThreadPool;
use tilecount_puzzle::Puzzle;
use tilecount_search::dfs::{self, Stats, WrongCut};
use tilecount_search::{Control, Error, Problem, Result};

pub use report::{status, title};
pub use strategy::Strategy;

/// What a strategy did.
#[derive(Clone, Debug)]
pub struct Measured {
    /// The number of tilings.
    pub count: BigUint,
    /// The counters of the first run.
    pub stats: Stats,
    /// The most memory that the search held, in bytes.
    pub peak: u64,
    /// Whether a user's rule kept the count.
    pub verdict: Verdict,
    /// The time of each run, ascending.
    times: Vec<f64>,
}

/// How a count compares with those of the built-in strategies.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// It is one of them, or equal to them.
    Right,
    /// None of them finished.
    Unchecked,
    /// It differs. The proof is missing if the limits ended the search for one.
    Unsound(Option<WrongCut>),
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
        puzzle: &Puzzle,
        strategies: Vec<Strategy>,
        repeat: usize,
        timeout: Option<Duration>,
        control: &Control,
    ) -> Result<Self> {
        let weights = puzzle.weights();
        if weights.factors.is_some() || weights.objective.is_some() {
            return Err(Error::input(
                "a profile counts all tilings once each, so it takes no --weight, --weights, --most \
                 or --fewest",
            ));
        }
        // A tally would only tell apart states that have the same tilings.
        let problem = &*puzzle.with_tally_as_statistic();
        let limited = || {
            let own = control.clone().with_budget(control.available());
            own.with_observer(None).with_timeout(timeout)
        };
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
            let outcome = pool.install(|| run(puzzle, problem, strategy, &limited()));
            match (past_limit(outcome)?, outcomes.get_mut(place)) {
                (outcome, None) => outcomes.push(outcome),
                (Ok(again), Some(Ok(first))) => {
                    if strategy.user_rule.is_none() {
                        agree((strategy, first), (strategy, &again))?;
                    }
                    // A user's rule can only lose tilings, and the run that lost most is judged.
                    first.count = again.count.min(first.count.clone());
                    first.times.extend(again.times);
                    first.times.sort_by(f64::total_cmp);
                }
                (outcome, Some(known)) => *known = outcome,
            }
        }
        let mut profile = Self(strategies.into_iter().zip(outcomes).collect());
        let right = profile.built_in().next().map(|(_, measured)| measured.count.clone());
        for (strategy, outcome) in &mut profile.0 {
            let (Some(_), Ok(measured)) = (&strategy.user_rule, outcome) else { continue };
            measured.verdict = match &right {
                None => Verdict::Unchecked,
                Some(right) if *right == measured.count => Verdict::Right,
                Some(_) => {
                    let own = limited();
                    let options = strategy.options(puzzle, &own);
                    let proof = options.and_then(|options| dfs::wrong_cut(problem, &options, &own));
                    Verdict::Unsound(past_limit(proof)?.ok().flatten())
                }
            };
        }
        control.check()?;
        Ok(profile)
    }

    /// Fails if two built-in strategies gave different counts, or if no strategy gave any.
    pub fn check(&self) -> Result<()> {
        match (self.finished().next(), self.0.first()) {
            (Some(first), _) => self.built_in().try_for_each(|other| agree(first, other)),
            (None, Some((_, Err(limit)))) => Err(limit.clone()),
            (None, _) => Ok(()),
        }
    }

    /// Whether any strategy has a rule of the user's.
    pub fn has_user_rules(&self) -> bool {
        self.0.iter().any(|(strategy, _)| strategy.user_rule.is_some())
    }

    /// Each of the user's rules that changed the count, with the shallowest wrong cut that was found.
    pub fn unsound(&self) -> Vec<(&str, Option<&WrongCut>)> {
        let mut unsound = Vec::new();
        for (strategy, measured) in self.finished() {
            if let (Some((name, _)), Verdict::Unsound(cut)) =
                (&strategy.user_rule, &measured.verdict)
            {
                unsound.push((name.as_str(), cut.as_ref()));
            }
        }
        unsound.sort_by_key(|&(name, cut)| (name, cut.map_or(usize::MAX, |cut| cut.placed.len())));
        unsound.dedup_by_key(|&mut (name, _)| name);
        unsound
    }

    /// The quickest built-in strategy. Of those that the clock cannot tell from it, the plainest is named.
    pub fn best(&self) -> Option<&Strategy> {
        const NOISE: f64 = 1.05;
        let least = self.built_in().map(|(_, measured)| measured.seconds()).reduce(f64::min)?;
        // A rule that cuts nothing can win only by luck, so equal work counts as equal time.
        let work = |(how, what): (&Strategy, &Measured)| {
            (how.no_memo, how.scan, how.threads, what.stats.nodes, what.stats.pruned)
        };
        let quick = self.built_in().filter(|(_, measured)| measured.seconds() <= least * NOISE);
        let quick: Vec<_> = quick.map(work).collect();
        let alike = self.built_in().filter(|&one| quick.contains(&work(one)));
        alike.map(|(strategy, _)| strategy).min_by_key(|strategy| strategy.flags().len())
    }

    fn built_in(&self) -> impl Iterator<Item = (&Strategy, &Measured)> {
        self.finished().filter(|(strategy, _)| strategy.user_rule.is_none())
    }

    fn finished(&self) -> impl Iterator<Item = (&Strategy, &Measured)> {
        self.0.iter().filter_map(|(strategy, outcome)| Some((strategy, outcome.as_ref().ok()?)))
    }
}

fn threads(count: usize) -> Result<ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
    pool.map_err(|error| Error::Io(format!("cannot start {count} threads: {error}")))
}

/// Passes on an error that ends the profile, and keeps one that is only a run's limit.
fn past_limit<T>(outcome: Result<T>) -> Result<Result<T>> {
    match outcome {
        Ok(_) | Err(Error::Timeout | Error::Memory { .. }) => Ok(outcome),
        Err(error) => Err(error),
    }
}

fn run(
    puzzle: &Puzzle,
    problem: &Problem,
    strategy: &Strategy,
    control: &Control,
) -> Result<Measured> {
    let started = Instant::now();
    let (count, stats) = dfs::count(problem, &strategy.options(puzzle, control)?, control)?;
    let times = vec![started.elapsed().as_secs_f64()];
    Ok(Measured { count, stats, peak: control.peak(), verdict: Verdict::Right, times })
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
                verdict: Verdict::Right,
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
