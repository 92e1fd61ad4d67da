//! Numbrix: number the cells along a tour, with some numbers given.
//!
//! Each cell has a bit set of the numbers, from 0, that it may still take. The sets are narrowed
//! until nothing changes, and then the search guesses where the most confined number lies. An
//! early wrong guess can take very long to show, so it starts afresh now and then, each time after
//! more failures, until one search runs to its end.

use std::collections::BTreeSet;

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::obstacle::Chequer;
use crate::Puzzle;
use tilecount_search::problem::CellId;
use tilecount_search::{Control, Result};

/// The failures after which the search first starts afresh.
const FIRST_RESTART: u64 = 16;

/// Up to `limit` tours on which each `(cell, number)` of `clues` holds.
pub(super) fn solve(
    board: &Puzzle,
    clues: &[(CellId, usize)],
    limit: usize,
    control: &Control,
) -> Result<Vec<Vec<CellId>>> {
    let (cells, chequer) = (board.cell_count(), Chequer::new(board));
    if cells == 0 || chequer.sides.contains(&None) {
        return Ok(Vec::new());
    }
    let words = cells.div_ceil(64);
    let bytes = (8 * cells * words) as u64;
    let mut memory = control.reserve(5 * bytes)?;
    let sides = chequer.sides.iter().map(|&side| chequer.is_proper && side == Some(true)).collect();
    let puzzle = Numbrix { board, sides, words, control };
    let mut every = vec![u64::MAX; words];
    every[words - 1] >>= 64 * words - cells;
    let mut start = Options { bits: every.repeat(cells), words };
    clues.iter().for_each(|&(cell, number)| start.assign(cell as usize, number));
    let mut guide = Guide { blame: vec![1.0; cells], random: ChaCha8Rng::seed_from_u64(0) };
    let (mut stack, mut solutions) = (vec![(start.clone(), 0)], BTreeSet::new());
    let (mut failures, mut restart_after) = (0, FIRST_RESTART);
    while let Some((mut options, guessed)) = stack.pop().filter(|_| solutions.len() < limit) {
        if !puzzle.narrow(&mut options)? {
            guide.blame[guessed] += 1.0;
            failures += 1;
            if failures > restart_after && !stack.is_empty() {
                (failures, restart_after) = (0, restart_after + restart_after / 8);
                stack = vec![(start.clone(), 0)];
            }
            continue;
        }
        let Some((cell, number)) = puzzle.guess(&options, &mut guide) else {
            let mut tour: Vec<CellId> = (0..cells as u32).collect();
            tour.sort_by_key(|&cell| numbers(options.of(cell as usize)).next());
            solutions.insert(tour);
            continue;
        };
        memory.resize((stack.len() as u64 + 6) * bytes)?;
        let mut otherwise = options.clone();
        otherwise.of_mut(cell)[number / 64] &= !(1 << (number % 64));
        options.assign(cell, number);
        stack.extend([(otherwise, number), (options, number)]);
    }
    Ok(solutions.into_iter().collect())
}

/// What the search keeps when it starts afresh.
struct Guide {
    /// For each number, how often a guess about it has failed.
    blame: Vec<f64>,
    random: ChaCha8Rng,
}

/// For each cell, the numbers that it may take.
#[derive(Clone, PartialEq)]
struct Options {
    bits: Vec<u64>,
    words: usize,
}

impl Options {
    fn of(&self, cell: usize) -> &[u64] {
        &self.bits[cell * self.words..][..self.words]
    }

    fn of_mut(&mut self, cell: usize) -> &mut [u64] {
        &mut self.bits[cell * self.words..][..self.words]
    }

    fn is_open(&self, cell: usize) -> bool {
        size(self.of(cell)) != 1
    }

    fn assign(&mut self, cell: usize, number: usize) {
        self.of_mut(cell).fill(0);
        self.of_mut(cell)[number / 64] = 1 << (number % 64);
    }
}

fn size(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

fn numbers(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |r| 64 * index + r.trailing_zeros() as usize)
    })
}

struct Numbrix<'a> {
    board: &'a Puzzle,
    /// The colour of each cell, or one colour for all if the board cannot be chequered.
    sides: Vec<bool>,
    words: usize,
    control: &'a Control,
}

