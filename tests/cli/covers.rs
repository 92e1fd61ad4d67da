//! Graphs and exact covers as boards.
