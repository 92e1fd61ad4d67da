//! Boards by name, such as `6x10`, `aztec:5` or `hexagon:2,3,4`.

use std::ops::RangeInclusive;

use strum::EnumString;
use tilecount_bitboard::limits::MAX_CELLS;
use tilecount_bitboard::{Cell, Grid, InputError, Lattice, Region, Size, Surface};

use super::grids::{HEXAGONAL, SQUARE, TRIANGULAR};
use super::pieces::sphinx;
use super::words::{number, quoted, refuse, sides, size};

#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
enum Form {
    #[strum(disabled)]
    Box,
    Mutilated,
    Aztec,
    Staircase,
    Cylinder,
    Torus,
    #[strum(serialize = "moebius", serialize = "mobius", serialize = "möbius")]
    Moebius,
    Klein,
    Triangle,
    Hexagon,
    Parallelogram,
    Trapezoid,
    Sphinx,
    Benzel,
}

/// A board's name. Its numbers are not checked until the region is made.
pub(super) struct Named<'a> {
    spec: &'a str,
    form: Form,
    numbers: &'a str,
}

impl<'a> Named<'a> {
    /// Nothing if `spec` has no such form.
    pub fn parse(spec: &'a str) -> Option<Self> {
        let spec = spec.trim();
        let (form, numbers) = match spec.split_once(':') {
            Some((name, numbers)) => (name.trim().to_lowercase().parse().ok()?, numbers),
            None => sides(spec).filter(|sides| sides.len() > 1).map(|_| (Form::Box, spec))?,
        };
        Some(Self { spec, form, numbers })
    }

    /// The grids on which the name has a meaning.
    pub fn grids(&self) -> &'static [Grid] {
        match self.form {
            Form::Triangle | Form::Hexagon | Form::Parallelogram | Form::Trapezoid => {
                &[Grid::Triangular, Grid::Hexagonal]
            }
            Form::Sphinx => TRIANGULAR,
            Form::Benzel => HEXAGONAL,
            _ => SQUARE,
        }
    }

    /// The board on one of those grids.
    pub fn region(&self, grid: Grid) -> Result<Region, InputError> {
        let numbers = match self.form {
            Form::Hexagon | Form::Benzel => self.numbers.split(',').map(number).collect(),
            _ => sides(self.numbers),
        };
        let numbers: Vec<usize> = numbers.unwrap_or_default();
        if numbers.iter().any(|&number| number > MAX_CELLS) {
            refuse!("{} is past the limit of {MAX_CELLS} cells", quoted(self.spec));
        }
        let joined = |surface| Region::full(self.flat(&numbers)?, surface);
        match (self.form, &numbers[..]) {
            (Form::Box, [_, _]) => Region::full(size(&numbers, self.spec)?, Surface::Plane),
            (Form::Box, _) => Region::full(size(&numbers, self.spec)?, Surface::Space),
            (Form::Mutilated, _) => mutilated(self.flat(&numbers)?),
            (Form::Cylinder, _) => joined(Surface::Cylinder),
            (Form::Torus, _) => joined(Surface::Torus),
            (Form::Moebius, _) => joined(Surface::Moebius),
            (Form::Klein, _) => joined(Surface::Klein),
            (Form::Aztec, &[n]) => aztec(n, n),
            (Form::Aztec, &[m, n]) => aztec(m, n),
            (Form::Aztec, _) => self.needs("an order, as in aztec:5 or aztec:3x5"),
            (Form::Staircase, &[n]) => by_rows(Lattice::SQUARE, Size::flat(n, n), |row| 0..=row),
            (Form::Triangle, &[n]) => polygon(grid, [n], |[n]| [0, n, n, n]),
            (Form::Hexagon, &[n]) => polygon(grid, [n], |[n]| [n, n, n, 2 * n]),
            (Form::Hexagon, &[a, b, c]) => polygon(grid, [a, b, c], |[a, b, c]| [a, c, b, b + c]),
            (Form::Hexagon, _) => self.needs("one side or three, as in hexagon:3 or hexagon:2,3,4"),
            (Form::Parallelogram, _) => {
                let Size { rows, columns, .. } = self.flat(&numbers)?;
                polygon(grid, [rows, columns], |[rows, columns]| [columns, rows, 0, rows])
            }
            (Form::Trapezoid, &[rows, base]) if rows <= base => {
                polygon(grid, [rows, base], |[rows, base]| [base - rows, rows, rows, rows])
            }
            (Form::Trapezoid, _) => self.needs("rows and a base no shorter, as in trapezoid:3x5"),
            (Form::Sphinx, &[n]) => {
                let shape = sphinx();
                from_cells(shape.lattice(), shape.cells().iter().copied())?.scaled(n)
            }
            (Form::Benzel, &[a, b]) => benzel(a as i32, b as i32),
            (Form::Benzel, _) => self.needs("two numbers, as in benzel:5,7"),
            (Form::Staircase | Form::Triangle | Form::Sphinx, _) => {
                self.needs(&format!("one number, as in {}:5", self.name()))
            }
        }
    }

    fn name(&self) -> String {
        self.spec.split(':').next().unwrap_or_default().trim().to_lowercase()
    }

    fn flat(&self, numbers: &[usize]) -> Result<Size, InputError> {
        match *numbers {
            [side] => Ok(Size::flat(side, side)),
            [rows, columns] => Ok(Size::flat(rows, columns)),
            _ => self.needs(&format!("a size such as {0}:8 or {0}:6x10", self.name())),
        }
    }

    fn needs<T>(&self, what: &str) -> Result<T, InputError> {
        refuse!("{} needs {what}", quoted(self.spec))
    }
}

