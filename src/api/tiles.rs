//! The pieces that a tiling may use.

use tilecount_bitboard::Shape;
use tilecount_formats::read;

use super::{Board, Error, Orient, TileOptions};

/// The tiles that a tiling may use. The default is any number of the two-cell piece: dominoes on
/// squares, lozenges on triangles, dihexes on hexagons and edges in a graph.
#[derive(Clone, Debug, Default)]
pub struct Tiles(pub(super) TileOptions);

impl Tiles {
    /// A list as `--tiles` takes it, such as `L3,monomino=1`, `pentominoes=1`, `##./.##` or
    /// `@pieces.txt`. It is read when a board is counted, since `squares` depends on the board.
    pub fn new(list: impl Into<String>) -> Self {
        let mut tiles = Self::default();
        tiles.0.tiles = Some(list.into());
        tiles
    }

    /// The same tiles under another orientation rule.
    #[must_use]
    pub fn orient(mut self, orient: Orient) -> Self {
        self.0.orient = orient;
        self
    }
}

impl Board {
    /// The entry in a list of tiles for a piece of this board's shape.
    ///
    /// ```
    /// use tilecount::{Board, Grid};
    ///
    /// let corner = Board::from_cells(Grid::Square, [[0, 0], [0, 1], [1, 0]])?;
    /// assert_eq!(corner.as_tile()?, "##/#.");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn as_tile(&self) -> Result<String, Error> {
        match self.region()? {
            region if region.area() == 0 => Err(Error::input("a tile needs at least one cell")),
            region => Ok(read::inline_picture(&Shape::on(region.lattice(), region.cells()))),
        }
    }
}
