//! States that are the covered cells ahead. Bit 0 is the first cell that is not covered, so a state
//! is stored once for each tile and not once for each cell.

use tilecount_bitboard::bits::{Bitboard, Bits};

use super::look_ahead::{LookAhead, Scanned};
use super::piles::Entry;
use super::sweep::{self, Expander, Moves, Sweep};
use crate::order::Order;
use crate::{Control, Problem, Result};

/// `None` if some placement spans more places than a state has bits.
pub(super) fn sweep(
    problem: &Problem,
    order: &Order,
    control: &Control,
) -> Result<Option<Box<dyn Sweep>>> {
    let board = Scanned::new(problem, order, control)?;
    let spans = board.placements.iter().map(|places| places[places.len() - 1] - places[0]);
    match spans.max().unwrap_or(0) {
        ..128 => sweep::start::<2>(Box::new(board), control).map(Some),
        128..256 => sweep::start::<4>(Box::new(board), control).map(Some),
        _ => Ok(None),
    }
}

impl<const N: usize> Moves<N> for Scanned {
    fn places(&self) -> usize {
        self.covering.len()
    }

    fn expander(&self, place: usize, states: usize) -> Expander<'_, N> {
        let covering = self.covering[place].iter().map(|&one| &self.placements[one as usize]);
        let tile = |places: &[u32]| {
            let cells = Bitboard::<N>::zero(N).only(places.iter().map(|&at| at as usize - place));
            (cells, LookAhead::new(self, places, states))
        };
        let mut tiles: Vec<_> =
            covering.filter(|places| places[0] as usize == place).map(tile).collect();
        Box::new(move |entries, next| {
            // A tile at a time, so that its memo stays in cache.
            for (cells, look_ahead) in &mut tiles {
                for &Entry { state, count } in entries {
                    if !state.meets(cells) && look_ahead.allows(&state) {
                        let state = state.or(cells);
                        let gap = state.first_gap();
                        next.push(gap - 1, Entry { state: state.down(gap), count });
                    }
                }
            }
            Ok(tiles.iter().map(|(_, look_ahead)| look_ahead.bytes()).sum())
        })
    }
}
