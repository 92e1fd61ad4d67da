//! Depth-first search over bitboards, with a shared memo.
