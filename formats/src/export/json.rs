//! Cells, placements and budgets as one line of JSON, written as it is made.

use std::io::{self, Write};

use serde::Serialize;
use tilecount_search::problem::{BudgetKind, CellId, PlacementId};

use super::Export;

#[derive(Serialize)]
struct Placement<'a> {
    piece: Option<&'a str>,
    cells: &'a [CellId],
    uses: Vec<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<i64>,
}

#[derive(Serialize)]
struct Budget {
    min: u32,
    max: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    shared: bool,
}

pub(super) fn write(export: &Export, out: &mut impl Write) -> io::Result<()> {
    let (problem, weights) = (export.problem, export.problem.weights());
    let cells = (0..problem.cell_count() as CellId).map(|cell| export.names.cell(cell));
    let placements = (0..problem.covers().len()).map(|at| Placement {
        piece: export.names.piece(at as PlacementId),
        cells: &problem.covers()[at],
        uses: problem.uses()[at].iter().map(|taken| [taken.budget, taken.amount]).collect(),
        weight: weights.factors.as_ref().map(|factors| factors.of(at).to_string()),
        score: weights.objective.as_ref().map(|values| values[at]),
    });
    let budgets = problem.budgets().iter().map(|budget| Budget {
        min: budget.min,
        max: budget.max,
        shared: budget.kind == BudgetKind::Shared,
    });
    write_array(r#"{"cells":"#, cells, out)?;
    write_array(r#","placements":"#, placements, out)?;
    write_array(r#","budgets":"#, budgets, out)?;
    writeln!(out, "}}")
}

fn write_array(
    before: &str,
    values: impl Iterator<Item: Serialize>,
    out: &mut impl Write,
) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    Ok(serde::Serializer::collect_seq(&mut serde_json::Serializer::new(out), values)?)
}
