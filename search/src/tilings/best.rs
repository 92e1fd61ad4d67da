//! The best tilings under an objective, as all the tilings of another problem.
//!
//! No tiling is worth more than the cells' number times the best worth that any placement has for
//! each of its cells. A placement's *loss* is how far it falls short of that rate. The tilings of a
//! given worth are those whose losses add up to a given total, and that is a budget. In a packing
//! it counts the empty cells, so a search stops as soon as it has left too many.

use num_integer::Integer;

use super::Tiling;
use super::guess::Guesser;
use super::search::Search;
use crate::count::Method;
use crate::dfs::Step;
use crate::frontier::Index;
use crate::problem::{Budget, Builder, CellId, PlacementId, Statistic, Use, Weights};
use crate::weighted::assignment;
use crate::{Control, Error, Problem, Reservation, Result};

/// The tilings of one worth.
pub(super) struct Level {
    /// It has its parent's factors, and no objective.
    pub problem: Problem,
    /// For each placement, its number in the parent, ascending.
    pub parents: Vec<PlacementId>,
    _memory: Reservation,
}

impl Level {
    /// The tilings whose losses add up to `total`. A placement that has no `loss` is in none.
    fn new(
        problem: &Problem,
        total: u32,
        loss: &dyn Fn(usize) -> Option<i128>,
        control: &Control,
    ) -> Result<Self> {
        let _memory = control.reserve(problem.bytes() + 16 * problem.covers().len() as u64)?;
        let mut builder = Builder::new(problem.cell_count())?;
        for &budget in problem.budgets() {
            builder.budget(budget)?;
        }
        // With nothing to lose there is no budget, which lets every engine take the problem.
        let budget = (total > 0).then(|| builder.budget(Budget::sum(total, total))).transpose()?;
        let (mut parents, mut uses) = (Vec::new(), Vec::new());
        for (parent, cells) in problem.covers().iter().enumerate() {
            if parent % 4096 == 0 {
                control.check()?;
            }
            let Some(amount) = loss(parent).filter(|&loss| loss <= total.into()) else { continue };
            problem.uses()[parent].clone_into(&mut uses);
            let budget = budget.filter(|_| amount > 0);
            uses.extend(budget.map(|budget| Use { budget, amount: amount as u32 }));
            parents.extend(builder.place(cells, &uses)?.map(|_| parent as PlacementId));
        }
        let factors = problem.weights().factors.as_ref().map(|factors| {
            parents.iter().map(|&parent| factors.of(parent as usize).clone()).collect()
        });
        builder.weights(Weights { factors, ..Weights::default() });
        builder.neighbours(problem.neighbours().clone());
        let same: Vec<CellId> = (0..problem.cell_count() as CellId).collect();
        builder.hints(problem.hints().merged(problem, &same));
        Ok(Self { problem: builder.finish()?, parents, _memory })
    }

    pub fn in_parent(&self, mut tiling: Tiling) -> Tiling {
        tiling.iter_mut().for_each(|placement| *placement = self.parents[*placement as usize]);
        tiling
    }

    /// What `guesser` finds for the parent, if all of its placements are here too.
    pub fn guess(&self, guesser: Guesser) -> Result<Option<Tiling>> {
        let own = |parent| Some(self.parents.binary_search(&parent).ok()? as PlacementId);
        Ok(guesser()?.and_then(|tiling| tiling.into_iter().map(own).collect()))
    }
}

/// What a descent from the greatest conceivable worth has come to.
pub(super) enum Descent {
    /// The best level, one of its tilings, and the search for the others.
    Best(Box<(Level, Tiling, Search)>),
    /// The frontier engine has taken over, and picks out the best tilings itself.
    Indexed(Box<Index>),
    NoTiling,
}

