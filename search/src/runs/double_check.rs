//! Counts again by a route that shares as little as it can afford with the first.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use crate::count::{self, Counted, Engine, Method, Options, Stats};
use crate::determinant::{self, Kasteleyn};
use crate::frontier::{Arithmetic, Index};
use crate::order::Order;
use crate::problem::NoHints;
use crate::{Control, Error, Problem, Result, dfs, residues};

/// The search stands in for the frontier engine if it looks no larger than this.
const AFFORDABLE_NODES: f64 = 2e7;

/// Its estimate is rough, so it is given up after this long.
const SEARCH_PATIENCE: Duration = Duration::from_secs(15);

/// The frontier engine stands in for the determinant up to this many states, as a logarithm.
const AFFORDABLE_STATES_LOG2: f64 = 29.0;

/// Operations that an index may take however small the first search was.
const INDEX_PATIENCE: u64 = 1 << 22;

/// Counts again what [`count::count`] gave as `first`, and names the route taken: another engine
/// if one is affordable, or else another scan order and other primes. A difference is an
/// [`Error::Check`].
pub fn double_check(
    problem: &Problem,
    options: &Options,
    first: &Counted,
    control: &Control,
) -> Result<String> {
    let mut route = None;
    let second = count::count_with(problem, options, control, &mut |term, options, control| {
        // Only the whole board's route is on record, so the others are chosen again.
        let taken = match route {
            None => first.clone(),
            Some(_) => Method::choose(term, options, control)?.counted(
                term,
                Vec::new(),
                None,
                Default::default(),
            ),
        };
        let modulus = options.modulus.as_ref();
        let (by, name) = Recount { problem: term, taken: &taken, modulus, control }.run()?;
        route.get_or_insert(name);
        let counted = Method::AreasDiffer.counted(term, by, modulus, Default::default());
        Ok(Counted { engine: taken.engine, ..counted })
    })?;
    let route = route.expect("the whole board is always counted");
    let mut pairs = first.by.iter().zip(&second.by).chain([(&first.total, &second.total)]);
    match pairs.find(|(first, second)| first != second) {
        None => Ok(route),
        Some((first, second)) => Err(Error::Check(format!(
            "the double check FAILED: the first count gave {first}, and the second ({route}) gave \
             {second}; trust neither"
        ))),
    }
}

/// The counts by tally, and the route that led to them.
type Found = (Vec<BigUint>, String);

struct Recount<'a> {
    problem: &'a Problem,
    /// Says which route to avoid.
    taken: &'a Counted,
    modulus: Option<&'a BigUint>,
    control: &'a Control,
}

impl Recount<'_> {
    fn run(&self) -> Result<Found> {
        let Self { problem, control, .. } = *self;
        if self.taken.engine != Some(Engine::Determinant) && determinant::applies(problem).is_ok() {
            return Ok((vec![determinant::count(problem, control)?], "determinant".into()));
        }
        // A count that was read from a finished checkpoint has no statistics.
        let other_engine = match (self.taken.engine, &self.taken.stats) {
            (None, _) => return self.search(problem, None, "dfs", control),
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
            Some(Engine::Frontier) => self.frontier_again(),
            Some(Engine::Determinant) => self.determinant_again(),
            _ => self.search_again(),
        }
    }

    fn by_search(&self) -> Result<Option<Found>> {
        let nodes = dfs::estimate(self.problem, &Default::default(), self.control)?.nodes;
        let hurried = self.control.clone().with_timeout(SEARCH_PATIENCE);
        (nodes <= AFFORDABLE_NODES)
            .then(|| self.search(self.problem, None, "dfs", &hurried))
            .transpose()
    }

    /// Unless it would cost much more than a search of so many `nodes` did.
    fn by_frontier(&self, nodes: u64) -> Result<Option<Found>> {
        let candidates = Order::candidates(self.problem);
        if self.taken.engine == Some(Engine::Determinant)
            && candidates[0].0 > AFFORDABLE_STATES_LOG2
        {
            return Ok(None);
        }
        let patience = INDEX_PATIENCE.max(nodes);
        let most = AFFORDABLE_STATES_LOG2.exp2().max(100.0 * nodes as f64);
        let index = Index::best_within(self.problem, candidates, patience, self.control)?;
        let count = |index: Index| {
            let name = format!("frontier, by {}", index.order().name);
            Ok((index.count(self.modulus, self.control)?, name))
        };
        index.filter(|index| index.states() <= most).map(count).transpose()
    }

    fn search(
        &self,
        problem: &Problem,
        order: Option<Order>,
        name: &str,
        control: &Control,
    ) -> Result<Found> {
        let method = Method::Dfs(dfs::Options { order, ..Default::default() });
        Ok((method.run(problem, self.modulus, control)?.by, name.into()))
    }

    fn search_again(&self) -> Result<Found> {
        // In a solid, a fixed order would forbid branching on the tightest cell.
        if self.taken.order.is_none() && self.problem.hints().is_solid() {
            let name = "dfs, on the mirrored board";
            return self.search(&transposed(self.problem), None, name, self.control);
        }
        let order = self.backwards();
        let name = format!("dfs, by {} backwards", order.name);
        self.search(self.problem, Some(order), &name, self.control)
    }

    /// The first scan from its far end. The order across the scan is kept, so that even on a
    /// symmetric board the states are ranked differently.
    fn backwards(&self) -> Order {
        let mut order = match self.taken.order.and_then(|name| name.parse().ok()) {
            Some(scan) => Order::new(self.problem, scan),
            None => Order::likely_best(self.problem),
        };
        order.cells.reverse();
        order
    }

    fn frontier_again(&self) -> Result<Found> {
        let Self { problem, modulus, control, .. } = *self;
        let index = Index::new(problem, self.backwards(), control)?;
        let name = format!("frontier, by {} backwards", index.order().name);
        if !index.is_tileable() || index.arithmetic_for(modulus) != Arithmetic::Exact {
            return Ok((index.count(modulus, control)?, name));
        }
        // The first count was exact, or took its primes from the top of this range.
        let top = index.primes(control.available()).next().expect("there are primes");
        let counts = index.count_by_primes(residues::primes_below(top / 4 * 3), control)?;
        Ok((counts, name + ", with other primes"))
    }

    fn determinant_again(&self) -> Result<Found> {
        let matrix = Kasteleyn::new(&transposed(self.problem), self.control)?;
        let used = residues::enough_for(matrix.bits() + 128, matrix.primes()).len();
        let primes = residues::enough_for(matrix.bits(), matrix.primes().skip(used));
        let (sender, found) = std::sync::mpsc::channel();
        matrix.residues(&primes, self.control, &|prime, residue| {
            sender.send((prime, residue)).expect("the receiver is still here");
            Ok(())
        })?;
        let name = "determinant, on the mirrored board, with other primes";
        Ok((vec![residues::combine(found.try_iter())], name.into()))
    }
}

/// The same problem with its cells numbered differently.
fn transposed(problem: &Problem) -> Problem {
    let backwards = || (0..problem.cell_count() as u32).rev().collect();
    let (numbers, hints) =
        problem.hints().mirrored().unwrap_or_else(|| (backwards(), Arc::new(NoHints)));
    problem.renumbered(&numbers, hints)
}
