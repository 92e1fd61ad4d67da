//! Counts the tilings of a problem with whichever engine suits it.

mod answer;
mod auto;
mod burnside;
pub mod cost;
mod estimate;
mod layering;
mod method;
mod options;

pub use crate::method::Method;
pub(crate) use answer::plain_sums;
pub use answer::{Answer, Counted, Stats};
pub(crate) use auto::prepared;
pub(crate) use burnside::{Burnside, group_order, sum_terms};
pub use burnside::{add, remainder};
pub use estimate::{Estimate, Spread, estimate};
pub(crate) use layering::{Scope, has_large_tiles, is_rigid};
pub(crate) use method::answer_term;
pub use options::{Engine, Options};

use crate::{Control, Error, Problem, Result};

/// Counts the tilings of a problem, or sums their weights.
pub fn answer(problem: &Problem, options: &Options, control: &Control) -> Result<Answer> {
    sum_terms(problem, options, control, &mut |term, options, control| {
        answer_term(term, options, control, &mut |_| {})
    })
}

/// Counts the tilings of a problem that has no weights.
pub fn count(problem: &Problem, options: &Options, control: &Control) -> Result<Counted> {
    if !problem.weights().is_plain() {
        return Err(Error::input("this needs a plain count, with no weights or optimum"));
    }
    Ok(answer(problem, options, control)?.counted(problem, options.modulus.as_ref()))
}
