//! Sweeps, and the merging of shards.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use tilecount::{
    BigRational, Counting, Error, Layout, Limits, Merged, Parameter, Puzzle, Sequence, Shard,
    Sheet, SheetFormat, Statement, Sweep, SweepOptions,
};

use crate::board::Board;
use crate::call::{Call, Wait, exception};
use crate::keywords::Keywords;
use crate::puzzle::{self, Value};
use crate::report::Report;

/// The keywords that say where the rows go, and in what form.
#[derive(Default, Serialize, Deserialize)]
struct Output {
    format: Option<String>,
    read: Option<String>,
    term: Option<String>,
    out: Option<PathBuf>,
    checkpoint: Option<PathBuf>,
    shard: Option<String>,
    estimate: bool,
}

/// A parameter's values: numbers, or a range as the command line writes it.
#[derive(FromPyObject)]
pub enum Range {
    Text(String),
    Numbers(Vec<i64>),
}

#[derive(IntoPyObject)]
pub struct Row {
    values: Vec<i64>,
    words: Vec<Option<String>>,
    holes: Vec<[i32; 3]>,
    status: &'static str,
    count: Option<BigRational>,
    optimum: Option<i64>,
    by: Vec<(Vec<Value>, BigRational)>,
    factors: Option<String>,
    cells: Option<usize>,
    engine: Option<String>,
    seconds: Option<f64>,
}

#[derive(IntoPyObject)]
pub struct Finding {
    text: String,
    signature: Option<Vec<BigRational>>,
    gf: Option<String>,
    numerator: Option<Vec<(i128, BigRational)>>,
    denominator: Option<Vec<(i128, BigRational)>>,
    growth: Option<f64>,
    proved: bool,
}

/// What a sweep or a merge gives.
#[derive(IntoPyObject)]
pub enum Outcome {
    Rows {
        parameters: Vec<String>,
        rows: Vec<Row>,
        sequences: Vec<Finding>,
        report: Report,
    },
    Count(puzzle::Count),
    /// A part or an estimate.
    Text(String),
}

/// `function`, if there is one, is given a point's values and returns a board and its keywords.
#[pyfunction]
pub fn sweep(
    py: Python,
    call: &Call,
    function: Option<Py<PyAny>>,
    ranges: Vec<(String, Range)>,
    mut keywords: Keywords,
) -> PyResult<Outcome> {
    let parameters = ranges.into_iter().map(|(name, range)| match range {
        Range::Text(text) => format!("{name}={text}").parse(),
        Range::Numbers(numbers) => Parameter::new(&name, numbers),
    });
    let parameters = parameters.collect::<Result<Vec<_>, _>>().map_err(exception)?;
    let (output, options): (Output, SweepOptions) = (keywords.take()?, keywords.take()?);
    let (counting, statement): (Counting, Statement) = (keywords.take()?, keywords.finish()?);
    let (layout, caller) = (output.layout()?, call.caller());
    let is_kept = output.out.is_some() || output.checkpoint.is_some();
    call.run(py, if is_kept { Wait::UntilSaved } else { Wait::PastTimeouts }, move |limits| {
        let Some(function) = function else {
            let sweep = Sweep::new(&statement, &parameters, &counting, &options, limits)?;
            return output.run(sweep, layout, limits);
        };
        let each = limits.clone();
        let puzzle = move |values: &[i64]| {
            let (board, statement) = caller.call(|py| {
                let (board, keywords): (Py<Board>, Keywords) =
                    function.call1(py, (values,))?.extract(py)?;
                Ok((board.get().0.clone(), keywords.finish()?))
            })?;
            Puzzle::on(&board, &statement, &each.clone().start_clock())
        };
        output.run(
            Sweep::from_fn(puzzle, &parameters, &counting, &options, limits)?,
            layout,
            limits,
        )
    })
}

