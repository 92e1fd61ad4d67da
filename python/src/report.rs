//! Results that can be printed, serialised and drawn, which is done only when Python asks.

use std::fmt::Display;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use serde::Serialize;
use tilecount::{Error, Limits, Tiling};

use crate::call::{Call, Wait};

type Writer = Arc<dyn Fn(Form, &Limits) -> Result<Option<String>, Error> + Send + Sync>;

type Draw<T> = fn(&T, &Limits) -> Result<Option<String>, Error>;

#[derive(Clone, Copy)]
enum Form {
    Text,
    Json,
    Svg,
}

/// Any of the library's reports.
#[pyclass(frozen, module = "tilecount._native")]
pub struct Report(Body);

#[derive(Clone)]
enum Body {
    /// These come by the million, so they are kept as they are.
    Tiling(Tiling),
    Other(Writer),
}

impl Report {
    /// A report that `draw` may turn into SVG.
    pub fn new<T: Display + Serialize + Send + Sync + 'static>(report: T, draw: Draw<T>) -> Self {
        Self(Body::Other(Arc::new(move |form, limits| write(&report, draw, form, limits))))
    }

    /// A report with no figure.
    pub fn plain<T: Display + Serialize + Send + Sync + 'static>(report: T) -> Self {
        Self::new(report, |_, _| Ok(None))
    }

    fn written(&self, py: Python, call: &Call, form: Form) -> PyResult<Option<String>> {
        let body = self.0.clone();
        call.run(py, Wait::Briefly, move |limits| match body {
            Body::Tiling(tiling) => write(&tiling, |one, _| one.svg().map(Some), form, limits),
            Body::Other(write) => write(form, limits),
        })
    }
}

fn write<T: Display + Serialize>(
    report: &T,
    draw: Draw<T>,
    form: Form,
    limits: &Limits,
) -> Result<Option<String>, Error> {
    match form {
        Form::Text => Ok(Some(report.to_string())),
        Form::Json => Ok(Some(json(report))),
        Form::Svg => draw(report, limits),
    }
}

impl From<Tiling> for Report {
    fn from(tiling: Tiling) -> Self {
        Self(Body::Tiling(tiling))
    }
}

#[pymethods]
impl Report {
    /// What `known` has at each placement of a tiling. Where it has `None`, `make` is asked.
    fn tiles<'py>(
        &self,
        known: &Bound<'py, PyList>,
        make: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let Body::Tiling(tiling) = &self.0 else { return Ok(PyTuple::empty(known.py())) };
        let placements = tiling.placements();
        let mut tiles = Vec::with_capacity(placements.size_hint().1.unwrap_or(0));
        for placement in placements {
            let tile = known.get_item(placement)?;
            tiles.push(if tile.is_none() { make.call1((placement,))? } else { tile });
        }
        PyTuple::new(known.py(), tiles)
    }

    fn text(&self, py: Python, call: &Call) -> PyResult<Option<String>> {
        self.written(py, call, Form::Text)
    }

    fn json(&self, py: Python, call: &Call) -> PyResult<Option<String>> {
        self.written(py, call, Form::Json)
    }

    fn svg(&self, py: Python, call: &Call) -> PyResult<Option<String>> {
        self.written(py, call, Form::Svg)
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("reports have only text for keys")
}
