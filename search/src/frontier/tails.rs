//! The placements as a minimal automaton that reads the cells in scan order.
//!
//! A tile need not be chosen at its first cell. It can stay *open*, and take or skip each cell as
//! the scan arrives. All that matters of an open tile is its *tail*: the ways in which it can still
//! be finished. Large families have few tails. Every vertical bar that has reached a cell has the
//! same one, wherever it began.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::draft::pace;
use crate::order::Order;
use crate::{Control, Problem, Reservation, Result};

/// With more tails than this for each placement, open tiles cost more than they save. Rectangles by
/// rows have about one, and squares dozens.
const MOST_TAILS_A_PLACEMENT: usize = 2;

/// A tail with its entry in a table, and what its users keep beside it.
const TAIL_BYTES: usize = 96;

/// The ways to finish an open tile. Tails are numbered in the order of their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Tail(pub u32);

impl Tail {
    /// There is no way.
    pub const DEAD: Self = Self(0);

    /// The tile is finished.
    pub const DONE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The next cell that an open tile may take, and what follows either way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Choice {
    pub place: u32,
    pub skip: Tail,
    /// Never [`Tail::DEAD`].
    pub take: Tail,
}

/// Which tiles with the same ways to finish have the same tail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    All,
    /// Those that took the same cell last, so that no two tiles have one tail at once.
    ByLastCell,
}

pub(super) struct Tails {
    /// For each tail. The first two mean nothing.
    choices: Vec<Choice>,
    /// For each place, the tail of a tile that starts there.
    starts: Vec<Tail>,
    /// For each place and one more, the first tail whose choice is there or later.
    firsts: Vec<u32>,
    _memory: Reservation,
}

impl Tails {
    /// `None` if the problem has budgets, which need to know each tile, if two placements cover the
    /// same cells, or if there are too many tails.
    pub fn new(
        problem: &Problem,
        order: &Order,
        sharing: Sharing,
        control: &Control,
    ) -> Result<Option<Self>> {
        if !problem.budgets().is_empty() {
            return Ok(None);
        }
        let (covers, cells) = (problem.covers(), problem.cell_count());
        let most = MOST_TAILS_A_PLACEMENT * covers.len() + cells;
        let _words = control.reserve((covers.bytes() + 16 * covers.len()) as u64)?;
        let _memory = control.reserve((TAIL_BYTES * most) as u64)?;
        let words = order.placements(problem, control)?;
        let mut words: Vec<&[u32]> = words.iter().collect();
        words.sort_unstable_by(|a, b| last_choice_first(a, b));
        let mut automaton = Automaton::new(cells, sharing);
        for (done, word) in words.into_iter().enumerate() {
            pace(done, control)?;
            if word == automaton.word || automaton.choices.len() > most {
                return Ok(None);
            }
            automaton.add(word);
        }
        automaton.close(0);
        Ok(Some(Self::sorted(automaton, _memory)))
    }

    fn sorted(Automaton { choices, starts, .. }: Automaton, _memory: Reservation) -> Self {
        let mut old: Vec<usize> = (0..choices.len()).collect();
        old[2..].sort_by_key(|&tail| choices[tail].place);
        let mut new = vec![Tail::DEAD; old.len()];
        old.iter().zip(0..).for_each(|(&tail, number)| new[tail] = Tail(number));
        let renumbered = |&tail: &usize| {
            let Choice { place, skip, take } = choices[tail];
            Choice { place, skip: new[skip.index()], take: new[take.index()] }
        };
        let choices: Vec<Choice> = old.iter().map(renumbered).collect();
        let first = |place| 2 + choices[2..].partition_point(|choice| choice.place < place) as u32;
        let firsts = (0..=starts.len() as u32).map(first).collect();
        let starts = starts.iter().map(|tail| new[tail.index()]).collect();
        Self { choices, starts, firsts, _memory }
    }

    /// The number of tails, with [`Tail::DEAD`] and [`Tail::DONE`].
    pub fn len(&self) -> usize {
        self.choices.len()
    }

    /// The number of places.
    pub fn places(&self) -> usize {
        self.starts.len()
    }

    pub fn choice(&self, tail: Tail) -> Choice {
        self.choices[tail.index()]
    }

