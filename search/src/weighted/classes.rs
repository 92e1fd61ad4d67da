//! A problem's weights in whole numbers, with placements that are worth the same in one class.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;

use crate::Semiring;
use crate::problem::PlacementId;
use crate::{Control, Error, Problem, Reservation, Result};

/// What one placement is worth.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Worth {
    pub factor: BigInt,
    pub statistics: Vec<i64>,
    /// What it adds to the objective. No total reaches the ends of this type.
    pub score: i32,
}

/// The semirings of this module take a class where [`Semiring`] speaks of a placement.
pub(super) struct Classes {
    /// For each placement, its place in `worths`, or `None` if it leaves a tiling's worth as it is.
    pub of: Vec<Option<u32>>,
    pub worths: Vec<Worth>,
    /// The product of a tiling's whole factors is this many times its true worth.
    pub scale: BigInt,
    pub statistics: usize,
    has_overflowed: AtomicBool,
    _memory: Reservation,
}

impl Classes {
    pub fn new(problem: &Problem, control: &Control) -> Result<Self> {
        let (weights, covers) = (problem.weights(), problem.covers());
        if problem.tally().is_some() {
            return Err(Error::input("a weighted sum takes a tally only as a statistic"));
        }
        let mut memory = control.reserve(8 * covers.len() as u64)?;
        let (scales, _scales) = cell_scales(problem, control)?;
        let statistics = weights.statistics.len();
        let neutral = Worth { factor: BigInt::one(), statistics: vec![0; statistics], score: 0 };
        let mut worths = IndexSet::<Worth, RandomState>::default();
        let mut of = Vec::with_capacity(covers.len());
        for (placement, cells) in covers.iter().enumerate() {
            control.check()?;
            let factor = weights.factors.as_ref().map_or_else(BigInt::one, |factors| {
                let scale: BigInt = cells.iter().map(|&cell| &scales[cell as usize]).product();
                scale / factors.of(placement).denom() * factors.of(placement).numer()
            });
            let score = weights.objective.as_ref().map_or(0, |scores| scores[placement]);
            let total = score.unsigned_abs().div_ceil(cells.len() as u64);
            if total.saturating_mul(problem.cell_count() as u64) >= i32::MAX as u64 {
                return Err(Error::input("the number to make most or fewest may pass 2^31"));
            }
            let statistics = weights.statistics.iter().map(|values| values[placement]).collect();
            let worth = Worth { factor, statistics, score: score as i32 };
            let bytes = 160 + worth.factor.bits() / 8 + 8 * worth.statistics.len() as u64;
            let class = (worth != neutral).then(|| worths.insert_full(worth));
            if let Some((_, true)) = class {
                memory.grow(bytes)?;
            }
            of.push(class.map(|(class, _)| class as u32));
        }
        let mut scale = BigInt::one();
        for of_cell in scales.iter().filter(|scale| !scale.is_one()) {
            control.check()?;
            scale *= of_cell;
        }
        let (worths, has_overflowed) = (worths.into_iter().collect(), false.into());
        Ok(Self { of, worths, scale, statistics, has_overflowed, _memory: memory })
    }

    /// The whole factor of each placement.
    pub fn factors(&self) -> impl Iterator<Item = BigInt> {
        let factor = |class: u32| self.worths[class as usize].factor.clone();
        self.of.iter().map(move |class| class.map_or_else(BigInt::one, factor))
    }

    /// The sum of two values of a statistic. [`Classes::check`] tells whether all such were right.
    #[inline]
    pub fn add(&self, a: i64, b: i64) -> i64 {
        a.checked_add(b).unwrap_or_else(|| {
            self.has_overflowed.store(true, Relaxed);
            0
        })
    }

    pub fn check(&self) -> Result<()> {
        if self.has_overflowed.load(Relaxed) {
            return Err(Error::input("a value of --by does not fit in 64 bits"));
        }
        Ok(())
    }
}

/// A number for each cell that clears the denominators of the placements that start on it. Every
/// tiling covers each cell once, so all tilings are scaled alike.
fn cell_scales(problem: &Problem, control: &Control) -> Result<(Vec<BigInt>, Reservation)> {
    let Some(factors) = &problem.weights().factors else {
        return Ok((Vec::new(), control.reserve(0)?));
    };
    let memory = control.reserve(64 * problem.cell_count() as u64)?;
    let mut scales = vec![BigInt::one(); problem.cell_count()];
    for (placement, cells) in problem.covers().iter().enumerate() {
        let factor = factors.of(placement);
        if !factor.is_integer() {
            control.check()?;
            let scale = &mut scales[cells[0] as usize];
            *scale = scale.lcm(factor.denom());
        }
    }
    Ok((scales, memory))
}

/// A semiring over classes, for an engine that names placements.
pub(super) struct ByPlacement<'a, S>(pub &'a Classes, pub &'a S);

impl<S: Semiring> Semiring for ByPlacement<'_, S> {
    type Value = S::Value;

    fn zero(&self) -> S::Value {
        self.1.zero()
    }

    fn one(&self) -> S::Value {
        self.1.one()
    }

    fn add_product(&self, sum: &mut S::Value, placement: Option<PlacementId>, value: &S::Value) {
        let class = placement.and_then(|placement| self.0.of[placement as usize]);
        self.1.add_product(sum, class, value);
    }

    fn heap_bytes(&self, value: &S::Value) -> usize {
        self.1.heap_bytes(value)
    }
}
