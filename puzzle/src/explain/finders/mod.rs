//! One file for each method.

mod area;
mod boundary;
mod colouring;
mod gomory;
mod hall;
mod height;
mod modular;
mod search;
mod weights;
mod winograd;

use num_bigint::BigUint;
use tilecount_bitboard::{Cell, Shape};

use super::{Evidence, Explanation, Figure, Mark, Method, Tone, Verdict};
use crate::Geometry;
use crate::Puzzle;
pub(super) use colouring::in_one_colour;
use tilecount_search::matching;
use tilecount_search::problem::CellId;
use tilecount_search::{Control, Error, Result};

/// A problem that is to be explained.
pub(super) struct Case<'a> {
    pub(super) problem: &'a Puzzle,
    pub(super) geometry: &'a Geometry,
    pub(super) control: &'a Control,
    /// Whether the method was asked for by name. If not, it gives way to the next before long.
    pub(super) is_thorough: bool,
}

/// What a finder returns.
#[derive(Default)]
struct Finding {
    reason: String,
    evidence: Option<Evidence>,
    figure: Figure,
    /// The size of a search that found no tiling.
    exhausted: Option<BigUint>,
}

impl Finding {
    fn new(reason: impl Into<String>, evidence: Evidence, figure: Figure) -> Self {
        Self { reason: reason.into(), evidence: Some(evidence), figure, exhausted: None }
    }

    fn nothing(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..Self::default() }
    }
}

impl Case<'_> {
    pub(super) fn try_method(&self, method: Method) -> Result<Explanation> {
        self.control.check()?;
        // Enough for the evidence, the figure and the test of the evidence.
        let bytes = 32 * self.problem.cell_count() + 8 * self.problem.covers().len();
        let _memory = self.control.reserve(bytes as u64)?;
        let Finding { reason, evidence, figure, exhausted } = match method {
            Method::Area => area::find(self),
            Method::Colouring => colouring::find(self)?,
            Method::Weights => weights::find(self)?,
            Method::Modular => modular::find(self)?,
            Method::Hall => hall::find(self)?,
            Method::Winograd => winograd::find(self),
            Method::Boundary => boundary::find(self),
            Method::Height => height::find(self)?,
            Method::Gomory => gomory::find(self),
            Method::Search => search::find(self)?,
        };
        let verdict = match &evidence {
            Some(evidence) if evidence.holds(self.problem) => evidence.verdict(),
            Some(_) => {
                let name = method.name();
                return Err(Error::Check(format!(
                    "the {name} argument is false; please report this"
                )));
            }
            None if exhausted.is_some() => Verdict::Untileable,
            None => Verdict::Inconclusive,
        };
        Ok(Explanation { method, verdict, reason, evidence, figure, states: exhausted })
    }

    pub(super) fn has_misfit(&self) -> bool {
        weights::misfit(self).is_some()
    }

    fn poses(&self) -> impl Iterator<Item = &Shape> + Clone {
        let pieces = self.geometry.tiles.pieces.iter();
        pieces.filter(|piece| piece.copies.max != Some(0)).flat_map(|piece| &piece.poses)
    }

    fn has_only_dominoes(&self) -> bool {
        self.poses().all(|pose| matches!(pose.cells(), [a, b] if a.around().contains(b)))
    }

    /// The finding that these pairs of cells are a tiling, if the pieces allow it.
    fn paired(&self, mates: &[CellId], reason: String) -> Finding {
        let placements = matching::placements(self.problem, mates);
        if !self.problem.is_tiling(&placements) {
            return Finding::nothing(
                "The cells can be paired, but the pairing that was found breaks the limits on the \
                 pieces' copies or orientations.",
            );
        }
        Finding::new(reason, Evidence::Tiling(placements), Figure::Bare)
    }
}

/// The chequerboard, whose top left square is white.
fn is_black(cell: Cell) -> bool {
    (cell.row + cell.column + cell.layer) % 2 != 0
}

fn mark(symbol: impl Into<String>, tone: Tone, meaning: impl Into<String>) -> Mark {
    Mark { symbol: symbol.into(), tone, meaning: meaning.into() }
}

/// `a`, `a and b`, `a, b and c`, with `last` for `and`.
fn listed(items: impl IntoIterator<Item = String>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `1 cell`, `2 cells`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
