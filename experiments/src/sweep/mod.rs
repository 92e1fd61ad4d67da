//! One question, counted at many points.
//!
//! A [`Question`] and its [`Parameter`]s make a [`Sweep`], which lists the points. Running it fills
//! a [`Sheet`], and every output, checkpoint and part is a form of that sheet.

mod document;
mod formats;
mod holes;
mod parameter;
mod parts;
mod plot;
mod question;
mod recurrence;
mod run;
mod sheet;
mod store;
mod strip;
mod template;

use tilecount_search::runs::Shard;
use tilecount_search::{Control, Error, Result};

pub use document::PART_FORMAT;
pub use formats::Format;
pub use parameter::Parameter;
pub(crate) use parameter::grid;
pub use parts::merge;
pub(crate) use question::OrientName;
pub use question::Question;
use question::Reader;
pub use recurrence::{Finding, Recurrence};
pub use run::Settings;
pub use sheet::{Counts, Point, Row, Sheet};
pub use store::Store;
pub(crate) use template::fill;

/// The most points of one sweep.
pub const MAX_POINTS: usize = 1_000_000;

/// A question, and the points at which to ask it.
pub struct Sweep {
    reader: Reader,
    /// Ascending.
    points: Vec<Point>,
    /// For each point, the first one that a symmetry shows to have the same count.
    alike: Vec<usize>,
    part: Option<sheet::Part>,
}

impl Sweep {
    /// Reads the files that the question names, and fails if any point has no board.
    pub fn new(question: Question, parameters: &[Parameter], control: &Control) -> Result<Self> {
        let grid = parameter::grid(parameters)?;
        let reader = Reader::new(question, parameters, &grid, control)?;
        let (mut points, mut alike) = (Vec::new(), Vec::new());
        for values in grid {
            let (whole, first) = (Point { values, holes: Vec::new() }, points.len());
            match reader.question.holes {
                None => {
                    points.push(whole);
                    alike.push(first);
                }
                Some(size) => {
                    let problem = reader.problem(&whole)?;
                    for (holes, like) in holes::all(&problem, size, MAX_POINTS - first, control)? {
                        points.push(Point { values: whole.values.clone(), holes });
                        alike.push(first + like);
                    }
                }
            }
        }
        if points.is_empty() {
            return Err(Error::input("--holes is more than the board has cells"));
        }
        Ok(Self { reader, points, alike, part: None })
    }

    /// Keeps the points of one shard. Those that a symmetry makes alike stay together.
    pub fn shard(self, shard: Shard) -> Self {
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
        Self { reader: self.reader, points, alike, part }
    }

    /// A sheet on which every point is still to be counted.
    pub fn blank_sheet(&self) -> Sheet {
        Sheet {
            question: self.reader.question.clone(),
            parameters: self.reader.names.clone(),
            files: self.reader.digests.clone(),
            part: self.part.clone(),
            rows: self.points.iter().map(|point| (point.clone(), Row::Pending)).collect(),
        }
    }

    /// The board at a point.
    pub fn region(&self, point: &Point) -> Result<tilecount_bitboard::Region> {
        self.reader.region(point)
    }

    /// What the readers of the boards' files had to say: their notes, and their warnings.
    pub fn remarks(&self) -> (&[String], &[String]) {
        (&self.reader.notes, &self.reader.warnings)
    }
}
