//! A problem of two-cell placements, drawn on a surface.

use tilecount_bitboard::Cell;

/// Where the cells lie on a flat square grid.
pub struct Embedding {
    /// In reading order.
    pub cells: Vec<Cell>,
}
