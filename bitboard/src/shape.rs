//! A tile in one pose.

use crate::{Cell, Grid, Lattice, Size, Turn};

/// A set of cells up to translation: sorted, with its bounding box at the origin. Its cells may
/// bear marks, which are then part of what it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    cells: Box<[Cell]>,
    lattice: Lattice,
    /// One for each cell, or none at all.
    marks: Box<[char]>,
}

impl Shape {
    /// The shape that these squares or cubes form, wherever they lie.
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        Self::on(Lattice::SQUARE, cells)
    }

    /// The shape that these cells of `lattice` form, wherever they lie.
    pub fn on(lattice: Lattice, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        let (least, _) = Cell::bounds(cells.iter().copied()).unwrap_or_default();
        cells.iter_mut().for_each(|cell| *cell = *cell - least);
        cells.sort_unstable();
        cells.dedup();
        let lattice = lattice.moved(Cell::default() - least);
        Self { cells: cells.into(), lattice, marks: Box::default() }
    }

    /// Like [`Shape::on`], with a mark on each cell.
    pub fn marked(lattice: Lattice, cells: impl IntoIterator<Item = (Cell, char)>) -> Self {
        let mut cells: Vec<(Cell, char)> = cells.into_iter().collect();
        cells.sort_unstable();
        cells.dedup_by_key(|&mut (cell, _)| cell);
        let marks = cells.iter().map(|&(_, mark)| mark).collect();
        Self { marks, ..Self::on(lattice, cells.into_iter().map(|(cell, _)| cell)) }
    }

    /// The same cells without their marks.
    pub fn unmarked(&self) -> Self {
        Self { cells: self.cells.clone(), lattice: self.lattice, marks: Box::default() }
    }

    /// The cells in reading order.
    #[inline]
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The mark of each cell, or nothing if the shape is plain.
    #[inline]
    pub fn marks(&self) -> &[char] {
        &self.marks
    }

    /// The grid as it lies under [`Shape::cells`].
    #[inline]
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The shape of the cells.
    pub fn grid(&self) -> Grid {
        self.lattice.grid()
    }

    /// The number of cells.
    #[inline]
    pub fn area(&self) -> usize {
        self.cells.len()
    }

    /// Whether `cell` is one of [`Shape::cells`].
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    /// Each pair of its cells that share a side, the lesser first.
    pub fn joints(&self) -> impl Iterator<Item = (Cell, Cell)> + '_ {
        self.cells.iter().flat_map(move |&cell| {
            let later = self.lattice.around(cell).filter(move |&next| next > cell);
            later.filter(|&next| self.contains(next)).map(move |next| (cell, next))
        })
    }

    /// Whether each cell can be reached from each other through shared sides.
    pub fn is_connected(&self) -> bool {
        let mut is_seen: Vec<bool> = (0..self.area()).map(|index| index == 0).collect();
        let mut pending: Vec<Cell> = self.cells.first().copied().into_iter().collect();
        while let Some(cell) = pending.pop() {
            pending.extend(self.lattice.around(cell).filter(|next| {
                let index = self.cells.binary_search(next);
                index.is_ok_and(|index| !std::mem::replace(&mut is_seen[index], true))
            }));
        }
        !is_seen.contains(&false)
    }

    /// The corner of the bounding box opposite the origin.
    pub fn far_corner(&self) -> Cell {
        Cell::bounds(self.cells.iter().copied()).unwrap_or_default().1
    }

    /// The sides of the bounding box.
    pub fn size(&self) -> Size {
        Size::between(Cell::default(), self.far_corner())
    }

    /// The shape after a rotation or reflection of its own grid.
    pub fn turned(&self, turn: Turn) -> Self {
        let cells = self.cells.iter().map(|&cell| turn.apply(cell + self.lattice.offset()));
        let lattice = Lattice::through(self.grid(), Cell::default());
        if self.marks.is_empty() {
            Self::on(lattice, cells)
        } else {
            Self::marked(lattice, cells.zip(self.marks.iter().copied()))
        }
    }
}
