//! Every way to take some cells out of a board, and which ways are alike.

use tilecount_bitboard::Cell;
use tilecount_puzzle::Puzzle;
use tilecount_search::{Control, Error, Result};

use super::MAX_POINTS;

/// A large torus has very many symmetries. Leaving some unused only repeats counts.
const SYMMETRY_WORK: usize = 1 << 26;

/// The sets of `size` cells, ascending, each with the place of the first that has the same count by
/// symmetry. Fails if there are more than `room`.
pub(super) fn all(
    puzzle: &Puzzle,
    size: usize,
    room: usize,
    control: &Control,
) -> Result<Vec<(Vec<Cell>, usize)>> {
    if puzzle.geometry().is_none() {
        return Err(Error::input("--holes needs a board of cells, and not a graph or a DLX file"));
    }
    let cells = puzzle.cell_count();
    if size > cells {
        return Ok(Vec::new());
    }
    let grow = |ways: usize, taken: usize| {
        Some(ways * (cells - taken) / (taken + 1)).filter(|&ways| ways <= room)
    };
    let ways = (0..size.min(cells - size)).try_fold(1, grow).filter(|&ways| ways <= room);
    let Some(ways) = ways else {
        return Err(Error::input(format!(
            "the ways to take {size} of {cells} cells are past the limit of {MAX_POINTS} points for \
             a sweep"
        )));
    };
    let _memory = control.reserve(ways as u64 * size as u64 * 64)?;
    let first = (0..size as u32).collect::<Vec<_>>();
    let sets: Vec<Vec<u32>> = std::iter::successors(Some(first), |set| next(set, cells)).collect();
    let mut alike: Vec<usize> = (0..sets.len()).collect();
    let affordable = (SYMMETRY_WORK / (puzzle.covers().len() + sets.len())).max(48);
    for symmetry in puzzle.symmetries().take(affordable) {
        control.check()?;
        for (set, like) in sets.iter().zip(&mut alike) {
            let mut image: Vec<u32> = set.iter().map(|&id| symmetry.cells[id as usize]).collect();
            image.sort_unstable();
            *like = (*like).min(sets.binary_search(&image).expect("every set is listed"));
        }
    }
    (0..sets.len()).for_each(|place| alike[place] = alike[alike[place]]);
    let located = |set: Vec<u32>| set.into_iter().map(|id| puzzle.cells()[id as usize]).collect();
    Ok(sets.into_iter().map(located).zip(alike).collect())
}

/// The set that follows `set` in dictionary order.
fn next(set: &[u32], cells: usize) -> Option<Vec<u32>> {
    let movable = (0..set.len()).rfind(|&at| set[at] as usize + set.len() - at < cells)?;
    Some(set[..movable].iter().copied().chain(set[movable] + 1..).take(set.len()).collect())
}
