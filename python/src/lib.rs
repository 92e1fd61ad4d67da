//! The compiled part of the Python package. The package's Python gives it plain values, and makes
//! classes of what it returns.

mod board;
mod call;
mod keywords;
mod profile;
mod puzzle;
mod report;
mod sweep;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use tilecount::{BigRational, BigUint, Run};

    #[pymodule_export]
    use crate::board::{Board, run};
    #[pymodule_export]
    use crate::call::Call;
    use crate::call::Wait;
    use crate::keywords::Keywords;
    #[pymodule_export]
    use crate::profile::profile;
    #[pymodule_export]
    use crate::puzzle::{Evidence, Puzzle, Tilings};
    #[pymodule_export]
    use crate::report::Report;
    #[pymodule_export]
    use crate::sweep::{merge, sweep};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn command_line(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| tilecount::command_line(arguments))
    }

    #[pyfunction]
    fn check(py: Python, call: &Call, certificate: String, is_text: bool) -> PyResult<Report> {
        call.run(py, Wait::Briefly, move |limits| {
            let accepted = if is_text {
                tilecount::check(&certificate, limits)?
            } else {
                tilecount::check_file(&certificate, limits)?
            };
            Ok(Report::plain(accepted))
        })
    }

    #[pyfunction]
    fn count_strip(py: Python, call: &Call, mut keywords: Keywords) -> PyResult<Option<BigUint>> {
        let (run, counting, statement): (Run, _, _) =
            (keywords.take()?, keywords.take()?, keywords.finish()?);
        if run.double_check {
            return Ok(None);
        }
        call.run(py, Wait::Briefly, move |limits| {
            tilecount::count_strip(&statement, &counting, limits)
        })
    }

    #[pyfunction]
    fn factors(py: Python, call: &Call, count: BigRational) -> PyResult<String> {
        call.run(py, Wait::Briefly, move |limits| tilecount::factors(&count, limits))
    }

    #[pyfunction]
    fn pieces(py: Python, call: &Call, keywords: Keywords) -> PyResult<Report> {
        let options = keywords.finish()?;
        call.run(py, Wait::Briefly, move |limits| {
            tilecount::pieces(&options, limits).map(Report::plain)
        })
    }
}
