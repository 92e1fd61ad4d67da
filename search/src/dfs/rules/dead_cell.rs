//! `dead-cell`: an uncovered cell whose neighbours are all covered, and which no tile covers alone.
//!
//! The scan would stumble on it too, but only after trying every way to cover the cells before it.
//! The test is two shifts and two masks for each direction.

use super::{Bits, Links, Setting, State, Test, Turn};
use crate::{Control, Result};

pub(super) struct DeadCell;

impl Test for DeadCell {
    const TURN: Turn = Turn::Child;

    fn pays(setting: &Setting, _: &Control) -> Result<bool> {
        // Branching on the tightest cell finds a dead one too. The test is still the cheaper way in
        // a solid, but not among the scattered links of a bare exact cover.
        let is_scattered = setting.is_tight && !setting.layout.problem.hints().is_solid();
        Ok(setting.smallest >= 3 && !is_scattered)
    }

    fn new(_: &Setting, _: &Control) -> Result<Option<Self>> {
        Ok(Some(Self))
    }

    #[inline(always)]
    fn cuts<C: Bits, U: Bits>(&self, links: &Links<C>, state: &State<C, U>) -> bool {
        let window = links.window(state.at);
        let free = window.edges.board.without(&state.cells);
        free.without(&window.beside(&free)).meets(&window.edges.dependent)
    }
}
