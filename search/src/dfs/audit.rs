//! Looks for a state that a user's rule cuts although it has a tiling.
//!
//! This is the search of a count, but it goes on below each cut. There it must find nothing.

use foldhash::{HashSet, HashSetExt};
use tilecount_bitboard::bits::Bits;

use super::layout::Layout;
use super::space::{Scratch, Space};
use super::state::State;
use super::width::Job;
use super::{Prune, Subtree, View};
use crate::problem::PlacementId;
use crate::{Control, Result};

/// Proof that a rule is unsound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongCut {
    /// The placements that lead to a state that the rule cut.
    pub placed: Vec<PlacementId>,
    /// Placements that make a tiling of them.
    pub completion: Vec<PlacementId>,
}

pub(super) struct Audit<'a> {
    pub roots: &'a [Subtree],
    pub rule: &'a dyn Prune,
}

impl Job for Audit<'_> {
    type Output = Option<WrongCut>;

    fn run<C: Bits, U: Bits>(
        self,
        layout: &Layout,
        space: Space<C, U>,
        control: &Control,
    ) -> Result<Option<WrongCut>> {
        // A rule may read the depth, so a state is asked about once at each. Below a cut the depth
        // does not matter, and is `None`.
        let mut seen = HashSet::<(State<C, U>, Option<usize>)>::new();
        let (mut scratch, mut memory) = (Scratch::default(), control.reserve(0)?);
        for root in self.roots {
            let first = space.root(layout, &root.placements, &mut scratch.notes);
            // Each node comes with the depth of the cut above it.
            let mut pending = Vec::from_iter(first.map(|node| (node, None)));
            let mut path = root.placements.clone();
            while let Some((node, mut cut_at)) = pending.pop() {
                control.check()?;
                let (state, depth) = (&node.state, node.depth as usize);
                let is_root = depth == root.placements.len();
                if !is_root {
                    path.truncate(depth - 1);
                    path.push(state.note);
                }
                if space.is_complete(state) {
                    let Some(cut_at) = cut_at else { continue };
                    let completion = path.split_off(cut_at);
                    return Ok(Some(WrongCut { placed: path, completion }));
                }
                let key = (state.clone(), cut_at.is_none().then_some(depth));
                // A table that doubles holds three times its entries for a moment.
                let each = 3 * size_of_val(&key) + state.heap_bytes();
                memory.resize(((seen.len() + pending.len()) * each) as u64)?;
                if !seen.insert(key) {
                    continue;
                }
                if cut_at.is_none() && self.rule.cuts(&View::new(layout, &node))? {
                    cut_at = Some(depth);
                }
                space.expand(&node, is_root, &mut scratch);
                pending.extend(scratch.children.drain(..).map(|child| (child, cut_at)));
            }
        }
        Ok(None)
    }
}
