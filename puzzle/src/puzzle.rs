//! A problem, with what its cells and placements stand for.

use std::ops::Deref;
use std::sync::Arc;

use tilecount_bitboard::{Cell, Region, TileSet};
use tilecount_formats::cover::Cover;
use tilecount_formats::read;
use tilecount_search::{Control, Error, Problem, Reservation, Result};

use crate::axes::{Axes, Axis};
use crate::cover::Legend;
use crate::volume::Volume;
use crate::{Geometry, Rules, Statement, lowering};

/// A board, tiles and rules. It dereferences to the [`Problem`] that the engines see.
#[derive(Clone)]
pub struct Puzzle {
    problem: Problem,
    axes: Axes,
    meaning: Meaning,
    notes: Vec<String>,
    warnings: Vec<String>,
    _memory: Arc<Reservation>,
}

#[derive(Clone)]
enum Meaning {
    Board(Arc<Geometry>),
    Cover(Arc<Legend>),
}

impl Puzzle {
    /// The tilings of `region` by `tiles`, set up under no limits.
    pub fn new(region: &Region, tiles: &TileSet) -> Result<Self> {
        Self::with_rules(region, tiles, &Rules::default(), &Control::new(u64::MAX))
    }

    /// The same for a board by name or path, and a list of tiles that turn freely.
    pub fn named(board: &str, tiles: &str) -> Result<Self> {
        let mut statement = Statement { board: board.into(), ..Statement::default() };
        statement.tiles.tiles = Some(tiles.into());
        statement.puzzle(&Control::new(u64::MAX))
    }

    /// The tilings of `region` by `tiles` that keep `rules`. Its memory counts against `control`
    /// for as long as it lives.
    pub fn with_rules(
        region: &Region,
        tiles: &TileSet,
        rules: &Rules,
        control: &Control,
    ) -> Result<Self> {
        let ((mut problem, mut axes), geometry) = lowering::board(region, tiles, rules, control)?;
        if axes.has_volume() {
            problem = with_volume(&problem, &geometry, &mut axes, control)?;
        }
        let _memory = Arc::new(control.reserve(problem.bytes() + geometry.bytes())?);
        Ok(Self {
            problem,
            axes,
            meaning: Meaning::Board(geometry),
            notes: Vec::new(),
            warnings: Vec::new(),
            _memory,
        })
    }

    /// The matchings of a graph, or the solutions of an exact cover, that keep `rules`.
    pub fn of_cover(cover: Cover, rules: &Rules, control: &Control) -> Result<Self> {
        let ((problem, axes), legend) = lowering::cover(cover, rules, control)?;
        lowering::refuse_on_cover(&[(axes.has_volume(), "--by volume")])?;
        let _memory = Arc::new(control.reserve(problem.bytes() + legend.bytes())?);
        Ok(Self {
            problem,
            axes,
            meaning: Meaning::Cover(legend.into()),
            notes: Vec::new(),
            warnings: Vec::new(),
            _memory,
        })
    }

    pub(crate) fn remarked(self, notes: Vec<String>, warnings: Vec<String>) -> Self {
        Self { notes, warnings, ..self }
    }

    /// The board and tiles, unless the puzzle is a graph or a bare exact cover.
    pub fn geometry(&self) -> Option<&Geometry> {
        match &self.meaning {
            Meaning::Board(geometry) => Some(geometry),
            Meaning::Cover(_) => None,
        }
    }

    /// The items and options, if it is.
    pub fn names(&self) -> Option<&Legend> {
        match &self.meaning {
            Meaning::Board(_) => None,
            Meaning::Cover(legend) => Some(legend),
        }
    }

    /// Where each cell lies, in reading order. It is empty where there is no geometry.
    pub fn cells(&self) -> &[Cell] {
        self.geometry().map_or(&[], |geometry| &geometry.cells)
    }

    /// How to read the statistics and the objective.
    pub fn axes(&self) -> &Axes {
        &self.axes
    }

    /// What was understood, a line for each thing.
    pub fn describe(&self) -> Vec<String> {
        let lines = match &self.meaning {
            Meaning::Board(geometry) => vec![
                format!("board: {}", read::describe_board(&geometry.region)),
                format!("tiles: {}", read::describe_tiles(&geometry.tiles)),
            ],
            Meaning::Cover(legend) => vec![format!("board: {}", legend.cover.describe())],
        };
        [&self.notes[..], &lines].concat()
    }

    /// Why the tiles, or a graph or exact cover, may have been meant otherwise.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Fills in each statistic that is a volume. Flips are those of the board with no rules.
fn with_volume(
    problem: &Problem,
    geometry: &Geometry,
    axes: &mut Axes,
    control: &Control,
) -> Result<Problem> {
    if !geometry.optional.is_empty() {
        return Err(Error::input("--by volume cannot go with --optional: a gap has no height"));
    }
    let plain = Puzzle::with_rules(&geometry.region, &geometry.tiles, &Rules::default(), control)?;
    let (volume, all) =
        (Volume::new(&plain, control)?, &plain.geometry().expect("it is a board").labels);
    let value = |label| volume.values[all.binary_search(label).expect("rules add no placement")];
    let mut weights = problem.weights().clone();
    for (axis, values) in axes.by.iter_mut().zip(&mut weights.statistics) {
        if let Axis::Volume { offset } = axis {
            (*offset, *values) = (volume.offset, geometry.labels.iter().map(value).collect());
        }
    }
    Ok(problem.with_weights(weights))
}

impl Deref for Puzzle {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.problem
    }
}

impl std::fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.problem.fmt(f)
    }
}
