//! Boards drawn with a mark for each position.

use tilecount_bitboard::{Cell, Grid, InputError, Region, Size, Surface};

use super::alphabet::{Alphabet, Mark};
use super::board_file::Style;
use super::lines::{Line, is_separator};
use super::sheet::{Layout, Sheet};
use super::words::{number, pair, refuse};
use super::{Input, Reading, grids, titles};

/// Reads `lines`, under any titles, in one of the three drawn forms or in whichever they have.
pub(super) fn read(mut lines: Vec<Line>, style: Style) -> Result<Reading, InputError> {
    titles::cut_comments(&mut lines, style.alphabet());
    let (head, body) = lines.split_at(first_row(&lines, style.alphabet())?);
    // A first line such as `6 10` is a title if it gives the size of what follows.
    let sized = body.split_first().and_then(|(first, rest)| {
        let (a, b) = pair(first.text).filter(|&(a, b)| a.max(b) > 1)?;
        let reading = untitled(rest, style).ok()?;
        let size = reading.region.size();
        [(a, b), (b, a)].contains(&(size.rows, size.columns)).then_some((first, reading))
    });
    let sizes = sized.as_ref().map(|&(line, _)| line);
    let mut reading = sized.map_or_else(|| untitled(body, style), |(_, reading)| Ok(reading))?;
    let skipped = head.iter().filter(|line| line.is_title()).chain(sizes);
    reading.notes.splice(..0, titles::skipped(skipped));
    Ok(reading)
}

/// Where a picture starts under its titles.
pub(super) fn first_row(lines: &[Line], alphabet: Alphabet) -> Result<usize, InputError> {
    let (head, body) = titles::split_titles(lines);
    if let (Some(above), Some(first)) = (head.last(), body.first())
        && above.is_comment()
        && first.text.trim() == "#"
        && alphabet.is_cell('#')
    {
        return Err(first.error(
            "this could be an empty comment or a cell; remove it, or put a blank line above it",
        ));
    }
    let first = match alphabet {
        // Rows in unknown letters look like titles, and reading them names the first such letter.
        Alphabet::Usual | Alphabet::Triangles if body.is_empty() => Some(0),
        Alphabet::Usual | Alphabet::Triangles => None,
        Alphabet::Any => head.iter().position(|line| line.is_title() && !line.is_heading()),
        Alphabet::Named(_) => {
            let has_cells = |line: &Line| line.text.contains(|c| alphabet.is_cell(c));
            let is_words = words_among(body, alphabet);
            head.iter().position(|line| has_cells(line) && !is_words(line))
        }
    };
    Ok(first.unwrap_or(head.len()))
}

/// Tells words from the `rows` of a picture in which any character may be a gap.
fn words_among<'a>(rows: &'a [Line], alphabet: Alphabet<'a>) -> impl Fn(&Line) -> bool + 'a {
    let is_letter = move |c: char| c.is_alphabetic() && !alphabet.is_cell(c);
    let mut plain = rows.iter().filter(|line| !line.is_title() && !line.is_void()).peekable();
    let width = plain.peek().map(|line| line.text.chars().count());
    let is_lettered = width.is_none() || plain.any(|line| line.text.contains(is_letter));
    move |line| {
        let is_like_a_row = is_lettered || width == Some(line.text.chars().count());
        line.is_title() && (line.text.trim().contains(' ') || !is_like_a_row)
    }
}

