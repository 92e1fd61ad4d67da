//! An explanation as JSON, text and SVG, and as files for checkers.

use serde::Serialize;
use tilecount_search::problem::{CellId, PlacementId};
use tilecount_search::{Control, Error, Result};

use super::{Evidence, Explanation, Method, Verdict, certificate, proof};
use crate::Puzzle;
use crate::figure::{Cells, Screen, Spelling, cell_name, piece_name};

/// A figure with more positions than this would scroll its argument out of sight.
const MOST_PRINTED: usize = 2_500;

const LINE_WIDTH: usize = 80;

/// An explanation with its cells and pieces named. Its serde form is the JSON of `explain`.
#[derive(Clone, Debug, Serialize)]
pub struct Report<'a> {
    verdict: Verdict,
    method: Method,
    reason: &'a str,
    #[serde(flatten)]
    facts: Option<Facts<'a>>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Facts<'a> {
    Tiling { tiling: Vec<Tile<'a>> },
    Weights { weights: &'a [i64] },
    Modular { modulus: i64, weights: &'a [i64] },
    Hall { cells: Vec<String> },
    Search { states: String },
}

#[derive(Clone, Debug, Serialize)]
struct Tile<'a> {
    piece: &'a str,
    cells: Vec<String>,
}

impl Explanation {
    /// For the puzzle that was explained, as are the methods below.
    pub fn report<'a>(&'a self, puzzle: &'a Puzzle) -> Report<'a> {
        let names = |cells: &[CellId]| cells.iter().map(|&cell| cell_name(puzzle, cell)).collect();
        let tile = |&placement: &PlacementId| {
            let cells = names(&puzzle.covers()[placement as usize]);
            Some(Tile { piece: piece_name(puzzle, placement)?, cells })
        };
        let facts = match &self.evidence {
            Some(Evidence::Tiling(placements)) => {
                Some(Facts::Tiling { tiling: placements.iter().filter_map(tile).collect() })
            }
            Some(Evidence::Weights(weights)) => Some(Facts::Weights { weights }),
            Some(Evidence::Modular { weights, modulus }) => {
                Some(Facts::Modular { modulus: *modulus, weights })
            }
            Some(Evidence::Hall(crowd)) => Some(Facts::Hall { cells: names(crowd) }),
            Some(Evidence::Area) | None => {
                self.states.as_ref().map(|states| Facts::Search { states: states.to_string() })
            }
        };
        Report { verdict: self.verdict, method: self.method, reason: &self.reason, facts }
    }

    /// The tiling that was found.
    pub fn tiling(&self) -> Option<&[PlacementId]> {
        if let Some(Evidence::Tiling(placements)) = &self.evidence {
            Some(placements)
        } else {
            None
        }
    }

    /// Whether [`Explanation::text`] leaves the figure out for its size.
    pub fn is_too_large_to_print(&self, puzzle: &Puzzle) -> bool {
        let positions = puzzle.geometry().map_or(0, |geometry| geometry.region.size().volume());
        self.tiling().is_none() && self.figure.cells != Cells::Bare && positions > MOST_PRINTED
    }

    /// The verdict, the reason and the figure.
    pub fn text(&self, puzzle: &Puzzle, spelling: Spelling, screen: Option<Screen>) -> String {
        let words =
            format!("{}\n{}", self.verdict.name(), wrapped(&spelling.respell(&self.reason)));
        let is_bare = self.tiling().is_none() && self.figure.cells == Cells::Bare;
        if is_bare || self.is_too_large_to_print(puzzle) {
            return words;
        }
        let figure = self.figure.text(puzzle, self.tiling().unwrap_or_default(), screen);
        format!("{words}\n\n{figure}")
    }

    /// The figure, as the text of an SVG file.
    pub fn svg(&self, puzzle: &Puzzle, control: &Control) -> Result<String> {
        let caption = format!("{} ({})", self.verdict.name(), self.method.name());
        self.figure.svg(puzzle, self.tiling().unwrap_or_default(), &caption, control)
    }

    /// The problem and the evidence, for [`check`](super::check).
    pub fn certificate(&self, puzzle: &Puzzle) -> Result<String> {
        certificate::text(puzzle, self.evidence_for("certificate")?)
    }

    /// A VeriPB proof about the puzzle's OPB export.
    pub fn proof(&self, puzzle: &Puzzle, control: &Control) -> Result<String> {
        proof::text(puzzle, self.evidence_for("proof")?, control)
    }

    fn evidence_for(&self, file: &str) -> Result<&Evidence> {
        let cause = match self.verdict {
            Verdict::Inconclusive => "the method proved nothing",
            _ => "an exhaustive search leaves nothing to check",
        };
        self.evidence.as_ref().ok_or_else(|| Error::input(format!("there is no {file}: {cause}")))
    }
}

fn wrapped(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines.join("\n")
}
