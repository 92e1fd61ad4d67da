//! One file for each method.

mod area;
mod boundary;
mod colouring;
mod gomory;
mod hall;
mod height;
mod modular;
mod patterns;
mod search;
mod weights;
mod winograd;

use num_bigint::BigUint;
use tilecount_bitboard::{Cell, Shape};
use tilecount_formats::draw::Paint;
use tilecount_formats::read::counted;
use tilecount_search::problem::CellId;
use tilecount_search::{Control, Error, Result, matching};

use super::{Evidence, ExplainOptions, Explanation, Method, Verdict};
use crate::figure::{Cells, Mark, Marking, cell_name};
use crate::{Geometry, Puzzle};
pub(super) use colouring::in_one_colour;
use patterns::OwnColouring;

/// A puzzle that is to be explained.
pub(super) struct Case<'a> {
    puzzle: &'a Puzzle,
    control: &'a Control,
    colourings: Vec<OwnColouring>,
    /// Whether the method was asked for by name. If not, it gives way to the next before long.
    is_thorough: bool,
}

/// What a finder returns.
#[derive(Default)]
struct Finding {
    reason: String,
    evidence: Option<Evidence>,
    figure: Marking,
    /// Whether there is no tiling, though that left no evidence.
    is_exhaustive: bool,
    states: Option<BigUint>,
}

impl Finding {
    fn new(reason: impl Into<String>, evidence: Evidence, figure: impl Into<Marking>) -> Self {
        Self {
            reason: reason.into(),
            evidence: Some(evidence),
            figure: figure.into(),
            ..Self::default()
        }
    }

    fn nothing(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..Self::default() }
    }
}

impl<'a> Case<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        options: &ExplainOptions,
        control: &'a Control,
    ) -> Result<Self> {
        let colourings =
            options.colouring.iter().map(|text| OwnColouring::new(puzzle, text, control));
        let colourings = colourings.collect::<Result<_>>()?;
        Ok(Self { puzzle, control, colourings, is_thorough: options.method.is_some() })
    }

    pub(super) fn try_method(&self, method: Method) -> Result<Explanation> {
        self.control.check()?;
        // Enough for the evidence, the figure and the test of the evidence.
        let bytes = 64 * self.puzzle.cell_count() + 8 * self.puzzle.covers().len();
        let _memory = self.control.reserve(bytes as u64)?;
        let Finding { mut reason, evidence, figure, is_exhaustive, states } =
            match (method, self.puzzle.geometry()) {
                (Method::Area, _) => area::find(self)?,
                (Method::Weights, _) => weights::find(self)?,
                (Method::Modular, _) => modular::find(self)?,
                (Method::Hall, _) => hall::find(self)?,
                (Method::Search, _) => search::find(self)?,
                (_, None) => {
                    Finding::nothing("This method needs a board, not a graph or a DLX file.")
                }
                (Method::Colouring, Some(geometry)) => colouring::find(self, geometry)?,
                (Method::Winograd, Some(geometry)) => winograd::find(self, geometry),
                (Method::Boundary, Some(geometry)) => boundary::find(self, geometry),
                (Method::Height, Some(geometry)) => height::find(self, geometry)?,
                (Method::Gomory, Some(geometry)) => gomory::find(self, geometry),
            };
        self.control.check()?;
        if self.has_optional_cells() && figure.cells != Cells::Bare {
            reason += " A cell that may stay empty counts here as a tile of its own.";
        }
        let verdict = match &evidence {
            Some(evidence) if evidence.holds(self.puzzle) => evidence.verdict(),
            Some(_) => {
                let name = method.name();
                return Err(Error::Check(format!(
                    "the {name} argument is false; please report this"
                )));
            }
            None if is_exhaustive => Verdict::Untileable,
            None => Verdict::Inconclusive,
        };
        Ok(Explanation { method, verdict, reason, evidence, figure, states })
    }

    pub(super) fn has_misfit(&self) -> bool {
        weights::misfit(self).is_some()
    }

    fn has_optional_cells(&self) -> bool {
        let last = self.puzzle.covers().len().checked_sub(1);
        last.is_some_and(|last| crate::figure::piece_name(self.puzzle, last as u32).is_none())
    }

    /// Whether every tile is two cells that share a side, and no cell may stay empty.
    fn has_only_dimers(&self, geometry: &Geometry) -> bool {
        let is_dimer = |pose: &Shape| pose.area() == 2 && pose.joints().next().is_some();
        poses(geometry).all(is_dimer) && !self.has_optional_cells()
    }

    /// The finding that these pairs of cells are a tiling, if the pieces and rules allow it.
    fn paired(&self, mates: &[CellId], reason: String, figure: Marking) -> Finding {
        let placements = matching::placements(self.puzzle, mates);
        if !self.puzzle.is_tiling(&placements) {
            return Finding::nothing(
                "The cells can be paired, but the pairing that was found breaks a rule, or the \
                 limits on the pieces' copies or orientations.",
            );
        }
        if self.puzzle.weights().objective.is_some() {
            return Finding::nothing(
                "The cells can be paired, but this method seeks no best tiling.",
            );
        }
        Finding::new(reason, Evidence::Tiling(placements), figure)
    }
}

/// The poses of the pieces that may be used.
fn poses(geometry: &Geometry) -> impl Iterator<Item = &Shape> + Clone {
    let pieces = geometry.tiles.pieces.iter();
    pieces.filter(|piece| piece.copies.max != Some(0)).flat_map(|piece| &piece.poses)
}

/// On squares or triangles. The top left square is white, and so are triangles that point up.
fn is_black(geometry: &Geometry, cell: Cell) -> bool {
    geometry.region.lattice().colour(cell) == 1
}

fn mark(symbol: impl Into<String>, paint: Paint, meaning: impl Into<String>) -> Mark {
    Mark { symbol: symbol.into(), paint, meaning: meaning.into() }
}

/// `a`, `a and b`, `a, b and c`, with `last` for `and`.
fn listed(items: impl IntoIterator<Item = String>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}
