//! Parallel depth-first search over bitboards, with a memo and pruning rules.
//!
//! A `Strategy` settles the scan order, the branching and the rules. A `Layout` then assigns the
//! bits of a state, and a `Space` of the narrowest width that holds them gives each state's
//! children. Counting expands the top of that graph into a `TaskTree`, whose leaves the threads take
//! in turn and search with a `Walker` each, sharing one `Memo`. A walker hands small subtrees to a
//! `Batch`.

mod admission;
mod audit;
mod batch;
mod beam;
mod estimate;
mod filter;
mod layout;
mod list;
mod memo;
mod number;
mod progress;
mod prune;
mod recent;
mod rules;
mod run;
mod space;
mod state;
mod stats;
mod strategy;
mod task_tree;
mod tightest;
mod walk;
mod weighted;
mod width;

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::Semiring;
use crate::order::Order;
use crate::problem::PlacementId;
use crate::{Control, Error, Problem, Result};
pub use audit::WrongCut;
pub use estimate::Estimate;
pub use list::{Listing, Step};
use number::Number;
pub use prune::{Prune, View};
pub use rules::{Pruning, Rule};
pub use stats::{Cuts, Stats};
use strategy::Strategy;
use weighted::Elements;
use width::Job;

/// How to search. Only the modulus, or an unsound rule of the user's, can change a count.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` chooses the rules that pay for the problem.
    pub rules: Option<Pruning>,
    /// Search a state again each time that it is reached.
    pub no_memo: bool,
    /// Branch on the first uncovered cell of this order. `None` chooses the branching.
    pub order: Option<Order>,
    /// Give counts modulo this.
    pub modulus: Option<BigUint>,
    /// Stop with [`Error::Declined`] soon after this many nodes.
    pub node_limit: Option<u64>,
    /// More colourings for the `parity` rule, each a colour for every cell. One of another length
    /// is left out, so a derived problem can take its parent's options.
    pub colourings: Vec<Vec<i64>>,
    /// A rule of the user's, which a count asks about each state that the memo does not answer.
    pub user_rule: Option<Arc<dyn Prune>>,
    /// Whether this count checks another. It then takes no subtree breadth first, and picks `parity`
    /// only if that refutes the whole board.
    pub is_recount: bool,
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
    let (total, stats) = sum(problem, options, None, control)?;
    Ok((residue(&total, options), stats))
}

/// The sum over all tilings of the product of their placements' elements. The modulus is left to
/// the semiring.
///
/// Placements that one of the problem's symmetries exchanges must have equal elements, as they do
/// if the elements come from [`Problem::weights`].
pub fn evaluate<S: Semiring<Value: 'static>>(
    problem: &Problem,
    options: &Options,
    semiring: &S,
    control: &Control,
) -> Result<(S::Value, Stats)> {
    let (total, stats) = sum(problem, options, Some(semiring), control)?;
    Ok((weighted::value_of(semiring, &total).into_owned(), stats))
}

fn sum(
    problem: &Problem,
    options: &Options,
    elements: Option<&dyn Elements>,
    control: &Control,
) -> Result<(Number, Stats)> {
    let strategy = Strategy::new(problem, options, control)?;
    let (roots, mirrored) = strategy.roots(problem, control)?;
    let total = OnceLock::new();
    let done = &|_, sum| drop(total.set(sum));
    let job = run::Sum { groups: vec![&roots], options, elements, done };
    let mut stats = job.run_on(problem, &roots, &strategy, control)?;
    stats.rules = strategy.rules;
    stats.pruned[Rule::Symmetry] = mirrored;
    Ok((total.into_inner().expect("every group is reported"), stats))
}

fn residue(count: &Number, options: &Options) -> BigUint {
    match &options.modulus {
        Some(modulus) => count.to_big() % modulus,
        None => count.to_big(),
    }
}

/// A cheap guess at the size of the search that [`count`] would make.
pub fn estimate(problem: &Problem, options: &Options, control: &Control) -> Result<Estimate> {
    let strategy = Strategy::new(problem, options, control)?;
    let (roots, _) = strategy.roots(problem, control)?;
    let job = estimate::Sample { roots: &roots, merge: !options.no_memo, effort: 1 << 15 };
    job.run_on(problem, &roots, &strategy, control)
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
    run::Split { roots: &roots, at_least, options }.run_wide(problem, &roots, &strategy, control)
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
    let done = &|index, sum| done(index, residue(&sum, options));
    let job = run::Sum { groups: subtrees.chunks(1).collect(), options, elements: None, done };
    let stats = job.run_on(problem, subtrees, &strategy, control)?;
    Ok(Stats { rules: strategy.rules, ..stats })
}

/// A tiling, ascending, if a beam of so many states finds one. It favours large tiles.
pub fn beam(
    problem: &Problem,
    options: &Options,
    width: usize,
    control: &Control,
) -> Result<Option<Vec<PlacementId>>> {
    let strategy = Strategy::new(problem, options, control)?;
    beam::Beam { width }.run_wide(problem, &[], &strategy, control)
}

/// A state that has a tiling and that the user's rule cuts, if a count meets any.
pub fn wrong_cut(
    problem: &Problem,
    options: &Options,
    control: &Control,
) -> Result<Option<WrongCut>> {
    let Some(rule) = &options.user_rule else { return Ok(None) };
    let strategy = Strategy::new(problem, options, control)?;
    let (roots, _) = strategy.roots(problem, control)?;
    audit::Audit { roots: &roots, rule: &**rule }.run_wide(problem, &roots, &strategy, control)
}
