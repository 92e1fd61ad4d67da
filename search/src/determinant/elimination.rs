//! One multifrontal elimination of the whole matrix, in one field.
//!
//! A row or column that finds no pivot in its own front is handed on to the next. That one rule
//! covers parts with more cells of one colour, and pivots that happen to vanish modulo a prime.

use bytemuck::Zeroable;

use super::Kasteleyn;
use super::dissection::Step;
use super::field::Field;
use super::front::{Front, Panel};
use super::inverse::Factors;
use crate::problem::CellId;
use crate::{Control, Reservation, Result};

/// What a front leaves for its parent. The values lie on a stack, from `start`.
struct Remainder {
    start: usize,
    cells: [Vec<CellId>; 2],
    /// How many of the first rows and columns were ready but found no pivot.
    waiting: [usize; 2],
}

/// The number of tilings, or `None` if the pivots ran out: with one prime, that means zero.
/// Each front's factors are kept in `kept`, if that is given.
#[inline(always)]
pub(super) fn count<F: Field>(
    matrix: &Kasteleyn,
    field: F,
    mut kept: Option<&mut Factors<F::Value>>,
    control: &Control,
) -> Result<Option<F::Value>> {
    let Some(mates) = &matrix.mates else { return Ok(None) };
    let mut work = Work {
        field,
        stack: Vec::new(),
        remainders: Vec::new(),
        places: vec![0; mates.len()],
        memory: control.reserve(8 * mates.len() as u64)?,
    };
    let mut panel = Panel::new();
    let mut product = field.sign(matrix.is_negative);
    // For each row, the row whose column in the known tiling holds this row's pivot.
    let mut moves: Vec<CellId> = (0..mates.len() as CellId).collect();
    for (index, step) in matrix.steps.iter().enumerate() {
        if index % 256 == 0 {
            control.check()?;
        }
        let (Remainder { start, mut cells, waiting: ready }, top) = work.assemble(step)?;
        let values = &mut work.stack[top..];
        let mut front = Front { field, cells: &mut cells, ready, values, panel: &mut panel };
        let pivots = front.eliminate(&mut product, control)?;
        for (&row, &column) in cells[0].iter().zip(&cells[1][..pivots]) {
            moves[row as usize] = mates[column as usize];
        }
        if let Some(kept) = &mut kept {
            kept.push(&cells, pivots, &work.stack[top..])?;
        }
        let (width, mut end) = (cells[1].len(), start);
        for row in pivots..cells[0].len() {
            work.stack.copy_within(top + row * width + pivots..top + (row + 1) * width, end);
            end += width - pivots;
        }
        work.stack.truncate(end);
        cells.iter_mut().for_each(|cells| drop(cells.drain(..pivots)));
        work.remainders.push(Remainder { start, cells, waiting: ready.map(|n| n - pivots) });
    }
    if work.remainders.iter().any(|last| last.waiting != [0, 0]) {
        return Ok(None);
    }
    Ok(Some(field.mul(product, field.sign(is_odd(moves)))))
}

struct Work<F: Field> {
    field: F,
    stack: Vec<F::Value>,
    remainders: Vec<Remainder>,
    /// Each cell's row or column in the current front.
    places: Vec<u32>,
    memory: Reservation,
}

impl<F: Field> Work<F> {
    /// Sums a step's entries and its children's remainders into a new front on top of the stack.
    /// Returns the front, as a remainder that starts where its children's did, and where it lies.
    #[inline(always)]
    fn assemble(&mut self, step: &Step) -> Result<(Remainder, usize)> {
        let (field, top) = (self.field, self.stack.len());
        let first_child = self.remainders.len() - step.children;
        let children = &self.remainders[first_child..];
        let start = children.first().map_or(top, |child| child.start);
        let cells = [0, 1].map(|side| {
            let waiting = children.iter().map(|child| &child.cells[side][..child.waiting[side]]);
            waiting.chain([&step.own[side][..], &step.rim[side]]).collect::<Vec<_>>().concat()
        });
        place(&cells, &mut self.places);
        let width = cells[1].len();
        let len = top + cells[0].len() * width;
        if len > self.stack.capacity() {
            let capacity = len + len / 8;
            self.memory
                .grow(((capacity - self.stack.capacity()) * size_of::<F::Value>()) as u64)?;
            self.stack.reserve_exact(capacity - top);
        }
        self.stack.resize(len, Zeroable::zeroed());
        let (below, front) = self.stack.split_at_mut(top);
        for entry in &step.entries {
            let [row, column] = entry.cells.map(|cell| self.places[cell as usize] as usize);
            front[row * width + column] = field.sign(entry.is_negative);
        }
        for mut child in self.remainders.drain(first_child..) {
            let [rows, columns] = &mut child.cells;
            columns.iter_mut().for_each(|cell| *cell = self.places[*cell as usize]);
            for (index, &row) in rows.iter().enumerate() {
                let from = &below[child.start + index * columns.len()..];
                let to = &mut front[self.places[row as usize] as usize * width..][..width];
                for (&column, &value) in columns.iter().zip(from) {
                    to[column as usize] = field.add(to[column as usize], value);
                }
            }
        }
        let waiting = [0, 1].map(|side| cells[side].len() - step.rim[side].len());
        Ok((Remainder { start, cells, waiting }, top))
    }
}

/// Notes each cell's row or column.
pub(super) fn place(cells: &[Vec<CellId>; 2], places: &mut [u32]) {
    for side in cells {
        side.iter().zip(0..).for_each(|(&cell, place)| places[cell as usize] = place);
    }
}

fn is_odd(mut permutation: Vec<CellId>) -> bool {
    let mut is_odd = false;
    for at in 0..permutation.len() {
        while permutation[at] as usize != at {
            let image = permutation[at] as usize;
            permutation.swap(at, image);
            is_odd = !is_odd;
        }
    }
    is_odd
}
