//! Two-cell tiles on every grid and surface.
