//! Linear constraints, as in the pseudo-Boolean competitions.

use std::convert::Infallible;
use std::io::{self, Write};

use tilecount_search::problem::BudgetKind;

use super::{Export, rival_colours, sufficient};

/// A variable, from 0, and its coefficient.
type Term = (u32, i64);

pub(super) fn write(export: &Export, out: &mut impl Write) -> io::Result<()> {
    // The format minimises.
    let objective = export.problem.weights().objective.as_ref().map(|values| {
        (0..)
            .zip(values)
            .filter(|(_, value)| **value != 0)
            .map(|(at, value)| (at, -value))
            .collect()
    });
    let objective: Option<Vec<Term>> = objective;
    let magnitude = |terms: &[Term]| terms.iter().map(|term| term.1.unsigned_abs()).sum::<u64>();
    let (mut constraints, mut largest) = (0, objective.as_deref().map_or(0, magnitude));
    let Ok(variables) = for_each_constraint::<Infallible>(export, |terms, _, bound| {
        constraints += 1;
        largest = largest.max(magnitude(terms) + bound.unsigned_abs());
        Ok(())
    });
    // A sum cannot be empty, so a problem with no placements may still name one variable.
    let variables = variables.max(u32::from(constraints > 0 || objective.is_some()));
    let (equations, bits) = (export.covering.len(), largest.max(1).ilog2() + 1);
    writeln!(
        out,
        "* #variable= {variables} #constraint= {constraints} #equal= {equations} intsize= {bits}"
    )?;
    export.write_key('*', out)?;
    if let Some(terms) = objective {
        write!(out, "min: ")?;
        write_sum(&terms, out)?;
        writeln!(out, ";")?;
    }
    let write = |terms: &[Term], relation: &str, bound| {
        write_sum(terms, out)?;
        writeln!(out, "{relation} {bound} ;")
    };
    for_each_constraint(export, write).map(drop)
}

fn write_sum(terms: &[Term], out: &mut impl Write) -> io::Result<()> {
    let terms = if terms.is_empty() { &[(0, 0)] } else { terms };
    terms.iter().try_for_each(|(variable, factor)| write!(out, "{factor:+} x{} ", variable + 1))
}

/// An equation for each cell, then a lower and an upper bound for each budget. Proofs rely on this
/// order. What keeps colours apart comes last. Returns the number of variables.
fn for_each_constraint<E>(
    export: &Export,
    mut emit: impl FnMut(&[Term], &str, i64) -> Result<(), E>,
) -> Result<u32, E> {
    let negated =
        |terms: &[Term]| terms.iter().map(|&(at, factor)| (at, -factor)).collect::<Vec<_>>();
    for placements in export.covering.iter() {
        emit(&placements.iter().map(|&placement| (placement, 1)).collect::<Vec<_>>(), "=", 1)?;
    }
    for (budget, draws) in export.budgets() {
        let (terms, min, max): (Vec<Term>, _, _) = match budget.kind {
            BudgetKind::Sum => {
                let terms = draws.iter().map(|&(placement, amount)| (placement, amount.into()));
                (terms.collect(), budget.min, budget.max)
            }
            BudgetKind::Shared => {
                let terms = sufficient(budget, draws).map(|placement| (placement, 1));
                (terms.collect(), budget.min.min(1), draws.len() as u32)
            }
        };
        emit(&terms, ">=", min.into())?;
        emit(&negated(&terms), ">=", -i64::from(max))?;
    }
    let mut variables = export.problem.covers().len() as u32;
    for (budget, draws) in export.budgets() {
        // A further variable for each colour holds just when one of its users does.
        let first = variables;
        for users in rival_colours(budget, draws) {
            let mut terms: Vec<Term> = users.iter().map(|&(placement, _)| (placement, 1)).collect();
            terms.push((variables, -1));
            emit(&terms, ">=", 0)?;
            terms[users.len()].1 = -(users.len() as i64);
            emit(&negated(&terms), ">=", 0)?;
            variables += 1;
        }
        if variables > first {
            emit(&(first..variables).map(|colour| (colour, -1)).collect::<Vec<_>>(), ">=", -1)?;
        }
    }
    Ok(variables)
}
