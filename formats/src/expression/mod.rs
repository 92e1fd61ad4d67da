//! Arithmetic that users write.
