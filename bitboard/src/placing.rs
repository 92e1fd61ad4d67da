//! Where a pose may lie on a region. A placement covers `origin + cell` for each cell of the pose.

use crate::{Cell, Region, Shape, Size};

impl Region {
    /// The box of origins at which `pose` stays within the unjoined sides.
    pub fn origin_box(&self, pose: &Shape) -> Size {
        let (size, surface, far) = (self.size(), self.surface(), pose.far_corner());
        let side = |len: usize, far: i32, is_joined| {
            if is_joined { len } else { len.saturating_sub(far as usize) }
        };
        Size {
            rows: side(size.rows, far.row, surface.joins_rows()),
            columns: side(size.columns, far.column, surface.joins_columns()),
            layers: side(size.layers, far.layer, false),
        }
    }

    /// The origins in that box, in reading order, at which the cells of `pose` fall on cells of the
    /// grid that point the same way. The region may still have a hole there.
    pub fn origins(&self, pose: &Shape) -> impl Iterator<Item = Cell> + use<> {
        let (all, from, onto) = (self.origin_box(pose), pose.lattice(), self.lattice());
        let origins = (0..all.volume()).map(move |index| all.cell(index));
        origins.filter(move |&origin| from.moved(origin) == onto)
    }

    /// Whether no wall or mark forbids `pose` at one of its [`Region::origins`]. A marked cell of a
    /// pose must lie on the same mark. Holes are not looked at.
    #[inline]
    pub fn allows(&self, pose: &Shape, origin: Cell) -> bool {
        let at = |cell: Cell| self.wrap(origin + cell);
        let mut marks = pose.cells().iter().zip(pose.marks());
        marks.all(|(&cell, &mark)| self.mark(at(cell)) == Some(mark))
            && (!self.may_have_walls() || !pose.joints().any(|(a, b)| self.has_wall(at(a), at(b))))
    }
}
