//! Branching on the cell or piece with the fewest options.
//!
//! The *items* are the cells and the bits of the budgets. A table has a row for each, with a bit for
//! every placement that the item rules out once it is taken. A node holds the placements that still
//! fit in the same form, so an item's options are an `and` and a population count. As they thin out,
//! a node builds a narrower table of the survivors for the search below it. An option that would
//! leave some item with none is dropped before it becomes a node.

use pulp::{Arch, Simd, WithSimd};
use tilecount_bitboard::bits::ones;

use super::layout::{Layout, check_at};
use crate::problem::{Budget, PlacementId};
use crate::{Control, Lists, Reservation, Result};

/// The bits of 256 placements, which is one vector on most processors.
type Block = [u64; 4];

const BLOCK_BITS: usize = 256;

/// About how many blocks are tested in the time of one step of a scan.
const BLOCKS_A_STEP: usize = 48;

/// What a node costs besides, in steps of a scan.
const NODE_STEPS: u32 = 3;

/// What it costs to make one block of 64 rows, in the units of [`Tightest::narrows`]. Measured on
/// pentominoes and bricks in boxes.
const NARROWING_COST: usize = 6000;

#[derive(Default)]
struct Table {
    /// The placement that each bit of a row stands for.
    placements: Vec<PlacementId>,
    /// The rows end to end.
    rows: Vec<Block>,
}

pub(super) struct Tightest {
    whole: Table,
    /// For each placement, the items that it takes.
    taken: Lists<u32>,
    /// For each 64 items and each placement, those that rule it out. Budgets aside, they are the
    /// ones that it takes.
    blockers: Vec<Vec<u64>>,
    cells: usize,
    items: usize,
    /// Each budget of exactly one: its item, and the position from which it is closed.
    pieces: Vec<(u32, u32)>,
    arch: Arch,
    _memory: Reservation,
}

/// The nodes from a root down, on one thread.
#[derive(Default)]
pub(super) struct Path {
    levels: Vec<Level>,
    root_depth: u32,
    options: Vec<PlacementId>,
    /// Room for the placements that fit one child.
    child: Vec<Block>,
}

#[derive(Default)]
struct Level {
    /// The level whose table this one uses, or `None` for the whole one.
    owner: Option<usize>,
    own: Table,
    fitting: Vec<Block>,
    /// The cells and pieces that are still to be covered. Each has an option.
    open: Vec<u32>,
}

impl Path {
    /// What [`Tightest::branch`] found, in the order of the scan.
    pub fn options(&self) -> &[PlacementId] {
        &self.options
    }

    pub fn bytes(&self) -> usize {
        let bytes = |Level { own, fitting, open, .. }: &Level| {
            size_of::<Block>() * (own.rows.capacity() + fitting.capacity())
                + 4 * (own.placements.capacity() + open.capacity())
        };
        self.levels.iter().map(bytes).sum()
    }
}

impl Tightest {
    /// The layout must be a whole one. `budget_bits` gives the bits that a placement sets in the
    /// totals, and those that rule it out.
    pub fn new(
        layout: &Layout,
        budget_bits: &dyn Fn(PlacementId) -> [Vec<usize>; 2],
        control: &Control,
    ) -> Result<Self> {
        let (cells, placements) = (layout.len(), layout.placements());
        let bits = layout.fields.iter().map(|field| field.bit + field.width as usize).max();
        let items = cells + bits.unwrap_or(0);
        let rows =
            size_of::<Block>() * items.next_multiple_of(64) * placements.len().div_ceil(BLOCK_BITS);
        let mut _memory = control.reserve(2 * rows as u64)?;
        let mut taken = Lists::default();
        let mut blockers = vec![vec![0; placements.len()]; items.div_ceil(64)];
        for id in 0..placements.len() as u32 {
            check_at(id as usize, control)?;
            let [sets, blocked_by] = budget_bits(id).map(|bits| {
                layout.covers(id).chain(bits.into_iter().map(|bit| (cells + bit) as u32))
            });
            taken.push(sets);
            blocked_by
                .for_each(|item| blockers[item as usize / 64][id as usize] |= 1 << (item % 64));
        }
        _memory.grow((taken.bytes() + 4 * placements.len()) as u64)?;
        let fields = layout.fields.iter().zip(layout.problem.budgets());
        let once = fields.filter(|&(_, &budget)| budget == Budget::sum(1, 1));
        let pieces = once.map(|(field, _)| ((cells + field.bit) as u32, field.closes)).collect();
        let mut whole = Table { placements: placements.to_vec(), rows: Vec::new() };
        whole.fill(&blockers);
        Ok(Self { whole, taken, blockers, cells, items, pieces, arch: Arch::new(), _memory })
    }

