//! The readers, on files as people save them.

mod boards;
mod grids;
mod mutations;
mod piece_files;
mod regions;
mod tiles;

use std::fmt::Debug;

use tilecount_bitboard::Region;
use tilecount_formats::read::options::{BoardOptions, TileOptions};
use tilecount_formats::read::{self, Setup, Source};
use tilecount_search::{Control, Result};

/// The board and tiles, with the other options as an experiment file would give them.
fn setup<'a>(board: impl Into<Source<'a>>, options: serde_json::Value) -> Result<Setup> {
    let shape: BoardOptions = serde_json::from_value(options.clone()).unwrap();
    let tiles: TileOptions = serde_json::from_value(options).unwrap();
    read::setup(board, &shape, &tiles, &Control::new(1 << 30))
}

fn file(text: &str) -> Source<'_> {
    Source::Text(text.as_bytes())
}

/// The rows of the box, with `/` between them and `A` and `V` for triangles.
fn drawn(region: &Region) -> String {
    let (size, lattice) = (region.size(), region.lattice());
    let is_triangular = region.grid() == tilecount_bitboard::Grid::Triangular;
    let marks: Vec<char> = (0..size.volume())
        .map(|index| match size.cell(index) {
            cell if !region.contains(cell) => '.',
            cell if lattice.points_down(cell) => 'V',
            _ if is_triangular => 'A',
            _ => '#',
        })
        .collect();
    marks.chunks(size.columns.max(1)).map(String::from_iter).collect::<Vec<_>>().join("/")
}

#[track_caller]
fn refused<T: Debug, E: Debug + ToString>(result: Result<T, E>, causes: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(causes.iter().all(|cause| message.contains(cause)), "{message}");
}
