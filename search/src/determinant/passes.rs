//! Shares jobs among vector lanes and threads. A job is one sum over matchings, modulo one prime.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use bytemuck::Zeroable;
use pulp::{Arch, Scalar, Simd, WithSimd};
use rayon::prelude::*;

use super::elimination::{self, Outcome};
use super::field::{Field, LANE_LIMIT, Lanes, Word, lane_count};
use super::inverse::Factors;
use super::kasteleyn::declined;
use super::matrix::{Matrix, Values};
use crate::{Control, Error, Result};

/// Given a job, sets the residue of each placement's weight.
pub(super) type Weights<'a> = &'a (dyn Fn(usize, &mut [u64]) + Sync);

/// The result of one job.
#[derive(Clone, Default)]
pub(super) struct Found {
    pub(super) sum: u64,
    /// For each placement, the sum over the tilings that hold it, if that was asked for.
    pub(super) occurrences: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Jobs<'a> {
    /// `None` if there is no tiling.
    pub(super) matrix: Option<&'a Matrix>,
    /// The first edges are placements. Any others weigh 1.
    pub(super) placements: usize,
    /// The prime of each job.
    pub(super) primes: &'a [u64],
    pub(super) weights: Option<Weights<'a>>,
    pub(super) wants_occurrences: bool,
    pub(super) control: &'a Control,
}

impl Jobs<'_> {
    /// The results of all jobs, in order.
    pub(super) fn collect(self) -> Result<Vec<Found>> {
        let _memory = self.control.reserve((size_of::<Found>() * self.primes.len()) as u64)?;
        let all = Mutex::new(vec![Found::default(); self.primes.len()]);
        self.share(&|job, found| {
            all.lock().expect("no holder panics")[job] = found;
            Ok(())
        })?;
        Ok(all.into_inner().expect("no holder panics"))
    }

    /// Reports each job once. Each time memory runs out it goes on with half the threads, and in
    /// the end with one job at a time.
    pub(super) fn share(self, report: &(dyn Fn(usize, Found) -> Result<()> + Sync)) -> Result<()> {
        let _memory = self.control.reserve(16 * self.primes.len() as u64)?;
        let mut left: Vec<usize> = (0..self.primes.len()).collect();
        let Some(matrix) = self.matrix else {
            return left.into_iter().try_for_each(|job| report(job, Found::default()));
        };
        let suits = matrix.suits();
        if let Some(prime) = self.primes.iter().find(|&&prime| !suits(prime)) {
            return Err(declined(&format!("cannot work modulo {prime} on this surface")));
        }
        let phase = if self.wants_occurrences { "inverting" } else { "eliminating" };
        let fit_lanes = self.primes.iter().all(|&prime| prime < LANE_LIMIT);
        let mut lanes = if fit_lanes { lane_count() } else { 1 };
        let (mut threads, done) = (rayon::current_num_threads(), AtomicUsize::new(0));
        loop {
            let batches: Vec<_> = left.chunks(lanes).map(|b| (b, AtomicBool::new(false))).collect();
            let (next, is_stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
            let work = || {
                while let Some((batch, is_done)) = batches.get(next.fetch_add(1, Relaxed))
                    && !is_stopped.load(Relaxed)
                {
                    let found = match (Pass { jobs: self, matrix, batch }).run() {
                        Err(Error::Memory { .. }) if threads * lanes > 1 => break,
                        found => found?,
                    };
                    batch.iter().zip(found).try_for_each(|(&job, found)| report(job, found))?;
                    is_done.store(true, Relaxed);
                    let done = done.fetch_add(batch.len(), Relaxed) + batch.len();
                    self.control.progress(phase, done as f64 / self.primes.len() as f64);
                }
                Ok(())
            };
            (0..threads.min(batches.len())).into_par_iter().try_for_each(|_| {
                work().inspect_err(|_: &Error| is_stopped.store(true, Relaxed))
            })?;
            let undone = batches.iter().filter(|(_, is_done)| !is_done.load(Relaxed));
            left = undone.flat_map(|(batch, _)| *batch).copied().collect();
            if left.is_empty() {
                return Ok(());
            }
            (threads, lanes) = if threads > 1 { (threads / 2, lanes) } else { (1, 1) };
        }
    }
}

