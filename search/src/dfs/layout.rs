//! Which bit of a state means what.
//!
//! Cells are named by their *position* in the scan. A state holds a window of them, from the first
//! uncovered one, and a field for each budget that is open there. A budget closes once the scan has
//! passed every placement that draws on it, and its field then goes to a later budget.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use tilecount_bitboard::bits::Bits;

use super::Subtree;
use crate::problem::{Budget, BudgetKind, CellId, PlacementId};
use crate::{Control, Lists, Problem, Reservation, Result};

/// Looks at the clock once in every few thousand turns of a loop.
#[inline]
pub(super) fn check_at(turn: usize, control: &Control) -> Result<()> {
    if turn.is_multiple_of(4096) { control.check() } else { Ok(()) }
}

/// Where a budget's total is kept. It lies within one word, and has one of three forms.
///
/// - A budget of at most one is one bit.
/// - A larger sum has a spare top bit, which an overdraft sets.
/// - A colour has its complement above it. Two colours then differ if and only if one of them has a
///   bit that the other lacks, and any number of equal ones combine by `or`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    /// The lowest bit.
    pub bit: usize,
    /// The bits of the total.
    digits: u32,
    /// The bits in all.
    pub width: u32,
    /// The position from which the field is this budget's.
    pub opens: u32,
    /// The position from which it no longer is.
    pub closes: u32,
}

impl Field {
    #[inline(always)]
    pub fn read(self, used: &[u64]) -> u32 {
        (used[self.bit / 64] >> (self.bit % 64) & ((1 << self.digits) - 1)) as u32
    }

    /// The least and the most that is still to be drawn on a sum, at the position `at`.
    #[inline(always)]
    pub fn left(self, Budget { min, max, .. }: Budget, at: u32, used: &[u64]) -> (u32, u32) {
        if at >= self.closes {
            return (0, 0);
        }
        let total = if at < self.opens { 0 } else { self.read(used) };
        (min.saturating_sub(total), max - total)
    }

    /// The field with every bit set.
    #[inline(always)]
    pub fn full(self) -> u64 {
        (1 << self.width) - 1
    }

    /// The field that holds `total`.
    pub fn holding(self, kind: BudgetKind, total: u32) -> u64 {
        let total = u64::from(total);
        match kind {
            BudgetKind::Shared if total > 0 => (total | !total << self.digits) & self.full(),
            _ => total,
        }
    }

    /// Adds `value` at the field's place.
    pub fn add(self, used: &mut impl Bits, value: u64) {
        used.words_mut()[self.bit / 64] += value << (self.bit % 64);
    }

    #[inline(always)]
    pub fn clear(self, used: &mut [u64]) {
        used[self.bit / 64] &= !(self.full() << (self.bit % 64));
    }
}

/// What some placements leave behind, whatever the width of a state.
pub(super) struct Start {
    /// The first uncovered position.
    pub at: u32,
    /// The covered positions after it, ascending.
    pub covered: Vec<u32>,
    /// The totals of the budgets drawn on.
    pub used: BTreeMap<u32, u32>,
}

/// A problem in the order of one scan.
pub(super) struct Layout<'a> {
    pub problem: &'a Problem,
    /// The cell at each position.
    pub cells: &'a [CellId],
    /// The position of each cell.
    pub positions: Vec<u32>,
    /// For each position, the placements whose first cell it is, those that end soonest first.
    pub starting: Lists<PlacementId>,
    /// The number of cells that a window must hold.
    pub span: usize,
    /// One for each budget.
    pub fields: Vec<Field>,
    /// The number of words that hold them.
    pub budget_words: usize,
    _memory: Reservation,
}

