//! The backward pass: work that needs the sums of every layer, from the last back to the first.

use std::ops::Range;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::counts::{Arithmetic, Counts, Format};
use super::evaluate::{Evaluator, Values};
use super::links::Links;
use super::products::Products;
use super::stage::Class;
use super::step::{Direction, State};
use super::stepper::Stepper;
use super::{Index, Schedule};
use crate::Semiring;
use crate::problem::PlacementId;
use crate::{Control, Error, Reservation, Result};

/// Shown each layer's number and its sums from the start.
type Visit<'a, L> = &'a mut dyn FnMut(usize, &L) -> Result<()>;

impl Index {
    /// `how_many` tilings, or none if there is none. `below` is asked once for each, and a number
    /// below its argument is the tiling's rank.
    pub fn sample(
        &self,
        below: &mut dyn FnMut(&BigUint) -> BigUint,
        how_many: usize,
        control: &Control,
    ) -> Result<Vec<Vec<PlacementId>>> {
        let mut walks = Walks::new(self, how_many, control)?;
        self.revisit_counts(control, &mut |at, counts| {
            if at == self.plan.len() {
                return walks.start(|| below(&counts.get(0)));
            }
            walks.step_back(at, |rank, _, state| {
                let ways = counts.get(state);
                let is_within = *rank < ways;
                if !is_within {
                    *rank -= ways;
                }
                is_within
            })
        })?;
        Ok(walks.tilings())
    }

    /// The number of tilings, and for each placement the number that hold it.
    pub fn occurrences(&self, control: &Control) -> Result<(BigUint, Vec<BigUint>)> {
        let mut memory =
            control.reserve((size_of::<BigUint>() * self.plan.placement_count) as u64)?;
        let (mut total, mut holding) =
            (BigUint::ZERO, vec![BigUint::ZERO; self.plan.placement_count]);
        let last = self.plan.len();
        let mut stepper = Stepper::new(self, last, 0, control);
        let mut behind = Counts::ones(self.exact(), last, 1, control)?;
        self.revisit_counts(control, &mut |at, ahead| {
            if at == last {
                total = ahead.get(0);
                return memory.grow(total.bits() / 8 * self.plan.placement_count as u64);
            }
            let through = |_, links: &Links| {
                let mut products = Products::new(ahead, &behind);
                links.for_each_run(|from, to| products.add(from, to));
                products.total()
            };
            for (placement, ways) in self.each_placing_move(at, control, through)? {
                holding[placement as usize] += ways;
            }
            stepper.advance(&mut behind)
        })?;
        Ok((total, holding))
    }

    fn exact(&self) -> Format {
        Format::new(Arithmetic::Exact, self.plan.most_moves)
    }

    /// What `work` makes of the links of each move of a step that places a tile.
    fn each_placing_move<R: Send>(
        &self,
        at: usize,
        control: &Control,
        work: impl Fn(PlacementId, &Links) -> R + Sync,
    ) -> Result<Vec<(PlacementId, R)>> {
        let (step, layers) = (self.plan.step(at), [self.layer(at), self.layer(at + 1)]);
        let one = |(changes, &placement): (_, &Option<PlacementId>)| {
            let (placement, moves) = (placement?, std::slice::from_ref(changes));
            let links = Links::new(layers, step, moves, Direction::Forward, control);
            Some(links.map(|links| (placement, work(placement, &links))))
        };
        step.moves.par_iter().zip(self.plan.placements(at)).filter_map(one).collect()
    }

