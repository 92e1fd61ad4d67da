//! A strip's problem cut across into slices, each described without regard to where it lies.
//!
//! Cells and budgets alike are *counters* here. A slice has a step for each of its cells, which may
//! lay a tile that starts there, and then closes the counters that no later tile touches.

use num_rational::BigRational;
use num_traits::One;
use tilecount_search::problem::Budget;
use tilecount_search::{Control, Lists, Problem, Result};

/// A counter, as seen from one slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Counter {
    /// How many slices further on it is closed, or [`THROUGHOUT`].
    pub ahead: u16,
    /// Its place among those that are closed there.
    pub rank: u16,
}

/// Marks a budget that tiles draw on all along the strip, such as a piece's copies.
pub(super) const THROUGHOUT: u16 = u16::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Move {
    /// Each counter that the tile adds to, with its limits and the amount.
    pub uses: Vec<(Counter, Budget, u32)>,
    pub weight: BigRational,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Step {
    /// Besides these, it may lay nothing.
    pub moves: Vec<Move>,
    /// The counters that it closes, each with its least total.
    pub closings: Vec<(Counter, u32)>,
}

/// A strip of any length: its head, its period as often as need be, and its tail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    pub head: Vec<Vec<Step>>,
    pub period: Vec<Step>,
    pub tail: Vec<Vec<Step>>,
    /// The least total of each budget that runs throughout.
    pub totals: Vec<(Counter, u32)>,
}

impl Pattern {
    /// Of a sample strip of `length` slices, given the slice of each cell. `None` unless the middle
    /// third repeats.
    pub fn of(
        problem: &Problem,
        slice_of: &[usize],
        length: usize,
        control: &Control,
    ) -> Result<Option<Self>> {
        let (cells, covers, uses) = (problem.cell_count(), problem.covers(), problem.uses());
        let scan = Lists::grouped(length, slice_of.iter().copied().zip(0..cells));
        let mut place_of = vec![0; cells];
        scan.items().iter().enumerate().for_each(|(place, &cell)| place_of[cell] = place);
        let slice_at = |place: usize| slice_of[scan.items()[place]];
        let start = |cover: &[u32]| cover.iter().map(|&cell| place_of[cell as usize]).min();
        let starts: Vec<usize> = covers.iter().flat_map(start).collect();

        // The first and the last place at which each counter is touched: cells, and then budgets.
        let mut spans: Vec<_> = place_of.iter().map(|&place| Some((place, place))).collect();
        spans.resize(cells + problem.budgets().len(), None);
        for (taken, &start) in uses.iter().zip(&starts) {
            for taken in taken {
                let (first, last) = spans[cells + taken.budget as usize].get_or_insert((start, 0));
                (*first, *last) = (start.min(*first), start.max(*last));
            }
        }
        let limits = |counter: usize| match counter.checked_sub(cells) {
            Some(budget) => problem.budgets()[budget],
            None => Budget::sum(1, 1),
        };
        let (mut steps, mut totals) = (vec![Step::default(); cells], Vec::new());
        let (mut ends, mut ranks, mut overlap) = (Vec::new(), vec![0; length + 1], 0);
        for (counter, span) in spans.into_iter().enumerate() {
            let local = span.filter(|&(first, last)| slice_at(last) - slice_at(first) < length / 3);
            let end = local.map_or(length, |(_, last)| slice_at(last));
            let Ok(rank) = u16::try_from(ranks[end]) else { return Ok(None) };
            ranks[end] += 1;
            ends.push((end, rank));
            let closing = |ahead| (Counter { ahead, rank }, limits(counter).min);
            match local {
                Some((first, last)) => {
                    steps[last].closings.push(closing(0));
                    overlap = overlap.max(end - slice_at(first));
                }
                None => totals.push(closing(THROUGHOUT)),
            }
        }
        let factors = problem.weights().factors.as_ref();
        for (placement, &start) in starts.iter().enumerate() {
            control.check()?;
            let seen = |(counter, amount): (usize, u32)| {
                let (end, rank) = ends[counter];
                let ahead = if end == length { THROUGHOUT } else { (end - slice_at(start)) as u16 };
                (Counter { ahead, rank }, limits(counter), amount)
            };
            let covered = covers[placement].iter().map(|&cell| (cell as usize, 1));
            let drawn = uses[placement].iter().map(|it| (cells + it.budget as usize, it.amount));
            let weight = factors.map_or_else(One::one, |factors| factors.of(placement).clone());
            steps[start]
                .moves
                .push(Move { uses: covered.chain(drawn).map(seen).collect(), weight });
        }

        let mut steps = steps.into_iter();
        let mut head: Vec<Vec<Step>> =
            scan.iter().map(|slice| steps.by_ref().take(slice.len()).collect()).collect();
        let period = head[length / 2].clone();
        let first =
            head[..length / 2].iter().rposition(|slice| *slice != period).map_or(0, |at| at + 1);
        let last = first + head[first..].iter().take_while(|slice| **slice == period).count();
        if first > length / 3 || length - last > length / 3 {
            return Ok(None);
        }
        let tail = head.split_off(last);
        // No budget may reach from the head's own slices into the tail's.
        head.truncate(last.min(first + overlap));
        Ok(Some(Self { head, period, tail, totals }))
    }

    /// The length of the shortest strip that it describes.
    pub fn shortest(&self) -> usize {
        self.head.len() + self.tail.len()
    }
}
