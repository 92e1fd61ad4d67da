//! Graphs and bare exact covers as problems.
