//! Depth-first search of the runs in which each domino covers the first open square of a scan.
//!
//! A run that ends in the target stays inside it, and its placements commute, so it can be put in
//! that order. Nothing is pruned: a branch ends where no domino fits, or at a state seen before.

use std::hash::Hash;

use foldhash::HashSet;
use tilecount_bitboard::Cell;

use super::Balance;
use crate::Puzzle;
use tilecount_search::Reservation;
use tilecount_search::order::Order;
use tilecount_search::problem::PlacementId;
use tilecount_search::{Control, Lists, Result};

/// About a millisecond of search.
const CHECK_EVERY: u64 = 1 << 14;

pub(super) struct Settings {
    pub use_memo: bool,
    /// The search gives up after this many states.
    pub most_states: u64,
    /// The colouring whose balance is observed.
    pub is_light: fn(Cell) -> bool,
}

pub(super) struct Found {
    pub tiling: Option<Vec<PlacementId>>,
    pub states: u64,
    pub balance: Balance,
}

/// A state on the current path. Squares are named by their rank in the scan.
struct Frame {
    first_open: usize,
    /// How many of the dominoes at that square have been tried. The last of them is on the board.
    tried: usize,
}

/// What the search found, unless it gave up.
pub(super) fn search(
    puzzle: &Puzzle,
    order: &Order,
    settings: &Settings,
    control: &Control,
) -> Result<Option<Found>> {
    let area = puzzle.cell_count();
    let (moves, span) = moves(puzzle, order);
    control.check()?;
    let mut window = vec![0; span.div_ceil(64).max(1)];
    let mut covered = Bits::new(area + span);
    let colours =
        order.cells.iter().map(|&cell| (settings.is_light)(puzzle.cells()[cell as usize]));
    let balance = ColourBalance::new(colours, area + span);
    let mut memo = Memo::new(if settings.use_memo { area + 1 } else { 0 }, window.len(), control)?;
    let mut found = Found { tiling: None, states: 1, balance: Balance::of(0) };
    let mut path = vec![Frame { first_open: 0, tried: 0 }];
    while let Some(Frame { first_open, tried }) = path.last_mut() {
        let here = *first_open;
        if here == area {
            let placed = |frame: &Frame| moves[frame.first_open][frame.tried - 1].1;
            found.tiling = Some(path[..path.len() - 1].iter().map(placed).collect());
            break;
        }
        if let Some(last) = tried.checked_sub(1) {
            covered.flip([here, moves[here][last].0 as usize]);
        }
        let is_free = |&choice: &usize| !covered.get(moves[here][choice].0 as usize);
        let Some(choice) = (*tried..moves[here].len()).find(is_free) else {
            path.pop();
            continue;
        };
        *tried = choice + 1;
        covered.flip([here, moves[here][choice].0 as usize]);
        let next = (here..area).find(|&rank| !covered.get(rank)).unwrap_or(area);
        window.iter_mut().zip(covered.words_from(next)).for_each(|(word, bits)| *word = bits);
        if settings.use_memo && !memo.insert(next, &window)? {
            continue;
        }
        found.states += 1;
        found.balance.observe(balance.weigh(next, &window));
        path.push(Frame { first_open: next, tried: 0 });
        if found.states.is_multiple_of(CHECK_EVERY) {
            control.check()?;
            control.progress("searching runs", share_done(&path, &moves));
            if found.states > settings.most_states {
                return Ok(None);
            }
        }
    }
    Ok(Some(found))
}

/// For each rank, the later ranks that a domino joins it to, nearest first; and the longest reach.
fn moves(puzzle: &Puzzle, order: &Order) -> (Lists<(u32, PlacementId)>, usize) {
    let mut rank = vec![0; order.cells.len()];
    order.cells.iter().zip(0..).for_each(|(&cell, at)| rank[cell as usize] = at);
    let ends = puzzle.covers().iter().zip(0..).map(|(cells, placement)| {
        let [a, b]: [u32; 2] = [0, 1].map(|half: usize| rank[cells[half] as usize]);
        (a.min(b) as usize, (a.max(b), placement))
    });
    let span = ends.clone().map(|(first, (last, _))| last as usize - first).max().unwrap_or(0);
    let moves = Lists::grouped(rank.len(), ends);
    let sorted = moves.iter().map(|moves| {
        let mut moves = moves.to_vec();
        moves.sort_unstable();
        moves
    });
    (sorted.collect(), span)
}

/// The share of the tree that lies before `path`, if all branches were of one size.
fn share_done(path: &[Frame], moves: &Lists<(u32, PlacementId)>) -> f64 {
    const TELLING_DEPTH: usize = 64;
    let frames = path[..(path.len() - 1).min(TELLING_DEPTH)].iter().rev();
    frames.fold(0.0, |below, frame| {
        ((frame.tried - 1) as f64 + below) / moves[frame.first_open].len() as f64
    })
}

/// A set of ranks, from which windows are read a word at a time.
struct Bits(Vec<u64>);

impl Bits {
    fn new(ranks: usize) -> Self {
        Self(vec![0; ranks / 64 + 3])
    }

