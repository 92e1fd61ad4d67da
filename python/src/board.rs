//! Boards, and the questions that need no tiles.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tilecount::{BigRational, BigUint, BoardOptions, Domino, Square, State, Statement};

use crate::call::{Call, Wait, exception};
use crate::keywords::Keywords;
use crate::report::Report;

/// A board as it was given, before any option has changed it.
#[pyclass(frozen, module = "tilecount._native")]
pub struct Board(pub tilecount::Board);

#[pymethods]
impl Board {
    /// From `text`, or else from the name or path in the keyword `board`.
    #[staticmethod]
    fn open(py: Python, call: &Call, text: Option<String>, keywords: Keywords) -> PyResult<Self> {
        let statement: Statement = keywords.finish()?;
        call.run(py, Wait::Briefly, move |limits| match text {
            Some(text) => tilecount::Board::parse(&text, &statement, limits).map(Self),
            None => tilecount::Board::open(&statement, limits).map(Self),
        })
    }

    #[staticmethod]
    fn of_cells(py: Python, cells: Vec<Vec<i32>>, mut keywords: Keywords) -> PyResult<Self> {
        let grid = keywords.take::<BoardOptions>()?.grid.unwrap_or_default();
        py.detach(|| tilecount::Board::from_cells(grid, cells)).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn of_graph(
        py: Python,
        vertices: Vec<String>,
        edges: Vec<(String, String, Option<BigRational>)>,
    ) -> PyResult<Self> {
        py.detach(|| tilecount::Board::from_graph(vertices, edges)).map(Self).map_err(exception)
    }

    fn as_tile(&self) -> PyResult<String> {
        self.0.as_tile().map_err(exception)
    }

    fn reach(slf: Py<Self>, py: Python, call: &Call, mut keywords: Keywords) -> PyResult<Reach> {
        let (shaping, options) = (keywords.take()?, keywords.finish()?);
        call.run(py, Wait::Briefly, move |limits| {
            let reach = slf.get().0.clone().shaped(&shaping, limits)?.reach(&options, limits)?;
            let (run, states) = (reach.run().map(<[_]>::to_vec), reach.states().cloned());
            let (is_reachable, most) = (reach.is_reachable(), reach.most_dominoes());
            Ok((
                is_reachable,
                run,
                states,
                most,
                Report::new(reach, |reach, _| reach.svg().map(Some)),
            ))
        })
    }

    fn tour(slf: Py<Self>, py: Python, call: &Call, mut keywords: Keywords) -> PyResult<Tours> {
        let (shaping, options) = (keywords.take()?, keywords.finish()?);
        call.run(py, Wait::Briefly, move |limits| {
            let tours = slf.get().0.clone().shaped(&shaping, limits)?.tour(&options, limits)?;
            let (count, examples) = (tours.count().cloned(), tours.examples());
            Ok((count, examples, Report::new(tours, |tours, _| tours.svg().map(Some))))
        })
    }
}

/// Whether there is a run, the run, the states visited, the most dominoes that fit, and the report.
type Reach = (bool, Option<Vec<Domino>>, Option<BigUint>, Option<usize>, Report);
/// The count, the tours that were asked for, and the report.
type Tours = (Option<BigUint>, Vec<Vec<Vec<i32>>>, Report);

/// The squares of a rectangle that are covered once `earlier` and then `dominoes` are laid.
#[pyfunction]
pub fn run(
    size: (usize, usize),
    earlier: Vec<Domino>,
    dominoes: Vec<Domino>,
) -> PyResult<Vec<Square>> {
    let refuse = |cause: &dyn std::fmt::Display| PyValueError::new_err(cause.to_string());
    let mut state = State::empty(size.0, size.1).map_err(|cause| refuse(&cause))?;
    for dominoes in [earlier, dominoes] {
        state = tilecount::run(&state, dominoes).map_err(|cause| refuse(&cause))?;
    }
    Ok(state.covered().collect())
}
