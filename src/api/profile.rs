//! What pruning rules cut, and what they cost.
