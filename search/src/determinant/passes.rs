//! Shares primes among vector lanes and threads, and puts their residues together.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use bytemuck::Zeroable;
use num_bigint::BigUint;
use num_traits::{One, Zero};
use pulp::{Arch, Scalar, Simd, WithSimd};
use rayon::prelude::*;

use super::field::{Field, LANE_LIMIT, Lanes, Word, lane_count};
use super::inverse::Factors;
use super::{Kasteleyn, elimination};
use crate::{Control, Error, Result, residues};

/// What is known modulo one prime.
struct Found {
    prime: u64,
    count: u64,
    /// For each placement, the tilings that hold it: if they were asked for and `count` is not 0.
    occurrences: Vec<u64>,
}

impl Kasteleyn {
    /// The number of tilings.
    pub fn count(&self, control: &Control) -> Result<BigUint> {
        let found =
            self.collect(&residues::enough_for(self.bits(), self.primes()), false, control)?;
        Ok(residues::combine(found.iter().map(|found| (found.prime, found.count))))
    }

    /// The number of tilings modulo any one prime, on one thread. [`Kasteleyn::residues`] does
    /// several primes in about the same time.
    pub fn residue(&self, prime: u64, control: &Control) -> Result<u64> {
        let pass = Pass { matrix: self, primes: &[prime], wants_occurrences: false, control };
        Ok(pass.run()?[0].count)
    }

    /// Calls `found` once with each prime and the number of tilings modulo it, from any thread and
    /// in any order. If memory is short, fewer primes are done at once.
    pub fn residues(
        &self,
        primes: &[u64],
        control: &Control,
        found: &(dyn Fn(u64, u64) -> Result<()> + Sync),
    ) -> Result<()> {
        let all = Pass { matrix: self, primes, wants_occurrences: false, control };
        all.share(&|one| found(one.prime, one.count))
    }

    /// The number of tilings, and for each placement the number of tilings that hold it.
    pub fn occurrences(&self, control: &Control) -> Result<(BigUint, Vec<BigUint>)> {
        let count = self.count(control)?;
        if count.is_zero() {
            return Ok((count, vec![BigUint::zero(); self.placements]));
        }
        // The matrix has no inverse modulo a prime that divides the count.
        let usable = self.primes().filter(|&prime| residues::reduce(&count, prime) != 0);
        let primes = residues::enough_for(count.bits(), usable);
        let _memory = control.reserve((self.placements * (12 * primes.len() + 32)) as u64)?;
        let found = self.collect(&primes, true, control)?;
        let modulus: BigUint =
            primes.iter().fold(BigUint::one(), |product, &prime| product * prime);
        // Each is 1 modulo its own prime and 0 modulo the others.
        let unit = |&Found { prime, .. }: &Found| {
            let others = &modulus / prime;
            let inverse = residues::power(residues::reduce(&others, prime), prime - 2, prime);
            others * inverse
        };
        let units: Vec<BigUint> = found.iter().map(unit).collect();
        let combined = (0..self.placements).into_par_iter().map(|placement| {
            control.check()?;
            let terms =
                units.iter().zip(&found).map(|(unit, one)| unit * one.occurrences[placement]);
            Ok(terms.sum::<BigUint>() % &modulus)
        });
        Ok((count, combined.collect::<Result<_>>()?))
    }

    fn collect(
        &self,
        primes: &[u64],
        wants_occurrences: bool,
        control: &Control,
    ) -> Result<Vec<Found>> {
        let all = Mutex::new(Vec::new());
        Pass { matrix: self, primes, wants_occurrences, control }.share(&|found| {
            all.lock().expect("no holder panics").push(found);
            Ok(())
        })?;
        Ok(all.into_inner().expect("no holder panics"))
    }
}

/// The work for some primes.
#[derive(Clone, Copy)]
struct Pass<'a> {
    matrix: &'a Kasteleyn,
    primes: &'a [u64],
    wants_occurrences: bool,
    control: &'a Control,
}

impl Pass<'_> {
    /// Does any number of primes. Each time memory runs out it goes on with half the threads, and
    /// in the end with one prime at a time.
    fn share(self, report: &(dyn Fn(Found) -> Result<()> + Sync)) -> Result<()> {
        let phase = if self.wants_occurrences { "inverting" } else { "eliminating" };
        let fit_lanes = self.primes.iter().all(|&prime| prime < LANE_LIMIT);
        let mut lanes = if fit_lanes { lane_count() } else { 1 };
        let mut threads = rayon::current_num_threads();
        let (mut left, done) = (self.primes.to_vec(), AtomicUsize::new(0));
        loop {
            let batches: Vec<_> = left.chunks(lanes).map(|p| (p, AtomicBool::new(false))).collect();
            let (next, is_stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
            let work = || {
                while let Some((primes, is_done)) = batches.get(next.fetch_add(1, Relaxed))
                    && !is_stopped.load(Relaxed)
                {
                    let found = match (Pass { primes, ..self }).run() {
                        Err(Error::Memory { .. }) if threads * lanes > 1 => break,
                        found => found?,
                    };
                    found.into_iter().try_for_each(report)?;
                    is_done.store(true, Relaxed);
                    let done = done.fetch_add(primes.len(), Relaxed) + primes.len();
                    self.control.progress(phase, done as f64 / self.primes.len() as f64);
                }
                Ok(())
            };
            (0..threads).into_par_iter().try_for_each(|_| {
                work().inspect_err(|_: &Error| is_stopped.store(true, Relaxed))
            })?;
            let undone = batches.iter().filter(|(_, is_done)| !is_done.load(Relaxed));
            left = undone.flat_map(|(primes, _)| *primes).copied().collect();
            if left.is_empty() {
                return Ok(());
            }
            (threads, lanes) = if threads > 1 { (threads / 2, lanes) } else { (1, 1) };
        }
    }

    /// Does one prime, or as many small ones as there are lanes.
    fn run(self) -> Result<Vec<Found>> {
        let found = match *self.primes {
            [prime] if prime >= LANE_LIMIT => self.in_field(Word(prime)),
            [_] => self.with_simd(Scalar::new()),
            _ => Arch::new().dispatch(self),
        };
        match (found?, self.primes) {
            (Some(found), _) => Ok(found),
            (None, &[prime]) => Ok(vec![Found { prime, count: 0, occurrences: Vec::new() }]),
            // No pivot suited every lane, most likely because one of the primes divides the count.
            (None, primes) => {
                let alone = primes.chunks(1).map(|primes| Pass { primes, ..self }.run());
                Ok(alone.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
            }
        }
    }

    #[inline(always)]
    fn in_field<F: Field>(self, field: F) -> Result<Option<Vec<Found>>> {
        let Self { matrix, control, .. } = self;
        let mut factors = self.wants_occurrences.then(|| Factors::new(control)).transpose()?;
        let Some(count) = elimination::count(matrix, field, factors.as_mut(), control)? else {
            return Ok(None);
        };
        let mut shares = match factors {
            Some(factors) => factors.probabilities(matrix, field, control)?,
            None => Vec::new(),
        };
        for share in &mut shares {
            *share = field.mul(*share, count);
        }
        let found = self.primes.iter().enumerate().map(|(lane, &prime)| Found {
            prime,
            count: field.residue(count, lane),
            occurrences: shares.iter().map(|&share| field.residue(share, lane)).collect(),
        });
        Ok(Some(found.collect()))
    }
}

impl WithSimd for Pass<'_> {
    type Output = Result<Option<Vec<Found>>>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        self.in_field(Lanes::new(simd, self.primes, &mut Zeroable::zeroed()))
    }
}
