//! Pictures of tilings and probabilities.
