//! Fault-free tilings as needs: some tile must cross each inner grid line.

use std::collections::BTreeMap;

use tilecount_bitboard::{Cell, Region};
use tilecount_search::problem::{Budget, BudgetId, Builder, Use};
use tilecount_search::{Error, Result};

use crate::Geometry;

/// A need for each line, by its axis and by the coordinate just before it.
pub(super) struct Lines {
    region: Region,
    needs: BTreeMap<(usize, i32), BudgetId>,
}

impl Lines {
    /// `which` is `all`, or names one family of lines.
    pub fn new(which: &str, geometry: &Geometry, builder: &mut Builder) -> Result<Self> {
        let (region, which) = (&geometry.region, which.trim().to_ascii_lowercase());
        let names = region.grid().lines();
        let axes: Vec<usize> =
            (0..3).filter(|&axis| which == "all" || which == names[axis]).collect();
        if axes.is_empty() {
            return Err(Error::input(format!(
                "--fault-free: '{which}' names no lines of this grid; write all, {}",
                names.join(", ")
            )));
        }
        let mut lines = Self { region: region.clone(), needs: BTreeMap::new() };
        for axis in axes {
            let inner = match lines.joined_length(axis) {
                Some(length) => 0..length,
                None => lines.span(geometry.cells.iter().copied(), axis),
            };
            for before in inner {
                let line = lines.line(axis, before);
                if let std::collections::btree_map::Entry::Vacant(need) = lines.needs.entry(line) {
                    need.insert(builder.budget(Budget::NEED)?);
                }
            }
        }
        Ok(lines)
    }

    /// A use of each line that has cells of a tile on both sides.
    pub fn crossed_by(
        &self,
        positions: impl Iterator<Item = Cell> + Clone,
    ) -> impl Iterator<Item = Use> {
        let crossed = (0..3).flat_map(move |axis| {
            self.span(positions.clone(), axis).map(move |before| self.line(axis, before))
        });
        crossed.filter_map(|line| self.needs.get(&line)).map(|&budget| Use { budget, amount: 1 })
    }

    /// The lines that run between `cells`.
    fn span(&self, cells: impl Iterator<Item = Cell>, axis: usize) -> std::ops::Range<i32> {
        let along = cells.map(|cell| self.region.lattice().coordinates(cell)[axis]);
        along
            .fold(None, |span: Option<(i32, i32)>, at| {
                Some(span.map_or((at, at), |(a, b)| (a.min(at), b.max(at))))
            })
            .map_or(0..0, |(least, most)| least..most)
    }

    /// Along a joined axis, the join is an inner line too.
    fn joined_length(&self, axis: usize) -> Option<i32> {
        let (size, surface) = (self.region.size(), self.region.surface());
        let joined = [(surface.joins_rows(), size.rows), (surface.joins_columns(), size.columns)];
        joined.get(axis).filter(|(is_joined, _)| *is_joined).map(|&(_, length)| length as i32)
    }

    /// The one name of a line of the unrolled surface. Past a twisted join, a line between rows
    /// goes on as its mirror image.
    fn line(&self, axis: usize, before: i32) -> (usize, i32) {
        let wrapped = |before: i32| {
            self.joined_length(axis).map_or(before, |length| before.rem_euclid(length.max(1)))
        };
        let is_twisted = axis == 0 && self.region.surface().is_twisted();
        let mirrored =
            if is_twisted { self.region.size().rows as i32 - 2 - before } else { before };
        (axis, wrapped(before).min(wrapped(mirrored)))
    }
}
