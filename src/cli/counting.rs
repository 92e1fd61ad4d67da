//! The flags that say how to count.

use std::str::FromStr;

use clap::Args;
use num_bigint::BigUint;
use tilecount_search::Error;
use tilecount_search::count::{Engine, Options};
use tilecount_search::dfs::RuleSet;
use tilecount_search::order::Scan;

/// A choice that may be left to the program.
#[derive(Clone, Copy)]
pub struct Auto<T>(pub Option<T>);

impl<T: FromStr<Err = Error>> FromStr for Auto<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_auto = text.eq_ignore_ascii_case("auto");
        (!is_auto).then(|| text.parse()).transpose().map(Self)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "What to count, and how")]
pub struct CountingArgs {
    /// Count tilings that a symmetry of the board carries to each other as one
    #[arg(long)]
    distinct: bool,
    /// Allow no four tiles to meet at a point
    #[arg(long)]
    pub tatami: bool,
    /// Give the remainder of the count by M
    #[arg(long = "mod", value_name = "M")]
    modulus: Option<BigUint>,
    /// auto, dfs, frontier or determinant
    #[arg(long, value_name = "NAME", default_value = "auto")]
    engine: Auto<Engine>,
    /// auto, rows, columns, layers, diagonals, antidiagonals, arms or arms-diagonal
    #[arg(long, value_name = "NAME", default_value = "auto")]
    order: Auto<Scan>,
    /// Pruning rules of dfs: none, all, or a list of area, parity, dead-cell, components, matching
    /// and symmetry [default: those that pay]
    #[arg(long, value_name = "RULES")]
    prune: Option<RuleSet>,
    /// Search by dfs without the memo
    #[arg(long)]
    no_memo: bool,
}

impl CountingArgs {
    pub fn options(&self) -> Options {
        Options {
            engine: self.engine.0,
            scan: self.order.0,
            rules: self.prune,
            no_memo: self.no_memo,
            modulus: self.modulus.clone(),
            distinct: self.distinct,
            ..Options::default()
        }
    }
}
