//! One question, counted at many points.
//!
//! A [`Question`] and its [`Parameter`]s make a [`Sweep`], which lists the points. Running it fills
//! a [`Sheet`], and every output, checkpoint and part is a form of that sheet.

mod document;
mod findings;
mod formats;
mod holes;
mod identity;
mod map;
mod parameter;
mod parts;
mod passes;
mod plot;
mod question;
mod reader;
mod run;
mod runner;
mod sheet;
mod store;
mod terms;

use tilecount_bitboard::Region;
use tilecount_puzzle::Puzzle;
use tilecount_search::runs::Shard;
use tilecount_search::{Control, Error, Reservation, Result};

pub use document::PART_FORMAT;
pub use formats::{Format, Layout, Read, Term};
pub use identity::Identity;
pub use map::HoleMaps;
pub use parameter::{Axes, Parameter};
pub use parts::merge;
pub(crate) use plot::ln;
pub(crate) use question::Form;
pub use question::{Question, SweepOptions};
use reader::Reader;
pub use run::Settings;
pub use sheet::{Counts, Point, Row, Sheet};
pub use store::Store;
pub(crate) use terms::objections_to_b_file;

/// The most points of one sweep.
pub const MAX_POINTS: usize = 1_000_000;

/// About what a point with a short count takes: in the list, on the sheet, and while it is written.
const POINT_BYTES: u64 = 1024;

/// Gives the puzzle at some values of the parameters. It may be asked twice, and on any thread.
pub type Function = Box<dyn Fn(&[i64]) -> Result<Puzzle> + Send + Sync>;

/// A question, and the points at which to ask it.
pub struct Sweep {
    question: Question,
    reader: Reader,
    /// It stands in for the question's statement.
    function: Option<Function>,
    /// Ascending.
    points: Vec<Point>,
    /// For each point, the first one that a symmetry shows to have the same count.
    alike: Vec<usize>,
    part: Option<sheet::Part>,
    _memory: Reservation,
}

impl Sweep {
    /// Reads the files that the question names, and fails if any point has no board.
    pub fn new(question: Question, parameters: &[Parameter], control: &Control) -> Result<Self> {
        let mut memory = control.reserve(0)?;
        let (axes, grid) = Axes::grid_within(parameters, &mut memory, control)?;
        let form = Form::new(&question, axes)?;
        check(&question, &form.axes)?;
        form.check_uses()?;
        let reader = Reader::new(form, &grid, control)?;
        let (mut points, mut alike) = (Vec::new(), Vec::new());
        for values in grid {
            let (whole, first) = (Point::at(values), points.len());
            let Some(size) = question.options.holes else {
                points.push(whole);
                alike.push(first);
                continue;
            };
            let puzzle = reader.puzzle(&reader.at(&whole)?.statement, control)?;
            let sets = holes::all(&puzzle, size, MAX_POINTS - first, control)?;
            memory.grow(sets.len() as u64 * POINT_BYTES)?;
            for (holes, like) in sets {
                points.push(Point { values: whole.values.clone(), holes });
                alike.push(first + like);
            }
        }
        if points.is_empty() {
            return Err(Error::input("--holes is more than the board has cells"));
        }
        Ok(Self { question, reader, function: None, points, alike, part: None, _memory: memory })
    }

    /// A sweep over the puzzles that `function` gives. The question's statement only titles it.
    pub fn of_function(
        function: Function,
        question: Question,
        parameters: &[Parameter],
        control: &Control,
    ) -> Result<Self> {
        if question.options.holes.is_some() {
            return Err(Error::input("--holes needs a board, and not a function that gives one"));
        }
        let mut memory = control.reserve(0)?;
        let (axes, grid) = Axes::grid_within(parameters, &mut memory, control)?;
        check(&question, &axes)?;
        let reader = Reader::new(Form::new(&question, axes)?, &[], control)?;
        let (alike, points) = grid.into_iter().map(Point::at).enumerate().unzip();
        Ok(Self {
            question,
            reader,
            function: Some(function),
            points,
            alike,
            part: None,
            _memory: memory,
        })
    }

    /// What it asks, with the expressions still in it.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// Fails if a later run could not tell whether stored rows are its own.
    pub fn check_storable(&self) -> Result<()> {
        let why = "a sweep over a function cannot be saved or sharded, since no file can name it";
        if self.function.is_some() { Err(Error::input(why)) } else { Ok(()) }
    }

    /// Keeps the points of one shard. Those that a symmetry makes alike stay together.
    pub fn shard(self, shard: Shard) -> Result<Self> {
        self.check_storable()?;
        let SweepOptions { first, recurrence, gf, .. } = self.question.options;
        if first || recurrence || gf {
            return Err(Error::input(
                "--first, --recurrence and --gf need all points, not a --shard",
            ));
        }
        let part = Some(sheet::Part::of(shard, &self.points));
        let (mut points, mut alike, mut classes) = (Vec::new(), Vec::new(), 0);
        let mut places = vec![None; self.points.len()];
        for (index, (point, like)) in self.points.into_iter().zip(self.alike).enumerate() {
            if like == index {
                places[index] = shard.owns(classes).then_some(points.len());
                classes += 1;
            }
            if let Some(place) = places[like] {
                points.push(point);
                alike.push(place);
            }
        }
        Ok(Self { points, alike, part, ..self })
    }

    /// A sheet on which every point is still to be counted.
    pub fn blank_sheet(&self) -> Sheet {
        let mut question = self.question.clone();
        if self.function.is_none() {
            question.statement.tiles.tiles.get_or_insert(self.reader.default_tile.into());
        }
        Sheet {
            question: question.identity(),
            parameters: self.reader.form.axes.clone(),
            files: self.reader.digests.clone(),
            part: self.part.clone(),
            rows: self.points.iter().map(|point| (point.clone(), Row::Pending)).collect(),
            factors: Default::default(),
        }
    }

    /// The board at a point, if there is one to be had without its puzzle.
    fn region(&self, point: &Point, control: &Control) -> Result<Option<Region>> {
        match self.function {
            Some(_) => Ok(None),
            None => self.reader.region(&self.reader.at(point)?.statement, control),
        }
    }

    fn puzzle(&self, point: &Point, question: &Question, control: &Control) -> Result<Puzzle> {
        match &self.function {
            Some(function) => function(&point.values),
            None => self.reader.puzzle(&question.statement, control),
        }
    }

    /// What the readers of its files had to say: their notes, and their warnings.
    pub fn remarks(&self) -> (Vec<&String>, Vec<&String>) {
        let opened = self.reader.digests.keys().filter_map(|name| self.reader.opened.get(name));
        let warnings = opened.clone().flat_map(|opened| opened.warnings());
        (
            opened.flat_map(|opened| opened.notes()).collect(),
            warnings.chain(&self.reader.warnings).collect(),
        )
    }
}

fn check(question: &Question, axes: &Axes) -> Result<()> {
    if axes.names.is_empty() && question.options.holes.is_none() {
        return Err(Error::input("a sweep needs a parameter, as in '4x{n}' n=1..10, or --holes"));
    }
    let identity = question.identity();
    match ["mod", "weight", "weights"].into_iter().find(|name| identity.has(name)) {
        Some(name) if question.options.first => Err(Error::input(format!(
            "--first cannot go with --{name}, under which a board with tilings may give 0"
        ))),
        _ => Ok(()),
    }
}
