//! Weights on which every placement sums to 0 modulo some number, while the board does not.
//!
//! They exist exactly when the board has no signed tiling, in which tiles may be taken away as well
//! as laid. One modulus that is a power of a prime is then enough.

use std::collections::BTreeSet;

use super::{Case, Cells, Evidence, Finding};
use crate::explain::system::System;
use tilecount_search::residues::{is_prime, power};
use tilecount_search::{Control, Lists, Result};

/// Primes up to this are tried, and so are those that divide the area of a tile.
const LARGEST_PRIME: u64 = 31;

/// Keeps the products and sums of weights within a word.
const LARGEST_MODULUS: u64 = 1 << 30;

/// The multiplications that are spent on one modulus when the method was not asked for.
const BRIEF_WORK: u64 = 50_000_000;

pub(super) fn find(case: &Case) -> Result<Finding> {
    let system = System::whole(case.puzzle);
    let work = if case.is_thorough { u64::MAX } else { BRIEF_WORK };
    let Some((weights, modulus)) = solve(&system, work, case.control)? else {
        return Ok(Finding::nothing(format!(
            "No weights tell the board from a sum of tiles, modulo a power of a prime that is at \
             most {LARGEST_PRIME} or divides a tile's area."
        )));
    };
    let reason =
        format!("Give each cell the weight shown. {}", argument(&system, &weights, modulus));
    let figure = Cells::Numbers(weights.clone());
    Ok(Finding::new(reason, Evidence::Modular { weights, modulus }, figure))
}

/// Why these weights refute the system.
pub(super) fn argument(system: &System, weights: &[i64], modulus: i64) -> String {
    let tiles = if system.weigh(weights).all(|(weight, _)| weight % modulus == 0) {
        format!("Wherever a tile lies, it weighs a multiple of {modulus}, and so would a tiling")
    } else {
        format!(
            "Modulo {modulus}, a piece weighs the same wherever it lies, and the pieces that must \
             be used leave {}",
            system.residue(weights, modulus).unwrap_or_default()
        )
    };
    let total = system.total(weights);
    format!("{tiles}. But the board weighs {total}, which leaves {}.", total % modulus)
}

/// A weight for each class, and the least modulus that has such weights. Gives up on a system that
/// takes more than `work` for one modulus.
pub(super) fn solve(
    system: &System,
    work: u64,
    control: &Control,
) -> Result<Option<(Vec<i64>, i64)>> {
    let areas: BTreeSet<u64> = system.rows().map(|(row, _)| row.len() as u64).collect();
    let largest = areas.last().map_or(0, |&area| area).max(LARGEST_PRIME);
    let is_likely = |&n: &u64| n <= LARGEST_PRIME || areas.iter().any(|area| area % n == 0);
    let _memory = control.reserve(40 * system.rows().len() as u64)?;
    control.check()?;
    let mut solver = Solver::new(system, work, control);
    let mut best: Option<(Vec<i64>, i64)> = None;
    for prime in (2..=largest).filter(is_likely).filter(|&n| is_prime(n)) {
        let limit = best.as_ref().map_or(LARGEST_MODULUS, |best| best.1 as u64);
        let powers: Vec<u64> = (1..=limit.ilog(prime)).map(|power| prime.pow(power)).collect();
        // Weights for one power give weights for the next, so the highest tells if there are any.
        match powers.last() {
            Some(&highest) if solver.weights(prime, highest)?.is_some() => {}
            _ => continue,
        }
        for modulus in powers {
            if let Some(weights) = solver.weights(prime, modulus)? {
                best = Some((weights, modulus as i64));
                break;
            }
        }
    }
    Ok(best)
}

/// A value for each unknown, all 0 outside a window. The unknowns are the residue of each budget's
/// piece, then the weight of each class.
struct Generator {
    start: usize,
    values: Vec<u32>,
}

impl Generator {
    fn at(&self, unknown: usize) -> u64 {
        self.values.get(unknown.wrapping_sub(self.start)).map_or(0, |&value| value.into())
    }

    fn add(&mut self, factor: u64, other: &Self, modulus: u64) {
        let earlier = self.start.saturating_sub(other.start);
        self.values.splice(..0, std::iter::repeat_n(0, earlier));
        self.start -= earlier;
        let offset = other.start - self.start;
        self.values.resize(self.values.len().max(offset + other.values.len()), 0);
        for (value, &more) in self.values[offset..].iter_mut().zip(&other.values) {
            *value = ((u64::from(*value) + factor * u64::from(more)) % modulus) as u32;
        }
    }
}

