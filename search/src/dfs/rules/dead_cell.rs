//! `dead-cell`: an uncovered cell whose neighbours are all covered, and which no tile covers alone.
//!
//! The scan would stumble on it too, but only after trying every way to cover the cells before it.
//! The test is two shifts and two masks for each direction.

use super::links::Window;
use crate::dfs::bits::Bits;

#[inline(always)]
pub(super) fn cuts<C: Bits>(window: &Window<C>, covered: &C) -> bool {
    let free = window.edges.board.without(covered);
    free.without(&window.beside(&free)).meets(&window.edges.dependent)
}
