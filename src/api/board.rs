//! What is to be covered: cells on a grid, the vertices of a graph, or the items of a DLX file.

use std::fmt;

use num_rational::BigRational;
use tilecount_bitboard::{Cell, Grid, Lattice, Region, Size, Surface};
use tilecount_formats::cover::{self, Graph};
use tilecount_formats::read::{self, Source};
use tilecount_puzzle::{Opened, Statement};
use tilecount_search::Control;

use super::{BoardOptions, Error, Limits};

/// The cells to be tiled, or the vertices of a graph.
#[derive(Clone)]
pub struct Board(pub(crate) Opened);

impl Board {
    /// A flat board with no holes.
    pub fn rectangle(rows: usize, columns: usize) -> Result<Self, Error> {
        Ok(Self::of(Region::full(Size::flat(rows, columns), Surface::Plane)?))
    }

    /// A board as the command line names it, such as `4x4x8`, `aztec:5` or `torus:6x6`. As there,
    /// any other text is the path of a file to read, and `-` is standard input.
    pub fn load(name: &str) -> Result<Self, Error> {
        let mut statement = Statement::default();
        statement.board.push_str(name);
        Ok(Self(statement.open_source(Source::Spec(name), &Control::new(u64::MAX))?))
    }

    /// The board that `statement` names, read as its options say. Those that change a board, such
    /// as `remove`, are left to [`Board::shaped`] or [`Puzzle::on`](super::Puzzle::on).
    pub fn open(statement: &Statement, limits: &Limits) -> Result<Self, Error> {
        Ok(Self::remarked(statement.open(&limits.control())?, limits))
    }

    /// [`Board::open`] for the contents of a file, in any of the forms that a file may have.
    pub fn parse(text: &str, statement: &Statement, limits: &Limits) -> Result<Self, Error> {
        let opened = statement.open_source(Source::Text(text.as_bytes()), &limits.control())?;
        Ok(Self::remarked(opened, limits))
    }

