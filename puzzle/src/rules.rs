//! What is counted, beyond covering each cell once.

use serde::{Deserialize, Serialize};

/// The rules of a puzzle. Flags, experiment files and both libraries share this one declaration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "What is counted", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Rules {
    /// Allow no four tiles to meet at a point
    #[cfg_attr(feature = "clap", arg(long))]
    pub tatami: bool,

    /// Give a count for each number of these tiles
    #[cfg_attr(feature = "clap", arg(long, value_name = "SELECTOR"))]
    pub by: Vec<String>,
}
