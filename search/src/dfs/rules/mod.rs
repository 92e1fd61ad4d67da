//! The pruning rules, one to a file.
//!
//! Each is a necessary condition that it derives from the placements themselves, never from what
//! the board looks like. That keeps it sound on joined boards, disconnected tiles and derived
//! problems. Each looks at one window, so its cost for a state does not grow with the board's
//! length.

mod area;
mod components;
mod dead_cell;
mod links;
mod matching;
mod names;
mod parity;
mod stock;
pub(super) mod symmetry;

use super::bits::Bits;
use super::layout::Layout;
use super::state::State;
use crate::{Control, Result};
use area::{Area, Sums};
use links::Links;
use matching::Matching;
pub use names::{Rule, RuleSet};
pub(super) use parity::Parity;
pub(super) use stock::Stocks;

/// The rules that judge a state: all but `symmetry`, which acts before the search.
pub(super) struct Pruner<C> {
    area: Option<Area>,
    dead_cell: bool,
    components: Option<Sums>,
    parity: Option<Parity>,
    matching: Option<Matching>,
    links: Links<C>,
    /// Whether any rule but `dead-cell` can cut below a root.
    is_busy: bool,
}

impl<C: Bits> Pruner<C> {
    pub fn new(layout: &Layout, empty: &C, rules: RuleSet, control: &Control) -> Result<Self> {
        let on = |rule| rules.contains(rule);
        let stocks = Stocks::new(layout);
        let area = on(Rule::Area).then(|| Area::new(layout, &stocks));
        let components = on(Rule::Components).then(|| Sums::new(layout));
        let parity = on(Rule::Parity).then(|| Parity::new(layout, &stocks, control)).transpose()?;
        let matching = on(Rule::Matching).then(|| Matching::new(layout)).flatten();
        let floods = components.is_some() || parity.is_some() || matching.is_some();
        let dead_cell = on(Rule::DeadCell);
        let links = if floods || dead_cell {
            Links::new(layout, empty, control)?
        } else {
            Links::default()
        };
        let is_busy = floods || area.as_ref().is_some_and(|area| area.can_change);
        Ok(Self { area, dead_cell, components, parity, matching, links, is_busy })
    }

    /// The `dead-cell` rule, which is cheap enough to try on each child as it is made.
    #[inline(always)]
    pub fn has_dead_cell(&self, at: u32, covered: &C) -> bool {
        self.dead_cell && dead_cell::cuts(&self.links.window(at), covered)
    }

    /// The first of the other rules that cuts an incomplete state.
    #[inline(always)]
    pub fn cuts<U: Bits>(&self, state: &State<C, U>) -> Option<Rule> {
        if self.is_busy { self.first_cut(state) } else { None }
    }

    /// The tests that [`Pruner::cuts`] takes a state to have passed.
    pub fn cuts_root<U: Bits>(&self, state: &State<C, U>) -> Option<Rule> {
        if self.area.as_ref().is_some_and(|area| area.cuts(state)) {
            return Some(Rule::Area);
        }
        self.has_dead_cell(state.at, &state.cells).then_some(Rule::DeadCell)
    }

    #[inline(never)]
    fn first_cut<U: Bits>(&self, state: &State<C, U>) -> Option<Rule> {
        let window = || self.links.window(state.at);
        let in_pocket = |sums| components::cuts(sums, &window(), &state.cells);
        if self.area.as_ref().is_some_and(|area| area.can_change && area.cuts(state)) {
            Some(Rule::Area)
        } else if self.components.as_ref().is_some_and(in_pocket) {
            Some(Rule::Components)
        } else if self.parity.as_ref().is_some_and(|parity| parity.cuts(&window(), state)) {
            Some(Rule::Parity)
        } else if self.matching.as_ref().is_some_and(|matching| matching.cuts(&window(), state)) {
            Some(Rule::Matching)
        } else {
            None
        }
    }
}
