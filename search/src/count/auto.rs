//! Chooses an engine. The choice rests on the problem and on counted work, not on the clock.

use std::borrow::Cow;

use num_bigint::BigUint;

use super::layering::{Layering, Scope};
use super::{Engine, Method, Options, cost};
use crate::determinant::Kasteleyn;
use crate::frontier::Index;
use crate::order::Order;
use crate::problem::Budget;
use crate::{Control, Error, Problem, Result, dfs};

/// Below either of these, setting up another engine would not pay.
const NEGLIGIBLE_SECONDS: f64 = 2e-4;
const NEGLIGIBLE_SECONDS_A_CELL: f64 = 1e-7;

/// With this many pieces that are used at most once, states have no product structure to index.
const MANY_SINGLE_PIECES: usize = 5;

/// Below these entropies most partial tilings are dead ends. The index must build them all before
/// it can prune them, while a search that branches on the tightest cell never enters them.
const RIGID_SOLID: f64 = 0.1;
const RIGID_FLAT: f64 = -0.15;

/// A tile of this many cells makes every diagram as long, however few states it holds.
const HUGE_TILE: usize = 256;

/// The diagram operations that a doubtful index gets before the search is sized up: about 3 ms.
const FIRST_INDEX_WORK: u64 = 1 << 17;

/// The most that the index of a rigid flat problem gets before the search takes over: 0.1 s.
const RIGID_INDEX_WORK: u64 = 1 << 22;

/// A search that looks smaller than this is tried on the spot. It should take a tenth of a second.
const SMALL_SEARCH: f64 = 5e5;

/// A search that passes this many times its forecast has refuted the sample.
const OVERRUN: f64 = 8.0;

/// The range of nodes after which a longer search gives the index a second turn. The search then
/// starts again if that fails, so the least is about a second and the most under a minute.
const SECOND_TURN: [f64; 2] = [(1 << 24) as f64, (1 << 28) as f64];

/// Past this many states in a layer, with a counter for the tally in each, it pays to interpolate
/// the tally. That takes a pass for each of its values, but no more memory than the plain count.
const MOST_TALLIED_STATES: f64 = 1e7;

/// A method, and what was learnt on the way to it.
pub(crate) struct Choice {
    pub method: Method,
    /// The plain count, if a trial of the search finished.
    pub trial: Option<(BigUint, dfs::Stats)>,
    /// The nodes after which a search should give the index [`second_turn`].
    pub node_limit: Option<u64>,
}

impl From<Method> for Choice {
    fn from(method: Method) -> Self {
        Self { method, trial: None, node_limit: None }
    }
}

/// The problem as the engines should see it: with its tally as a statistic, where that is better.
pub(crate) fn prepared<'a>(
    problem: &'a Problem,
    options: &Options,
    control: &Control,
) -> Result<Cow<'a, Problem>> {
    let keeps_tally = match options.forced_engine() {
        _ if problem.tally().is_none() => true,
        _ if !problem.weights().is_plain() => false,
        Some(Engine::Dfs) => true,
        Some(Engine::Determinant) => false,
        // Only plain counts are cut into slabs.
        _ if control.is_spread() => true,
        Some(Engine::Frontier) | None => tallied_states(problem, control)? <= MOST_TALLIED_STATES,
    };
    Ok(if keeps_tally { Cow::Borrowed(problem) } else { problem.with_tally_as_statistic() })
}

/// About how many states the widest layer has, with a counter for the tally in each.
fn tallied_states(problem: &Problem, control: &Control) -> Result<f64> {
    /// The estimate of an order may be far too low, so near the limit the index decides.
    const DOUBT: f64 = 100.0;
    // About a quarter of the values occur in any one layer.
    let values = problem.tally_values() as f64 / 4.0;
    let orders = Order::ranked(problem, control)?;
    let guess = values * orders[0].0.exp2() / problem.cell_count().max(1) as f64;
    if !(MOST_TALLIED_STATES / DOUBT..=MOST_TALLIED_STATES).contains(&guess) {
        return Ok(guess);
    }
    match Index::best_within(&problem.with_tally_as_statistic(), orders, RIGID_INDEX_WORK, control)
    {
        Err(Error::Declined(_)) => Ok(guess),
        index => Ok(index?.map_or(guess, |index| values * index.widest())),
    }
}

