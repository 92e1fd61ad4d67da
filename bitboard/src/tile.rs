//! The tiles that a tiling may use, and how many of each.

use crate::{Shape, Surface, Turn};

/// How a tile may be moved before it is placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
        match self {
            Self::Free => "free",
            Self::OneSided => "one-sided",
            Self::Fixed => "fixed",
        }
    }

    /// The turns that the rule allows. In space a flip is a rotation, and nothing is mirrored.
    pub fn turns(self, surface: Surface) -> Vec<Turn> {
        match (self, surface) {
            (Self::Fixed, _) => vec![Turn::IDENTITY],
            (_, Surface::Space) => Turn::of_space().filter(|turn| !turn.is_mirror()).collect(),
            (Self::OneSided, _) => Turn::of_plane().filter(|turn| !turn.is_mirror()).collect(),
            (Self::Free, _) => Turn::of_plane().collect(),
        }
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

/// One shape in every pose that the orientation rule allows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// A name that `--tiles` reads back as this piece.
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
    /// The rule that gave the poses.
    pub orient: Orient,
}
