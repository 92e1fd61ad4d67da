//! Carries the states of one order from layer to layer.
//!
//! A layer is first dealt into parts by hash. Each part fits the cache, and is merged and expanded
//! by one thread, so no table is shared.

use std::sync::Mutex;

use rayon::prelude::*;
use tilecount_bitboard::bits::{Bitboard, Bits};

use super::piles::{Entry, Merger, Page, Piles};
use crate::{Control, Reservation, Result};

/// About the entries in a part.
const PART: usize = 1 << 12;

/// The most parts, since each has a page open while they are dealt.
const MOST_PARTS: usize = 1 << 10;

/// Takes distinct states at one place, and puts each state that follows on the pile for its own
/// place, where pile 0 is for the next. It gives the bytes that it holds.
pub(super) type Expander<'a, const N: usize> =
    Box<dyn FnMut(&[Entry<N>], &mut Piles<N>) -> Result<usize> + 'a>;

/// How states of `N` words lead to others. The empty state is the first and the last.
pub(super) trait Moves<const N: usize>: Send + Sync {
    /// The number of cells.
    fn places(&self) -> usize;

    /// For one thread. The layer at `place` has at most so many `states`.
    fn expander(&self, place: usize, states: usize) -> Expander<'_, N>;
}

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// The cells that are passed.
    pub place: usize,
    pub states: u64,
    pub widest: u64,
}

/// A count in progress, whatever the length of its states.
pub(super) trait Sweep: Send {
    /// Goes on until it has visited so many `states` in all, or has the count. After a failure it
    /// cannot go on.
    fn advance(&mut self, states: u64, control: &Control) -> Result<Option<u128>>;

    fn progress(&self) -> Progress;
}

pub(super) fn start<const N: usize>(
    moves: Box<dyn Moves<N>>,
    control: &Control,
) -> Result<Box<dyn Sweep>> {
    let mut ahead = Piles::default();
    ahead.push(0, Entry { state: Bitboard::zero(N), count: 1 });
    let memory = control.reserve(ahead.bytes())?;
    Ok(Box::new(Layers { moves, ahead, progress: Progress::default(), memory }))
}

struct Layers<const N: usize> {
    moves: Box<dyn Moves<N>>,
    /// For each place from the current one on.
    ahead: Piles<N>,
    progress: Progress,
    memory: Reservation,
}

impl<const N: usize> Sweep for Layers<N> {
    fn advance(&mut self, states: u64, control: &Control) -> Result<Option<u128>> {
        while self.progress.place < self.moves.places() {
            if self.progress.states >= states {
                return Ok(None);
            }
            self.step(control)?;
        }
        let mut merger = Merger::default();
        Ok(Some(merger.merge(self.ahead.take_first())?.first().map_or(0, |last| last.count)))
    }

    fn progress(&self) -> Progress {
        self.progress
    }
}

impl<const N: usize> Layers<N> {
    fn step(&mut self, control: &Control) -> Result<()> {
        let pages = self.ahead.take_first();
        let len: usize = pages.iter().map(Vec::len).sum();
        let count = (len / PART).next_power_of_two().min(MOST_PARTS);
        let threads = rayon::current_num_threads().min(count);
        let (parts, _open_pages) = deal(pages, count, threads, control)?;
        let (parts, moves, place) = (Mutex::new(parts), &self.moves, self.progress.place);
        let outcomes = on_threads(threads, &|| {
            let (mut expand, mut merger) = (moves.expander(place, len), Merger::default());
            let (mut next, mut states, mut memory) = (Piles::default(), 0, control.reserve(0)?);
            while let Some(part) = pop(&parts) {
                control.check()?;
                let entries = merger.merge(part)?;
                let held = expand(entries, &mut next)? + 3 * size_of_val(entries);
                memory.resize(next.bytes() + held as u64)?;
                states += entries.len() as u64;
            }
            Ok((next, states, memory))
        })?;
        let mut states = 0;
        for (next, more, _memory) in outcomes {
            self.ahead.append(next);
            states += more;
        }
        let Progress { place, states: before, widest } = self.progress;
        self.progress =
            Progress { place: place + 1, states: before + states, widest: widest.max(states) };
        self.memory.resize(self.ahead.bytes())
    }
}

/// Deals the entries into `count` parts, a power of two, with equal states in the same part.
fn deal<const N: usize>(
    pages: Vec<Page<N>>,
    count: usize,
    threads: usize,
    control: &Control,
) -> Result<(Vec<Vec<Page<N>>>, Reservation)> {
    let memory = control.reserve(Piles::<N>::PAGE_BYTES * (count * threads) as u64)?;
    if count == 1 {
        return Ok((vec![pages], memory));
    }
    let pages = Mutex::new(pages);
    let dealt = on_threads(threads, &|| {
        let mut parts = Piles::default();
        for (done, page) in std::iter::from_fn(|| pop(&pages)).enumerate() {
            crate::frontier::draft::pace(done, control)?;
            for entry in page {
                parts.push((entry.hash() >> (64 - count.ilog2())) as usize, entry);
            }
        }
        Ok((parts, 0, control.reserve(0)?))
    })?;
    let mut parts = Piles::default();
    dealt.into_iter().for_each(|(more, ..)| parts.append(more));
    Ok((parts.into_piles(), memory))
}

/// What a thread has made, the states that it has visited, and the memory for them.
type Made<const N: usize> = (Piles<N>, u64, Reservation);

fn on_threads<const N: usize>(
    threads: usize,
    work: &(dyn Fn() -> Result<Made<N>> + Sync),
) -> Result<Vec<Made<N>>> {
    (0..threads).into_par_iter().map(|_| work()).collect()
}

fn pop<T>(items: &Mutex<Vec<T>>) -> Option<T> {
    items.lock().expect("no thread panics with the lock").pop()
}
