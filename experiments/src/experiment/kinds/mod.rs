//! The kinds of table that an experiment can declare, one to a file.

mod arguments;
mod counts;
mod monomers;
mod pairs;
mod profiles;
mod random;
mod reach;

use std::fmt;
use std::time::Instant;

use serde::Deserialize;
use tilecount_bitboard::{Orient, Region};
use tilecount_formats::read;
use tilecount_formats::table::Table;
use tilecount_puzzle::{Puzzle, Statement};
use tilecount_search::{Control, Error, Result};
use toml::Spanned;

use super::declaration::{Declared, Source};
use crate::sweep::{Axes, Form, Parameter, Question};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    Arguments(Declared<arguments::Arguments>),
    Counts(counts::Counts),
    Monomers(monomers::Monomers),
    Pairs(pairs::Pairs),
    Profiles(profiles::Profiles),
    Random(random::Random),
    Reach(reach::Reach),
}

impl Kind {
    /// A quick table has some of the full table's rows, in the same order.
    pub fn measure(&self, job: &Job) -> Result<Table> {
        match self {
            Self::Arguments(kind) => kind.own.measure(&kind.question()?, job.quick, job.control),
            Self::Counts(kind) => kind.measure(job),
            Self::Monomers(kind) => kind.measure(job),
            Self::Pairs(kind) => kind.measure(job.control),
            Self::Profiles(kind) => kind.measure(job),
            Self::Random(kind) => kind.measure(job.quick, job.control),
            Self::Reach(kind) => kind.measure(job),
        }
    }
}

/// What a table is measured under.
pub(super) struct Job<'a> {
    pub quick: bool,
    pub control: &'a Control,
    pub source: &'a Source,
}

type Cases<T> = Vec<Spanned<Declared<T>>>;

impl Job<'_> {
    /// Measures each case. An error says which line declared it.
    fn each<T, R>(
        &self,
        cases: &Cases<T>,
        mut measure: impl FnMut(&Declared<T>) -> Result<R>,
    ) -> Result<Vec<R>> {
        let one = |case: &Spanned<_>| {
            measure(case.get_ref()).map_err(|error| self.source.blame(case.span(), error))
        };
        cases.iter().map(one).collect()
    }
}

fn parameters(ranges: &[String]) -> Result<Vec<Parameter>> {
    ranges.iter().map(|range| range.parse()).collect()
}

/// What `question` states over some ranges, each with its board. It may not say how to count.
fn boards(
    question: &Question,
    ranges: &[String],
    control: &Control,
) -> Result<Vec<(Statement, Region)>> {
    let others = Question { statement: Statement::default(), ..question.clone() };
    if let Some(name) = others.given().keys().next() {
        return Err(Error::input(format!("this kind of table takes no {name}")));
    }
    let (axes, grid) = Axes::grid(&parameters(ranges)?)?;
    let form = Form::new(question, axes)?;
    let board = |values: &Vec<i64>| {
        let statement = form.at(values)?.statement;
        let region =
            read::setup(&statement.board, &statement.reading, &statement.tiles, control)?.region;
        Ok((statement, region))
    };
    grid.iter().map(board).collect()
}

fn dominoes(region: &Region) -> Result<Puzzle> {
    Puzzle::new(region, &read::tiles("domino", Orient::Free, region)?)
}

struct Seconds(f64);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.6}", self.0)
    }
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Seconds)> {
    let started = Instant::now();
    Ok((work()?, Seconds(started.elapsed().as_secs_f64())))
}
