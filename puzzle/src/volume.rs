//! The flips between a tiling and the lowest one.