    /// A flat board drawn with `#` for a cell and `.` for a gap.
    ///
    /// ```
    /// let ring = tilecount::Board::from_picture("###\n#.#\n###")?;
    /// assert_eq!(ring.area(), 8);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn from_picture(picture: &str) -> Result<Self, Error> {
        Ok(Self::of(read::picture(picture)?))
    }

    /// A board of these cells, each `[row, column]` or, for a solid, `[row, column, layer]`.
    ///
    /// A triangle points up if its row and column have an even sum. Hexagons are two columns apart,
    /// and staggered from row to row. The board is moved so that its least row and column are 0.
    ///
    /// ```
    /// use tilecount::{Board, Grid, Tiles, count};
    ///
    /// let hexagon = Board::from_cells(Grid::Triangular, [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2]])?;
    /// assert_eq!(count(&hexagon, &Tiles::new("lozenge"))?, 2u32.into());
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn from_cells(
        grid: super::Grid,
        cells: impl IntoIterator<Item = impl AsRef<[i32]>>,
    ) -> Result<Self, Error> {
        let (grid, mut listed, mut axes) = (Grid::from(grid), Vec::new(), None);
        for cell in cells {
            let cell = cell.as_ref();
            if !(2..=3).contains(&cell.len()) || *axes.get_or_insert(cell.len()) != cell.len() {
                return Err(Error::input("cells must be all pairs, or all triples"));
            }
            listed.push(Cell {
                row: cell[0],
                column: cell[1],
                layer: cell.get(2).map_or(0, |&l| l),
            });
        }
        let Some((least, most)) = Cell::bounds(listed.iter().copied()) else {
            return Ok(Self::of(Region::on(
                Lattice::through(grid, Cell::default()),
                Size::flat(0, 0),
            )?));
        };
        if least
            .axes()
            .into_iter()
            .zip(most.axes())
            .any(|(low, high)| high.checked_sub(low).is_none())
        {
            return Err(Error::input(format!("the cells {least} and {most} are too far apart")));
        }
        let size = Size::between(least, most);
        let anchor = match grid {
            Grid::Hexagonal => {
                Cell::flat((listed[0].row ^ least.row) & 1, (listed[0].column ^ least.column) & 1)
            }
            _ => Cell::flat(least.row & 1, least.column & 1),
        };
        let lattice = Lattice::through(grid, anchor);
        let mut region = match (axes, grid) {
            (Some(3), Grid::Square) => Region::empty(size, Surface::Space)?,
            (Some(3), _) => return Err(Error::input(format!("the {grid} grid has no layers"))),
            _ => Region::on(lattice, size)?,
        };
        for cell in listed {
            if !lattice.holds(cell - least) {
                return Err(Error::input(format!("the cell {cell} lies between two hexagons")));
            } else if region.contains(cell - least) {
                return Err(Error::input(format!("the cell {cell} is repeated")));
            }
            region.insert(cell - least);
        }
        Ok(Self::of(region))
    }

    /// A graph, whose tilings by the default tiles are its perfect matchings.
    ///
    /// ```
    /// use tilecount::{Board, Tiles, count};
    ///
    /// let square = Board::from_edges([(0, 1), (1, 2), (2, 3), (3, 0)])?;
    /// assert_eq!(count(&square, &Tiles::default())?, 2u32.into());
    /// assert_eq!(count(&square, &Tiles::new("edge,vertex"))?, 7u32.into());
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn from_edges<V: ToString>(edges: impl IntoIterator<Item = (V, V)>) -> Result<Self, Error> {
        Self::from_graph([], edges.into_iter().map(|(from, to)| (from, to, None)))
    }

    /// The same with weights on any of the edges, and with `vertices` that may be on no edge.
    pub fn from_graph<V: ToString>(
        vertices: impl IntoIterator<Item = V>,
        edges: impl IntoIterator<Item = (V, V, Option<BigRational>)>,
    ) -> Result<Self, Error> {
        let mut graph = Graph::default();
        for vertex in vertices {
            graph.vertex(&vertex.to_string())?;
        }
        for (from, to, weight) in edges {
            let (from, to) = (graph.vertex(&from.to_string())?, graph.vertex(&to.to_string())?);
            graph.edge(from, to, weight)?;
        }
        Ok(Self(Opened::Graph(graph)))
    }

    /// The board less one cell, counted from 0 at the top left. In a solid it is in the first layer.
    pub fn without(mut self, row: i32, column: i32) -> Result<Self, Error> {
        if self.region_mut()?.remove(Cell::flat(row, column)) {
            return Ok(self);
        }
        Err(Error::input(format!("the board has no cell {row},{column}")))
    }

    /// The board after the `scale`, `remove` and `keep` of `options`.
    pub fn shaped(mut self, options: &BoardOptions, limits: &Limits) -> Result<Self, Error> {
        read::shape_board(self.region_mut()?, options, &limits.control())?;
        limits.note(format_args!("board: {}", read::describe_board(self.region()?)));
        Ok(self)
    }

    /// The number of cells, vertices or items. It is 0 for a file that cannot be made a puzzle.
    pub fn area(&self) -> usize {
        let reading = match &self.0 {
            Opened::Board(reading) => return reading.region.area(),
            Opened::Graph(graph) => graph.clone().cover(None),
            Opened::Cover(form, text) => cover::parse(text, *form, None, &Default::default()),
        };
        reading.map_or(0, |reading| reading.cover.items.len())
    }

    pub(crate) fn of(region: Region) -> Self {
        Self(region.into())
    }

    /// Fails for a graph.
    pub(crate) fn region(&self) -> Result<&Region, Error> {
        if let Opened::Board(reading) = &self.0 { Ok(&reading.region) } else { Err(no_grid()) }
    }

    fn region_mut(&mut self) -> Result<&mut Region, Error> {
        if let Opened::Board(reading) = &mut self.0 {
            Ok(&mut reading.region)
        } else {
            Err(no_grid())
        }
    }

    fn remarked(opened: Opened, limits: &Limits) -> Self {
        opened.notes().iter().for_each(|note| limits.note(note));
        opened.warnings().iter().for_each(|warning| limits.warn(warning));
        Self(opened)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let description =
            self.region().map_or("a graph or exact cover".into(), read::describe_board);
        write!(f, "Board({description})")
    }
}

fn no_grid() -> Error {
    Error::input("this needs a board of cells, not a graph or a DLX file")
}
