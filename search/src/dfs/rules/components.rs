//! `components`: a sealed pocket whose area no tiles add up to.
//!
//! Large tiles leave such pockets at most moves. The test is a flood fill of the window.

use super::area::Sums;
use super::links::Window;
use crate::dfs::bits::Bits;

#[inline(always)]
pub(super) fn cuts<C: Bits>(sums: &Sums, window: &Window<C>, covered: &C) -> bool {
    window.pockets(covered).any(|pocket| !sums.contains(pocket.len()))
}
