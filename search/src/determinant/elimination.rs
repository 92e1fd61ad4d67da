//! One multifrontal elimination of the whole matrix, in one field.
//!
//! A row or column that finds no pivot in its own front is handed on to the next. That one rule
//! covers parts with more cells of one colour, and pivots that happen to vanish modulo a prime.

use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;

use super::dissection::{Lines, Step};
use super::field::Field;
use super::front::{Front, Panel};
use super::inverse::Factors;
use super::matrix::{Matrix, Values};
use super::minor::{Minor, listed, push_pairs};
use super::orientation::is_odd;
use crate::{Control, Reservation, Result};

/// What a front leaves for its parent. The values lie on a stack, from `start`.
struct Remainder {
    start: usize,
    cells: Lines,
    /// How many of the first rows and columns were ready but found no pivot.
    waiting: [usize; 2],
}

pub(super) enum Outcome<V> {
    /// The cells that are kept, and those that found no pivot.
    Left(Minor<V>),
    /// The Pfaffian is zero, and so are its derivatives, however the kept cells are changed.
    Zero,
    /// Too few pivots suit every lane. This never happens with one lane, or if cells are kept.
    Split,
}

/// Eliminates one term's matrix. Each front's factors are put in `factors`, if that is given.
pub(super) fn run<F: Field>(
    matrix: &Matrix,
    field: F,
    values: &Values<F::Value>,
    mut factors: Option<&mut Factors<F::Value>>,
    control: &Control,
) -> Result<Outcome<F::Value>> {
    let is_skew = matrix.is_skew();
    let keeps_cells = matrix.steps.last().is_some_and(|last| last.rim != Lines::default());
    let mut work = Work {
        field,
        is_skew,
        stack: Vec::new(),
        remainders: Vec::new(),
        memory: control.reserve(8 * matrix.cells as u64)?,
        places: vec![0; matrix.cells],
    };
    // A stack of one size is reused by the allocator from pass to pass. One that grew would give its
    // pages back to the system, and fetching them again cost a fifth of the time on 130x130.
    work.make_room(matrix.deepest.load(Relaxed))?;
    let mut panel = Panel::new();
    let mut product = field.sign(matrix.orientation.is_negative);
    let (mut order, mut deepest) = (Vec::with_capacity(matrix.cells), 0);
    for (index, step) in matrix.steps.iter().enumerate() {
        if index % 256 == 0 {
            control.check()?;
        }
        let (Remainder { start, mut cells, waiting: ready }, top) = field.vectorize(
            #[inline(always)]
            || work.assemble(step, values),
        )?;
        deepest = deepest.max(work.stack.len());
        let (values, panel) = (&mut work.stack[top..], &mut panel);
        let front = Front { field, is_skew, cells: &mut cells, ready, values, panel };
        let pivots = front.eliminate(&mut product, control)?;
        push_pairs(&mut order, &cells, pivots, is_skew);
        if let Some(factors) = &mut factors {
            factors.push(&cells, pivots, &work.stack[top..])?;
        }
        let (width, mut end) = (cells[1].len(), start);
        for row in pivots..cells[0].len() {
            work.stack.copy_within(top + row * width + pivots..top + (row + 1) * width, end);
            end += width - pivots;
        }
        work.stack.truncate(end);
        cells.iter_mut().for_each(|cells| drop(cells.drain(..pivots)));
        let waiting = ready.map(|n| n - pivots);
        // Waiting cells that meet in zeros need partners on the rim. With three too many, no change
        // of one entry makes up for it.
        if (0..2).any(|side| waiting[side] > step.rim[1 - side].len() + 2) {
            let row = |row| &work.stack[start + row * cells[1].len()..][..waiting[1]];
            if (0..waiting[0]).flat_map(row).all(|&value| field.is_zero(value)) {
                return Ok(Outcome::Zero);
            } else if !keeps_cells {
                return Ok(Outcome::Split);
            }
        }
        work.remainders.push(Remainder { start, cells, waiting });
    }
    let Work { stack, mut remainders, mut memory, .. } = work;
    let cells = remainders.pop().expect("the last step leaves one").cells;
    order.extend(listed(&cells, is_skew));
    let factor = if is_odd(order) { field.negate(product) } else { product };
    matrix.deepest.fetch_max(deepest, Relaxed);
    let values = stack.to_vec();
    drop(stack);
    memory.resize(size_of_val(&values[..]) as u64)?;
    Ok(Outcome::Left(Minor { cells, is_skew, values, factor, _memory: memory }))
}

struct Work<F: Field> {
    field: F,
    is_skew: bool,
    stack: Vec<F::Value>,
    remainders: Vec<Remainder>,
    /// Each cell's row or column in the current front.
    places: Vec<u32>,
    memory: Reservation,
}

impl<F: Field> Work<F> {
    fn make_room(&mut self, capacity: usize) -> Result<()> {
        self.memory.grow(((capacity - self.stack.capacity()) * size_of::<F::Value>()) as u64)?;
        self.stack.reserve_exact(capacity - self.stack.len());
        Ok(())
    }

    /// Sums a step's entries and its children's remainders into a new front on top of the stack.
    /// Returns the front, as a remainder that starts where its children's did, and where it lies.
    #[inline(always)]
    fn assemble(&mut self, step: &Step, values: &Values<F::Value>) -> Result<(Remainder, usize)> {
        let (field, top) = (self.field, self.stack.len());
        let first_child = self.remainders.len() - step.children;
        let children = &self.remainders[first_child..];
        let start = children.first().map_or(top, |child| child.start);
        let cells = [0, 1].map(|side| {
            let waiting = children.iter().map(|child| &child.cells[side][..child.waiting[side]]);
            let parts = waiting.chain([&step.own[side][..], &step.rim[side]]);
            let mut cells = Vec::with_capacity(parts.clone().map(<[_]>::len).sum());
            parts.for_each(|part| cells.extend_from_slice(part));
            cells
        });
        for side in &cells {
            side.iter().zip(0..).for_each(|(&cell, place)| self.places[cell as usize] = place);
        }
        let width = cells[1].len();
        let len = top + cells[0].len() * width;
        if len > self.stack.capacity() {
            self.make_room(len + len / 8)?;
        }
        self.stack.resize(len, Zeroable::zeroed());
        let (below, front) = self.stack.split_at_mut(top);
        for entry in &step.entries {
            let [row, column] = entry.cells.map(|cell| self.places[cell as usize] as usize);
            let value = values.of(field, entry);
            front[row * width + column] = field.add(front[row * width + column], value);
            if self.is_skew {
                front[column * width + row] = field.negate(front[row * width + column]);
            }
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
