//! Evidence as a cutting-planes proof about the OPB export, in VeriPB's format 3.0.
//!
//! The checker splits each cell's equation in two and numbers the halves from 1: at least one
//! placement, then at most one. The bounds of the budgets follow, the lower first.

use std::fmt::Write;

use super::Evidence;
use super::evidence::hall_weights;
use super::finders::in_one_colour;
use super::limits::Limits;
use super::system::System;
use crate::Puzzle;
use tilecount_search::problem::{Budget, BudgetKind, Use};
use tilecount_search::{Control, Error, Result};

/// The proof, for evidence that was found for `puzzle`.
pub fn text(puzzle: &Puzzle, evidence: &Evidence, control: &Control) -> Result<String> {
    refuse_unstated(puzzle)?;
    let _memory = control.reserve(32 * (puzzle.cell_count() + puzzle.covers().len()) as u64)?;
    let sources = Limits::new(puzzle).sources;
    let sum = |factors: &mut dyn Iterator<Item = i64>| sum(puzzle.cell_count(), &sources, factors);
    let constraints = 2 * (puzzle.cell_count() + puzzle.budgets().len());
    let system = System::whole(puzzle);
    let untrue = || Error::Check("the evidence is not about this problem".into());
    let body = match evidence {
        Evidence::Tiling(placements) => {
            let mut signs = vec!["~"; puzzle.covers().len()];
            placements.iter().for_each(|&placement| signs[placement as usize] = "");
            let model: String =
                signs.iter().zip(1..).map(|(sign, n)| format!(" {sign}x{n}")).collect();
            let colon = if model.is_empty() { "" } else { " :" };
            format!("output NONE;\nconclusion SAT{colon}{model};")
        }
        Evidence::Area => {
            let weights = in_one_colour(puzzle, control)?.ok_or_else(|| {
                Error::input("this area argument is a search through sums, and has no short proof")
            })?;
            return text(puzzle, &weights, control);
        }
        Evidence::Hall(crowd) => {
            return text(puzzle, &Evidence::Weights(hall_weights(puzzle, crowd)), control);
        }
        Evidence::Weights(weights) => {
            let lightest = system.lightest(weights).ok_or_else(untrue)?;
            let mut factors = weights.iter().map(|weight| -weight).chain(lightest);
            refutation(format!("pol{};", sum(&mut factors)))
        }
        // The weighted equation has multiples of the modulus on one side only. Its two halves
        // round apart when they are divided by it.
        Evidence::Modular { weights, modulus } => {
            let residues = system.residues(weights, *modulus).ok_or_else(untrue)?;
            let factors = weights.iter().copied().chain(residues.iter().map(|residue| -residue));
            let (above, below) =
                (sum(&mut factors.clone()), sum(&mut factors.map(|factor| -factor)));
            refutation(format!("pol{above} {modulus} d;\npol{below} {modulus} d;\npol -2 -1 +;"))
        }
    };
    Ok(format!(
        "pseudo-Boolean proof version 3.0\nf {constraints};\n{body}\nend pseudo-Boolean proof;\n"
    ))
}

/// Fails for a puzzle whose formula is not just these bounds, or leaves part of the claim out.
fn refuse_unstated(puzzle: &Puzzle) -> Result<()> {
    let has_colours = |budget: &Budget| budget.kind == BudgetKind::Shared && budget.max > 1;
    if puzzle.weights().objective.is_some() {
        Err(Error::input("a proof cannot state --most or --fewest"))
    } else if puzzle.tally().is_some() {
        Err(Error::input("a proof cannot state --by"))
    } else if puzzle.budgets().iter().any(has_colours) {
        Err(Error::input("a proof cannot state items with colours"))
    } else {
        Ok(())
    }
}

fn refutation(steps: String) -> String {
    format!("{steps}\noutput NONE;\nconclusion UNSAT : -1;")
}

/// In reverse Polish notation, the sum of each pair's lower bound times a positive factor, or its
/// upper bound times a negative one. The factors are for the cells, then for the limits.
fn sum(cells: usize, limits: &[Use], factors: impl Iterator<Item = i64>) -> String {
    let limits = limits.iter().map(|limit| (cells + limit.budget as usize, limit.amount));
    let pairs = (0..cells).map(|cell| (cell, 1)).chain(limits);
    let mut sum = String::new();
    for ((pair, amount), factor) in pairs.zip(factors).filter(|&(_, factor)| factor != 0) {
        let plus = if sum.is_empty() { "" } else { " +" };
        let _ = write!(sum, " {}", 2 * pair + 1 + usize::from(factor < 0));
        if amount > 1 {
            let _ = write!(sum, " {amount} d");
        }
        if factor.abs() > 1 {
            let _ = write!(sum, " {} *", factor.abs());
        }
        sum.push_str(plus);
    }
    sum
}
