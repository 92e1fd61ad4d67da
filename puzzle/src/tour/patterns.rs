//! How the paths behind the frontier pair up the edges on which they cross it.
//!
//! A pattern has an entry for each crossing, in order along the frontier: the rank of the crossing
//! at the other end of its path, or [`END`]. It does not say which edges those are, so the few
//! patterns of a layer serve all of its many sets of edges.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// The far end of a path that leads to one end of the tour.
const END: u8 = u8::MAX;

/// Distinct patterns of one length, numbered as they come.
#[derive(Default)]
pub(super) struct Patterns {
    crossings: usize,
    entries: Vec<u8>,
    numbers: HashTable<u32>,
}

impl Patterns {
    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    pub(super) fn get(&self, number: usize) -> &[u8] {
        &self.entries[number * self.crossings..][..self.crossings]
    }

    /// The number of `pattern`, which is added if it is new.
    pub(super) fn number(&mut self, pattern: &[u8]) -> u32 {
        self.crossings = pattern.len();
        let (entries, next) = (&self.entries, self.len() as u32);
        let stored = |&number: &u32| &entries[number as usize * pattern.len()..][..pattern.len()];
        let hash = |pattern: &[u8]| FixedState::default().hash_one(pattern);
        let entry =
            self.numbers.entry(hash(pattern), |n| stored(n) == pattern, |n| hash(stored(n)));
        let number = *entry.or_insert(next).get();
        if number == next {
            self.entries.extend_from_slice(pattern);
        }
        number
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.capacity() + self.numbers.allocation_size()
    }
}

/// One of the two ways out of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    /// Back along the crossing of this rank in the old pattern.
    Old(u8),
    /// On along the crossing of this rank in the new pattern.
    New(u8),
    /// The tour ends here.
    End,
}

/// What a passage makes of a pattern.
#[derive(PartialEq, Eq)]
pub(super) enum Effect {
    /// The paths go on.
    Pattern,
    /// A path has become a loop.
    Loop,
    /// A path runs from one end of the tour to the other.
    Whole,
}

/// How the tour passes through a cell. Two sides of one kind have ascending ranks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Passage([Side; 2]);

/// As one word, since every link looks a passage up.
impl Hash for Passage {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [first, second] = self.0.map(|side| match side {
            Side::Old(rank) => u32::from(rank),
            Side::New(rank) => u32::from(rank) + 256,
            Side::End => 512,
        });
        hasher.write_u32(first << 16 | second);
    }
}

impl Passage {
    pub(super) fn new(first: Side, second: Side) -> Self {
        match (first, second) {
            // A path that keeps its rank changes no pattern, whatever the rank is.
            (Side::Old(old), Side::New(new)) if old == new => Self([Side::Old(0), Side::New(0)]),
            _ => Self([first, second]),
        }
    }

    /// Writes the pattern that follows `old` to `new`.
    pub(super) fn apply(self, old: &[u8], new: &mut Vec<u8>) -> Effect {
        new.clear();
        let kept = (0..).zip(old).filter(|&(rank, _)| !self.0.contains(&Side::Old(rank)));
        new.extend(kept.map(|(_, &mate)| self.renumber(mate)));
        if matches!(self.0, [Side::Old(a), Side::Old(b)] if old[a as usize] == b) {
            return Effect::Loop;
        }
        let [a, b] = self.0.map(|side| match side {
            Side::Old(rank) => self.renumber(old[rank as usize]),
            Side::New(rank) => {
                new.insert(rank as usize, END);
                rank
            }
            Side::End => END,
        });
        for (end, other) in [(a, b), (b, a)] {
            if end != END {
                new[end as usize] = other;
            }
        }
        if a == END && b == END { Effect::Whole } else { Effect::Pattern }
    }

    /// The new rank of an old crossing.
    fn renumber(self, old: u8) -> u8 {
        if old == END {
            return END;
        }
        let gone = self.0.iter().filter(|side| matches!(side, Side::Old(rank) if *rank < old));
        self.0.iter().fold(old - gone.count() as u8, |rank, side| {
            rank + u8::from(matches!(side, Side::New(added) if *added <= rank))
        })
    }
}
