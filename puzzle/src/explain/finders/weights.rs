//! Weights on which the board is lighter than any tiling would be.
//!
//! By Farkas's lemma they exist exactly when the board has no fractional tiling. A linear program
//! finds them in floating point, and they are then made integers and tested.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use microlp::{ComparisonOp, OptimizationDirection};
use tilecount_formats::aside;

use super::{Case, Cells, Evidence, Finding, Paint, cell_name, mark};
use crate::explain::limits::Limits;
use crate::explain::system::{System, spread};
use crate::{Geometry, Puzzle};
use tilecount_search::{Control, Result};

/// The most classes and rows of a linear program: when the method was not asked for, and when it was.
const LARGEST_PROGRAMS: [(usize, usize); 2] = [(600, 6_000), (20_000, 400_000)];

pub(super) fn find(case: &Case) -> Result<Finding> {
    if let Some(finding) = misfit(case) {
        return Ok(finding);
    }
    let (most_classes, most_rows) = LARGEST_PROGRAMS[usize::from(case.is_thorough)];
    let too_large = Finding::nothing(format!(
        "The linear program is past the limit of {most_classes} unknowns and {most_rows} constraints."
    ));
    let Some(classes) = alike(case.puzzle, most_classes, case.control)? else {
        return Ok(too_large);
    };
    let system = System::merged(case.puzzle, &classes, case.control)?;
    if system.rows().len() > most_rows {
        return Ok(too_large);
    }
    let Some(weights) = solve(&system, case.control)? else {
        return Ok(Finding::nothing(
            "The linear program found no weights on which the board is lighter than its tiles.",
        ));
    };
    let reason = format!("Give each cell the weight shown. {}", argument(&system, &weights));
    let weights = spread(&weights, &classes);
    Ok(Finding::new(reason, Evidence::Weights(weights.clone()), Cells::Numbers(weights)))
}

/// Why these weights refute the system.
pub(super) fn argument(system: &System, weights: &[i64]) -> String {
    let total = system.total(weights);
    let tiles = if total < 0 && system.weigh(weights).all(|(weight, _)| weight >= 0) {
        "Wherever a tile lies, it weighs 0 or more, and so would a tiling".into()
    } else {
        let floor = system.floor(weights).unwrap_or_default();
        format!("Within the limits on copies, even the lightest placements weigh {floor} in all")
    };
    format!("{tiles}. But the board weighs {total}.")
}

/// A cell that no tile can cover, or a piece that must be used and fits nowhere.
pub(super) fn misfit(case: &Case) -> Option<Finding> {
    let puzzle = case.puzzle;
    let mut is_unmet: Vec<bool> = puzzle.budgets().iter().map(|budget| budget.min > 0).collect();
    puzzle.uses().items().iter().for_each(|taken| is_unmet[taken.budget as usize] = false);
    if is_unmet.contains(&true) {
        let reason = match puzzle.geometry().and_then(unplaced_piece) {
            Some(name) => format!("The piece {name} must be used, but it fits nowhere."),
            None => "A rule asks for a tile that fits nowhere.".into(),
        };
        let evidence = Evidence::Weights(vec![0; puzzle.cell_count()]);
        return Some(Finding::new(reason, evidence, Cells::Bare));
    }
    let mut weights = vec![-1; puzzle.cell_count()];
    puzzle.covers().items().iter().for_each(|&cell| weights[cell as usize] = 0);
    let cell = cell_name(puzzle, weights.iter().position(|&weight| weight < 0)? as u32);
    let legend = vec![mark("", Paint::Light, ""), mark("X", Paint::Kind(2), "cannot be covered")];
    let figure = Cells::Marks(weights.iter().map(|&weight| -weight as u32).collect(), legend);
    let reason = format!("No tile can cover a cell marked X, such as {cell}.");
    Some(Finding::new(reason, Evidence::Weights(weights), figure))
}

fn unplaced_piece(geometry: &Geometry) -> Option<&str> {
    let mut is_placed = vec![false; geometry.tiles.pieces.len()];
    geometry.labels.iter().for_each(|label| is_placed[label.piece as usize] = true);
    let mut pieces = geometry.tiles.pieces.iter().zip(is_placed);
    Some(&pieces.find(|(piece, is_placed)| piece.copies.min > 0 && !is_placed)?.0.name)
}

