//! The pruning rules, one to a file.
//!
//! Each is a necessary condition that it derives from the placements themselves, never from what
//! the board looks like. That keeps it sound on joined boards, disconnected tiles and derived
//! problems. Each looks at one window, so its cost for a state does not grow with the board's
//! length.
//!
//! To add a rule, implement [`Test`] in a new module and give it a line in the table below. That
//! puts it in `--prune`, the statistics, profiles and the property tests.

mod area;
mod components;
mod dead_cell;
mod links;
mod look_ahead;
mod matching;
mod notes;
mod parity;
mod pruning;
mod stock;
pub(super) mod symmetry;
mod table;

use tilecount_bitboard::bits::Bits;

use super::Options;
use super::layout::Layout;
use super::state::{Node, State};
use crate::{Control, Result};
use links::Links;
pub(super) use links::Window;
pub(super) use notes::Notes;
pub(super) use parity::Slack;
pub use pruning::Pruning;
use stock::Stocks;

table::rules! {
    Area, "area", area::Area, "The tiles that are left cannot add up to the area that is left.";
    Parity, "parity", parity::Parity, "They cannot make up the imbalance of a colouring.";
    DeadCell, "dead-cell", dead_cell::DeadCell, "An uncovered cell has no uncovered neighbour.";
    Components, "components", components::Components, "No tiles add up to a pocket's area.";
    Matching, "matching", matching::Matching, "Some cells have too few neighbours between them.";
    Symmetry, "symmetry", symmetry::Orbits, "A branch is the image of another.";
    LookAhead, "look-ahead", look_ahead::LookAhead, "No tiles can cover all the cells near the scan.";
}

/// When a rule is tried. The cheaper come first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// On each child as it is made, before its window moves on.
    Child,
    /// It reads a few totals.
    Totals,
    /// It floods the window.
    Flood,
    /// It weighs what a flood finds, and only at depths where its cuts repay that.
    Rationed,
    /// It does more than that.
    Last,
}

/// What the search needs of a rule.
trait Test: Sized {
    const TURN: Turn;

    /// Whether it is on when the options leave that open.
    fn pays(setting: &Setting, control: &Control) -> Result<bool>;

    /// `None` if it could cut no state of this problem.
    fn new(setting: &Setting, control: &Control) -> Result<Option<Self>>;

    /// Whether the state surely has no tiling.
    fn cuts<C: Bits, U: Bits>(
        &self,
        window: &Window<C>,
        state: &State<C, U>,
        notes: &mut Notes,
    ) -> bool;

    /// Whether every state gets the verdict of its root, so that only roots need be tried. Only
    /// a rule that reads totals may say so.
    fn is_constant(&self) -> bool {
        false
    }
}

/// What a rule may know of a search.
pub(super) struct Setting<'a> {
    layout: &'a Layout<'a>,
    options: &'a Options,
    stocks: Stocks,
    /// The greatest size that some cell needs a tile of. Small tiles that fit only here and there,
    /// such as those that leave an optional cell empty, do not lower it.
    pub smallest: usize,
    /// Whether the board is small and every tile is a limited piece.
    pub is_puzzle: bool,
    /// Whether the search branches on the tightest cell.
    pub is_tight: bool,
}

impl<'a> Setting<'a> {
    /// The most cells of a puzzle: four words, the widest state that needs no allocation.
    pub const SMALL_BOARD: usize = 256;

    pub fn new(layout: &'a Layout<'a>, options: &'a Options, control: &Control) -> Result<Self> {
        let stocks = Stocks::new(layout, control)?;
        let mut least = vec![u32::MAX; layout.len()];
        for (done, cells) in layout.problem.covers().iter().enumerate() {
            super::layout::check_at(done, control)?;
            for &cell in cells {
                least[cell as usize] = least[cell as usize].min(cells.len() as u32);
            }
        }
        let smallest =
            least.into_iter().filter(|&size| size < u32::MAX).max().unwrap_or(1) as usize;
        let is_puzzle = layout.len() <= Self::SMALL_BOARD
            && layout.placements().iter().all(|&id| stocks.draw(id).is_some());
        Ok(Self { layout, options, stocks, smallest, is_puzzle, is_tight: false })
    }
}

/// The rules that are on, set up for one layout.
pub(super) struct Pruner<C> {
    tests: Tests,
    links: Links<C>,
    slack: Slack,
    is_busy: bool,
    is_rationed: bool,
}

impl<C: Bits> Pruner<C> {
    pub fn new(setting: &Setting, empty: &C, rules: Pruning, control: &Control) -> Result<Self> {
        let tests = Tests::new(setting, rules, control)?;
        let links = if tests.any(|turn, _| turn != Turn::Totals) {
            Links::new(setting.layout, empty, control)?
        } else {
            Links::none(empty)
        };
        let slack = match &tests.parity {
            Some(parity) => parity.slack(setting, control)?,
            None => Slack::default(),
        };
        let is_busy = tests
            .any(|turn, is_constant| !is_constant && !matches!(turn, Turn::Child | Turn::Rationed));
        let is_rationed = tests.any(|turn, _| turn == Turn::Rationed);
        Ok(Self { tests, links, slack, is_busy, is_rationed })
    }

    /// The part of the `parity` rule that the search carries along.
    #[inline(always)]
    pub fn slack(&self) -> &Slack {
        &self.slack
    }

    #[inline(always)]
    pub fn window(&self, at: u32) -> Window<'_, C> {
        self.links.window(at)
    }

    /// The window, if the `dead-cell` rule is on.
    pub fn dead_cell_window(&self, at: u32) -> Option<Window<'_, C>> {
        self.tests.dead_cell.as_ref().map(|_| self.window(at))
    }

    /// Whether some rule must be tried on every node that is expanded.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Whether a rule cuts a child that is still in its parent's window.
    #[inline(always)]
    pub fn cuts_child<U: Bits>(
        &self,
        window: &Window<C>,
        child: &State<C, U>,
        notes: &mut Notes,
    ) -> bool {
        self.tests.cut(|turn, _| turn == Turn::Child, window, child, notes)
    }

    /// Whether a rule cuts a root, of those that [`Pruner::cuts`] takes a state to have passed.
    pub fn cuts_root<U: Bits>(&self, root: &State<C, U>, notes: &mut Notes) -> bool {
        let is_due = |turn, _| matches!(turn, Turn::Child | Turn::Totals);
        self.tests.cut(is_due, &self.window(root.at), root, notes)
    }

    /// Whether one of the other rules cuts an incomplete node.
    #[inline(always)]
    pub fn cuts<U: Bits>(&self, node: &Node<C, U>, notes: &mut Notes) -> bool {
        let has_ration = self.is_rationed && notes.ration(node.depth).is_due();
        (self.is_busy || has_ration) && self.cuts_in_turn(node, has_ration, notes)
    }

    #[inline(never)]
    fn cuts_in_turn<U: Bits>(
        &self,
        node: &Node<C, U>,
        has_ration: bool,
        notes: &mut Notes,
    ) -> bool {
        let (tests, state, window) = (&self.tests, &node.state, &self.window(node.state.at));
        if tests.cut(|turn, is_constant| turn == Turn::Totals && !is_constant, window, state, notes)
            || tests.cut(|turn, _| turn == Turn::Flood, window, state, notes)
        {
            return true;
        }
        if has_ration {
            let is_cut = tests.cut(|turn, _| turn == Turn::Rationed, window, state, notes);
            notes.ration(node.depth).record(is_cut);
            if is_cut {
                return true;
            }
        }
        tests.cut(|turn, _| turn == Turn::Last, window, state, notes)
    }
}
