//! Writes evidence, with the whole problem, as JSON that [`super::check`] reads.
//!
//! The checker has its own description of the format, so a slip on either side shows. Version 1 is
//! written wherever it can state the problem, so that older checkers can read it.

use std::collections::BTreeSet;

use serde::Serialize;
use tilecount_bitboard::{Cell, Grid, Lattice, Orient, Shape, Size, Surface};
use tilecount_search::problem::CellId;
use tilecount_search::{Error, Result};

use super::{Evidence, Verdict};
use crate::{Geometry, Puzzle, Rules};

/// Layers of rows.
type Picture = Vec<Vec<String>>;

#[derive(Serialize)]
struct Certificate<'a> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    version_two: Option<VersionTwo<'a>>,
    surface: &'static str,
    board: Picture,
    walls: Vec<[Option<CellId>; 2]>,
    orient: Orient,
    pieces: Vec<Piece>,
    verdict: Verdict,
    evidence: Fact<'a>,
}

#[derive(Serialize)]
struct VersionTwo<'a> {
    grid: Grid,
    optional: &'a [CellId],
}

#[derive(Serialize)]
struct Piece {
    #[serde(flatten)]
    form: Form,
    min: u32,
    max: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Shape(Picture),
    Poses(Vec<Picture>),
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Fact<'a> {
    Tiling(Vec<(u32, &'a [CellId])>),
    Area,
    Weights(&'a [i64]),
    Modular { modulus: i64, weights: &'a [i64] },
    Hall(&'a [CellId]),
}

/// The certificate, on one line, for evidence that was found for `puzzle`.
pub fn text(puzzle: &Puzzle, evidence: &Evidence) -> Result<String> {
    let geometry = stated(puzzle)?;
    let (region, tiles) = (&geometry.region, &geometry.tiles);
    let pieces = tiles.pieces.iter().map(|piece| Piece {
        form: form(geometry, &piece.poses),
        min: piece.copies.min,
        max: piece.copies.max,
    });
    let pieces: Vec<Piece> = pieces.collect();
    let optional = &geometry.optional[..];
    let is_version_one = region.grid() == Grid::Square
        && optional.is_empty()
        && pieces.iter().all(|piece| matches!(piece.form, Form::Shape(_)));
    let certificate = Certificate {
        format: "tilecount-certificate",
        version: if is_version_one { 1 } else { 2 },
        version_two: (!is_version_one).then_some(VersionTwo { grid: region.grid(), optional }),
        surface: match region.surface() {
            Surface::Plane => "plane",
            Surface::Space => "space",
            Surface::Cylinder => "cylinder",
            Surface::Torus => "torus",
            Surface::Moebius => "moebius",
            Surface::Klein => "klein",
        },
        board: picture(region.lattice(), region.size(), |cell| region.contains(cell)),
        walls: region.walls().map(|(a, b)| [geometry.cell_at(a), geometry.cell_at(b)]).collect(),
        orient: tiles.orient,
        pieces,
        verdict: evidence.verdict(),
        evidence: fact(puzzle, geometry, evidence),
    };
    Ok(serde_json::to_string(&certificate).expect("it has no map") + "\n")
}

/// The geometry, unless the format cannot state the puzzle. Weights and statistics do not bear on
/// whether there is a tiling.
fn stated(puzzle: &Puzzle) -> Result<&Geometry> {
    let refuse = |what| Error::input(format!("a certificate cannot state {what}"));
    let geometry = puzzle.geometry().ok_or_else(|| refuse("a graph or a DLX file; use --proof"))?;
    // Every field is named, so that no rule can be added without a decision here.
    let Rules {
        tatami,
        fault_free,
        given,
        total,
        most,
        fewest,
        optional: _,
        weight: _,
        weights: _,
        by: _,
    } = &geometry.rules;
    let mut poses = geometry.tiles.pieces.iter().flat_map(|piece| &piece.poses);
    let rules = [
        (*tatami, "--tatami"),
        (fault_free.is_some(), "--fault-free"),
        (given.is_some(), "--given"),
        (!total.is_empty(), "--total"),
        (most.is_some(), "--most"),
        (fewest.is_some(), "--fewest"),
        (poses.any(|pose| !pose.marks().is_empty()), "--coloured"),
    ];
    rules.into_iter().find(|rule| rule.0).map_or(Ok(geometry), |(_, rule)| Err(refuse(rule)))
}

fn fact<'a>(puzzle: &'a Puzzle, geometry: &Geometry, evidence: &'a Evidence) -> Fact<'a> {
    match evidence {
        Evidence::Tiling(placements) => {
            let tiles = placements.iter().filter_map(|&placement| {
                let label = geometry.labels.get(placement as usize)?;
                Some((label.piece, &puzzle.covers()[placement as usize]))
            });
            Fact::Tiling(tiles.collect())
        }
        Evidence::Area => Fact::Area,
        Evidence::Weights(weights) => Fact::Weights(weights),
        Evidence::Modular { weights, modulus } => Fact::Modular { modulus: *modulus, weights },
        Evidence::Hall(crowd) => Fact::Hall(crowd),
    }
}

/// One shape if the rule for turning gives just these poses, and otherwise a list of them.
fn form(geometry: &Geometry, poses: &[Shape]) -> Form {
    let turns = geometry.tiles.orient.turns_on(geometry.region.grid(), geometry.region.surface());
    let turned: BTreeSet<Shape> = turns.into_iter().map(|turn| poses[0].turned(turn)).collect();
    let drawn = |pose: &Shape| picture(pose.lattice(), pose.size(), |cell| pose.contains(cell));
    if turned == poses.iter().cloned().collect() {
        Form::Shape(drawn(&poses[0]))
    } else {
        Form::Poses(poses.iter().map(drawn).collect())
    }
}

fn picture(lattice: Lattice, size: Size, contains: impl Fn(Cell) -> bool) -> Picture {
    let character = |cell| match lattice.grid() {
        _ if !contains(cell) => '.',
        Grid::Triangular if lattice.points_down(cell) => 'V',
        Grid::Triangular => 'A',
        _ => '#',
    };
    let row = |layer, row| -> String {
        (0..size.columns as i32).map(|column| character(Cell { layer, row, column })).collect()
    };
    let layer = |layer| (0..size.rows as i32).map(|at| row(layer, at)).collect();
    (0..size.layers as i32).map(layer).collect()
}
