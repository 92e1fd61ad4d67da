//! Why a puzzle has no tiling.
