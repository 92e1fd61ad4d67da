//! The set of cells to be tiled.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use bitvec::prelude::*;

use crate::limits::MAX_CELLS;
use crate::{Cell, Grid, InputError, Lattice};

/// What a region lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    /// A flat board with no joined edges.
    Plane,
    /// A solid, even if it has one layer: tiles turn in space.
    Space,
    /// The last column is joined to the first.
    Cylinder,
    /// The same, and the last row to the first.
    Torus,
    /// The last column is joined to the first upside down.
    Moebius,
    /// The same, and the last row is joined plainly to the first.
    Klein,
}

impl Surface {
    /// Whether the last row meets the first.
    pub fn joins_rows(self) -> bool {
        matches!(self, Self::Torus | Self::Klein)
    }

    /// Whether the last column meets the first. Every joined surface does this.
    pub fn joins_columns(self) -> bool {
        !matches!(self, Self::Plane | Self::Space)
    }

    /// Whether crossing the column join turns the rows upside down.
    pub fn is_twisted(self) -> bool {
        matches!(self, Self::Moebius | Self::Klein)
    }
}

/// The sides of a bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The first number in `RxCxL`.
    pub rows: usize,
    /// The second.
    pub columns: usize,
    /// The third, or 1 for a flat board.
    pub layers: usize,
}

impl Size {
    /// The size of a flat board.
    pub const fn flat(rows: usize, columns: usize) -> Self {
        Self { rows, columns, layers: 1 }
    }

    /// The size of the box with these two opposite corners, the least first.
    pub fn between(least: Cell, most: Cell) -> Self {
        let [rows, columns, layers] = (most - least).axes().map(|far| far as usize + 1);
        Self { rows, columns, layers }
    }

    /// The number of positions in the box.
    pub fn volume(self) -> usize {
        self.rows.saturating_mul(self.columns).saturating_mul(self.layers)
    }

    /// The rank of `cell` in reading order, if it is inside the box.
    #[inline]
    pub fn index(self, cell: Cell) -> Option<usize> {
        let within = |at: i32, side: usize| usize::try_from(at).ok().filter(|&at| at < side);
        let row = within(cell.layer, self.layers)? * self.rows + within(cell.row, self.rows)?;
        Some(row * self.columns + within(cell.column, self.columns)?)
    }

    /// The inverse of [`Size::index`].
    pub fn cell(self, index: usize) -> Cell {
        let (row, column) = (index / self.columns, index % self.columns);
        Cell::from_axes([row % self.rows, column, row / self.rows].map(|at| at as i32))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)?;
        if self.layers == 1 { Ok(()) } else { write!(f, "x{}", self.layers) }
    }
}

/// Any set of cells inside a box, on a surface, with walls that no tile may cross.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    size: Size,
    surface: Surface,
    lattice: Lattice,
    cells: BitVec,
    /// For each position, or empty if there is no mark.
    marks: Vec<Option<char>>,
    /// In lower case.
    labels: BTreeMap<String, Cell>,
    walls: BTreeSet<(Cell, Cell)>,
}

impl Region {
    /// The whole box of squares or cubes.
    pub fn full(size: Size, surface: Surface) -> Result<Self, InputError> {
        let mut region = Self::empty(size, surface)?;
        region.cells.fill(true);
        Ok(region)
    }

    /// The box with no cells in it yet.
    pub fn empty(size: Size, surface: Surface) -> Result<Self, InputError> {
        if size.volume().max(size.rows).max(size.columns).max(size.layers) > MAX_CELLS {
            return Err(InputError::new(format!(
                "a {size} board is past the limit of {MAX_CELLS} cells"
            )));
        }
        let (lattice, cells) = (Lattice::SQUARE, bitvec![0; size.volume()]);
        let (marks, labels, walls) = Default::default();
        Ok(Self { size, surface, lattice, cells, marks, labels, walls })
    }

    /// A flat box on any grid, with no cells in it yet.
    pub fn on(lattice: Lattice, size: Size) -> Result<Self, InputError> {
        Ok(Self { lattice, ..Self::empty(size, Surface::Plane)? })
    }

