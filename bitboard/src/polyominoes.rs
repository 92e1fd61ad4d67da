//! Lists polyominoes by Redelmeier's method, which meets each one exactly once.

use crate::{Cell, Shape};

/// Every polyomino of `area` cells in every flat pose, holes allowed, the lowest poses first.
pub fn fixed(area: usize) -> Vec<Shape> {
    let start = Cell::default();
    let mut growth = Growth { area, cells: Vec::new(), offered: vec![start], found: Vec::new() };
    growth.extend(0);
    growth.found.sort_by_cached_key(|shape| (shape.far_corner().row, shape.clone()));
    growth.found
}

struct Growth {
    area: usize,
    cells: Vec<Cell>,
    /// The cells so far and their neighbours. One that is passed over is never taken later.
    offered: Vec<Cell>,
    found: Vec<Shape>,
}

impl Growth {
    fn extend(&mut self, first_untried: usize) {
        if self.cells.len() == self.area {
            self.found.push(Shape::new(self.cells.iter().copied()));
            return;
        }
        let offered = self.offered.len();
        for index in first_untried..offered {
            let cell = self.offered[index];
            for next in cell.around() {
                // The origin stays the first cell in reading order.
                if next.layer == 0 && next > Cell::default() && !self.offered.contains(&next) {
                    self.offered.push(next);
                }
            }
            self.cells.push(cell);
            self.extend(index + 1);
            self.cells.pop();
            self.offered.truncate(offered);
        }
    }
}