    fn revisit_counts(&self, control: &Control, visit: Visit<Counts>) -> Result<()> {
        if self.plan.tally.is_some() {
            return Err(Error::input("tilings cannot be drawn from a problem with a tally"));
        }
        if !self.is_tileable() {
            return Ok(());
        }
        Schedule::new(self, Arithmetic::Exact, control.available()).check_memory(control)?;
        let advance = |first: &Counts, goal: usize, keeps_all: bool| {
            let (mut kept, mut counts) = (Vec::new(), first.compact(control)?);
            let mut stepper = Stepper::new(self, first.layer, goal, control);
            while !stepper.is_done() {
                stepper.advance(&mut counts)?;
                if keeps_all || stepper.is_done() {
                    kept.push(counts.compact(control)?);
                }
            }
            Ok(kept)
        };
        let state_bytes = 8.0 * self.exact().words_for(1.1 * self.estimated_bits());
        let first = Counts::ones(self.exact(), 0, 1, control)?;
        Revisit { index: self, state_bytes, advance: &advance, control }.all(&first, visit)
    }
}

impl Evaluator<'_> {
    /// `how_many` tilings, each steered by what `start` makes of the total, from its last
    /// step back. At each it is offered the ways to its state, as a class and the sum before it,
    /// until `takes` accepts one. A value holds about `value_bytes`.
    pub fn walk_back<S: Semiring, W>(
        &self,
        (semiring, value_bytes): (&S, f64),
        how_many: usize,
        control: &Control,
        mut start: impl FnMut(&S::Value) -> W,
        takes: impl Fn(&mut W, Class, &S::Value) -> bool,
    ) -> Result<Vec<Vec<PlacementId>>> {
        let mut walks = Walks::new(self.index, how_many, control)?;
        self.revisit(semiring, value_bytes, control, &mut |at, values| {
            if at == self.index.plan.len() {
                return walks.start(|| start(&values.items[0]));
            }
            let classes: Vec<Class> = self.classes_of(at).collect();
            walks.step_back(at, |walk, way, state| takes(walk, classes[way], &values.items[state]))
        })?;
        Ok(walks.tilings())
    }

    /// The total. `found` gets each placement, perhaps several times, with what `add` has made of
    /// the total, the sums up to the states where it is laid, and those from the states after it.
    pub fn through_placements<S: Semiring, R: Default + Send>(
        &self,
        (semiring, value_bytes): (&S, f64),
        control: &Control,
        add: impl Fn(&mut R, PlacementId, [&S::Value; 3]) + Sync,
        mut found: impl FnMut(PlacementId, R),
    ) -> Result<S::Value> {
        let (last, backward) = (self.index.plan.len(), self.reversed(control)?);
        let mut behind = Values::filled(semiring.one(), last, 1, control)?;
        let mut total = semiring.zero();
        self.revisit(semiring, value_bytes, control, &mut |at, ahead| {
            if at == last {
                total = ahead.items[0].clone();
                return Ok(());
            }
            let through = |placement, links: &Links| {
                let mut sum = R::default();
                links.for_each_run(|from, to| {
                    let pairs = ahead.items[from].iter().zip(&behind.items[to]);
                    pairs.for_each(|(before, after)| {
                        add(&mut sum, placement, [&total, before, after])
                    });
                });
                sum
            };
            let sums = self.index.each_placing_move(at, control, through)?;
            sums.into_iter().for_each(|(placement, sum)| found(placement, sum));
            behind = backward.carry(semiring, &behind, at, &control.clone().with_observer(None))?;
            Ok(())
        })?;
        Ok(total)
    }

    fn revisit<S: Semiring>(
        &self,
        semiring: &S,
        state_bytes: f64,
        control: &Control,
        visit: Visit<Values<S::Value>>,
    ) -> Result<()> {
        if !self.index.is_tileable() {
            return Ok(());
        }
        let advance = |first: &Values<S::Value>, goal: usize, keeps_all: bool| {
            let mut kept = Vec::new();
            for layer in if keeps_all { first.layer + 1 } else { goal }..=goal {
                kept.push(self.carry(semiring, kept.last().unwrap_or(first), layer, control)?);
            }
            Ok(kept)
        };
        let first = Values::filled(semiring.one(), 0, 1, control)?;
        Revisit { index: self.index, state_bytes, advance: &advance, control }.all(&first, visit)
    }
}

