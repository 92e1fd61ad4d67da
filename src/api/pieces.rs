//! A set of tiles as it will be used.
