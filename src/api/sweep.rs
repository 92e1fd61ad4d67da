//! Counts over a family of puzzles.
