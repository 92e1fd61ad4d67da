//! The values that a statistic can take, so that no point is spent on any other.

use num_integer::Integer;
use serde::{Deserialize, Serialize};

use super::assignment;
use super::classes::Classes;
use crate::Semiring;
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

    /// A span that holds the total of `values` in every tiling, found with no index.
    pub fn enclosing(problem: &Problem, values: &[i64], control: &Control) -> Result<Self> {
        let entries = problem.covers().items().len();
        let _memory = control.reserve((64 * problem.cell_count() + 4 * entries) as u64)?;
        let (offset, step) = residue_class(problem, values, control)?;
        let extreme = |sign| assignment::best(problem, values, sign, control);
        let ends = match extreme(-1)?.zip(extreme(1)?) {
            Some((fewest, most)) => Some((-fewest.optimum, most.optimum)),
            None => bounds_by_shares(problem, values),
        };
        let Some((least, most)) = ends else { return Ok(Self::EMPTY) };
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

/// Bounds on the total of `values` in a tiling, or `None` if some cell has no placement. Each cell
/// has an equal share of the value of the placement that covers it.
fn bounds_by_shares(problem: &Problem, values: &[i64]) -> Option<(i128, i128)> {
    /// Shares are whole numbers of halves, which is exact for the determinant's placements.
    const PARTS: i128 = 2;
    let mut shares = vec![(i128::MAX, i128::MIN); problem.cell_count()];
    for (cells, &value) in problem.covers().iter().zip(values) {
        let (value, size) = (i128::from(value) * PARTS, cells.len() as i128);
        for &cell in cells {
            let (least, most) = &mut shares[cell as usize];
            *least = Integer::div_floor(&value, &size).min(*least);
            *most = Integer::div_ceil(&value, &size).max(*most);
        }
    }
    let add = |sums: (i128, i128), (least, most)| {
        (least <= most).then(|| (sums.0 + least, sums.1 + most))
    };
    let (least, most) = shares.into_iter().try_fold((0, 0), add)?;
    Some((Integer::div_ceil(&least, &PARTS), Integer::div_floor(&most, &PARTS)))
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
