//! Each domino's probability, from the entries of the inverse matrix that lie under the dominoes.
//!
//! The share of tilings that hold a domino is its entry times the derivative of log det by that
//! entry. Running the elimination backwards gives all those derivatives, front by front, for about
//! twice its cost (Takahashi's equations).

use bytemuck::Zeroable;

use super::Kasteleyn;
use super::elimination::place;
use super::field::{Field, PATIENCE};
use crate::problem::CellId;
use crate::{Control, Reservation, Result};

/// The pivots' rows and columns of every front.
pub(super) struct Factors<V> {
    fronts: Vec<Factor<V>>,
    memory: Reservation,
}

struct Factor<V> {
    cells: [Vec<CellId>; 2],
    pivots: usize,
    /// For each pivot: its inverse, the rest of its row, and the rest of its column.
    values: Vec<V>,
}

impl<V: Copy + Zeroable> Factors<V> {
    pub(super) fn new(control: &Control) -> Result<Self> {
        Ok(Self { fronts: Vec::new(), memory: control.reserve(0)? })
    }

    pub(super) fn push(
        &mut self,
        cells: &[Vec<CellId>; 2],
        pivots: usize,
        front: &[V],
    ) -> Result<()> {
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

    /// Each placement's probability. The elimination must have found all its pivots.
    #[inline(always)]
    pub(super) fn probabilities<F: Field<Value = V>>(
        &self,
        matrix: &Kasteleyn,
        field: F,
        control: &Control,
    ) -> Result<Vec<V>> {
        let _memory = control.reserve((matrix.placements * size_of::<V>()) as u64)?;
        let mut probabilities = vec![V::zeroed(); matrix.placements];
        let mut places = vec![0; matrix.mates.as_ref().map_or(0, Vec::len)];
        // The derivatives of the fronts that have children still to come, and how many.
        let mut parents: Vec<(&Factor<V>, Vec<V>, usize, Reservation)> = Vec::new();
        for (step, front) in matrix.steps.iter().zip(&self.fronts).rev() {
            let [height, width] = front.cells.each_ref().map(Vec::len);
            let memory = control.reserve((height * width * size_of::<V>()) as u64)?;
            let mut slopes = vec![V::zeroed(); height * width];
            if let Some((parent, known, children, _)) = parents.last_mut() {
                place(&parent.cells, &mut places);
                let at =
                    |side: usize, index: usize| places[front.cells[side][index] as usize] as usize;
                for row in front.pivots..height {
                    let known = &known[at(0, row) * parent.cells[1].len()..];
                    for column in front.pivots..width {
                        slopes[row * width + column] = known[at(1, column)];
                    }
                }
                *children -= 1;
            }
            parents.pop_if(|parent| parent.2 == 0);
            front.undo(field, &mut slopes, control)?;
            place(&front.cells, &mut places);
            for entry in &step.entries {
                let [row, column] = entry.cells.map(|cell| places[cell as usize] as usize);
                probabilities[entry.placement as usize] =
                    field.mul(slopes[row * width + column], field.sign(entry.is_negative));
            }
            parents.extend((step.children > 0).then_some((front, slopes, step.children, memory)));
        }
        Ok(probabilities)
    }
}

impl<V: Copy + Zeroable> Factor<V> {
    /// Extends the derivatives from the remainder to the whole front, last pivot first.
    #[inline(always)]
    fn undo<F: Field<Value = V>>(
        &self,
        field: F,
        slopes: &mut [V],
        control: &Control,
    ) -> Result<()> {
        let [height, width] = self.cells.each_ref().map(Vec::len);
        let (minus_one, mut values) = (field.sign(true), &self.values[..]);
        for at in (0..self.pivots).rev() {
            if at % PATIENCE == 0 {
                control.check()?;
            }
            let (earlier, own) = values.split_at(values.len() - (height + width - 2 * at - 1));
            let (upper, lower) = own[1..].split_at(width - at - 1);
            let factor = field.mul(own[0], minus_one);
            let (row, below) = slopes[at * width..].split_at_mut(width);
            let (corner, row) = row[at..].split_at_mut(1);
            for (index, (other, &multiple)) in below.chunks_exact_mut(width).zip(lower).enumerate()
            {
                other[at] =
                    field.mul(long_dot(field, &other[at + 1..], upper, V::zeroed()), factor);
                for (sum, &slope) in row.iter_mut().zip(&other[at + 1..]) {
                    *sum = field.mul_add(slope, multiple, *sum);
                }
                if (index + 1) % PATIENCE == 0 || index + 1 == lower.len() {
                    for sum in row.iter_mut() {
                        *sum = field.reduce(*sum);
                    }
                }
            }
            corner[0] = field.mul(long_dot(field, row, upper, minus_one), factor);
            values = earlier;
        }
        Ok(())
    }
}

/// [`Field::dot`] for any number of pairs, and a reduced `sum`.
#[inline(always)]
fn long_dot<F: Field>(field: F, a: &[F::Value], b: &[F::Value], mut sum: F::Value) -> F::Value {
    for (a, b) in a.chunks(PATIENCE).zip(b.chunks(PATIENCE)) {
        sum = field.add(sum, field.dot(a, b, Zeroable::zeroed()));
    }
    field.reduce(sum)
}
