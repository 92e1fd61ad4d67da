//! George's nested dissection: cut the region along a line, eliminate both sides, then the line.
//!
//! Each line gives one dense matrix, a *front*, so an n×n board costs about n³ products a prime,
//! against n⁴ for a band and n⁶ for the whole matrix.

use tilecount_bitboard::Cell;

use crate::problem::{CellId, PlacementId};
use crate::{Control, Lists, Result};

/// Parts of at most this many cells are not cut further.
const LEAF: usize = 16;

/// One domino in the matrix.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// Its row and its column: the black cell and the white one.
    pub(super) cells: [CellId; 2],
    pub(super) placement: PlacementId,
    pub(super) is_negative: bool,
}

/// One front. Steps come after their children, like operators in postfix notation.
pub(super) struct Step {
    /// How many results of earlier steps it takes.
    pub(super) children: usize,
    /// By colour, the cells on the line, which no later entry touches.
    pub(super) own: [Vec<CellId>; 2],
    /// By colour, the cells of later lines that this part touches.
    pub(super) rim: [Vec<CellId>; 2],
    /// The entries that no earlier step has taken, and that touch the line.
    pub(super) entries: Vec<Entry>,
}

/// 0 for a black cell, which is a row of the matrix, and 1 for a white one.
pub(super) fn colour(cell: Cell) -> usize {
    ((cell.row + cell.column) & 1) as usize
}

pub(super) fn steps(cells: &[Cell], entries: &[Entry], control: &Control) -> Result<Vec<Step>> {
    let ends = entries.iter().flat_map(|&entry| entry.cells.map(|cell| (cell as usize, entry)));
    let touching = Lists::grouped(cells.len(), ends);
    let is_done = vec![false; cells.len()];
    let mut dissection = Dissection { cells, touching, is_done, steps: Vec::new(), control };
    dissection.dissect((0..cells.len() as CellId).collect())?;
    Ok(dissection.steps)
}

/// About how many products one elimination takes.
pub(super) fn products(steps: &[Step]) -> f64 {
    let mut waiting: Vec<[usize; 2]> = Vec::new();
    let mut products = 0.0;
    for step in steps {
        let children = waiting.split_off(waiting.len() - step.children);
        let ready =
            [0, 1].map(|c| step.own[c].len() + children.iter().map(|n| n[c]).sum::<usize>());
        let pivots = ready[0].min(ready[1]);
        let [rows, columns] = [0, 1].map(|c| ready[c] + step.rim[c].len());
        products += (0..pivots).map(|done| ((rows - done) * (columns - done)) as f64).sum::<f64>();
        waiting.push(ready.map(|count| count - pivots));
    }
    products
}

struct Dissection<'a> {
    cells: &'a [Cell],
    touching: Lists<Entry>,
    is_done: Vec<bool>,
    steps: Vec<Step>,
    control: &'a Control,
}

impl Dissection<'_> {
    /// Appends the steps of `part`, its own last.
    fn dissect(&mut self, mut part: Vec<CellId>) -> Result<()> {
        let (mut children, mut rim) = (0, Vec::new());
        if part.len() > LEAF {
            self.control.check()?;
            let (axis, place) = best_cut(part.iter().map(|&cell| self.cells[cell as usize]));
            let mut sides = [Vec::new(), Vec::new()];
            part.retain(|&cell| {
                let offset = self.cells[cell as usize].axes()[axis] - place;
                sides[usize::from(offset > 0)].extend((offset != 0).then_some(cell));
                offset == 0
            });
            for side in sides.into_iter().filter(|side| !side.is_empty()) {
                self.dissect(side)?;
                rim.extend(self.steps[self.steps.len() - 1].rim.iter().flatten());
                children += 1;
            }
        }
        let mut entries = Vec::new();
        for &cell in &part {
            let is_new = |entry: &&Entry| entry.cells.iter().all(|&c| !self.is_done[c as usize]);
            entries.extend(self.touching[cell as usize].iter().filter(is_new));
            self.is_done[cell as usize] = true;
        }
        rim.extend(entries.iter().flat_map(|entry: &Entry| entry.cells));
        rim.retain(|&cell| !self.is_done[cell as usize]);
        rim.sort_unstable();
        rim.dedup();
        let by_colour = |cells: Vec<CellId>| {
            let is_black = |&cell: &CellId| colour(self.cells[cell as usize]) == 0;
            <[Vec<CellId>; 2]>::from(cells.into_iter().partition(is_black))
        };
        self.steps.push(Step { children, own: by_colour(part), rim: by_colour(rim), entries });
        Ok(())
    }
}

/// The axis and place of the row or column with the fewest cells for the pairs that it separates.
///
/// Diagonals have one colour, so their cells must wait for pivots: allowing them made squares
/// slower by more than it made Aztec diamonds faster.
fn best_cut(cells: impl ExactSizeIterator<Item = Cell> + Clone) -> (usize, i32) {
    let (least, most) = Cell::bounds(cells.clone()).unwrap_or_default();
    let mut best = (f64::INFINITY, (0, 0));
    for axis in 0..2 {
        let low = least.axes()[axis];
        let mut lines = vec![0; (most.axes()[axis] - low) as usize + 1];
        cells.clone().for_each(|cell| lines[(cell.axes()[axis] - low) as usize] += 1);
        let mut before = 0;
        for (on, place) in lines.into_iter().zip(low..) {
            let after = cells.len() - before - on;
            let cost = (on as f64 + 0.5) / ((before + 1) as f64 * (after + 1) as f64);
            // The median line is always balanced enough.
            if 3 * before.max(after) <= 2 * cells.len() && cost < best.0 {
                best = (cost, (axis, place));
            }
            before += on;
        }
    }
    best.1
}
