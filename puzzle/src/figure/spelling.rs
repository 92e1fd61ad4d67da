//! Cells in sentences, spelled as the user spelled them.

use tilecount_bitboard::{Cell, Region, Size};
use tilecount_formats::read;

/// How sentences name the cells of a board. The default is `row,column`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    /// The size of the board, if its cells are named as chess squares.
    chessboard: Option<Size>,
}

impl Spelling {
    /// Chess squares if a word of `given` is one that lies on the board.
    pub fn of<'a>(given: impl IntoIterator<Item = &'a str>, region: &Region) -> Self {
        let mut words =
            given.into_iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let is_square = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphabetic())
                && word.ends_with(|c: char| c.is_ascii_digit())
                && read::cell(word, region).is_ok()
        };
        Self {
            chessboard: Some(region.size()).filter(|size| size.layers == 1 && words.any(is_square)),
        }
    }

    /// The sentence, with each word of the form `row,column` respelled.
    pub fn respell(self, sentence: &str) -> String {
        let words = sentence.split(' ').map(|word| {
            let cell = word.trim_end_matches([',', '.', ';', ':']);
            self.square(cell).map_or_else(|| word.into(), |square| square + &word[cell.len()..])
        });
        words.collect::<Vec<_>>().join(" ")
    }

    fn square(self, word: &str) -> Option<String> {
        let (size, (row, column)) = (self.chessboard?, word.split_once(',')?);
        let cell = Cell::flat(row.parse().ok()?, column.parse().ok()?);
        size.index(cell).map(|_| read::chess_name(cell, size))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_reads_back_from_its_chess_name() {
        let board = read::board("3x800").unwrap();
        let chess = Spelling::of(["0,0 c3"], &board);
        for cell in board.cells() {
            assert_eq!(read::cell(&chess.respell(&cell.to_string()), &board).unwrap(), cell);
        }
        assert_eq!(chess.respell("At 2,0, 0,27 and -1,0: 1, 2."), "At a1, ab3 and -1,0: 1, 2.");
        assert_eq!(Spelling::of(["0,0 1,1", "all"], &board).respell("2,0"), "2,0");
    }
}
