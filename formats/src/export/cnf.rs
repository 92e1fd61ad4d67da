//! DIMACS clauses, with weights as the model counting competitions write them.

use std::io::{self, Write};

use num_traits::One;
use tilecount_search::problem::BudgetKind;
use tilecount_search::{Control, Error, Result};

use super::clauses::{Clauses, depth, literal};
use super::{Export, rival_colours, sufficient};

/// What the header must say before the clauses are written.
pub(super) struct Size {
    variables: i64,
    clauses: u64,
}

pub(super) fn measure(export: &Export, control: &Control) -> Result<Size> {
    let registers = export.budgets().map(|(budget, draws)| match budget.kind {
        BudgetKind::Sum => draws.len() as u64 * depth(draws, budget) as u64,
        BudgetKind::Shared => 2 * draws.len() as u64,
    });
    let most = registers.sum::<u64>() + 3 * export.covering.items().len() as u64;
    if most > i32::MAX as u64 {
        return Err(Error::input(format!(
            "counting the copies in clauses takes about {most} variables, more than DIMACS can \
             number; use opb"
        )));
    }
    let mut clauses = 0u64;
    let variables = for_each_clause(export, |_| {
        clauses += 1;
        if clauses.is_multiple_of(1 << 16) { control.check() } else { Ok(()) }
    })?;
    Ok(Size { variables, clauses })
}

pub(super) fn write(export: &Export, size: Size, out: &mut impl Write) -> io::Result<()> {
    let factors = export.problem.weights().factors.as_ref();
    if factors.is_some() {
        writeln!(out, "c t wmc")?;
    }
    export.write_key('c', out)?;
    writeln!(out, "p cnf {} {}", size.variables, size.clauses)?;
    if let Some(factors) = factors {
        // Given one weight alone, a counter would take the other to be its complement.
        for placement in (0..factors.indices().len()).filter(|&at| !factors.of(at).is_one()) {
            let (variable, weight) = (placement + 1, factors.of(placement));
            writeln!(out, "c p weight {variable} {weight} 0\nc p weight -{variable} 1 0")?;
        }
    }
    let write = |clause: &[i64]| {
        clause.iter().try_for_each(|literal| write!(out, "{literal} "))?;
        writeln!(out, "0")
    };
    for_each_clause(export, write).map(drop)
}

/// Returns the number of variables.
fn for_each_clause<E>(
    export: &Export,
    emit: impl FnMut(&[i64]) -> Result<(), E>,
) -> Result<i64, E> {
    let mut clauses = Clauses { variables: export.problem.covers().len() as i64, emit };
    for placements in export.covering.iter() {
        let literals: Vec<i64> = placements.iter().copied().map(literal).collect();
        (clauses.emit)(&literals)?;
        clauses.at_most_one(&literals)?;
    }
    for (budget, draws) in export.budgets() {
        if budget.kind == BudgetKind::Sum {
            clauses.count(draws, budget)?;
            continue;
        }
        if budget.min > 0 {
            (clauses.emit)(&sufficient(budget, draws).map(literal).collect::<Vec<_>>())?;
        }
        let colours = rival_colours(budget, draws).map(|users| clauses.any(users));
        let colours = colours.collect::<Result<Vec<_>, E>>()?;
        clauses.at_most_one(&colours)?;
    }
    Ok(clauses.variables)
}
