//! Counts again by a route that shares as little as it can afford with the first.

use std::time::Duration;

use num_bigint::BigUint;
use tilecount_bitboard::Cell;

use crate::count::{self, Counted, Engine, Method, Options, Stats};
use crate::determinant::{self, Kasteleyn};
use crate::frontier::{Arithmetic, Index};
use crate::order::Order;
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
        if self.taken.order.is_none() && self.problem.cells.iter().any(|cell| cell.layer != 0) {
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

/// The same problem with rows and columns exchanged, and so with its cells numbered differently.
fn transposed(problem: &Problem) -> Problem {
    let image = |cell: &Cell| Cell { row: cell.column, column: cell.row, ..*cell };
    let mut cells: Vec<(Cell, usize)> = problem.cells.iter().map(image).zip(0..).collect();
    cells.sort_unstable();
    let mut ids = vec![0; cells.len()];
    cells.iter().zip(0..).for_each(|(&(_, old), new)| ids[old] = new);
    let renumbered = |old: &[u32]| {
        let mut new: Vec<u32> = old.iter().map(|&cell| ids[cell as usize]).collect();
        new.sort_unstable();
        new
    };
    Problem {
        cells: cells.iter().map(|&(cell, _)| cell).collect(),
        neighbours: cells.iter().map(|&(_, old)| renumbered(&problem.neighbours[old])).collect(),
        covers: problem.covers.iter().map(renumbered).collect(),
        geometry: None,
        ..problem.clone()
    }
}

#[cfg(test)]
mod tests {
    use tilecount_bitboard::Orient;
    use tilecount_formats::read;

    use super::*;

    fn problem(board: &str, tiles: &str) -> Problem {
        let region = read::board(board).unwrap();
        Problem::new(&region, &read::tiles(tiles, Orient::Free, &region).unwrap()).unwrap()
    }

    #[test]
    fn another_engine_confirms_a_true_count_and_rejects_a_false_one() {
        let control = Control::new(1 << 30);
        for (tiles, engine, route) in [
            ("domino", Engine::Dfs, "determinant"),
            ("domino", Engine::Determinant, "frontier"),
            ("trominoes", Engine::Frontier, "dfs"),
            ("trominoes", Engine::Dfs, "frontier"),
        ] {
            let problem = problem("6x6", tiles);
            for distinct in [false, true] {
                let options = Options { engine: Some(engine), distinct, ..Default::default() };
                let mut counted = count::count(&problem, &options, &control).unwrap();
                let check = |counted: &_| double_check(&problem, &options, counted, &control);
                assert!(check(&counted).unwrap().starts_with(route));
                counted.total += 1u32;
                assert!(matches!(check(&counted), Err(Error::Check(_))));
            }
        }
    }

    #[test]
    fn each_engine_has_a_second_route_of_its_own() {
        let control = &Control::new(1 << 30);
        for (board, tiles) in [("12x15", "domino"), ("4x30", "tetrominoes"), ("2x3x4", "L3")] {
            let problem = &problem(board, tiles);
            let taken = &count::count(problem, &Options::default(), control).unwrap();
            let taken = &Counted { order: None, ..taken.clone() };
            let again = Recount { problem, taken, modulus: None, control };
            assert_eq!(again.frontier_again().unwrap().0, taken.by);
            assert_eq!(again.search_again().unwrap().0, taken.by);
            if tiles == "domino" {
                assert_eq!(again.determinant_again().unwrap().0, taken.by);
            }
        }
    }
}
