//! The three grids: which cells touch, and where each lies in the plane.
//!
//! On every grid a cell is named by its row and column in a picture. Triangles point up (`A`) and
//! down (`V`) by turns, and hexagons stand on every second position:
//!
//! ```text
//!  AVA       # #
//! AVAVA     # # #
//! ```
//!
//! ```
//! use tilecount_bitboard::{Cell, Grid, Lattice};
//!
//! let top = Cell::flat(0, 1);
//! let triangles = Lattice::through(Grid::Triangular, top);
//! assert!(triangles.around(top).eq([Cell::flat(0, 0), Cell::flat(0, 2), Cell::flat(1, 1)]));
//! ```

use serde::Serialize;
use strum::Display;

use crate::Cell;

/// The shape of the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Grid {
    /// Squares, or cubes in a solid.
    #[default]
    Square,
    /// Equilateral triangles in rows.
    Triangular,
    /// Regular hexagons in rows, each with a corner at the top.
    Hexagonal,
}

impl Grid {
    /// Every grid.
    pub const ALL: [Self; 3] = [Self::Square, Self::Triangular, Self::Hexagonal];

    /// The true length of one unit of a [`Point`]'s `x` and `y`, where a cell is 1 wide.
    pub fn scale(self) -> [f64; 2] {
        match self {
            Self::Square => [0.5, 0.5],
            Self::Triangular | Self::Hexagonal => [0.5, 3f64.sqrt() / 6.0],
        }
    }

    /// The name of the two-cell piece.
    pub fn dimer(self) -> &'static str {
        match self {
            Self::Square => "domino",
            Self::Triangular => "lozenge",
            Self::Hexagonal => "dihex",
        }
    }

    /// The families of grid lines, in the order of [`Lattice::coordinates`]. A line runs between
    /// each two successive values of a coordinate. Among hexagons it is a zigzag.
    pub fn lines(self) -> [&'static str; 3] {
        match self {
            Self::Square => ["rows", "columns", "layers"],
            Self::Triangular | Self::Hexagonal => ["rows", "falling diagonals", "rising diagonals"],
        }
    }
}

/// An exact place in the plane, in the units of [`Grid::scale`]. A picture's box starts at 0,0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// To the right.
    pub x: i32,
    /// Downwards.
    pub y: i32,
}

/// A grid laid over the positions of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lattice {
    grid: Grid,
    /// Whether 0,0 is a triangle that points down, or lies between two hexagons.
    is_shifted: bool,
}

const fn step(row: i32, column: i32) -> Cell {
    Cell::flat(row, column)
}

const CUBE: [Cell; 6] = [
    Cell::from_axes([0, 0, -1]),
    step(-1, 0),
    step(0, -1),
    step(0, 1),
    step(1, 0),
    Cell::from_axes([0, 0, 1]),
];
const UP: [Cell; 3] = [step(0, -1), step(0, 1), step(1, 0)];
const DOWN: [Cell; 3] = [step(-1, 0), step(0, -1), step(0, 1)];
const HEXAGON: [Cell; 6] =
    [step(-1, -1), step(-1, 1), step(0, -2), step(0, 2), step(1, -1), step(1, 1)];

impl Lattice {
    /// The square grid, which can be laid in one way only.
    pub const SQUARE: Self = Self { grid: Grid::Square, is_shifted: false };

    /// The grid laid so that `cell` is a triangle that points up, or a hexagon.
    pub fn through(grid: Grid, cell: Cell) -> Self {
        Self { grid, is_shifted: grid != Grid::Square && (cell.row + cell.column) & 1 == 1 }
    }

    /// The shape of the cells.
    #[inline]
    pub fn grid(self) -> Grid {
        self.grid
    }

    /// The same cells after `shift` is added to each position.
    #[inline]
    pub fn moved(self, shift: Cell) -> Self {
        Self::through(self.grid, shift - self.offset())
    }

    /// What to add to a position to get one on the lattice through 0,0.
    #[inline]
    pub(crate) fn offset(self) -> Cell {
        Cell::flat(0, self.is_shifted.into())
    }

    #[inline]
    fn is_odd(self, cell: Cell) -> bool {
        ((cell.row + cell.column) & 1 == 1) != self.is_shifted
    }

    /// Whether a cell can stand at `position`. Half the positions among hexagons hold none.
    #[inline]
    pub fn holds(self, position: Cell) -> bool {
        self.grid != Grid::Hexagonal || !self.is_odd(position)
    }

    /// Whether `cell` is a triangle that points down. Translations keep this class apart from the
    /// other, which holds all squares and hexagons too.
    #[inline]
    pub fn points_down(self, cell: Cell) -> bool {
        self.grid == Grid::Triangular && self.is_odd(cell)
    }

    /// The colour of `cell` when neighbours differ and the colours are fewest: a chessboard's two,
    /// up (0) and down (1), or three among hexagons.
    pub fn colour(self, cell: Cell) -> usize {
        match self.grid {
            Grid::Square => ((cell.row + cell.column + cell.layer) & 1) as usize,
            Grid::Triangular => self.is_odd(cell).into(),
            Grid::Hexagonal => cell.column.rem_euclid(3) as usize,
        }
    }