    /// The tail of a new tile that has taken the cell at `place`.
    pub fn start(&self, place: usize) -> Tail {
        self.starts[place]
    }

    /// The first tail whose choice is at `place` or later.
    pub fn first(&self, place: usize) -> Tail {
        Tail(self.firsts[place])
    }

    /// The tails whose choice is at `place`.
    pub fn at(&self, place: usize) -> impl Iterator<Item = Tail> + use<> {
        (self.firsts[place]..self.firsts[place + 1]).map(Tail)
    }

    /// For each tail, cells that all its ways cover. Bit `n` is `n` places after its own.
    pub fn sure_futures(&self) -> Vec<u128> {
        let mut futures = vec![0u128; self.len()];
        for tail in (2..self.len()).rev() {
            let Choice { place, skip, take } = self.choices[tail];
            let seen = |next: Tail| match next {
                Tail::DEAD => u128::MAX,
                Tail::DONE => 0,
                _ => futures[next.index()].unbounded_shl(self.choice(next).place - place),
            };
            futures[tail] = seen(skip) & (seen(take) | 1);
        }
        futures
    }

    /// For each tail, cells that every tile with that tail has covered. Bit `n` is `n` places before
    /// its own.
    pub fn sure_pasts(&self) -> Vec<u128> {
        let mut pasts = vec![u128::MAX; self.len()];
        for place in 0..self.places() {
            let reach = |pasts: &mut [u128], next: Tail, past: u128| {
                if next > Tail::DONE {
                    pasts[next.index()] &=
                        past.unbounded_shl(self.choice(next).place - place as u32);
                }
            };
            reach(&mut pasts, self.start(place), 1);
            for tail in self.at(place) {
                let (Choice { skip, take, .. }, past) = (self.choice(tail), pasts[tail.index()]);
                reach(&mut pasts, skip, past);
                reach(&mut pasts, take, past | 1);
            }
        }
        pasts
    }
}

/// A tail is made after the tails that it leads to, so later cells come first, and to stop comes
/// before all of them.
fn last_choice_first(a: &[u32], b: &[u32]) -> Ordering {
    let differing = a.iter().zip(b).find(|(a, b)| a != b);
    differing.map_or(a.len().cmp(&b.len()), |(a, b)| b.cmp(a))
}

/// Takes the placements in order, and makes each tail once nothing more can join it.
struct Automaton<'a> {
    choices: Vec<Choice>,
    sharing: Sharing,
    known: HashMap<(Choice, Option<u32>), Tail>,
    starts: Vec<Tail>,
    /// The places of the latest placement.
    word: &'a [u32],
    /// For each of its prefixes from the empty one up, the ways to go on that are complete.
    ways: Vec<Tail>,
}

impl<'a> Automaton<'a> {
    fn new(cells: usize, sharing: Sharing) -> Self {
        Self {
            sharing,
            choices: vec![Choice { place: 0, skip: Tail::DEAD, take: Tail::DEAD }; 2],
            known: HashMap::default(),
            starts: vec![Tail::DEAD; cells],
            word: &[],
            ways: vec![Tail::DEAD],
        }
    }

    fn add(&mut self, word: &'a [u32]) {
        self.close(word.iter().zip(self.word).take_while(|(a, b)| a == b).count());
        self.ways.resize(word.len(), Tail::DEAD);
        self.ways.push(Tail::DONE);
        self.word = word;
    }

    /// Makes the tails of the latest placement after its first `kept` cells.
    fn close(&mut self, kept: usize) {
        for depth in (kept..self.word.len()).rev() {
            let (place, take) = (self.word[depth], self.ways[depth + 1]);
            if depth == 0 {
                self.starts[place as usize] = take;
            } else {
                let (choice, next) =
                    (Choice { place, skip: self.ways[depth], take }, self.choices.len());
                let last = (self.sharing == Sharing::ByLastCell).then(|| self.word[depth - 1]);
                self.ways[depth] = *self.known.entry((choice, last)).or_insert_with(|| {
                    self.choices.push(choice);
                    Tail(next as u32)
                });
            }
        }
        self.ways.truncate(kept + 1);
    }
}