    /// Makes a state the root of the path: its first uncovered position, the covered cells from there
    /// on, and its totals.
    pub fn start(&self, path: &mut Path, depth: u32, at: usize, covered: &[u64], used: &[u64]) {
        let has = |words: &[u64], bit: usize| words[bit / 64] >> (bit % 64) & 1 == 1;
        let is_taken = |item: usize| match item.checked_sub(self.cells) {
            Some(bit) => has(used, bit),
            None => item < at || has(covered, item - at),
        };
        path.root_depth = depth;
        path.levels.resize_with(path.levels.len().max(1), Level::default);
        let Level { owner, fitting, open, .. } = &mut path.levels[0];
        *owner = None;
        self.whole.all(fitting);
        for item in (0..self.items).filter(|&item| is_taken(item)) {
            remove(fitting, self.whole.row(item as u32, self.whole.blocks()));
        }
        let pieces = self.pieces.iter().filter(|&&(_, closes)| at < closes as usize);
        let items = (at as u32..self.cells as u32).chain(pieces.map(|&(item, _)| item));
        open.clear();
        open.extend(items.filter(|&item| !is_taken(item as usize)));
    }

    /// Finds the options of the root, or of the child that `placement` makes of the node that last
    /// came here at the depth above. Returns about what that cost, in steps of a scan.
    pub fn branch(&self, path: &mut Path, depth: u32, placement: PlacementId) -> u32 {
        let level = (depth - path.root_depth) as usize;
        if path.levels.len() <= level {
            path.levels.push(Level::default());
        }
        self.arch.dispatch(Branch { tightest: self, path, level, placement })
    }
}

/// One call, compiled for each set of instructions: the portable one has no population count.
struct Branch<'a> {
    tightest: &'a Tightest,
    path: &'a mut Path,
    level: usize,
    placement: PlacementId,
}

impl WithSimd for Branch<'_> {
    type Output = u32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> u32 {
        let Self { tightest, path: Path { levels, options, child, .. }, level, placement } = self;
        let (above, below) = levels.split_at_mut(level);
        let Level { owner, own, fitting, open } = &mut below[0];
        options.clear();
        if let Some(parent) = above.last() {
            *owner = parent.owner;
            fitting.clone_from(&parent.fitting);
            open.clone_from(&parent.open);
        }
        let mut table = owner.map_or(&tightest.whole, |owner| &above[owner].own);
        if level > 0 {
            tightest.lay(table, placement, fitting);
        } else if !table.serves(open, fitting) {
            return NODE_STEPS;
        }
        let survivors = count(fitting, fitting) as usize;
        if tightest.narrows(fitting.len(), survivors, open.len()) {
            own.placements.resize(survivors, 0);
            let mut places = own.placements.iter_mut();
            for (&word, placements) in
                fitting.as_flattened().iter().zip(table.placements.chunks(64))
            {
                ones(word).zip(&mut places).for_each(|(bit, place)| *place = placements[bit]);
            }
            own.fill(&tightest.blockers);
            own.all(fitting);
            (*owner, table) = (Some(level), own);
        }
        // Nearly all nodes are this narrow, and a known width keeps the sets in registers.
        let tried = match fitting[..] {
            [only] => tightest.choose(table, &[only], &mut [only], open, options),
            [low, high] => tightest.choose(table, &[low, high], &mut [low, high], open, options),
            _ => {
                child.clone_from(fitting);
                tightest.choose(table, fitting, child, open, options)
            }
        };
        NODE_STEPS + (open.len() * fitting.len() * (3 + tried) / BLOCKS_A_STEP) as u32
    }
}

impl Tightest {
    /// Whether a table of the `survivors` would repay its making. It saves some blocks for each `open`
    /// item, in a search that grows with the survivors.
    #[inline(always)]
    fn narrows(&self, blocks: usize, survivors: usize, open: usize) -> bool {
        let fewer = survivors.div_ceil(BLOCK_BITS);
        2 * fewer <= blocks
            && (blocks - fewer) * open * survivors >= NARROWING_COST * fewer * self.blockers.len()
    }

    /// Takes out of `fitting` what a placement rules out.
    #[inline(always)]
    fn lay(&self, table: &Table, placement: PlacementId, fitting: &mut [Block]) {
        for &item in &self.taken[placement as usize] {
            remove(fitting, table.row(item, fitting.len()));
        }
    }

    /// Drops the items that are covered from `open`, and lists those options of the tightest item that
    /// leave one to all the others. Returns how many it tried.
    #[inline(always)]
    fn choose(
        &self,
        table: &Table,
        fitting: &[Block],
        child: &mut [Block],
        open: &mut Vec<u32>,
        options: &mut Vec<PlacementId>,
    ) -> usize {
        let (mut best, mut kept, mut next, items) = (u64::MAX, 0, 0, &mut open[..]);
        // The items ascend, so the first with one option cannot be beaten.
        while next < items.len() && best >> 32 > 0 {
            let item = items[next];
            let count = count(table.row(item, fitting.len()), fitting);
            // An item with no option has just been covered, since the parent saw to the others.
            best = best.min(u64::from(count.wrapping_sub(1)) << 32 | u64::from(item));
            items[kept] = item;
            (kept, next) = (kept + usize::from(count > 0), next + 1);
        }
        for next in next..items.len() {
            items[kept] = items[next];
            kept += usize::from(meet(table.row(items[kept], fitting.len()), fitting));
        }
        open.truncate(kept);
        let row = table.row(best as u32, fitting.len()).as_flattened();
        for (index, (a, b)) in row.iter().zip(fitting.as_flattened()).enumerate() {
            for bit in ones(a & b) {
                let placement = table.placements[64 * index + bit];
                child.copy_from_slice(fitting);
                self.lay(table, placement, child);
                // The placement itself stands as the option of the items that it covers.
                let own = &BITS[(64 * index + bit) % BLOCK_BITS];
                child[index / 4] = std::array::from_fn(|word| child[index / 4][word] | own[word]);
                if table.serves(open, child) {
                    options.push(placement);
                }
            }
        }
        (best >> 32) as usize + 1
    }
}

