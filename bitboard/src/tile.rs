//! The tiles that a tiling may use, and how many of each.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::{Grid, Shape, Surface, Turn};

/// How a tile may be moved before it is placed.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Orient {
    /// Turns and flips.
    #[default]
    Free,
    /// Turns only.
    OneSided,
    /// Neither.
    Fixed,
}

impl Orient {
    /// What `--orient` calls it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// [`Orient::turns_on`] the square grid.
    pub fn turns(self, surface: Surface) -> Vec<Turn> {
        self.turns_on(Grid::Square, surface)
    }

    /// The turns that the rule allows. In space a flip is a rotation, and nothing is mirrored.
    pub fn turns_on(self, grid: Grid, surface: Surface) -> Vec<Turn> {
        let mut turns = Turn::all(grid, surface);
        match self {
            Self::Fixed => turns.truncate(1),
            Self::Free if surface != Surface::Space => {}
            Self::Free | Self::OneSided => turns.retain(|turn| !turn.is_mirror()),
        }
        turns
    }
}

/// How many copies of a piece a tiling uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Copies {
    /// At least this many.
    pub min: u32,
    /// At most this many, if there is a limit.
    pub max: Option<u32>,
}

impl Copies {
    /// Any number.
    pub const UNLIMITED: Self = Self { min: 0, max: None };
}

/// One shape in every pose that its entry allows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Its title in a file, or else a name that `--tiles` reads back as this piece.
    pub name: String,
    /// Distinct and never empty. The first is the pose in which the piece was named.
    pub poses: Vec<Shape>,
    /// How many copies a tiling uses.
    pub copies: Copies,
}

impl Piece {
    /// The number of cells in one copy.
    pub fn area(&self) -> usize {
        self.poses[0].area()
    }
}

/// The pieces of one problem. No two have a pose in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TileSet {
    /// In the order in which they were named.
    pub pieces: Vec<Piece>,
    /// The rule for entries that set none of their own. Only [`Piece::poses`] says what is allowed.
    pub orient: Orient,
}

impl TileSet {
    /// The grid of every piece.
    pub fn grid(&self) -> Grid {
        self.pieces.first().map_or(Grid::Square, |piece| piece.poses[0].grid())
    }
}
