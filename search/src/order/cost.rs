//! A rough count of the states that an order visits, in one pass over the placements.

use super::Order;
use crate::{Lists, Problem};

/// Each cell ahead of the scan adds up to one bit: none if it is surely covered or surely free,
/// going by the share of its placements that have had their turn.
pub(super) fn log2_states(problem: &Problem, order: &Order) -> f64 {
    let (len, positions) = (problem.cell_count(), order.positions());
    let first = |cells: &[u32]| cells.iter().map(|&cell| positions[cell as usize]).min();
    let firsts: Vec<usize> =
        problem.covers().iter().flat_map(first).map(|at| at as usize).collect();
    let starting = Lists::grouped(len, firsts.iter().copied().zip(0u32..));
    let (mut total, mut passed) = (vec![0u32; len], vec![0u32; len]);
    problem.covers().items().iter().for_each(|&cell| total[cell as usize] += 1);
    let doubt = |passed: u32, total: u32| {
        let share = f64::from(passed) / f64::from(total.max(1));
        (2.3 * (share * (1.0 - share)).sqrt()).min(1.0)
    };
    let (mut bits, mut peak, mut sum) = (0.0, 0.0, 1.0);
    for placements in starting.iter() {
        for &cell in placements.iter().flat_map(|&placement| &problem.covers()[placement as usize])
        {
            let (passed, total) = (&mut passed[cell as usize], total[cell as usize]);
            bits += doubt(*passed + 1, total) - doubt(*passed, total);
            *passed += 1;
        }
        // The sum is kept relative to its largest term, which may be past the range of a float.
        let top = f64::max(peak, bits);
        sum = sum * (peak - top).exp2() + (bits - top).exp2();
        peak = top;
    }
    peak + sum.log2()
}
