//! The schedule of a pass: where its halves meet, and the time and memory that this is expected to take.
//!
//! An exact pass may count from both ends. Each half then needs half as many bits, and the total
//! is the sum of their products.

use super::counts::{Arithmetic, Format};
use super::{Index, slide};
use crate::{Bytes, Control, Error, Result};

/// A count with fewer states than this is too short to plan.
const WORTH_PLANNING: f64 = 1e5;

/// How fast one thread writes counts.
const BYTES_PER_SECOND: f64 = 7e9;

/// How fast the system hands out new pages, set low so that a smaller schedule wins a near tie.
const FRESH_BYTES_PER_SECOND: f64 = 5e8;

/// The schedule of a pass, and what it is expected to take.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub(super) format: Format,
    /// The layer at which the halves meet. If it is the last, there is one half.
    pub(super) meet: usize,
    /// The expected bits of the count.
    bits: f64,
    /// The expected bytes of the array that the steps are taken in.
    pub(super) array: f64,
    /// Bytes of counts held at once. For an exact pass this is an estimate.
    pub memory: f64,
    /// Bytes of counts written.
    pub(super) traffic: f64,
    /// Whether it is for half a pass, over the index's half.
    pub(super) is_half: bool,
    /// The bytes that it was to stay within.
    budget: u64,
}

impl Schedule {
    /// The quickest schedule within `memory` bytes, or the smallest if none fits.
    pub fn new(index: &Index, arithmetic: Arithmetic, memory: u64) -> Self {
        let whole = Self::over(index, arithmetic, memory);
        // A half has more moves in a step, so a modulus may leave it too little room.
        let has_room = |half: &&Index| match arithmetic {
            Arithmetic::Modulo(modulus) => modulus <= u64::MAX / half.plan.most_moves as u64,
            Arithmetic::Exact | Arithmetic::UpperBound => true,
        };
        let half =
            index.half.as_deref().filter(has_room).map(|half| Self::over(half, arithmetic, memory));
        half.filter(|half| half.cost() < whole.cost()).unwrap_or(whole)
    }

    /// The index that it runs over, given the one that it was made for.
    pub(super) fn route<'a>(&self, index: &'a Index) -> &'a Index {
        index.half.as_deref().filter(|_| self.is_half).unwrap_or(index)
    }

    /// The same, over the steps of this very index.
    pub(super) fn over(index: &Index, arithmetic: Arithmetic, memory: u64) -> Self {
        let is_planned = arithmetic == Arithmetic::Exact && index.states() >= WORTH_PLANNING;
        let bits = if is_planned { index.estimated_bits() } else { 0.0 };
        Self::best(index, Format::new(arithmetic, index.plan.most_moves), bits, 1, memory)
    }

    /// A better schedule that fits, now that the counts from the start have outgrown one word at `layer`.
    /// That tells their growth better than the first guess did.
    pub(super) fn revised(&self, index: &Index, layer: usize) -> Option<Self> {
        let bits = 64.0 * index.plan.len() as f64 / layer as f64;
        let schedule = (self.bits > 0.0 && bits > self.bits)
            .then(|| Self::best(index, self.format, bits, layer, self.budget));
        schedule.filter(|schedule| schedule.memory <= self.budget as f64)
    }

    /// Among schedules that meet at `earliest` or later. With no `bits` there is one half.
    fn best(index: &Index, format: Format, bits: f64, earliest: usize, budget: u64) -> Self {
        let last = index.plan.len();
        let (array, memory, traffic, is_half) = (0.0, 0.0, 0.0, index.turn.is_some());
        let plain = Self { format, meet: last, bits, array, memory, traffic, is_half, budget };
        // For each layer, the traffic and the largest array on the way to it from one end.
        let way = |layers: &mut dyn Iterator<Item = usize>| -> Vec<(f64, f64)> {
            let running = |(sum, most): &mut (f64, f64), (steps, layer)| {
                let bytes = plain.bytes(index, layer, steps);
                *sum += bytes;
                // A forecast takes time, and is never above two layers.
                if 2.0 * bytes > *most {
                    *most = most.max(slide::forecast(index, layer, bytes));
                }
                Some((*sum, *most))
            };
            layers.enumerate().scan((0.0, 0.0), running).collect()
        };
        let (ahead, behind) = (way(&mut (0..=last)), way(&mut (0..=last).rev()));
        let schedule = |meet: usize| {
            let (first, second) = (ahead[meet], behind[last - meet]);
            let (kept, met) =
                (plain.bytes(index, meet, meet), plain.bytes(index, meet, last - meet));
            let array = first.1.max(second.1);
            let memory = array + if meet == last { 0.0 } else { kept };
            // Keeping a layer and multiplying by it costs about as much as a few steps.
            let traffic =
                first.0 + second.0 + kept * (2.0 + met / index.sizes()[meet].max(1.0) / 8.0);
            // A turn reads its layer twice, out of order, and its tables are slower still.
            let tables = index.turn.as_ref().map(|turn| turn.bytes);
            let (memory, traffic) = match tables {
                Some(tables) => (memory + tables, traffic + 2.0 * kept + 10.0 * tables),
                None => (memory, traffic),
            };
            Self { meet, array, memory, traffic, ..plain }
        };
        let can_meet = bits > 0.0 && index.plan.tally.is_none() && index.read_outs.len() == 1;
        // The bits are too rough a guess to risk uneven halves, so the choice is within about a row.
        let middle = (last / 2 - last / 25..=last / 2 + last / 25)
            .filter(|&meet| can_meet && meet >= earliest);
        let schedules = [last].into_iter().chain(middle).map(schedule);
        schedules
            .min_by(|a, b| a.cost().partial_cmp(&b.cost()).unwrap_or(std::cmp::Ordering::Equal))
            .unwrap_or(plain)
    }

    /// To fit the budget matters first, and then the time.
    fn cost(&self) -> (f64, f64) {
        (self.memory.max(self.budget as f64), self.seconds())
    }

    /// About how long the schedule takes on one thread of a current desktop processor.
    pub fn seconds(&self) -> f64 {
        self.traffic / BYTES_PER_SECOND + self.memory / FRESH_BYTES_PER_SECOND
    }

    /// Fails with the size needed unless the schedule fits what is left of the budget.
    pub fn check_memory(&self, control: &Control) -> Result<()> {
        if self.memory <= control.available() as f64 {
            return Ok(());
        }
        let needed = (self.memory as u64).saturating_add(control.budget() - control.available());
        Err(Error::Memory { needed: Bytes(needed), budget: Bytes(control.budget()) })
    }

    /// The expected size of a layer that is reached after this many steps.
    pub(super) fn bytes(&self, index: &Index, layer: usize, steps: usize) -> f64 {
        let words =
            self.format.words_for(self.bits * steps as f64 / index.plan.len().max(1) as f64);
        index.sizes()[layer] * words * self.format.word_bytes as f64
    }
}
