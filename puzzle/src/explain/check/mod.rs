//! Accepts or rejects a certificate.
//!
//! This module trusts nothing but the file, and uses nothing else of the project but its limits and
//! errors: it turns the pieces and lays them on the board by itself. Keep it that way, and small
//! enough to be read in one sitting.

mod grid;
mod puzzle;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use grid::{Grid, Picture};
use puzzle::{Orient, Piece, Puzzle, Surface};
use tilecount_search::{Control, Error, Result};

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Certificate {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    /// From version 2.
    grid: Option<Grid>,
    /// From version 2.
    optional: Option<Vec<usize>>,
    surface: Surface,
    board: Picture,
    walls: Vec<[usize; 2]>,
    orient: Orient,
    pieces: Vec<Piece>,
    verdict: String,
    evidence: Evidence,
}

/// Cells are numbered from 0 in reading order, and pieces from 0 as they are listed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum Evidence {
    Tiling(Vec<(usize, Vec<usize>)>),
    Area,
    Weights(Vec<i64>),
    Modular { modulus: i64, weights: Vec<i64> },
    Hall(Vec<usize>),
}

/// What an accepted certificate proves. Its serde form is the JSON of `check`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Accepted {
    /// Always true, since a rejection is an error.
    accepted: bool,
    /// The board, in words.
    pub board: String,
    /// The pieces, as pictures with their numbers of copies.
    pub tiles: String,
    /// The rule for turning them: `free`, `one-sided` or `fixed`.
    pub orient: &'static str,
    /// `tileable` or `untileable`.
    pub verdict: &'static str,
    /// The kind of evidence.
    pub evidence: &'static str,
}

impl std::fmt::Display for Accepted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { board, tiles, orient, verdict, evidence, .. } = self;
        write!(f, "accepted\nboard: {board}\ntiles: {tiles} ({orient})\n")?;
        write!(f, "verdict: {verdict}\nevidence: {evidence}")
    }
}

/// Checks the text of a certificate. A rejection is an [`Error::Check`].
pub fn verify(text: &str, control: &Control) -> Result<Accepted> {
    let malformed = |error| Error::Check(format!("this is not a certificate: {error}"));
    // The three characters of an empty row become a string of 24 bytes, in a list that doubles.
    let _memory = control.reserve(16 * text.len() as u64)?;
    let header: Header = serde_json::from_str(text).map_err(malformed)?;
    require(header.format == "tilecount-certificate", "this is not a tilecount certificate")?;
    require(matches!(header.version, 1 | 2), "only versions 1 and 2 of the format are known")?;
    let file: Certificate = serde_json::from_str(text).map_err(malformed)?;
    let is_newer = header.version == 2;
    let has_poses = file.pieces.iter().any(|piece| piece.poses.is_some());
    let is_whole = [file.grid.is_some(), file.optional.is_some()] == [is_newer; 2];
    require(is_whole && (is_newer || !has_poses), "the fields are not those of this version")?;
    let puzzle = Puzzle::new(&file, control)?;
    let (verdict, evidence, outcome) = match &file.evidence {
        Evidence::Tiling(tiles) => ("tileable", "tiling", tiling(&puzzle, tiles)),
        Evidence::Area => ("untileable", "area", area(&puzzle, control)),
        Evidence::Weights(all) => ("untileable", "weights", weights(&puzzle, all)),
        Evidence::Modular { modulus, weights } => {
            ("untileable", "modular", modular(&puzzle, weights, i128::from(*modulus)))
        }
        Evidence::Hall(crowd) => ("untileable", "hall", hall(&puzzle, crowd)),
    };
    outcome?;
    require(file.verdict == verdict, "the verdict is not the one that the evidence shows")?;
    let (board, tiles) = (puzzle.describe_board(), puzzle.describe_pieces());
    Ok(Accepted { accepted: true, verdict, evidence, board, tiles, orient: file.orient.name() })
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Check(otherwise.into())) }
}

fn require_cells(cells: &[usize], area: usize) -> Result<()> {
    let is_sound = cells.is_sorted_by(|a, b| a < b) && cells.iter().all(|&cell| cell < area);
    require(is_sound, "the cells are not distinct, ascending and on the board")
}

