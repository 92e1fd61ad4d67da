//! The tiles' areas must add up to the board's.

use std::collections::BTreeSet;

use tilecount_bitboard::Piece;

use tilecount_search::Result;

use super::{Case, Cells, Evidence, Finding, counted, in_one_colour, listed, poses};
use crate::Geometry;
use crate::explain::system::System;

pub(super) fn find(case: &Case) -> Result<Finding> {
    let board = format!("The board has {}", counted(case.puzzle.cell_count(), "cell"));
    let refuted =
        |reason, evidence| Finding::new(format!("{board}, but {reason}."), evidence, Cells::Bare);
    let geometry = case.puzzle.geometry();
    if let Some(geometry) = geometry.filter(|geometry| !geometry.areas_can_match()) {
        return Ok(refuted(by_pieces(geometry, case.has_optional_cells()), Evidence::Area));
    }
    // The pieces' own limits tell all, unless a total binds several or there are no pieces.
    let has_more = geometry.is_none_or(|geometry| !geometry.rules.total.is_empty());
    if has_more
        && !case.has_misfit()
        && let Some(evidence) = in_one_colour(case.puzzle, case.control)?
    {
        return Ok(refuted(by_limits(&System::whole(case.puzzle), &evidence), evidence));
    }
    Ok(Finding::nothing(format!("{board}, and the tiles' areas can add up to that.")))
}

/// What equal weights on all cells show.
fn by_limits(system: &System, evidence: &Evidence) -> String {
    let bound = |weight| system.floor(&vec![weight; system.sizes.len()]).unwrap_or_default().abs();
    match evidence {
        Evidence::Modular { modulus, .. } => {
            match system.residue(&vec![1; system.sizes.len()], *modulus) {
                Some(0) => format!("tiles can cover only multiples of {modulus}"),
                _ => format!(
                    "the numbers that tiles can cover all differ from that modulo {modulus}"
                ),
            }
        }
        Evidence::Weights(weights) if weights.contains(&-1) => {
            format!("within the limits, tiles cover at most {}", bound(-1))
        }
        _ => format!("the tiles that must be used cover at least {}", bound(1)),
    }
}

fn by_pieces(geometry: &Geometry, has_optional_cells: bool) -> String {
    let area = geometry.cells.len();
    let pieces = &geometry.tiles.pieces;
    let covered = |piece: &Piece, copies: u32| piece.area() as u128 * u128::from(copies);
    let least: u128 = pieces.iter().map(|piece| covered(piece, piece.copies.min)).sum();
    let most: Option<u128> = pieces.iter().map(|p| Some(covered(p, p.copies.max?))).sum();
    let areas: BTreeSet<usize> = poses(geometry).map(|pose| pose.area()).collect();
    let divisor = areas.iter().fold(0, |divisor, &area| num_integer::gcd(divisor, area));
    match most {
        _ if least > area as u128 => format!("the pieces that must be used cover {least}"),
        _ if has_optional_cells => {
            "no allowed numbers of tiles and of empty cells add up to that".into()
        }
        Some(most) if most < area as u128 => format!("all the pieces together cover only {most}"),
        _ if !area.is_multiple_of(divisor) => {
            format!("tiles can cover only multiples of {divisor}")
        }
        _ => {
            let areas = listed(areas.iter().map(usize::to_string), "and");
            format!("no allowed numbers of tiles of {areas} cells add up to that")
        }
    }
}
