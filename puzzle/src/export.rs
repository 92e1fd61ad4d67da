//! A puzzle for other solvers.
