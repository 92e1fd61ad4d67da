//! `components`: a sealed pocket whose area no tiles add up to.
//!
//! Large tiles leave such pockets at most moves. The test is a flood fill of the window.

use super::area::Sums;
use super::{Bits, Notes, Setting, State, Test, Turn, Window};
use crate::{Control, Result};

/// What the tiles of two cells or more add up to.
pub(super) struct Components(Sums);

impl Test for Components {
    const TURN: Turn = Turn::Flood;

    fn pays(setting: &Setting, _: &Control) -> Result<bool> {
        Ok(setting.smallest >= 5 && !setting.is_tight && !setting.is_puzzle)
    }

    fn new(setting: &Setting, _: &Control) -> Result<Option<Self>> {
        Ok(Some(Self(Sums::new(setting.layout, 2))))
    }

    #[inline(always)]
    fn cuts<C: Bits, U: Bits>(
        &self,
        window: &Window<C>,
        state: &State<C, U>,
        _: &mut Notes,
    ) -> bool {
        window.pockets(&state.cells).any(|pocket| {
            // The other cells have a tile of one cell, which can take them out of the sum.
            let least = pocket.and(&window.edges.dependent).len();
            !(least..=pocket.len()).any(|area| self.0.contains(area))
        })
    }
}
