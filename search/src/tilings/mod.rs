//! Tilings themselves: listed, sampled and averaged.
