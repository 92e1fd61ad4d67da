//! The tiles' areas must add up to the board's.

use std::collections::BTreeSet;

use tilecount_bitboard::Piece;

use super::{Case, Evidence, Figure, Finding, counted, listed};

pub(super) fn find(case: &Case) -> Finding {
    let area = case.problem.cell_count();
    let board = format!("The board has {}", counted(area, "cell"));
    if case.geometry.areas_can_match() {
        return Finding::nothing(format!("{board}, and the tiles' areas can add up to that."));
    }
    let pieces = &case.geometry.tiles.pieces;
    let covered = |piece: &Piece, copies: u32| piece.area() as u128 * u128::from(copies);
    let least: u128 = pieces.iter().map(|piece| covered(piece, piece.copies.min)).sum();
    let most: Option<u128> = pieces.iter().map(|p| Some(covered(p, p.copies.max?))).sum();
    let areas: BTreeSet<usize> = case.poses().map(|pose| pose.area()).collect();
    let divisor = areas.iter().fold(0, |divisor, &area| num_integer::gcd(divisor, area));
    let reason = match most {
        _ if least > area as u128 => format!("the pieces that must be used cover {least}"),
        Some(most) if most < area as u128 => format!("all the pieces together cover only {most}"),
        _ if !area.is_multiple_of(divisor) => {
            format!("tiles can cover only multiples of {divisor}")
        }
        _ => {
            let areas = listed(areas.iter().map(usize::to_string), "and");
            format!("no allowed numbers of tiles of {areas} cells add up to that")
        }
    };
    Finding::new(format!("{board}, but {reason}."), Evidence::Area, Figure::Bare)
}
