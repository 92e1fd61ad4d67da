//! Which sets of squares dominoes can cover.
