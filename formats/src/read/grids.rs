//! Finds which grid is meant, and how it lies under a picture.

use tilecount_bitboard::{Cell, Grid, InputError, Lattice, Region, Surface};

use super::words::{quoted, refuse};

pub(super) const SQUARE: &[Grid] = &[Grid::Square];
pub(super) const TRIANGULAR: &[Grid] = &[Grid::Triangular];
pub(super) const HEXAGONAL: &[Grid] = &[Grid::Hexagonal];

/// The grids that are still possible, and what last ruled one out.
pub(super) struct Choice {
    pub grids: Vec<Grid>,
    cause: String,
}

impl Choice {
    /// What `--grid` leaves.
    pub fn new(flag: Option<Grid>) -> Self {
        match flag {
            Some(grid) => Self { grids: vec![grid], cause: format!("--grid is {grid}") },
            None => Self { grids: Grid::ALL.into(), cause: String::new() },
        }
    }

    /// Keeps the grids on which the board or tile `name` exists.
    pub fn narrow(&mut self, name: &str, grids: &[Grid]) -> Result<(), InputError> {
        let claim = || format!("{} is on the {} grid", quoted(name), either(grids));
        let before = self.grids.len();
        self.grids.retain(|grid| grids.contains(grid));
        if self.grids.is_empty() {
            refuse!("{}, but {}", claim(), self.cause);
        }
        if self.grids.len() < before {
            self.cause = claim();
        }
        Ok(())
    }

    /// The square grid if it is possible, or else the only one.
    pub fn settle(&self) -> Result<Grid, InputError> {
        match self.grids[..] {
            [grid @ Grid::Square, ..] | [grid] => Ok(grid),
            _ => refuse!(
                "{}; say --grid triangular or --grid hexagonal, or name a tile such as lozenge or \
                 dihex",
                self.cause
            ),
        }
    }
}

/// `square or hexagonal`.
pub(super) fn either(grids: &[Grid]) -> String {
    grids.iter().map(Grid::to_string).collect::<Vec<_>>().join(" or ")
}

/// How `grid` lies under `cells`, each drawn with a character, or else the first that does not fit.
pub(super) fn lattice(
    grid: Grid,
    cells: impl IntoIterator<Item = (Cell, char)>,
) -> Result<Lattice, (Cell, &'static str)> {
    let mut found = None;
    for (cell, c) in cells.into_iter().take_while(|_| grid != Grid::Square) {
        let (beside, fault) = match (grid, c.to_ascii_uppercase()) {
            (Grid::Triangular, 'A') => (0, "this triangle points up, but its place is for a V"),
            (Grid::Triangular, 'V') => (1, "this triangle points down, but its place is for an A"),
            (Grid::Triangular, _) => return Err((cell, "a triangle is drawn as A or V")),
            _ => (
                0,
                "this hexagon is out of step with the first: they stand on every second \
                 position, and each row is shifted by one",
            ),
        };
        let lattice = Lattice::through(grid, cell + Cell::flat(0, beside));
        if *found.get_or_insert(lattice) != lattice {
            return Err((cell, fault));
        }
    }
    Ok(found.unwrap_or(Lattice::through(grid, Cell::default())))
}

/// The mark of a cell that was drawn with `c`. A triangle's letter changes as it turns, so only the
/// letter's case is its mark.
pub(super) fn colour(grid: Grid, c: char) -> char {
    match (grid, c) {
        (Grid::Triangular, 'V') => 'A',
        (Grid::Triangular, 'v') => 'a',
        _ => c,
    }
}

/// How `grid` lies under cells that were listed, not drawn.
pub(super) fn listed(grid: Grid, cells: impl Iterator<Item = Cell>) -> Result<Lattice, InputError> {
    if grid == Grid::Triangular {
        refuse!("this form does not say which triangles point up; draw them with A and V");
    }
    lattice(grid, cells.map(|cell| (cell, '#')))
        .map_err(|(cell, fault)| InputError::new(format!("at {cell}: {fault}")))
}

/// The positions of `region`, which was read as squares, as cells of `grid`.
pub(super) fn onto(grid: Grid, region: Region) -> Result<Region, InputError> {
    if grid == Grid::Square {
        return Ok(region);
    }
    if region.surface() == Surface::Space {
        refuse!("this is a solid, and the {grid} grid is flat");
    }
    let mut moved = Region::on(listed(grid, region.cells())?, region.size())?;
    for cell in region.cells() {
        moved.insert(cell);
    }
    for (label, cell) in region.labels() {
        moved.add_label(label, cell);
    }
    Ok(moved)
}
