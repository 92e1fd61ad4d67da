//! A problem as linear equations, with cells merged into classes that share one weight.

use std::borrow::Cow;

use foldhash::HashSet;

use tilecount_search::problem::Budget;
use tilecount_search::{Control, Lists, Result};

use super::limits::Limits;
use crate::Puzzle;

/// What the placements cover of each class.
pub(super) struct System<'a> {
    /// The number of cells in each class.
    pub(super) sizes: Vec<i64>,
    /// For each kind of placement, the class of each of its cells, ascending.
    rows: Cow<'a, Lists<u32>>,
    /// For each row, the limit that it falls under.
    pieces: Vec<Option<u32>>,
    /// The range of each of the puzzle's [`Limits`].
    pub(super) budgets: Vec<Budget>,
}

impl<'a> System<'a> {
    /// A class for each cell.
    pub(super) fn whole(puzzle: &'a Puzzle) -> Self {
        let limits = Limits::new(puzzle);
        Self {
            sizes: vec![1; puzzle.cell_count()],
            rows: Cow::Borrowed(puzzle.covers()),
            pieces: puzzle.uses().iter().map(|uses| limits.kind(uses)).collect(),
            budgets: limits.ranges,
        }
    }

    /// The given class for each cell. Placements that cover the classes alike become one row.
    pub(super) fn merged(puzzle: &'a Puzzle, classes: &[u32], control: &Control) -> Result<Self> {
        let mut sizes = vec![0; classes.iter().max().map_or(0, |&last| last as usize + 1)];
        classes.iter().for_each(|&class| sizes[class as usize] += 1);
        let (mut rows, mut pieces) = (Lists::default(), Vec::new());
        let (mut seen, mut key) = (HashSet::default(), Vec::new());
        let (limits, mut memory) = (Limits::new(puzzle), control.reserve(0)?);
        for (placement, cells) in puzzle.covers().iter().enumerate() {
            if placement % 4096 == 0 {
                control.check()?;
            }
            let piece = limits.kind(&puzzle.uses()[placement]);
            key.clear();
            key.extend(cells.iter().map(|&cell| classes[cell as usize]));
            key.sort_unstable();
            key.push(piece.unwrap_or(u32::MAX));
            if !seen.contains(&key) {
                memory.grow(8 * key.len() as u64 + 64)?;
                seen.insert(key.clone());
                rows.push(key[..cells.len()].iter().copied());
                pieces.push(piece);
            }
        }
        Ok(Self { sizes, rows: Cow::Owned(rows), pieces, budgets: limits.ranges })
    }

    /// The classes that each kind of placement covers, and the budget that it draws on.
    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = (&[u32], Option<usize>)> + Clone {
        self.rows.iter().zip(self.pieces.iter().map(|piece| piece.map(|budget| budget as usize)))
    }

    /// The weight of each row, and its budget.
    pub(super) fn weigh(&self, weights: &[i64]) -> impl Iterator<Item = (i64, Option<usize>)> {
        let weight = |row: &[u32]| row.iter().map(|&class| weights[class as usize]).sum();
        self.rows().map(move |(row, budget)| (weight(row), budget))
    }

    /// The weight of the board.
    pub(super) fn total(&self, weights: &[i64]) -> i64 {
        self.sizes.iter().zip(weights).map(|(size, weight)| size * weight).sum()
    }

    /// For each budget, a weight that none of its placements is below. `None` if a piece with no
    /// budget can weigh less than nothing.
    pub(super) fn lightest(&self, weights: &[i64]) -> Option<Vec<i64>> {
        let mut least: Vec<Option<i64>> = vec![None; self.budgets.len()];
        for (weight, budget) in self.weigh(weights) {
            match budget {
                Some(budget) => least[budget] = least[budget].into_iter().chain([weight]).min(),
                None if weight < 0 => return None,
                None => {}
            }
        }
        // Anything is true of a piece that fits nowhere, and 1 refutes a demand for it.
        Some(least.into_iter().map(|least| least.unwrap_or(1)).collect())
    }

    /// A weight that no tiling is below.
    pub(super) fn floor(&self, weights: &[i64]) -> Option<i128> {
        let least = self.lightest(weights)?.into_iter().zip(&self.budgets);
        let copies = |least, budget: &Budget| if least < 0 { budget.max } else { budget.min };
        Some(
            least
                .map(|(least, budget)| i128::from(least) * i128::from(copies(least, budget)))
                .sum(),
        )
    }

    /// Whether the board weighs less than any tiling would.
    pub(super) fn is_too_light(&self, weights: &[i64]) -> bool {
        self.floor(weights).is_some_and(|floor| i128::from(self.total(weights)) < floor)
    }

    /// For each budget, the residue that all its placements have. It may differ from 0 only where
    /// the number of copies is fixed.
    pub(super) fn residues(&self, weights: &[i64], modulus: i64) -> Option<Vec<i64>> {
        let mut residues = vec![None; self.budgets.len()];
        for (weight, budget) in self.weigh(weights) {
            let residue = weight.rem_euclid(modulus);
            let fixed = budget.filter(|&budget| self.is_fixed(budget));
            if residue != fixed.map_or(0, |budget| *residues[budget].get_or_insert(residue)) {
                return None;
            }
        }
        Some(residues.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// The residue that any tiling has.
    pub(super) fn residue(&self, weights: &[i64], modulus: i64) -> Option<i64> {
        let pieces = self.residues(weights, modulus)?.into_iter().zip(&self.budgets);
        Some(pieces.fold(0, |sum, (each, budget)| (sum + each * i64::from(budget.min)) % modulus))
    }

    /// Whether the board has another residue than any tiling would.
    pub(super) fn is_incongruent(&self, weights: &[i64], modulus: i64) -> bool {
        let board = self.total(weights).rem_euclid(modulus);
        self.residue(weights, modulus).is_some_and(|tiling| tiling != board)
    }

    /// Whether the budget allows just one number of copies.
    pub(super) fn is_fixed(&self, budget: usize) -> bool {
        self.budgets[budget].min == self.budgets[budget].max
    }
}

/// The weight of each cell, from that of each class.
pub(super) fn spread(weights: &[i64], classes: &[u32]) -> Vec<i64> {
    classes.iter().map(|&class| weights[class as usize]).collect()
}
