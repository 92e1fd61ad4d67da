//! Why a board can or cannot be tiled.
//!
//! A finder looks for one kind of argument. What it finds is [`Evidence`], which is tested against
//! the problem before anyone sees it, so a finder may guess, round and hash as it likes. Evidence
//! can be saved as a [`certificate`] for [`check`], or as a [`proof`] of the [`export`]ed formula.

pub mod certificate;
pub mod check;
mod evidence;
pub mod export;
mod finders;
pub mod proof;
mod system;

use num_bigint::BigUint;

use crate::Puzzle;
use crate::{Geometry, Rules};
pub use evidence::Evidence;
use finders::Case;
use tilecount_search::{Control, Error, Result};

/// A kind of argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub const ALL: [Self; 10] = [
        Self::Area,
        Self::Colouring,
        Self::Weights,
        Self::Modular,
        Self::Hall,
        Self::Winograd,
        Self::Boundary,
        Self::Height,
        Self::Gomory,
        Self::Search,
    ];

    /// What `--method` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Area => "area",
            Self::Colouring => "colouring",
            Self::Weights => "weights",
            Self::Modular => "modular",
            Self::Hall => "hall",
            Self::Winograd => "winograd",
            Self::Boundary => "boundary",
            Self::Height => "height",
            Self::Gomory => "gomory",
            Self::Search => "search",
        }
    }
}

/// What a method concluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        match self {
            Self::Tileable => "tileable",
            Self::Untileable => "untileable",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// A verdict, and the argument for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The method that gave it.
    pub method: Method,
    /// What follows.
    pub verdict: Verdict,
    /// The argument, in a few sentences that may speak of the figure.
    pub reason: String,
    /// What a machine can check. An exhausted search leaves nothing.
    pub evidence: Option<Evidence>,
    /// What to draw on the cells, unless the evidence is a tiling.
    pub figure: Figure,
    /// The states that an exhausted search went through.
    pub states: Option<BigUint>,
}

/// A drawing on the cells of a problem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Figure {
    /// Nothing.
    #[default]
    Bare,
    /// A number for each cell.
    Numbers(Vec<i64>),
    /// For each cell, an index in the legend.
    Marks(Vec<u32>, Vec<Mark>),
}

/// An entry in a figure's legend.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// What is written in the cell, if anything.
    pub symbol: String,
    /// How the cell is filled.
    pub tone: Tone,
    /// What the fill stands for, if that needs saying.
    pub meaning: String,
}

/// The fill of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// A white square.
    Light,
    /// A black square.
    Dark,
    /// One of many colours.
    Hue(usize),
}

/// Runs one method.
pub fn by_method(problem: &Puzzle, method: Method, control: &Control) -> Result<Explanation> {
    Case { problem, geometry: geometry(problem)?, control, is_thorough: true }.try_method(method)
}

/// A tiling, or the simplest reason that there is none. It is never inconclusive.
pub fn simplest(problem: &Puzzle, control: &Control) -> Result<Explanation> {
    use Method::*;
    let case = Case { problem, geometry: geometry(problem)?, control, is_thorough: false };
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

/// With no further rules, a placement draws on one budget at most: that of its piece.
fn geometry(problem: &Puzzle) -> Result<&Geometry> {
    let plain = problem.geometry().filter(|geometry| geometry.rules == Rules::default());
    plain.ok_or_else(|| {
        Error::input("only a board and tiles with no further rules can be explained")
    })
}
