//! A rough count of the states that an order visits, in one pass over the placements.

use super::{Order, pace};
use crate::{Control, Lists, Problem, Result};

/// Each cell ahead of the scan adds up to one bit: none if it is surely covered or surely free,
/// going by the share of its placements that have had their turn. If `with_budgets`, each budget adds
/// up to the bits of its counter in the same way.
pub(super) fn log2_states(
    problem: &Problem,
    order: &Order,
    with_budgets: bool,
    control: &Control,
) -> Result<f64> {
    let (len, covers) = (problem.cell_count(), problem.covers());
    let budgets = if with_budgets { problem.budgets() } else { &[] };
    let _memory = control.reserve((32 * (len + budgets.len()) + 8 * covers.len()) as u64)?;
    // Budgets are numbered after the cells.
    let touched = |placement: usize| {
        let uses = if with_budgets { &problem.uses()[placement] } else { &[] };
        let cells = covers[placement].iter().map(|&cell| cell as usize);
        cells.chain(uses.iter().map(|taken| len + taken.budget as usize))
    };
    let (positions, mut firsts) = (order.positions(), Vec::with_capacity(covers.len()));
    let mut total = vec![0u32; len + budgets.len()];
    for (placement, cells) in covers.iter().enumerate() {
        pace(placement, control)?;
        firsts.extend(cells.iter().map(|&cell| positions[cell as usize]).min());
        for variable in touched(placement) {
            total[variable] += 1;
        }
    }
    let starting = Lists::grouped(len, firsts.iter().map(|&first| first as usize).zip(0u32..));
    let width = |variable: usize| match variable.checked_sub(len) {
        Some(budget) => (f64::from(budgets[budget].max) + 1.0).log2(),
        None => 1.0,
    };
    let doubt = |passed: u32, total: u32| {
        let share = f64::from(passed) / f64::from(total.max(1));
        (2.3 * (share * (1.0 - share)).sqrt()).min(1.0)
    };
    // For each variable, the placements that have had their turn, and the doubt that they leave.
    let mut progress = vec![(0u32, 0.0); total.len()];
    let (mut bits, mut peak, mut sum) = (0.0, 0.0, 1.0);
    for (place, placements) in starting.iter().enumerate() {
        pace(place * placements.len().max(1).next_power_of_two(), control)?;
        for &placement in placements {
            for variable in touched(placement as usize) {
                let (passed, before) = &mut progress[variable];
                *passed += 1;
                let after = doubt(*passed, total[variable]);
                bits += width(variable) * (after - std::mem::replace(before, after));
            }
        }
        // The sum is kept relative to its largest term, which may be past the range of a float.
        let top = f64::max(peak, bits);
        sum = sum * (peak - top).exp2() + (bits - top).exp2();
        peak = top;
    }
    Ok(peak + sum.log2())
}
