//! The loops of a search breadth first.

use tilecount_bitboard::bits::Bits;

use super::{Batch, MOST_STRIDES, Position, bits, word};
use crate::dfs::filter::MoveFilter;
use crate::dfs::space::STEP;
use crate::dfs::state::{Node, State};
use crate::dfs::{Cuts, Rule};

/// A subtree of more nodes than this is given up. Its nodes then still fit the second-level cache.
pub(in crate::dfs) const MOST_NODES: usize = 1 << 12;

/// Clears the budgets that close after one position, up to another. `None` if one has fallen short.
pub(in crate::dfs) type Close<'a> = &'a dyn Fn(u32, u32, u64) -> Option<u64>;

#[derive(Clone, Copy, Default)]
struct Entry {
    cells: u64,
    used: u64,
    slack: u64,
    at: u32,
    /// [`LIVE`] once it is known to lead to a tiling, and at the root.
    parent: u32,
}

const LIVE: u32 = u32::MAX;

/// Up to 64 moves that fit a node, and the number of the first that might.
#[derive(Clone, Copy, Default)]
struct Fitting {
    moves: u64,
    free: u64,
    slack: u64,
    first: u32,
    at: u32,
    node: u32,
}

#[derive(Clone, Copy, Default)]
struct Child {
    parent: u32,
    step: u32,
}

/// One thread's working memory.
#[derive(Default)]
pub(in crate::dfs) struct Room {
    nodes: Vec<Entry>,
    fitting: Vec<Fitting>,
    children: Vec<Child>,
    /// The nodes at each depth of the last subtree.
    pub levels: Vec<u32>,
}

impl Room {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
            + size_of_val(&self.fitting[..])
            + size_of_val(&self.children[..])
    }
}

#[derive(Default)]
pub(in crate::dfs) struct Counted {
    pub tilings: u64,
    /// The nodes that lead to one, the root aside.
    pub live: u64,
    /// What a depth-first search would have cost.
    pub effort: u64,
}

impl Batch {
    /// Searches below an incomplete node. `None`, and no cuts noted, if that is too much.
    #[inline(always)]
    pub fn count<C: Bits, U: Bits>(
        &self,
        Node { state, slack, .. }: &Node<C, U>,
        filter: &MoveFilter,
        close: Close,
        room: &mut Room,
        cuts: &mut Cuts,
    ) -> Option<Counted> {
        let (cells, used) = (word(&state.cells), word(&state.used));
        let root = Entry { cells, used, slack: *slack, at: state.at, parent: LIVE };
        let search = match self.strides {
            ..=2 => Self::search::<2>,
            3..=4 => Self::search::<4>,
            _ => Self::search::<MOST_STRIDES>,
        };
        search(self, root, filter, close, room, cuts)
    }

    #[inline(never)]
    fn search<const STRIDES: usize>(
        &self,
        root: Entry,
        filter: &MoveFilter,
        close: Close,
        Room { nodes, fitting, children, levels }: &mut Room,
        cuts: &mut Cuts,
    ) -> Option<Counted> {
        nodes.resize(MOST_NODES, Entry::default());
        fitting.resize(MOST_NODES, Fitting::default());
        children.resize(MOST_NODES, Child::default());
        let (nodes, fitting) = (nodes.first_chunk_mut()?, fitting.first_chunk_mut()?);
        let children = children.first_chunk_mut()?;
        nodes[0] = root;
        levels.clear();
        levels.push(1);
        let mut tree = Tree { nodes, fitting, len: 1, counted: Counted::default() };
        let mut found = self.find(root, 0, filter, tree.fitting, 0)?;
        let mut sifted = Sifted::default();
        while found > 0 {
            let kept = self.sift::<STRIDES>(&mut tree.fitting[..found], children, &mut sifted)?;
            let before = tree.len;
            found = self.grow(&children[..kept], filter, close, &mut tree)?;
            levels.push((tree.len - before) as u32);
        }
        let Sifted { tried, alive, kept } = sifted;
        cuts[Rule::DeadCell] += tried - alive;
        cuts[Rule::Parity] += alive - kept;
        Some(Counted { effort: u64::from(STEP / 2 + 1) * tree.len as u64 + tried, ..tree.counted })
    }

