//! Looks for one tiling by local repair, to guide a listing that is stuck.
//!
//! On a wide board, backtracking learns of a bad tile a whole row later, and must try everything in
//! between before it takes that tile back. Repair instead forces a tile onto an uncovered cell and
//! lifts whatever is in its way. A cell grows heavier each time it is found uncovered, and heavy
//! cells are lifted last, so the gaps wander off until they meet. It can never prove that there is
//! no tiling.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::layout::Layout;
use crate::problem::PlacementId;
use crate::{Control, Lists, Reservation, Result};

/// A lifted tile stays off the board for this many steps.
const TABU: u64 = 4;

pub(super) struct Repair<'a> {
    layout: &'a Layout<'a>,
    /// The placements that cover each position, and those that draw on each budget.
    covering: Lists<PlacementId>,
    drawing: Lists<PlacementId>,
    /// The tile on each position.
    owners: Vec<Option<PlacementId>>,
    gaps: BTreeSet<u32>,
    weights: Vec<i64>,
    /// For each budget, the tiles on the board that draw on it, and their total.
    holders: Vec<(Vec<PlacementId>, u64)>,
    /// The budgets that are below their least totals.
    short: BTreeSet<u32>,
    /// The step from which each placement may be laid again.
    banned_until: Vec<u64>,
    step: u64,
    random: ChaCha8Rng,
    _memory: Reservation,
}

impl<'a> Repair<'a> {
    pub fn new(layout: &'a Layout<'a>, control: &Control) -> Result<Self> {
        let (problem, all) = (layout.problem, layout.placements().iter());
        let budgets = problem.budgets().len();
        let items = problem.covers().items().len() + problem.uses().items().len();
        let bytes = 4 * items + 8 * problem.covers().len() + 32 * layout.len() + 64 * budgets;
        let covers = all.clone().flat_map(|&id| layout.covers(id).map(move |at| (at as usize, id)));
        let draws = all.flat_map(|&id| {
            problem.uses()[id as usize].iter().map(move |taken| (taken.budget as usize, id))
        });
        Ok(Self {
            _memory: control.reserve(bytes as u64)?,
            layout,
            covering: Lists::grouped(layout.len(), covers),
            drawing: Lists::grouped(budgets, draws),
            owners: vec![None; layout.len()],
            gaps: (0..layout.len() as u32).collect(),
            weights: vec![1; layout.len()],
            holders: vec![(Vec::new(), 0); budgets],
            short: (0..budgets as u32).filter(|&budget| layout.budget(budget).min > 0).collect(),
            banned_until: vec![0; problem.covers().len()],
            step: 0,
            random: ChaCha8Rng::seed_from_u64(0),
        })
    }

    /// Goes on until it has weighed about `effort` placements. With a tiling found, it tells for
    /// each placement whether it is in it.
    pub fn run(&mut self, effort: usize) -> Option<Vec<bool>> {
        let (mut options, mut lifted) = (Vec::new(), Vec::new());
        let mut spent = 0;
        while spent < effort {
            self.step += 1;
            options.clear();
            if let Some(&gap) = self.gaps.first() {
                self.weights[gap as usize] += 1;
                options.extend_from_slice(&self.covering[gap as usize]);
            } else if let Some(&budget) = self.short.first() {
                options.extend(self.drawing[budget as usize].choose(&mut self.random));
            } else {
                let mut tiling = vec![false; self.banned_until.len()];
                self.owners.iter().flatten().for_each(|&id| tiling[id as usize] = true);
                return Some(tiling);
            }
            spent += options.len() + 1;
            options.retain(|&id| self.banned_until[id as usize] <= self.step && !self.is_laid(id));
            let mut best: Option<((i64, u32), PlacementId, Vec<PlacementId>)> = None;
            for &id in &options {
                self.in_the_way(id, &mut lifted);
                let rank = (self.gain(id, &lifted), self.random.random::<u32>());
                if best.as_ref().is_none_or(|(best, ..)| rank > *best) {
                    best = Some((rank, id, lifted.clone()));
                }
            }
            if let Some((_, id, lifted)) = best {
                lifted.into_iter().for_each(|other| self.set(other, false));
                self.set(id, true);
            }
        }
        None
    }

    fn is_laid(&self, id: PlacementId) -> bool {
        self.layout.covers(id).all(|at| self.owners[at as usize] == Some(id))
    }

    /// Lists the tiles that overlap a placement, and enough others to leave room in its budgets.
    fn in_the_way(&mut self, id: PlacementId, lifted: &mut Vec<PlacementId>) {
        let uses = self.layout.problem.uses();
        lifted.clear();
        lifted.extend(self.layout.covers(id).filter_map(|at| self.owners[at as usize]));
        lifted.sort_unstable();
        lifted.dedup();
        for taken in &uses[id as usize] {
            let (holders, total) = &self.holders[taken.budget as usize];
            let freed = |lifted: &[PlacementId]| {
                let draws = lifted.iter().flat_map(|&other| &uses[other as usize]);
                let draws = draws.filter(|other| other.budget == taken.budget);
                draws.map(|other| u64::from(other.amount)).sum::<u64>()
            };
            let room = u64::from(self.layout.budget(taken.budget).max - taken.amount);
            while total - freed(lifted) > room {
                let other = *holders.choose(&mut self.random).expect("somebody holds the total");
                if !lifted.contains(&other) {
                    lifted.push(other);
                }
            }
        }
    }

    /// The change in the weight that is covered.
    fn gain(&self, id: PlacementId, lifted: &[PlacementId]) -> i64 {
        let weight = |id| self.layout.covers(id).map(|at| self.weights[at as usize]).sum::<i64>();
        weight(id) - lifted.iter().map(|&other| weight(other)).sum::<i64>()
    }

    fn set(&mut self, id: PlacementId, is_laid: bool) {
        for at in self.layout.covers(id) {
            self.owners[at as usize] = is_laid.then_some(id);
            set_member(&mut self.gaps, at, !is_laid);
        }
        for taken in &self.layout.problem.uses()[id as usize] {
            let (holders, total) = &mut self.holders[taken.budget as usize];
            if is_laid {
                holders.push(id);
                *total += u64::from(taken.amount);
            } else {
                holders.retain(|&other| other != id);
                *total -= u64::from(taken.amount);
            }
            let is_short = *total < self.layout.budget(taken.budget).min.into();
            set_member(&mut self.short, taken.budget, is_short);
        }
        self.banned_until[id as usize] = self.step + TABU;
    }
}

fn set_member(set: &mut BTreeSet<u32>, member: u32, is_in: bool) {
    if is_in {
        set.insert(member);
    } else {
        set.remove(&member);
    }
}
