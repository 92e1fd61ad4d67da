//! The name by which stored files know a problem. Released values must never change.

use super::{BudgetKind, Problem, Weights};

impl Problem {
    /// The 128-bit FNV-1a hash of all that decides the answer, in hexadecimal. It tells problems
    /// apart that were mixed up by mistake, and is no defence against forgery.
    pub fn fingerprint(&self) -> String {
        const OFFSET: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
        const PRIME: u128 = (1 << 88) + 0x13b;
        // Every field is named, so that a new one cannot be forgotten.
        let Self {
            keys,
            covers,
            uses,
            budgets,
            tally,
            weights,
            is_refuted: _,
            neighbours: _,
            hints: _,
        } = self;
        let Weights { factors, statistics, objective } = weights;
        let mut hash = OFFSET;
        let mut add = |numbers: &[u32]| {
            for byte in numbers.iter().flat_map(|number| number.to_le_bytes()) {
                hash = (hash ^ u128::from(byte)).wrapping_mul(PRIME);
            }
        };
        add(&[keys.len(), covers.len(), budgets.len()].map(|len| len as u32));
        add(&[tally.unwrap_or(u32::MAX)]);
        keys.iter().for_each(|key| add(&key.map(i32::cast_unsigned)));
        for (cells, uses) in covers.iter().zip(uses.iter()) {
            add(&[cells.len() as u32, uses.len() as u32]);
            add(cells);
            uses.iter().for_each(|taken| add(&[taken.budget, taken.amount]));
        }
        budgets.iter().for_each(|budget| add(&[budget.min, budget.max]));

        // Each part from here on has a tag, and adds nothing to a problem that lacks it.
        for (budget, id) in budgets.iter().zip(0..) {
            match budget.kind {
                BudgetKind::Sum => {}
                BudgetKind::Shared => add(&[1, id]),
            }
        }
        if let Some(factors) = factors {
            for value in factors.values() {
                let digits: Vec<u32> = value.to_string().bytes().map(u32::from).collect();
                add(&[2, digits.len() as u32]);
                add(&digits);
            }
            add(factors.indices());
        }
        for (tag, values) in
            statistics.iter().map(|all| (3, all)).chain(objective.iter().map(|all| (4, all)))
        {
            add(&[tag]);
            values.iter().for_each(|&value| add(&[value as u32, (value >> 32) as u32]));
        }
        format!("{hash:032x}")
    }
}
