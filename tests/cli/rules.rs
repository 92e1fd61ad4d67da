//! The options that say what is counted.
