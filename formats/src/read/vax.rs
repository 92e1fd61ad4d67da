//! VAX files: pictures whose letters may forbid a direction, which becomes a wall.

use super::board_file::Style;
use super::lines::{Line, indentation};
use super::sheet::{Layout, Sheet};
use super::words::{pair, quoted, refuse};
use super::{Reading, picture};
use tilecount_bitboard::{Cell, InputError, Region, Size, Surface};

const LETTERS: [char; 8] = ['X', 'A', 'V', '<', '>', 'x', 'a', 'v'];

/// The step that a letter forbids.
fn barred(letter: char) -> Option<Cell> {
    match letter.to_ascii_uppercase() {
        'A' => Some(Cell::flat(-1, 0)),
        'V' => Some(Cell::flat(1, 0)),
        '<' => Some(Cell::flat(0, -1)),
        '>' => Some(Cell::flat(0, 1)),
        _ => None,
    }
}

fn is_gap(c: char) -> bool {
    c == '.' || c.is_whitespace() && c != '\t'
}

/// The line of upper bounds, if there is one, and the lines of the picture.
fn parts<'a>(lines: &[Line<'a>]) -> (Option<Line<'a>>, Vec<Line<'a>>) {
    let lines = lines.iter().copied().filter(|line| !line.is_comment());
    let mut lines = lines.skip_while(|line| line.is_blank() || line.is_title()).peekable();
    let bounds = lines.next_if(|line| pair(line.text).is_some());
    (bounds, lines.skip_while(Line::is_blank).collect())
}

/// Whether `lines` can be nothing else, whatever the file is called.
pub(super) fn is_evident(lines: &[Line]) -> bool {
    let (Some(_), rows) = parts(lines) else { return false };
    let texts = || rows.iter().map(|row| row.text.trim());
    // `X X X` is likelier a spaced picture.
    let is_close = |text: &str| text.split(is_gap).any(|run| run.len() > 1);
    texts().flat_map(str::chars).all(|c| LETTERS.contains(&c) || is_gap(c))
        && texts().any(|text| is_close(text) || text.chars().any(|c| barred(c).is_some()))
}

fn check_bounds(bounds: Option<Line>, size: Size) -> Result<(), InputError> {
    if let Some(line) = bounds
        && pair(line.text).is_some_and(|(rows, columns)| size.rows > rows || size.columns > columns)
    {
        return Err(line.error(format_args!("the picture is {size}, which is past these bounds")));
    }
    Ok(())
}

/// Reads the letters as the triangles that they stand for.
pub(super) fn triangles(lines: &[Line], style: Style) -> Result<Reading, InputError> {
    let (bounds, rows) = parts(lines);
    let region = picture::region(&Sheet::read(&rows, style.alphabet(), Layout::CLOSE)?, style)?;
    if region.area() == 0 {
        refuse!("there is no board here");
    }
    check_bounds(bounds, region.size())?;
    Ok(Reading::of(region))
}

/// Reads the letters as squares with walls.
pub(super) fn read(lines: &[Line]) -> Result<Region, InputError> {
    let (bounds, mut rows) = parts(lines);
    let indent = indentation(&rows);
    rows.truncate(rows.iter().rposition(|row| !row.is_blank()).map_or(0, |last| last + 1));
    let texts =
        || rows.iter().map(|row| row.text.strip_prefix(indent).unwrap_or_default().trim_end());
    let size = Size::flat(rows.len(), texts().map(|text| text.chars().count()).max().unwrap_or(0));
    let mut region = Region::empty(size, Surface::Plane)?;
    for ((text, line), row) in texts().zip(&rows).zip(0..) {
        for ((at, c), column) in text.char_indices().zip(0..).filter(|&((_, c), _)| !is_gap(c)) {
            if !LETTERS.contains(&c) {
                let found = quoted(&c.to_string());
                return Err(
                    line.error_at(&text[at..], format!("{found} is none of X A V < > or space"))
                );
            }
            region.insert(Cell::flat(row, column));
        }
    }
    if region.area() == 0 {
        refuse!("there is no board here");
    }
    check_bounds(bounds, size)?;
    for (text, row) in texts().zip(0..) {
        for (step, column) in text.chars().map(barred).zip(0..) {
            let cell = Cell::flat(row, column);
            step.into_iter().for_each(|step| region.add_wall(cell, cell + step));
        }
    }
    Ok(region)
}
