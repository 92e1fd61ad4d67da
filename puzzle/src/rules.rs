//! What is counted, beyond covering each cell once.

use serde::{Deserialize, Serialize};

/// The rules of a puzzle, as users write them. Flags, experiment files and both libraries share
/// this one declaration. A *selector* is a piece, a family, a pose such as `domino@horizontal`,
/// `tiles` for all of them, or `cells` for the cells that they cover.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "What is counted", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Rules {
    /// Allow no four tiles to meet at a point
    #[cfg_attr(feature = "clap", arg(long))]
    pub tatami: bool,

    /// A tile must cross every inner grid line, or every line between two rows, columns or layers
    #[cfg_attr(feature = "clap", arg(long, value_name = "LINES", num_args = 0..=1, require_equals = true, default_missing_value = "all"))]
    pub fault_free: Option<String>,

    /// A picture of the board in which letters mark pieces that are already placed
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub given: Option<String>,

    /// Cells that may stay empty: all, or a list such as 'a1 b2'
    #[cfg_attr(feature = "clap", arg(long, value_name = "CELLS"))]
    pub optional: Vec<String>,

    /// A limit on some tiles together, such as tiles=11 or L3,T4=2..5
    #[cfg_attr(feature = "clap", arg(long, value_name = "SELECTOR=RANGE"))]
    pub total: Vec<String>,

    /// Only the tilings with the most of these: a piece, a family, a pose, tiles or cells
    #[cfg_attr(feature = "clap", arg(long, value_name = "SELECTOR"))]
    pub most: Option<String>,

    /// Only the tilings with the fewest of these
    #[cfg_attr(feature = "clap", arg(long, value_name = "SELECTOR"))]
    pub fewest: Option<String>,

    /// Count a tiling as the product of its tiles' weights, such as domino@horizontal=3/2
    #[cfg_attr(feature = "clap", arg(long, value_name = "SELECTOR=NUMBER"))]
    pub weight: Vec<String>,

    /// A weight for each placement: the CSV of heatmap, with a column named weight
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub weights: Option<String>,

    /// A count for each number of these tiles, for each set of limited pieces, or for each volume
    #[cfg_attr(feature = "clap", arg(long, value_name = "SELECTOR|pieces|volume"))]
    pub by: Vec<String>,
}
