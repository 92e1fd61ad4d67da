//! Graphs and exact covers against naive counters.
