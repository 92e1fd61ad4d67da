//! Gaussian elimination within one dense front.
//!
//! Pivots are gathered in panels. Within a panel only the pivot's own row and column are brought up
//! to date; the rest of the matrix is then updated once, as a product that runs from registers.
//!
//! A skew matrix has no pivot on its diagonal. Its pivots come in pairs, (a, b) and then (b, a),
//! after which the rest is skew again; the Pfaffian is the product of the first of each pair.

use bytemuck::Zeroable;

use super::dissection::Lines;
use super::field::{Field, MAX_PRODUCTS};
use crate::{Control, Result};

/// For each column, its entries in the rows of the current panel.
pub(super) type Panel<V> = Vec<[V; MAX_PRODUCTS]>;

/// The rows that are updated together, and the most columns.
const TILE: usize = 4;

// A pair of pivots must not straddle two panels.
const _: () = assert!(MAX_PRODUCTS.is_multiple_of(2));

pub(super) struct Front<'a, F: Field> {
    pub(super) field: F,
    pub(super) is_skew: bool,
    /// The cell of each row, and of each column.
    pub(super) cells: &'a mut Lines,
    /// How many of the first rows and columns are complete, and so may hold a pivot.
    pub(super) ready: [usize; 2],
    /// Row by row.
    pub(super) values: &'a mut [F::Value],
    pub(super) panel: &'a mut Panel<F::Value>,
}

impl<F: Field> Front<'_, F> {
    /// Moves as many pivots as can be found to the top of the diagonal, multiplies `product` by
    /// them, and returns their number.
    ///
    /// Each pivot is replaced by its inverse, and the column under it by the multiples of its row
    /// that were added to the others. What remains to be eliminated is at the lower right.
    pub(super) fn eliminate(mut self, product: &mut F::Value, control: &Control) -> Result<usize> {
        self.field.vectorize(
            #[inline(always)]
            move || self.take_pivots(product, control),
        )
    }

    #[inline(always)]
    fn take_pivots(&mut self, product: &mut F::Value, control: &Control) -> Result<usize> {
        let width = self.cells[1].len();
        self.panel.resize(self.panel.len().max(width + TILE), Zeroable::zeroed());
        let (mut first, mut next) = (0, 0);
        while next < self.ready[0].min(self.ready[1]) {
            let Some((column, pivot)) = self.find_pivot(first, next) else {
                // The row waits for a later front, where more columns are ready.
                self.ready[0] -= 1;
                self.swap_rows(next, self.ready[0]);
                if self.is_skew {
                    self.ready[1] -= 1;
                    self.swap_columns(next, self.ready[1]);
                }
                continue;
            };
            let (field, inverse) = (self.field, self.field.inverse(pivot));
            *product = field.mul(*product, pivot);
            if self.is_skew {
                self.swap_rows(next + 1, column);
                self.swap_columns(next + 1, column);
            }
            self.swap_columns(next, if self.is_skew { next + 1 } else { column });
            self.take_pivot(first, next, inverse);
            next += 1;
            if self.is_skew {
                self.take_pivot(first, next, field.negate(inverse));
                next += 1;
            }
            if next - first == MAX_PRODUCTS {
                control.check()?;
                self.update(first, next);
                first = next;
            }
        }
        self.update(first, next);
        Ok(next)
    }

    /// The first ready column in which row `next` has a unit, after the pivots from `first` on.
    #[inline(always)]
    fn find_pivot(&self, first: usize, next: usize) -> Option<(usize, F::Value)> {
        let row = &self.values[next * self.cells[1].len()..];
        let mut column = next;
        while column < self.ready[1] {
            let value = self.field.dot(&row[first..next], &self.panel[column], row[column]);
            if self.field.is_unit(value) {
                return Some((column, value));
            }
            column += 1;
        }
        None
    }

    #[inline(always)]
    fn take_pivot(&mut self, first: usize, next: usize, inverse: F::Value) {
        let (field, width) = (self.field, self.cells[1].len());
        let (row, below) = self.values[next * width..].split_at_mut(width);
        let (done, rest) = row.split_at_mut(next);
        rest[0] = inverse;
        for (value, column) in rest[1..].iter_mut().zip(&mut self.panel[next + 1..]) {
            *value = field.dot(&done[first..], column, *value);
            column[next - first] = *value;
        }
        let factor = field.negate(inverse);
        for row in below.chunks_exact_mut(width) {
            let value = field.dot(&row[first..next], &self.panel[next], row[next]);
            row[next] = field.mul(value, factor);
        }
    }

    /// Applies the pivots `first..next` to the rows and columns after them.
    #[inline(always)]
    fn update(&mut self, first: usize, next: usize) {
        if first == next {
            return;
        }
        if F::REGISTERS >= 2 * TILE * TILE {
            self.update_in_tiles::<TILE>(first, next);
        } else {
            self.update_in_tiles::<{ TILE / 2 }>(first, next);
        }
        if self.is_skew {
            self.mirror(next);
        }
    }

    /// Fills in the entries below the diagonal from those above it, from row and column `next` on.
    #[inline(always)]
    fn mirror(&mut self, next: usize) {
        let width = self.cells[1].len();
        for top in (next..width).step_by(TILE) {
            for column in next..top {
                for row in top..width.min(top + TILE) {
                    let above = self.values[column * width + row];
                    self.values[row * width + column] = self.field.negate(above);
                }
            }
        }
    }

    #[inline(always)]
    fn update_in_tiles<const WIDE: usize>(&mut self, first: usize, next: usize) {
        let (field, width, depth) =
            (self.field, self.cells[1].len(), (next - first).min(MAX_PRODUCTS));
        let mut factors = [[F::Value::zeroed(); TILE]; MAX_PRODUCTS];
        let strips = self.values[next * width..].chunks_mut(TILE * width);
        for (strip, top) in strips.zip((next..).step_by(TILE)) {
            let height = strip.len() / width;
            for (i, row) in strip.chunks_exact(width).enumerate() {
                for (factors, &factor) in factors.iter_mut().zip(&row[first..next]) {
                    factors[i] = factor;
                }
            }
            for left in (if self.is_skew { top } else { next }..width).step_by(WIDE) {
                // At the edges a tile runs over into stale values, whose sums are dropped.
                let columns = &self.panel[left..][..WIDE];
                let mut sums = [[F::Value::zeroed(); WIDE]; TILE];
                for at in 0..depth {
                    for i in 0..TILE {
                        for j in 0..WIDE {
                            sums[i][j] = field.mul_add(factors[at][i], columns[j][at], sums[i][j]);
                        }
                    }
                }
                for (i, sums) in sums.into_iter().enumerate() {
                    for (j, sum) in sums.into_iter().enumerate() {
                        if i < height && left + j < width {
                            let value = &mut strip[i * width + left + j];
                            *value = field.reduce(field.add(*value, sum));
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn swap_rows(&mut self, upper: usize, lower: usize) {
        let width = self.cells[1].len();
        if upper != lower {
            self.cells[0].swap(upper, lower);
            let (before, after) = self.values.split_at_mut(lower * width);
            before[upper * width..][..width].swap_with_slice(&mut after[..width]);
        }
    }

    #[inline(always)]
    fn swap_columns(&mut self, a: usize, b: usize) {
        if a != b {
            self.cells[1].swap(a, b);
            self.panel.swap(a, b);
            for row in self.values.chunks_exact_mut(self.cells[1].len()) {
                row.swap(a, b);
            }
        }
    }
}