#[pyfunction]
pub fn merge(
    py: Python,
    call: &Call,
    files: Vec<PathBuf>,
    keywords: Keywords,
) -> PyResult<Outcome> {
    let layout = keywords.finish::<Output>()?.layout()?;
    call.run(py, Wait::Briefly, move |limits| match tilecount::merge(&files, limits)? {
        Merged::Count(count) => Ok(Outcome::Count(puzzle::count(count))),
        Merged::Sweep(sheet) => rows(sheet, &[], layout, limits),
        _ => Err(Error::input("these parts are of a kind that Python cannot take")),
    })
}

impl Output {
    fn layout(&self) -> PyResult<Layout> {
        fn choice<T: FromStr>(name: &str, text: &Option<String>) -> PyResult<Option<T>> {
            let refuse =
                |text| PyValueError::new_err(format!("{name}: there is no choice '{text}'"));
            text.as_ref().map(|text| text.parse().map_err(|_| refuse(text))).transpose()
        }
        let implied = self.out.as_ref().and_then(|out| out.extension()?.to_str()?.parse().ok());
        let format: Option<SheetFormat> = choice("format", &self.format)?.or(implied);
        let mut layout = Layout::from(format.unwrap_or_default());
        layout.read = choice("read", &self.read)?;
        layout.term = choice("term", &self.term)?.unwrap_or_default();
        Ok(layout)
    }

    fn run(&self, mut sweep: Sweep, layout: Layout, limits: &Limits) -> Result<Outcome, Error> {
        if let Some(shard) = &self.shard {
            let shard: Shard = shard.parse()?;
            sweep = sweep.shard(shard.index(), shard.count())?;
        }
        if self.estimate {
            return sweep.estimate(layout.format, limits).map(Outcome::Text);
        }
        sweep.check(layout)?;
        self.out.iter().try_for_each(|path| sweep.keep(path, layout, limits))?;
        self.checkpoint.iter().try_for_each(|path| sweep.keep(path, SheetFormat::Json, limits))?;
        let sheet = sweep.run(limits)?.clone();
        if self.shard.is_some() {
            return sheet.text(SheetFormat::Json, limits).map(Outcome::Text);
        }
        rows(sheet, &sweep.asked_sequences(layout.term, limits)?, layout, limits)
    }
}

fn rows(
    sheet: Sheet,
    sequences: &[Sequence],
    layout: Layout,
    limits: &Limits,
) -> Result<Outcome, Error> {
    // A point past a limit gets a warning, and does not cost the other rows.
    let _ = sheet.check_limits(limits);
    let row = |row: tilecount::Row| Row {
        by: row.by.iter().map(|(key, count)| (puzzle::values(key), count.clone())).collect(),
        values: row.values,
        words: row.words,
        holes: row.holes,
        status: row.status,
        count: row.count,
        optimum: row.optimum,
        factors: row.factors,
        cells: row.cells,
        engine: row.engine,
        seconds: row.seconds,
    };
    let finding = |sequence: &Sequence| Finding {
        text: sequence.to_string(),
        signature: sequence.signature().map(<[_]>::to_vec),
        gf: sequence.generating_function(),
        numerator: sequence.numerator().map(<[_]>::to_vec),
        denominator: sequence.denominator().map(<[_]>::to_vec),
        growth: sequence.growth(),
        proved: sequence.is_proved(),
    };
    Ok(Outcome::Rows {
        parameters: sheet.parameters().to_vec(),
        rows: sheet.rows().into_iter().map(row).collect(),
        sequences: sequences.iter().map(finding).collect(),
        report: Report::new(Laid { text: sheet.text(layout, limits)?, sheet }, |laid, _| {
            laid.sheet.svg().map(Some)
        }),
    })
}

/// A sheet that displays in the format that was asked for.
#[derive(Serialize)]
#[serde(transparent)]
struct Laid {
    #[serde(skip)]
    text: String,
    sheet: Sheet,
}

impl fmt::Display for Laid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}
