//! Finds a tiling of a large region by laying tiles greedily and relaying a patch wherever it sticks.
//!
//! Plain backtracking undoes the latest tiles, but on a wide board the tile to blame was laid a
//! whole row earlier. This undoes the nearest tiles instead. It may miss a tiling that exists.

use foldhash::HashSet;

use super::partial::Partial;
use crate::problem::{CellId, PlacementId};
use crate::{Control, Problem, Result};

/// The patches to try at one cell: how many cells each has, and how many tiles its search may try.
const PATCHES: [(usize, u64); 6] =
    [(16, 100), (32, 300), (64, 1000), (128, 2000), (256, 4000), (512, 8000)];

/// A step of the depth-first search takes about as long as this many visits to a placement over a
/// cell of a tile that is laid, with all that they lead to.
const VISITS_A_STEP: f64 = 8.0;

/// The tries that an attempt gets for each tile of the board, however short its turn.
const TRIES_A_TILE: f64 = 16.0;

/// The tiles that can be tried in the time of so many `steps` of the search.
pub(super) fn tries_in(problem: &Problem, steps: u64) -> u64 {
    let (cells, area) = (problem.cell_count() as f64, problem.covers().items().len() as f64);
    let size = area / problem.covers().len() as f64;
    (steps as f64 * VISITS_A_STEP / (size * area / cells) + TRIES_A_TILE * cells / size) as u64
}

/// Gives up at a cell where `rounds` rounds of all the patches fail, or at the first after `most_tries`
/// in all. It may use too few of a piece.
pub(super) fn find(
    problem: &Problem,
    rounds: usize,
    most_tries: u64,
    control: &Control,
) -> Result<Option<Vec<PlacementId>>> {
    let mut partial = Partial::new(problem, control)?;
    let _order = control.reserve(24 * problem.cell_count() as u64)?;
    let order = inwards(problem);
    for (done, &cell) in order.iter().enumerate() {
        if partial.owner(cell).is_some() || partial.cover(&[cell], u64::MAX, false)? {
            continue;
        }
        control.progress("laying tiles", done as f64 / order.len() as f64);
        let mut patches = PATCHES.iter().cycle().take(rounds * PATCHES.len());
        loop {
            let Some(&(area, tries)) = patches.next() else { return Ok(None) };
            let Some(left) = most_tries.checked_sub(partial.tried + 1) else { return Ok(None) };
            if relay(problem, &mut partial, nearest(problem, cell, area), tries.min(left + 1))? {
                break;
            }
        }
    }
    spend(problem, &mut partial, rounds)?;
    Ok(Some(partial.tiles()))
}

/// Relays patches all over a full board, to bring in the pieces that have too few copies.
fn spend(problem: &Problem, partial: &mut Partial, rounds: usize) -> Result<()> {
    /// A prime above any number of cells, so that its multiples pass them all, far apart.
    const STRIDE: u64 = 2_654_435_761;
    let debt = |partial: &Partial| -> u64 {
        (0..problem.budgets().len()).map(|budget| u64::from(partial.owed(budget))).sum()
    };
    partial.is_spending = true;
    let (mut least, mut failures, mut centre) = (debt(partial), 0, 0);
    while least > 0 && failures < rounds * PATCHES.len() {
        let (area, tries) = PATCHES[failures % PATCHES.len()];
        centre = (centre + STRIDE) % problem.cell_count() as u64;
        relay(problem, partial, nearest(problem, centre as CellId, area), tries)?;
        let left = debt(partial);
        (least, failures) = if left < least { (left, 0) } else { (least, failures + 1) };
    }
    Ok(())
}

/// Lifts the tiles that touch `patch`, then covers it and all that they covered, or puts them back.
fn relay(
    problem: &Problem,
    partial: &mut Partial,
    mut patch: Vec<CellId>,
    tries: u64,
) -> Result<bool> {
    let mut lifted = Vec::new();
    for &cell in &patch {
        if let Some(tile) = partial.owner(cell) {
            partial.lift(tile);
            lifted.push(tile);
        }
    }
    patch.extend(lifted.iter().flat_map(|&tile| &problem.covers()[tile as usize]));
    patch.sort_unstable();
    patch.dedup();
    let is_covered = partial.cover(&patch, partial.tried + tries, true)?;
    if !is_covered {
        lifted.into_iter().for_each(|tile| partial.lay(tile));
    }
    Ok(is_covered)
}

/// About `area` cells, from `centre` outwards.
fn nearest(problem: &Problem, centre: CellId, area: usize) -> Vec<CellId> {
    let (mut cells, mut seen) = (vec![centre], HashSet::from_iter([centre]));
    let mut next = 0;
    while next < cells.len() && cells.len() < area {
        cells
            .extend(problem.neighbours()[cells[next] as usize].iter().filter(|&&n| seen.insert(n)));
        next += 1;
    }
    cells
}

/// Every cell, the farthest from the last first. The bare part then stays in one piece, where rows
/// would end by breaking it into pockets that each need the right area.
fn inwards(problem: &Problem) -> Vec<CellId> {
    let mut is_listed = vec![false; problem.cell_count()];
    let mut order = Vec::new();
    for last in (0..problem.cell_count()).rev() {
        if !is_listed[last] {
            let component = nearest(problem, last as CellId, usize::MAX);
            component.iter().for_each(|&cell| is_listed[cell as usize] = true);
            order.extend(component.into_iter().rev());
        }
    }
    order
}
