//! Any text as a board's name, a list of cells or a list of tiles.

#![no_main]

use tilecount_bitboard::Orient;
use tilecount_formats::read::{self, BoardOptions};

libfuzzer_sys::fuzz_target!(|argument: &str| {
    // Only named forms, and no `@`, so that no file is opened.
    for name in ["mutilated", "aztec", "klein"] {
        let _ = read::board(&format!("{name}:{argument}"));
    }
    let spec = ["3x4", "2x3x2", "moebius:2x3"][argument.len() % 3];
    let options = BoardOptions { remove: Some(argument.into()), ..BoardOptions::default() };
    let _ = read::board_with(spec, &options);
    if argument.contains('@') {
        return;
    }
    let board = read::board(spec).unwrap();
    let orient = [Orient::Free, Orient::OneSided, Orient::Fixed][argument.len() / 3 % 3];
    let Ok(tiles) = read::tiles(argument, orient, &board) else { return };
    for (index, piece) in tiles.pieces.iter().enumerate().take(3) {
        assert_eq!(read::pieces_named(&piece.name, &tiles, &board), Ok(vec![index]));
    }
});
