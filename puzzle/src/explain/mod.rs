//! Why a board can or cannot be tiled.
//!
//! A finder looks for one kind of argument. What it finds is [`Evidence`], which is tested against
//! the problem before anyone sees it, so a finder may guess, round and hash as it likes. Evidence
//! can be saved as a [`certificate`] for [`check`], or as a [`proof`] of the exported formula.

pub mod certificate;
pub mod check;
mod evidence;
mod finders;
mod limits;
pub mod proof;
mod report;
mod system;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use tilecount_search::{Control, Error, Result};

use crate::Puzzle;
use crate::figure::Marking;
pub use evidence::Evidence;
use finders::Case;
pub use report::Report;

/// Which arguments are tried.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct ExplainOptions {
    /// Use this argument alone, not the simplest that works
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub method: Option<Method>,
    /// A colouring of your own to try first, such as '(r+2*c) % 3'
    #[cfg_attr(feature = "clap", arg(long, value_name = "EXPRESSION", allow_hyphen_values = true))]
    pub colouring: Vec<String>,
}

/// A kind of argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// The tiles' areas cannot add up to the board's.
    Area,
    /// Counts the cells of each colour, under the usual colourings.
    Colouring,
    /// Weights for the cells, from a linear relaxation.
    Weights,
    /// Weights on which every tile sums to 0 modulo some number, and the board does not.
    Modular,
    /// A perfect matching, or cells with too few neighbours.
    Hall,
    /// The parity of the dominoes across each grid line.
    Winograd,
    /// The colours of the boundary's edges.
    Boundary,
    /// Thurston's height function.
    Height,
    /// A tiling along a closed tour of a rectangle.
    Gomory,
    /// An exhaustive search.
    Search,
}

impl Method {
    /// Every method.
    #[doc(hidden)]
    pub const ALL: [Self; 10] = {
        use Method::*;
        [Area, Colouring, Weights, Modular, Hall, Winograd, Boundary, Height, Gomory, Search]
    };

    /// What `--method` calls it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a method concluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// There is a tiling.
    Tileable,
    /// There is none.
    Untileable,
    /// The method does not apply, or proves nothing.
    Inconclusive,
}

impl Verdict {
    /// The word for it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A verdict, and the argument for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The method that gave it.
    pub method: Method,
    /// What follows.
    pub verdict: Verdict,
    /// The argument, in a few sentences that may speak of the figure.
    pub reason: String,
    /// What a machine can check. An exhausted search leaves nothing.
    pub evidence: Option<Evidence>,
    /// What to draw besides a tiling.
    pub figure: Marking,
    /// The states that an exhausted search went through.
    pub states: Option<BigUint>,
}

/// By the method that `options` name, or else a tiling or the simplest reason that there is none.
pub fn explain(
    puzzle: &Puzzle,
    options: &ExplainOptions,
    control: &Control,
) -> Result<Explanation> {
    use Method::*;
    if let Some(method) = options.method.filter(|&method| method != Colouring)
        && !options.colouring.is_empty()
    {
        return Err(Error::input(format!(
            "--colouring does nothing for --method {}",
            method.name()
        )));
    }
    let case = Case::new(puzzle, options, control)?;
    if let Some(method) = options.method {
        return case.try_method(method);
    }
    // A cell that no tile reaches is plainer than any colouring, and `Weights` looks for one first.
    let methods: &[Method] = match case.has_misfit() {
        true => &[Area, Weights],
        false => &[Area, Gomory, Colouring, Hall, Weights, Modular],
    };
    for &method in methods {
        let explanation = case.try_method(method)?;
        if explanation.verdict != Verdict::Inconclusive {
            return Ok(explanation);
        }
    }
    case.try_method(Search)
}

/// Runs one method.
pub fn by_method(puzzle: &Puzzle, method: Method, control: &Control) -> Result<Explanation> {
    explain(puzzle, &ExplainOptions { method: Some(method), ..ExplainOptions::default() }, control)
}
