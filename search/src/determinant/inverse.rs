//! The matchings that hold each edge, from the entries of the inverse matrix that lie on the edges.
//!
//! Their weight is the edge's entry times the derivative of the Pfaffian by that entry. Running the
//! elimination backwards gives all those derivatives, front by front, for about twice its cost
//! (Takahashi's equations).

use bytemuck::Zeroable;

use super::dissection::Lines;
use super::field::{Field, MAX_PRODUCTS};
use super::matrix::{Matrix, Values};
use crate::{Control, Reservation, Result};

/// The pivots' rows and columns of every front.
pub(super) struct Factors<V> {
    fronts: Vec<Factor<V>>,
    memory: Reservation,
}

struct Factor<V> {
    cells: Lines,
    pivots: usize,
    /// For each pivot: its inverse, the rest of its row, and the rest of its column.
    values: Vec<V>,
}

impl<V: Copy + Zeroable> Factors<V> {
    pub(super) fn new(control: &Control) -> Result<Self> {
        Ok(Self { fronts: Vec::new(), memory: control.reserve(0)? })
    }

    pub(super) fn push(&mut self, cells: &Lines, pivots: usize, front: &[V]) -> Result<()> {
        let [height, width] = cells.each_ref().map(Vec::len);
        let len = pivots * (height + width - pivots);
        self.memory
            .grow((len * size_of::<V>() + 4 * (height + width) + size_of::<Factor<V>>()) as u64)?;
        let mut values = Vec::with_capacity(len);
        for at in 0..pivots {
            values.extend_from_slice(&front[at * width + at..(at + 1) * width]);
            values.extend((at + 1..height).map(|row| front[row * width + at]));
        }
        self.fronts.push(Factor { cells: cells.clone(), pivots, values });
        Ok(())
    }

    /// Adds to each edge's sum its entry times the derivative of `pfaffian` by that entry.
    /// `last_slopes` are the derivatives by the entries that the elimination left.
    #[inline(always)]
    pub(super) fn add_occurrences<F: Field<Value = V>>(
        &self,
        (matrix, field, values): (&Matrix, F, &Values<V>),
        (pfaffian, last_slopes): (V, &[V]),
        sums: &mut [V],
        control: &Control,
    ) -> Result<()> {
        let _memory = control.reserve(8 * matrix.cells as u64)?;
        let mut places = vec![[0; 2]; matrix.cells];
        // The derivatives of the fronts that have children still to come, and how many.
        let mut parents: Vec<(&Factor<V>, Vec<V>, usize, Reservation)> = Vec::new();
        for (step, front) in matrix.steps.iter().zip(&self.fronts).rev() {
            let [height, width] = front.cells.each_ref().map(Vec::len);
            let memory = control.reserve((height * width * size_of::<V>()) as u64)?;
            let mut slopes = vec![V::zeroed(); height * width];
            if let Some((parent, known, children, _)) = parents.last_mut() {
                parent.place(&mut places);
                let at = |side: usize, index: usize| {
                    places[front.cells[side][index] as usize][side] as usize
                };
                for row in front.pivots..height {
                    let known = &known[at(0, row) * parent.cells[1].len()..];
                    for column in front.pivots..width {
                        slopes[row * width + column] = known[at(1, column)];
                    }
                }
                *children -= 1;
            } else {
                let rows = last_slopes.chunks((width - front.pivots).max(1));
                for (row, last) in (front.pivots..).zip(rows) {
                    slopes[row * width..][front.pivots..width].copy_from_slice(last);
                }
            }
            parents.pop_if(|parent| parent.2 == 0);
            front.undo(field, pfaffian, &mut slopes, control)?;
            front.place(&mut places);
            for entry in &step.entries {
                let [row, column] = [0, 1].map(|side| places[entry.cells[side] as usize][side]);
                let slope = slopes[row as usize * width + column as usize];
                let value = field.mul(values.of(field, entry), values.units.coefficient);
                let sum = &mut sums[entry.edge as usize];
                *sum = field.reduce(field.mul_add(slope, value, *sum));
            }
            parents.extend((step.children > 0).then_some((front, slopes, step.children, memory)));
        }
        Ok(())
    }
}

impl<V: Copy + Zeroable> Factor<V> {
    /// Notes each cell's row and column.
    fn place(&self, places: &mut [[u32; 2]]) {
        for (side, cells) in self.cells.iter().enumerate() {
            cells.iter().zip(0..).for_each(|(&cell, place)| places[cell as usize][side] = place);
        }
    }

    /// Extends the derivatives from the remainder to the whole front, last pivot first.
    #[inline(always)]
    fn undo<F: Field<Value = V>>(
        &self,
        field: F,
        pfaffian: V,
        slopes: &mut [V],
        control: &Control,
    ) -> Result<()> {
        let [height, width] = self.cells.each_ref().map(Vec::len);
        let mut values = &self.values[..];
        for at in (0..self.pivots).rev() {
            if at % MAX_PRODUCTS == 0 {
                control.check()?;
            }
            let (earlier, own) = values.split_at(values.len() - (height + width - 2 * at - 1));
            let (upper, lower) = own[1..].split_at(width - at - 1);
            let factor = field.negate(own[0]);
            let (row, below) = slopes[at * width..].split_at_mut(width);
            let (corner, row) = row[at..].split_at_mut(1);
            for (index, (other, &multiple)) in below.chunks_exact_mut(width).zip(lower).enumerate()
            {
                other[at] =
                    field.mul(long_dot(field, &other[at + 1..], upper, V::zeroed()), factor);
                for (sum, &slope) in row.iter_mut().zip(&other[at + 1..]) {
                    *sum = field.mul_add(slope, multiple, *sum);
                }
                if (index + 1) % MAX_PRODUCTS == 0 || index + 1 == lower.len() {
                    for sum in row.iter_mut() {
                        *sum = field.reduce(*sum);
                    }
                }
            }
            corner[0] = field.mul(long_dot(field, row, upper, field.negate(pfaffian)), factor);
            values = earlier;
        }
        Ok(())
    }
}

/// [`Field::dot`] for any number of pairs, and a reduced `sum`.
#[inline(always)]
fn long_dot<F: Field>(field: F, a: &[F::Value], b: &[F::Value], mut sum: F::Value) -> F::Value {
    for (a, b) in a.chunks(MAX_PRODUCTS).zip(b.chunks(MAX_PRODUCTS)) {
        sum = field.add(sum, field.dot(a, b, Zeroable::zeroed()));
    }
    field.reduce(sum)
}
