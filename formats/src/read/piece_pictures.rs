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
use super::pieces::{self, check_area, check_total, inline};
use super::sheet::{Layout, Sheet};
use super::words::{pair, quoted, refuse};
use super::{Input, grids, titles};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Void,
    Title,
    Row,
}

/// How the pieces of one file are drawn.
#[derive(Clone, Copy)]
struct Manner<'a> {
    style: Style<'a>,
    alphabet: Alphabet<'a>,
    /// The marks of a coloured board.
    marks: &'a str,
    /// Whether each piece is drawn in a letter of its own.
    is_lettered: bool,
}

pub(super) fn read(
    mut lines: Vec<Line>,
    style: Style,
    marks: &str,
) -> Result<Vec<Drawn>, InputError> {
    let mut manner = Manner { style, alphabet: style.alphabet(), marks, is_lettered: false };
    titles::cut_comments(&mut lines, manner.alphabet);
    let mut roles = manner.roles(&lines)?;
    if manner.alphabet == Alphabet::Usual && is_lettered(&lines, &roles) {
        manner = Manner { alphabet: Alphabet::Any, is_lettered: true, ..manner };
        roles = manner.roles(&lines)?;
    }
    if let Some(line) = stray_title(&lines, &roles) {
        return Err(line.error("this names no picture; draw cells with # and gaps with ."));
    }
    let blocks = blocks(&lines, &roles);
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

/// Each run of rows, with its title. The file's first line is one only with no blank line below.
fn blocks<'a, 'b>(
    lines: &'a [Line<'b>],
    roles: &[Role],
) -> Vec<(Option<&'a Line<'b>>, &'a [Line<'b>])> {
    let (mut blocks, mut start, mut above) = (Vec::new(), 0, None);
    for run in roles.chunk_by(|a, b| a == b) {
        let end = start + run.len();
        match run[0] {
            Role::Row => blocks.push((above.take(), &lines[start..end])),
            Role::Title => above = Some(&lines[end - 1]),
            Role::Void if blocks.is_empty() => {
                above = above.filter(|line| are_short_names(line.text))
            }
            Role::Void => {}
        }
        start = end;
    }
    blocks
}

/// A word with no picture under it, which may be a piece in unknown letters.
fn stray_title<'a, 'b>(lines: &'a [Line<'b>], roles: &[Role]) -> Option<&'a Line<'b>> {
    let filled: Vec<usize> = (0..lines.len()).filter(|&at| roles[at] != Role::Void).collect();
    let is_stray = |&(place, &at): &(usize, &usize)| {
        let next = filled.get(place + 1).map(|&next| roles[next]);
        let is_remark =
            lines[at].is_comment() || lines[at].is_title() && lines[at].text.trim().contains(' ');
        let is_heading = place == 0 && next.is_some() && lines[at].is_title();
        roles[at] == Role::Title && !is_remark && !is_heading && next != Some(Role::Row)
    };
    filled.iter().enumerate().find(is_stray).map(|(_, &at)| &lines[at])
}

/// Whether pieces are drawn in letters: as `roles` have it, no row has a mark such as `#`, and there
/// are other letters than `X` and `O` that are no titles of pictures.
fn is_lettered(lines: &[Line], roles: &[Role]) -> bool {
    let rows = || lines.iter().zip(roles).filter(|(_, role)| **role == Role::Row);
    let is_sign = |c: char| Alphabet::Usual.is_cell(c) && !c.is_alphabetic();
    let is_other_letter = |c: char| c.is_alphabetic() && !Alphabet::Usual.is_cell(c);
    let is_truths =
        |line: &Line| ["TRUE", "FALSE"].iter().any(|w| line.text.to_uppercase().contains(w));
    !rows().any(|(line, _)| line.text.contains(is_sign) || is_truths(line))
        && (rows().any(|(line, _)| line.text.contains(is_other_letter))
            || rows().next().is_none()
            || stray_title(lines, roles).is_some())
}

