//! Colourings of a board, for the `parity` rule.

use tilecount_bitboard::Cell;
use tilecount_search::problem::{Colouring, Hints};

use crate::hints::Positions;

/// The longest period that is tried.
const LONGEST_PERIOD: i32 = 8;

/// The usual colourings for tiles of up to `largest` cells.
pub(crate) fn usual(positions: &Positions, largest: usize) -> impl Iterator<Item = Colouring> {
    Pattern::all(largest, positions.is_solid()).into_iter().map(|pattern| Colouring {
        weights: positions.cells().iter().map(|&cell| pattern.weight(cell)).collect(),
        period: pattern.period,
    })
}

/// Weight 1 where `direction · cell` is 0 modulo `period`, and -1 where it is `opposite`.
#[derive(Clone, Copy)]
struct Pattern {
    direction: [i32; 3],
    period: i32,
    opposite: i32,
}

impl Pattern {
    /// The chequered and striped colourings, and their like for periods up to a tile's size.
    fn all(largest: usize, is_solid: bool) -> Vec<Self> {
        let mut directions = vec![[1, 1, 1], [1, 0, 0], [0, 1, 0], [1, -1, 1]];
        if is_solid {
            directions.push([0, 0, 1]);
        }
        let mut patterns = Vec::new();
        for period in 2..=LONGEST_PERIOD.min(largest.max(2) as i32) {
            // With two colours, both diagonals give the same board.
            for &direction in directions.iter().filter(|d| period > 2 || d[1] >= 0) {
                let opposites = (1..period).filter(|&at| at <= 2 || 2 * at == period);
                patterns.extend(opposites.map(|opposite| Self { direction, period, opposite }));
            }
        }
        patterns
    }

    fn weight(self, cell: Cell) -> i32 {
        let along: i32 = cell.axes().iter().zip(self.direction).map(|(at, step)| at * step).sum();
        let colour = along.rem_euclid(self.period);
        i32::from(colour == 0) - i32::from(colour == self.opposite)
    }
}
