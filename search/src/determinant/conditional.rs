//! The weight of the matchings that agree with some choices about the edges across a cut.
//!
//! It is a sum over Pfaffians and batches of primes. Each summand hides its field behind a trait,
//! so that the code which makes the choices is compiled only once.

use std::sync::Arc;

use bytemuck::Zeroable;
use num_bigint::BigUint;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::dissection::Entry;
use super::elimination::{self, Outcome};
use super::field::{Exponent, Field, Lanes};
use super::matrix::{Matrix, Values};
use super::minor::{Change, Minor};
use crate::problem::CellId;
use crate::{Control, Result, residues};

/// An edge across the cut, by its index among those, and whether it is laid.
pub(super) type Choice = (usize, bool);

pub(super) type Summands<'a> = Vec<Box<dyn Summand + 'a>>;

/// One Pfaffian modulo one batch of primes, with some choices made.
pub(super) trait Summand: Send + Sync {
    /// The same after more choices, for later ones that touch only the cells `kept`.
    fn given(&self, choices: &[Choice], kept: &[CellId]) -> Result<Box<dyn Summand + '_>>;

    /// The index of the batch's first prime, and the value modulo each after more choices.
    fn residues(&self, choices: &[Choice]) -> Result<(usize, Vec<u64>)>;
}

/// A graph with a cut.
#[derive(Clone, Copy)]
pub(super) struct Conditional<'a, 'w> {
    /// Its elimination keeps the cells of `crossing`.
    pub(super) matrix: &'a Matrix,
    pub(super) crossing: &'a [Entry],
    pub(super) primes: &'a [u64],
    /// An edge's weight, unless that is 1.
    pub(super) weight: Option<&'a (dyn Fn(usize) -> Option<&'w BigUint> + Sync)>,
    pub(super) control: &'a Control,
}

impl<'a> Conditional<'a, '_> {
    /// Calls `work` with the summands before any choice. Those that are always zero are left out.
    pub(super) fn with_summands(self, work: &mut dyn FnMut(Summands) -> Result<()>) -> Result<()> {
        Arch::new().dispatch(Start(self, work))
    }

    fn eliminate<F: Field + 'a>(self, field: F, first_prime: usize) -> Result<Summands<'a>> {
        let Self { matrix, crossing, weight, control, .. } = self;
        let _memory = control.reserve((matrix.edges * size_of::<F::Value>()) as u64)?;
        let residues = |weight: Option<&BigUint>| {
            field.of_primes(|prime| weight.map_or(1, |weight| residues::reduce(weight, prime)))
        };
        let weights =
            weight.map(|weight| Vec::from_iter((0..matrix.edges).map(weight).map(residues)));
        let mut summands = Summands::new();
        for units in matrix.terms(field) {
            let values = Values { units, weights: weights.as_deref() };
            if let Outcome::Left(mut minor) =
                elimination::run(matrix, field, &values, None, control)?
            {
                minor.factor = field.mul(minor.factor, units.coefficient);
                let edges =
                    crossing.iter().map(|edge| (edge.cells, values.of(field, edge))).collect();
                summands.push(Box::new(InField { field, first_prime, edges, minor, control }));
            }
        }
        Ok(summands)
    }
}

struct Start<'a, 'w, 'f>(Conditional<'a, 'w>, &'f mut dyn FnMut(Summands) -> Result<()>);

impl WithSimd for Start<'_, '_, '_> {
    type Output = Result<()>;

    fn with_simd<S: Simd>(self, simd: S) -> Result<()> {
        let Self(conditional, work) = self;
        let batches = conditional.primes.chunks(S::F64_LANES);
        let mut exponents = vec![Exponent::<S>::zeroed(); batches.len()];
        let lanes = |(primes, space)| Lanes::new(simd, primes, space);
        let fields: Vec<_> = batches.zip(&mut exponents).map(lanes).collect();
        let eliminate = |batch: usize| conditional.eliminate(fields[batch], batch * S::F64_LANES);
        work(in_parallel(fields.len(), &eliminate)?)
    }
}

fn in_parallel<'a>(
    batches: usize,
    eliminate: &(dyn Fn(usize) -> Result<Summands<'a>> + Sync),
) -> Result<Summands<'a>> {
    let all: Vec<Summands> = (0..batches).into_par_iter().map(eliminate).collect::<Result<_>>()?;
    Ok(all.into_iter().flatten().collect())
}

struct InField<'a, F: Field> {
    field: F,
    first_prime: usize,
    /// The row, column and entry of each edge across the cut.
    edges: Arc<[([CellId; 2], F::Value)]>,
    minor: Minor<F::Value>,
    control: &'a Control,
}

impl<F: Field> InField<'_, F> {
    fn changes(&self, choices: &[Choice]) -> Vec<Change<F::Value>> {
        let change = |&(edge, is_laid): &Choice| {
            let (cells, value) = self.edges[edge];
            Change { cells, value, is_laid }
        };
        choices.iter().map(change).collect()
    }
}

impl<F: Field> Summand for InField<'_, F> {
    fn given(&self, choices: &[Choice], kept: &[CellId]) -> Result<Box<dyn Summand + '_>> {
        let minor = self.minor.reduced(self.field, &self.changes(choices), kept, self.control)?;
        Ok(Box::new(Self { edges: self.edges.clone(), minor, ..*self }))
    }

    fn residues(&self, choices: &[Choice]) -> Result<(usize, Vec<u64>)> {
        let value = self.minor.evaluate(self.field, &self.changes(choices), self.control)?;
        Ok((self.first_prime, (0..F::LANES).map(|lane| self.field.residue(value, lane)).collect()))
    }
}
