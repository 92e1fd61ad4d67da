//! Says in a few words what was read.

use tilecount_bitboard::{Copies, Grid, Piece, Region, Surface, TileSet};

/// `1 cell`, `2 cells`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `4x6 torus, 24 cells`, or `4x7, 24 triangles`.
pub fn describe_board(region: &Region) -> String {
    let surface = match region.surface() {
        Surface::Plane => "",
        Surface::Space if region.size().layers == 1 => "x1 box",
        Surface::Space => " box",
        Surface::Cylinder => " cylinder",
        Surface::Torus => " torus",
        Surface::Moebius => " Moebius strip",
        Surface::Klein => " Klein bottle",
    };
    let cell = match region.grid() {
        Grid::Square => "cell",
        Grid::Triangular => "triangle",
        Grid::Hexagonal => "hexagon",
    };
    let walls = match region.walls().count() {
        0 => String::new(),
        walls => format!(", {}", counted(walls, "wall")),
    };
    format!("{}{surface}, {}{walls}", region.size(), counted(region.area(), cell))
}

/// `L3,T4=2 (free, 8 poses)`.
pub fn describe_tiles(tiles: &TileSet) -> String {
    const MOST_NAMED: usize = 12;
    let pieces = match tiles.pieces.len() {
        ..=MOST_NAMED => tiles.pieces.iter().map(entry).collect::<Vec<_>>().join(","),
        count => counted(count, "piece"),
    };
    let poses = tiles.pieces.iter().map(|piece| piece.poses.len()).sum();
    format!("{pieces} ({}, {})", tiles.orient.name(), counted(poses, "pose"))
}

/// The piece and its copies, as `--tiles` writes them.
pub fn entry(piece: &Piece) -> String {
    let name = &piece.name;
    match piece.copies {
        Copies::UNLIMITED => name.clone(),
        Copies { min, max: None } => format!("{name}={min}.."),
        Copies { min, max: Some(max) } if min == max => format!("{name}={min}"),
        Copies { min, max: Some(max) } => format!("{name}={min}..{max}"),
    }
}

/// What to say before counting up to symmetry on a VAX file that was read as squares with walls.
pub fn distinct_warning(region: &Region) -> Option<String> {
    region.walls().next().map(|_| {
        "--distinct uses the symmetries of the square here; if the letters are triangles, say \
         --grid triangular"
            .into()
    })
}
