//! Counts the tilings of any region, exactly.
