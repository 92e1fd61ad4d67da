//! The problems that have a Kasteleyn matrix, and the sums that it gives.

use num_bigint::{BigInt, BigUint};
use rayon::prelude::*;

use super::dissection;
use super::field::LANE_LIMIT;
use super::graph::Graph;
use super::matrix::{Matrix, logarithm};
use super::orientation::Orientation;
use super::passes::{Found, Jobs, Weights};
use crate::problem::{CellId, PlacementId};
use crate::residues::Combiner;
use crate::{Control, Error, Problem, Reservation, Result, matching, residues};

/// The primes of the form 4n + 1 that fit a lane multiply to more than 2 to this power.
const MAX_BITS: u64 = 24_000_000;

/// A problem's matrix, with the order in which to eliminate it. It ignores the problem's weights.
pub struct Kasteleyn {
    pub(super) graph: Graph,
    /// `None` if there is no tiling.
    pub(super) matrix: Option<Matrix>,
    pub(super) placements: usize,
    bits: u64,
    _memory: Reservation,
}

/// Fails, saying why, unless the problem's tilings are all the matchings of a graph, or none.
pub fn check_rules(problem: &Problem) -> Result<()> {
    let (covers, uses) = (problem.covers(), problem.uses());
    // With tiles of two sizes, their number varies from tiling to tiling.
    let is_mixed = covers.items().len() < 2 * covers.len();
    if covers.iter().any(|cells| cells.len() > 2) {
        Err(declined("counts tilings by dominoes alone, or by other tiles of two cells"))
    } else if problem.tally().is_some() {
        Err(declined("cannot tell tilings apart by their numbers of a tile"))
    } else if uses.iter().any(|own| own != &uses[0] || is_mixed && !own.is_empty()) {
        Err(declined(
            "cannot keep a limit that only some tilings meet, such as the tatami rule or a number \
             of copies of one tile among several",
        ))
    } else {
        Ok(())
    }
}

pub(super) fn declined(why: &str) -> Error {
    Error::declined(format!("the determinant engine {why}"))
}

/// The problem's graph as its hint draws it, or else in the plane.
fn draw(problem: &Problem, control: &Control) -> Result<(Graph, Orientation, Reservation)> {
    check_rules(problem)?;
    let (cells, covers) = (problem.cell_count(), problem.covers());
    // A placement of one cell brings three vertices and four edges more.
    let singles = 2 * covers.len() - covers.items().len();
    let memory = control.reserve((24 * cells + 32 * covers.len() + 200 * singles) as u64)?;
    if let Some(hint) = unless_declined(problem.hints().embedding(problem, control))?
        && let Some(graph) = Graph::drawn(cells, covers, hint, control)?
        && let Some(orientation) = Orientation::new(&graph, control)?
    {
        return Ok((graph, orientation, memory));
    }
    let Some(graph) = Graph::planar(cells, covers, control)? else {
        return Err(declined(match (singles, problem.hints().is_solid()) {
            (0, true) => "needs a planar graph, and the cells of this solid do not form one",
            (0, false) => "needs a planar graph, and these cells and tiles do not form one",
            _ => "counts tilings by dominoes alone, but for single cells round one face of a plane",
        }));
    };
    let orientation = Orientation::new(&graph, control)?.expect("a plane drawing has genus 0");
    Ok((graph, orientation, memory))
}

