//! Any bytes as a file of a board, pieces, given pieces, clues or a run.

#![no_main]

use tilecount_bitboard::{Grid, Size};
use tilecount_formats::read::options::{BoardOptions, TileOptions};
use tilecount_formats::read::{self, Input, Source};

const INPUTS: [Input; 8] = [
    Input::Picture,
    Input::Spaced,
    Input::Layers,
    Input::Coordinates,
    Input::Matrix,
    Input::Labels,
    Input::Pbm,
    Input::Vax,
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (plain, choice) = (BoardOptions::default(), bytes.len());
    let recognised = read::board_from_bytes(bytes, &plain);
    let grid = Grid::ALL[choice % 3];
    let mut options = BoardOptions::default();
    options.input = INPUTS.get(choice % 11).copied();
    options.cell_chars = [".", " é"].get(choice % 5).map(|chars| chars.to_string());
    options.grid = grid.to_string().parse().ok();
    let mut tiles = TileOptions::default();
    tiles.coloured = choice % 4 == 0;
    let _ = read::open_board(Source::Text(bytes), &options, &tiles);
    let Ok(decoded) = read::decode(bytes) else { return };
    let _ = read::drawn_pieces(&decoded, Grid::Square);
    let _ = read::drawn_pieces(&decoded, grid);
    let _ = read::table_of(&decoded, 3);
    let _ = read::run(&decoded, Size::flat(8, 8));
    for board in ["2x3", "1x2x2", "sphinx:1", "benzel:2,2"] {
        let _ = read::given(&decoded, &read::board(board).unwrap());
    }

    // A text file that was read is the same board when Windows has saved it.
    let is_text =
        !decoded.to_uppercase().contains("P4") && !decoded.contains(['\u{1a}', '\u{feff}']);
    if let (Ok(reading), true) = (recognised, is_text) {
        let ended = decoded.strip_suffix('\n').unwrap_or(&decoded);
        let saved = format!("\u{feff}{}\r\n", ended.replace('\n', "\r\n"));
        let again = read::board_from_bytes(saved.as_bytes(), &plain);
        assert_eq!(again.map(|again| again.region), Ok(reading.region));
    }
});
