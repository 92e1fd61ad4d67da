//! The dense matrix that stands for the whole once most cells are eliminated: a Schur complement.
//!
//! Deleting some of its cells, or changing entries among them, changes its Pfaffian as it would
//! that of the whole matrix. No inverse is taken, so singular matrices need no special care.

use bytemuck::Zeroable;

use super::dissection::Lines;
use super::field::{Field, Word};
use super::front::{Front, Panel};
use crate::problem::CellId;
use crate::{Control, Reservation, Result};

pub(super) struct Minor<V> {
    pub(super) cells: Lines,
    pub(super) is_skew: bool,
    /// Row by row, not reduced.
    pub(super) values: Vec<V>,
    /// The whole Pfaffian is this times the minor's, with the cells in the order of [`listed`].
    pub(super) factor: V,
    pub(super) _memory: Reservation,
}

/// What has been settled about one edge.
pub(super) struct Change<V> {
    /// Its row and column.
    pub(super) cells: [CellId; 2],
    pub(super) value: V,
    /// Whether every matching holds it, or else none.
    pub(super) is_laid: bool,
}

/// Each cell once: the rows, and then any other columns.
pub(super) fn listed(cells: &Lines, is_skew: bool) -> impl Iterator<Item = CellId> + '_ {
    cells[..if is_skew { 1 } else { 2 }].iter().flatten().copied()
}

/// Appends the cells of the first `pivots` rows and columns of an eliminated front, pair by pair.
pub(super) fn push_pairs(order: &mut Vec<CellId>, cells: &Lines, pivots: usize, is_skew: bool) {
    let [rows, columns] = cells.each_ref().map(|cells| &cells[..pivots]);
    if is_skew {
        order.extend(rows);
    } else {
        rows.iter().zip(columns).for_each(|(&row, &column)| order.extend([row, column]));
    }
}

impl<V: Copy + Zeroable> Minor<V> {
    /// The whole Pfaffian, of a minor in which no pivot is left. `None` if the lanes disagree on
    /// where the pivots are.
    pub(super) fn pfaffian<F: Field<Value = V>>(&self, field: F) -> Option<V> {
        if self.cells.iter().all(Vec::is_empty) {
            Some(self.factor)
        } else {
            self.values.iter().all(|&value| field.is_zero(value)).then(V::zeroed)
        }
    }

    /// The derivatives of a [`Minor::pfaffian`] by the entries, which are all zero.
    pub(super) fn slopes<F: Field<Value = V>>(&self, field: F) -> Vec<V> {
        match (self.is_skew, self.cells.each_ref().map(Vec::len)) {
            (false, [1, 1]) => vec![self.factor],
            (true, [2, 2]) => {
                vec![V::zeroed(), self.factor, field.negate(self.factor), V::zeroed()]
            }
            _ => vec![V::zeroed(); self.values.len()],
        }
    }

    /// The whole Pfaffian after `changes`.
    pub(super) fn evaluate<F: Field<Value = V>>(
        &self,
        field: F,
        changes: &[Change<V>],
        control: &Control,
    ) -> Result<V> {
        let rest = self.reduced(field, changes, &[], control)?;
        if let Some(value) = rest.pfaffian(field) {
            return Ok(value);
        }
        let mut value = V::zeroed();
        for lane in 0..F::LANES {
            let residue = |&value: &V| field.residue(field.reduce(value), lane);
            let alone = Minor {
                cells: rest.cells.clone(),
                is_skew: rest.is_skew,
                _memory: control.reserve(8 * rest.values.len() as u64)?,
                values: rest.values.iter().map(residue).collect(),
                factor: residue(&rest.factor),
            };
            field.put(&mut value, lane, alone.evaluate(Word(field.prime(lane)), &[], control)?);
        }
        Ok(value)
    }

    /// Makes `changes`, and eliminates as many cells as it can but `kept`, which are ascending.
    pub(super) fn reduced<F: Field<Value = V>>(
        &self,
        field: F,
        changes: &[Change<V>],
        kept: &[CellId],
        control: &Control,
    ) -> Result<Self> {
        let is_skew = self.is_skew;
        let mut memory = control.reserve(size_of_val(&self.values[..]) as u64)?;
        let (mut order, mut factor) = (Vec::new(), self.factor);
        for change in changes.iter().filter(|change| change.is_laid) {
            order.extend(change.cells);
            factor = field.mul(factor, change.value);
        }
        let is_kept = |cell: &CellId| kept.binary_search(cell).is_ok();
        let places = self.cells.each_ref().map(|cells| {
            let mut places: Vec<usize> = (0..cells.len()).collect();
            places.retain(|&at| !order.contains(&cells[at]));
            places.sort_by_key(|&at| is_kept(&cells[at]));
            places
        });
        let mut cells: Lines =
            [0, 1].map(|side| places[side].iter().map(|&at| self.cells[side][at]).collect());
        let (width, mut values) = (cells[1].len(), Vec::with_capacity(self.values.len()));
        for row in &places[0] {
            let row = &self.values[row * self.cells[1].len()..];
            values.extend(places[1].iter().map(|&column| row[column]));
        }
        for &Change { cells: [a, b], value, .. } in changes {
            let place = |side: usize, cell| cells[side].iter().position(|&other| other == cell);
            for (row, column, value) in [(a, b, field.negate(value)), (b, a, value)] {
                if let (Some(row), Some(column)) = (place(0, row), place(1, column)) {
                    values[row * width + column] = field.add(values[row * width + column], value);
                }
            }
        }
        let ready = cells.each_ref().map(|cells| cells.partition_point(|cell| !is_kept(cell)));
        let panel = &mut Panel::new();
        let front = Front { field, is_skew, cells: &mut cells, ready, values: &mut values, panel };
        let pivots = front.eliminate(&mut factor, control)?;
        push_pairs(&mut order, &cells, pivots, is_skew);
        let rows = (pivots..cells[0].len()).map(|row| &values[row * width..][pivots..width]);
        let values = rows.collect::<Vec<_>>().concat();
        memory.resize(size_of_val(&values[..]) as u64)?;
        cells.iter_mut().for_each(|cells| drop(cells.drain(..pivots)));
        order.extend(listed(&cells, is_skew));
        if inversions(&order) % 2 != inversions(&Vec::from_iter(listed(&self.cells, is_skew))) % 2 {
            factor = field.negate(factor);
        }
        Ok(Self { cells, is_skew, values, factor, _memory: memory })
    }
}

fn inversions(cells: &[CellId]) -> usize {
    let greater_before = |at: usize| cells[..at].iter().filter(|&&cell| cell > cells[at]).count();
    (0..cells.len()).map(greater_before).sum()
}
