//! A position in a picture, on any grid.

use std::fmt;
use std::ops::{Add, Sub};

/// A position, or an offset between two. Cells sort in reading order, layer by layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Always 0 on a flat board.
    pub layer: i32,
    /// From 0 at the top.
    pub row: i32,
    /// From 0 at the left.
    pub column: i32,
}

impl Cell {
    /// A cell of a flat board.
    #[inline]
    pub const fn flat(row: i32, column: i32) -> Self {
        Self { layer: 0, row, column }
    }

    /// The cell at `[row, column, layer]`, the order in which sizes are written.
    #[inline]
    pub const fn from_axes([row, column, layer]: [i32; 3]) -> Self {
        Self { layer, row, column }
    }

    /// `[row, column, layer]`.
    #[inline]
    pub const fn axes(self) -> [i32; 3] {
        [self.row, self.column, self.layer]
    }

    /// The six cubes that share a face with this one. For any grid, see [`crate::Lattice::around`].
    #[inline]
    pub fn around(self) -> [Self; 6] {
        [[0, 0, -1], [-1, 0, 0], [0, -1, 0], [0, 1, 0], [1, 0, 0], [0, 0, 1]]
            .map(|step| self + Self::from_axes(step))
    }

    /// The least and the greatest corner of the box around `cells`.
    pub fn bounds(cells: impl IntoIterator<Item = Self>) -> Option<(Self, Self)> {
        let corners = cells.into_iter().map(|cell| (cell, cell));
        corners.reduce(|a, b| (a.0.zip(b.0, i32::min), a.1.zip(b.1, i32::max)))
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(i32, i32) -> i32) -> Self {
        Self::from_axes(std::array::from_fn(|axis| join(self.axes()[axis], other.axes()[axis])))
    }
}

impl Add for Cell {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, i32::add)
    }
}

impl Sub for Cell {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, i32::sub)
    }
}

/// `row,column`, and `,layer` off the first layer: the form that `--remove` reads.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.column)?;
        if self.layer == 0 { Ok(()) } else { write!(f, ",{}", self.layer) }
    }
}
