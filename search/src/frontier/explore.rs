//! The forward pass alone: every state that placements can reach, whether or not it leads anywhere.

use std::ops::Range;

use num_bigint::BigUint;

use super::diagram::Diagram;
use super::layer::{self, BLANK, EMPTY, LEAVES, Layer};
use super::plan::{Meaning, Plan};
use super::step::{Direction, State};
use crate::order::Order;
use crate::problem::PlacementId;
use crate::{Control, Problem, Reservation, Result};

/// What an exhaustive forward search saw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exploration {
    /// The states visited, summed over the layers.
    pub states: BigUint,
    /// The least and the greatest total weight of the covered cells of any of them.
    pub balance: (i64, i64),
    /// A tiling, if there is one.
    pub tiling: Option<Vec<PlacementId>>,
}

/// Visits every reachable state. `weights` has a number for each cell, or is empty. The weights
/// are only observed: the search never reads them.
pub fn explore(
    problem: &Problem,
    order: &Order,
    weights: &[i32],
    control: &Control,
) -> Result<Exploration> {
    let plan = Plan::new(problem, order.clone(), control)?;
    let mut diagram = Diagram::new(control)?;
    let mut census = Census::new(&plan, weights);
    // Only the first layer of each stretch is kept.
    let stretch = plan.len().isqrt().max(1);
    let (mut firsts, mut kept) = (Vec::new(), control.reserve(0)?);
    let (mut last, mut unseen) = (Layer::leaf(BLANK), (Vec::new(), control.reserve(0)?));
    for start in (0..plan.len()).step_by(stretch) {
        control.progress("exploring", start as f64 / plan.len() as f64);
        let steps = start..plan.len().min(start + stretch);
        let made =
            || images(&last, steps.clone(), Direction::Forward, &plan, &mut diagram, control);
        let made = rayon::join(made, || census.take(&unseen.0)).0;
        unseen = made?;
        kept.grow(last.bytes())?;
        firsts.push((steps, std::mem::replace(&mut last, unseen.0[unseen.0.len() - 1].clone())));
    }
    census.take(&unseen.0);
    drop(unseen);
    let end = last.first(census.meanings.len());
    let tiling = end.map(|end| trace(end, &firsts, &plan, &mut diagram, control)).transpose()?;
    Ok(Exploration { states: census.states, balance: census.balance, tiling })
}

/// The layer after each of `steps`.
fn images(
    from: &Layer,
    steps: impl Iterator<Item = usize>,
    direction: Direction,
    plan: &Plan,
    diagram: &mut Diagram,
    control: &Control,
) -> Result<(Vec<Layer>, Reservation)> {
    let (mut layers, mut memory) = (Vec::<Layer>::new(), control.reserve(0)?);
    for step in steps {
        let layer = diagram.image(layers.last().unwrap_or(from), plan.step(step), direction)?;
        memory.grow(layer.bytes())?;
        layers.push(layer);
    }
    Ok((layers, memory))
}

/// The placements of a way to `end`. Few states lead to one state within a stretch, so searching
/// back from it is far cheaper than making the stretch's layers again.
fn trace(
    mut end: State,
    firsts: &[(Range<usize>, Layer)],
    plan: &Plan,
    diagram: &mut Diagram,
    control: &Control,
) -> Result<Vec<PlacementId>> {
    let mut stretches = Vec::new();
    for (steps, first) in firsts.iter().rev() {
        let goal = diagram.with_states(&Layer::leaf(EMPTY), &[end])?;
        let (mut leading, _memory) =
            images(&goal, steps.clone().rev(), Direction::Backward, plan, diagram, control)?;
        let width = plan.step(steps.start).variables(Direction::Forward)[0].len();
        let starts = diagram.common(&leading.pop().expect("a stretch has a step"), first, width)?;
        end = starts.first(width).expect("the goal was reached");
        let (mut state, mut placed) = (end.clone(), Vec::new());
        for (step, layer) in steps.clone().zip(leading.iter().rev().chain([&goal])) {
            let mut ways = plan.step(step).successors(&state, Direction::Forward).into_iter();
            let (index, next) =
                ways.find(|(_, next)| layer.contains(next)).expect("it leads to the goal");
            placed.extend(plan.placements(step)[index]);
            state = next;
        }
        stretches.push(placed);
    }
    Ok(stretches.into_iter().rev().flatten().collect())
}

/// Counts and weighs the layers in turn.
struct Census<'a> {
    plan: &'a Plan,
    weights: &'a [i32],
    layer: usize,
    meanings: Vec<Meaning>,
    /// The cells that the scan has passed, which every state covers, and their weight.
    passed: (usize, i64),
    states: BigUint,
    balance: (i64, i64),
}

impl<'a> Census<'a> {
    fn new(plan: &'a Plan, weights: &'a [i32]) -> Self {
        let (meanings, states) = (Vec::new(), 1u32.into());
        Self { plan, weights, layer: 0, meanings, passed: (0, 0), states, balance: (0, 0) }
    }

    fn take(&mut self, layers: &[Layer]) {
        let weight = |cell: u32| self.weights.get(cell as usize).copied().map_or(0, i64::from);
        for layer in layers {
            self.plan.advance_meanings(self.layer, &mut self.meanings);
            if self.plan.layer_after[self.passed.0] == self.layer {
                self.passed = (
                    self.passed.0 + 1,
                    self.passed.1 + weight(self.plan.order.cells[self.passed.0]),
                );
            }
            self.layer += 1;
            if layer.root == EMPTY {
                continue;
            }
            self.states += exact_size(layer, self.meanings.len());
            let none = (i64::MAX / 2, i64::MIN / 2);
            let extremes = layer::fold(&layer.nodes, [none, (0, 0)], |var, clear, set| {
                let more = if let Meaning::Covered(cell) = self.meanings[var as usize] {
                    weight(cell)
                } else {
                    0
                };
                (clear.0.min(set.0 + more), clear.1.max(set.1 + more))
            });
            let (least, most) = extremes[layer.root as usize];
            self.balance = (
                self.balance.0.min(least + self.passed.1),
                self.balance.1.max(most + self.passed.1),
            );
        }
    }
}

/// The number of states in a layer of `width` variables, 64 bits at a time.
fn exact_size(layer: &Layer, width: usize) -> BigUint {
    let (mut size, mut carries) = (BigUint::ZERO, vec![false; layer.nodes.len()]);
    let mut words = vec![0u64; layer.nodes.len()];
    for word in 0..=width / 64 {
        words[BLANK as usize] = u64::from(word == 0);
        for (at, node) in layer.nodes.iter().enumerate().skip(LEAVES.len()) {
            let [clear, set] = node.halves.map(|half| words[half as usize]);
            (words[at], carries[at]) = clear.carrying_add(set, carries[at]);
        }
        size += BigUint::from(words[layer.root as usize]) << (64 * word);
    }
    size
}