/// Refuses the lines that `--cell-chars` would make rows, although they part two boards.
fn check_all_are_rows(lines: &[Line], alphabet: Alphabet) -> Result<(), InputError> {
    let has_cells = |line: &&Line| line.text.contains(|c| alphabet.is_cell(c) && c != ' ');
    let has_digits = |line: &Line| line.text.contains(|c: char| c.is_ascii_digit());
    let is_drawn_in_digits = lines.iter().filter(has_cells).any(has_digits);
    let is_numbers = |line: &Line| {
        let mut words = line.text.split(is_separator).filter(|word| !word.is_empty());
        !is_drawn_in_digits
            && line.text.contains(|c| matches!(c, '1'..='9'))
            && words.all(|word| number(word).is_some())
    };
    let is_words = words_among(lines, alphabet);
    match lines.iter().find(|line| is_numbers(line) || is_words(line)) {
        Some(line) => Err(line.error(
            "this is no row of the picture, and a file holds one board; remove the line, or say \
             --input picture if it is a row",
        )),
        None => Ok(()),
    }
}

fn untitled(lines: &[Line], style: Style) -> Result<Reading, InputError> {
    let (alphabet, input) = (style.alphabet(), style.input);
    let mut lines = lines.to_vec();
    if input == Some(Input::Layers) {
        // Each layer may have a title.
        let all = lines.clone();
        let is_words = words_among(&all, alphabet);
        let is_title = |line: &Line| match alphabet {
            Alphabet::Named(_) => is_words(line),
            Alphabet::Any => line.is_heading(),
            _ => line.is_title(),
        };
        lines.iter_mut().filter(|line| is_title(line)).for_each(|line| line.text = "");
    }
    if alphabet.is_named() && matches!(input, None | Some(Input::Layers)) {
        check_all_are_rows(&lines, alphabet)?;
    }
    let layout = Layout::on(style.grid, &lines, alphabet, input)?;
    let sheet = Sheet::read(&lines, alphabet, layout)?;
    if input.is_none() {
        check_one_block(&sheet, layout)?;
    }
    let mut reading = Reading::of(region(&sheet, style)?);
    if layout != Layout::CLOSE && input != Some(Input::Spaced) {
        reading.notes.push("read as spaced: the separators are not gaps (see --input)".into());
    }
    match alphabet {
        Alphabet::Usual => reading.warnings.extend(check_sense(&reading.region, &sheet)?),
        _ if reading.region.area() > 0 => {}
        Alphabet::Named(_) => {
            refuse!("the picture has none of the characters that --cell-chars names")
        }
        _ => refuse!("the picture has no cells"),
    }
    Ok(reading)
}

/// Reads `lines` a character at a time, with the usual marks.
pub(super) fn plain(lines: &[Line]) -> Result<Region, InputError> {
    region(&Sheet::read(lines, Alphabet::Usual, Layout::CLOSE)?, Style::default())
}

/// The box of everything that is written on `sheet`, and where in it each line starts. In a solid,
/// blank lines part the layers.
pub(super) fn frame(sheet: &Sheet, is_solid: bool) -> Result<(Size, Vec<Cell>), InputError> {
    let Some((left, right)) = sheet.columns else { refuse!("there is no board here") };
    let (mut next, mut far) = (Cell::flat(0, -(left as i32)), Cell::flat(0, (right - left) as i32));
    let mut starts = Vec::with_capacity(sheet.lines.len());
    for &is_blank in &sheet.is_blank {
        starts.push(next);
        if !is_blank {
            (far.row, far.layer) = (far.row.max(next.row), next.layer);
            next.row += 1;
        } else if next.row > 0 && is_solid {
            (next.row, next.layer) = (0, next.layer + 1);
        } else if next.row > 0 {
            next.row += 1;
        }
    }
    Ok((Size::between(Cell::default(), far), starts))
}

/// The region in the box of everything that was written.
pub(super) fn region(sheet: &Sheet, style: Style) -> Result<Region, InputError> {
    let is_solid = style.input == Some(Input::Layers);
    let (size, starts) = frame(sheet, is_solid)?;
    let mut region = match style.grid {
        Grid::Square if is_solid => Region::empty(size, Surface::Space)?,
        grid if is_solid => refuse!("the {grid} grid is flat, so it has no layers"),
        grid => {
            let top = sheet.is_blank.iter().take_while(|&&is_blank| is_blank).count();
            let shift = starts[top] - Cell::flat(top as i32, 0);
            Region::on(sheet.lattice(grid, sheet.cells())?.moved(shift), size)?
        }
    };
    sheet.cells().for_each(|(at, c)| {
        let cell = starts[at.row as usize] + Cell::flat(0, at.column);
        region.insert(cell);
        if style.is_coloured {
            region.set_mark(cell, grids::colour(style.grid, c));
        }
    });
    Ok(region)
}

