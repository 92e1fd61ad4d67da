//! `dead-cell`: an uncovered cell whose neighbours are all covered, and which no tile covers alone.
//!
//! The scan would stumble on it too, but only after trying every way to cover the cells before it.
//! The test is two shifts and two masks for each direction.

use super::{Bits, Notes, Setting, State, Test, Turn, Window};
use crate::{Control, Result};

pub(super) struct DeadCell;

impl Test for DeadCell {
    const TURN: Turn = Turn::Child;

    fn pays(setting: &Setting, _: &Control) -> Result<bool> {
        // Branching on the tightest cell finds a dead one too.
        Ok(setting.smallest >= 3 && !setting.is_tight)
    }

    fn new(setting: &Setting, _: &Control) -> Result<Option<Self>> {
        Ok((!setting.is_tight).then_some(Self))
    }

    #[inline(always)]
    fn cuts<C: Bits, U: Bits>(
        &self,
        window: &Window<C>,
        state: &State<C, U>,
        _: &mut Notes,
    ) -> bool {
        let free = window.edges.board.without(&state.cells);
        free.without(&window.beside(&free)).meets(&window.edges.dependent)
    }
}
