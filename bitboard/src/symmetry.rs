//! Rigid motions of the grid, and those that carry a region onto itself.

use crate::{Cell, Region, Surface};

/// A rotation or reflection about the origin: a signed permutation of the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    source: [usize; 3],
    sign: [i32; 3],
}

impl Turn {
    /// Leaves every cell where it is.
    pub const IDENTITY: Self = Self { source: [0, 1, 2], sign: [1; 3] };

    /// Turns the rows upside down, as a twisted join does.
    pub const FLIP_ROWS: Self = Self { source: [0, 1, 2], sign: [-1, 1, 1] };

    /// The 48 symmetries of the cube, the identity first.
    pub fn of_space() -> impl Iterator<Item = Self> {
        let orders = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0], [1, 2, 0], [2, 0, 1]];
        orders.into_iter().flat_map(|source| {
            (0..8).map(move |flips| Self {
                source,
                sign: std::array::from_fn(|axis| 1 - 2 * (flips >> axis & 1)),
            })
        })
    }

    /// The 8 symmetries of the square, the identity first.
    pub fn of_plane() -> impl Iterator<Item = Self> {
        Self::of_space().filter(|turn| turn.source[2] == 2 && turn.sign[2] == 1)
    }

    /// Whether it exchanges left and right hands.
    pub fn is_mirror(self) -> bool {
        let is_cycle = (self.source[0] + 1) % 3 == self.source[1];
        is_cycle != (self.sign.iter().product::<i32>() == 1)
    }

    /// The image of `cell`.
    pub fn apply(self, cell: Cell) -> Cell {
        let axes = cell.axes();
        Cell::from_axes(std::array::from_fn(|axis| self.sign[axis] * axes[self.source[axis]]))
    }

    fn keeps_axes(self) -> bool {
        self.source == Self::IDENTITY.source
    }
}

/// A turn and then a shift, on the unrolled surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Motion {
    /// Applied first.
    pub turn: Turn,
    /// Applied second.
    pub shift: Cell,
}

impl Motion {
    /// The image of `cell`. On a joined board, pass it to [`Region::wrap`].
    pub fn apply(self, cell: Cell) -> Cell {
        self.turn.apply(cell) + self.shift
    }
}

impl Region {
    /// The group of motions that carry the cells and walls onto themselves, the identity first.
    /// Two of them may move the cells alike, as on a board of one row.
    pub fn symmetries(&self) -> impl Iterator<Item = Motion> + '_ {
        let (least, most) = self.frame();
        let surface = self.surface();
        let is_square_torus = surface == Surface::Torus && self.size().rows == self.size().columns;
        let turns: Vec<Turn> = match surface {
            Surface::Space => Turn::of_space().collect(),
            Surface::Plane => Turn::of_plane().collect(),
            _ => Turn::of_plane().filter(|turn| turn.keeps_axes() || is_square_torus).collect(),
        };
        let motions = turns.into_iter().flat_map(move |turn| {
            let (corner, _) =
                Cell::bounds([least, most].map(|c| turn.apply(c))).unwrap_or_default();
            self.slides().map(move |slide| Motion { turn, shift: least - corner + slide })
        });
        motions.filter(|&motion| self.is_kept_by(motion))
    }

    /// The box that a symmetry must map to itself: tight on free axes, whole on the others.
    fn frame(&self) -> (Cell, Cell) {
        let (mut least, mut most) = Cell::bounds(self.cells()).unwrap_or_default();
        if self.surface().joins_columns() {
            (least.column, most.column) = (0, self.size().columns as i32 - 1);
        }
        if self.surface().joins_rows() || self.surface().is_twisted() {
            (least.row, most.row) = (0, self.size().rows as i32 - 1);
        }
        (least, most)
    }

    /// The shifts along joined axes that respect the joins.
    fn slides(&self) -> impl Iterator<Item = Cell> + use<> {
        let (rows, surface) = (self.size().rows.max(1) as i32, self.surface());
        let columns = if surface.joins_columns() { self.size().columns.max(1) as i32 } else { 1 };
        // The twist of a Klein bottle reverses a shift of the rows, so it must be its own reverse.
        let downs = (0..if surface.joins_rows() { rows } else { 1 })
            .filter(move |down| !surface.is_twisted() || 2 * down % rows == 0);
        downs.flat_map(move |down| (0..columns).map(move |across| Cell::flat(down, across)))
    }

    fn is_kept_by(&self, motion: Motion) -> bool {
        let image = |cell| self.wrap(motion.apply(cell));
        self.cells().all(|cell| self.contains(image(cell)))
            && self.walls().all(|(a, b)| self.has_wall(image(a), image(b)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    #[test]
    fn half_of_all_turns_are_mirrors() {
        assert_eq!(Turn::of_space().filter(|turn| turn.is_mirror()).count(), 24);
        assert_eq!(Turn::of_plane().filter(|turn| turn.is_mirror()).count(), 4);
        assert!(Turn::FLIP_ROWS.is_mirror() && !Turn::IDENTITY.is_mirror());
    }

    #[test]
    fn each_surface_has_its_group() {
        let order = |size, surface| Region::full(size, surface).unwrap().symmetries().count();
        assert_eq!(order(Size::flat(4, 4), Surface::Plane), 8);
        assert_eq!(order(Size::flat(4, 6), Surface::Plane), 4);
        assert_eq!(order(Size { rows: 3, columns: 3, layers: 3 }, Surface::Space), 48);
        assert_eq!(order(Size::flat(4, 6), Surface::Cylinder), 24);
        assert_eq!(order(Size::flat(4, 4), Surface::Torus), 128);
        assert_eq!(order(Size::flat(4, 6), Surface::Moebius), 24);
        assert_eq!(order(Size::flat(4, 6), Surface::Klein), 48);
        assert_eq!(order(Size::flat(3, 6), Surface::Klein), 24);
    }
}
