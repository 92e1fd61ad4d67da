//! Pictures of pieces, with blank lines or titles between them. They may stand side by side, and
//! each may be drawn in its own letter.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use tilecount_bitboard::limits::{MAX_LISTED_CELLS, MAX_TILE_CELLS};
use tilecount_bitboard::{Cell, Grid, InputError};

use super::alphabet::{Alphabet, Mark};
use super::board_file::Style;
use super::lines::{Line, is_separator};
use super::piece_file::Drawn;
use super::piece_lines::Manner;
use super::pieces::{self, check_area, check_total, inline};
use super::sheet::{Layout, Sheet};
use super::words::{pair, quoted, refuse};
use super::{Input, grids, titles};

const SEVERAL: &str = "this could be several pieces (put blank lines between them) or one in several \
                       parts (write it on one line, with / after each row)";

pub(super) fn read(
    mut lines: Vec<Line>,
    style: Style,
    marks: &str,
) -> Result<Vec<Drawn>, InputError> {
    titles::cut_comments(&mut lines, style.alphabet());
    let (manner, blocks) = Manner::of(&lines, style, marks)?;
    let is_inline = |block: &[Line]| block.iter().any(|line| line.text.contains('/'));
    // One piece can look spaced by chance, so the others have a say.
    let is_close = |block: &[Line]| {
        let is_wide = block.iter().any(|line| line.text.trim().chars().count() > 1);
        is_wide && Layout::of(block, manner.alphabet, false) == Ok(Layout::CLOSE)
    };
    let has_close = blocks.iter().any(|&(_, block)| !is_inline(block) && is_close(block));
    let (mut drawn, mut total) = (Vec::new(), 0);
    for (above, block) in blocks {
        let mut found = if is_inline(block) {
            block.iter().map(|line| manner.inline(line)).collect::<Result<_, _>>()?
        } else {
            manner.pictures(block, has_close)?
        };
        above.into_iter().for_each(|line| name(&mut found, line));
        total += found.iter().map(|piece| piece.shape.area()).sum::<usize>();
        check_total(total)?;
        drawn.append(&mut found);
        if drawn.len() > MAX_LISTED_CELLS {
            refuse!("the file is past the limit of {MAX_LISTED_CELLS} pieces");
        }
    }
    // One letter for all of them is only a way of drawing.
    if manner.is_lettered && drawn.len() > 1 && drawn.iter().all(|p| p.title == drawn[0].title) {
        drawn.iter_mut().for_each(|piece| piece.title = None);
    }
    Ok(drawn)
}

/// `text` as the name of a piece, unless it is too long to be one.
pub(super) fn title(text: &str) -> Option<String> {
    const LONGEST: usize = 40;
    let text = text.trim_matches(is_separator).trim_end_matches(':').trim_end();
    let shown = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    (!text.is_empty() && text.chars().count() <= LONGEST).then(|| shown.collect())
}

/// Names one piece by `line`, or several by its words.
fn name(pieces: &mut [Drawn], line: &Line) {
    let words: Vec<&str> = match pieces.len() {
        1 => vec![line.text],
        count => line.text.split(is_separator).filter(|w| !w.is_empty()).take(count + 1).collect(),
    };
    if words.len() == pieces.len() && !line.is_remark() {
        for (piece, word) in pieces.iter_mut().zip(words) {
            piece.title = title(word).or(piece.title.take());
        }
    }
}

