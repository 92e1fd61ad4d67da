//! Boards drawn with a mark for each position.

use super::grid::{self, Alphabet, Grid, Layout, Mark};
use super::lines::Line;
use super::words::refuse;
use super::{Input, Reading};
use tilecount_bitboard::{Cell, InputError, Region, Size, Surface};

/// Reads `lines`, which have no title, in one of the three drawn forms or in whichever they have.
pub(super) fn read(
    lines: &[Line],
    alphabet: Alphabet,
    input: Option<Input>,
) -> Result<Reading, InputError> {
    let is_solid = input == Some(Input::Layers);
    let mut lines = lines.to_vec();
    if is_solid && alphabet.0.is_none() {
        // Each layer may have a title.
        lines.iter_mut().filter(|line| line.is_title()).for_each(|line| line.text = "");
    }
    let layout = match input {
        Some(Input::Picture) => Layout::CLOSE,
        _ => Layout::of(&lines, alphabet, input == Some(Input::Spaced))?,
    };
    let grid = Grid::read(&lines, alphabet, layout)?;
    if input.is_none() {
        check_one_block(&lines, &grid, layout)?;
    }
    let mut reading = Reading::of(region(&grid, is_solid)?);
    if layout != Layout::CLOSE && input != Some(Input::Spaced) {
        reading.notes.push("read as spaced: the separators are not gaps (see --input)".into());
    }
    match alphabet.0 {
        None => reading.warnings.extend(check_sense(&reading.region, &grid)?),
        Some(_) if reading.region.area() == 0 => {
            refuse!("the picture has none of the characters that --cell-chars names")
        }
        Some(_) => {}
    }
    Ok(reading)
}

/// Reads `lines` a character at a time, with the usual marks.
pub(super) fn plain(lines: &[Line]) -> Result<Region, InputError> {
    region(&Grid::read(lines, Alphabet::default(), Layout::CLOSE)?, false)
}

/// The region in the box of everything that was written.
fn region(grid: &Grid, is_solid: bool) -> Result<Region, InputError> {
    let is_written = |&mark: &Mark| mark != Mark::Blank;
    let rows = &grid.rows;
    let left = rows.iter().filter_map(|row| row.iter().position(is_written)).min();
    let right = rows.iter().filter_map(|row| row.iter().rposition(is_written)).max();
    let (Some(left), Some(right)) = (left, right) else { refuse!("there is no board here") };
    let layers: Vec<&[Vec<Mark>]> = if is_solid {
        rows.split(|row| grid::is_blank(row)).filter(|layer| !layer.is_empty()).collect()
    } else {
        let top = rows.iter().take_while(|row| grid::is_blank(row)).count();
        let below = rows.iter().rev().take_while(|row| grid::is_blank(row)).count();
        vec![&rows[top..rows.len() - below]]
    };
    let rows = layers.iter().map(|layer| layer.len()).max().unwrap_or(0);
    let size = Size { rows, columns: right + 1 - left, layers: layers.len() };
    let mut region = Region::empty(size, if is_solid { Surface::Space } else { Surface::Plane })?;
    for (rows, layer) in layers.into_iter().zip(0..) {
        for Cell { row, column, .. } in grid::cells(rows) {
            region.insert(Cell { layer, row, column: column - left as i32 });
        }
    }
    Ok(region)
}

fn check_one_block(lines: &[Line], grid: &Grid, layout: Layout) -> Result<(), InputError> {
    // In a sheet that leaves its gaps empty, that is the only way to write a row of gaps.
    let leaves_gaps_empty = grid.count(Mark::Gap) + grid.count(Mark::Dot) == 0;
    let is_row_of_gaps = |line: &Line| {
        matches!(layout, Layout::Fields(by) if line.text.contains(by)) && leaves_gaps_empty
    };
    let end = grid.rows.iter().rposition(|row| !grid::is_blank(row)).unwrap_or(0);
    let mut inside = lines.iter().zip(&grid.rows[..end]).skip_while(|(_, row)| grid::is_blank(row));
    if let Some((line, _)) = inside.find(|(line, row)| grid::is_blank(row) && !is_row_of_gaps(line))
    {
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
fn check_sense(region: &Region, grid: &Grid) -> Result<Option<String>, InputError> {
    /// No puzzle marks more holes than this.
    const FEW: usize = 16;
    let (cells, dots) = (region.area(), grid.count(Mark::Dot));
    let Some(&drawn) = grid.cell_chars.first() else {
        refuse!("the picture has no cells; name their characters, as in --cell-chars '.'");
    };
    let choice = || {
        let drawn: String = grid.cell_chars.iter().flat_map(|&c| both_cases(c)).collect();
        format!("say --cell-chars '.' if the dots are the cells, or --cell-chars '{drawn}' if not")
    };
    let alone = || region.cells().filter(|&cell| region.neighbours(cell).next().is_none()).count();
    if 2 * cells < dots && 2 * alone() >= cells {
        refuse!("the picture looks inverted, with scattered marks among dots; {}", choice());
    }
    Ok(if let Some(other) = grid.cell_chars.get(1) {
        Some(format!(
            "both {drawn} and {other} are read as cells; --cell-chars names them outright"
        ))
    } else if cells <= FEW && 4 * cells <= dots {
        Some(format!("the picture is mostly dots, which are read as gaps; {}", choice()))
    } else {
        None
    })
}

fn both_cases(upper: char) -> impl Iterator<Item = char> {
    let lower = upper.to_ascii_lowercase();
    [upper].into_iter().chain((lower != upper).then_some(lower))
}
