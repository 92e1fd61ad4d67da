//! Lists polyominoes, polyiamonds, polyhexes and polycubes by Redelmeier's method, which meets each
//! one exactly once.

use crate::{Cell, Grid, Lattice, Shape};

/// Shows `visit` every connected shape of `area` cells in every pose, holes allowed, until it
/// fails. Squares are cubes if `is_solid`. The recursion is `area` deep.
pub fn each<E>(
    grid: Grid,
    is_solid: bool,
    area: usize,
    visit: &mut dyn FnMut(Shape) -> Result<(), E>,
) -> Result<(), E> {
    // The first triangle of a shape may point either way.
    for column in 0..if grid == Grid::Triangular { 2 } else { 1 } {
        let lattice = Lattice::through(grid, Cell::flat(0, column));
        let offered = vec![Cell::default()];
        Growth { lattice, is_solid, area, cells: Vec::new(), offered }.extend(0, visit)?;
    }
    Ok(())
}

struct Growth {
    lattice: Lattice,
    is_solid: bool,
    area: usize,
    cells: Vec<Cell>,
    /// The cells so far and their neighbours. One that is passed over is never taken later.
    offered: Vec<Cell>,
}

impl Growth {
    fn extend<E>(
        &mut self,
        first_untried: usize,
        visit: &mut dyn FnMut(Shape) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.cells.len() == self.area {
            return visit(Shape::on(self.lattice, self.cells.iter().copied()));
        }
        let offered = self.offered.len();
        for index in first_untried..offered {
            let cell = self.offered[index];
            for next in self.lattice.around(cell).filter(|next| self.is_solid || next.layer == 0) {
                // The origin stays the first cell in reading order.
                if next > Cell::default() && !self.offered.contains(&next) {
                    self.offered.push(next);
                }
            }
            self.cells.push(cell);
            self.extend(index + 1, visit)?;
            self.cells.pop();
            self.offered.truncate(offered);
        }
        Ok(())
    }
}
