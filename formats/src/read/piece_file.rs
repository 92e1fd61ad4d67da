//! Files of pieces: pictures with blank lines or titles between them, or lists of coordinates.

use std::collections::HashSet;

use super::coordinates;
use super::grid::{self, Alphabet, Grid, Layout};
use super::lines::{self, Line};
use super::pieces::{check_area, check_total, inline};
use super::words::refuse;
use tilecount_bitboard::{Cell, InputError, Shape};

/// The pieces in a decoded file, as they were drawn.
pub fn drawn_pieces(text: &str) -> Result<Vec<Shape>, InputError> {
    let lines = lines::split(text)?;
    let start = coordinates::start(&lines).filter(|&at| coordinates::opens_list(&lines[at..]));
    let shapes = match start {
        Some(start) => listed(&lines[start..])?,
        None => pictures(&lines)?,
    };
    if shapes.is_empty() {
        refuse!("there are no pieces here; draw each with # and put blank lines between them");
    }
    Ok(shapes)
}

fn listed(lines: &[Line]) -> Result<Vec<Shape>, InputError> {
    let lists = coordinates::bracketed(lines)?;
    lists.iter().map(|list| Shape::new(list.cells())).map(check_area).collect()
}

fn pictures(lines: &[Line]) -> Result<Vec<Shape>, InputError> {
    let alphabet = Alphabet::default();
    let has_hashes = lines.iter().any(|line| line.text.contains('#') && !line.is_title());
    let is_name = |line: &Line| line.is_title() || is_short_name(line.text, has_hashes);
    let is_row = |line: &Line| !line.is_void() && !is_name(line);
    // Otherwise pieces drawn in unknown letters would be passed over as names.
    let filled: Vec<&Line> = lines.iter().filter(|line| !line.is_void()).collect();
    for (index, name) in filled.iter().enumerate().filter(|(_, line)| is_name(line)) {
        let is_remark = name.is_comment() || name.text.trim().contains(' ');
        let is_heading = index == 0 && filled.len() > 1;
        if !is_remark && !is_heading && !filled.get(index + 1).is_some_and(|next| is_row(next)) {
            return Err(name.error("this names no picture; draw cells with # and gaps with ."));
        }
    }
    let is_inline = |block: &[Line]| block.iter().any(|line| line.text.contains('/'));
    let blocks = || lines.split(|line| !is_row(line)).filter(|block| !block.is_empty());
    // One piece can look spaced by chance, so the others have a say.
    let is_close = |block: &[Line]| {
        let is_wide = block.iter().any(|line| line.text.trim().chars().count() > 1);
        is_wide && Layout::of(block, alphabet, false) == Ok(Layout::CLOSE)
    };
    let has_close = blocks().any(|block| !is_inline(block) && is_close(block));
    let (mut shapes, mut total) = (Vec::new(), 0);
    for block in blocks() {
        let before = shapes.len();
        if is_inline(block) {
            for line in block {
                let fault = || line.error("this is not a picture such as ##./.##");
                let shape = inline(line.text.trim()).ok_or_else(fault)?;
                shapes.push(check_area(shape).map_err(|error| line.error(error))?);
            }
        } else {
            shapes.push(picture(block, has_close)?);
        }
        total += shapes[before..].iter().map(Shape::area).sum::<usize>();
        check_total(total)?;
    }
    Ok(shapes)
}

/// Whether `text` is a name such as `F`, `T4` or `P:`. `X` is one only where `#` draws the cells.
fn is_short_name(text: &str, has_hashes: bool) -> bool {
    let text = text.trim_matches(lines::is_separator).trim_end_matches(':');
    let mut chars = text.chars();
    let is_lettered = chars.next().is_some_and(char::is_alphabetic);
    let is_drawn = text.chars().all(|c| Alphabet::default().mark(c).is_some());
    is_lettered && chars.all(|c| c.is_ascii_digit()) && (has_hashes || !is_drawn)
}

fn picture(block: &[Line], is_file_close: bool) -> Result<Shape, InputError> {
    let alphabet = Alphabet::default();
    let layout = match Layout::of(block, alphabet, false) {
        Ok(Layout::Every(_)) | Err(_) if is_file_close => Layout::CLOSE,
        Ok(layout) => layout,
        Err(_) => Layout::of(block, alphabet, true).map_err(|error| block[0].error(error))?,
    };
    let grid = Grid::read(block, alphabet, layout)?;
    let cells = grid::cells(&grid.rows).take(tilecount_bitboard::limits::MAX_TILE_CELLS + 1);
    let shape = check_area(Shape::new(cells)).map_err(|error| block[0].error(error))?;
    if !is_connected(&shape) {
        return Err(block[0].error(
            "this could be several pieces (put blank lines between them) or one in several parts \
             (write it on one line, with / after each row)",
        ));
    }
    Ok(shape)
}

fn is_connected(shape: &Shape) -> bool {
    let mut unseen: HashSet<Cell> = shape.cells()[1..].iter().copied().collect();
    let mut pending = vec![shape.cells()[0]];
    while let Some(cell) = pending.pop() {
        pending.extend(cell.around().into_iter().filter(|next| unseen.remove(next)));
    }
    unseen.is_empty()
}
