//! Tilings themselves: one, all, random ones, and how often each placement occurs.
//!
//! A tiling is a list of placements, ascending. If the problem has an objective, only the best
//! tilings take part. Its factors weigh the samples and the odds, and its statistics play no part.

mod best;
mod classes;
mod guess;
mod list;
mod odds;
mod partial;
mod patching;
mod population;
mod sample;
mod search;

use std::borrow::Cow;

use crate::Problem;
use crate::problem::{PlacementId, Weights};
pub use guess::{Guesser, guess, is_plainly_untileable};
pub use list::{Listing, Tilings, list};
pub use odds::{Odds, odds};
pub use partial::Partial;
pub use sample::sample;

/// Placements, ascending.
pub type Tiling = Vec<PlacementId>;

/// The same placements, with nothing that only tells tilings apart in a count.
fn without_statistics(problem: &Problem) -> Cow<'_, Problem> {
    if problem.tally().is_none() && problem.weights().statistics.is_empty() {
        return Cow::Borrowed(problem);
    }
    let weights = Weights { statistics: Vec::new(), ..problem.weights().clone() };
    Cow::Owned(problem.with_tally_as_statistic().with_weights(weights))
}
