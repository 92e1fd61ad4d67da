//! The text forms of boards and tiles.
