//! The flags that name a board and its tiles.
