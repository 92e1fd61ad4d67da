//! The tilings that samples and odds range over, in the hands of the engine that would count them.

use std::borrow::Cow;
use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_traits::One;

use super::best::{self, Descent, Level};
use super::{Listing, Tiling, Tilings, is_plainly_untileable, list, search, without_statistics};
use crate::count::Method;
use crate::determinant::Kasteleyn;
use crate::frontier::Index;
use crate::order::Order;
use crate::problem::PlacementId;
use crate::{Control, Error, Problem, Reservation, Result, dfs};

/// The most tiles, over all tilings, that a list keeps. It does not follow the memory budget, or a
/// seed's tiling would.
const MOST_TILES: usize = 1 << 22;

/// Listing is affordable up to this many tilings for each node of a count. Past that the memo does
/// most of the count's work, and a listing cannot use it.
const MOST_TILINGS_A_NODE: u64 = 64;

/// Up to this base-2 logarithm of its states, an index takes well under a second. It then gives any
/// number of samples, where the determinant starts again for each.
const CHEAP_INDEX: f64 = 26.0;
const CHEAP_WEIGHTED_INDEX: f64 = 20.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Samples,
    Odds,
}

pub(super) struct Population<'a> {
    whole: Cow<'a, Problem>,
    /// The best tilings, unless the engine picks them out itself.
    pub level: Option<Level>,
    pub engine: Engine,
}

pub(super) enum Engine {
    Listed(Listed),
    Frontier(Box<Index>),
    Determinant(Box<Kasteleyn>),
}

/// Tilings that are passed one by one.
pub(super) enum Listed {
    /// All of them, sorted.
    Kept { tilings: Vec<Tiling>, _memory: Reservation },
    /// They are searched for again in each pass.
    TooMany,
}

impl<'a> Population<'a> {
    /// `None` if it is plain that there is no tiling.
    pub fn new(problem: &'a Problem, purpose: Purpose, control: &Control) -> Result<Option<Self>> {
        let whole = without_statistics(problem);
        let Some(objective) = &whole.weights().objective else {
            let engine = Engine::new(&whole, purpose, control)?;
            return Ok(engine.map(|engine| Self { whole, level: None, engine }));
        };
        let level = match best::descend(&whole, objective, &|| Ok(None), control)? {
            Descent::NoTiling => return Ok(None),
            Descent::Indexed(index) => {
                return Ok(Some(Self { whole, level: None, engine: Engine::Frontier(index) }));
            }
            Descent::Best(best) => best.0,
        };
        // A counter of losses multiplies the states of an index, and a weighted pass does not.
        if level.problem.budgets().len() > whole.budgets().len()
            && let Some(index) = best::index(&whole, control)?
        {
            return Ok(Some(Self { whole, level: None, engine: Engine::Frontier(index) }));
        }
        let engine = Engine::new(&level.problem, purpose, control)?;
        Ok(engine.map(|engine| Self { whole, level: Some(level), engine }))
    }

    /// The problem that the engine has.
    pub fn problem(&self) -> &Problem {
        self.level.as_ref().map_or(&self.whole, |level| &level.problem)
    }

    /// For when the weights add up to nothing: fails, unless that is because there is no tiling.
    pub fn check_is_empty(&self, control: &Control) -> Result<()> {
        let mut first = Tilings::new(Listing { distinct: false, limit: Some(1) });
        if self.problem().weights().factors.is_some()
            && first.next(self.problem(), &|| Ok(None), control)?.is_some()
        {
            return Err(Error::input(
                "the weights of the tilings add up to 0, so they give no probabilities",
            ));
        }
        Ok(())
    }
}

impl Engine {
    fn new(problem: &Problem, purpose: Purpose, control: &Control) -> Result<Option<Self>> {
        if is_plainly_untileable(problem, control)? {
            return Ok(None);
        }
        if purpose == Purpose::Odds
            && let Some(matrix) = Kasteleyn::if_applicable(problem, control)?
        {
            return Ok(Some(Self::Determinant(Box::new(matrix))));
        }
        let suits_listing = search::suits_listing(problem);
        if suits_listing && let Some(all) = Listed::if_few(problem, control)? {
            return Ok(Some(Self::Listed(all)));
        }
        match Method::choose(problem, &Default::default(), control)? {
            Method::AreasDiffer => return Ok(None),
            Method::Hashed(_) => unreachable!("only counts are hashed"),
            Method::Frontier(index) => return Ok(Some(Self::Frontier(index))),
            Method::Determinant(matrix) => {
                let is_plain = problem.weights().is_plain();
                let cheap = if is_plain { CHEAP_INDEX } else { CHEAP_WEIGHTED_INDEX };
                if Order::ranked(problem, control)?[0].0 > cheap {
                    return Ok(Some(Self::Determinant(matrix)));
                }
            }
            Method::Dfs(options) => {
                if !suits_listing && let Some(all) = Listed::if_few(problem, control)? {
                    return Ok(Some(Self::Listed(all)));
                }
                // The nodes of several threads vary, and the choice must not.
                let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
                let pool =
                    pool.map_err(|error| Error::Io(format!("cannot start a thread: {error}")))?;
                let (count, stats) = pool.install(|| dfs::count(problem, &options, control))?;
                if count <= stats.nodes.saturating_mul(MOST_TILINGS_A_NODE).into() {
                    return Ok(Some(Self::Listed(Listed::TooMany)));
                }
            }
        }
        Ok(Some(Self::Frontier(Box::new(Index::best(problem, control)?))))
    }
}

impl Listed {
    fn if_few(problem: &Problem, control: &Control) -> Result<Option<Self>> {
        let (mut all, mut tiles, mut memory) = (Vec::new(), 0, control.reserve(0)?);
        let mut tilings = Tilings::new(Listing::default());
        while let Some(tiling) = tilings.next(problem, &|| Ok(None), control)? {
            tiles += tiling.len();
            if tiles > MOST_TILES {
                return Ok(None);
            }
            memory.grow(4 * tiling.len() as u64 + 64)?;
            all.push(tiling);
        }
        all.sort_unstable();
        Ok(Some(Self::Kept { tilings: all, _memory: memory }))
    }

    /// Shows `visit` each tiling and the product of its `factors`, in the same order each time.
    pub fn for_each(
        &self,
        problem: &Problem,
        factors: &[BigInt],
        control: &Control,
        visit: &mut dyn FnMut(&[PlacementId], BigInt),
    ) -> Result<()> {
        let mut weigh = |tiling: &[PlacementId]| {
            let factors = tiling.iter().map(|&placement| &factors[placement as usize]);
            visit(tiling, factors.filter(|factor| !factor.is_one()).product());
            ControlFlow::Continue(())
        };
        match self {
            Self::TooMany => list(problem, Listing::default(), control, &mut weigh),
            Self::Kept { tilings, .. } => tilings.chunks(1024).try_for_each(|some| {
                let _ = some.iter().try_for_each(|tiling| weigh(tiling));
                control.check()
            }),
        }
    }
}
