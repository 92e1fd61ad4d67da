use tilecount_bitboard::{self as bitboard, Region, TileSet};
use tilecount_formats::read;

use super::Error;

/// How a tile may be moved before it is placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Orient {
    /// Turns and flips.
    #[default]
    Free,
    /// Turns only.
    OneSided,
    /// Neither.
    Fixed,
}

/// The tiles that a tiling may use. The default is any number of dominoes.
#[derive(Clone, Debug)]
pub struct Tiles {
    list: String,
    orient: Orient,
}

impl Default for Tiles {
    fn default() -> Self {
        Self::new("domino")
    }
}

impl Tiles {
    /// A list as `--tiles` takes it, such as `L3,monomino=1`, `pentominoes=1`, `##./.##` or
    /// `@pieces.txt`. It is read when a board is counted, since `squares` depends on the board.
    pub fn new(list: impl Into<String>) -> Self {
        Self { list: list.into(), orient: Orient::Free }
    }

    /// The same tiles under another orientation rule.
    #[must_use]
    pub fn orient(self, orient: Orient) -> Self {
        Self { orient, ..self }
    }

    pub(super) fn on(&self, region: &Region) -> Result<TileSet, Error> {
        let orient = match self.orient {
            Orient::Free => bitboard::Orient::Free,
            Orient::OneSided => bitboard::Orient::OneSided,
            Orient::Fixed => bitboard::Orient::Fixed,
        };
        read::tiles(&self.list, orient, region).map_err(Error::new)
    }
}
