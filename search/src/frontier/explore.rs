//! The forward pass alone: every state that placements can reach, whether or not it leads anywhere.

use std::ops::Range;

use num_bigint::BigUint;

use super::cursor::{Cursor, Statistics};
use super::diagram::Diagram;
use super::draft::Meaning;
use super::layer::{BLANK, EMPTY, Layer};
use super::plan::Plan;
use super::relation::Relation;
use super::stack;
use super::step::{Change, Direction, Move, State, Step};
use crate::order::Order;
use crate::problem::PlacementId;
use crate::{Control, Problem, Reservation, Result};

/// Nodes that are no longer used are dropped once the diagram has grown by this factor.
const GROWTH: usize = 8;

/// A diagram smaller than this grows from here, since it stays in cache anyway.
const FEW_NODES: usize = 1 << 10;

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
    stack::with_room(plan.most_variables, || follow(&plan, weights, control))
}

fn follow(plan: &Plan, weights: &[i32], control: &Control) -> Result<Exploration> {
    let weight = |cell: u32| weights.get(cell as usize).copied().map_or(0, i64::from);
    let (meanings, births, _memory) = plan.all_variables(control)?;
    let weigh = |meaning| if let Meaning::Covered(cell) = meaning { weight(cell) } else { 0 };
    let weights: Vec<i64> = meanings.into_iter().map(weigh).collect();
    // Only the first layer of each stretch is kept.
    let stretch = plan.len().isqrt().max(1);
    let (mut firsts, mut kept) = (Vec::new(), control.reserve(0)?);
    let (mut layer, mut live, mut seen) = (Layer::leaf(BLANK), Vec::new(), Statistics::blank());
    // Every state covers the cells that the scan has passed.
    let (mut step, mut passed, mut passed_weight) = (0, 0, 0);
    while step < plan.len() {
        control.progress("exploring", step as f64 / plan.len() as f64);
        let mut cursor = Cursor::new(&layer, &live, &weights, control)?;
        let most_nodes = GROWTH * cursor.nodes().max(FEW_NODES);
        if step % stretch == 0 {
            kept.grow(layer.bytes())?;
            firsts.push((step..plan.len().min(step + stretch), layer));
        }
        let end = plan.len().min((step + 1).next_multiple_of(stretch));
        while step < end && cursor.nodes() <= most_nodes {
            cursor.apply(&renumbered(plan.step(step), &births[step], &mut live, control)?)?;
            if plan.layer_after[passed] == step {
                passed_weight += weight(plan.order.cells[passed]);
                passed += 1;
            }
            seen.include(&cursor.statistics()?, passed_weight);
            step += 1;
        }
        layer = cursor.close(&live)?;
    }
    let end = layer.first(live.len());
    let tiling = end.map(|end| trace(end, &firsts, plan, control)).transpose()?;
    Ok(Exploration { states: seen.count, balance: (seen.least, seen.most), tiling })
}

/// The moves of `step` on variables that keep their numbers from step to step. `live` holds those
/// numbers for the layer before, and then for the layer after.
fn renumbered(
    step: &Step,
    born: &[u32],
    live: &mut Vec<u32>,
    control: &Control,
) -> Result<Relation> {
    step.add_born(live, born.iter().copied());
    let change = |&change: &Change| Change { var: live[change.var as usize], ..change };
    let moves: Vec<Move> = step.moves.iter().map(|old| old.iter().map(change).collect()).collect();
    step.remove_gone(live);
    Relation::new(&moves, Direction::Forward, control)
}

/// The states that lead to `goal`, before each of `steps`, from the last step back.
fn leading_to(
    goal: &Layer,
    steps: Range<usize>,
    plan: &Plan,
    diagram: &mut Diagram,
    control: &Control,
) -> Result<(Vec<Layer>, Reservation)> {
    let (mut layers, mut memory) = (Vec::<Layer>::new(), control.reserve(0)?);
    for step in steps.rev() {
        let layer =
            diagram.image(layers.last().unwrap_or(goal), plan.step(step), Direction::Backward)?;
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
    control: &Control,
) -> Result<Vec<PlacementId>> {
    let (mut diagram, mut stretches) = (Diagram::new(control)?, Vec::new());
    for (steps, first) in firsts.iter().rev() {
        let goal = diagram.with_states(&Layer::leaf(EMPTY), &[end])?;
        let (mut leading, _memory) = leading_to(&goal, steps.clone(), plan, &mut diagram, control)?;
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::testing::problem;

    /// The states and their range of weights, by listing them one by one.
    fn listed(plan: &Plan, weights: &[i32]) -> (BigUint, (i64, i64)) {
        let (mut layer, mut meanings) = (BTreeSet::from([State::new()]), Vec::new());
        let (mut count, mut found) = (1, BTreeSet::from([0]));
        for at in 0..plan.len() {
            let next = |state: &State| plan.step(at).successors(state, Direction::Forward);
            layer = layer.iter().flat_map(next).map(|(_, state)| state).collect();
            plan.advance_meanings(at, &mut meanings);
            let passed = plan.order.cells.iter().zip(&plan.layer_after);
            let passed = passed.filter(|&(_, &step)| step <= at).map(|(&cell, _)| cell);
            for state in &layer {
                let ahead = meanings.iter().zip(state).filter_map(|pair| match pair {
                    (&Meaning::Covered(cell), true) => Some(cell),
                    _ => None,
                });
                let cells = passed.clone().chain(ahead);
                found.insert(cells.map(|cell| i64::from(weights[cell as usize])).sum());
            }
            count += layer.len();
        }
        (count.into(), (*found.first().unwrap(), *found.last().unwrap()))
    }

    #[test]
    fn the_cursor_sees_what_a_list_of_the_states_holds_in_every_order() {
        let control = Control::new(1 << 30);
        for (board, tiles) in [
            ("mutilated:8", "domino"),
            ("torus:4x5", "domino"),
            ("5x6", "trominoes"),
            ("5x5", "monomino=1,L3=0..8"),
            ("4x5", "L4=2,tetrominoes"),
            ("2x3x3", "L3"),
            ("6x6", "T4"),
        ] {
            let problem = problem(board, tiles);
            let weights: Vec<i32> =
                (0..problem.cell_count() as i32).map(|at| at * at % 23 - 11).collect();
            for (_, mut order) in Order::ranked(&problem, &control).unwrap() {
                for _ in ["forwards", "backwards"] {
                    let found = explore(&problem, &order, &weights, &control).unwrap();
                    let plan = Plan::new(&problem, order.clone(), &control).unwrap();
                    assert_eq!((found.states, found.balance), listed(&plan, &weights), "{board}");
                    order.cells.reverse();
                }
            }
        }
    }

    #[test]
    fn dropping_unused_nodes_loses_no_state() {
        let (problem, control) = (problem("6x8", "hexominoes"), Control::new(1 << 30));
        let plan =
            Plan::new(&problem, Order::cheapest(&problem, &control).unwrap(), &control).unwrap();
        let (mut diagram, mut layer) = (Diagram::new(&control).unwrap(), Layer::leaf(BLANK));
        let (mut states, mut most_nodes) = (1, 0);
        for at in 0..plan.len() {
            layer = diagram.image(&layer, plan.step(at), Direction::Forward).unwrap();
            (states, most_nodes) =
                (states + layer.size() as u64, most_nodes.max(diagram.nodes.len()));
        }
        assert!(most_nodes > GROWTH * FEW_NODES);
        assert_eq!(explore(&problem, &plan.order, &[], &control).unwrap().states, states.into());
    }
}
