//! Graphs and exact covers as files.
