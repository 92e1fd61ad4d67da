//! Problems for other solvers.