/// One job, or as many with small primes as there are lanes.
#[derive(Clone, Copy)]
struct Pass<'a> {
    jobs: Jobs<'a>,
    matrix: &'a Matrix,
    batch: &'a [usize],
}

impl Pass<'_> {
    fn run(self) -> Result<Vec<Found>> {
        if let [job] = *self.batch {
            let found = match self.jobs.primes[job] {
                prime @ LANE_LIMIT.. => self.in_field(Word(prime)),
                _ => self.with_simd(Scalar::new()),
            };
            return Ok(found?.expect("one lane cannot disagree with itself"));
        }
        if let Some(found) = Arch::new().dispatch(self)? {
            return Ok(found);
        }
        // No pivot suited every lane, most likely because a Pfaffian is zero in only some.
        let alone = self.batch.chunks(1).map(|batch| Pass { batch, ..self }.run());
        Ok(alone.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn in_field<F: Field>(self, field: F) -> Result<Option<Vec<Found>>> {
        let (matrix, Jobs { placements, wants_occurrences, control, .. }) =
            (self.matrix, self.jobs);
        let vectors = usize::from(wants_occurrences) + usize::from(self.jobs.weights.is_some());
        let _memory =
            control.reserve((vectors * matrix.edges * (8 + size_of::<F::Value>())) as u64)?;
        let weights = self.jobs.weights.map(|weights| self.spread(field, weights));
        let mut sum = F::Value::zeroed();
        let mut shares = vec![sum; if wants_occurrences { matrix.edges } else { 0 }];
        for units in matrix.terms(field) {
            let values = Values { units, weights: weights.as_deref() };
            let mut factors = wants_occurrences.then(|| Factors::new(control)).transpose()?;
            let left = match elimination::run(matrix, field, &values, factors.as_mut(), control)? {
                Outcome::Left(minor) => minor,
                Outcome::Zero => continue,
                Outcome::Split => return Ok(None),
            };
            let Some(pfaffian) = left.pfaffian(field) else { return Ok(None) };
            sum = field.reduce(field.mul_add(pfaffian, units.coefficient, sum));
            if let Some(factors) = factors {
                let (term, end) = ((matrix, field, &values), (pfaffian, &left.slopes(field)[..]));
                field.vectorize(
                    #[inline(always)]
                    || factors.add_occurrences(term, end, &mut shares, control),
                )?;
            }
        }
        shares.truncate(placements);
        let found = (0..self.batch.len()).map(|lane| Found {
            sum: field.residue(sum, lane),
            occurrences: shares.iter().map(|&share| field.residue(share, lane)).collect(),
        });
        Ok(Some(found.collect()))
    }

    /// The weight of each edge, a job in each lane. Spare lanes repeat the jobs.
    fn spread<F: Field>(self, field: F, weights: Weights) -> Vec<F::Value> {
        let mut values = vec![field.sign(false); self.matrix.edges];
        let mut residues = vec![0; self.jobs.placements];
        for (lane, &job) in (0..F::LANES).zip(self.batch.iter().cycle()) {
            weights(job, &mut residues);
            for (value, &residue) in values.iter_mut().zip(&residues) {
                field.put(value, lane, residue);
            }
        }
        values
    }
}

impl WithSimd for Pass<'_> {
    type Output = Result<Option<Vec<Found>>>;

    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let primes: Vec<u64> = self.batch.iter().map(|&job| self.jobs.primes[job]).collect();
        self.in_field(Lanes::new(simd, &primes, &mut Zeroable::zeroed()))
    }
}
