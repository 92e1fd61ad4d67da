//! Any text as a board's name, a list of cells, a list of tiles or a selector.

#![no_main]

use tilecount_bitboard::{Grid, Orient};
use tilecount_formats::read;
use tilecount_formats::read::options::{BoardOptions, TileOptions};

libfuzzer_sys::fuzz_target!(|argument: &str| {
    let choice = argument.len();
    // Only named forms, and no entry that starts with `@`, so that no file is opened.
    for name in ["mutilated", "aztec", "klein", "hexagon", "trapezoid", "sphinx", "benzel"] {
        let mut options = BoardOptions::default();
        options.grid = Grid::ALL[choice % 3].to_string().parse().ok();
        let _ = read::open_board(&format!("{name}:{argument}"), &options, &TileOptions::default());
    }
    let spec = ["3x4", "2x3x2", "moebius:2x3", "sphinx:2", "benzel:3,3"][choice % 5];
    let board = read::board(spec).unwrap();
    let _ = read::cells(argument, &board);
    if argument.split(',').any(|entry| entry.trim().starts_with('@')) {
        return;
    }
    let orient = [Orient::Free, Orient::OneSided, Orient::Fixed][choice / 5 % 3];
    let Ok(tiles) = read::tiles(argument, orient, &board) else { return };
    let _ = read::selector(argument, &tiles, &board);
    for (index, piece) in tiles.pieces.iter().enumerate().take(3) {
        assert!(read::pieces_named(&piece.name, &tiles, &board).unwrap().contains(&index));
    }
});
