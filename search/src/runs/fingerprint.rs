//! The name by which stored files know a problem. It must never change.

use crate::Problem;

/// The 128-bit FNV-1a hash of the problem's numbers, in hexadecimal. It tells problems apart that
/// were mixed up by mistake, and is no defence against forgery.
pub(super) fn fingerprint(problem: &Problem) -> String {
    const OFFSET: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    let mut hash = OFFSET;
    let mut add = |numbers: &[u32]| {
        for byte in numbers.iter().flat_map(|number| number.to_le_bytes()) {
            hash = (hash ^ u128::from(byte)).wrapping_mul(PRIME);
        }
    };
    add(&[problem.cells.len(), problem.covers.len(), problem.budgets.len()].map(|len| len as u32));
    add(&[problem.tally.unwrap_or(u32::MAX)]);
    problem
        .cells
        .iter()
        .for_each(|cell| add(&[cell.layer, cell.row, cell.column].map(|x| x as u32)));
    for (cells, uses) in problem.covers.iter().zip(problem.uses.iter()) {
        add(&[cells.len() as u32, uses.len() as u32]);
        add(cells);
        uses.iter().for_each(|taken| add(&[taken.budget, taken.amount]));
    }
    problem.budgets.iter().for_each(|budget| add(&[budget.min, budget.max]));
    format!("{hash:032x}")
}