/// Classes of cells that the placements cannot tell apart, by colour refinement, unless there are
/// more than `limit`. Averaging over them keeps weights valid, so nothing is lost by merging them,
/// and a square shrinks eightfold.
fn alike(puzzle: &Puzzle, limit: usize, control: &Control) -> Result<Option<Vec<u32>>> {
    let hash = |a: u64, b: u64| FixedState::default().hash_one((a, b));
    let (mut classes, mut count) = (vec![0; puzzle.cell_count()], 0);
    let limits = Limits::new(puzzle);
    while count <= limit {
        control.check()?;
        let own: Vec<u64> = classes.iter().map(|&class| hash(u64::from(class), 0)).collect();
        let mut seen = own.clone();
        for (cells, uses) in puzzle.covers().iter().zip(puzzle.uses().iter()) {
            let sum = cells.iter().fold(0u64, |sum, &cell| sum.wrapping_add(own[cell as usize]));
            let kind = hash(sum, limits.kind(uses).map_or(1, |kind| 2 + u64::from(kind)));
            cells.iter().for_each(|&c| seen[c as usize] = seen[c as usize].wrapping_add(kind));
        }
        let mut numbers = HashMap::default();
        for (class, seen) in classes.iter_mut().zip(seen) {
            let next = numbers.len() as u32;
            *class = *numbers.entry(seen).or_insert(next);
        }
        if numbers.len() <= count {
            return Ok(Some(classes));
        }
        count = numbers.len();
    }
    Ok(None)
}

/// A weight for each class, in small integers if it can be.
pub(super) fn solve(system: &System, control: &Control) -> Result<Option<Vec<i64>>> {
    let entries: usize = system.rows().map(|(row, _)| row.len() + 4).sum();
    let _memory = control.reserve(128 * entries as u64)?;
    let program = program(system);
    let Some(exact) = aside(control, move || optimum(&program))? else { return Ok(None) };
    let exact = &exact[..system.sizes.len()];
    let scaled = |scale: f64, lift: f64| {
        let weights: Vec<i64> = exact.iter().map(|w| (w * scale + lift).round() as i64).collect();
        let divisor = weights.iter().fold(0, |divisor, &weight| num_integer::gcd(divisor, weight));
        weights.iter().map(|weight| weight / divisor.max(1)).collect::<Vec<_>>()
    };
    // A small denominator is tried first. Rounding up makes no tile lighter, so at a large enough
    // scale it always works.
    let nearest = (1..=60).map(|scale| scaled(f64::from(scale), 0.0));
    let raised = (0..24).map(|power| scaled(f64::from(1 << power), 0.6));
    Ok(nearest.chain(raised).find(|weights| system.is_too_light(weights)))
}

/// Minimises the board's weight less the least that a tiling has. The classes' weights come first.
fn program(system: &System) -> microlp::Problem {
    let mut program = microlp::Problem::new(OptimizationDirection::Minimize);
    let area = system.rows().map(|(row, _)| row.len()).max().unwrap_or(1) as f64;
    let cost = |(class, &size): (usize, &i64)| {
        // Equal costs would tie at nearly every pivot.
        let jitter = FixedState::default().hash_one(class) as f64 / u64::MAX as f64;
        size as f64 * (1.0 + 1e-6 * jitter)
    };
    let costs = system.sizes.iter().enumerate().map(cost);
    let weights: Vec<_> = costs.map(|cost| program.add_var(cost, (-1.0, area))).collect();
    // A limited piece weighs at least the first of these less the second.
    let floors = system.budgets.iter().map(|budget| {
        let above = program.add_var(-f64::from(budget.min), (0.0, area * area));
        [(above, -1.0), (program.add_var(f64::from(budget.max), (0.0, area)), 1.0)]
    });
    let floors: Vec<_> = floors.collect();
    for (row, budget) in system.rows() {
        let cells =
            row.chunk_by(|a, b| a == b).map(|run| (weights[run[0] as usize], run.len() as f64));
        let terms = cells.chain(budget.into_iter().flat_map(|budget| floors[budget]));
        program.add_constraint(terms, ComparisonOp::Ge, 0.0);
    }
    program
}

/// The values at a negative optimum. The solver cannot be stopped.
fn optimum(program: &microlp::Problem) -> Option<Vec<f64>> {
    let solution = program.solve().ok().filter(|solution| solution.objective() < -1e-7)?;
    Some(solution.iter().map(|(_, &value)| value).collect())
}