/// The layers after one up to a goal: all of them, or only the goal.
type Advance<'a, L> = &'a dyn Fn(&L, usize, bool) -> Result<Vec<L>>;

/// Shows the layers from the last to the first, making some of them again if not all fit.
struct Revisit<'a, L> {
    index: &'a Index,
    state_bytes: f64,
    advance: Advance<'a, L>,
    control: &'a Control,
}

impl<L> Revisit<'_, L> {
    /// What a layer takes apart from its states.
    const LAYER_BYTES: f64 = 200.0;

    fn all(&self, first: &L, visit: Visit<L>) -> Result<()> {
        self.stretch(first, 0..self.index.plan.len() + 1, visit)
    }

    /// Keeps `layers` if they fit. Otherwise it keeps the middle one, and makes the first half later.
    fn stretch(&self, first: &L, layers: Range<usize>, visit: Visit<L>) -> Result<()> {
        let (index, Range { start, end }) = (self.index, layers);
        let later = &index.sizes()[start + 1..end];
        // The passes here and in `visit` hold up to two layers each.
        let needed = (later.iter().sum::<f64>() + 4.0 * index.widest()) * self.state_bytes;
        let overhead = later.len() as f64 * Self::LAYER_BYTES;
        if later.len() > 1 && needed + overhead > 0.7 * self.control.available() as f64 {
            let middle = start.midpoint(end);
            self.stretch(&(self.advance)(first, middle, false)?[0], middle..end, visit)?;
            return self.stretch(first, start..middle, visit);
        }
        let _memory = self.control.reserve(overhead as u64)?;
        let mut kept = (self.advance)(first, end - 1, true)?;
        while let Some(layer) = kept.pop() {
            let at = start + 1 + kept.len();
            self.control.progress("retracing", 1.0 - at as f64 / index.plan.len() as f64);
            visit(at, &layer)?;
        }
        visit(start, first)
    }
}

/// Tilings that are being made from the last step back.
struct Walks<'a, W> {
    index: &'a Index,
    how_many: usize,
    /// Each with its state, what steers it, and its placements so far.
    walks: Vec<(State, W, Vec<PlacementId>)>,
    memory: Reservation,
    control: &'a Control,
}

impl<'a, W> Walks<'a, W> {
    fn new(index: &'a Index, how_many: usize, control: &'a Control) -> Result<Self> {
        Ok(Self { index, how_many, walks: Vec::new(), memory: control.reserve(0)?, control })
    }

    fn start(&mut self, mut steering: impl FnMut() -> W) -> Result<()> {
        let each = 200 + 4 * self.index.plan.len() as u64;
        self.memory.resize(each.saturating_mul(self.how_many as u64))?;
        for _ in 0..self.how_many {
            self.control.check()?;
            self.walks.push((State::new(), steering(), Vec::new()));
        }
        Ok(())
    }

    /// Takes each walk back to layer `at` by the first way that `takes` accepts. It is shown the
    /// move's place in the step, and the rank of the state before it.
    fn step_back(&mut self, at: usize, takes: impl Fn(&mut W, usize, usize) -> bool) -> Result<()> {
        let (plan, layer) = (&self.index.plan, self.index.layer(at));
        let lens = layer.lens();
        for (state, steering, tiling) in &mut self.walks {
            self.control.check()?;
            let mut ways = plan.step(at).successors(state, Direction::Backward).into_iter();
            let is_taken = |(way, before): &(usize, State)| {
                layer.rank(&lens, before).is_some_and(|rank| takes(steering, *way, rank))
            };
            let (way, before) = ways.find(is_taken).expect("the ways make up the sum");
            tiling.extend(plan.placements(at)[way]);
            *state = before;
        }
        Ok(())
    }

    fn tilings(self) -> Vec<Vec<PlacementId>> {
        self.walks.into_iter().map(|(_, _, tiling)| tiling).collect()
    }
}
