//! Domino tilings of a flat region as a determinant, in polynomial time.
//!
//! Kasteleyn's matrix has a row for each black cell, a column for each white one, and an entry ±1
//! for each domino. Its determinant has one term for each tiling, and the signs make all terms
//! alike. It is found modulo many primes by sparse elimination, a prime in each vector lane.

mod dissection;
mod elimination;
mod field;
mod front;
mod inverse;
mod kasteleyn;
mod passes;

use num_bigint::BigUint;

use crate::{Control, Problem, Result};
pub use kasteleyn::{Kasteleyn, applies};

/// The number of tilings.
pub fn count(problem: &Problem, control: &Control) -> Result<BigUint> {
    Kasteleyn::new(problem, control)?.count(control)
}
