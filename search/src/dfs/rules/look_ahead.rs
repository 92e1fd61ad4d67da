//! `look-ahead`: no tiles can cover all the uncovered cells near the scan.
//!
//! With rigid tiles most states are doomed by a notch that the scan reaches only a row later. A small
//! search finds it at once. It ignores the limits on pieces and all cells but those near the scan,
//! so its verdict depends on a local pattern alone, and is remembered under that.

use foldhash::HashMap;

use super::{Bits, Notes, Setting, State, Test, Turn, Window};
use crate::dfs::layout::{Layout, check_at};
use crate::{Control, Lists, Reservation, Result};

/// The cells to cover are at most this many steps from the first uncovered one. On sphinxes, 3
/// leaves half the nodes that 2 does, in the same time.
const RADIUS: usize = 3;

/// A search that has laid this many tiles gives up, and cuts nothing.
const MOST_TILES: u32 = 256;

/// The verdicts are forgotten when they are this many, which is about 8 MiB.
const MOST_VERDICTS: usize = 200_000;

/// Some of the 128 cells from a position on. Later ones are taken to be uncovered.
type Cells = u128;

pub(super) struct LookAhead {
    /// For each position, the placements that cover it, as their first position and their cells from
    /// there. The latest come first.
    covering: Lists<(u32, Cells)>,
    /// For each position, the cells near it, and all that a tile on one of those can touch.
    near: Vec<(Cells, Cells)>,
    _memory: Reservation,
}

/// Whether a pattern of covered cells at a position is cut.
#[derive(Default)]
pub(super) struct Verdicts(HashMap<(u32, [u64; 2]), bool>);

impl Verdicts {
    pub fn bytes(&self) -> usize {
        self.0.capacity() * 8 / 7 * (size_of::<((u32, [u64; 2]), bool)>() + 1)
    }
}

impl Test for LookAhead {
    const TURN: Turn = Turn::Last;

    fn pays(_: &Setting, _: &Control) -> Result<bool> {
        Ok(false)
    }

    fn new(Setting { layout, .. }: &Setting, control: &Control) -> Result<Option<Self>> {
        let covers = layout.problem.covers();
        let _memory = control.reserve(32 * (covers.items().len() + 2 * layout.len()) as u64)?;
        let _shapes = control.reserve(32 * covers.len() as u64)?;
        let mut shapes = vec![(0, 0); covers.len()];
        for (done, &id) in layout.placements().iter().enumerate() {
            check_at(done, control)?;
            let first = layout.covers(id).min().expect("a placement has a cell");
            shapes[id as usize] = (first, from(first, layout.covers(id)));
        }
        let pairs = layout.placements().iter().rev().flat_map(|&id| {
            let shape = shapes[id as usize];
            layout.covers(id).map(move |at| (at as usize, shape))
        });
        let covering = Lists::grouped(layout.len(), pairs);
        let mut rule = Self { covering, near: Vec::with_capacity(layout.len()), _memory };
        for at in 0..layout.len() as u32 {
            check_at(64 * at as usize, control)?;
            let near = from(at, around(layout, at));
            let cells = (0..Cells::BITS).filter(|bit| near >> bit & 1 == 1);
            let touched = cells.flat_map(|bit| rule.tiles(at, bit)).fold(near, |all, on| all | on);
            rule.near.push((near, touched));
        }
        Ok(Some(rule))
    }

    fn cuts<C: Bits, U: Bits>(
        &self,
        _: &Window<C>,
        state: &State<C, U>,
        notes: &mut Notes,
    ) -> bool {
        let word = |index| Cells::from(state.cells.words().get(index).copied().unwrap_or(0));
        self.is_stuck(state.at, word(1) << 64 | word(0), &mut notes.verdicts)
    }
}

impl LookAhead {
    /// The placements from the position `at` on that cover the cell `bit` after it.
    fn tiles(&self, at: u32, bit: u32) -> impl Iterator<Item = Cells> {
        let all = self.covering[(at + bit) as usize].iter();
        all.map_while(move |&(first, cells)| Some(cells << first.checked_sub(at)?))
    }

    #[inline(never)]
    fn is_stuck(&self, at: u32, covered: Cells, Verdicts(verdicts): &mut Verdicts) -> bool {
        let (near, touched) = self.near[at as usize];
        let pattern = covered & touched;
        if verdicts.len() == MOST_VERDICTS {
            verdicts.clear();
        }
        let verdict = verdicts.entry((at, [pattern as u64, (pattern >> 64) as u64]));
        *verdict.or_insert_with(|| !self.may_cover(at, near, pattern, &mut { MOST_TILES }))
    }

    /// Each call covers one more of the 128 cells, which bounds the recursion.
    fn may_cover(&self, at: u32, near: Cells, covered: Cells, allowance: &mut u32) -> bool {
        let bare = near & !covered;
        if bare == 0 || *allowance == 0 {
            return true;
        }
        *allowance -= 1;
        let mut tiles = self.tiles(at, bare.trailing_zeros());
        tiles.any(|tile| tile & covered == 0 && self.may_cover(at, near, covered | tile, allowance))
    }
}

/// Those of some positions that are among the 128 from `first` on.
fn from(first: u32, positions: impl IntoIterator<Item = u32>) -> Cells {
    let bits = positions.into_iter().filter_map(|at| at.checked_sub(first));
    bits.fold(0, |cells, bit| cells | Cells::unbounded_shl(1, bit))
}

/// The positions within [`RADIUS`] of `at`.
fn around(layout: &Layout, at: u32) -> impl Iterator<Item = u32> {
    let mut cells = vec![layout.cells[at as usize]];
    for _ in 0..RADIUS {
        // A graph may have any number of neighbours to a cell.
        cells.truncate(Cells::BITS as usize);
        let beside = cells.iter().flat_map(|&cell| &layout.problem.neighbours()[cell as usize]);
        cells = cells.iter().chain(beside).copied().collect();
        cells.sort_unstable();
        cells.dedup();
    }
    cells.into_iter().map(|cell| layout.positions[cell as usize])
}
