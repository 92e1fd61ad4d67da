//! Parallel depth-first search over bitboards, with a memo and pruning rules.
//!
//! A `Strategy` settles the scan order, the branching and the rules. A `Layout` then assigns the
//! bits of a state, and a `Space` of the narrowest width that holds them gives each state's
//! children. Counting expands the top of that graph into a `Crown`, whose tips the threads take in
//! turn and search with a `Walker` each, sharing one `Memo`.

mod bits;
mod crown;
mod estimate;
mod gate;
mod layout;
mod list;
mod memo;
mod number;
mod progress;

mod repair;
mod rules;
mod run;
mod sieve;
mod space;
mod state;
mod stats;
mod strategy;
mod tightest;
mod walk;
mod width;

use std::ops::ControlFlow;
use std::sync::OnceLock;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::order::Order;
use crate::problem::PlacementId;
use crate::{Control, Error, Problem, Result};
pub use estimate::Estimate;
pub use rules::{Rule, RuleSet};
pub use stats::{Cuts, Stats};
use strategy::Strategy;
use width::Job;

/// How to search. No option but the modulus can change a count.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` chooses the rules that pay for the problem.
    pub rules: Option<RuleSet>,
    /// Search a state again each time that it is reached.
    pub no_memo: bool,
    /// Branch on the first uncovered cell of this order. `None` chooses the branching.
    pub order: Option<Order>,
    /// Give counts modulo this.
    pub modulus: Option<BigUint>,
}

/// A part of a count: `weight` times the number of tilings that contain `placements`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Subtree {
    /// In any order.
    pub placements: Vec<PlacementId>,
    /// The number of parts with the same count that this one stands for.
    pub weight: u64,
}

impl Subtree {
    fn whole() -> Self {
        Self { placements: Vec::new(), weight: 1 }
    }
}

/// The number of tilings.
pub fn count(problem: &Problem, options: &Options, control: &Control) -> Result<(BigUint, Stats)> {
    let strategy = Strategy::new(problem, options, control)?;
    let (roots, mirrored) = strategy.roots(problem, control)?;
    let total = OnceLock::new();
    let done = &|_, sum| drop(total.set(sum));
    let job = run::Count { groups: vec![&roots], options, done };
    let mut stats = job.run_on(&strategy.layout(problem, &roots, control)?, &strategy, control)?;
    stats.rules = strategy.rules;
    stats.pruned[Rule::Symmetry] = mirrored;
    Ok((total.into_inner().expect("every group is reported"), stats))
}

/// A cheap guess at the size of the search that [`count`] would make.
pub fn estimate(problem: &Problem, options: &Options, control: &Control) -> Result<Estimate> {
    let strategy = Strategy::new(problem, options, control)?;
    let (roots, _) = strategy.roots(problem, control)?;
    let job = estimate::Sample { roots: &roots, merge: !options.no_memo, effort: 1 << 15 };
    job.run_on(&strategy.layout(problem, &roots, control)?, &strategy, control)
}

/// Subtrees that sum to the count: at least `at_least`, unless the search is too narrow for that,
/// and none if it dies out first. They depend on neither the threads nor the memory budget.
pub fn split(
    problem: &Problem,
    options: &Options,
    at_least: usize,
    control: &Control,
) -> Result<Vec<Subtree>> {
    let strategy = Strategy::new(problem, options, control)?;
    let (roots, _) = strategy.roots(problem, control)?;
    let job = run::Split { roots: &roots, at_least, merge: !options.no_memo };
    job.run_on(&strategy.layout(problem, &roots, control)?, &strategy, control)
}

/// Counts any subtrees with one memo. As each is finished, `done` gets its index and its value: the
/// weight is multiplied in, and the modulus applied.
pub fn count_subtrees(
    problem: &Problem,
    options: &Options,
    subtrees: &[Subtree],
    control: &Control,
    done: &(dyn Fn(usize, BigUint) + Sync),
) -> Result<Stats> {
    let mut placements = subtrees.iter().flat_map(|subtree| &subtree.placements);
    if let Some(id) = placements.find(|&&id| id as usize >= problem.covers().len()) {
        return Err(Error::input(format!(
            "a subtree holds placement {id}, but the problem has only {}",
            problem.covers().len()
        )));
    }
    let strategy = Strategy::new(problem, options, control)?;
    let job = run::Count { groups: subtrees.chunks(1).collect(), options, done };
    let stats = job.run_on(&strategy.layout(problem, subtrees, control)?, &strategy, control)?;
    Ok(Stats { rules: strategy.rules, ..stats })
}

/// Shows `visit` each tiling once, until it breaks off.
pub fn for_each_tiling(
    problem: &Problem,
    control: &Control,
    visit: &mut dyn FnMut(&[PlacementId]) -> ControlFlow<()>,
) -> Result<()> {
    let mut strategy = Strategy::new(problem, &Options::default(), control)?;
    strategy.rules = strategy.rules.with(Rule::DeadCell).with(Rule::Components);
    list::List(visit).run_on(&strategy.layout(problem, &[], control)?, &strategy, control)
}