/// Keeps generators of all the solutions while it takes in one class after another. Most classes
/// are the last of some row, which fixes their weight at once, so the generators stay few.
struct Solver<'a> {
    system: &'a System<'a>,
    /// For each class, the rows that end in it, each with its budget if that is fixed.
    endings: Lists<(&'a [u32], Option<usize>)>,
    /// The fixed budgets that have a row.
    fixed: BTreeSet<usize>,
    work: u64,
    control: &'a Control,
}

impl<'a> Solver<'a> {
    fn new(system: &'a System, work: u64, control: &'a Control) -> Self {
        let rows = system.rows().map(|(row, budget)| {
            (row[row.len() - 1] as usize, (row, budget.filter(|&budget| system.is_fixed(budget))))
        });
        let fixed = rows.clone().filter_map(|(_, (_, budget))| budget).collect();
        Self { system, endings: Lists::grouped(system.sizes.len(), rows), fixed, work, control }
    }

    fn weights(&mut self, prime: u64, modulus: u64) -> Result<Option<Vec<i64>>> {
        let budgets = self.system.budgets.len();
        let unit = |start| Generator { start, values: vec![1] };
        let mut generators: Vec<Generator> = self.fixed.iter().copied().map(unit).collect();
        let (mut spent, mut memory) = (0, self.control.reserve(0)?);
        for (class, rows) in self.endings.iter().enumerate() {
            generators.push(unit(budgets + class));
            for &(row, budget) in rows {
                let value = |generator: &Generator| {
                    let sum: u64 =
                        row.iter().map(|&class| generator.at(budgets + class as usize)).sum();
                    (sum + modulus - budget.map_or(0, |budget| generator.at(budget))) % modulus
                };
                let values: Vec<u64> = generators.iter().map(value).collect();
                spent += (values.len() * row.len()) as u64;
                spent += cancel(&mut generators, &values, prime, modulus);
            }
            self.control.check()?;
            let words: usize = generators.iter().map(|all| all.values.capacity() + 8).sum();
            memory.resize(4 * words as u64)?;
            spent += generators.len() as u64;
            if spent > self.work {
                self.work = 0;
                return Ok(None);
            }
        }
        let mut best: Option<(usize, Vec<i64>)> = None;
        for generator in generators.iter().filter(|found| self.gap(found, modulus) != 0).take(16) {
            let weights: Vec<i64> =
                (0..self.system.sizes.len()).map(|c| generator.at(budgets + c) as i64).collect();
            let distinct = weights.iter().collect::<BTreeSet<_>>().len();
            best = best.into_iter().chain([(distinct, weights)]).min();
        }
        Ok(best.map(|(_, weights)| weights))
    }

    /// The board's weight less that of the pieces whose number is fixed.
    fn gap(&self, generator: &Generator, modulus: u64) -> u64 {
        let budgets = &self.system.budgets;
        let terms = (generator.start..).zip(&generator.values).map(|(unknown, &value)| {
            let times = match budgets.get(unknown) {
                Some(budget) => modulus - u64::from(budget.min) % modulus,
                None => self.system.sizes[unknown - budgets.len()] as u64,
            };
            times * u64::from(value) % modulus
        });
        terms.sum::<u64>() % modulus
    }
}

/// Keeps the combinations of `generators` whose `values` sum to 0. Returns the work that it took.
fn cancel(generators: &mut Vec<Generator>, values: &[u64], prime: u64, modulus: u64) -> u64 {
    // Modulo a power of a prime, the value with the fewest factors of it divides all the others.
    let nonzero = values.iter().enumerate().rev().filter(|&(_, &value)| value != 0);
    let divisors = nonzero.map(|(index, &value)| (index, num_integer::gcd(value, modulus)));
    let Some((index, divisor)) = divisors.min_by_key(|&(_, divisor)| divisor) else { return 0 };
    let inverse = power(values[index] / divisor, modulus / prime * (prime - 1) - 1, modulus);
    let mut pivot = generators.remove(index);
    let others = values[..index].iter().chain(&values[index + 1..]);
    let mut work = 0;
    for (generator, &value) in generators.iter_mut().zip(others).filter(|(_, value)| **value != 0) {
        generator.add(modulus - value / divisor * inverse % modulus, &pivot, modulus);
        work += pivot.values.len() as u64;
    }
    let scale =
        |value: &mut u32| *value = (u64::from(*value) * (modulus / divisor) % modulus) as u32;
    pivot.values.iter_mut().for_each(scale);
    if pivot.values.iter().any(|&value| value != 0) {
        generators.insert(index, pivot);
    }
    work
}
