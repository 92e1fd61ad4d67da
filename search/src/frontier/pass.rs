//! One pass over all layers, a step at a time, so that it can be saved and resumed.
//!
//! An exact pass may count from both ends and meet in the middle. Each half then needs half as
//! many bits, and the total is the sum of their products.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::Index;
use super::counts::{Arithmetic, Counts, Format, Products};
use super::index::ReadOut;
use super::stepper::Stepper;
use crate::{Bytes, Control, Error, Result};

/// A count with fewer states than this is too short to plan.
const WORTH_PLANNING: f64 = 1e5;

/// How fast one thread writes counts.
const BYTES_PER_SECOND: f64 = 7e9;

/// How fast the system hands out new pages, set low so that a smaller route wins a near tie.
const FRESH_BYTES_PER_SECOND: f64 = 5e8;

/// The route of a pass, and what it is expected to take.
#[derive(Clone, Debug)]
pub struct Route {
    pub(super) format: Format,
    /// The layer at which the halves meet. If it is the last, there is one half.
    pub(super) meet: usize,
    /// The expected bits of the count.
    bits: f64,
    /// The expected bytes of the largest layer.
    largest: f64,
    /// Bytes of counts held at once. For an exact pass this is an estimate.
    pub memory: f64,
    /// Bytes of counts written.
    traffic: f64,
}

impl Route {
    /// The quickest route within `memory` bytes, or the smallest if none fits.
    pub fn new(index: &Index, arithmetic: Arithmetic, memory: u64) -> Self {
        let (format, last) = (Format::new(arithmetic, index.plan.most_moves), index.plan.len());
        let is_planned = arithmetic == Arithmetic::Exact && index.states() >= WORTH_PLANNING;
        let bits = if is_planned { index.estimated_bits() } else { 0.0 };
        let plain = Self { format, meet: last, bits, largest: 0.0, memory: 0.0, traffic: 0.0 };
        // For each layer, the traffic and the largest layer on the way to it from one end.
        let way = |layers: &mut dyn Iterator<Item = usize>| -> Vec<(f64, f64)> {
            let sizes = layers.enumerate().map(|(steps, layer)| plain.bytes(index, layer, steps));
            let running = |(sum, most): &mut (f64, f64), bytes| {
                (*sum, *most) = (*sum + bytes, most.max(bytes));
                Some((*sum, *most))
            };
            sizes.scan((0.0, 0.0), running).collect()
        };
        let (ahead, behind) = (way(&mut (0..=last)), way(&mut (0..=last).rev()));
        let route = |meet: usize| {
            let (first, second) = (ahead[meet], behind[last - meet]);
            let (kept, met) =
                (plain.bytes(index, meet, meet), plain.bytes(index, meet, last - meet));
            let largest = first.1.max(second.1);
            let memory = 2.0 * largest + if meet == last { 0.0 } else { kept };
            // Keeping a layer and multiplying by it costs about as much as a few steps.
            let traffic =
                first.0 + second.0 + kept * (2.0 + met / index.sizes()[meet].max(1.0) / 8.0);
            Self { meet, largest, memory, traffic, ..plain }
        };
        let can_meet = is_planned && index.plan.tally.is_none() && index.read_outs.len() == 1;
        // The bits are too rough a guess to risk uneven halves, so the choice is within about a row.
        let middle =
            (last / 2 - last / 25..=last / 2 + last / 25).filter(|&meet| can_meet && meet > 0);
        let routes = [last].into_iter().chain(middle).map(route);
        let cost = |route: &Self| (route.memory.max(memory as f64), route.seconds());
        routes
            .min_by(|a, b| cost(a).partial_cmp(&cost(b)).unwrap_or(std::cmp::Ordering::Equal))
            .unwrap_or(plain)
    }

    /// About how long the route takes on one thread of a current desktop processor.
    pub fn seconds(&self) -> f64 {
        self.traffic / BYTES_PER_SECOND + self.memory / FRESH_BYTES_PER_SECOND
    }