    /// The shape of the cells. Only squares have layers or joins.
    #[inline]
    pub fn grid(&self) -> Grid {
        self.lattice.grid()
    }

    /// The grid as it lies under the box.
    #[inline]
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The bounding box. Its border rows and columns may hold no cell.
    pub fn size(&self) -> Size {
        self.size
    }

    /// What the region lies on.
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.cells.count_ones()
    }

    /// The cells in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.cells.iter_ones().map(|index| self.size.cell(index))
    }

    /// Whether `cell` is in the region, without following joins.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.size.index(cell).is_some_and(|index| self.cells[index])
    }

    /// Adds `cell`. False if it is there already, or the box or the grid has no place for it.
    #[inline]
    pub fn insert(&mut self, cell: Cell) -> bool {
        let index = self.size.index(cell).filter(|_| self.lattice.holds(cell));
        index.is_some_and(|index| !self.cells.replace(index, true))
    }

    /// Takes `cell` out. False if it was not there.
    pub fn remove(&mut self, cell: Cell) -> bool {
        self.size.index(cell).is_some_and(|index| self.cells.replace(index, false))
    }

    /// Gives `cell` a mark, such as its colour, which a marked tile must match.
    pub fn set_mark(&mut self, cell: Cell, mark: char) {
        if let Some(index) = self.size.index(cell) {
            self.marks.resize(self.size.volume(), None);
            self.marks[index] = Some(mark);
        }
    }

    /// The mark on `cell`, if it has one.
    pub fn mark(&self, cell: Cell) -> Option<char> {
        *self.marks.get(self.size.index(cell)?)?
    }

    /// Whether any cell was given a mark.
    pub fn is_marked(&self) -> bool {
        !self.marks.is_empty()
    }

    /// Gives `cell` a name, such as `Jan`, in which case is ignored. False if the name is taken.
    pub fn add_label(&mut self, label: &str, cell: Cell) -> bool {
        self.labels.insert(label.to_lowercase(), cell).is_none()
    }

    /// The position with this label.
    pub fn labelled(&self, label: &str) -> Option<Cell> {
        self.labels.get(&label.to_lowercase()).copied()
    }

    /// Every label, in lower case, with its position.
    pub fn labels(&self) -> impl Iterator<Item = (&str, Cell)> {
        self.labels.iter().map(|(label, &cell)| (label.as_str(), cell))
    }

    #[inline]
    pub(crate) fn may_have_walls(&self) -> bool {
        !self.walls.is_empty()
    }

    /// Forbids any tile to cover both of these adjacent cells.
    pub fn add_wall(&mut self, a: Cell, b: Cell) {
        if self.contains(a) && self.contains(b) {
            self.walls.insert((a.min(b), a.max(b)));
        }
    }

    /// Whether a wall stands between two cells.
    pub fn has_wall(&self, a: Cell, b: Cell) -> bool {
        self.walls.contains(&(a.min(b), a.max(b)))
    }

    /// The walls between cells that are still in the region, the lesser cell first.
    pub fn walls(&self) -> impl Iterator<Item = (Cell, Cell)> + '_ {
        self.walls.iter().copied().filter(|&(a, b)| self.contains(a) && self.contains(b))
    }

    /// Follows the joins to bring a position of the unrolled surface back into the box.
    pub fn wrap(&self, mut cell: Cell) -> Cell {
        let (rows, columns) = (self.size.rows.max(1) as i32, self.size.columns.max(1) as i32);
        if self.surface.is_twisted() && cell.column.div_euclid(columns) % 2 != 0 {
            cell.row = rows - 1 - cell.row;
        }
        if self.surface.joins_columns() {
            cell.column = cell.column.rem_euclid(columns);
        }
        if self.surface.joins_rows() {
            cell.row = cell.row.rem_euclid(rows);
        }
        cell
    }

    /// The other cells one step away, across joins but not walls. On a joined axis of length two,
    /// one cell is reached by two routes and is listed twice.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + '_ {
        let around = self.lattice.around(cell).map(|next| self.wrap(next));
        around
            .filter(move |&next| next != cell && self.contains(next) && !self.has_wall(cell, next))
    }
}
