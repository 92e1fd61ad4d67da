//! Reasons why a region cannot be tiled.