fn check_one_block(sheet: &Sheet, layout: Layout) -> Result<(), InputError> {
    // In a sheet that leaves its gaps empty, that is the only way to write a row of gaps.
    let leaves_gaps_empty = sheet.count(Mark::Gap) + sheet.count(Mark::Dot) == 0;
    let is_row_of_gaps = |line: &Line| {
        matches!(layout, Layout::Fields(by) if line.text.contains(by)) && leaves_gaps_empty
    };
    let end = sheet.is_blank.iter().rposition(|is_blank| !is_blank).unwrap_or(0);
    let mut inside =
        sheet.lines.iter().zip(&sheet.is_blank[..end]).skip_while(|(_, blank)| **blank);
    if let Some((line, _)) = inside.find(|(line, blank)| **blank && !is_row_of_gaps(line)) {
        let flat = if layout == Layout::CLOSE { "picture" } else { "spaced" };
        refuse!(
            "line {} is blank, so this could be the layers of a solid (--input layers) or a flat \
             region in several parts (--input {flat})",
            line.number
        );
    }
    Ok(())
}

/// Refuses a picture that is likely drawn the other way round, and warns of one that may be.
fn check_sense(region: &Region, sheet: &Sheet) -> Result<Option<String>, InputError> {
    /// No puzzle marks more holes than this.
    const FEW: usize = 16;
    // Dots between hexagons are no holes.
    let dots = if region.grid() == Grid::Square { sheet.count(Mark::Dot) } else { 0 };
    let cells = region.area();
    let Some(&drawn) = sheet.cell_chars.first() else {
        refuse!("the picture has no cells; name their characters, as in --cell-chars '.'");
    };
    let choice = || {
        let drawn: String = sheet.cell_chars.iter().flat_map(|&c| both_cases(c)).collect();
        format!("say --cell-chars '.' if the dots are the cells, or --cell-chars '{drawn}' if not")
    };
    let alone = || region.cells().filter(|&cell| region.neighbours(cell).next().is_none()).count();
    if 2 * cells < dots && 2 * alone() >= cells {
        refuse!("the picture looks inverted, with scattered marks among dots; {}", choice());
    }
    Ok(if let Some(other) = sheet.cell_chars.get(1) {
        Some(format!(
            "both {drawn} and {other} are read as cells; --cell-chars names them outright"
        ))
    } else if cells <= FEW && 4 * cells <= dots {
        Some(format!("the picture is mostly dots, which are read as gaps; {}", choice()))
    } else if is_frame(region, dots) {
        Some(format!("the picture is a frame round dots, which are read as gaps; {}", choice()))
    } else {
        None
    })
}

/// Whether `region` has the whole border of its box, and fewer cells inside than there are `dots`.
fn is_frame(region: &Region, dots: usize) -> bool {
    let Size { rows, columns, layers } = region.size();
    let border = 2 * (rows + columns) - 4;
    let is_on_border = |cell: &Cell| {
        [0, rows as i32 - 1].contains(&cell.row) || [0, columns as i32 - 1].contains(&cell.column)
    };
    layers == 1
        && dots > region.area().saturating_sub(border)
        && region.cells().filter(is_on_border).count() == border
}

fn both_cases(upper: char) -> impl Iterator<Item = char> {
    let lower = upper.to_ascii_lowercase();
    [upper].into_iter().chain((lower != upper).then_some(lower))
}
