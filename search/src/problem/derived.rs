//! Problems made from a problem: the tilings that a symmetry fixes, those with one value of the
//! tally, and the same tilings with the cells numbered otherwise.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Budget, Builder, CellId, Hints, Problem, Symmetry, Weights};
use crate::Lists;

const VALID: &str = "the parts of a problem fit together";

impl Problem {
    /// The number of values that the tally can take, or 1 if there is no tally.
    pub fn tally_values(&self) -> usize {
        self.tally.map_or(1, |tally| self.budgets[tally as usize].max as usize + 1)
    }

    /// The tilings whose tally is `value`, as a problem with no tally.
    pub fn with_tally_at(&self, value: usize) -> Cow<'_, Self> {
        let Some(tally) = self.tally else { return Cow::Borrowed(self) };
        let mut budgets = self.budgets.clone();
        budgets[tally as usize] = Budget::sum(value as u32, value as u32);
        let singles: Lists<u32> = (0..self.covers.len() as u32).map(|id| [id]).collect();
        let cells: Vec<CellId> = (0..self.cell_count() as u32).collect();
        let mut fixed = self.merge(&cells, &singles, &budgets);
        // Hints may name placements, so they hold only if none was dropped.
        let is_whole = fixed.covers.len() == self.covers.len();
        fixed.hints = if is_whole { self.hints.clone() } else { self.hints.merged(self, &cells) };
        fixed.is_refuted = self.is_refuted;
        Cow::Owned(fixed)
    }

    /// The problem whose tilings match those that `symmetry` fixes. Its cells are orbits of cells,
    /// and its placements the orbits of placements that do not overlap themselves.
    pub fn fixed_by(&self, symmetry: &Symmetry) -> Self {
        let mut orbit_of = vec![0; self.cell_count()];
        for (orbit, id) in orbits(&symmetry.cells).iter().zip(0..) {
            orbit.iter().for_each(|&cell| orbit_of[cell as usize] = id);
        }
        let fixed = self.merge(&orbit_of, &orbits(&symmetry.placements), &self.budgets);
        Self { tally: self.tally, hints: self.hints.merged(self, &orbit_of), ..fixed }
    }

    /// The same placements, with cell `c` called `numbers[c]`.
    ///
    /// # Panics
    ///
    /// Unless `numbers` is a permutation of the cells.
    pub fn renumbered(&self, numbers: &[CellId], hints: Arc<dyn Hints>) -> Self {
        let singles: Lists<u32> = (0..self.covers.len() as u32).map(|id| [id]).collect();
        let renumbered = self.merge(numbers, &singles, &self.budgets);
        assert_eq!(renumbered.cell_count(), self.cell_count());
        Self { tally: self.tally, is_refuted: self.is_refuted, hints, ..renumbered }
    }

    /// The same tilings, with another worth.
    ///
    /// # Panics
    ///
    /// Unless `weights` has one entry for each placement.
    pub fn with_weights(&self, weights: Weights) -> Self {
        assert!(weights.has_length(self.covers.len()));
        Self { weights, ..self.clone() }
    }

    /// The same tilings, with the tally as their first statistic and no longer a part of the state.
    pub fn with_tally_as_statistic(&self) -> Cow<'_, Self> {
        let Some(tally) = self.tally else { return Cow::Borrowed(self) };
        let amount = |uses: &[super::Use]| {
            uses.iter().find(|taken| taken.budget == tally).map_or(0, |taken| taken.amount.into())
        };
        let mut problem = Self { tally: None, ..self.clone() };
        problem.weights.statistics.insert(0, self.uses.iter().map(amount).collect());
        let others =
            self.uses.iter().map(|uses| uses.iter().copied().filter(|taken| taken.budget != tally));
        problem.uses = others.collect();
        Cow::Owned(problem)
    }

    /// Makes one cell of those with equal `numbers`, and one placement of each group that covers
    /// such cells wholly and once.
    fn merge(&self, numbers: &[CellId], groups: &Lists<u32>, budgets: &[Budget]) -> Self {
        let count = numbers.iter().max().map_or(0, |&last| last as usize + 1);
        let members = Lists::grouped(count, numbers.iter().map(|&new| new as usize).zip(0usize..));
        let merged = |cells: &[CellId]| {
            let mut ids: Vec<CellId> = cells.iter().map(|&cell| numbers[cell as usize]).collect();
            ids.sort_unstable();
            ids.dedup();
            ids
        };
        let keys = members.iter().map(|cells| self.keys[cells[0]]).collect();
        let mut builder = Builder::with_keys(keys).expect(VALID);
        for &budget in budgets {
            builder.budget(budget).expect(VALID);
        }
        let beside = |(cells, id): (&[usize], CellId)| {
            merged(&self.neighbours[cells[0]]).into_iter().filter(move |&next| next != id)
        };
        builder.neighbours(members.iter().zip(0..).map(beside).collect());
        let mut kept = Vec::new();
        for group in groups.iter() {
            let first = &self.covers[group[0] as usize];
            let cells = merged(first);
            let area: usize = cells.iter().map(|&id| members[id as usize].len()).sum();
            let uses: Vec<_> =
                group.iter().flat_map(|&id| &self.uses[id as usize]).copied().collect();
            if area == group.len() * first.len() {
                kept.extend(builder.place(&cells, &uses).expect(VALID).map(|_| group));
            }
        }
        builder.weights(self.weights.grouped(kept.iter().copied()));
        builder.finish().expect(VALID)
    }
}

/// The cycles of a permutation, each from its least member.
fn orbits(images: &[u32]) -> Lists<u32> {
    let (mut seen, mut all) = (vec![false; images.len()], Lists::default());
    for first in 0..images.len() {
        if !seen[first] {
            let members =
                std::iter::successors(Some(first as u32), |&at| Some(images[at as usize]));
            all.push(members.take_while(|&at| !std::mem::replace(&mut seen[at as usize], true)));
        }
    }
    all
}
