use tilecount_bitboard::{Cell, Region, Size, Surface};
use tilecount_formats::read;

use super::Error;

/// The cells to be tiled.
#[derive(Clone, Debug)]
pub struct Board(Region);

impl Board {
    /// A flat board with no holes.
    pub fn rectangle(rows: usize, columns: usize) -> Result<Self, Error> {
        Region::full(Size::flat(rows, columns), Surface::Plane).map(Self).map_err(Error::new)
    }

    /// A board as the command line names it, such as `4x4x8`, `aztec:5` or `torus:6x6`. As there,
    /// any other text is the path of a file to read, and `-` is standard input.
    pub fn load(name: &str) -> Result<Self, Error> {
        read::board(name).map(Self).map_err(Error::new)
    }

    /// A flat board drawn with `#` for a cell and `.` for a gap.
    ///
    /// ```
    /// let ring = tilecount::Board::from_picture("###\n#.#\n###")?;
    /// assert_eq!(ring.area(), 8);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn from_picture(picture: &str) -> Result<Self, Error> {
        read::picture(picture).map(Self).map_err(Error::new)
    }

    /// The board less one cell, counted from 0 at the top left. In a solid it is in the first layer.
    pub fn without(mut self, row: i32, column: i32) -> Result<Self, Error> {
        if self.0.remove(Cell::flat(row, column)) {
            return Ok(self);
        }
        Err(Error::new(tilecount_search::Error::input(format!(
            "the board has no cell {row},{column}"
        ))))
    }

    pub(crate) fn of(region: Region) -> Self {
        Self(region)
    }

    /// Fails for a graph.
    pub(crate) fn region(&self) -> Result<&Region, Error> {
        Ok(&self.0)
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.0.area()
    }
}
