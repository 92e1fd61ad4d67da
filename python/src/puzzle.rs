//! Puzzles, and the questions about one.

use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use tilecount::{BigRational, Counting, ExportFormat, Key, Run, Statement, Tile};

use crate::board::Board;
use crate::call::{Call, Wait, lock};
use crate::keywords::Keywords;
use crate::report::{Report, json};

/// A board, tiles and rules.
#[pyclass(frozen, module = "tilecount._native")]
pub struct Puzzle(pub tilecount::Puzzle);

/// One of the values that a count is split by.
#[derive(IntoPyObject)]
pub enum Value {
    Number(i64),
    Pieces(Vec<String>),
}

/// The total, the optimum, the parts, and the report.
pub type Count = (BigRational, Option<i64>, Option<Vec<(Vec<Value>, BigRational)>>, Report);

pub fn count(count: tilecount::Count) -> Count {
    let line = |line: &tilecount::Line| (values(&line.key), line.count.clone());
    let by = count.by.as_ref().map(|lines| lines.iter().map(line).collect());
    (count.count.clone(), count.optimum, by, Report::plain(count))
}

pub fn values(key: &[Key]) -> Vec<Value> {
    let value = |key: &Key| match key {
        Key::Number(number) => Value::Number(*number),
        Key::Pieces(names) => Value::Pieces(names.clone()),
        other => Value::Pieces(vec![other.to_string()]),
    };
    key.iter().map(value).collect()
}

#[pymethods]
impl Puzzle {
    #[new]
    fn new(py: Python, call: &Call, board: Py<Board>, keywords: Keywords) -> PyResult<Self> {
        let statement: Statement = keywords.finish()?;
        call.run(py, Wait::Briefly, move |limits| {
            tilecount::Puzzle::on(&board.get().0, &statement, limits).map(Self)
        })
    }

    fn describe(&self) -> String {
        self.0.to_string()
    }

    fn placement_count(&self) -> usize {
        self.0.placement_count()
    }

    fn tile(&self, placement: usize) -> PyResult<(String, Vec<Vec<i32>>, Vec<String>)> {
        let Tile { piece, cells, items, .. } =
            self.0.tile(placement).ok_or_else(|| PyKeyError::new_err(placement))?;
        Ok((piece, cells, items))
    }

    fn svg(&self, py: Python, call: &Call) -> PyResult<String> {
        self.ask(py, call, Wait::Briefly, |puzzle, limits| puzzle.svg(&[], limits))
    }

    fn count(&self, py: Python, call: &Call, mut keywords: Keywords) -> PyResult<Count> {
        let (run, counting): (Run, Counting) = (keywords.take()?, keywords.finish()?);
        self.ask(py, call, wait(&run), move |puzzle, limits| {
            puzzle.count_guarded(&counting, &run, limits).map(count)
        })
    }

    fn count_shard(
        &self,
        py: Python,
        call: &Call,
        shard: String,
        mut keywords: Keywords,
    ) -> PyResult<String> {
        let (run, counting): (Run, Counting) = (keywords.take()?, keywords.finish()?);
        self.ask(py, call, wait(&run), move |puzzle, limits| {
            puzzle.count_shard_guarded(&counting, shard.parse()?, &run, limits)
        })
    }

    fn estimate(
        &self,
        py: Python,
        call: &Call,
        ranks: Option<usize>,
        mut keywords: Keywords,
    ) -> PyResult<String> {
        let (run, counting): (Run, Counting) = (keywords.take()?, keywords.finish()?);
        self.ask(py, call, Wait::Briefly, move |puzzle, limits| {
            Ok(json(&puzzle.estimate_guarded(&counting, &run, ranks, limits)?))
        })
    }

    fn tilings(&self, call: &Call, keywords: Keywords) -> PyResult<Tilings> {
        Ok(Tilings(Arc::new(Mutex::new(self.0.tilings(keywords.finish()?, call.limits())))))
    }

