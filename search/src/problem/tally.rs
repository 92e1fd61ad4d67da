//! Splits a problem by the number of copies of its tallied pieces.

use std::borrow::Cow;

use super::{Budget, Problem};

impl Problem {
    /// The number of values that the tally can take, or 1 if there is no tally.
    pub fn tally_values(&self) -> usize {
        self.tally.map_or(1, |tally| self.budgets[tally as usize].max as usize + 1)
    }

    /// The tilings whose tally is `value`, as a problem with no tally.
    pub fn with_tally_at(&self, value: usize) -> Cow<'_, Self> {
        let Some(tally) = self.tally else { return Cow::Borrowed(self) };
        let mut fixed = Self {
            covers: Default::default(),
            uses: Default::default(),
            tally: None,
            ..self.clone()
        };
        fixed.budgets[tally as usize] = Budget { min: value as u32, max: value as u32 };
        for (cells, uses) in self.covers.iter().zip(self.uses.iter()) {
            fixed.push(&mut cells.to_vec(), &mut uses.to_vec());
        }
        // The labels no longer match the placements if some were dropped.
        fixed.geometry.take_if(|_| fixed.covers.len() < self.covers.len());
        Cow::Owned(fixed)
    }
}
