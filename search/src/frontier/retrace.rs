//! Work that needs the counts of every layer, from the last back to the first.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::counts::{Arithmetic, Counts, Format, Products};
use super::links::Links;
use super::step::{Direction, State};
use super::stepper::Stepper;
use super::{Index, Route};
use crate::problem::PlacementId;
use crate::{Control, Error, Result};

type Visit<'a> = &'a mut dyn FnMut(&Counts) -> Result<()>;

impl Index {
    /// `how_many` tilings, each exactly uniform if `below` gives a uniform number below its
    /// argument. There are none if the problem has no tiling.
    pub fn sample(
        &self,
        below: &mut dyn FnMut(&BigUint) -> BigUint,
        how_many: usize,
        control: &Control,
    ) -> Result<Vec<Vec<PlacementId>>> {
        // Each walk holds a state, and the rank of its tiling among the ways to that state.
        let mut walks: Vec<(State, BigUint, Vec<PlacementId>)> = Vec::new();
        self.retrace(control, &mut |counts| {
            let at = counts.layer;
            if at == self.plan.len() {
                walks.resize_with(how_many, || (State::new(), below(&counts.get(0)), Vec::new()));
                return Ok(());
            }
            let (layer, lens) = (self.layer(at), self.layer(at).lens());
            for (state, rank, tiling) in &mut walks {
                for (index, before) in self.plan.step(at).successors(state, Direction::Backward) {
                    let ways =
                        layer.rank(&lens, &before).map_or(BigUint::ZERO, |rank| counts.get(rank));
                    if *rank < ways {
                        tiling.extend(self.plan.placements(at)[index]);
                        *state = before;
                        break;
                    }
                    *rank -= ways;
                }
            }
            Ok(())
        })?;
        Ok(walks.into_iter().map(|(_, _, tiling)| tiling).collect())
    }

    /// The number of tilings, and for each placement the number that hold it.
    pub fn occurrences(&self, control: &Control) -> Result<(BigUint, Vec<BigUint>)> {
        let (mut total, mut holding) =
            (BigUint::ZERO, vec![BigUint::ZERO; self.plan.placement_count]);
        let last = self.plan.len();
        let mut stepper = Stepper::new(self, last, 0, control);
        let mut behind = Counts::ones(self.exact(), last, 1, control)?;
        self.retrace(control, &mut |ahead| {
            let at = ahead.layer;
            if at == last {
                total = ahead.get(0);
                return Ok(());
            }
            let (step, layers) = (self.plan.step(at), [self.layer(at), self.layer(at + 1)]);
            let through = |(changes, placement): (_, &Option<PlacementId>)| {
                let placement = (*placement)?;
                let moves = std::slice::from_ref(changes);
                Some(Links::new(layers, step, moves, Direction::Forward, control).map(|links| {
                    let mut products = Products::new(ahead, &behind);
                    links.root.inspect(|&root| {
                        links.for_each_run(root, &mut |from, to| products.add(from, to))
                    });
                    (placement, products.total())
                }))
            };
            let moves = step.moves.par_iter().zip(self.plan.placements(at));
            for (placement, ways) in moves.filter_map(through).collect::<Result<Vec<_>>>()? {
                holding[placement as usize] += ways;
            }
            stepper.advance(&mut behind)
        })?;
        Ok((total, holding))
    }

    fn exact(&self) -> Format {
        Format::new(Arithmetic::Exact, self.plan.most_moves)
    }

    /// Shows `visit` the counts from the start at each layer, the last layer first.
    fn retrace(&self, control: &Control, visit: Visit) -> Result<()> {
        if self.plan.tally.is_some() {
            return Err(Error::input("tilings cannot be drawn from a problem with a tally"));
        }
        if !self.is_tileable() {
            return Ok(());
        }
        Route::new(self, Arithmetic::Exact, control.available()).check_memory(control)?;
        let words = self.exact().words_for(1.1 * self.estimated_bits());
        let first = Counts::ones(self.exact(), 0, 1, control)?;
        self.retrace_from(&first, self.plan.len() + 1, 8.0 * words, control, visit)
    }

    /// Keeps the layers from `first` up to `end` if they fit. Otherwise it keeps the middle one,
    /// and computes the first half again later.
    fn retrace_from(
        &self,
        first: &Counts,
        end: usize,
        count_bytes: f64,
        control: &Control,
        visit: Visit,
    ) -> Result<()> {
        let later = &self.sizes()[first.layer + 1..end];
        // The steppers here and in `visit` hold two layers each.
        let needed = (later.iter().sum::<f64>() + 4.0 * self.widest()) * count_bytes;
        let keeps_all = later.len() <= 1 || needed <= 0.7 * control.available() as f64;
        let goal = if keeps_all { end - 1 } else { first.layer.midpoint(end) };
        let mut kept = Vec::new();
        let (mut stepper, mut counts) =
            (Stepper::new(self, first.layer, goal, control), first.compact(control)?);
        while !stepper.is_done() {
            stepper.advance(&mut counts)?;
            if keeps_all || stepper.is_done() {
                kept.push(counts.compact(control)?);
            }
        }
        drop((stepper, counts));
        if !keeps_all {
            self.retrace_from(&kept[0], end, count_bytes, control, visit)?;
            drop(kept);
            return self.retrace_from(first, goal, count_bytes, control, visit);
        }
        while let Some(counts) = kept.pop() {
            control.progress("retracing", 1.0 - counts.layer as f64 / self.plan.len() as f64);
            visit(&counts)?;
        }
        visit(first)
    }
}
