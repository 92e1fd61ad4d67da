//! The minimum-frontier heuristic: pass next the cell that brings least into the frontier.
//!
//! It needs no geometry at all, and it follows links that only a budget makes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::adjacency::partners;
use super::structure::hubs;
use super::{inverse, pace};
use crate::problem::CellId;
use crate::{Control, Lists, Problem, Result};

/// The cells in that order. Ties go to the cell that has waited longest, and each connected part is
/// entered where `guide` enters it.
pub(super) fn minimum_frontier(
    problem: &Problem,
    guide: &[CellId],
    control: &Control,
) -> Result<Vec<CellId>> {
    let (len, covers, uses) = (problem.cell_count(), problem.covers(), problem.uses());
    // Budgets are numbered after the cells.
    let all = len + problem.budgets().len();
    let mut memory = control.reserve((covers.bytes() + uses.bytes() + 32 * all) as u64)?;
    let touched = covers.iter().zip(uses.iter()).map(|(cells, uses)| {
        cells.iter().copied().chain(uses.iter().map(|taken| len as u32 + taken.budget))
    });
    let partners = partners(all, &touched.collect(), &mut memory, control)?;
    memory.grow(16 * partners.items().len() as u64)?;
    // What nearly every cell touches is in every frontier, and so decides nothing.
    let mut is_everywhere = hubs(&partners);
    for (budget, is_everywhere) in is_everywhere.iter_mut().enumerate().skip(len) {
        *is_everywhere |= cells(&partners, budget, len).count() > len / 2;
    }
    let near = |cell: usize| partners[cell].iter().map(|&(other, _)| other as usize);
    // For each cell, how many cells and budgets passing it would bring in.
    let mut fresh: Vec<usize> =
        (0..len).map(|cell| near(cell).filter(|&other| !is_everywhere[other]).count()).collect();
    let (mut is_touched, guided) = (is_everywhere, inverse(guide));
    let (mut since, mut is_passed) = (vec![u32::MAX; len], vec![false; len]);
    let (mut order, mut queue, mut starts) = (Vec::new(), BinaryHeap::new(), guide.iter());
    while order.len() < len {
        // A cell is queued again whenever its key falls, so its best entry comes first.
        let cell = match queue.pop() {
            Some(Reverse((_, _, place))) => guide[place as usize] as usize,
            None => *starts.next().expect("a cell is left") as usize,
        };
        if std::mem::replace(&mut is_passed[cell], true) {
            continue;
        }
        pace(order.len() << 6, control)?;
        order.push(cell as CellId);
        for entering in near(cell) {
            if std::mem::replace(&mut is_touched[entering], true) {
                continue;
            }
            for other in cells(&partners, entering, len).filter(|&other| !is_passed[other]) {
                fresh[other] -= 1;
                since[other] = since[other].min(order.len() as u32);
                queue.push(Reverse((fresh[other], since[other], guided[other])));
            }
        }
    }
    Ok(order)
}

/// The partners of a cell or budget that are cells.
fn cells(partners: &Lists<(u32, f32)>, of: usize, len: usize) -> impl Iterator<Item = usize> {
    partners[of].iter().map(|&(other, _)| other as usize).take_while(move |&other| other < len)
}
