//! Branching on the cell or piece with the fewest options.
//!
//! Each state filters its parent's list of placements that still fit, and counts the options of all
//! cells at once, in counters whose binary digits are bitboards. That costs many times what a step
//! of the scan does, so the scan takes over near the leaves.

use tilecount_bitboard::bits::Bits;

use super::layout::Layout;
use super::state::{Move, State};
use crate::problem::Budget;

/// Counters stop at two to this power.
const DIGITS: usize = 5;

/// A placement that still fits.
#[derive(Clone)]
pub(super) struct Candidate<C, U> {
    cells: C,
    blockers: U,
    index: u32,
}

/// The candidates of each state on one thread's path.
pub(super) struct Candidates<C, U> {
    /// The lists end to end, and then leftovers, which save initialising the next one.
    items: Vec<Candidate<C, U>>,
    ends: Vec<usize>,
}

impl<C, U> Default for Candidates<C, U> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: vec![0] }
    }
}

impl<C: Bits, U: Bits> Candidates<C, U> {
    pub fn bytes(&self) -> usize {
        let heap = |first: &Candidate<C, U>| first.cells.heap_bytes() + first.blockers.heap_bytes();
        self.items.len() * (size_of::<Candidate<C, U>>() + self.items.first().map_or(0, heap))
    }

    /// Makes the list of `level` from that of the level above, or from `all`.
    #[inline(always)]
    fn filter(
        &mut self,
        level: usize,
        all: &[Candidate<C, U>],
        covered: &C,
        used: &U,
    ) -> &[Candidate<C, U>] {
        self.ends.truncate(level + 1);
        let start = self.ends[level];
        if self.items.len() < start + all.len() {
            self.items.extend_from_slice(all);
        }
        let (earlier, list) = self.items.split_at_mut(start);
        let inherited = if level == 0 { all } else { &earlier[self.ends[level - 1]..] };
        let mut kept = 0;
        for candidate in inherited {
            // Writing every one is faster than a branch that cannot be predicted.
            list[kept].cells.words_mut().copy_from_slice(candidate.cells.words());
            list[kept].blockers.words_mut().copy_from_slice(candidate.blockers.words());
            list[kept].index = candidate.index;
            kept += usize::from(!(candidate.cells.meets(covered) | candidate.blockers.meets(used)));
        }
        self.ends.push(start + kept);
        &list[..kept]
    }
}

pub(super) struct Tightest<C, U> {
    /// With their cells counted from position 0.
    moves: Vec<Move<C, U>>,
    all: Vec<Candidate<C, U>>,
    board: C,
    /// For each position, the budgets of exactly one that are open there.
    required: Vec<U>,
    /// The scan takes over when at most this many cells are uncovered.
    handover: usize,
}

impl<C: Bits, U: Bits> Tightest<C, U> {
    /// About how many steps of a scan one branching is worth.
    pub const COST: f32 = 16.0;

    /// The layout must be a whole one.
    pub fn new(layout: &Layout, empty: &State<C, U>, shared: &U, handover: usize) -> Self {
        let moves: Vec<_> =
            layout.placements().iter().map(|&id| Move::new(layout, empty, 0, id)).collect();
        let candidate = |(step, index): (&Move<C, U>, u32)| Candidate {
            cells: step.cells.clone(),
            blockers: step.blockers(shared),
            index,
        };
        let required_at = |at| {
            let fields = layout.fields.iter().zip(layout.problem.budgets());
            let once = fields.filter(|&(_, &budget)| budget == Budget::sum(1, 1));
            empty.used.only(once.filter(|(field, _)| at < field.closes).map(|(field, _)| field.bit))
        };
        Self {
            all: moves.iter().zip(0..).map(candidate).collect(),
            moves,
            board: empty.cells.below(layout.len()),
            required: (0..layout.len() as u32).map(required_at).collect(),
            handover,
        }
    }

    /// Whether the state is far enough from the leaves.
    #[inline(always)]
    pub fn applies(&self, state: &State<C, U>, cells: usize) -> bool {
        cells - state.at as usize - state.cells.len() > self.handover
    }

    /// Calls `take` with the cells, in the state's window, and the move of each option. The state's
    /// parent must be the last that came here at `level - 1`, unless `level` is 0.
    #[inline(never)]
    pub fn branch(
        &self,
        state: &State<C, U>,
        level: usize,
        lists: &mut Candidates<C, U>,
        mut take: impl FnMut(&C, &Move<C, U>),
    ) {
        let at = state.at as usize;
        let covered = state.cells.up(at).or(&state.cells.below(at));
        let (cells, pieces) =
            (self.board.without(&covered), self.required[at].without(&state.used));
        let list = lists.filter(level, &self.all, &covered, &state.used);
        let (mut by_cell, mut by_piece) = (Counters::new(&cells), Counters::new(&pieces));
        list.iter().for_each(|candidate| by_cell.add(&candidate.cells));
        if !pieces.is_empty() {
            list.iter().for_each(|candidate| by_piece.add(&candidate.blockers));
        }
        let (cell_options, cell) = by_cell.least(&cells);
        let (piece_options, piece) = by_piece.least(&pieces);
        if cell_options.min(piece_options) == 0 {
            return;
        }
        let (cell, piece) = if piece_options < cell_options {
            (cells.cleared(), pieces.only([piece]))
        } else {
            (cells.only([cell]), pieces.cleared())
        };
        for candidate in list {
            if candidate.cells.meets(&cell) | candidate.blockers.meets(&piece) {
                let step = &self.moves[candidate.index as usize];
                if !step.overdraws(&state.used) {
                    take(&step.cells.down(at), step);
                }
            }
        }
    }
}

/// A counter for each bit.
struct Counters<B> {
    digits: [B; DIGITS],
    overflowed: B,
}

impl<B: Bits> Counters<B> {
    #[inline(always)]
    fn new(like: &B) -> Self {
        Self { digits: std::array::from_fn(|_| like.cleared()), overflowed: like.cleared() }
    }

    #[inline(always)]
    fn add(&mut self, bits: &B) {
        // Word by word, so that a wide set allocates nothing.
        for (index, mut carry) in bits.words().iter().copied().enumerate() {
            for digit in &mut self.digits {
                let word = &mut digit.words_mut()[index];
                (*word, carry) = (*word ^ carry, *word & carry);
            }
            self.overflowed.words_mut()[index] |= carry;
        }
    }

    /// The least count of any bit of `among`, and the first bit that has it.
    #[inline(always)]
    fn least(&self, among: &B) -> (usize, usize) {
        let mut best = among.without(&self.overflowed);
        if best.is_empty() {
            return (1 << DIGITS, among.first());
        }
        let mut count = 0;
        for digit in self.digits.iter().rev() {
            let lower = best.without(digit);
            count = 2 * count + usize::from(lower.is_empty());
            best = if lower.is_empty() { best } else { lower };
        }
        (count, best.first())
    }
}
