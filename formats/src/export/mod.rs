//! A problem in the input formats of other solvers, each with exactly one model for each tiling.
//!
//! Variable or option `i`, from 1, is placement `i - 1`.

mod clauses;
mod cnf;
mod dlx;
mod json;
mod opb;

use std::io::{self, BufWriter, Write};

use serde::{Deserialize, Serialize};
use tilecount_search::problem::{Budget, BudgetKind, CellId, PlacementId};
use tilecount_search::{Control, Error, Lists, Problem, Reservation, Result};

/// A format that other solvers read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// DIMACS clauses
    #[default]
    Cnf,
    /// Pseudo-Boolean constraints
    Opb,
    /// Items and options for Knuth's DLX programs
    Dlx,
    /// Cells, placements and budgets
    Json,
}

/// What a reader of the export knows the parts of a problem by.
pub trait Names {
    /// Any text.
    fn cell(&self, cell: CellId) -> String;

    /// The piece or kind of a placement, unless it only leaves a cell empty.
    fn piece(&self, placement: PlacementId) -> Option<&str>;
}

/// Writes `problem` to `out`, and passes `warn` what its reader may object to. A problem that the
/// format cannot hold is refused before anything is written.
pub fn write(
    problem: &Problem,
    names: &dyn Names,
    format: Format,
    out: &mut dyn Write,
    warn: &mut dyn FnMut(String),
    control: &Control,
) -> Result<()> {
    check_weights(problem, format)?;
    let export = Export::new(problem, names, control)?;
    let mut out = BufWriter::with_capacity(1 << 16, Stoppable { out, control });
    let written = match format {
        Format::Cnf => cnf::write(&export, cnf::measure(&export, control)?, &mut out),
        Format::Opb => opb::write(&export, &mut out),
        Format::Dlx => dlx::write(&export, &dlx::items(&export, warn)?, &mut out),
        Format::Json => json::write(&export, &mut out),
    };
    written.and_then(|()| out.flush()).map_err(|error| {
        let failed = |error| Error::Io(format!("cannot write the export: {error}"));
        error.downcast().unwrap_or_else(failed)
    })
}

fn check_weights(problem: &Problem, format: Format) -> Result<()> {
    let weights = problem.weights();
    let refusal = if problem.tally().is_some() || !weights.statistics.is_empty() {
        "--by has no place in an export, which has one model for each tiling"
    } else if weights.factors.is_some() && matches!(format, Format::Opb | Format::Dlx) {
        "opb and dlx cannot hold weights (--weight, --weights or a graph's own); use cnf or json"
    } else if weights.objective.is_some() && matches!(format, Format::Cnf | Format::Dlx) {
        "cnf and dlx cannot hold --most or --fewest; use opb or json"
    } else {
        return Ok(());
    };
    Err(Error::input(refusal))
}

/// A placement, and how much it draws on some budget.
type Draw = (PlacementId, u32);

/// A problem, indexed by constraint.
struct Export<'a> {
    problem: &'a Problem,
    names: &'a dyn Names,
    covering: Lists<PlacementId>,
    /// For each budget, who draws on it. For a shared one they are sorted by colour.
    drawing: Lists<Draw>,
    _memory: Reservation,
}

impl<'a> Export<'a> {
    fn new(problem: &'a Problem, names: &'a dyn Names, control: &Control) -> Result<Self> {
        let entries = 2 * problem.covers().bytes() + 3 * problem.uses().bytes();
        let _memory = control.reserve((entries + 8 * problem.cell_count()) as u64)?;
        let draws = problem.uses().iter().zip(0..).flat_map(|(uses, placement)| {
            uses.iter().map(move |taken| (taken.budget as usize, (placement, taken.amount)))
        });
        let drawing = Lists::grouped(problem.budgets().len(), draws);
        let sorted = drawing.iter().zip(problem.budgets()).map(|(draws, budget)| {
            let mut draws = draws.to_vec();
            if budget.kind == BudgetKind::Shared {
                draws.sort_by_key(|&(_, colour)| colour);
            }
            draws
        });
        Ok(Self {
            problem,
            names,
            covering: problem.covering(),
            drawing: sorted.collect(),
            _memory,
        })
    }

    fn budgets(&self) -> impl Iterator<Item = (Budget, &[Draw])> {
        self.problem.budgets().iter().copied().zip(self.drawing.iter())
    }

    /// Says in comments which tile each variable is.
    fn write_key(&self, comment: char, out: &mut impl Write) -> io::Result<()> {
        // A line break in a name would end the comment.
        let plain = |name: &str| name.replace(char::is_control, " ");
        for (cells, placement) in self.problem.covers().iter().zip(0..) {
            let piece = plain(self.names.piece(placement).unwrap_or("(empty)"));
            write!(out, "{comment} x{} {piece}", placement + 1)?;
            cells.iter().try_for_each(|&cell| write!(out, " {}", plain(&self.names.cell(cell))))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

/// The users of a shared budget, colour by colour, if they have more than one.
fn rival_colours(budget: Budget, draws: &[Draw]) -> impl Iterator<Item = &[Draw]> {
    let is_contested = budget.kind == BudgetKind::Shared && draws.iter().any(|d| d.1 != draws[0].1);
    let contested = if is_contested { draws } else { &[] };
    contested.chunk_by(|a, b| a.1 == b.1)
}

/// The users of a shared budget of which any one meets its lower bound.
fn sufficient(budget: Budget, draws: &[Draw]) -> impl Iterator<Item = PlacementId> {
    draws.iter().filter(move |&&(_, colour)| colour >= budget.min).map(|&(placement, _)| placement)
}

/// A writer that fails once the work should stop.
struct Stoppable<'a> {
    out: &'a mut dyn Write,
    control: &'a Control,
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.control.check().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
