//! Enlarges a region, so that each cell becomes many.

use std::collections::HashSet;

use crate::{Cell, Grid, InputError, Lattice, Region, Size, Surface};

impl Region {
    /// The region with every length `factor` times as long. Walls and marks grow with it.
    pub fn scaled(&self, factor: usize) -> Result<Self, InputError> {
        let Size { rows, columns, layers } = self.size();
        let times = |side: usize| side.saturating_mul(factor);
        let mut scaled = match self.grid() {
            _ if factor == 1 => return Ok(self.clone()),
            Grid::Square => {
                let layers = if self.surface() == Surface::Space { times(layers) } else { layers };
                let size = Size { rows: times(rows), columns: times(columns), layers };
                Self::empty(size, self.surface())?
            }
            Grid::Triangular => {
                let size = Size::flat(times(rows), times(columns + 1).saturating_sub(1));
                let column = usize::from(self.lattice().points_down(Cell::default()));
                let apex = Cell::flat(0, ((times(column + 1) ^ 1) & 1) as i32);
                Self::on(Lattice::through(Grid::Triangular, apex), size)?
            }
            Grid::Hexagonal => {
                return Err(InputError::new("hexagons do not divide into smaller hexagons"));
            }
        };
        for cell in self.cells() {
            for part in self.parts(cell, factor as i32) {
                scaled.insert(part);
                if let Some(mark) = self.mark(cell) {
                    scaled.set_mark(part, mark);
                }
            }
        }
        for (a, b) in self.walls() {
            let beyond: HashSet<Cell> = self.parts(b, factor as i32).collect();
            for part in self.parts(a, factor as i32) {
                for next in scaled.lattice().around(part).filter(|next| beyond.contains(next)) {
                    scaled.add_wall(part, next);
                }
            }
        }
        Ok(scaled)
    }

    /// The cells that `cell` becomes.
    fn parts(&self, cell: Cell, factor: i32) -> impl Iterator<Item = Cell> + use<> {
        let corner = Cell::from_axes(cell.axes().map(|at| at * factor));
        let layers = if self.surface() == Surface::Space { factor } else { 1 };
        let (grid, points_down) = (self.grid(), self.lattice().points_down(cell));
        let columns = move |row: i32| match grid {
            Grid::Triangular if points_down => row..2 * factor - 1 - row,
            Grid::Triangular => factor - 1 - row..factor + row,
            _ => 0..factor,
        };
        let rows = (0..layers).flat_map(move |layer| (0..factor).map(move |row| (layer, row)));
        rows.flat_map(move |(layer, row)| {
            columns(row).map(move |column| corner + Cell { layer, row, column })
        })
    }
}
