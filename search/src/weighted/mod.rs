//! Sums over tilings that are worth more than one each.

mod semiring;

pub use semiring::Semiring;