pub(super) fn choose(
    problem: &Problem,
    order: Option<Order>,
    scope: Scope,
    control: &Control,
) -> Result<Choice> {
    if problem.is_refuted() {
        return Ok(Method::AreasDiffer.into());
    }
    let mut search = dfs::Options { order: order.clone(), ..Default::default() };
    let (entropy, is_solid) = (cost::entropy(problem), problem.hints().is_solid());
    if single_pieces(problem) >= MANY_SINGLE_PIECES || is_solid && entropy < RIGID_SOLID {
        return Ok(Method::Dfs(search).into());
    }
    let is_free = order.is_none();
    let mut layering = Layering::new(problem, order, scope, control)?;
    let states = layering.candidates[0].0.exp2();
    let seconds = |bits| cost::frontier_seconds(states, bits);
    let negligible =
        NEGLIGIBLE_SECONDS.max(NEGLIGIBLE_SECONDS_A_CELL * problem.cell_count() as f64);
    // Interpolation takes as many passes on either engine, so the comparison holds for it too.
    if is_free
        && seconds(0) > negligible
        && let Some(matrix) = Kasteleyn::if_applicable(problem, control)?
        && matrix.seconds() < seconds(matrix.bits())
    {
        return Ok(Method::Determinant(Box::new(matrix)).into());
    }
    if let Some(method) = layering.open_tiles()? {
        return Ok(method.into());
    }
    // Counters, like dead ends, can make the index cost more than the search. A tally does not, since
    // it takes a search for each of its values.
    let is_rigid = entropy < RIGID_FLAT;
    let is_doubtful = problem.covers().iter().any(|cells| cells.len() >= HUGE_TILE)
        || !problem.budgets().is_empty() && problem.tally().is_none();
    if !is_rigid && !is_doubtful {
        let method = layering.hashed().transpose().or_else(|| layering.index(u64::MAX).transpose());
        return Ok(method.transpose()?.unwrap_or(Method::Dfs(search)).into());
    }
    if let Some(index) = layering.index(FIRST_INDEX_WORK)? {
        return Ok(index.into());
    }
    let mut nodes = search_size(problem, &search, control)?;
    if is_rigid
        && !is_solid
        && nodes > SMALL_SEARCH
        && let Some((_, order)) = layering.candidates.get(1)
    {
        let other = dfs::Options { order: Some(order.clone()), ..Default::default() };
        let fewer = search_size(problem, &other, control)?;
        if fewer < nodes {
            (nodes, search) = (fewer, other);
        }
    }
    if nodes <= SMALL_SEARCH {
        let node_limit = Some((OVERRUN * nodes.max(SMALL_SEARCH / OVERRUN)) as u64);
        match dfs::count(problem, &dfs::Options { node_limit, ..search.clone() }, control) {
            Err(Error::Declined(_)) => nodes = f64::INFINITY,
            trial => return Ok(Choice { trial: Some(trial?), ..Method::Dfs(search).into() }),
        }
    }
    if let Some(method) = layering.hashed()? {
        return Ok(method.into());
    }
    // On rigid problems the forecast is too high by about this factor.
    let work = if is_rigid { RIGID_INDEX_WORK.min((nodes / 8.0) as u64) } else { u64::MAX };
    if work > FIRST_INDEX_WORK
        && let Some(index) = layering.index(work)?
    {
        return Ok(index.into());
    }
    let node_limit =
        is_rigid.then(|| (OVERRUN * nodes).clamp(SECOND_TURN[0], SECOND_TURN[1]) as u64);
    Ok(Choice { node_limit, ..Method::Dfs(search).into() })
}

/// The index, if it can be built and passed in about the time that so many `nodes` of a search took.
pub(super) fn second_turn(
    problem: &Problem,
    order: Option<Order>,
    nodes: u64,
    control: &Control,
) -> Result<Option<Method>> {
    /// The search has not ended, so a count that is surely done in this many times as long is better.
    const SURE_THING: f64 = 100.0;
    let affordable = SURE_THING * nodes as f64 / cost::NODES_PER_SECOND;
    let is_affordable = |method: &Method| matches!(method, Method::Frontier(index) if cost::frontier_seconds(index.states(), 0) < affordable);
    match Layering::new(problem, order, Scope::COUNT, control)?.index(nodes) {
        Err(Error::Memory { .. }) => Ok(None),
        index => Ok(index?.filter(is_affordable)),
    }
}

/// The states that the search is expected to visit, or infinity if that cannot be told.
fn search_size(problem: &Problem, options: &dfs::Options, control: &Control) -> Result<f64> {
    let estimate = problem.tally().is_none().then(|| dfs::estimate(problem, options, control).ok());
    control.check()?;
    Ok(estimate.flatten().map_or(f64::INFINITY, |estimate| estimate.nodes))
}

/// The pieces that are used at most once. A derived problem shows only those that must be used.
fn single_pieces(problem: &Problem) -> usize {
    match problem.hints().piece_limits() {
        Some(limits) => limits.iter().filter(|&&limit| limit == 1).count(),
        None => problem.budgets().iter().filter(|&&budget| budget == Budget::sum(1, 1)).count(),
    }
}