fn unless_declined<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Declined(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The fewest of `primes` that fix any number below `2^bits`.
pub(super) fn enough_primes(bits: u64, primes: impl Iterator<Item = u64>) -> Result<Vec<u64>> {
    if bits > MAX_BITS {
        return Err(Error::input(format!(
            "the result may have {bits} bits, past the determinant engine's limit of {MAX_BITS}"
        )));
    }
    Ok(residues::enough_for(bits, primes))
}

impl Kasteleyn {
    /// Prepares a problem, or fails with [`Error::Declined`].
    pub fn new(problem: &Problem, control: &Control) -> Result<Self> {
        Self::prepare(problem, draw(problem, control)?, control)
    }

    /// As [`Kasteleyn::new`], with `None` for a problem that is declined.
    pub fn if_applicable(problem: &Problem, control: &Control) -> Result<Option<Self>> {
        unless_declined(Self::new(problem, control))
    }

    /// For a second count: the cells are numbered backwards and the axes exchanged, which gives
    /// other signs and another order of elimination.
    pub fn mirrored(problem: &Problem, control: &Control) -> Result<Self> {
        let (graph, _, memory) = draw(problem, control)?;
        let backwards: Vec<CellId> = (0..graph.cells() as CellId).rev().collect();
        let (mut graph, _) = graph.restricted(&backwards, |_| true);
        graph.axes.reverse();
        let orientation = Orientation::new(&graph, control)?.expect("the surface is the same");
        Self::prepare(problem, (graph, orientation, memory), control)
    }

    fn prepare(
        problem: &Problem,
        (graph, orientation, _memory): (Graph, Orientation, Reservation),
        control: &Control,
    ) -> Result<Self> {
        let (placements, mut matrix, mut bits) = (problem.covers().len(), None, 0);
        let mut tiling = matching::of_edges(graph.cells(), &graph.ends, control)?;
        tiling.retain(|&edge| edge < placements as PlacementId);
        // All tilings use the budgets alike, so one speaks for all.
        if problem.is_tiling(&tiling) {
            let matrix = matrix.insert(Matrix::new(&graph, orientation, &[], control)?);
            bits = matrix.bits(&graph, |_| 0.0, control)?;
            enough_primes(bits, std::iter::empty())?;
        }
        Ok(Self { graph, matrix, placements, bits, _memory })
    }

    /// A proven bound: the count is below `2^bits`.
    pub fn bits(&self) -> u64 {
        self.bits
    }

    /// The primes that it is fastest with: always the same, and enough for the count. On a Möbius
    /// strip or Klein bottle only those of the form 4n + 1 will do, and on a torus only odd ones.
    pub fn primes(&self) -> impl Iterator<Item = u64> + use<> {
        let suits = self.matrix.as_ref().map(Matrix::suits);
        let is_usable = move |&prime: &u64| suits.as_ref().is_none_or(|suits| suits(prime));
        residues::primes_below(LANE_LIMIT).filter(is_usable)
    }

    /// Roughly what the whole count costs on one thread of a processor with four lanes.
    pub fn seconds(&self) -> f64 {
        // Fitted to square boards, for one pass, which does a prime in each lane.
        const PER_PRODUCT: f64 = 5e-10;
        const PER_CELL: f64 = 1.7e-7;
        let Some(matrix) = &self.matrix else { return 0.0 };
        let passes = self.bits.div_ceil(4 * u64::from(LANE_LIMIT.ilog2()));
        let products =
            dissection::products(&matrix.steps) / if matrix.is_skew() { 2.0 } else { 1.0 };
        let one_term = PER_PRODUCT * products + PER_CELL * matrix.cells as f64;
        passes as f64 * matrix.orientation.terms.len() as f64 * one_term
    }

    /// The number of tilings.
    pub fn count(&self, control: &Control) -> Result<BigUint> {
        self.sum(self.bits, None, control)
    }

    /// The number of tilings modulo any one prime. [`Kasteleyn::residues`] does several primes in
    /// about the same time.
    pub fn residue(&self, prime: u64, control: &Control) -> Result<u64> {
        Ok(self.jobs(&[prime], None, control).collect()?[0].sum)
    }

    /// Calls `found` once with each prime and the number of tilings modulo it, from any thread and
    /// in any order. If memory is short, fewer primes are done at once.
    pub fn residues(
        &self,
        primes: &[u64],
        control: &Control,
        found: &(dyn Fn(u64, u64) -> Result<()> + Sync),
    ) -> Result<()> {
        self.jobs(primes, None, control).share(&|job, one| found(primes[job], one.sum))
    }

    /// The number of tilings, and for each placement the number of tilings that hold it.
    pub fn occurrences(&self, control: &Control) -> Result<(BigUint, Vec<BigUint>)> {
        let count = self.count(control)?;
        let (_, occurrences) = self.shares(count.bits(), None, control)?;
        Ok((count, occurrences.into_iter().map(|share| share.into_parts().1).collect()))
    }

    /// For each job, the sum over tilings of the product of their placements' weights, modulo
    /// `primes[job]`. A prime may be repeated. `weights(job, residues)` must set the residue of each
    /// placement's weight.
    pub fn weighted_residues(
        &self,
        primes: &[u64],
        weights: &(dyn Fn(usize, &mut [u64]) + Sync),
        control: &Control,
    ) -> Result<Vec<u64>> {
        let found = self.jobs(primes, Some(weights), control).collect()?;
        Ok(found.into_iter().map(|one| one.sum).collect())
    }

    /// A proven bound: with these weights, or any of no greater size, the sum over any set of
    /// tilings is below `2^bits` in size.
    pub fn weighted_bits(&self, weights: &[BigInt]) -> u64 {
        let weight = |edge: usize| weights.get(edge).map_or(0.0, |w| logarithm(w.magnitude()));
        let bits = |matrix: &Matrix| matrix.bits(&self.graph, weight, &Control::new(0));
        self.matrix.as_ref().map_or(Ok(0), bits).expect("nothing can interrupt it")
    }

    /// The sum over tilings of the product of their placements' weights, and for each placement the
    /// sum over the tilings that hold it.
    pub fn weighted_occurrences(
        &self,
        weights: &[BigInt],
        control: &Control,
    ) -> Result<(BigInt, Vec<BigInt>)> {
        // Without negative weights no share exceeds the whole, which is well below the bound.
        let mut bits = self.weighted_bits(weights);
        if weights.iter().all(|weight| *weight >= BigInt::ZERO) {
            bits = self.sum(bits, Some(weights), control)?.bits();
        }
        self.shares(bits, Some(weights), control)
    }

    fn jobs<'a>(
        &'a self,
        primes: &'a [u64],
        weights: Option<Weights<'a>>,
        control: &'a Control,
    ) -> Jobs<'a> {
        let (matrix, placements) = (self.matrix.as_ref(), self.placements);
        Jobs { matrix, placements, primes, weights, wants_occurrences: false, control }
    }

    /// One job for each prime.
    fn collect(
        &self,
        primes: &[u64],
        weights: Option<&[BigInt]>,
        wants_occurrences: bool,
        control: &Control,
    ) -> Result<Vec<Found>> {
        let reduce = |job: usize, residues: &mut [u64]| {
            for (residue, weight) in residues.iter_mut().zip(weights.unwrap_or_default()) {
                *residue = residues::reduce_signed(weight, primes[job]);
            }
        };
        let jobs = self.jobs(primes, weights.map(|_| &reduce as Weights), control);
        Jobs { wants_occurrences, ..jobs }.collect()
    }

    /// The sum over tilings, modulo the primes that are enough for `bits`.
    fn sum(&self, bits: u64, weights: Option<&[BigInt]>, control: &Control) -> Result<BigUint> {
        let primes = enough_primes(bits, self.primes())?;
        let found = self.collect(&primes, weights, false, control)?;
        Ok(residues::combine(primes.into_iter().zip(found.iter().map(|one| one.sum))))
    }

    /// The sum over tilings, and for each placement over those that hold it, if all are below
    /// `2^bits` in size.
    fn shares(
        &self,
        bits: u64,
        weights: Option<&[BigInt]>,
        control: &Control,
    ) -> Result<(BigInt, Vec<BigInt>)> {
        // One more bit tells the sign.
        let primes = enough_primes(bits + 1, self.primes())?;
        let bytes = self.placements * (12 * primes.len() + 32) + 4 * primes.len().pow(2);
        let _memory = control.reserve(bytes as u64)?;
        let found = self.collect(&primes, weights, true, control)?;
        let combiner = Combiner::new(&primes);
        let shares = (0..self.placements).into_par_iter().map(|placement| {
            control.check()?;
            let residue = |one: &Found| one.occurrences.get(placement).copied().unwrap_or(0);
            Ok(combiner.signed(found.iter().map(residue)))
        });
        Ok((combiner.signed(found.iter().map(|one| one.sum)), shares.collect::<Result<_>>()?))
    }
}