    /// Lists the moves that fit a node, from the index `found` on. Returns the new end.
    #[inline(always)]
    fn find(
        &self,
        Entry { cells, used, slack, at, .. }: Entry,
        node: usize,
        filter: &MoveFilter,
        fitting: &mut [Fitting; MOST_NODES],
        mut found: usize,
    ) -> Option<usize> {
        let Position { first_move, first_group, groups, board, .. } = self.positions[at as usize];
        let state = State { at, cells: bits(cells), used: bits(used), note: 0 };
        let (free, node) = (board & !cells, node as u32);
        // The usual case has a line of its own. In a loop, every byte would be taken out beforehand.
        if groups == 1 {
            let moves = filter.fitting_in(first_group, &state);
            *fitting.get_mut(found)? = Fitting { moves, free, slack, first: first_move, at, node };
            return Some(found + usize::from(moves != 0));
        }
        for group in 0..groups {
            let (moves, first) =
                (filter.fitting_in(first_group + group, &state), first_move + 64 * group);
            *fitting.get_mut(found)? = Fitting { moves, free, slack, first, at, node };
            found += usize::from(moves != 0);
        }
        Some(found)
    }

    /// Lists those of the moves that no rule cuts, and returns their number.
    #[inline(never)]
    fn sift<const STRIDES: usize>(
        &self,
        fitting: &mut [Fitting],
        children: &mut [Child; MOST_NODES],
        sifted: &mut Sifted,
    ) -> Option<usize> {
        let (mut next, mut kept, Sifted { mut tried, mut alive, .. }) = (0, 0, *sifted);
        while let Some(Fitting { moves, free, slack, first, at, node }) = fitting.get_mut(next) {
            let step = *first + moves.trailing_zeros();
            *moves &= *moves - 1;
            next += usize::from(*moves == 0);
            let (position, (cells, cost)) =
                (&self.positions[*at as usize], self.shapes[step as usize]);
            let (free, mut beside) = (*free & !cells, 0);
            for &(stride, mask) in &position.strides[..STRIDES] {
                beside |= free.wrapping_shr(stride) & mask | (free & mask).wrapping_shl(stride);
            }
            let (dead, overspent) =
                (free & !beside & position.dependent, !(*slack - cost) & self.guards);
            *children.get_mut(kept)? = Child { parent: *node, step };
            kept += usize::from(dead | overspent == 0);
            alive += u64::from(dead == 0);
            tried += 1;
        }
        *sifted = Sifted { tried, alive, kept: sifted.kept + kept as u64 };
        Some(kept)
    }

    /// Adds the children to the tree, and lists the moves that fit them. Returns the end of the list.
    #[inline(never)]
    fn grow(
        &self,
        children: &[Child],
        filter: &MoveFilter,
        close: Close,
        tree: &mut Tree,
    ) -> Option<usize> {
        let (mut len, mut found) = (tree.len, 0);
        for &Child { parent, step } in children {
            let (from, step) =
                (tree.nodes[parent as usize % MOST_NODES], &self.moves[step as usize]);
            if step.overdraws(&bits(from.used)) {
                continue;
            }
            let (cells, slack) = (from.cells | word(&step.cells), from.slack - step.cost);
            let passed = cells.trailing_ones();
            let (at, mut used) =
                (from.at + passed, word(&step.drawn(&bits(from.used), &self.shared)));
            if at >= self.positions[from.at as usize].next_closing {
                let Some(left) = close(from.at, at, used) else { continue };
                used = left;
            }
            let node = Entry { cells: cells.unbounded_shr(passed), used, slack, at, parent };
            *tree.nodes.get_mut(len)? = node;
            if at as usize == self.positions.len() {
                tree.count_tiling(len);
            } else {
                found = self.find(node, len, filter, tree.fitting, found)?;
            }
            len += 1;
        }
        tree.len = len;
        Some(found)
    }
}

/// The moves that were tried, those that left no dead cell, and those that did not overspend either.
#[derive(Clone, Copy, Default)]
struct Sifted {
    tried: u64,
    alive: u64,
    kept: u64,
}

/// A subtree that is being searched.
struct Tree<'a> {
    nodes: &'a mut [Entry; MOST_NODES],
    len: usize,
    /// For the nodes of the last depth.
    fitting: &'a mut [Fitting; MOST_NODES],
    counted: Counted,
}

impl Tree<'_> {
    fn count_tiling(&mut self, mut node: usize) {
        self.counted.tilings += 1;
        while self.nodes[node].parent != LIVE {
            node = std::mem::replace(&mut self.nodes[node].parent, LIVE) as usize;
            self.counted.live += 1;
        }
    }
}
