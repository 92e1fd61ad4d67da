//! Tilings by two-cell tiles as Pfaffians, in polynomial time.
//!
//! Such a tiling is a perfect matching of the graph whose edges are the placements. The Pfaffian of
//! the graph's skew matrix has a term for each matching, and in the plane Kasteleyn's signs make all
//! terms alike. A Möbius strip takes a sum of two Pfaffians, and a torus or Klein bottle four. If
//! two colours chequer the graph, each is the determinant of a matrix half the size.
//!
//! | Stage | Files |
//! |---|---|
//! | draw the graph without crossings | `graph`, `planarity` |
//! | give each edge its sign | `orientation` |
//! | order the elimination | `separator`, `dissection`, `matrix` |
//! | eliminate, modulo a prime in each vector lane | `field`, `front`, `elimination`, `passes` |
//! | count the matchings that hold each edge | `inverse` |
//! | draw a matching at random | `sampling`, `choices`, `conditional`, `minor` |

mod choices;
mod conditional;
mod dissection;
mod elimination;
mod field;
mod front;
mod graph;
mod inverse;
mod kasteleyn;
mod matrix;
mod minor;
mod orientation;
mod passes;
mod planarity;
mod sampling;
mod separator;

use num_bigint::BigUint;

use crate::{Control, Problem, Result};
pub use kasteleyn::{Kasteleyn, check_rules};

/// The number of tilings.
pub fn count(problem: &Problem, control: &Control) -> Result<BigUint> {
    Kasteleyn::new(problem, control)?.count(control)
}
