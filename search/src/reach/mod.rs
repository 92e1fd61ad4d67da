//! Runs of domino placements, and the boards that they reach.
