//! The signed matrices of a graph, their entries in a field, and a bound on their Pfaffians.

use std::sync::atomic::AtomicUsize;

use bytemuck::Zeroable;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::dissection::{self, Entry, Step};
use super::field::Field;
use super::graph::Graph;
use super::orientation::{Orientation, PHASES, Term};
use crate::matching::pace;
use crate::problem::CellId;
use crate::{Control, Reservation, Result, residues};

/// The matrices of all terms, with the order in which to eliminate them.
pub(super) struct Matrix {
    pub(super) cells: usize,
    pub(super) edges: usize,
    pub(super) orientation: Orientation,
    pub(super) steps: Vec<Step>,
    /// The most values that any pass has had on its stack.
    pub(super) deepest: AtomicUsize,
    _memory: Reservation,
}

impl Matrix {
    /// Elimination will leave the cells `kept`, which are ascending.
    pub(super) fn new(
        graph: &Graph,
        orientation: Orientation,
        kept: &[CellId],
        control: &Control,
    ) -> Result<Self> {
        let (steps, _memory) = dissection::steps(graph, &orientation, kept, control)?;
        let (cells, edges) = (graph.cells(), graph.ends.len());
        Ok(Self { cells, edges, orientation, steps, deepest: 0.into(), _memory })
    }

    /// Whether every cell is both a row and a column.
    pub(super) fn is_skew(&self) -> bool {
        self.orientation.colours.is_none()
    }

    /// Whether the terms can be computed and averaged modulo `prime`.
    pub(super) fn suits(&self) -> impl Fn(u64) -> bool + use<> {
        let terms = &self.orientation.terms;
        let (is_plane, is_real) = (terms.len() == 1, terms.iter().all(Term::is_real));
        move |prime| is_plane || prime % 4 == 1 || is_real && prime != 2
    }

    /// Each term in a field that [suits](Self::suits).
    pub(super) fn terms<F: Field>(&self, field: F) -> impl Iterator<Item = Units<F::Value>> {
        let terms = &self.orientation.terms;
        let is_real = terms.iter().all(Term::is_real);
        let i = field.of_primes(|prime| if is_real { 0 } else { root_of_minus_one(prime) });
        let powers = [field.sign(false), i, field.sign(true), field.negate(i)];
        let halvings = terms.len().ilog2().into();
        let share = field.of_primes(|prime| residues::power(prime.div_ceil(2), halvings, prime));
        terms.iter().map(move |term| {
            let [real, imaginary] = term.coefficient.map(|part| {
                field.of_primes(|prime| i128::from(part).rem_euclid(prime.into()) as u64)
            });
            Units {
                by_phase: term.powers.map(|power| powers[usize::from(power)]),
                coefficient: field.mul(field.reduce(field.mul_add(imaginary, i, real)), share),
            }
        })
    }

    /// A proven bound: the sum over matchings is below `2^bits` in size. `weight` gives the
    /// [`logarithm`] of an edge's weight.
    ///
    /// By Hadamard's inequality a determinant is at most the product of its rows' lengths, or its
    /// columns'. A Pfaffian is the root of one.
    pub(super) fn bits(
        &self,
        graph: &Graph,
        weight: impl Fn(usize) -> f64,
        control: &Control,
    ) -> Result<u64> {
        let colours = self.orientation.colours.as_ref();
        let (mut millibits, mut row) = ([0; 2], Vec::new());
        for (cell, darts) in graph.rotation.iter().enumerate() {
            pace(cell, control)?;
            row.clear();
            row.extend(darts.iter().map(|&dart| (graph.across(dart), weight(dart as usize / 2))));
            row.sort_unstable_by_key(|&(column, _)| column);
            let scale = row.iter().fold(0.0, |most, &(_, weight)| weight.max(most));
            let entry = |parallel: &[(_, f64)]| parallel.iter().map(|e| (e.1 - scale).exp2()).sum();
            let square: f64 = row.chunk_by(|a, b| a.0 == b.0).map(entry).map(|e: f64| e * e).sum();
            millibits[usize::from(colours.is_some_and(|colours| colours[cell]))] +=
                (1000.0 * scale + 500.0 * square.max(1.0).log2()).ceil() as u64;
        }
        let [first, second] = millibits;
        let one_term = if self.is_skew() { first.div_ceil(2) } else { first.min(second) };
        // The coefficients are at most 2 in size.
        Ok(one_term / 1000 + 1 + u64::from(self.orientation.terms.len() > 1))
    }
}

/// The binary logarithm of a weight, or 0 for 0.
pub(super) fn logarithm(weight: &BigUint) -> f64 {
    let dropped = weight.bits().saturating_sub(64);
    let leading = (weight >> dropped).to_u64().expect("it has at most 64 bits");
    (leading.max(1) as f64).log2() + dropped as f64
}

/// Modulo a prime of the form 4n + 1. Half of all bases give one.
fn root_of_minus_one(prime: u64) -> u64 {
    let mut powers = (2..prime).map(|base| residues::power(base, prime / 4, prime));
    let root = powers.find(|&root| residues::multiply(root, root, prime) == prime - 1);
    root.expect("such a prime has one")
}

/// The constants of one term in one field.
#[derive(Clone, Copy)]
pub(super) struct Units<V> {
    by_phase: [V; PHASES],
    /// The count is the sum of each Pfaffian times this.
    pub(super) coefficient: V,
}

/// The entries of one term in one field.
#[derive(Clone, Copy)]
pub(super) struct Values<'a, V> {
    pub(super) units: Units<V>,
    /// One for each edge. Without them every weight is 1.
    pub(super) weights: Option<&'a [V]>,
}

impl<V: Copy + Zeroable> Values<'_, V> {
    #[inline(always)]
    pub(super) fn of<F: Field<Value = V>>(&self, field: F, entry: &Entry) -> V {
        let unit = self.units.by_phase[usize::from(entry.phase) % PHASES];
        match self.weights {
            Some(weights) => field.mul(unit, weights[entry.edge as usize]),
            None => unit,
        }
    }
}
