//! What the statistics of a problem mean to the user.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How to read the sums of a problem. Parts store it, since `merge` sees no puzzle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Axes {
    /// One for each `--by`.
    pub by: Vec<Axis>,
    /// Whether the objective is the negative of what the user wants few of.
    pub is_fewest: bool,
}

/// One `--by`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Axis {
    /// A number of tiles or cells, from 0 to this.
    Number(i64),
    /// A digit for each limited piece, the lowest first: its name and its base.
    Pieces(Vec<(String, i64)>),
    /// The flips above the lowest tiling.
    Volume {
        /// The value of the lowest tiling.
        offset: i64,
    },
}

/// The value of one `--by` on some tilings.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Key {
    /// A number of tiles, cells or flips.
    Number(i64),
    /// The limited pieces that are used, in the order in which they were named.
    Pieces(Vec<String>),
}

impl Axes {
    pub(crate) fn has_volume(&self) -> bool {
        self.by.iter().any(|axis| matches!(axis, Axis::Volume { .. }))
    }
}

impl Axis {
    pub(crate) fn key(&self, mut value: i64) -> Key {
        match self {
            Self::Number(_) => Key::Number(value),
            Self::Volume { offset } => Key::Number(value - offset),
            Self::Pieces(digits) => {
                let is_used = |&&(_, base): &&(String, i64)| {
                    let digit = value % base.max(1);
                    value /= base.max(1);
                    digit > 0
                };
                Key::Pieces(digits.iter().filter(is_used).map(|(name, _)| name.clone()).collect())
            }
        }
    }
}

/// A set of pieces is written as `--tiles` reads it, and the empty set as `none`.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Pieces(names) if names.is_empty() => f.write_str("none"),
            Self::Pieces(names) => f.write_str(&names.join(",")),
        }
    }
}
