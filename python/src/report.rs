//! Results that can be printed, serialised and drawn, which is done only when Python asks.

use std::fmt::Display;
use std::sync::Arc;

use pyo3::prelude::*;
use serde::Serialize;
use tilecount::{Error, Limits};

use crate::call::{Call, Wait};

type Writer = Arc<dyn Fn(Form, &Limits) -> Result<Option<String>, Error> + Send + Sync>;

#[derive(Clone, Copy)]
enum Form {
    Text,
    Json,
    Svg,
}

/// Any of the library's reports.
#[pyclass(frozen, module = "tilecount._native")]
pub struct Report {
    write: Writer,
    /// Those of a tiling.
    #[pyo3(get)]
    placements: Vec<usize>,
}

impl Report {
    /// A report that `draw` may turn into SVG.
    pub fn new<T: Display + Serialize + Send + Sync + 'static>(
        report: T,
        draw: fn(&T, &Limits) -> Result<Option<String>, Error>,
    ) -> Self {
        let write = move |form, limits: &Limits| match form {
            Form::Text => Ok(Some(report.to_string())),
            Form::Json => Ok(Some(json(&report))),
            Form::Svg => draw(&report, limits),
        };
        Self { write: Arc::new(write), placements: Vec::new() }
    }

    /// A report with no figure.
    pub fn plain<T: Display + Serialize + Send + Sync + 'static>(report: T) -> Self {
        Self::new(report, |_, _| Ok(None))
    }

    fn written(&self, py: Python, call: &Call, form: Form) -> PyResult<Option<String>> {
        let write = self.write.clone();
        call.run(py, Wait::Briefly, move |limits| write(form, limits))
    }
}

impl From<tilecount::Tiling> for Report {
    fn from(tiling: tilecount::Tiling) -> Self {
        let placements = tiling.placements().collect();
        Self { placements, ..Self::new(tiling, |tiling, _| tiling.svg().map(Some)) }
    }
}

#[pymethods]
impl Report {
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
