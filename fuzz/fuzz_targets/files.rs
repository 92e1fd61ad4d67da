//! Any bytes as a board, piece or run file.

#![no_main]

use tilecount_bitboard::Size;
use tilecount_formats::read::{self, BoardOptions, Input};

const INPUTS: [Input; 6] =
    [Input::Picture, Input::Spaced, Input::Layers, Input::Coordinates, Input::Pbm, Input::Vax];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let plain = BoardOptions::default();
    let recognised = read::board_from_bytes(bytes, &plain);
    let input = INPUTS.get(bytes.len() % 8).copied();
    let cell_chars = [None, Some("."), Some(" é")][bytes.len() % 3].map(String::from);
    let _ = read::board_from_bytes(bytes, &BoardOptions { input, cell_chars, remove: None });
    let Ok(decoded) = read::decode(bytes) else { return };
    let _ = read::drawn_pieces(&decoded);
    let _ = read::table(&decoded);
    let _ = read::run(&decoded, Size::flat(8, 8));

    // A text file that was read is the same board when Windows has saved it.
    let is_text =
        !decoded.to_uppercase().contains("P4") && !decoded.contains(['\u{1a}', '\u{feff}']);
    if let (Ok(reading), true) = (recognised, is_text) {
        let saved = format!("\u{feff}{}\r\n", decoded.replace('\n', "\r\n"));
        let again = read::board_from_bytes(saved.as_bytes(), &plain);
        assert_eq!(again.map(|again| again.region), Ok(reading.region));
    }
});
