//! The few kinds of fact on which all arguments rest.

use super::Verdict;
use super::system::System;
use crate::Puzzle;
use tilecount_search::problem::{CellId, PlacementId};

/// A fact that settles a problem and is quick to check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// A tiling.
    Tiling(Vec<PlacementId>),
    /// No allowed numbers of copies have the board's area.
    Area,
    /// With these weights on the cells, any tiling would weigh more than the board.
    Weights(Vec<i64>),
    /// With these weights, any tiling would differ from the board modulo a number.
    Modular {
        /// From 0 to below the modulus.
        weights: Vec<i64>,
        /// At least 2.
        modulus: i64,
    },
    /// Cells, ascending, that tiles of two cells pair with fewer others.
    Hall(Vec<CellId>),
}

impl Evidence {
    /// What it shows.
    pub fn verdict(&self) -> Verdict {
        if matches!(self, Self::Tiling(_)) { Verdict::Tileable } else { Verdict::Untileable }
    }

    /// Whether it is true of `puzzle`, in exact arithmetic.
    pub(super) fn holds(&self, puzzle: &Puzzle) -> bool {
        match self {
            Self::Tiling(placements) => puzzle.is_tiling(placements),
            Self::Area => puzzle.geometry().is_some_and(|g| !g.areas_can_match()),
            Self::Weights(weights) => System::whole(puzzle).is_too_light(weights),
            Self::Modular { weights, modulus } => {
                System::whole(puzzle).is_incongruent(weights, *modulus)
            }
            Self::Hall(crowd) => System::whole(puzzle).is_too_light(&hall_weights(puzzle, crowd)),
        }
    }
}

/// -1 for the cells of `crowd`, 1 for the others that share a placement with one, and else 0.
pub(super) fn hall_weights(puzzle: &Puzzle, crowd: &[CellId]) -> Vec<i64> {
    let mut weights = vec![0; puzzle.cell_count()];
    crowd.iter().for_each(|&cell| weights[cell as usize] = -1);
    for cells in puzzle.covers().iter() {
        if cells.iter().any(|&cell| weights[cell as usize] < 0) {
            cells.iter().for_each(|&cell| weights[cell as usize] |= 1);
        }
    }
    weights
}