    /// Fails with the size needed unless the route fits what is left of the budget.
    pub fn check_memory(&self, control: &Control) -> Result<()> {
        if self.memory <= control.available() as f64 {
            return Ok(());
        }
        let needed = (self.memory as u64).saturating_add(control.budget() - control.available());
        Err(Error::Memory { needed: Bytes(needed), budget: Bytes(control.budget()) })
    }

    /// The expected size of a layer that is reached after this many steps.
    fn bytes(&self, index: &Index, layer: usize, steps: usize) -> f64 {
        let words =
            self.format.words_for(self.bits * steps as f64 / index.plan.len().max(1) as f64);
        index.sizes()[layer] * words * self.format.word_bytes as f64
    }
}

/// A pass in progress.
pub struct Pass<'a> {
    pub(super) index: &'a Index,
    pub(super) route: Route,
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
    pub fn new(index: &'a Index, route: Route, control: &Control) -> Result<Self> {
        let ahead = Counts::ones(route.format, 0, 1, control)?;
        Ok(Self::resume(index, route, ahead, None, control))
    }

    pub(super) fn resume(
        index: &'a Index,
        route: Route,
        ahead: Counts,
        behind: Option<Counts>,
        control: &Control,
    ) -> Self {
        let (last, from) = (index.plan.len(), behind.as_ref().unwrap_or(&ahead).layer);
        let mut stepper = Stepper::new(index, from, route.meet, control);
        stepper.expected_bytes = route.largest as usize;
        let back = behind
            .iter()
            .flat_map(|behind| (behind.layer..last).map(|layer| (layer, last - layer)));
        let done = (0..=ahead.layer).map(|layer| (layer, layer)).chain(back);
        let traffic = done.map(|(layer, steps)| route.bytes(index, layer, steps)).sum();
        Self { index, route, ahead, behind, stepper, traffic, control: control.clone() }
    }

    /// Takes one step or a few, unless none is left. After a failure the pass is as it was.
    pub fn advance(&mut self) -> Result<bool> {
        let last = self.index.plan.len();
        if self.stepper.is_done() {
            if self.behind.is_some() || self.route.meet == last {
                return Ok(false);
            }
            let behind = Counts::ones(self.route.format, last, 1, &self.control)?;
            let kept = self.ahead.compact(&self.control)?;
            self.behind = Some(behind.copied_to(std::mem::replace(&mut self.ahead, kept).buffer));
            self.stepper.aim(last, self.route.meet);
        }
        let is_behind = self.behind.is_some();
        let counts = self.behind.as_mut().unwrap_or(&mut self.ahead);
        let (from, read_outs) = (counts.layer, &self.index.read_outs);
        let next_read = read_outs.get(read_outs.partition_point(|read_out| read_out.layer <= from));
        let most =
            next_read.filter(|_| !is_behind).map_or(usize::MAX, |read_out| read_out.layer - from);
        self.stepper.leap(counts, most)?;
        let steps = if is_behind { last - counts.layer } else { counts.layer };
        self.traffic +=
            from.abs_diff(counts.layer) as f64 * self.route.bytes(self.index, counts.layer, steps);
        self.control.progress("counting", (self.traffic / self.route.traffic).min(1.0));
        Ok(true)
    }

    /// Takes the remaining steps, and gives the result for each value of the tally from 0 up, or
    /// the one result if the problem has no tally.
    pub fn finish(mut self) -> Result<Vec<BigUint>> {
        while self.advance()? {}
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
        let layer = self.index.layer(read_out.layer);
        let (lens, mut results) = (layer.lens(), vec![BigUint::ZERO]);
        for &(tally, ref state) in &read_out.states {
            results.resize(results.len().max(tally as usize + 1), BigUint::ZERO);
            results[tally as usize] +=
                self.ahead.get(layer.rank(&lens, state).expect("it is live"));
        }
        if let Arithmetic::Modulo(modulus) = self.route.format.arithmetic {
            results.iter_mut().for_each(|result| *result %= modulus);
        }
        results
    }
}
