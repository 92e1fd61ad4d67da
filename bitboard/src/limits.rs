//! Sizes past which input is refused, before any memory is spent on it.

/// Positions in a board's bounding box.
pub const MAX_CELLS: usize = 1 << 24;

/// Cells summed over all placements of all tiles.
pub const MAX_PLACEMENT_CELLS: usize = 1 << 27;
