//! The tatami rule as budgets: no four tiles meet at a point.
//!
//! Call a cell at a point *alone* if its tile covers none of the other three. Four tiles meet
//! exactly when three given cells are alone. Two opposite cells are enough to tell, unless some
//! tile can cover just the other two, which takes a tile that touches itself at a corner. Where
//! cells may stay empty, all four are watched.

use std::collections::HashMap;

use tilecount_bitboard::{Cell, Grid, Shape, Surface};

use tilecount_search::problem::{Budget, BudgetId, Builder, Use};
use tilecount_search::{Error, Result};

use crate::Geometry;

/// The cells at a point, from its upper left one: two opposite cells, then the other two.
const AT_POINT: [Cell; 4] =
    [Cell::flat(0, 0), Cell::flat(1, 1), Cell::flat(0, 1), Cell::flat(1, 0)];

/// A budget for each point with four cells around it.
pub(super) struct Corners {
    budgets: HashMap<Cell, u32>,
    pub ids: std::ops::Range<BudgetId>,
    watched: usize,
}

impl Corners {
    pub(super) fn new(geometry: &Geometry, builder: &mut Builder) -> Result<Self> {
        if (geometry.region.grid(), geometry.region.surface()) != (Grid::Square, Surface::Plane) {
            return Err(Error::input(
                "the tatami rule needs a flat board of squares with no joined edges",
            ));
        }
        let touches_itself = |shape: &Shape| {
            let mut points = shape.cells().iter().map(|&cell| cell - AT_POINT[2]);
            points.any(|point| covered_at(shape, point) == [false, false, true, true])
        };
        let mut poses = geometry.tiles.pieces.iter().flat_map(|piece| &piece.poses);
        let watched = if !geometry.optional.is_empty() {
            4
        } else if poses.any(touches_itself) {
            3
        } else {
            2
        };
        let region = &geometry.region;
        let points = region.cells().filter(|&at| AT_POINT.iter().all(|&c| region.contains(at + c)));
        let add = |point| Ok((point, builder.budget(Budget::sum(0, watched as u32 - 1))?));
        let budgets: HashMap<Cell, BudgetId> = points.map(add).collect::<Result<_>>()?;
        let first = budgets.values().copied().min().unwrap_or(0);
        Ok(Self { ids: first..first + budgets.len() as u32, budgets, watched })
    }

    /// One use for each point at which a watched cell of this placement is alone.
    pub(super) fn taken_by(&self, shape: &Shape, origin: Cell) -> impl Iterator<Item = Use> {
        let watched = &AT_POINT[..self.watched];
        let points = shape.cells().iter().flat_map(|&cell| watched.iter().map(move |&c| cell - c));
        points
            .filter(|&point| covered_at(shape, point).iter().filter(|&&is| is).count() == 1)
            .filter_map(move |point| self.budgets.get(&(origin + point)))
            .map(|&budget| Use { budget, amount: 1 })
    }
}

fn covered_at(shape: &Shape, point: Cell) -> [bool; 4] {
    AT_POINT.map(|cell| shape.cells().binary_search(&(point + cell)).is_ok())
}
