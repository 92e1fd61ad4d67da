//! What may be asked of a count.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::dfs::Pruning;
use crate::order::{Order, Scan};
use crate::{Control, Error, Problem, Result};

/// A way to count. The three share no counting code, so their agreement is evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Engine {
    /// Depth-first search with a memo.
    Dfs,
    /// A layer of states at a time.
    Frontier,
    /// Kasteleyn's determinant, for two-cell tiles on a plane graph or a surface.
    Determinant,
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 3] = [Self::Dfs, Self::Frontier, Self::Determinant];

    /// What `--engine` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dfs => "dfs",
            Self::Frontier => "frontier",
            Self::Determinant => "determinant",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|engine| engine.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let known = Self::ALL.map(Self::name).join(", ");
                Error::input(format!("unknown engine '{name}'; the engines are {known}"))
            },
        )
    }
}

/// How to count. Whatever is `None` is chosen to suit the problem.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The engine.
    pub engine: Option<Engine>,
    /// The scan order.
    pub scan: Option<Scan>,
    /// The pruning rules, which imply [`Engine::Dfs`].
    pub rules: Option<Pruning>,
    /// Search with no memo, which implies [`Engine::Dfs`].
    pub no_memo: bool,
    /// Further colourings for the `parity` rule, each a colour for every cell. They imply it too.
    pub colourings: Vec<Vec<i64>>,
    /// Give the remainder by this number.
    pub modulus: Option<BigUint>,
    /// Count classes under the board's symmetries.
    pub distinct: bool,
}

impl Options {
    /// Fails if the options contradict each other.
    pub fn validate(&self) -> Result<()> {
        match self.engine {
            _ if self.modulus == Some(BigUint::ZERO) => {
                Err(Error::input("the modulus must be at least 1"))
            }
            Some(engine) if engine != Engine::Dfs && self.tunes_dfs() => {
                Err(Error::input(format!(
                    "--prune, --colouring and --no-memo belong to the dfs engine, not to {engine}"
                )))
            }
            Some(Engine::Determinant) if self.scan.is_some() => {
                Err(Error::input("the determinant engine has no scan, so it takes no --order"))
            }
            _ => Ok(()),
        }
    }

    /// The engine that is named or implied.
    pub fn forced_engine(&self) -> Option<Engine> {
        self.engine.or(self.tunes_dfs().then_some(Engine::Dfs))
    }

    /// The order that is named.
    pub(super) fn order(&self, problem: &Problem, control: &Control) -> Result<Option<Order>> {
        self.scan.map(|scan| Order::by(problem, scan, control)).transpose()
    }

    fn tunes_dfs(&self) -> bool {
        self.rules.is_some() || self.no_memo || !self.colourings.is_empty()
    }
}
