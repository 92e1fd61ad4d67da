//! Weighted sums against naive enumeration.
