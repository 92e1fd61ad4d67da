//! States that are the tails of the open tiles: sixteen bits for each, the latest first.
//!
//! For all polyominoes of eight cells that is a few million states, where the covered cells would
//! have billions of patterns. A tail knows what a shape's sizes and connections would say.

use tilecount_bitboard::bits::{Bitboard, Bits};

use super::piles::Entry;
use super::sweep::{self, Expander, Moves, Sweep};
use crate::frontier::tails::{Choice, Tail, Tails};
use crate::{Control, Error, Result};

/// A tail as a state has it: counted from the first whose choice is still to come.
type Short = u16;

/// A finished tile, and so an empty place in a state.
const DONE: Short = 0;

const DEAD: Short = Short::MAX;

/// The most tails in a state.
const MOST_OPEN: usize = 16;

/// `None` if too many tails are in use at once.
pub(super) fn sweep(tails: Tails, control: &Control) -> Result<Option<Box<dyn Sweep>>> {
    let (mut ends, mut end, mut most_open) = (Vec::new(), Tail::DONE, 0);
    for place in 0..tails.places() {
        let choices = tails.at(place).map(|tail| tails.choice(tail));
        end = choices.flat_map(|one| [one.skip, one.take]).fold(end, Tail::max);
        end = end.max(tails.start(place));
        if end.0.saturating_sub(tails.first(place).0) + 1 >= DEAD.into() {
            return Ok(None);
        }
        if end > Tail::DONE {
            most_open = most_open.max((tails.choice(end).place as usize).saturating_sub(place));
        }
        ends.push(end);
    }
    let futures = tails.sure_futures();
    let moves = OpenTiles { tails, futures, ends };
    // Each open tile has passed a cell that lies beside one ahead, so there are seldom more of them
    // than the furthest that a tile waits.
    match most_open {
        ..=8 => sweep::start::<2>(Box::new(moves), control).map(Some),
        _ => sweep::start::<4>(Box::new(moves), control).map(Some),
    }
}

struct OpenTiles {
    tails: Tails,
    /// See [`Tails::sure_futures`].
    futures: Vec<u128>,
    /// For each place, the last tail that a state can hold once it is passed.
    ends: Vec<Tail>,
}

/// A tail after a step.
#[derive(Clone, Copy)]
struct Next {
    tail: Short,
    /// The cells that it is sure to cover, from the next place on.
    sure: u32,
}

impl OpenTiles {
    fn next(&self, place: usize, tail: Tail) -> Next {
        match tail {
            Tail::DEAD => Next { tail: DEAD, sure: 0 },
            Tail::DONE => Next { tail: DONE, sure: 0 },
            _ => {
                let wait = self.tails.choice(tail).place - (place as u32 + 1);
                let sure = (self.futures[tail.index()] as u32).unbounded_shl(wait);
                Next { tail: (tail.0 - self.tails.first(place + 1).0 + 1) as Short, sure }
            }
        }
    }
}

impl<const N: usize> Moves<N> for OpenTiles {
    fn places(&self) -> usize {
        self.tails.places()
    }

    fn expander(&self, place: usize, _: usize) -> Expander<'_, N> {
        // For each tail of a state, what follows if it skips this cell, and if it takes it. The
        // empty place stands for a new tile.
        let outcomes = |tail: Tail| match self.tails.choice(tail) {
            Choice { place: own, skip, take } if own as usize == place => [skip, take],
            _ => [tail, Tail::DEAD],
        };
        let held = (self.tails.first(place).0..=self.ends[place].0).map(Tail).map(outcomes);
        let all = std::iter::once([Tail::DONE, self.tails.start(place)]).chain(held);
        let table: Vec<[Next; 2]> =
            all.map(|both| both.map(|tail| self.next(place, tail))).collect();
        Box::new(move |entries, next| {
            for &Entry { state, count } in entries {
                expand(&table, &state, |state| next.push(0, Entry { state, count }))?;
            }
            Ok(size_of_val(&table[..]))
        })
    }
}

/// One tile takes the cell, and the others skip it.
#[inline]
fn expand<const N: usize>(
    table: &[[Next; 2]],
    state: &Bitboard<N>,
    mut found: impl FnMut(Bitboard<N>),
) -> Result<()> {
    let tails: &[Short] = bytemuck::cast_slice(state.words());
    let (mut skipped, mut stuck, mut takers) = ([table[0][0]; MOST_OPEN + 1], 0u32, 0u32);
    for (at, &tail) in tails.iter().enumerate() {
        let [skip, take] = table[usize::from(tail)];
        skipped[at] = skip;
        stuck |= u32::from(skip.tail == DEAD) << at;
        takers |= u32::from(take.tail != DEAD && tail != DONE) << at;
    }
    takers |= u32::from(table[0][1].tail != DEAD) << tails.len();
    match stuck.count_ones() {
        0 => {}
        1 => takers = stuck,
        _ => return Ok(()),
    }
    for taker in tilecount_bitboard::bits::ones(takers.into()) {
        let taken = table[tails.get(taker).map_or(0, |&tail| usize::from(tail))][1];
        let (mut after, mut sure, mut twice) = ([DONE; MOST_OPEN + 1], 0, 0);
        for at in 0..=tails.len() {
            let next = if at == taker { taken } else { skipped[at] };
            (after[at], twice, sure) = (next.tail, twice | sure & next.sure, sure | next.sure);
        }
        if twice != 0 {
            continue;
        }
        sort_descending(&mut after[..=tails.len()]);
        if after[tails.len()] != DONE {
            return Err(Error::declined("too many tiles are open at once"));
        }
        let mut state = Bitboard::zero(N);
        bytemuck::cast_slice_mut(state.words_mut()).copy_from_slice(&after[..tails.len()]);
        found(state);
    }
    Ok(())
}

/// With no branch that depends on the values, which would be mispredicted.
#[inline(always)]
fn sort_descending(tails: &mut [Short]) {
    for end in 1..tails.len() {
        for at in (0..end).rev() {
            (tails[at], tails[at + 1]) =
                (tails[at].max(tails[at + 1]), tails[at].min(tails[at + 1]));
        }
    }
}
