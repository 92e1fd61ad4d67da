//! Writes evidence, with the whole problem, as JSON that [`super::check`] reads.
//!
//! The checker has its own description of the format, so a slip on either side shows.

use serde_json::{Value, json};
use tilecount_bitboard::{Cell, Orient, Shape, Size, Surface};

use super::{Evidence, geometry};
use crate::Puzzle;
use tilecount_search::Result;

/// The certificate, on one line, for evidence that was found for `problem`.
pub fn text(problem: &Puzzle, evidence: &Evidence) -> Result<String> {
    let geometry = geometry(problem)?;
    let (region, tiles) = (&geometry.region, &geometry.tiles);
    let surface = match region.surface() {
        Surface::Plane => "plane",
        Surface::Space => "space",
        Surface::Cylinder => "cylinder",
        Surface::Torus => "torus",
        Surface::Moebius => "moebius",
        Surface::Klein => "klein",
    };
    let orient = match tiles.orient {
        Orient::Free => "free",
        Orient::OneSided => "one-sided",
        Orient::Fixed => "fixed",
    };
    let walls = region.walls().map(|(a, b)| [geometry.cell_at(a), geometry.cell_at(b)]);
    let pieces = tiles.pieces.iter().map(|piece| {
        json!({ "shape": shape(&piece.poses[0]), "min": piece.copies.min, "max": piece.copies.max })
    });
    let fact = match evidence {
        Evidence::Tiling(placements) => {
            let tiles = placements.iter().map(|&placement| {
                let placement = placement as usize;
                (geometry.labels[placement].piece, &problem.covers()[placement])
            });
            json!({ "tiling": tiles.collect::<Vec<_>>() })
        }
        Evidence::Area => json!("area"),
        Evidence::Weights(weights) => json!({ "weights": weights }),
        Evidence::Modular { weights, modulus } => {
            json!({ "modular": { "modulus": modulus, "weights": weights } })
        }
        Evidence::Hall(crowd) => json!({ "hall": crowd }),
    };
    let certificate = json!({
        "format": "tilecount-certificate",
        "version": 1,
        "surface": surface,
        "board": picture(region.size(), |cell| region.contains(cell)),
        "walls": walls.collect::<Vec<_>>(),
        "orient": orient,
        "pieces": pieces.collect::<Vec<_>>(),
        "verdict": evidence.verdict().name(),
        "evidence": fact,
    });
    Ok(format!("{certificate}\n"))
}

fn shape(shape: &Shape) -> Value {
    let [rows, columns, layers] = shape.far_corner().axes().map(|far| far as usize + 1);
    picture(Size { rows, columns, layers }, |cell| shape.cells().binary_search(&cell).is_ok())
}

/// A list of layers, each a list of rows.
fn picture(size: Size, contains: impl Fn(Cell) -> bool) -> Value {
    let row = |layer, row| -> String {
        let cells = (0..size.columns as i32).map(|column| Cell { layer, row, column });
        cells.map(|cell| if contains(cell) { '#' } else { '.' }).collect()
    };
    let layer = |layer| (0..size.rows as i32).map(|at| row(layer, at)).collect::<Value>();
    (0..size.layers as i32).map(layer).collect()
}
