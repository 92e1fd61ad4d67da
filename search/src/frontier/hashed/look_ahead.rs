//! Asks whether the cells round a new tile can still be covered, all at once.
//!
//! With rigid tiles nearly every state is a dead end, and a dead end breeds for a row or two before
//! the scan comes back to it. The answer depends only on the cells nearby, so it is remembered.

use foldhash::HashMap;
use tilecount_bitboard::bits::{Bitboard, Bits};

use crate::frontier::draft::pace;
use crate::order::Order;
use crate::{Control, Lists, Problem, Reservation, Result};

/// The search has one machine integer for the cells that it looks at.
type Local = u128;

/// The search gives up after this many tiles, and lets the state live.
const MOST_TILES: u32 = 1 << 8;

/// A problem with its cells numbered by their places in a scan.
pub(super) struct Scanned {
    /// For each placement its places, ascending.
    pub placements: Lists<u32>,
    /// For each place, the placements that cover it.
    pub covering: Lists<u32>,
    neighbours: Lists<u32>,
    _memory: Reservation,
}

impl Scanned {
    pub fn new(problem: &Problem, order: &Order, control: &Control) -> Result<Self> {
        let _memory = control.reserve(2 * problem.bytes())?;
        let placements = order.placements(problem, control)?;
        let pairs = placements.iter().zip(0..).flat_map(|(places, placement)| {
            places.iter().map(move |&place| (place as usize, placement))
        });
        let covering = Lists::grouped(order.cells.len(), pairs);
        let (positions, mut neighbours) = (order.positions(), Lists::default());
        for (place, &cell) in order.cells.iter().enumerate() {
            pace(place, control)?;
            let beside = problem.neighbours()[cell as usize].iter();
            neighbours.push(beside.map(|&other| positions[other as usize]));
        }
        Ok(Self { placements, covering, neighbours, _memory })
    }

    /// So many of the places nearest to `tile` that come after its first.
    fn around(&self, tile: &[u32], count: usize) -> Vec<u32> {
        let (mut found, mut next) = (tile.to_vec(), 0);
        while next < found.len() && found.len() < tile.len() + count {
            for &other in &self.neighbours[found[next] as usize] {
                if other > tile[0] && !found.contains(&other) {
                    found.push(other);
                }
            }
            next += 1;
        }
        found.into_iter().skip(tile.len()).take(count).collect()
    }

    /// The placements over `place` that can follow `tile`.
    fn following(&self, tile: &[u32], place: u32) -> impl Iterator<Item = &[u32]> {
        let all = self.covering[place as usize].iter().map(|&one| &self.placements[one as usize]);
        all.filter(|places| places[0] > tile[0] && !places.iter().any(|at| tile.contains(at)))
    }
}

/// The test that goes with one placement.
pub(super) struct LookAhead<const N: usize> {
    /// The bits of a state that the answer depends on.
    seen: Bitboard<N>,
    /// For each of those bits, its number in the search. The cells to cover come first.
    numbers: Vec<u8>,
    /// For each cell to cover, the placements that cover it and none before it.
    options: Lists<Local>,
    memo: HashMap<[u64; N], bool>,
}

impl<const N: usize> LookAhead<N> {
    /// For `tile`, in a layer of so many `states`.
    pub fn new(board: &Scanned, tile: &[u32], states: usize) -> Self {
        // Each further cell prunes more, and makes the memo miss more. A larger layer repays that.
        // On sphinxes and Y pentominoes, four cells more or fewer change the time by a tenth.
        let wanted = if states < 16 { 0 } else { states.ilog2() as usize + 4 };
        let (mut targets, mut near) = (Vec::new(), Vec::new());
        for target in board.around(tile, wanted) {
            let mut more: Vec<u32> = board.following(tile, target).flatten().copied().collect();
            more.extend(near.iter().chain([&target]));
            more.sort_unstable();
            more.dedup();
            if more.len() > Local::BITS as usize {
                break;
            }
            near = more;
            targets.push(target);
        }
        targets.sort_unstable();
        near.retain(|place| !targets.contains(place));
        let all = [targets.as_slice(), &near].concat();
        let reach = all.iter().max().map_or(0, |&last| last - tile[0]);
        let mut numbers = vec![0; reach as usize + 1];
        all.iter()
            .zip(0..)
            .for_each(|(&place, number)| numbers[(place - tile[0]) as usize] = number);
        let local = |places: &[u32]| -> Local {
            places.iter().map(|&place| 1 << numbers[(place - tile[0]) as usize]).sum()
        };
        let options = targets.iter().zip(0..).map(|(&target, number)| {
            let all = board.following(tile, target).map(local);
            all.filter(move |cells| cells.trailing_zeros() == number)
        });
        let options = options.collect();
        let bits = all.iter().map(|&place| (place - tile[0]) as usize).filter(|&bit| bit < 64 * N);
        Self { seen: Bitboard::zero(N).only(bits), numbers, options, memo: HashMap::default() }
    }

    /// False only if the tile leaves `state` with no tiling.
    #[inline]
    pub fn allows(&mut self, state: &Bitboard<N>) -> bool {
        let pattern = state.and(&self.seen);
        *self.memo.entry(std::array::from_fn(|at| pattern.words()[at])).or_insert_with(|| {
            let covered = pattern.iter().map(|bit| 1 << self.numbers[bit]).sum();
            can_cover(&self.options, covered, &mut { MOST_TILES })
        })
    }

    pub fn bytes(&self) -> usize {
        // A table that grows holds its old and its new storage for a moment.
        2 * self.memo.capacity() * size_of::<(Bitboard<N>, bool)>()
    }
}

/// It recurses once for each cell to cover, of which there are a few dozen.
fn can_cover(options: &Lists<Local>, covered: Local, tiles_left: &mut u32) -> bool {
    let first = covered.trailing_ones() as usize;
    if first >= options.len() || *tiles_left == 0 {
        return true;
    }
    *tiles_left -= 1;
    let mut fitting = options[first].iter().filter(|&&cells| cells & covered == 0);
    fitting.any(|&cells| can_cover(options, covered | cells, tiles_left))
}
