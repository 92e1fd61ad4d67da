//! The only way to make a problem, so that engines can rely on what [`Problem`] promises.

use std::sync::Arc;

use super::{
    Budget, BudgetId, BudgetKind, CellId, CellKey, Hints, NoHints, PlacementId, Problem, Use,
    Weights,
};
use crate::{Control, Error, Lists, Result};

/// The most cells, budgets or entries in all placements together. Ids have 32 bits, and engines
/// keep the highest values as marks.
const MOST: usize = 1 << 30;

/// A problem under construction.
pub struct Builder {
    problem: Problem,
    cells: Vec<CellId>,
    uses: Vec<Use>,
}

impl Builder {
    /// A problem with this many cells and no placements yet.
    pub fn new(cells: usize) -> Result<Self> {
        Self::with_keys((0..id(cells, "cells")?).map(|cell| [0, 0, cell as i32]).collect())
    }

    /// The same with a cell for each key.
    pub fn with_keys(keys: Vec<CellKey>) -> Result<Self> {
        id(keys.len(), "cells")?;
        let problem = Problem {
            keys,
            covers: Lists::default(),
            uses: Lists::default(),
            budgets: Vec::new(),
            tally: None,
            weights: Weights::default(),
            is_refuted: false,
            neighbours: Lists::default(),
            hints: Arc::new(NoHints),
        };
        Ok(Self { problem, cells: Vec::new(), uses: Vec::new() })
    }

    /// Adds a limit for placements to draw on.
    pub fn budget(&mut self, budget: Budget) -> Result<BudgetId> {
        id(budget.max as usize, "uses of one budget")?;
        let added = id(self.problem.budgets.len(), "budgets")?;
        self.problem.budgets.push(budget);
        Ok(added)
    }

    /// Adds a placement, in any order of cells and uses. `None` if it overlaps itself or breaks a
    /// budget on its own: no tiling could hold it, so it is left out.
    pub fn place(&mut self, cells: &[CellId], uses: &[Use]) -> Result<Option<PlacementId>> {
        let Problem { keys, covers, budgets, .. } = &self.problem;
        if cells.is_empty() || cells.iter().any(|&cell| cell as usize >= keys.len()) {
            return Err(Error::input("a placement must cover some of the problem's cells"));
        }
        if uses.iter().any(|taken| taken.amount == 0 || taken.budget as usize >= budgets.len()) {
            return Err(Error::input("a placement must draw at least 1 from a budget that exists"));
        }
        let entries = covers.items().len() + self.problem.uses.items().len();
        id(entries + cells.len() + uses.len(), "entries in all placements")?;
        cells.clone_into(&mut self.cells);
        self.cells.sort_unstable();
        uses.clone_into(&mut self.uses);
        self.uses.sort_unstable();
        let mut fits = self.cells.windows(2).all(|pair| pair[0] != pair[1])
            && uses.iter().all(|taken| taken.amount <= budgets[taken.budget as usize].max);
        self.uses.dedup_by(|next, kept| {
            if next.budget == kept.budget {
                match budgets[kept.budget as usize].after(kept.amount, next.amount) {
                    Some(total) => kept.amount = total,
                    None => fits = false,
                }
            }
            next.budget == kept.budget
        });
        if !fits {
            return Ok(None);
        }
        let placement = covers.len() as PlacementId;
        self.problem.covers.push(self.cells.iter().copied());
        self.problem.uses.push(self.uses.iter().copied());
        Ok(Some(placement))
    }

    /// The number of placements so far.
    pub fn placement_count(&self) -> usize {
        self.problem.covers.len()
    }

    /// Lets `more` add to the uses of each placement so far. Those that then break a budget on their
    /// own are left out, and the rest move up. It returns whether each was kept.
    pub fn draw(
        &mut self,
        control: &Control,
        mut more: impl FnMut(usize, &mut Vec<Use>),
    ) -> Result<Vec<bool>> {
        let covers = std::mem::take(&mut self.problem.covers);
        let (before, mut uses) = (std::mem::take(&mut self.problem.uses), Vec::new());
        let again = |placement: usize| {
            if placement.is_multiple_of(4096) {
                control.check()?;
            }
            before[placement].clone_into(&mut uses);
            more(placement, &mut uses);
            Ok(self.place(&covers[placement], &uses)?.is_some())
        };
        (0..covers.len()).map(again).collect()
    }

    /// Tells tilings apart by the final total of `budget`, a sum that may end at 0.
    pub fn tally(&mut self, budget: BudgetId) {
        self.problem.tally = Some(budget);
    }

    /// Gives the placements their worth.
    pub fn weights(&mut self, weights: Weights) {
        self.problem.weights = weights;
    }

    /// Records a proof, made elsewhere, that there is no tiling.
    pub fn refute(&mut self) {
        self.problem.is_refuted = true;
    }

    /// See [`Problem::neighbours`]. By default, each placement joins its cells in a chain.
    pub fn neighbours(&mut self, neighbours: Lists<CellId>) {
        self.problem.neighbours = neighbours;
    }

    /// See [`Hints`].
    pub fn hints(&mut self, hints: Arc<dyn Hints>) {
        self.problem.hints = hints;
    }

    /// The problem, if its parts fit together.
    pub fn finish(self) -> Result<Problem> {
        let mut problem = self.problem;
        if problem.neighbours.is_empty() {
            problem.neighbours = chains(&problem);
        }
        let (cells, neighbours) = (problem.cell_count(), &problem.neighbours);
        let is_tally = |budget: &Budget| (budget.min, budget.kind) == (0, BudgetKind::Sum);
        if neighbours.len() != cells || neighbours.items().iter().any(|&n| n as usize >= cells) {
            Err(Error::input("each cell needs one list of neighbours, which must be cells"))
        } else if problem
            .tally
            .is_some_and(|at| !problem.budgets.get(at as usize).is_some_and(is_tally))
        {
            Err(Error::input("a tally must be a budget that is a sum from 0"))
        } else if !problem.weights.has_length(problem.covers.len()) {
            Err(Error::input("each placement needs one weight, and one value of each statistic"))
        } else {
            Ok(problem)
        }
    }
}

fn id(count: usize, things: &str) -> Result<u32> {
    match u32::try_from(count) {
        Ok(id) if count <= MOST => Ok(id),
        _ => Err(Error::input(format!("a problem may have at most {MOST} {things}"))),
    }
}

fn chains(problem: &Problem) -> Lists<CellId> {
    let links = problem.covers.iter().flat_map(|cells| cells.windows(2));
    let mut arcs: Vec<_> =
        links.flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]).collect();
    arcs.sort_unstable();
    arcs.dedup();
    Lists::grouped(problem.cell_count(), arcs.iter().map(|&(from, to)| (from as usize, to)))
}
