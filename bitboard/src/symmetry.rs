//! Rigid motions of the grid, and those that carry a region onto itself.

use crate::{Cell, Grid, Lattice, Region, Shape, Surface};

/// A rotation or reflection about the origin: a signed permutation of a grid's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    grid: Grid,
    source: [usize; 3],
    sign: [i32; 3],
}

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0], [1, 2, 0], [2, 0, 1]];

impl Turn {
    /// Leaves every cell where it is, on any grid.
    pub const IDENTITY: Self = Self { grid: Grid::Square, source: [0, 1, 2], sign: [1; 3] };

    /// Turns the rows upside down, as a twisted join does.
    pub const FLIP_ROWS: Self = Self { sign: [-1, 1, 1], ..Self::IDENTITY };

    /// The 48 symmetries of the cube, the identity first.
    pub fn of_space() -> impl Iterator<Item = Self> {
        ORDERS.into_iter().flat_map(|source| {
            (0..8).map(move |flips| Self {
                grid: Grid::Square,
                source,
                sign: std::array::from_fn(|axis| 1 - 2 * (flips >> axis & 1)),
            })
        })
    }

    /// The 8 symmetries of the square, the identity first.
    pub fn of_plane() -> impl Iterator<Item = Self> {
        Self::of_space().filter(|turn| turn.source[2] == 2 && turn.sign[2] == 1)
    }

    /// The point group of a grid, the identity first: 12 turns of triangles or hexagons, 8 of
    /// squares, and 48 in space.
    pub fn all(grid: Grid, surface: Surface) -> Vec<Self> {
        match (grid, surface) {
            (Grid::Square, Surface::Space) => Self::of_space().collect(),
            (Grid::Square, _) => Self::of_plane().collect(),
            _ => {
                // Rotations by 0, 60, … 300 degrees, and then the reflections.
                let turn =
                    |order: usize, sign| Self { grid, source: ORDERS[order], sign: [sign; 3] };
                let rotations = [turn(5, -1), turn(4, 1), turn(0, -1), turn(5, 1), turn(4, -1)];
                let mirrors =
                    [2, 1, 3].into_iter().flat_map(|order| [1, -1].map(|s| turn(order, s)));
                [Self::IDENTITY].into_iter().chain(rotations).chain(mirrors).collect()
            }
        }
    }

    /// Whether it exchanges left and right hands.
    pub fn is_mirror(self) -> bool {
        let is_cycle = (self.source[0] + 1) % 3 == self.source[1];
        // Among triangles and hexagons, changing every sign is a half turn.
        is_cycle != (self.grid != Grid::Square || self.sign.iter().product::<i32>() == 1)
    }

    /// The image of `cell`, on the lattice through 0,0.
    #[inline]
    pub fn apply(self, cell: Cell) -> Cell {
        let lattice = Lattice::through(self.grid, Cell::default());
        let axes = lattice.coordinates(cell);
        // Triangles turn about a corner, so the strip after it changes places with the one before.
        let is_about_corner = self.grid == Grid::Triangular;
        lattice.cell(std::array::from_fn(|axis| {
            let sign = self.sign[axis];
            sign * axes[self.source[axis]] - i32::from(is_about_corner && sign < 0)
        }))
    }

    fn keeps_axes(self) -> bool {
        self.source == Self::IDENTITY.source
    }
}

/// A turn and then a shift, on the unrolled surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Motion {
    /// What it does to a pose; see [`Shape::turned`].
    pub turn: Turn,
    /// Added after the turn.
    pub shift: Cell,
    /// Added before it, to reach the lattice on which turns act.
    offset: Cell,
}

impl Motion {
    /// The image of `cell`. On a joined board, pass it to [`Region::wrap`].
    #[inline]
    pub fn apply(self, cell: Cell) -> Cell {
        self.turn.apply(cell + self.offset) + self.shift
    }

    /// The image of `pose` laid at `origin` is `pose.turned(self.turn)` laid here, on the unrolled
    /// surface.
    pub fn origin(self, pose: &Shape, origin: Cell) -> Cell {
        let image = pose.cells().iter().map(|&cell| self.apply(origin + cell));
        Cell::bounds(image).unwrap_or_default().0
    }
}

impl Region {
    /// The group of motions that carry the cells, walls and marks onto themselves, the identity
    /// first. Two of them may move the cells alike, as on a board of one row.
    pub fn symmetries(&self) -> impl Iterator<Item = Motion> + '_ {
        let (least, most) = self.frame();
        let surface = self.surface();
        let is_square_torus = surface == Surface::Torus && self.size().rows == self.size().columns;
        let mut turns = Turn::all(self.grid(), surface);
        turns.retain(|turn| !surface.joins_columns() || turn.keeps_axes() || is_square_torus);
        let offset = self.lattice().offset();
        let motions = turns.into_iter().flat_map(move |turn| {
            let image = |cell| turn.apply(cell + offset);
            // Only among squares does a turn carry a box to a box.
            let bounds = match self.grid() {
                Grid::Square => Cell::bounds([least, most].map(image)),
                _ => Cell::bounds(self.cells().map(image)),
            };
            let (corner, _) = bounds.unwrap_or((offset, offset));
            self.slides().map(move |slide| Motion { turn, shift: least - corner + slide, offset })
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
        Lattice::through(self.grid(), motion.shift) == self.lattice()
            && self.cells().all(|cell| self.contains(image(cell)))
            && (!self.is_marked() || self.cells().all(|c| self.mark(image(c)) == self.mark(c)))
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
    fn turns_keep_neighbours_together_and_mirrors_reverse_their_order() {
        for grid in Grid::ALL {
            let lattice = Lattice::through(grid, Cell::default());
            let cells = [Cell::flat(2, 4), Cell::flat(-1, 2)];
            for turn in Turn::all(grid, Surface::Plane) {
                for cell in cells.into_iter().filter(|&cell| lattice.holds(cell)) {
                    let mut images: Vec<Cell> =
                        lattice.sides(cell).map(|c| turn.apply(c)).collect();
                    if turn.is_mirror() {
                        images.reverse();
                    }
                    let sides: Vec<Cell> = lattice.sides(turn.apply(cell)).collect();
                    assert!(sides.repeat(2).windows(sides.len()).any(|order| order == images));
                }
            }
        }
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
