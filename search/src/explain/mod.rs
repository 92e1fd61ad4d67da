//! Why a board can or cannot be tiled.

pub mod matching;