impl Numbrix<'_> {
    fn cells(&self) -> std::ops::Range<usize> {
        0..self.board.cell_count()
    }

    /// Applies the rules until they change nothing. False if no solution is left.
    fn narrow(&self, options: &mut Options) -> Result<bool> {
        loop {
            self.control.check()?;
            let before = options.clone();
            for cell in self.cells().chain(self.cells().rev()) {
                self.follow_neighbours(options, cell);
            }
            if !self.share_out(options) {
                return Ok(false);
            }
            if *options == before {
                return Ok(true);
            }
        }
    }

    /// A number needs the one before it at one neighbour, and the one after it at another.
    fn follow_neighbours(&self, options: &mut Options, cell: usize) {
        let last = self.cells().end - 1;
        for word in 0..self.words {
            // The first number needs none before it, and the last none after it.
            let mut before = u64::from(word == 0);
            let mut after = u64::from(word == last / 64) << (last % 64);
            let mut both = before & after;
            for &next in &self.board.neighbours()[cell] {
                let set = options.of(next as usize);
                let follows = set[word] << 1 | word.checked_sub(1).map_or(0, |w| set[w] >> 63);
                let leads = set[word] >> 1 | set.get(word + 1).map_or(0, |above| above << 63);
                both |= before & leads | after & follows;
                before |= follows;
                after |= leads;
            }
            options.of_mut(cell)[word] &= both;
        }
    }

    /// Cells and numbers pair off, and so must the cells of one colour in one pocket of open cells.
    fn share_out(&self, options: &mut Options) -> bool {
        let singles: Vec<[usize; 1]> = self.cells().map(|cell| [cell]).collect();
        let pockets = self.pockets(options);
        self.share_among(options, &singles) && self.share_among(options, &pockets)
    }

    /// A group of k cells takes k numbers: all that it can if those are k, and only those that no
    /// other group can take if those are k. `groups` must hold every cell once.
    fn share_among(&self, options: &mut Options, groups: &[impl AsRef<[usize]>]) -> bool {
        let words = self.words;
        let mut unions = vec![0; groups.len() * words];
        let [mut once, mut twice, mut spoken_for] = [(); 3].map(|()| vec![0u64; words]);
        for (group, union) in groups.iter().zip(unions.chunks_mut(words)) {
            for &cell in group.as_ref() {
                union.iter_mut().zip(options.of(cell)).for_each(|(all, word)| *all |= word);
            }
            let is_tight = size(union) <= group.as_ref().len();
            for (word, &set) in union.iter().enumerate() {
                if is_tight && spoken_for[word] & set != 0 {
                    return false;
                }
                spoken_for[word] |= if is_tight { set } else { 0 };
                twice[word] |= once[word] & set;
                once[word] |= set;
            }
        }
        for (group, union) in groups.iter().map(AsRef::as_ref).zip(unions.chunks(words)) {
            let own = (0..words).map(|word| (union[word] & !twice[word]).count_ones() as usize);
            let (possible, own) = (size(union), own.sum::<usize>());
            if possible < group.len() || own > group.len() {
                return false;
            }
            let barred = if own == group.len() { &twice } else { &spoken_for };
            for &cell in group.iter().filter(|_| possible > group.len()) {
                options.of_mut(cell).iter_mut().zip(barred).for_each(|(word, bar)| *word &= !bar);
            }
        }
        size(&once) == self.cells().end
    }

    /// The settled cells, then the cells of each colour in each connected set of open ones.
    fn pockets(&self, options: &Options) -> Vec<Vec<usize>> {
        let mut is_waiting: Vec<bool> = self.cells().map(|cell| options.is_open(cell)).collect();
        let mut groups = vec![self.cells().filter(|&cell| !is_waiting[cell]).collect()];
        for root in self.cells() {
            let (mut stack, mut pocket) = (vec![root], [Vec::new(), Vec::new()]);
            while let Some(cell) = stack.pop() {
                if std::mem::take(&mut is_waiting[cell]) {
                    pocket[usize::from(self.sides[cell])].push(cell);
                    stack.extend(self.board.neighbours()[cell].iter().map(|&next| next as usize));
                }
            }
            groups.extend(pocket.into_iter().filter(|cells| !cells.is_empty()));
        }
        groups
    }

    /// The number with the fewest cells for its blame, at a cell with few open neighbours.
    fn guess(&self, options: &Options, guide: &mut Guide) -> Option<(usize, usize)> {
        let mut homes = vec![0; self.cells().end];
        self.cells().flat_map(|cell| numbers(options.of(cell))).for_each(|n| homes[n] += 1);
        let ease = |&number: &usize| f64::from(homes[number]) / guide.blame[number];
        let open = self.cells().filter(|&number| homes[number] > 1);
        let number = open.min_by(|a, b| ease(a).total_cmp(&ease(b)))?;
        let exits = |&cell: &usize| {
            let neighbours = self.board.neighbours()[cell].iter();
            let open = neighbours.filter(|&&next| options.is_open(next as usize));
            (open.count(), guide.random.next_u32())
        };
        let may_take = |&cell: &usize| options.of(cell)[number / 64] >> (number % 64) & 1 == 1;
        Some((self.cells().filter(may_take).min_by_key(exits)?, number))
    }
}
