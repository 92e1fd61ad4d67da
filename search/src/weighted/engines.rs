//! Has an engine do the units of a plan.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::One;
use rayon::prelude::*;

use super::Sums;
use super::best::{Best, Scored};
use super::classes::{ByPlacement, Classes};
use super::lanes::Lanes;
use super::points::{Elements, Points};
use super::polynomial::Polynomials;
use crate::determinant::Kasteleyn;
use crate::frontier::Evaluator;
use crate::method::Method;
use crate::{Control, Error, Problem, Result, dfs};

/// The jobs of one frontier pass, if memory allows. They fill a 256-bit vector.
pub(super) const LANES: usize = 8;

/// The jobs that fill the lanes of a few threads of the determinant engine.
pub(super) const DETERMINANT_BATCH: usize = 64;

/// A pass that holds less than this has too few blocks to share, so each thread makes its own.
const SMALL_PASS_BYTES: f64 = 16e6;

/// A unit's number and its jobs.
type Unit = (usize, Range<usize>);

type Done<'a> = &'a (dyn Fn(usize, Vec<u32>) -> Result<()> + Sync);

/// The sums by one pass or search over polynomials.
pub(super) fn sparse(
    problem: &Problem,
    method: &Method,
    classes: &Classes,
    control: &Control,
) -> Result<Sums> {
    let semiring = Best::new(classes, Polynomials(classes));
    let best = match method {
        Method::Frontier(index) => {
            Evaluator::new(index, &classes.of, control)?.total(&semiring, control)?
        }
        Method::Dfs(options) => {
            dfs::evaluate(problem, options, &ByPlacement(classes, &semiring), control)?.0
        }
        _ => return Err(other_method()),
    };
    classes.check()?;
    let terms = best.sum.terms(classes.statistics);
    let by = terms.map(|(values, sum)| (values.to_vec(), fraction(sum.clone(), &classes.scale)));
    let optimum = best.score().filter(|_| problem.weights().objective.is_some());
    Ok(Sums { optimum, by: by.collect() })
}

/// In lowest terms. Reducing by 1 would take time that is quadratic in the bits.
pub(super) fn fraction(sum: BigInt, scale: &BigInt) -> BigRational {
    if scale.is_one() { sum.into() } else { BigRational::new(sum, scale.clone()) }
}

/// Gives `done` each of `units` with the results of its jobs.
pub(super) fn residues(
    method: &Method,
    classes: &Classes,
    points: &Points,
    units: &[Unit],
    control: &Control,
    done: Done,
) -> Result<()> {
    let jobs = Jobs { classes, elements: points.elements(classes), control };
    match method {
        Method::Frontier(index) => {
            let evaluator = Evaluator::new(index, &classes.of, control)?;
            let is_single = units.len() == 1 && units[0].1.len() <= LANES;
            let evaluator = if is_single { evaluator } else { evaluator.for_many_passes() };
            jobs.on_frontier(&evaluator, units, done)
        }
        Method::Determinant(matrix) => jobs.on_determinant(matrix, units, done),
        _ => Err(other_method()),
    }
}

fn other_method() -> Error {
    Error::input("this weighted sum was planned for another engine")
}

struct Jobs<'a> {
    classes: &'a Classes,
    elements: Elements<'a>,
    control: &'a Control,
}

impl Jobs<'_> {
    fn on_frontier(&self, evaluator: &Evaluator, units: &[Unit], done: Done) -> Result<()> {
        let (control, threads) = (self.control, rayon::current_num_threads() as f64);
        let wide = evaluator.memory(size_of::<Scored<[u32; LANES]>>());
        // Programs need some memory too.
        let room = 0.7 * control.available() as f64;
        let work = |(unit, jobs): &Unit, control: &Control| {
            let results = if wide <= room {
                self.passes::<LANES>(evaluator, jobs.clone(), control)?
            } else {
                self.passes::<1>(evaluator, jobs.clone(), control)?
            };
            done(*unit, results)
        };
        if wide > SMALL_PASS_BYTES || wide * threads > room || units.len() == 1 {
            let mut all = units.iter().enumerate();
            return all.try_for_each(|(place, unit)| work(unit, &control.part(place, units.len())));
        }
        // One worker a thread, so that no more passes than that are ever open at once.
        let (silent, next) = (control.clone().with_observer(None), AtomicUsize::new(0));
        (0..threads as usize).into_par_iter().try_for_each(|_| {
            while let place = next.fetch_add(1, Relaxed)
                && place < units.len()
            {
                control.progress("counting", place as f64 / units.len() as f64);
                work(&units[place], &silent).inspect_err(|_| next.store(units.len(), Relaxed))?;
            }
            Ok(())
        })
    }

    fn passes<const N: usize>(
        &self,
        evaluator: &Evaluator,
        jobs: Range<usize>,
        control: &Control,
    ) -> Result<Vec<u32>> {
        let worths = &self.classes.worths;
        let _memory = control.reserve((16 * N * worths.len()) as u64)?;
        let has_scores = worths.iter().any(|worth| worth.score != 0);
        let mut results = Vec::with_capacity(jobs.len());
        for (pass, first) in jobs.clone().step_by(N).enumerate() {
            let batch = first..jobs.end.min(first + N);
            let lane = |job| (self.elements.prime(job), self.elements.residues(job));
            let lanes = Lanes::<N>::new(&batch.clone().map(lane).collect::<Vec<_>>());
            let control = control.part(pass, jobs.len().div_ceil(N));
            let found = if has_scores {
                evaluator.total(&Best::new(self.classes, lanes), &control)?.sum
            } else {
                evaluator.total(&lanes, &control)?
            };
            results.extend(&found[..batch.len()]);
        }
        Ok(results)
    }

    fn on_determinant(&self, matrix: &Kasteleyn, units: &[Unit], done: Done) -> Result<()> {
        let groups = units.chunks(rayon::current_num_threads().div_ceil(2));
        let count = groups.len();
        for (place, group) in groups.enumerate() {
            let jobs: Vec<usize> = group.iter().flat_map(|(_, jobs)| jobs.clone()).collect();
            let primes: Vec<u64> = jobs.iter().map(|&job| self.elements.prime(job)).collect();
            let weights = |at: usize, weights: &mut [u64]| {
                let residues = self.elements.residues(jobs[at]);
                for (weight, class) in weights.iter_mut().zip(&self.classes.of) {
                    *weight = class.map_or(1, |class| residues[class as usize]);
                }
            };
            let found =
                matrix.weighted_residues(&primes, &weights, &self.control.part(place, count))?;
            let mut found = found.into_iter().map(|residue| residue as u32);
            for (unit, jobs) in group {
                done(*unit, found.by_ref().take(jobs.len()).collect())?;
            }
        }
        Ok(())
    }
}
