//! Recognises the form of a board file.

use tilecount_bitboard::limits::MAX_FILE_BYTES;
use tilecount_bitboard::{Grid, InputError};

use super::alphabet::Alphabet;
use super::brackets::{self, Lists};
use super::file::check_length;
use super::lines::{self, Line};
use super::options::{BoardOptions, Input, TileOptions};
use super::sheet::{Layout, Sheet};
use super::words::refuse;
use super::{
    Reading, Source, coordinates, decode, grids, labels, open_board, pbm, picture, titles, vax,
};

/// What is known of a file before it is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Style<'a> {
    pub grid: Grid,
    pub input: Option<Input>,
    pub cell_chars: Option<&'a str>,
    pub is_coloured: bool,
}

impl<'a> Style<'a> {
    pub fn alphabet(self) -> Alphabet<'a> {
        Alphabet::of(self.cell_chars, self.grid, self.is_coloured)
    }

    /// Refuses the options that only a picture can follow.
    pub fn check_undrawn(self) -> Result<(), InputError> {
        let flag = match self {
            Self { cell_chars: Some(_), .. } => "--cell-chars",
            Self { is_coloured: true, .. } => "--coloured",
            _ => return Ok(()),
        };
        refuse!("{flag} is for pictures, and this is another form (see --input)")
    }
}

/// The board in a file with these contents, before [`super::shape_board`].
pub fn board_from_bytes(bytes: &[u8], options: &BoardOptions) -> Result<Reading, InputError> {
    open_board(Source::Text(bytes), options, &TileOptions::default())
}

/// Reads a board on the grid of `style`, or on another of `grids` if the picture shows that.
/// If `is_shared`, the options are also for a file of pieces.
pub(super) fn read(
    bytes: &[u8],
    mut style: Style,
    grids: &[Grid],
    is_shared: bool,
) -> Result<Reading, InputError> {
    check_length(bytes.len(), MAX_FILE_BYTES)?;
    if let Some(form) = style.input.filter(|form| form.is_cover()) {
        refuse!("this needs a board with cells on a grid, which the form {form} does not have");
    }
    let undrawn = move |reading: Reading| {
        style.check_undrawn()?;
        Ok(Reading { region: grids::onto(style.grid, reading.region)?, ..reading })
    };
    let is_pbm = |bytes| style.input.map_or_else(|| pbm::has_magic(bytes), |i| i == Input::Pbm);
    if matches!(bytes, [b'P', b'2'..=b'6', ..]) && is_pbm(bytes) {
        return pbm::read(bytes).map(Reading::of).and_then(undrawn);
    }
    let text = decode(bytes)?;
    let lines = lines::split(&text)?;
    if is_pbm(text.as_bytes()) {
        return pbm::read(text.as_bytes()).map(Reading::of).and_then(undrawn);
    }
    let start = coordinates::start(&lines);
    let (head, body) = lines.split_at(start.unwrap_or(lines.len()));
    let is_bracketed = start.is_some() && coordinates::opens_list(body);
    let is_listed = matches!(style.input, Some(Input::Matrix | Input::Coordinates));
    if is_shared && is_listed && !is_bracketed && !body.first().is_some_and(coordinates::is_tuple) {
        style.input = None;
    }
    if is_bracketed && let Some(rows) = brackets::strings(body) {
        return picture::read(rows, Style { input: Some(Input::Picture), ..style });
    }
    let input = match style.input {
        None if is_bracketed && style.cell_chars.is_none() => {
            return listed(head, body, None).and_then(undrawn);
        }
        None if style.cell_chars.is_none() && !style.is_coloured => {
            undrawn_form(&lines, head, body)?
        }
        input => input,
    };
    match input {
        Some(Input::Vax) if style.grid == Grid::Triangular => vax::triangles(&lines, style),
        Some(Input::Vax) if style.grid == Grid::Hexagonal => {
            refuse!("a VAX file holds no hexagons")
        }
        Some(Input::Vax) => vax::read(&lines).map(Reading::of).and_then(undrawn),
        Some(Input::Matrix | Input::Coordinates) if is_bracketed => {
            listed(head, body, input).and_then(undrawn)
        }
        Some(Input::Matrix) => {
            refuse!("a matrix is in brackets; for bare rows, use --input spaced")
        }
        Some(Input::Coordinates) if body.is_empty() => refuse!("there are no coordinates here"),
        Some(Input::Coordinates) => coordinates::read(head, body).and_then(undrawn),
        Some(Input::Labels) => labels::read(&lines).and_then(undrawn),
        _ => {
            let is_open = style.grid == Grid::Square && grids.contains(&Grid::Triangular);
            if is_open && style.alphabet() == Alphabet::Usual && has_triangles_only(&lines) {
                style.grid = Grid::Triangular;
            }
            picture::read(lines, style)
        }
    }
}

