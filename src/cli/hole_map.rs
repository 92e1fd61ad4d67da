//! The map of a sweep over one hole is drawn by `tilecount_experiments::sweep::HoleMaps`.
