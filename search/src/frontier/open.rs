//! The moves of each step when tiles stay open: a state has a bit for each [`Tail`].
//!
//! One open tile or a new one takes the step's cell, and the others that could have taken it skip
//! it. That is a move for each set of tails that can meet at the cell, so it suits the families in
//! which few can: bars and rectangles, but not polyominoes.

use super::draft::{Draft, Meaning, Variable};
use super::tails::{Choice, Tail, Tails};
use crate::order::Order;

/// The most sets of tails that may meet at one cell. Rectangles on a board of side 30 have 500.
const MOST_MEETINGS: usize = 1 << 12;

pub(super) struct OpenDrafter<'a> {
    tails: Tails,
    order: &'a Order,
    /// For each tail, cells that its tile is sure to have covered, and sure to cover.
    sure: Vec<[u128; 2]>,
}

/// Tails that wait for the same cell, and whose tiles need not overlap.
#[derive(Clone, Default)]
struct Meeting {
    tails: Vec<Tail>,
    sure: [u128; 2],
}

impl<'a> OpenDrafter<'a> {
    /// No two tiles may have the same tail at once, which one bit could not say.
    pub fn new(tails: Tails, order: &'a Order) -> Self {
        let sure = tails.sure_pasts().into_iter().zip(tails.sure_futures());
        Self { sure: sure.map(<[_; 2]>::from).collect(), tails, order }
    }

    /// The variables that end with the step at `place`.
    pub fn gone(&self, place: usize) -> Vec<Variable> {
        let mut gone: Vec<Variable> =
            self.tails.at(place).map(|tail| self.variable(tail)).collect();
        gone.sort_unstable();
        gone
    }

    /// `None` if there are too many.
    pub fn moves(&self, place: usize) -> Option<Vec<Draft>> {
        let mut moves = Vec::new();
        for Meeting { tails, .. } in self.meetings(place)? {
            for taker in tails.iter().copied().map(Some).chain([None]) {
                moves.extend(self.draft(place, &tails, taker));
            }
        }
        Some(moves)
    }

    fn meetings(&self, place: usize) -> Option<Vec<Meeting>> {
        let mut meetings = vec![Meeting::default()];
        for tail in self.tails.at(place) {
            let [past, future] = self.sure[tail.index()];
            for earlier in 0..meetings.len() {
                let Meeting { tails, sure: [pasts, futures] } = &meetings[earlier];
                if past & pasts == 0 && future & futures == 0 {
                    let tails = [tails, &[tail][..]].concat();
                    meetings.push(Meeting { tails, sure: [past | pasts, future | futures] });
                }
            }
            if meetings.len() > MOST_MEETINGS {
                return None;
            }
        }
        Some(meetings)
    }

    /// The move in which `taker` takes the cell, or a new tile if there is none.
    fn draft(&self, place: usize, tails: &[Tail], taker: Option<Tail>) -> Option<Draft> {
        let next = |&tail: &Tail| {
            let Choice { skip, take, .. } = self.tails.choice(tail);
            if Some(tail) == taker { take } else { skip }
        };
        let new = taker.is_none().then(|| self.tails.start(place));
        let mut after: Vec<Tail> = tails.iter().map(next).chain(new).collect();
        after.retain(|&tail| tail != Tail::DONE);
        after.sort_unstable();
        let is_possible = after.first() != Some(&Tail::DEAD) && after.is_sorted_by(|a, b| a < b);
        let before = tails.iter().map(|&tail| (self.variable(tail), true, false));
        let after = after.iter().map(|&tail| (self.variable(tail), false, true));
        is_possible.then(|| before.chain(after).collect())
    }

    /// A tail stands beside the cell that it waits for.
    fn variable(&self, tail: Tail) -> Variable {
        let cell = self.order.cells[self.tails.choice(tail).place as usize];
        (self.order.across[cell as usize], Meaning::Open(tail.0))
    }
}