/// Each block of one bit. Setting a word of a vector through memory would stall its next load.
static BITS: [Block; BLOCK_BITS] = {
    let (mut blocks, mut bit) = ([[0; 4]; BLOCK_BITS], 0);
    while bit < BLOCK_BITS {
        blocks[bit][bit / 64] = 1 << (bit % 64);
        bit += 1;
    }
    blocks
};

impl Table {
    fn blocks(&self) -> usize {
        self.placements.len().div_ceil(BLOCK_BITS)
    }

    /// Makes the rows from the placements, by transposing their `blockers`.
    #[inline(always)]
    fn fill(&mut self, blockers: &[Vec<u64>]) {
        let blocks = self.blocks();
        self.rows.resize(64 * blockers.len() * blocks, [0; 4]);
        for (block, placements) in self.placements.chunks(BLOCK_BITS).enumerate() {
            for (word, blockers) in blockers.iter().enumerate() {
                let (mut squares, mut any, blockers) = ([[0; 4]; 64], 0, &blockers[..]);
                for (lane, placements) in (0..4).zip(placements.chunks(64)) {
                    for (row, &placement) in squares.iter_mut().zip(placements) {
                        let items = blockers[placement as usize];
                        (row[lane], any) = (items, any | items);
                    }
                }
                if any != 0 {
                    transpose(&mut squares);
                }
                for (item, row) in squares.iter().enumerate() {
                    self.rows[(64 * word + item) * blocks + block] = *row;
                }
            }
        }
    }

    /// Makes `set` that of all the placements.
    fn all(&self, set: &mut Vec<Block>) {
        set.resize(self.blocks(), [0; 4]);
        for (index, word) in set.as_flattened_mut().iter_mut().enumerate() {
            let bits = self.placements.len().saturating_sub(64 * index).min(64);
            *word = !u64::MAX.unbounded_shl(bits as u32);
        }
    }

    #[inline(always)]
    fn row(&self, item: u32, blocks: usize) -> &[Block] {
        &self.rows[item as usize * blocks..][..blocks]
    }

    /// Whether each of the items has an option among the `fitting` placements.
    #[inline(always)]
    fn serves(&self, items: &[u32], fitting: &[Block]) -> bool {
        for &item in items {
            if !meet(self.row(item, fitting.len()), fitting) {
                return false;
            }
        }
        true
    }
}

/// Transposes four squares of 64 by 64 bits at once, by exchanging ever smaller corners.
#[inline(always)]
fn transpose(squares: &mut [Block; 64]) {
    exchange::<32>(squares);
    exchange::<16>(squares);
    exchange::<8>(squares);
    exchange::<4>(squares);
    exchange::<2>(squares);
    exchange::<1>(squares);
}

#[inline(always)]
fn exchange<const SIDE: usize>(squares: &mut [Block; 64]) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for rows in squares.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = rows.split_at_mut(SIDE);
        for (a, b) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
            let differing = (*a >> SIDE ^ *b) & low_halves;
            (*a, *b) = (*a ^ differing << SIDE, *b ^ differing);
        }
    }
}

#[inline(always)]
fn remove(set: &mut [Block], others: &[Block]) {
    for (a, b) in set.iter_mut().zip(others) {
        *a = std::array::from_fn(|word| a[word] & !b[word]);
    }
}

/// Whether some bit is in both.
#[inline(always)]
fn meet(a: &[Block], b: &[Block]) -> bool {
    let is_set = |any: Block| any[0] | any[1] | any[2] | any[3] != 0;
    let mut any = [0; 4];
    for (a, block) in a.iter().zip(b) {
        any = std::array::from_fn(|word| any[word] | a[word] & block[word]);
        // In a narrow table, a branch for each block costs more than it saves.
        if b.len() > 2 && is_set(any) {
            return true;
        }
    }
    is_set(any)
}

/// The number of bits that are in both.
#[inline(always)]
fn count(a: &[Block], b: &[Block]) -> u32 {
    // An iterator's `sum` may not be inlined, and would then miss the processor's population count.
    let mut count = 0;
    for index in 0..b.len() {
        for word in 0..4 {
            count += (a[index][word] & b[index][word]).count_ones();
        }
    }
    count
}