/// Searches each level in turn until one has a tiling. The first time that a level is neither
/// quickly tiled nor quickly refuted, the frontier engine takes over if it would count the problem.
pub(super) fn descend(
    problem: &Problem,
    objective: &Statistic,
    guesser: Guesser,
    control: &Control,
) -> Result<Descent> {
    /// Each level takes a set-up, so even refutations that are quick do not go on for long.
    const MOST_QUICK_LEVELS: i128 = 16;
    if problem.uses().items().is_empty()
        && let Some(best) = assignment::best(problem, objective, 1, control)?
    {
        // The best matchings of a bipartite graph are all the matchings of some of its edges.
        let level = Level::new(problem, 0, &|edge| best.is_tight[edge].then_some(0), control)?;
        let mut search = Search::new(&level.problem, control)?;
        let first = search.guess(&level.problem, &|| Ok(None), control)?;
        if let Some(first) = first {
            return Ok(Descent::Best(Box::new((level, first, search))));
        }
    }
    let losses = Losses::new(problem, objective);
    let mut is_committed = false;
    for worth in (losses.least_worth..=losses.greatest_worth).rev() {
        let Some(level) = losses.level(problem, worth, control)? else { continue };
        let guesser = &|| level.guess(guesser);
        let mut search = Search::new(&level.problem, control)?;
        let mut step = search.take_turn(&level.problem, control)?;
        if matches!(step, Step::Paused) {
            search = Search::new(&level.problem, control)?;
            step = search.guess(&level.problem, guesser, control)?.map_or(step, Step::Tiling);
        }
        let is_slow = match step {
            Step::Tiling(_) => false,
            Step::Paused => true,
            Step::Done => losses.greatest_worth - worth >= MOST_QUICK_LEVELS,
        };
        if is_slow && !is_committed {
            if let Some(index) = index(problem, control)? {
                return Ok(Descent::Indexed(index));
            }
            // With no tiling at all, every level would be searched in vain.
            let plain = problem.with_weights(Weights::default());
            if Search::new(&plain, control)?.next(&plain, &|| Ok(None), control)?.is_none() {
                break;
            }
            is_committed = true;
        }
        let first = match step {
            Step::Tiling(tiling) => Some(tiling),
            _ => search.next(&level.problem, guesser, control)?,
        };
        if let Some(first) = first {
            return Ok(Descent::Best(Box::new((level, first, search))));
        }
    }
    Ok(Descent::NoTiling)
}

/// The index of a problem, if a count would go by it.
pub(super) fn index(problem: &Problem, control: &Control) -> Result<Option<Box<Index>>> {
    match Method::choose(problem, &Default::default(), control)? {
        Method::Frontier(index) => Ok(Some(index)),
        _ => Ok(None),
    }
}

struct Losses<'a> {
    objective: &'a Statistic,
    /// The best rate, as a worth and a number of cells.
    rate: (i128, i128),
    /// It divides every loss. Losses are kept whole by counting in parts of `1 / rate.1`.
    unit: i128,
    least_worth: i128,
    greatest_worth: i128,
}

impl<'a> Losses<'a> {
    fn new(problem: &Problem, objective: &'a Statistic) -> Self {
        let rates = objective.iter().zip(problem.covers().iter());
        let rates = rates.map(|(&worth, cells)| (i128::from(worth), cells.len() as i128));
        let by_rate = |a: &(i128, i128), b: &(i128, i128)| (a.0 * b.1).cmp(&(b.0 * a.1));
        let rate = rates.clone().max_by(by_rate).unwrap_or((0, 1));
        let least = rates.clone().min_by(by_rate).unwrap_or((0, 1));
        let unit = rates.fold(0, |unit, (worth, size)| unit.gcd(&(size * rate.0 - worth * rate.1)));
        let cells = problem.cell_count() as i128;
        Self {
            objective,
            rate,
            unit: unit.max(1),
            least_worth: Integer::div_ceil(&(cells * least.0), &least.1),
            greatest_worth: Integer::div_floor(&(cells * rate.0), &rate.1),
        }
    }

    /// In units, if that is a whole number of them.
    fn of(&self, worth: i128, cells: usize) -> Option<i128> {
        let (loss, rest) = (cells as i128 * self.rate.0 - worth * self.rate.1).div_rem(&self.unit);
        (rest == 0).then_some(loss)
    }

    /// `None` if no losses add up to what this worth needs.
    fn level(&self, problem: &Problem, worth: i128, control: &Control) -> Result<Option<Level>> {
        control.check()?;
        let Some(total) = self.of(worth, problem.cell_count()) else { return Ok(None) };
        let total = u32::try_from(total).map_err(|_| {
            Error::input("the tiles differ too widely to search for the best tiling")
        })?;
        let loss =
            |parent: usize| self.of(self.objective[parent].into(), problem.covers()[parent].len());
        Level::new(problem, total, &loss, control).map(Some)
    }
}
