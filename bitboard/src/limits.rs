//! Sizes past which input is refused, before any memory is spent on it.

/// Positions in a board's bounding box.
pub const MAX_CELLS: usize = 1 << 24;

/// Cells summed over all placements of all tiles.
pub const MAX_PLACEMENT_CELLS: usize = 1 << 27;

/// Cells of one tile.
pub const MAX_TILE_CELLS: usize = 1 << 17;

/// Cells summed over all poses of all tiles.
pub const MAX_TILE_SET_CELLS: usize = 1 << 23;

/// The largest `n` in `polyominoes:n`. In a box it is one less.
pub const MAX_POLYOMINO_CELLS: usize = 12;

/// The largest `n` in `polyiamonds:n`. Like the next two, it is the last that fits
/// [`MAX_TILE_SET_CELLS`].
pub const MAX_POLYIAMOND_CELLS: usize = 14;

/// The largest `n` in `polyhexes:n`.
pub const MAX_POLYHEX_CELLS: usize = 10;

/// The largest `n` in `polycubes:n`.
pub const MAX_POLYCUBE_CELLS: usize = 8;

/// Bytes in a board, piece, run or clue file. A picture of the largest board fits.
pub const MAX_FILE_BYTES: usize = 20 << 20;

/// Lines in such a file.
pub const MAX_FILE_LINES: usize = 1 << 21;

/// Cells in a list of coordinates or a table of labels, and placements in a run.
pub const MAX_LISTED_CELLS: usize = 1 << 20;
