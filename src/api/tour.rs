//! Paths through every cell.
