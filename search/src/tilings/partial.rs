//! A partial tiling whose tiles can be laid and lifted in any order, and a short search on it.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::problem::{BudgetKind, CellId, PlacementId};
use crate::{Control, Lists, Problem, Reservation, Result};

/// Tiles laid so far.
pub struct Partial<'a> {
    problem: &'a Problem,
    control: &'a Control,
    covering: Lists<PlacementId>,
    /// For each cell, the tile on it.
    owners: Vec<Option<PlacementId>>,
    /// For each placement, how many of its cells are covered.
    clashes: Vec<u32>,
    /// For each cell, how many placements over it have no clash.
    options: Vec<u32>,
    /// How many bare cells have no option.
    stranded: usize,
    /// For each budget, the sum of the amounts drawn on it, and their number.
    used: Vec<(u64, u64)>,
    random: ChaCha8Rng,
    /// How many tiles the searches have tried, which is their only clock: a real one would make
    /// the result depend on the machine.
    pub tried: u64,
    /// Whether pieces that have too few copies are tried first.
    pub is_spending: bool,
    _memory: Reservation,
}

impl<'a> Partial<'a> {
    /// With nothing laid.
    pub fn new(problem: &'a Problem, control: &'a Control) -> Result<Self> {
        let (cells, covers) = (problem.cell_count(), problem.covers());
        let words = covers.items().len() + covers.len() + 5 * cells + 4 * problem.budgets().len();
        let _memory = control.reserve(4 * words as u64)?;
        let covering = problem.covering();
        control.check()?;
        let options: Vec<u32> = covering.iter().map(|over| over.len() as u32).collect();
        Ok(Self {
            problem,
            control,
            covering,
            owners: vec![None; cells],
            clashes: vec![0; covers.len()],
            stranded: options.iter().filter(|&&count| count == 0).count(),
            options,
            used: vec![(0, 0); problem.budgets().len()],
            random: ChaCha8Rng::seed_from_u64(0),
            tried: 0,
            is_spending: false,
            _memory,
        })
    }

    pub(super) fn owner(&self, cell: CellId) -> Option<PlacementId> {
        self.owners[cell as usize]
    }

    /// How far a budget is below its least total.
    pub fn owed(&self, budget: usize) -> u32 {
        self.problem.budgets()[budget].min.saturating_sub(self.total(budget))
    }

    /// The tiles, ascending.
    pub fn tiles(&self) -> Vec<PlacementId> {
        let mut tiles: Vec<PlacementId> = self.owners.iter().flatten().copied().collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    /// Covers `cells`, and any others that help, without stranding a cell. It branches on the cell
    /// with the fewest options, and gives up, changing nothing, when `tried` reaches `limit`.
    pub fn cover(&mut self, cells: &[CellId], limit: u64, shuffle: bool) -> Result<bool> {
        // Each tile laid, with the choices that are left in its place.
        let mut path: Vec<(PlacementId, std::vec::IntoIter<PlacementId>)> = Vec::new();
        loop {
            let Some(choices) = self.choices(cells, shuffle) else { return Ok(true) };
            let mut choices = choices.into_iter();
            let placement = loop {
                if let Some(placement) = choices.next().filter(|_| self.tried < limit) {
                    break placement;
                }
                let Some((laid, others)) = path.pop() else { return Ok(false) };
                self.lift(laid);
                choices = others;
            };
            self.tried += 1;
            if self.tried.is_multiple_of(64) {
                self.control.check()?;
            }
            self.lay(placement);
            path.push((placement, choices));
        }
    }

    /// The tiles to try on the tightest of `cells`, or `None` if all of them are covered.
    fn choices(&mut self, cells: &[CellId], shuffle: bool) -> Option<Vec<PlacementId>> {
        if self.stranded > 0 {
            return Some(Vec::new());
        }
        let bare = cells.iter().map(|&cell| cell as usize).filter(|&c| self.owners[c].is_none());
        let mut choices = self.covering[bare.min_by_key(|&cell| self.options[cell])?].to_vec();
        choices.retain(|&placement| self.fits(placement));
        if shuffle {
            choices.shuffle(&mut self.random);
        }
        // Limited pieces are kept for where nothing else will do, until the time to use them up. A
        // need costs nothing to meet, so it is met at the first chance.
        choices.sort_by_key(|&placement| {
            let uses = self.problem.uses()[placement as usize].iter().map(|of| of.budget as usize);
            let is_sum = |&budget: &usize| self.problem.budgets()[budget].kind == BudgetKind::Sum;
            let is_due = |budget| self.owed(budget) > 0 && (self.is_spending || !is_sum(&budget));
            (!uses.clone().any(is_due), uses.filter(is_sum).count())
        });
        Some(choices)
    }

    fn fits(&self, placement: PlacementId) -> bool {
        self.clashes[placement as usize] == 0
            && self.problem.uses()[placement as usize].iter().all(|taken| {
                let budget = taken.budget as usize;
                self.problem.budgets()[budget].after(self.total(budget), taken.amount).is_some()
            })
    }

    fn total(&self, budget: usize) -> u32 {
        let (amounts, users) = self.used[budget];
        match self.problem.budgets()[budget].kind {
            BudgetKind::Sum => amounts as u32,
            // All of its users have one colour.
            BudgetKind::Shared => (amounts / users.max(1)) as u32,
        }
    }

    pub(super) fn lay(&mut self, placement: PlacementId) {
        let (covers, uses) = (self.problem.covers(), self.problem.uses());
        let cells = &covers[placement as usize];
        cells.iter().for_each(|&cell| self.owners[cell as usize] = Some(placement));
        for &other in cells.iter().flat_map(|&cell| &self.covering[cell as usize]) {
            self.clashes[other as usize] += 1;
            if self.clashes[other as usize] == 1 {
                for cell in covers[other as usize].iter().map(|&cell| cell as usize) {
                    self.options[cell] -= 1;
                    self.stranded +=
                        usize::from(self.options[cell] == 0 && self.owners[cell].is_none());
                }
            }
        }
        for taken in &uses[placement as usize] {
            let (amounts, users) = &mut self.used[taken.budget as usize];
            (*amounts, *users) = (*amounts + u64::from(taken.amount), *users + 1);
        }
    }

    pub(super) fn lift(&mut self, placement: PlacementId) {
        let (covers, uses) = (self.problem.covers(), self.problem.uses());
        let cells = &covers[placement as usize];
        for &other in cells.iter().flat_map(|&cell| &self.covering[cell as usize]) {
            self.clashes[other as usize] -= 1;
            if self.clashes[other as usize] == 0 {
                for cell in covers[other as usize].iter().map(|&cell| cell as usize) {
                    self.stranded -=
                        usize::from(self.options[cell] == 0 && self.owners[cell].is_none());
                    self.options[cell] += 1;
                }
            }
        }
        cells.iter().for_each(|&cell| self.owners[cell as usize] = None);
        for taken in &uses[placement as usize] {
            let (amounts, users) = &mut self.used[taken.budget as usize];
            (*amounts, *users) = (*amounts - u64::from(taken.amount), *users - 1);
        }
    }
}