impl Manner<'_> {
    fn inline(&self, line: &Line) -> Result<Drawn, InputError> {
        let text = line.text.trim();
        let shape = match self.alphabet {
            Alphabet::Any if !self.is_lettered => {
                Some(pieces::single(text, self.style.grid, self.marks))
            }
            alphabet => inline(text, self.style.grid, alphabet, self.style.is_coloured),
        };
        let shape = shape.ok_or_else(|| line.error("this is not a picture such as ##./.##"))?;
        Ok(Drawn::of(shape.and_then(check_area).map_err(|error| line.error(error))?))
    }

    fn layout(&self, block: &[Line], is_file_close: bool) -> Result<Layout, InputError> {
        let Style { grid, input, .. } = self.style;
        // Spaces that separate leave gaps to be written out, or stand between digits.
        let is_spaced = block.iter().any(|line| line.text.contains(['.', '0', '1', '_', '-']));
        match Layout::on(grid, block, self.alphabet, input) {
            Ok(Layout::Every(_)) | Err(_) if is_file_close && input.is_none() => Ok(Layout::CLOSE),
            Err(_) if is_spaced => Layout::on(grid, block, self.alphabet, Some(Input::Spaced)),
            layout => layout,
        }
        .map_err(|error| block[0].error(error))
    }

    /// The pieces of one run of rows, from the left.
    fn pictures(&self, block: &[Line], is_file_close: bool) -> Result<Vec<Drawn>, InputError> {
        let is_size = |line: &&Line| {
            pair(line.text).is_some() && !line.text.contains(|c| self.alphabet.is_cell(c))
        };
        if let Some(line) = block.iter().find(is_size).filter(|_| self.alphabet.is_named()) {
            return Err(line.error("these numbers are no row of a piece; remove them"));
        }
        let sheet = Sheet::read(block, self.alphabet, self.layout(block, is_file_close)?)?;
        if sheet.count(Mark::Cell) > MAX_TILE_CELLS {
            let fault = format!("the picture is past the limit of {MAX_TILE_CELLS} cells");
            return Err(block[0].error(fault));
        }
        // Blank columns part the pieces. Between hexagons one such column is usual.
        let reach = if self.style.grid == Grid::Hexagonal { 2 } else { 1 };
        let mut columns = BTreeSet::new();
        sheet.written().for_each(|(cell, ..)| _ = columns.insert(cell.column));
        let is_start = |&&column: &&i32| columns.range(column - reach..column).next().is_none();
        let starts: Vec<i32> = columns.iter().filter(is_start).copied().collect();
        let mut parts = IndexMap::<_, Vec<(Cell, char)>>::new();
        for (cell, c) in sheet.cells() {
            let place = starts.partition_point(|&start| start <= cell.column);
            parts.entry((place, self.is_lettered.then_some(c))).or_default().push((cell, c));
        }
        if parts.is_empty() {
            return Err(block[0].error("the tile has no cells"));
        }
        let mut lone = parts.values().filter(|cells| cells.len() == 1);
        if let (Some(first), Some(_)) = (lone.next(), lone.next()) {
            let fault = if self.is_lettered {
                "this could be a word, or pieces of one cell; end a title with a colon, and put // \
                 before a comment"
            } else {
                SEVERAL
            };
            return Err(sheet.error_at(first[0].0, fault));
        }
        parts.sort_by(|a, _, b, _| a.0.cmp(&b.0));
        let piece = |((_, letter), cells): ((usize, Option<char>), Vec<_>)| {
            Ok(Drawn { title: letter.map(String::from), ..self.piece(&sheet, &cells)? })
        };
        parts.into_iter().map(piece).collect()
    }

    fn piece(&self, sheet: &Sheet, cells: &[(Cell, char)]) -> Result<Drawn, InputError> {
        let (grid, first) = (self.style.grid, cells[0].0);
        let is_known = |c| self.marks.contains(grids::colour(grid, c));
        // On a coloured board that has no `#`, a piece that is drawn with it may lie anywhere.
        let is_coloured =
            self.style.is_coloured && (is_known('#') || cells.iter().any(|c| c.1 != '#'));
        let is_letter = |c: char| !self.is_lettered || c.is_alphabetic();
        if let Some(&(cell, c)) =
            cells.iter().find(|&&(_, c)| is_coloured && !is_known(c) || !is_letter(c))
        {
            let what = if is_coloured { "a mark of the board" } else { "a letter" };
            return Err(sheet.error_at(cell, format!("{} is not {what}", quoted(&c.to_string()))));
        }
        let lattice = sheet.lattice(grid, cells.iter().copied())?;
        let shape = pieces::drawn(lattice, cells.iter().copied(), is_coloured);
        let shape = check_area(shape).map_err(|error| sheet.error_at(first, error))?;
        if !shape.is_connected() {
            return Err(sheet.error_at(first, SEVERAL));
        }
        Ok(Drawn::of(shape))
    }
}