fn listed(head: &[Line], body: &[Line], input: Option<Input>) -> Result<Reading, InputError> {
    let mut reading = Lists::read(body)?.board(input)?;
    reading.notes.splice(..0, titles::skipped(head.iter().filter(|line| line.is_title())));
    Ok(reading)
}

fn has_triangles_only(lines: &[Line]) -> bool {
    let (_, rows) = titles::split_titles(lines);
    let first_words = || rows.iter().flat_map(|row| row.text.split(['#', '/', '%']).next());
    let is_drawn = |c| Alphabet::Triangles.mark(c).is_some() || lines::is_separator(c);
    first_words().all(|text| text.chars().all(is_drawn))
        && first_words().any(|text| text.contains(|c| Alphabet::Triangles.is_cell(c)))
}

/// The form of `lines`, unless they are a picture of some kind. A list would start at `body`.
fn undrawn_form(lines: &[Line], head: &[Line], body: &[Line]) -> Result<Option<Input>, InputError> {
    if vax::is_evident(lines) {
        return Ok(Some(Input::Vax));
    }
    let has_header = head.iter().any(coordinates::is_header);
    if has_header && !body.is_empty() && !is_drawn(body) {
        return Ok(Some(Input::Coordinates));
    }
    let filled = || body.iter().filter(|line| !line.is_void() && !line.is_comment());
    // What a list takes for comments may be the rows of a picture.
    let has_rows =
        lines.iter().any(|line| line.is_comment() && line.text.trim() != "#" && is_drawn(&[*line]));
    let is_list = !body.is_empty() && filled().take(2).all(coordinates::is_tuple);
    if labels::is_evident(lines) {
        if !is_list {
            return Ok(Some(Input::Labels));
        } else if head.iter().any(|line| line.is_title() && !line.is_comment()) {
            refuse!(
                "this could be a table of labels (--input labels) or a list of cells under a title \
                 (--input coordinates)"
            );
        }
    }
    if !is_list || has_rows && filled().count() < 2 {
        return Ok(None);
    }
    let has_sign = filled().any(|line| line.text.contains("-1"));
    if has_sign || !is_drawn(body) || has_header {
        return Ok(Some(Input::Coordinates));
    }
    // A repeated line speaks for a picture, but a line of zeros is far likelier the origin.
    let is_origin = |line: &Line| line.text.chars().all(|c| c == '0' || lines::is_separator(c));
    let but = match coordinates::read(&[], body) {
        Ok(_) => String::new(),
        Err(fault) if filled().any(is_origin) => format!("; as a list it has a fault at {fault}"),
        Err(_) => return Ok(None),
    };
    let is_spaced = Layout::of(body, Alphabet::Usual, false) != Ok(Layout::CLOSE);
    refuse!(
        "these numbers could be a list of cells (--input coordinates) or a picture in 0 and 1 \
         (--input {}){but}",
        if is_spaced { "spaced" } else { "picture" }
    )
}

/// Whether `lines` have nothing but the usual marks, and perhaps comments after them.
fn is_drawn(lines: &[Line]) -> bool {
    let mut lines = lines.to_vec();
    titles::cut_comments(&mut lines, Alphabet::Usual);
    let layout = Layout::of(&lines, Alphabet::Usual, false).unwrap_or(Layout::CLOSE);
    Sheet::read(&lines, Alphabet::Usual, layout).is_ok()
}
