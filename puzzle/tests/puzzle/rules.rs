//! The rules against naive enumeration.
