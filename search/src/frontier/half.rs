//! Half a pass, on a board that a half-turn maps to itself.
//!
//! The turn pairs the placements off. Take one of each pair: those that lie after the middle of the
//! scan, and those that cross the middle on one side of the board. The ways to lay these are
//! counted from the end, and the ways to lay the others are the same numbers, turned over. See
//! [`Turn`] for how the two are multiplied.

use super::diagram::Diagram;
use super::draft::{Draft, Meaning, Variable};
use super::layers::Layers;
use super::plan::Plan;
use super::step::Direction;
use super::turn::Turn;
use super::{Arithmetic, Index, Schedule, stack};
use crate::problem::{CellId, Symmetry};
use crate::{Control, Error, Problem, Result};

/// Half of a shorter pass takes less than the search for a symmetry and a join.
const LEAST_STATES: f64 = 1e7;

/// The half holds its own steps and layers. It is not made unless the budget has room for so many
/// copies of the problem, since a count that fits without it must still fit.
const LEAST_ROOM: u64 = 64;

/// The join may take so many diagram operations for each second of the whole pass: a few hundredths.
const WORK_A_SECOND: f64 = 3e5;

/// Before it is pruned, a join that pays is at most so many times wider than the layer that it starts
/// from. Tetrominoes reach 7. Pentominoes pass 15 at once, and their diagrams then grow tenfold.
const MOST_WIDENING: f64 = 12.0;

/// The most moves in a step of the join. It lays the tiles of several cells at once if they allow
/// no more, since each step copies a layer that is wider than any other.
const MOST_JOIN_MOVES: usize = 160;

/// The most ways to lay the placements that the turn maps to themselves.
const MOST_CENTRES: usize = 64;

/// The side of the board, in the order across the scan, whose crossing placements are laid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The low ranks.
    First,
    /// The high ranks.
    Last,
}