    fn get(&self, rank: usize) -> bool {
        self.0[rank / 64] >> (rank % 64) & 1 == 1
    }

    fn flip(&mut self, ranks: impl IntoIterator<Item = usize>) {
        ranks.into_iter().for_each(|rank| self.0[rank / 64] ^= 1 << (rank % 64));
    }

    fn words_from(&self, rank: usize) -> impl Iterator<Item = u64> + '_ {
        let joined = |pair: &[u64]| u128::from(pair[0]) | u128::from(pair[1]) << 64;
        self.0[rank / 64..].windows(2).map(move |pair| (joined(pair) >> (rank % 64)) as u64)
    }
}

/// Weighs a state from its squares alone, knowing nothing of the dominoes that covered them.
struct ColourBalance {
    light: Bits,
    /// For each rank, the balance of all squares before it.
    before: Vec<i64>,
}

impl ColourBalance {
    fn new(colours: impl Iterator<Item = bool>, ranks: usize) -> Self {
        let mut balance = Self { light: Bits::new(ranks), before: vec![0] };
        for (rank, is_light) in colours.enumerate() {
            balance.light.flip(is_light.then_some(rank));
            balance.before.push(balance.before[rank] + if is_light { 1 } else { -1 });
        }
        balance
    }

    fn weigh(&self, first_open: usize, window: &[u64]) -> i64 {
        let words = window.iter().zip(self.light.words_from(first_open));
        let weight = |(covered, light): (&u64, u64)| {
            i64::from((covered & light).count_ones()) - i64::from((covered & !light).count_ones())
        };
        self.before[first_open] + words.map(weight).sum::<i64>()
    }
}

/// The states seen, whole: for each first open square, the windows that start there.
struct Memo {
    narrow: Vec<HashSet<u64>>,
    wide: Vec<HashSet<Box<[u64]>>>,
    memory: Reservation,
}

impl Memo {
    fn new(ranks: usize, words: usize, control: &Control) -> Result<Self> {
        let memory = control.reserve((ranks * size_of::<HashSet<u64>>()) as u64)?;
        let (narrow, wide) = if words == 1 { (ranks, 0) } else { (0, ranks) };
        Ok(Self {
            narrow: vec![HashSet::default(); narrow],
            wide: vec![HashSet::default(); wide],
            memory,
        })
    }

    /// Whether the state is new.
    fn insert(&mut self, first_open: usize, window: &[u64]) -> Result<bool> {
        /// What the allocator adds to a boxed window.
        const OVERHEAD: usize = 16;
        match *window {
            [word] => insert(&mut self.narrow[first_open], word, 0, &mut self.memory),
            _ => {
                let boxed = size_of_val(window) + OVERHEAD;
                insert(&mut self.wide[first_open], window.into(), boxed, &mut self.memory)
            }
        }
    }
}

fn insert<K: Hash + Eq>(
    set: &mut HashSet<K>,
    key: K,
    boxed: usize,
    memory: &mut Reservation,
) -> Result<bool> {
    if set.len() == set.capacity() {
        // A full table doubles, keeps an eighth spare, and has a control byte for each slot.
        let more = set.capacity().max(4);
        memory.grow((more * ((size_of::<K>() + 1) * 8 / 7 + 1 + boxed)) as u64)?;
    }
    Ok(set.insert(key))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reach::target::{Target, is_light};

    #[test]
    fn the_observed_balance_notices_a_colouring_that_dominoes_do_not_balance() {
        let board = tilecount_formats::read::board("2x4").unwrap();
        let puzzle = Target::new(&board).unwrap().puzzle(&Control::new(u64::MAX)).unwrap();
        let order = Order::cheapest(&puzzle, &Control::new(u64::MAX)).unwrap();
        let settings = Settings { use_memo: true, most_states: u64::MAX, is_light: |_| true };
        let found = search(&puzzle, &order, &settings, &Control::new(1 << 20)).unwrap().unwrap();
        assert_eq!(found.balance, Balance { least: 0, most: 8 });
    }

    #[test]
    fn states_that_differ_only_far_ahead_are_told_apart() {
        let blocks = format!("##.##.##\n##.##.##\n\n{}", "#".repeat(141));
        let board = tilecount_formats::read::picture(&blocks).unwrap();
        let puzzle = Target::new(&board).unwrap().puzzle(&Control::new(u64::MAX)).unwrap();
        // A corner of each block, then the odd strip, which is a dead end, then the rest.
        let mut order = Order::cheapest(&puzzle, &Control::new(u64::MAX)).unwrap();
        order.cells.sort_by_key(|&id| match puzzle.cells()[id as usize] {
            Cell { row: 0, column, .. } if column % 3 == 0 => (0, id),
            Cell { row: 3, .. } => (1, id),
            _ => (2, id),
        });
        let settings = Settings { use_memo: true, most_states: u64::MAX, is_light };
        let found = search(&puzzle, &order, &settings, &Control::new(1 << 20)).unwrap().unwrap();
        assert_eq!((found.states, found.balance), (1 + 2 + 4 + 8 + 8 * 70, Balance::of(0)));
    }
}
