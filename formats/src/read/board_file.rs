//! Recognises the form of a board file.

use super::grid::{Alphabet, Grid, Layout};
use super::lines::{self, Line};
use super::words::{pair, refuse};
use super::{BoardOptions, Input, Reading, coordinates, decode, pbm, vax};
use tilecount_bitboard::InputError;

/// The board in a file with these contents. [`BoardOptions::remove`] is not applied.
pub fn board_from_bytes(bytes: &[u8], options: &BoardOptions) -> Result<Reading, InputError> {
    let alphabet = Alphabet(options.cell_chars.as_deref());
    let undrawn = |reading: Reading| match alphabet.0 {
        Some(_) => refuse!("--cell-chars is for pictures, and this is another form (see --input)"),
        None => Ok(reading),
    };
    let is_pbm = |bytes| options.input.map_or_else(|| pbm::has_magic(bytes), |i| i == Input::Pbm);
    if matches!(bytes, [b'P', b'2'..=b'6', ..]) && is_pbm(bytes) {
        return pbm::read(bytes).map(Reading::of).and_then(undrawn);
    }
    let text = decode(bytes)?;
    let lines = lines::split(&text)?;
    if is_pbm(text.as_bytes()) {
        return pbm::read(text.as_bytes()).map(Reading::of).and_then(undrawn);
    }
    let input = match options.input {
        None if alphabet.0.is_none() => undrawn_form(&lines)?,
        input => input,
    };
    match input {
        Some(Input::Vax) => vax::read(&lines).map(Reading::of).and_then(undrawn),
        Some(Input::Coordinates) => coordinates::read(&lines).and_then(undrawn),
        _ => titled_picture(&lines, alphabet, input),
    }
}

/// The form of `lines`, unless they are a picture of some kind.
fn undrawn_form(lines: &[Line]) -> Result<Option<Input>, InputError> {
    if vax::is_evident(lines) {
        return Ok(Some(Input::Vax));
    }
    let Some(start) = coordinates::start(lines) else { return Ok(None) };
    let (head, body) = lines.split_at(start);
    if coordinates::opens_list(body) || head.iter().any(coordinates::is_header) && !is_drawn(body) {
        return Ok(Some(Input::Coordinates));
    }
    let filled = || body.iter().filter(|line| !line.is_void() && !line.is_comment());
    // What a list takes for comments may be the rows of a picture.
    let has_rows =
        lines.iter().any(|line| line.is_comment() && line.text.trim() != "#" && is_drawn(&[*line]));
    let is_list = filled().take(2).all(coordinates::is_tuple);
    if !is_list || has_rows && filled().count() < 2 {
        return Ok(None);
    }
    let has_sign = filled().any(|line| line.text.contains("-1"));
    if has_sign || !is_drawn(body) || head.iter().any(coordinates::is_header) {
        return Ok(Some(Input::Coordinates));
    }
    // A repeated line speaks for a picture, but a line of zeros is far likelier the origin.
    let is_origin = |line: &Line| line.text.chars().all(|c| c == '0' || lines::is_separator(c));
    let but = match coordinates::read(lines) {
        Ok(_) => String::new(),
        Err(fault) if filled().any(is_origin) => format!("; as a list it has a fault at {fault}"),
        Err(_) => return Ok(None),
    };
    let is_spaced = Layout::of(body, Alphabet::default(), false) != Ok(Layout::CLOSE);
    refuse!(
        "these numbers could be a list of cells (--input coordinates) or a picture in 0 and 1 \
         (--input {}){but}",
        if is_spaced { "spaced" } else { "picture" }
    )
}

/// Whether `lines` have nothing but the usual marks.
fn is_drawn(lines: &[Line]) -> bool {
    let alphabet = Alphabet::default();
    let layout = Layout::of(lines, alphabet, false).unwrap_or(Layout::CLOSE);
    Grid::read(lines, alphabet, layout).is_ok()
}

fn titled_picture(
    lines: &[Line],
    alphabet: Alphabet,
    input: Option<Input>,
) -> Result<Reading, InputError> {
    let (head, body) = split_picture(lines, alphabet)?;
    let mut titles: Vec<Line> = head.iter().copied().filter(Line::is_title).collect();
    let read = |lines| super::picture::read(lines, alphabet, input);
    // A first line such as `6 10` is a title if it gives the size of what follows.
    let sized = body.split_first().and_then(|(first, rest)| {
        let (a, b) = pair(first.text).filter(|&(a, b)| a.max(b) > 1)?;
        let reading = read(rest).ok()?;
        let size = reading.region.size();
        [(a, b), (b, a)].contains(&(size.rows, size.columns)).then_some((*first, reading))
    });
    titles.extend(sized.as_ref().map(|(line, _)| line));
    let mut reading = sized.map_or_else(|| read(body), |(_, reading)| Ok(reading))?;
    const MOST_NOTED: usize = 3;
    reading.notes.splice(..0, titles.iter().rev().take(MOST_NOTED).rev().map(Line::skipped));
    Ok(reading)
}

/// Parts a picture from the titles above it.
fn split_picture<'a, 'b>(
    lines: &'a [Line<'b>],
    alphabet: Alphabet,
) -> Result<(&'a [Line<'b>], &'a [Line<'b>]), InputError> {
    let (head, body) = lines::split_titles(lines);
    let last_title = head.iter().rfind(|line| line.is_title());
    if let (Some(above), Some(first)) = (head.last(), body.first())
        && above.is_comment()
        && first.text.trim() == "#"
        && alphabet.is_cell('#')
    {
        return Err(first.error(
            "this could be an empty comment or a cell; remove it, or put a blank line above it",
        ));
    }
    if alphabet.0.is_none() {
        return match last_title {
            // Rows in unknown letters look like titles, and this names the first such letter.
            Some(_) if body.is_empty() => Ok((body, lines)),
            _ => Ok((head, body)),
        };
    }
    // Any character may now be a gap, so rows can look like words.
    let is_letter = |c: char| c.is_alphabetic() && !alphabet.is_cell(c);
    let is_lettered = body.is_empty() || body.iter().any(|line| line.text.contains(is_letter));
    let has_cells = |line: &&Line| line.text.contains(|c| alphabet.is_cell(c));
    let is_prose = |line: &Line| line.is_title() && line.text.trim().contains(' ');
    let is_row = |line: &Line| {
        let is_like = |row: &Line| row.text.chars().count() == line.text.chars().count();
        !line.is_title() || !is_prose(line) && (is_lettered || body.first().is_some_and(is_like))
    };
    let first_row = head.iter().position(|line| has_cells(&line) && is_row(line));
    Ok(lines.split_at(first_row.unwrap_or(head.len())))
}
