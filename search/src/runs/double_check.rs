//! Counts again by a route that shares as little as it can afford with the first.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::count::{self, Answer, Engine, Method, Options, Stats, plain_sums};
use crate::determinant::Kasteleyn;
use crate::frontier::{Agenda, Arithmetic, Index};
use crate::order::Order;
use crate::problem::NoHints;
use crate::weighted::Sums;
use crate::{Control, Error, Problem, Result, dfs, residues};

/// The search stands in for the frontier engine up to this many nodes. With long counts in its memo,
/// that is a few seconds' work.
const AFFORDABLE_NODES: f64 = 4e6;

/// A sample of the search is often too high by this factor.
const SAMPLE_ERROR: f64 = 5.0;

/// The frontier engine stands in for the determinant up to this many states, as a logarithm.
const AFFORDABLE_STATES_LOG2: f64 = 29.0;

/// Operations that an index may take however small the first search was.
const INDEX_WORK: u64 = 1 << 22;

/// Counts again what gave `first`, and names the route taken: another engine if one is affordable,
/// or else another scan order and other primes. A difference is an [`Error::Check`].
pub fn recount(
    problem: &Problem,
    options: &Options,
    first: &Answer,
    control: &Control,
) -> Result<String> {
    let mut route = None;
    let second = count::sum_terms(problem, options, control, &mut |term, options, control| {
        let term = count::prepared(term, options, control)?;
        // Only the whole board's route is on record, so the others are chosen again.
        let taken = match route {
            None => Answer { sums: Sums::default(), ..first.clone() },
            Some(_) => {
                Method::choose(&term, options, control)?.answer(Sums::default(), Default::default())
            }
        };
        let modulus = options.modulus.as_ref();
        let (sums, name) = Recount { problem: &term, taken: &taken, modulus, control }.run()?;
        route.get_or_insert(name);
        Ok(Answer { sums, ..taken })
    })?;
    let route = route.expect("the whole board is always counted");
    match difference(&first.sums, &second.sums) {
        None => Ok(route),
        Some([first, second]) => Err(Error::Check(format!(
            "the double check FAILED: the first count gave {first}, and the second ({route}) gave \
             {second}; trust neither"
        ))),
    }
}

fn difference(first: &Sums, second: &Sums) -> Option<[String; 2]> {
    if first.optimum != second.optimum {
        let shown = |best: Option<i64>| {
            best.map_or("no optimum".into(), |n| format!("an optimum of {}", n.abs()))
        };
        return Some([shown(first.optimum), shown(second.optimum)]);
    }
    let at = |values| {
        [first, second].map(|sums| sums.by.get(values).cloned().unwrap_or_else(Zero::zero))
    };
    let mut pairs = first.by.keys().chain(second.by.keys()).map(at);
    pairs.find(|[first, second]| first != second).map(|pair| pair.map(|sum| sum.to_string()))
}

/// The sums, and the route that led to them.
type Found = (Sums, String);

struct Recount<'a> {
    problem: &'a Problem,
    /// Says which route to avoid.
    taken: &'a Answer,
    modulus: Option<&'a BigUint>,
    control: &'a Control,
}

