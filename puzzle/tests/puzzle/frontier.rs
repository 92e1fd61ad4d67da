//! The frontier engine against naive counters.