/// The region whose rows have these columns, as far as the grid has cells there.
fn by_rows(
    lattice: Lattice,
    size: Size,
    columns: impl Fn(i32) -> RangeInclusive<i32>,
) -> Result<Region, InputError> {
    let mut region = Region::on(lattice, size)?;
    for row in 0..size.rows as i32 {
        for column in columns(row) {
            region.insert(Cell::flat(row, column));
        }
    }
    Ok(region)
}

/// The region of these cells, in the least box.
fn from_cells(
    lattice: Lattice,
    cells: impl Iterator<Item = Cell> + Clone,
) -> Result<Region, InputError> {
    let Some((least, most)) = Cell::bounds(cells.clone()) else {
        return Region::on(lattice, Size::flat(0, 0));
    };
    let mut region =
        Region::on(lattice.moved(Cell::default() - least), Size::between(least, most))?;
    for cell in cells {
        region.insert(cell - least);
    }
    Ok(region)
}

fn mutilated(size: Size) -> Result<Region, InputError> {
    let mut region = Region::full(size, Surface::Plane)?;
    region.remove(Cell::flat(0, 0));
    region.remove(Cell::flat(size.rows as i32 - 1, size.columns as i32 - 1));
    Ok(region)
}

/// The rectangle with `m` steps on its upper left side and `n` on its upper right.
fn aztec(m: usize, n: usize) -> Result<Region, InputError> {
    let (size, m, n) = (Size::flat(m + n, m + n), m as i32, n as i32);
    by_rows(Lattice::SQUARE, size, |row| {
        (m - 1 - row).max(row - m)..=(m - 1 + 2 * n - row).min(row + m)
    })
}

/// A convex polygon with a level top. From its `lengths` in edges, `outline` gives the length of
/// the top, the rows for which the left and the right side slope outwards, and the rows in all.
/// Hexagons stand at the corners of the triangles, so their polygon has each length less by one.
fn polygon<const N: usize>(
    grid: Grid,
    lengths: [usize; N],
    outline: impl Fn([i32; N]) -> [i32; 4],
) -> Result<Region, InputError> {
    let is_hexagonal = grid == Grid::Hexagonal;
    let [top, left, right, rows] = outline(lengths.map(|n| n as i32 - i32::from(is_hexagonal)));
    // Where each level line of the polygon starts and ends, in half edges.
    let start = move |line: i32| (left - line).abs();
    let end = move |line: i32| left + 2 * top + right - (right - line).abs();
    let lattice = Lattice::through(grid, Cell::flat(0, left - i32::from(!is_hexagonal)));
    let is_flat = rows == 0 || top == 0 && left + right == rows && left.min(right) == 0;
    if is_hexagonal && lengths.contains(&0) || !is_hexagonal && is_flat {
        Region::on(lattice, Size::flat(0, 0))
    } else if is_hexagonal {
        let size = Size::flat(rows as usize + 1, end(right) as usize + 1);
        by_rows(lattice, size, |row| start(row)..=end(row))
    } else {
        let size = Size::flat(rows as usize, end(right) as usize - 1);
        by_rows(lattice, size, |row| {
            start(row).min(start(row + 1))..=end(row).max(end(row + 1)) - 2
        })
    }
}

/// The cells (i, j, k) with i + j + k = 1 and 1 - a <= j - i, k - j, i - k <= b - 1.
fn benzel(a: i32, b: i32) -> Result<Region, InputError> {
    // Each of i, j and k is a third of 1 plus two such differences.
    let reach = (a + b) / 3 + 1;
    if (reach as usize).saturating_pow(2) > MAX_CELLS / 4 {
        refuse!("benzel:{a},{b} is past the limit of {MAX_CELLS} cells");
    }
    let lattice = Lattice::through(Grid::Hexagonal, Cell::default());
    let all = (-reach..=reach).flat_map(|i| (-reach..=reach).map(move |j| [i, j, 1 - i - j]));
    let inside =
        all.filter(|[i, j, k]| [j - i, k - j, i - k].iter().all(|d| (1 - a..b).contains(d)));
    from_cells(lattice, inside.map(|[i, j, k]| lattice.cell([i - 1, j, k])))
}