    fn sample(
        &self,
        py: Python,
        call: &Call,
        seed: u64,
        how_many: usize,
        keywords: Keywords,
    ) -> PyResult<Vec<Report>> {
        keywords.none_left()?;
        self.ask(py, call, Wait::Briefly, move |puzzle, limits| {
            Ok(puzzle.sample(seed, how_many, limits)?.into_iter().map(Report::from).collect())
        })
    }

    fn heatmap(
        &self,
        py: Python,
        call: &Call,
        keywords: Keywords,
    ) -> PyResult<(BigRational, Vec<BigRational>, Report)> {
        keywords.none_left()?;
        self.ask(py, call, Wait::Briefly, |puzzle, limits| {
            let heatmap = puzzle.heatmap(limits)?;
            let (count, probabilities) =
                (heatmap.count().clone(), heatmap.probabilities().to_vec());
            Ok((
                count,
                probabilities,
                Report::new(heatmap, |map, limits| map.svg(limits).map(Some)),
            ))
        })
    }

    fn explain(&self, py: Python, call: &Call, keywords: Keywords) -> PyResult<Explained> {
        let options = keywords.finish()?;
        self.ask(py, call, Wait::Briefly, move |puzzle, limits| {
            let found = puzzle.explain(&options, limits)?;
            let (verdict, method, reason) =
                (found.verdict().name(), found.method().name(), found.reason().into());
            let (tiling, evidence) = (found.tiling().map(Report::from), Evidence(found.clone()));
            let report = Report::new(found, |found, limits| found.svg_within(limits).map(Some));
            Ok((verdict, method, reason, tiling, evidence, report))
        })
    }

    fn export(&self, py: Python, call: &Call, keywords: Keywords) -> PyResult<String> {
        #[derive(Default, Serialize, Deserialize)]
        struct Options {
            format: ExportFormat,
        }
        let Options { format } = keywords.finish()?;
        self.ask(py, call, Wait::Briefly, move |puzzle, limits| {
            let mut text = Vec::new();
            puzzle.export(format, &mut text, limits)?;
            Ok(String::from_utf8(text).expect("every format is text"))
        })
    }
}

/// The verdict, the method, the reason, any tiling, the evidence and the report.
type Explained = (&'static str, &'static str, String, Option<Report>, Evidence, Report);

/// What an explanation can write out.
#[pyclass(frozen, module = "tilecount._native")]
pub struct Evidence(tilecount::Explanation);

#[pymethods]
impl Evidence {
    fn certificate(slf: Py<Self>, py: Python, call: &Call) -> PyResult<String> {
        call.run(py, Wait::Briefly, move |_| slf.get().0.certificate())
    }

    fn proof(slf: Py<Self>, py: Python, call: &Call) -> PyResult<String> {
        call.run(py, Wait::Briefly, move |limits| slf.get().0.proof(limits))
    }
}

impl Puzzle {
    pub fn ask<T: Send + 'static>(
        &self,
        py: Python,
        call: &Call,
        wait: Wait,
        question: impl FnOnce(&tilecount::Puzzle, &tilecount::Limits) -> Result<T, tilecount::Error>
        + Send
        + 'static,
    ) -> PyResult<T> {
        let puzzle = self.0.clone();
        call.run(py, wait, move |limits| question(&puzzle, limits))
    }
}

fn wait(run: &Run) -> Wait {
    if run.checkpoint.is_some() { Wait::UntilSaved } else { Wait::Briefly }
}

/// A search that goes on from where it stopped.
#[pyclass(frozen, module = "tilecount._native")]
pub struct Tilings(Arc<Mutex<tilecount::Tilings>>);

#[pymethods]
impl Tilings {
    /// At least one tiling, unless there are no more.
    fn next_few(&self, py: Python, call: &Call) -> PyResult<Vec<Report>> {
        let tilings = self.0.clone();
        call.run(py, Wait::Briefly, move |_| {
            Ok(lock(&tilings).next_few()?.into_iter().map(Report::from).collect())
        })
    }
}
