//! Puzzles in the forms that other solvers read.
