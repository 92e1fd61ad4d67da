//! Domino tilings of a flat region as a determinant.
