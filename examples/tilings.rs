//! Shows a random tiling of a board made of cells, and says which tile is the likeliest.

use tilecount::{Board, Error, Grid, Limits, Puzzle, Tiles};

fn main() -> Result<(), Error> {
    let square = (-4..4).flat_map(|row| (-4..4).map(move |column| [row, column]));
    let disc = square.filter(|[row, column]| row * (row + 1) + column * (column + 1) < 16);
    let puzzle = Puzzle::new(&Board::from_cells(Grid::Square, disc)?, &Tiles::default())?;
    let limits = Limits::default();
    for tiling in puzzle.sample(1, 1, &limits)? {
        println!("{tiling}");
    }
    let heatmap = puzzle.heatmap(&limits)?;
    if let Some((probability, placement)) = heatmap.probabilities().iter().zip(0..).max()
        && let Some(tile) = puzzle.tile(placement)
    {
        println!("{probability} of the {} tilings have {:?}", heatmap.count(), tile.cells);
    }
    Ok(())
}
