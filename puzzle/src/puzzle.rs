//! A problem, with what its cells and placements stand for.

use std::ops::Deref;
use std::sync::Arc;

use tilecount_bitboard::{Cell, Orient, Region, TileSet};
use tilecount_formats::read;
use tilecount_search::{Control, Problem, Reservation, Result};

use crate::{Geometry, Rules, lowering};

/// A board, tiles and rules. It dereferences to the [`Problem`] that the engines see.
#[derive(Clone)]
pub struct Puzzle {
    problem: Problem,
    geometry: Option<Arc<Geometry>>,
    _memory: Arc<Reservation>,
}

impl Puzzle {
    /// The tilings of `region` by `tiles`, set up under no limits.
    pub fn new(region: &Region, tiles: &TileSet) -> Result<Self> {
        Self::with_rules(region, tiles, &Rules::default(), &Control::new(u64::MAX))
    }

    /// The same for a board by name, and a list of tiles that turn freely.
    pub fn named(board: &str, tiles: &str) -> Result<Self> {
        let region = read::board(board)?;
        Self::new(&region, &read::tiles(tiles, Orient::Free, &region)?)
    }

    /// The tilings of `region` by `tiles` that keep `rules`. Its memory counts against `control`
    /// for as long as it lives.
    pub fn with_rules(
        region: &Region,
        tiles: &TileSet,
        rules: &Rules,
        control: &Control,
    ) -> Result<Self> {
        let (problem, geometry) = lowering::lower(region, tiles, rules, control)?;
        let memory = control.reserve(problem.bytes() + geometry.bytes())?;
        Ok(Self { problem, geometry: Some(geometry), _memory: Arc::new(memory) })
    }

    /// The board and tiles, unless the puzzle is a graph or a bare exact cover.
    pub fn geometry(&self) -> Option<&Geometry> {
        self.geometry.as_deref()
    }

    /// Where each cell lies, in reading order. It is empty where there is no geometry.
    pub fn cells(&self) -> &[Cell] {
        self.geometry().map_or(&[], |geometry| &geometry.cells)
    }
}

impl Deref for Puzzle {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.problem
    }
}

impl std::fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.problem.fmt(f)
    }
}