    /// The positions that share a side with `cell`, or a face in a solid, in reading order.
    #[inline]
    pub fn around(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone + use<> {
        let steps: &[Cell] = match self.grid {
            Grid::Square => &CUBE,
            Grid::Triangular if self.is_odd(cell) => &DOWN,
            Grid::Triangular => &UP,
            Grid::Hexagonal => &HEXAGON,
        };
        steps.iter().map(move |&step| cell + step)
    }

    /// The strip that holds `cell` in each of the grid's three directions; see [`Grid::lines`].
    /// The first is the row. On squares they are the row, column and layer. They add up to 0 on a
    /// hexagon, to -2 on a triangle that points up, and to -1 on one that points down.
    #[inline]
    pub fn coordinates(self, cell: Cell) -> [i32; 3] {
        let Cell { row, column, .. } = cell + self.offset();
        match self.grid {
            Grid::Square => cell.axes(),
            Grid::Triangular => [row, (column - row - 1) >> 1, (-column - row - 1) >> 1],
            Grid::Hexagonal => [row, (column - row) >> 1, (-column - row) >> 1],
        }
    }

    /// The inverse of [`Lattice::coordinates`].
    #[inline]
    pub fn cell(self, coordinates: [i32; 3]) -> Cell {
        let [row, falling, rising] = coordinates;
        match self.grid {
            Grid::Square => Cell::from_axes(coordinates),
            _ => Cell::flat(row, falling - rising) - self.offset(),
        }
    }

    /// The middle of `cell`, whatever its layer.
    pub fn centre(self, cell: Cell) -> Point {
        match self.grid {
            Grid::Square => Point { x: 2 * cell.column + 1, y: 2 * cell.row + 1 },
            _ if self.points_down(cell) => Point { x: cell.column + 1, y: 3 * cell.row + 1 },
            _ => Point { x: cell.column + 1, y: 3 * cell.row + 2 },
        }
    }

    /// The corners of `cell`, clockwise as drawn, from the top (and of two, the left).
    pub fn corners(self, cell: Cell) -> impl ExactSizeIterator<Item = Point> + Clone + use<> {
        let spokes: &[(i32, i32)] = match self.grid {
            Grid::Square => &[(-1, -1), (1, -1), (1, 1), (-1, 1)],
            Grid::Triangular if self.is_odd(cell) => &[(-1, -1), (1, -1), (0, 2)],
            Grid::Triangular => &[(0, -2), (1, 1), (-1, 1)],
            Grid::Hexagonal => &[(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)],
        };
        let Point { x, y } = self.centre(cell);
        spokes.iter().map(move |(right, down)| Point { x: x + right, y: y + down })
    }

    /// The position beyond each side of `cell`, clockwise within its layer. Side `k` runs from
    /// corner `k` to the next.
    pub fn sides(self, cell: Cell) -> impl ExactSizeIterator<Item = Cell> + Clone + use<> {
        let steps: &[(i32, i32)] = match self.grid {
            Grid::Square => &[(-1, 0), (0, 1), (1, 0), (0, -1)],
            Grid::Triangular if self.is_odd(cell) => &[(-1, 0), (0, 1), (0, -1)],
            Grid::Triangular => &[(0, 1), (1, 0), (0, -1)],
            Grid::Hexagonal => &[(-1, 1), (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1)],
        };
        steps.iter().map(move |&(row, column)| cell + step(row, column))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples() -> impl Iterator<Item = (Lattice, Cell)> {
        let lattices = Grid::ALL.map(|grid| [0, 1].map(|c| Lattice::through(grid, step(0, c))));
        let cells = (-3..3).flat_map(|row| (-3..3).map(move |column| step(row, column)));
        let pairs =
            lattices.into_iter().flatten().flat_map(move |l| cells.clone().map(move |c| (l, c)));
        pairs.filter(|&(lattice, cell)| lattice.holds(cell))
    }

    #[test]
    fn coordinates_name_each_cell_once() {
        for (lattice, cell) in samples() {
            assert_eq!(lattice.cell(lattice.coordinates(cell)), cell);
        }
    }

    #[test]
    fn neighbours_share_a_side_of_the_usual_length_and_differ_in_colour() {
        for (lattice, cell) in samples() {
            let corners: Vec<Point> = lattice.corners(cell).collect();
            let mut beyond: Vec<Cell> = lattice.sides(cell).collect();
            for (side, &next) in beyond.iter().enumerate() {
                let [a, b] = [corners[side], corners[(side + 1) % corners.len()]];
                assert_eq!(lattice.corners(next).filter(|c| [a, b].contains(c)).count(), 2);
                assert_ne!(lattice.colour(cell), lattice.colour(next));
                let [right, down] = lattice.grid().scale();
                let length = (f64::from(a.x - b.x) * right).hypot(f64::from(a.y - b.y) * down);
                let squared = if corners.len() == 6 { 1.0 / 3.0 } else { 1.0 };
                assert!((length * length - squared).abs() < 1e-9);
            }
            beyond.sort_unstable();
            assert!(lattice.around(cell).filter(|next| next.layer == 0).eq(beyond));
        }
    }
}
