//! Cells in sentences, spelled as the user spelled them.

use tilecount_bitboard::{Region, Size};

/// How sentences name the cells of a board. The default is `row,column`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    /// The rows of the board, if its cells are named as chess squares.
    chess_rows: Option<usize>,
}

impl Spelling {
    /// Chess squares if a word of `given` is one that lies on the board.
    pub fn of<'a>(given: impl IntoIterator<Item = &'a str>, region: &Region) -> Self {
        let Size { rows, layers, .. } = region.size();
        let mut words =
            given.into_iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let is_square = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphabetic())
                && word.ends_with(|c: char| c.is_ascii_digit())
                && tilecount_formats::read::cell(word, region).is_ok()
        };
        Self { chess_rows: (layers == 1 && words.any(is_square)).then_some(rows) }
    }

    /// The sentence, with each word of the form `row,column` respelled.
    pub fn respell(self, sentence: &str) -> String {
        let words = sentence.split(' ').map(|word| {
            let cell = word.trim_end_matches([',', '.', ';', ':']);
            self.square(cell).map_or_else(|| word.into(), |square| square + &word[cell.len()..])
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// After the file z come aa, ab and so on.
    fn square(self, cell: &str) -> Option<String> {
        let (row, column) = cell.split_once(',')?;
        let rank = self.chess_rows?.checked_sub(row.parse().ok()?).filter(|&rank| rank > 0)?;
        let mut name = rank.to_string();
        let mut rest = Some(column.parse::<usize>().ok()?);
        while let Some(file) = rest {
            name.insert(0, char::from(b'a' + (file % 26) as u8));
            rest = (file / 26).checked_sub(1);
        }
        Some(name)
    }
}

#[cfg(test)]
mod tests {
    use tilecount_formats::read;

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