/// Whether the first word of `line` is a row in one letter, such as `FF`, `.F`, or `F` above `F`.
fn starts_with_lettered_row(line: &Line, below: Option<&Line>) -> bool {
    let word = line.text.split_whitespace().next().unwrap_or_default();
    let mut marks = word.chars().filter(|&c| Alphabet::Any.is_cell(c));
    let letter = marks.next().filter(|c| c.is_alphabetic());
    let is_repeated = below.is_some_and(|below| below.text.trim() == word);
    (word.chars().nth(1).is_some() || is_repeated)
        && letter.is_some()
        && marks.all(|c| Some(c) == letter)
}

/// Whether `text` is one or more names such as `F`, `T4` or `P:`.
fn are_short_names(text: &str) -> bool {
    text.split(is_separator).filter(|word| !word.is_empty()).all(|word| {
        let mut chars = word.trim_end_matches(':').chars();
        chars.next().is_some_and(char::is_alphabetic) && chars.all(|c| c.is_ascii_digit())
    })
}

impl Manner<'_> {
    fn roles(&self, lines: &[Line]) -> Result<Vec<Role>, InputError> {
        let has_capitals = lines.iter().any(|line| {
            line.text.contains(char::is_uppercase) && !line.text.contains(char::is_lowercase)
        });
        let is_drawn = |line: &Line| line.text.chars().all(|c| self.draws(c));
        let letters =
            |line: &Line| line.text.contains(|c: char| c.is_alphabetic() && self.draws(c));
        let has_signs = |line: &Line| {
            is_drawn(line) && !letters(line) && line.text.contains(|c| self.alphabet.is_cell(c))
        };
        let is_drawn_in_letters =
            lines.iter().any(|line| is_drawn(line) && letters(line) && !are_short_names(line.text));
        let is_title = titles::title_test(lines);
        let role = |(at, line): (usize, &Line)| {
            let is_title = if line.is_void() {
                return Ok(Role::Void);
            } else if self.is_lettered {
                let is_small = has_capitals
                    && !line.starts_in_capitals()
                    && line.text.contains(char::is_lowercase);
                let is_numbered =
                    are_short_names(line.text) && line.text.contains(char::is_numeric);
                line.is_heading() || line.is_title() && is_small || is_numbered
            } else if !is_drawn(line) {
                is_title(line) && !starts_with_lettered_row(line, lines.get(at + 1))
                    || are_short_names(line.text)
            } else if are_short_names(line.text) && self.alphabet == Alphabet::Usual {
                // `X` is a name only above a picture in other marks.
                let mut below = lines[at + 1..].iter().skip_while(|line| line.is_void());
                let is_name = below.next().is_some_and(has_signs);
                let ends_picture = at > 0 && is_drawn(&lines[at - 1]) && letters(&lines[at - 1]);
                if is_name && !ends_picture && is_drawn_in_letters {
                    return Err(line.error("this could be a name or a cell; write X: or #"));
                }
                is_name && !ends_picture
            } else {
                false
            };
            Ok(if is_title { Role::Title } else { Role::Row })
        };
        lines.iter().enumerate().map(role).collect()
    }

    /// Whether `c` is no surprise in a row.
    fn draws(&self, c: char) -> bool {
        let is_cell = match self.alphabet {
            Alphabet::Any if !self.is_lettered => self.marks.contains(c) || c == '#',
            alphabet => alphabet.is_cell(c),
        };
        is_cell || is_separator(c) || "/.·_-0□".contains(c)
    }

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
        let mut parts: IndexMap<(usize, Option<char>), Vec<(Cell, char)>> = IndexMap::new();
        for (cell, c) in sheet.cells() {
            let place = starts.partition_point(|&start| start <= cell.column);
            parts.entry((place, self.is_lettered.then_some(c))).or_default().push((cell, c));
        }
        if parts.is_empty() {
            return Err(block[0].error("the tile has no cells"));
        }
        let mut lone = parts.values().filter(|cells| self.is_lettered && cells.len() == 1);
        if let (Some(first), Some(_)) = (lone.next(), lone.next()) {
            let fault = "this could be a word, or pieces of one cell; end a title with a colon, and \
                         put // before a comment";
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
            return Err(sheet.error_at(
                first,
                "this could be several pieces (put blank lines between them) or one in several \
                 parts (write it on one line, with / after each row)",
            ));
        }
        Ok(Drawn::of(shape))
    }
}
