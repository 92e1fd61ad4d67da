//! The values that a statistic can take, so that no point is spent on any other.

use num_integer::Integer;
use serde::{Deserialize, Serialize};

use super::Semiring;
use super::classes::Classes;
use crate::{Control, Error, Problem, Result};

/// Every `step`th number from `least` to `most`. The step is 0 if there is only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Span {
    pub least: i64,
    pub most: i64,
    pub step: u64,
}

impl Span {
    const EMPTY: Self = Self { least: i64::MAX, most: i64::MIN, step: 0 };

    pub fn len(self) -> u64 {
        if self.least > self.most {
            return 0;
        }
        (self.most.abs_diff(self.least) / self.step.max(1)).saturating_add(1)
    }

    pub fn value(self, place: usize) -> i64 {
        self.least.wrapping_add_unsigned(self.step * place as u64)
    }

    /// A span that holds the total of `values` in every tiling, found with no search.
    pub fn enclosing(problem: &Problem, values: &[i64], control: &Control) -> Result<Self> {
        let (covers, cells) = (problem.covers(), problem.cell_count());
        let _memory = control.reserve((64 * cells + 4 * covers.items().len()) as u64)?;
        let (offset, step) = residue_class(problem, values, control)?;
        // Each cell has an equal share of the value of the placement that covers it.
        let unit =
            covers.iter().fold(1, |unit, cells| (cells.len() as i128).lcm(&unit).min(1 << 20));
        let mut shares = vec![(i128::MAX, i128::MIN); cells];
        for (cells, &value) in covers.iter().zip(values) {
            let (value, size) = (i128::from(value) * unit, cells.len() as i128);
            for &cell in cells {
                let (least, most) = &mut shares[cell as usize];
                *least = Integer::div_floor(&value, &size).min(*least);
                *most = Integer::div_ceil(&value, &size).max(*most);
            }
        }
        if shares.iter().any(|(least, most)| least > most) {
            return Ok(Self::EMPTY);
        }
        let least = Integer::div_ceil(&shares.iter().map(|share| share.0).sum::<i128>(), &unit);
        let most = Integer::div_floor(&shares.iter().map(|share| share.1).sum::<i128>(), &unit);
        let (least, most) = match step {
            0 => (offset, offset),
            _ => {
                (least + (offset - least).rem_euclid(step), most - (most - offset).rem_euclid(step))
            }
        };
        match (least.try_into(), most.try_into(), step.try_into()) {
            (Ok(least), Ok(most), Ok(step)) => Ok(Self { least, most, step }),
            _ => Err(Error::input("a value of --by does not fit in 64 bits")),
        }
    }
}

/// An offset and a step such that the total of `values` in any tiling is the offset plus a multiple
/// of the step.
///
/// Give each cell a number, and take those of its cells from each placement's value. Every tiling
/// loses the same amount. Numbers that leave nothing on a spanning forest leave the largest step.
fn residue_class(problem: &Problem, values: &[i64], control: &Control) -> Result<(i128, i128)> {
    let (covers, covering) = (problem.covers(), problem.covering());
    let mut numbers: Vec<Option<i128>> = vec![None; problem.cell_count()];
    let (mut stack, mut step) = (Vec::new(), 0);
    for root in 0..numbers.len() {
        if numbers[root].is_none() {
            numbers[root] = Some(0);
            stack.push(root);
        }
        while let Some(cell) = stack.pop() {
            control.check()?;
            for &placement in &covering[cell] {
                let cells = &covers[placement as usize];
                let taken: i128 = cells.iter().filter_map(|&cell| numbers[cell as usize]).sum();
                let mut rest = i128::from(values[placement as usize]) - taken;
                // Any numbers will do, so one that has grown too large may be given up.
                for &cell in cells {
                    if numbers[cell as usize].is_none() {
                        let number = if rest.abs() < 1 << 90 { rest } else { 0 };
                        numbers[cell as usize] = Some(number);
                        rest -= number;
                        stack.push(cell as usize);
                    }
                }
                step = rest.gcd(&step);
            }
        }
    }
    Ok((numbers.into_iter().flatten().sum(), step))
}

/// Finds the least span of one statistic.
pub(super) struct Spans<'a> {
    pub classes: &'a Classes,
    pub statistic: usize,
}

impl Semiring for Spans<'_> {
    type Value = Span;

    fn zero(&self) -> Span {
        Span::EMPTY
    }

    fn one(&self) -> Span {
        Span { least: 0, most: 0, step: 0 }
    }

    #[inline]
    fn add_product(&self, sum: &mut Span, class: Option<u32>, value: &Span) {
        if value.least > value.most {
            return;
        }
        let Self { classes, statistic } = *self;
        let more = class.map_or(0, |class| classes.worths[class as usize].statistics[statistic]);
        let (least, most) = (classes.add(value.least, more), classes.add(value.most, more));
        let step = if sum.least > sum.most {
            value.step
        } else {
            common(common(sum.step, value.step), sum.least.abs_diff(least))
        };
        *sum = Span { least: least.min(sum.least), most: most.max(sum.most), step };
    }
}

/// The greatest common divisor, which is nearly always the first number.
#[inline]
fn common(step: u64, other: u64) -> u64 {
    if step == 1 || step == other || other.is_multiple_of(step) { step } else { step.gcd(&other) }
}