impl Recount<'_> {
    fn run(&self) -> Result<Found> {
        let Self { problem, control, .. } = *self;
        if self.taken.engine != Some(Engine::Determinant)
            && let Some(matrix) = Kasteleyn::if_applicable(problem, control)?
        {
            return self.by(problem, Method::Determinant(matrix.into()), "determinant");
        }
        // A count that was read from a finished checkpoint has no statistics.
        let other_engine = match (self.taken.engine, &self.taken.stats) {
            (None, _) => return self.by(problem, Method::Dfs(Default::default()), "dfs"),
            (Some(Engine::Frontier), _) => self.by_search(),
            (_, Stats::Dfs(stats)) => self.by_frontier(stats.nodes),
            _ => self.by_frontier(0),
        };
        match other_engine {
            Ok(Some(found)) => return Ok(found),
            Err(error @ Error::Check(_)) => return Err(error),
            // The other engine met a limit that the first may stay within.
            Ok(None) | Err(_) => control.check()?,
        }
        match self.taken.engine {
            // Hashed layers have no index. Rigid tiles drown one in dead ends, but not the search.
            Some(Engine::Frontier) if self.was_hashed() && count::is_rigid(problem) => {
                let order = Some(self.forwards()?);
                self.by(problem, Method::Dfs(dfs::Options { order, ..Default::default() }), "dfs")
            }
            Some(Engine::Frontier) => self.frontier_again(),
            Some(Engine::Determinant) => self.determinant_again(),
            _ => self.search_again(),
        }
    }

    fn by(&self, problem: &Problem, method: Method, route: &str) -> Result<Found> {
        Ok((method.run(problem, self.modulus, self.control)?.sums, route.into()))
    }

    fn by_search(&self) -> Result<Option<Found>> {
        // The search visits every live state that the index holds, which is known exactly.
        if matches!(self.taken.stats, Stats::Frontier { states, .. } if states as f64 > AFFORDABLE_NODES)
            || dfs::estimate(self.problem, &Default::default(), self.control)?.nodes
                > SAMPLE_ERROR * AFFORDABLE_NODES
        {
            return Ok(None);
        }
        let search =
            dfs::Options { node_limit: Some(AFFORDABLE_NODES as u64), ..Default::default() };
        self.by(self.problem, Method::Dfs(search), "dfs").map(Some)
    }

    /// Unless it would cost much more than a search of so many `nodes` did.
    fn by_frontier(&self, nodes: u64) -> Result<Option<Found>> {
        let candidates = Order::ranked(self.problem, self.control)?;
        if self.taken.engine == Some(Engine::Determinant)
            && candidates[0].0 > AFFORDABLE_STATES_LOG2
        {
            return Ok(None);
        }
        let most = AFFORDABLE_STATES_LOG2.exp2().max(100.0 * nodes as f64);
        let index =
            Index::best_within(self.problem, candidates, INDEX_WORK.max(nodes), self.control)?;
        let count = |index: Index| {
            let name = format!("frontier, by {}", index.order().name);
            self.by(self.problem, index.into(), &name)
        };
        index.filter(|index| index.states() <= most).map(count).transpose()
    }

    fn search_again(&self) -> Result<Found> {
        let plain = dfs::Options { is_recount: true, ..Default::default() };
        // In a solid, a fixed order would forbid branching on the tightest cell.
        if self.taken.order.is_none() && self.problem.hints().is_solid() {
            let method = Method::Dfs(plain);
            return self.by(&mirrored(self.problem), method, "dfs, on the mirrored board");
        }
        let order = self.backwards()?;
        let name = format!("dfs, by {} backwards", order.name);
        self.by(self.problem, Method::Dfs(dfs::Options { order: Some(order), ..plain }), &name)
    }

    /// The first scan from its far end. The order across the scan is kept, so that even on a
    /// symmetric board the states are ranked differently.
    fn backwards(&self) -> Result<Order> {
        let mut order = self.forwards()?;
        order.cells.reverse();
        Ok(order)
    }

    fn forwards(&self) -> Result<Order> {
        match self.taken.order.and_then(|name| name.parse().ok()) {
            Some(scan) => Order::by(self.problem, scan, self.control),
            None => Order::cheapest(self.problem, self.control),
        }
    }

    fn was_hashed(&self) -> bool {
        matches!(self.taken.stats, Stats::Frontier { index_nodes: 0, .. })
    }

    /// The index of covered cells for the first scan backwards, which takes no shortcut. Only where
    /// that is out of reach do tiles stay open again.
    fn plain_index(&self) -> Result<Index> {
        let Self { problem, control, .. } = *self;
        let open = match problem.weights().is_plain() && count::has_large_tiles(problem) {
            true => Index::open(problem, self.backwards()?, INDEX_WORK, control)?,
            false => None,
        };
        let Some(open) = open else { return Index::new(problem, self.backwards()?, control) };
        let plain =
            Index::best_within(problem, vec![(0.0, self.backwards()?)], INDEX_WORK, control)?;
        let most = AFFORDABLE_STATES_LOG2.exp2().max(open.states());
        Ok(plain.filter(|plain| plain.states() <= most).unwrap_or(open))
    }

    fn frontier_again(&self) -> Result<Found> {
        let Self { problem, modulus, control, .. } = *self;
        let index = self.plain_index()?;
        let open = if index.shortcut().is_some() { ", with open tiles" } else { "" };
        let name = format!("frontier, by {} backwards{open}", index.order().name);
        let is_exact = index.is_tileable() && index.arithmetic_for(modulus) == Arithmetic::Exact;
        if !is_exact || !problem.weights().is_plain() {
            return self.by(problem, index.into(), &name);
        }
        let agenda = Agenda { wants_other_primes: true, ..Default::default() };
        let (counts, _) = index.count_by(agenda, None, control)?;
        Ok((plain_sums(counts, problem.tally().is_some()), name + ", with other primes"))
    }

    fn determinant_again(&self) -> Result<Found> {
        let (problem, name) = (self.problem, "determinant, on the mirrored board");
        let matrix = Kasteleyn::mirrored(problem, self.control)?;
        if !problem.weights().is_plain() {
            return self.by(problem, Method::Determinant(matrix.into()), name);
        }
        let used = residues::enough_for(matrix.bits() + 128, matrix.primes()).len();
        let primes = residues::enough_for(matrix.bits(), matrix.primes().skip(used));
        let (sender, found) = std::sync::mpsc::channel();
        matrix.residues(&primes, self.control, &|prime, residue| {
            sender.send((prime, residue)).expect("the receiver is still here");
            Ok(())
        })?;
        let count = residues::combine(found.try_iter());
        Ok((plain_sums(vec![count], false), format!("{name}, with other primes")))
    }
}

/// The same problem with its cells numbered differently.
fn mirrored(problem: &Problem) -> Problem {
    let backwards = || (0..problem.cell_count() as u32).rev().collect();
    let (numbers, hints) =
        problem.hints().mirrored().unwrap_or_else(|| (backwards(), Arc::new(NoHints)));
    problem.renumbered(&numbers, hints)
}
