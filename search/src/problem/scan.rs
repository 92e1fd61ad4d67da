//! Scan orders as data, and their names.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::CellId;
use crate::{Error, Result};

/// A scan of one problem's cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    /// What `--order` calls it.
    pub name: &'static str,
    /// Every cell once, first to last.
    pub cells: Vec<CellId>,
    /// For each cell, its rank along the frontier, across the direction of the scan.
    pub across: Vec<u32>,
}

/// A way to pass the cells.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Scan {
    /// One row after another.
    Rows,
    /// One column after another.
    Columns,
    /// One layer of a solid after another.
    Layers,
    /// By `row + column + layer`. On triangles and hexagons, by the strips that rise to the right.
    Diagonals,
    /// By `row - column + layer`, or by the strips that fall to the right.
    Antidiagonals,
    /// Along the arms of the region, with a front that is square to their sides.
    Arms,
    /// Along the arms, with a diagonal front.
    ArmsDiagonal,
    /// Rows, from the other end.
    RowsReversed,
    /// Diagonals, from the other end.
    DiagonalsReversed,
    /// Antidiagonals, from the other end.
    AntidiagonalsReversed,
    /// By distance from a far end.
    BreadthFirst,
    /// By distance from a side at that end.
    FromSide,
    /// By distance, smoothed towards the slowest mode of diffusion.
    Spectral,
    /// Always the cell that adds least to the frontier.
    MinimumFrontier,
}

impl Scan {
    /// Every scan, the plainest first.
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    /// Those that need no geometry, and so apply to every problem.
    pub const STRUCTURAL: [Self; 4] =
        [Self::BreadthFirst, Self::FromSide, Self::Spectral, Self::MinimumFrontier];

    /// What `--order` calls it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The scan that this one runs backwards.
    pub(crate) fn reverses(self) -> Option<Self> {
        match self {
            Self::RowsReversed => Some(Self::Rows),
            Self::DiagonalsReversed => Some(Self::Diagonals),
            Self::AntidiagonalsReversed => Some(Self::Antidiagonals),
            _ => None,
        }
    }
}

impl fmt::Display for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Scan {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|scan| scan.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            Error::input(format!("unknown order '{name}'; the orders are {known}"))
        })
    }
}