fn tiling(puzzle: &Puzzle, tiles: &[(usize, Vec<usize>)]) -> Result<()> {
    let mut covered: Vec<usize> = tiles.iter().flat_map(|(_, cells)| cells).copied().collect();
    covered.sort_unstable();
    let is_left_empty = |cell: &&usize| covered.binary_search(cell).is_err();
    covered.extend(puzzle.optional.iter().filter(is_left_empty).collect::<Vec<_>>());
    covered.sort_unstable();
    require(covered.into_iter().eq(0..puzzle.area), "the tiles do not cover each cell once")?;
    let mut matched = 0;
    let pieces = puzzle.kinds.len() - usize::from(!puzzle.optional.is_empty());
    for (piece, kind) in puzzle.kinds[..pieces].iter().enumerate() {
        let own = || tiles.iter().filter(|tile| tile.0 == piece);
        let copies = own().count();
        require((kind.min..=kind.max).contains(&copies), "a piece's copies are out of its range")?;
        let mut unseen: HashSet<&[usize]> = own().map(|tile| &tile.1[..]).collect();
        puzzle.for_each_placement(kind, |cells| {
            matched += usize::from(unseen.remove(cells));
            Ok(())
        })?;
    }
    require(matched == tiles.len(), "a tile is not a placement of its piece, with ascending cells")
}

fn area(puzzle: &Puzzle, control: &Control) -> Result<()> {
    let mut is_total = vec![false; puzzle.area + 1];
    is_total[0] = true;
    let mut rest = Some(puzzle.area);
    for kind in &puzzle.kinds {
        rest = rest.and_then(|rest| rest.checked_sub(kind.min.checked_mul(kind.area)?));
        // Bundles of 1, 2, 4 and so on make up every number of further copies.
        let (mut spare, mut bundle) = (kind.max.saturating_sub(kind.min), 1);
        while spare > 0 {
            control.check()?;
            let cells = bundle.min(spare) * kind.area;
            (cells..=puzzle.area)
                .rev()
                .for_each(|total| is_total[total] |= is_total[total - cells]);
            (spare, bundle) = (spare.saturating_sub(bundle), 2 * bundle);
        }
    }
    require(!rest.is_some_and(|rest| is_total[rest]), "the pieces' areas can add up to the board's")
}

fn weigh(weights: &[i64], cells: impl IntoIterator<Item = usize>) -> i128 {
    cells.into_iter().map(|cell| i128::from(weights[cell])).sum()
}

fn weights(puzzle: &Puzzle, weights: &[i64]) -> Result<()> {
    require(weights.len() == puzzle.area, "there is not one weight for each cell")?;
    let mut floor = 0;
    for kind in &puzzle.kinds {
        let mut least = None;
        puzzle.for_each_placement(kind, |cells| {
            let weight = weigh(weights, cells.iter().copied());
            least = Some(weight.min(least.unwrap_or(weight)));
            Ok(())
        })?;
        // The piece must be used, and there is no room for it or for so many.
        if kind.min > least.map_or(0, |_| kind.max) {
            return Ok(());
        }
        let least = least.unwrap_or(0);
        floor += least * if least < 0 { kind.max } else { kind.min } as i128;
    }
    require(weigh(weights, 0..puzzle.area) < floor, "the board is not lighter than its tiles")
}

fn modular(puzzle: &Puzzle, weights: &[i64], modulus: i128) -> Result<()> {
    require(weights.len() == puzzle.area, "there is not one weight for each cell")?;
    require(modulus > 1, "the modulus is below 2")?;
    let mut gap = weigh(weights, 0..puzzle.area);
    for kind in &puzzle.kinds {
        let mut common = (kind.min != kind.max).then_some(0);
        puzzle.for_each_placement(kind, |cells| {
            let residue = weigh(weights, cells.iter().copied()).rem_euclid(modulus);
            require(residue == *common.get_or_insert(residue), "a placement has a wrong residue")
        })?;
        gap -= common.unwrap_or(0) * kind.min as i128;
    }
    require(gap % modulus != 0, "the board has the same residue as its tiles")
}

fn hall(puzzle: &Puzzle, crowd: &[usize]) -> Result<()> {
    require_cells(crowd, puzzle.area)?;
    let mut is_partner = vec![false; puzzle.area];
    for kind in &puzzle.kinds {
        puzzle.for_each_placement(kind, |cells| {
            require(cells.len() == 2, "a tile does not have two cells")?;
            for (cell, partner) in [(cells[0], cells[1]), (cells[1], cells[0])] {
                is_partner[partner] |= crowd.binary_search(&cell).is_ok();
            }
            Ok(())
        })?;
    }
    let partners = is_partner.iter().filter(|&&is_partner| is_partner).count();
    require(partners < crowd.len(), "the cells have enough neighbours")
}
