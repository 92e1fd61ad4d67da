//! The readers, on files as people save them.

mod boards;
mod tiles;
