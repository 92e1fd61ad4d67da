//! A tile in one pose.

use crate::{Cell, Size, Turn};

/// A set of cells up to translation: sorted, with its bounding box at the origin.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(Vec<Cell>);

impl Shape {
    /// The shape that these cells form, wherever they lie.
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        let (least, _) = Cell::bounds(cells.iter().copied()).unwrap_or_default();
        cells.iter_mut().for_each(|cell| *cell = *cell - least);
        cells.sort_unstable();
        cells.dedup();
        Self(cells)
    }

    /// The cells in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.0.len()
    }

    /// The corner of the bounding box opposite the origin.
    pub fn far_corner(&self) -> Cell {
        Cell::bounds(self.0.iter().copied()).unwrap_or_default().1
    }

    /// The sides of the bounding box.
    pub fn size(&self) -> Size {
        let [rows, columns, layers] = self.far_corner().axes().map(|far| far as usize + 1);
        Size { rows, columns, layers }
    }

    /// The shape after a rotation or reflection.
    pub fn turned(&self, turn: Turn) -> Self {
        Self::new(self.0.iter().map(|&cell| turn.apply(cell)))
    }
}
