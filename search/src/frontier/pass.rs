//! One pass over all layers, a step at a time, so that it can be saved and resumed.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::counts::{Arithmetic, Counts};
use super::index::ReadOut;
use super::products::Products;
use super::stepper::Stepper;
use super::{Index, Schedule};
use crate::{Control, Result};

/// A pass in progress.
pub struct Pass<'a> {
    pub(super) index: &'a Index,
    pub(super) schedule: Schedule,
    /// The counts from the start.
    pub(super) ahead: Counts,
    /// The counts from the end, once those from the start have reached the meeting layer.
    pub(super) behind: Option<Counts>,
    pub(super) stepper: Stepper<'a>,
    traffic: f64,
    control: Control,
}

impl<'a> Pass<'a> {
    /// Starts at the first layer of an index that is tileable.
    pub fn new(index: &'a Index, schedule: Schedule, control: &Control) -> Result<Self> {
        let ahead = Counts::ones(schedule.format, 0, 1, control)?;
        Ok(Self::resume(schedule.route(index), schedule, ahead, None, control))
    }

    pub(super) fn resume(
        index: &'a Index,
        schedule: Schedule,
        ahead: Counts,
        behind: Option<Counts>,
        control: &Control,
    ) -> Self {
        let stepper = Stepper::new(index, 0, 0, control);
        let mut pass = Self {
            index,
            schedule,
            ahead,
            behind,
            stepper,
            traffic: 0.0,
            control: control.clone(),
        };
        pass.set_out();
        pass
    }

    /// Follows the schedule from wherever the counts are.
    fn set_out(&mut self) {
        let Self { index, schedule, ahead, behind, .. } = self;
        let last = index.plan.len();
        self.stepper.aim(behind.as_ref().unwrap_or(ahead).layer, schedule.meet);
        self.stepper.expected_bytes = schedule.array as usize;
        let back = behind
            .iter()
            .flat_map(|behind| (behind.layer..last).map(|layer| (layer, last - layer)));
        let done = (0..=ahead.layer).map(|layer| (layer, layer)).chain(back);
        self.traffic = done.map(|(layer, steps)| schedule.bytes(index, layer, steps)).sum();
    }

    /// Takes one step or a few, unless none is left. After a failure the pass is as it was, if its
    /// stepper is still sound.
    pub fn advance(&mut self) -> Result<bool> {
        let last = self.index.plan.len();
        if self.stepper.is_done() {
            if self.behind.is_some() || self.schedule.meet == last {
                return Ok(false);
            }
            self.stepper.trim();
            let behind = Counts::ones(self.schedule.format, last, 1, &self.control)?;
            let kept = self.ahead.compact(&self.control)?;
            self.behind = Some(behind.copied_to(std::mem::replace(&mut self.ahead, kept).buffer));
            self.stepper.aim(last, self.schedule.meet);
        }
        let is_behind = self.behind.is_some();
        let counts = self.behind.as_mut().unwrap_or(&mut self.ahead);
        let (from, read_outs) = (counts.layer, &self.index.read_outs);
        let next_read = read_outs.get(read_outs.partition_point(|read_out| read_out.layer <= from));
        let most =
            next_read.filter(|_| !is_behind).map_or(usize::MAX, |read_out| read_out.layer - from);
        let had_one_word = counts.words == 1;
        self.stepper.advance_by(counts, most)?;
        let steps = if is_behind { last - counts.layer } else { counts.layer };
        self.traffic += from.abs_diff(counts.layer) as f64
            * self.schedule.bytes(self.index, counts.layer, steps);
        if !is_behind
            && had_one_word
            && self.ahead.words > 1
            && let Some(schedule) = self.schedule.revised(self.index, self.ahead.layer)
        {
            self.schedule = schedule;
            self.set_out();
        }
        self.control.progress("counting", (self.traffic / self.schedule.traffic).min(1.0));
        Ok(true)
    }

    /// Takes the remaining steps, and gives the result for each value of the tally from 0 up, or
    /// the one result if the problem has no tally.
    pub fn finish(mut self) -> Result<Vec<BigUint>> {
        while self.advance()? {}
        if let Some(turn) = &self.index.turn {
            let Self { index, ahead, stepper, control, .. } = self;
            drop(stepper);
            let count = turn.product(index.layer(ahead.layer), &ahead, &control)?;
            return Ok(vec![match ahead.format.arithmetic {
                Arithmetic::Modulo(modulus) => count % modulus,
                Arithmetic::Exact | Arithmetic::UpperBound => count,
            }]);
        }
        let Some(behind) = &self.behind else {
            return Ok(self.read(self.index.read_outs.last().expect("the last layer is read")));
        };
        const PART: usize = 1 << 16;
        let part = |part: usize| {
            let ranks = part * PART..behind.len.min((part + 1) * PART);
            let mut products = Products::new(&self.ahead, behind);
            products.add(ranks.clone(), ranks);
            products.total()
        };
        Ok(vec![(0..behind.len.div_ceil(PART)).into_par_iter().map(part).sum()])
    }

    /// The results at the layer that the counts from the start have reached.
    pub(super) fn read(&self, read_out: &ReadOut) -> Vec<BigUint> {
        read_out.read(self.index, &self.ahead)
    }
}