impl<'a> Layout<'a> {
    /// A layout in which each of `roots` is a state. If `whole`, so is any set of placements.
    pub fn new(
        problem: &'a Problem,
        cells: &'a [CellId],
        roots: &[Subtree],
        whole: bool,
        control: &Control,
    ) -> Result<Self> {
        // The scan and its inverse, the lists of placements, and the fields.
        let bytes = 12 * cells.len()
            + 4 * problem.covers().len()
            + (size_of::<Field>() + 8) * problem.budgets().len();
        let _memory = control.reserve(bytes as u64)?;
        let _sorting = control.reserve((12 * problem.covers().len() + 8 * cells.len()) as u64)?;
        let mut positions = vec![0; cells.len()];
        cells.iter().zip(0..).for_each(|(&cell, position)| positions[cell as usize] = position);
        let unused = Field { opens: if whole { 0 } else { u32::MAX }, ..Field::default() };
        let mut fields = vec![unused; problem.budgets().len()];
        let mut span = if whole { cells.len() } else { 1 };
        let mut extents = Vec::with_capacity(problem.covers().len());
        for ((covers, uses), id) in problem.covers().iter().zip(problem.uses().iter()).zip(0usize..)
        {
            check_at(id, control)?;
            let all = covers.iter().map(|&cell| positions[cell as usize]);
            let (first, last) = all.fold((u32::MAX, 0), |(a, b), at| (a.min(at), b.max(at)));
            span = span.max((last - first) as usize + 1);
            extents.push((first, last));
            for taken in uses {
                let field = &mut fields[taken.budget as usize];
                (field.opens, field.closes) = (field.opens.min(first), field.closes.max(first + 1));
            }
        }
        let pairs = extents.iter().zip(0..).map(|(&(first, _), id)| (first as usize, id));
        let mut starting = Lists::default();
        for (at, unsorted) in Lists::<PlacementId>::grouped(cells.len(), pairs).iter().enumerate() {
            check_at(at, control)?;
            let mut placements = unsorted.to_vec();
            placements.sort_by_key(|&id| extents[id as usize].1);
            starting.push(placements);
        }
        let mut layout =
            Self { problem, cells, positions, starting, span, fields, budget_words: 0, _memory };
        roots.iter().for_each(|root| layout.make_room(&root.placements));
        layout.place_fields();
        Ok(layout)
    }

    fn make_room(&mut self, placements: &[PlacementId]) {
        let Some(start) = self.start(placements) else { return };
        let reach = start.covered.last().map_or(0, |last| last - start.at + 1);
        self.span = self.span.max(reach as usize);
        for &budget in start.used.keys() {
            let field = &mut self.fields[budget as usize];
            field.opens = field.opens.min(start.at);
        }
    }

    fn place_fields(&mut self) {
        let mut budgets: Vec<usize> = (0..self.fields.len()).collect();
        budgets.retain(|&budget| self.fields[budget].closes > 0);
        budgets.sort_by_key(|&budget| self.fields[budget].opens);
        let mut taken = BTreeMap::<(u32, bool), BinaryHeap<Reverse<(u32, usize)>>>::new();
        let mut end = 0usize;
        for budget in budgets {
            let Budget { max, kind, .. } = self.problem.budgets()[budget];
            let field = &mut self.fields[budget];
            field.digits = max.ilog2() + 1;
            field.width = match kind {
                _ if max == 1 => 1,
                BudgetKind::Sum => field.digits + 1,
                BudgetKind::Shared => 2 * field.digits,
            };
            // A bit stays with one kind of budget, so that one mask can tell the kinds apart.
            let alike = taken.entry((field.width, kind == BudgetKind::Shared)).or_default();
            match alike.peek() {
                Some(&Reverse((closes, bit))) if closes <= field.opens => {
                    field.bit = bit;
                    alike.pop();
                }
                _ => {
                    let straddles = end % 64 + field.width as usize > 64;
                    field.bit = if straddles { end.next_multiple_of(64) } else { end };
                    end = field.bit + field.width as usize;
                }
            }
            alike.push(Reverse((field.closes, field.bit)));
        }
        self.budget_words = end.div_ceil(64);
    }

    /// `None` if the placements overlap or overdraw a budget.
    pub fn start(&self, placements: &[PlacementId]) -> Option<Start> {
        let mut covered: Vec<u32> = placements.iter().flat_map(|&id| self.covers(id)).collect();
        covered.sort_unstable();
        let mut used = BTreeMap::new();
        for taken in placements.iter().flat_map(|&id| &self.problem.uses()[id as usize]) {
            let total = used.entry(taken.budget).or_default();
            *total = self.budget(taken.budget).after(*total, taken.amount)?;
        }
        let fits = covered.windows(2).all(|pair| pair[0] != pair[1]);
        let at = covered.iter().zip(0..).take_while(|&(&position, rank)| position == rank).count();
        fits.then(|| Start { at: at as u32, covered: covered.split_off(at), used })
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn budget(&self, budget: u32) -> Budget {
        self.problem.budgets()[budget as usize]
    }

    /// The positions that a placement covers, in no order.
    pub fn covers(&self, placement: PlacementId) -> impl Iterator<Item = u32> + Clone {
        self.problem.covers()[placement as usize].iter().map(|&cell| self.positions[cell as usize])
    }

    /// Every placement, by its first position.
    pub fn placements(&self) -> &[PlacementId] {
        self.starting.items()
    }
}
