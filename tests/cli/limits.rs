//! Time and memory limits, for every command.
