//! Finds a tiling of a large rectangle or box by cutting it into small ones that a search can tile.
//!
//! This suits rigid tiles, such as the Y pentomino, that leave greedy laying no way to recover.

use foldhash::HashMap;
use tilecount_bitboard::{Cell, Grid, Region, Size, Surface};

use tilecount_search::problem::{CellId, PlacementId};
use tilecount_search::tilings::Partial;
use tilecount_search::{Control, Result};

use crate::{Geometry, Label, Puzzle, Rules};

/// The largest block that is searched, in each attempt. Most blocks have no tiling, and the large
/// ones are slow to say so.
const MOST_CELLS: [usize; 5] = [16, 32, 64, 128, 400];
/// How many tiles the search of one block may try.
const TRIES: u64 = 5000;
/// A row of blocks no longer than twice this has a joint within this distance of its middle.
const REACH: usize = 12;

/// Rows, columns and layers.
type Sides = [usize; 3];

enum Plan {
    Tiles(Vec<Label>),
    Cut { axis: usize, at: usize },
}

/// It may miss a tiling that exists.
pub(super) fn find(puzzle: &Puzzle, control: &Control) -> Result<Option<Vec<PlacementId>>> {
    let Some(geometry) = puzzle.geometry() else { return Ok(None) };
    let size = geometry.region.size();
    let is_plain = puzzle.budgets().is_empty()
        && geometry.region.grid() == Grid::Square
        && geometry.region.walls().next().is_none();
    let sides = [size.rows, size.columns, size.layers];
    if !is_plain || puzzle.cell_count() < size.volume() {
        return Ok(None);
    }
    let plans = HashMap::default();
    let mut blocks = Blocks { geometry, control, plans, most_cells: 0, left: 100 * TRIES };
    for most_cells in MOST_CELLS {
        blocks.plans.retain(|sides, plan| plan.is_some() || volume(*sides) <= blocks.most_cells);
        blocks.most_cells = most_cells;
        if blocks.can_tile(sides)? {
            let mut labels = Vec::new();
            blocks.lay(sides, Cell::default(), &mut labels);
            let index = |label| geometry.labels.binary_search(label).ok();
            return Ok(labels.iter().map(|label| Some(index(label)? as PlacementId)).collect());
        }
    }
    Ok(None)
}

struct Blocks<'a> {
    geometry: &'a Geometry,
    control: &'a Control,
    plans: HashMap<Sides, Option<Plan>>,
    most_cells: usize,
    /// How many tiles all further searches together may try.
    left: u64,
}

impl Blocks<'_> {
    fn can_tile(&mut self, sides: Sides) -> Result<bool> {
        if !self.plans.contains_key(&sides) {
            let plan = self.plan(sides)?;
            self.plans.insert(sides, plan);
        }
        Ok(self.plans[&sides].is_some())
    }

    fn plan(&mut self, sides: Sides) -> Result<Option<Plan>> {
        self.control.check()?;
        let areas = self.geometry.tiles.pieces.iter().map(|piece| piece.area());
        if self.left == 0 || !volume(sides).is_multiple_of(areas.fold(0, num_integer::gcd)) {
            return Ok(None);
        }
        for axis in 0..3 {
            for at in (1..=sides[axis] / 2).rev().take(REACH + 1) {
                let [first, second] = halves(sides, axis, at);
                if self.can_tile(first)? && self.can_tile(second)? {
                    return Ok(Some(Plan::Cut { axis, at }));
                }
            }
        }
        if volume(sides) <= self.most_cells { self.search(sides) } else { Ok(None) }
    }

    fn search(&mut self, [rows, columns, layers]: Sides) -> Result<Option<Plan>> {
        let block = Region::full(Size { rows, columns, layers }, Surface::Space)?;
        let puzzle =
            Puzzle::with_rules(&block, &self.geometry.tiles, &Rules::default(), self.control)?;
        let cells: Vec<CellId> = (0..puzzle.cell_count() as CellId).collect();
        let mut partial = Partial::new(&puzzle, self.control)?;
        let is_tiled = partial.cover(&cells, TRIES, false)?;
        self.left = self.left.saturating_sub(partial.tried);
        let labels = &puzzle.geometry().expect("it was made from a region").labels;
        let tiles = || partial.tiles().iter().map(|&tile| labels[tile as usize]).collect();
        Ok(is_tiled.then(|| Plan::Tiles(tiles())))
    }

    fn lay(&self, sides: Sides, corner: Cell, labels: &mut Vec<Label>) {
        match *self.plans[&sides].as_ref().expect("a plan's parts have plans") {
            Plan::Tiles(ref tiles) => {
                labels.extend(
                    tiles.iter().map(|&tile| Label { origin: tile.origin + corner, ..tile }),
                );
            }
            Plan::Cut { axis, at } => {
                let [first, second] = halves(sides, axis, at);
                let mut shift = [0; 3];
                shift[axis] = at as i32;
                self.lay(first, corner, labels);
                self.lay(second, corner + Cell::from_axes(shift), labels);
            }
        }
    }
}

fn halves(sides: Sides, axis: usize, at: usize) -> [Sides; 2] {
    let mut halves = [sides; 2];
    (halves[0][axis], halves[1][axis]) = (at, sides[axis] - at);
    halves
}

fn volume(sides: Sides) -> usize {
    sides.iter().product()
}