impl Index {
    /// The same index, with half a pass as well if the board allows one and it is quicker.
    pub(crate) fn with_half_turn(mut self, problem: &Problem, control: &Control) -> Result<Self> {
        if self.states() < LEAST_STATES.max(100.0 * problem.covers().items().len() as f64)
            || control.available() < LEAST_ROOM * problem.bytes()
        {
            return Ok(self);
        }
        let seconds = |index: &Index| Schedule::over(index, Arithmetic::Exact, u64::MAX).seconds();
        let mut quickest = seconds(&self);
        let work = (quickest * WORK_A_SECOND) as u64;
        for side in [Side::Last, Side::First] {
            match self.half(problem, side, Some(work), control) {
                Ok(Some(half)) if seconds(&half) < quickest => {
                    (quickest, self.half) = (seconds(&half), Some(Box::new(half)));
                }
                Ok(_) | Err(Error::Memory { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self)
    }

    /// The index of half a pass, if the board allows one. A `trial` is given up after so many
    /// operations, or once the join is too wide to pay.
    pub fn half(
        &self,
        problem: &Problem,
        side: Side,
        trial: Option<u64>,
        control: &Control,
    ) -> Result<Option<Self>> {
        let _memory = control.reserve(problem.bytes())?;
        let is_plain = problem.budgets().is_empty() && !self.plan.is_open && self.is_tileable();
        match (is_plain && problem.cell_count() > 0).then(|| half_turn(problem, self)).flatten() {
            Some(turn) => Join::new(problem, self, &turn, side).index(trial, control),
            None => Ok(None),
        }
    }
}

/// A symmetry that reverses both the scan and the order across it.
fn half_turn(problem: &Problem, index: &Index) -> Option<Symmetry> {
    let (order, last) = (index.order(), problem.cell_count() as u32 - 1);
    let reverses = |ranks: &[u32], symmetry: &Symmetry| {
        ranks.iter().zip(&symmetry.cells).all(|(rank, &image)| rank + ranks[image as usize] == last)
    };
    let positions = order.positions();
    // Twice the turn must bring each placement back, even where two cover the same cells.
    let is_involution = |Symmetry { placements, .. }: &Symmetry| {
        placements.iter().zip(0..).all(|(&image, one)| placements[image as usize] == one)
    };
    problem.symmetry_where(|one| {
        reverses(&positions, one) && reverses(&order.across, one) && is_involution(one)
    })
}

/// The steps that lay the placements across the middle, on one side.
///
/// As everywhere in a pass from the end, a cell's bit says that it is left to other tiles.
struct Join<'a> {
    problem: &'a Problem,
    whole: &'a Index,
    side: Side,
    /// The place where the second half of the scan starts.
    middle: u32,
    /// The placements to lay.
    crossing: Vec<&'a [CellId]>,
    /// The placements that are their own images, which neither half lays.
    central: Vec<&'a [CellId]>,
    /// For each cell, whether it is still in the state when the halves meet.
    is_shared: Vec<bool>,
    /// The cells before the middle that join the state, from the edge of the board inwards.
    cells: Vec<CellId>,
}

impl<'a> Join<'a> {
    fn new(problem: &'a Problem, whole: &'a Index, turn: &Symmetry, side: Side) -> Self {
        let (across, positions) = (&whole.order().across, whole.order().positions());
        let (len, covers) = (problem.cell_count(), problem.covers());
        let middle = len.div_ceil(2) as u32;
        let is_late =
            |cells: &[CellId]| cells.iter().all(|&cell| positions[cell as usize] >= middle);
        let centre = |placement: u32| {
            let ranks = covers[placement as usize].iter().map(|&cell| across[cell as usize]);
            (ranks.map(u64::from).sum::<u64>(), placement)
        };
        let (mut crossing, mut central) = (Vec::new(), Vec::new());
        let (mut is_ours, mut is_shared) = (vec![false; len], vec![false; len]);
        for ((cells, &image), placement) in covers.iter().zip(&turn.placements).zip(0..) {
            let mut marks = None;
            if image == placement {
                central.push(cells);
                marks = Some(&mut is_shared);
            } else if is_late(cells) {
                marks = Some(&mut is_ours);
            } else if !is_late(&covers[image as usize])
                && (centre(placement) > centre(image)) == (side == Side::Last)
            {
                crossing.push(cells);
                marks = Some(&mut is_ours);
            }
            if let Some(marks) = marks {
                cells.iter().for_each(|&cell| marks[cell as usize] = true);
            }
        }
        for cell in 0..len {
            // A late cell is in the state already, even if it can only be left to the other half.
            let image = turn.cells[cell] as usize;
            let is_left = |cell: usize| positions[cell] >= middle && !is_ours[cell];
            is_shared[cell] |= is_ours[cell] && is_ours[image] || is_left(cell) || is_left(image);
        }
        let joins = |&cell: &usize| positions[cell] < middle && (is_ours[cell] || is_shared[cell]);
        let mut cells: Vec<CellId> = (0..len).filter(joins).map(|cell| cell as CellId).collect();
        cells.sort_by_key(|&cell| across[cell as usize]);
        if side == Side::Last {
            cells.reverse();
        }
        Self { problem, whole, side, middle, crossing, central, is_shared, cells }
    }

    fn index(&self, trial: Option<u64>, control: &Control) -> Result<Option<Index>> {
        let (plan, from) = (&self.whole.plan, self.middle as usize);
        let (mut half, mut live) = plan.reversed(from, control)?;
        let first_join = half.len();
        let Some(centres) = disjoint_sets(&self.central, MOST_CENTRES) else { return Ok(None) };
        if !self.draft(&mut half, &mut live, control)? {
            return Ok(None);
        }
        let mut layers = Layers::new(control)?;
        for at in (from..=plan.len()).rev() {
            let id = layers.keep(self.whole.layer(at).clone())?;
            layers.ids.push(id);
        }
        let cell = |&(_, meaning): &Variable| match meaning {
            Meaning::Covered(cell) => cell,
            _ => unreachable!("the problem has no budgets"),
        };
        let cells: Vec<CellId> = live.iter().map(cell).collect();
        let taken: Vec<Vec<bool>> = centres
            .iter()
            .map(|centre| cells.iter().map(|cell| centre.contains(cell)).collect())
            .collect();
        let mut diagram = Diagram::new(control)?;
        let most_states = trial.map_or(f64::INFINITY, |_| MOST_WIDENING * self.whole.sizes()[from]);
        let is_done = stack::with_room(half.most_variables, || {
            diagram.within(trial.unwrap_or(u64::MAX), |diagram| {
                join_layers(&half, first_join, &taken, most_states, &mut layers, diagram)
            })
        })?;
        if !is_done || layers.ids.len() <= half.len() {
            return Ok(None);
        }
        let last = &layers.distinct[layers.ids[layers.ids.len() - 1]];
        let Some(turn) = Turn::new(self.side, last, &cells, &centres) else {
            return Ok(None);
        };
        let mut index = Index::assemble(half, layers, Vec::new(), control)?;
        index.turn = Some(turn);
        Ok(Some(index))
    }

    /// Appends the steps of the join. False if one would have too many moves.
    fn draft(&self, plan: &mut Plan, live: &mut Vec<Variable>, control: &Control) -> Result<bool> {
        // A placement is laid once the last of its cells has joined.
        let mut turns = vec![0; self.problem.cell_count()];
        self.cells.iter().zip(1..).for_each(|(&cell, turn)| turns[cell as usize] = turn);
        let turn_of = |cells: &[CellId]| cells.iter().map(|&cell| turns[cell as usize]).max();
        let mut last_use = turns.clone();
        for cells in &self.crossing {
            let turn = turn_of(cells).unwrap_or(0);
            cells
                .iter()
                .for_each(|&cell| last_use[cell as usize] = turn.max(last_use[cell as usize]));
        }
        let mut done = 0;
        while done < self.cells.len() {
            control.check()?;
            let sets = |end: usize, most| {
                let is_due =
                    |cells: &&[CellId]| (done + 1..=end).contains(&turn_of(cells).unwrap_or(0));
                disjoint_sets(&Vec::from_iter(self.crossing.iter().copied().filter(is_due)), most)
            };
            let mut end = done + 1;
            while end < self.cells.len()
                && self.stands_over(done, end)
                && sets(end + 1, MOST_JOIN_MOVES).is_some()
            {
                end += 1;
            }
            let Some(sets) = sets(end, 1 << 12) else { return Ok(false) };
            let born = &self.cells[done..end];
            let drafts = sets.iter().map(|covered| (self.laying(covered, born), None)).collect();
            let is_gone = |&(_, meaning): &Variable| {
                matches!(meaning, Meaning::Covered(cell)
                    if !self.is_shared[cell as usize] && last_use[cell as usize] <= end)
            };
            let all = live.iter().copied().chain(born.iter().map(|&cell| self.variable(cell)));
            let mut gone: Vec<Variable> = all.filter(is_gone).collect();
            gone.sort_unstable();
            plan.push(live, (drafts, control.reserve(0)?), &gone)?;
            done = end;
        }
        Ok(done > 0)
    }

    /// Whether the cell that joins at `next` lies in one line along the scan with those from
    /// `first` on. A step that spread across the scan would break up the runs.
    fn stands_over(&self, first: usize, next: usize) -> bool {
        let rank = |at: usize| self.whole.order().across[self.cells[at] as usize];
        rank(first).abs_diff(rank(next)) as usize == next - first
    }

    /// The move that covers the cells `covered`, and leaves the rest of `born` to other tiles.
    fn laying(&self, covered: &[CellId], born: &[CellId]) -> Draft {
        let older = covered.iter().filter(|cell| !born.contains(cell));
        let older = older.map(|&cell| (self.variable(cell), true, false));
        let born = born.iter().map(|cell| (self.variable(*cell), false, !covered.contains(cell)));
        older.chain(born).collect()
    }

    fn variable(&self, cell: CellId) -> Variable {
        (self.whole.order().across[cell as usize], Meaning::Covered(cell))
    }
}

/// Appends the layers of the steps from `first` on, without the states that lead to no last one.
/// It stops short of a layer of more than `most_states`.
fn join_layers(
    plan: &Plan,
    first: usize,
    centres: &[Vec<bool>],
    most_states: f64,
    layers: &mut Layers,
    diagram: &mut Diagram,
) -> Result<()> {
    for at in first..plan.len() {
        let image = |last: &_| diagram.image(last, plan.step(at), Direction::Forward);
        layers.extend([plan.kind(at), 0], image)?;
        if layers.distinct[layers.ids[at + 1]].size() > most_states {
            layers.ids.pop();
            return Ok(());
        }
    }
    let last = diagram.with_partners(&layers.distinct[layers.ids[plan.len()]], centres)?;
    layers.ids[plan.len()] = layers.keep(last)?;
    for at in (first + 1..plan.len()).rev() {
        let [layer, next] = [at, at + 1].map(|at| &layers.distinct[layers.ids[at]]);
        layers.ids[at] = layers.keep(diagram.leading_into(layer, plan.step(at), next)?)?;
    }
    Ok(())
}

/// The cells of each set of `placements` that do not overlap, the empty set first. `None` if there
/// are more than `most`.
fn disjoint_sets(placements: &[&[CellId]], most: usize) -> Option<Vec<Vec<CellId>>> {
    let mut sets = vec![Vec::new()];
    for cells in placements {
        for earlier in 0..sets.len() {
            if !cells.iter().any(|cell| sets[earlier].contains(cell)) {
                sets.push([&sets[earlier], *cells].concat());
            }
        }
        if sets.len() > most {
            return None;
        }
    }
    Some(sets)
}
