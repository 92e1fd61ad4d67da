//! Colourings of a board: the usual ones for the `parity` rule, and the user's own.

use tilecount_bitboard::{Cell, Grid, Lattice};
use tilecount_formats::expression::Expression;
use tilecount_search::problem::{Colouring, Hints};
use tilecount_search::{Control, Error, Result};

use crate::Puzzle;
use crate::explain::{Evidence, ExplainOptions, Method, explain};
use crate::hints::Positions;

/// The longest period that is tried. Each costs a pass over the placements, and the known proofs
/// for tiles of up to eight cells need no more.
const LONGEST_PERIOD: i32 = 8;

const EXPLAIN: &str = "explain";

/// For each expression in a cell's row `r`, column `c` and layer `l`, the colour of every cell.
/// The word `explain` stands for the weights that refute the board, or zeros if none are found.
pub fn evaluate(
    puzzle: &Puzzle,
    expressions: &[String],
    control: &Control,
) -> Result<Vec<Vec<i64>>> {
    if puzzle.geometry().is_none() && expressions.iter().any(|text| text != EXPLAIN) {
        return Err(Error::input("--colouring needs a board whose cells have rows and columns"));
    }
    let _memory = control.reserve((8 * expressions.len() * puzzle.cell_count()) as u64)?;
    let colours = |text: &String| {
        if text == EXPLAIN {
            return refuting_weights(puzzle, control);
        }
        let named = |error| Error::input(format!("--colouring: {error}"));
        let expression = Expression::parse(text, &["r", "c", "l"]).map_err(named)?;
        let colour = |(index, cell): (usize, &Cell)| {
            if index % 1024 == 0 {
                control.check()?;
            }
            expression.evaluate(&cell.axes().map(i64::from)).map_err(named)
        };
        puzzle.cells().iter().enumerate().map(colour).collect()
    };
    expressions.iter().map(colours).collect()
}

fn refuting_weights(puzzle: &Puzzle, control: &Control) -> Result<Vec<i64>> {
    let options = ExplainOptions { method: Some(Method::Weights), ..Default::default() };
    Ok(match explain(puzzle, &options, control)?.evidence {
        Some(Evidence::Weights(weights)) => weights,
        _ => vec![0; puzzle.cell_count()],
    })
}

/// The usual colourings for tiles of up to `largest` cells.
pub(crate) fn usual(positions: &Positions, largest: usize) -> impl Iterator<Item = Colouring> {
    let lattice = positions.geometry.region.lattice();
    let patterns = Pattern::all(positions.geometry.region.grid(), largest, positions.is_solid());
    patterns.into_iter().map(move |pattern| Colouring {
        weights: positions.cells().iter().map(|&cell| pattern.weight(lattice, cell)).collect(),
        period: pattern.period,
    })
}

/// Weight 1 where the product of `direction` and a cell's coordinates is 0 modulo `period`, and -1
/// where it is `opposite`.
#[derive(Clone, Copy)]
struct Pattern {
    direction: [i32; 3],
    period: i32,
    opposite: i32,
}

impl Pattern {
    /// The chequered and striped colourings, and their like for periods up to a tile's size.
    fn all(grid: Grid, largest: usize, is_solid: bool) -> Vec<Self> {
        let directions: &[[i32; 3]] = match grid {
            Grid::Square if is_solid => &[[1, 1, 1], [1, 0, 0], [0, 1, 0], [1, -1, 1], [0, 0, 1]],
            Grid::Square => &[[1, 1, 1], [1, 0, 0], [0, 1, 0], [1, -1, 1]],
            // The strips along each axis, and the lines across them. Modulo 3, those give
            // neighbouring hexagons different colours.
            Grid::Hexagonal => {
                &[[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, -1, 0], [0, -1, 1], [-1, 0, 1]]
            }
            // The strips, and the same shifted by one where a triangle points down.
            Grid::Triangular => &[[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 0]],
        };
        let longest = largest.max(if grid == Grid::Hexagonal { 3 } else { 2 });
        let up_and_down = Self { direction: [1, 1, 1], period: 2, opposite: 1 };
        let mut patterns = Vec::from_iter((grid == Grid::Triangular).then_some(up_and_down));
        for period in 2..=longest.min(LONGEST_PERIOD as usize) as i32 {
            // With two colours, a direction with a negative step repeats another.
            let is_new =
                |direction: &&[i32; 3]| period > 2 || direction.iter().all(|&step| step >= 0);
            for &direction in directions.iter().filter(is_new) {
                let opposites = (1..period).filter(|&at| at <= 2 || 2 * at == period);
                patterns.extend(opposites.map(|opposite| Self { direction, period, opposite }));
            }
        }
        patterns
    }

    fn weight(self, lattice: Lattice, cell: Cell) -> i32 {
        let coordinates = lattice.coordinates(cell).into_iter();
        let along: i32 = coordinates.zip(self.direction).map(|(at, step)| at * step).sum();
        let colour = along.rem_euclid(self.period);
        i32::from(colour == 0) - i32::from(colour == self.opposite)
    }
}
