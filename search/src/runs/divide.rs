//! Chooses a term's engine, and divides its count into units.

use super::Shard;
use super::term::Division;
use crate::count::{Method, Options, Scope};
use crate::frontier::{Arithmetic, Index};
use crate::weighted::Plan;
use crate::{Control, Error, Problem, Result, dfs, spare};

/// The least number of subtrees of the whole board, and of the far smaller problem of a symmetry.
const SUBTREES: [usize; 2] = [1024, 16];

/// Subtrees differ in size, so each shard gets many.
const SUBTREES_PER_SHARD: usize = 16;

/// The estimate of the bits is often 15% low, and one shard alone makes up for a shortfall.
const BITS_MARGIN: f64 = 1.2;

/// Hashed layers cannot be saved, so a long run takes them only for about a minute's work.
const MOST_HASHED_STATES: f64 = (1 << 29) as f64;

/// The method for a long run. For a shard the choice is the same on every machine.
pub(super) fn choose(
    problem: &Problem,
    options: &Options,
    shard: Option<Shard>,
    control: &Control,
) -> Result<Method> {
    let choose = |most_hashed| {
        let scope = Scope { most_hashed, ..Scope::COUNT };
        Ok(Method::choose_within(problem, options, scope, control)?.method)
    };
    if shard.is_none() {
        return choose(MOST_HASHED_STATES);
    }
    // A trial of the search visits the same nodes from run to run only on one thread.
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let alone = alone.map_err(|error| Error::Io(format!("cannot start a thread: {error}")))?;
    alone.install(|| control.without_refusals(|| choose(0.0)))
}

pub(super) fn divide(
    problem: &Problem,
    options: &Options,
    method: &Method,
    is_whole_board: bool,
    shard: Option<Shard>,
    control: &Control,
) -> Result<Division> {
    Ok(match method {
        Method::AreasDiffer => Division::None,
        _ if !problem.weights().is_plain() => Division::Weighted {
            by: method.engine().expect("only a refuted problem has no engine"),
            order: method.order().map(Into::into),
            plan: Plan::new(problem, method, control)?,
        },
        Method::Frontier(index) => Division::Frontier {
            order: index.order().name.into(),
            primes: shard.map_or(Vec::new(), |_| shared_primes(index, options)),
        },
        Method::Hashed(hashed) => {
            Division::Frontier { order: hashed.order.into(), primes: Vec::new() }
        }
        Method::Determinant(matrix) => {
            let bits = matrix.bits();
            Division::Determinant { bits, primes: spare::more_primes(&[], bits, matrix.primes()) }
        }
        Method::Dfs(search) => {
            let shared = SUBTREES_PER_SHARD * shard.map_or(1, Shard::count);
            let wanted = SUBTREES[usize::from(!is_whole_board)].max(shared);
            let tallies = problem.tally_values();
            let each = wanted.div_ceil(tallies).max(SUBTREES_PER_SHARD);
            let split = |tally| dfs::split(&problem.with_tally_at(tally), search, each, control);
            let subtrees = (0..tallies).map(split).collect::<Result<_>>()?;
            Division::Dfs { order: method.order().map(Into::into), subtrees }
        }
    })
}

/// The primes that the count is likely to need, in the narrowest words so that any shard's memory
/// suits them. There are none if a single pass gives the answer.
fn shared_primes(index: &Index, options: &Options) -> Vec<u64> {
    if !index.is_tileable() || index.arithmetic_for(options.modulus.as_ref()) != Arithmetic::Exact {
        return Vec::new();
    }
    spare::more_primes(&[], (index.estimated_bits() * BITS_MARGIN) as u64 + 1, index.primes(0))
}
