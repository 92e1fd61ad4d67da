//! A problem in the input formats of other solvers, each with exactly one model for each tiling.
//!
//! Variable or option `i`, from 1, is placement `i - 1`.

use std::io::{self, Write};

use crate::Puzzle;
use tilecount_search::problem::{Budget, PlacementId};
use tilecount_search::{Control, Error, Lists, Reservation, Result};

/// Placements on a cell up to which they are barred in pairs, which needs no further variables.
const MOST_PAIRWISE: usize = 12;

/// Knuth's programs read names of up to this many characters.
const LONGEST_NAME: usize = 8;

/// A format that other solvers read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// DIMACS clauses.
    Cnf,
    /// Linear constraints, as in the pseudo-Boolean competitions.
    Opb,
    /// Items and options, as Knuth's DLX programs read them.
    Dlx,
}

/// A problem that is ready to be written.
pub struct Export<'a> {
    problem: &'a Puzzle,
    format: Format,
    covering: Lists<PlacementId>,
    /// For each budget, the placements that draw on it and how much.
    drawing: Lists<(PlacementId, u32)>,
    /// The variables and clauses of the CNF.
    size: (i64, u64),
    _memory: Reservation,
}

impl<'a> Export<'a> {
    /// Fails if the format cannot hold the problem.
    pub fn new(problem: &'a Puzzle, format: Format, control: &Control) -> Result<Self> {
        let (cells, uses) = (problem.covers().items(), problem.uses().items());
        let _memory = control.reserve((size_of_val(cells) + size_of_val(uses)) as u64 * 2)?;
        if format == Format::Dlx && uses.iter().any(|taken| taken.amount > 1) {
            return Err(Error::input(
                "DLX cannot state the tatami rule for a tile that touches itself at a corner; use \
                 cnf or opb",
            ));
        }
        let draws = problem.uses().iter().zip(0..).flat_map(|(uses, placement)| {
            uses.iter().map(move |taken| (taken.budget as usize, (placement, taken.amount)))
        });
        let drawing = Lists::grouped(problem.budgets().len(), draws);
        let mut export =
            Self { problem, format, covering: problem.covering(), drawing, size: (0, 0), _memory };
        if format == Format::Cnf {
            export.size = export.measure(control)?;
        }
        Ok(export)
    }

    /// Writes the text.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            Format::Cnf => self.write_cnf(out),
            Format::Opb => self.write_opb(out),
            Format::Dlx => self.write_dlx(out),
        }
    }

    /// Says which tile each variable is.
    fn write_key(&self, comment: char, out: &mut dyn Write) -> io::Result<()> {
        for (placement, cells) in self.problem.covers().iter().enumerate() {
            write!(out, "{comment} x{}", placement + 1)?;
            if let Some(geometry) = self.problem.geometry() {
                write!(
                    out,
                    " {}",
                    geometry.tiles.pieces[geometry.labels[placement].piece as usize].name
                )?;
            }
            cells
                .iter()
                .try_for_each(|&cell| write!(out, " {}", self.problem.cells()[cell as usize]))?;
            writeln!(out)?;
        }
        Ok(())
    }

    fn measure(&self, control: &Control) -> Result<(i64, u64)> {
        let counters = self.drawing.iter().zip(self.problem.budgets());
        let registers =
            counters.map(|(terms, &range)| terms.len() as u64 * depth(terms, range) as u64);
        let most = registers.sum::<u64>() + 3 * self.problem.covers().items().len() as u64;
        if most > i32::MAX as u64 {
            return Err(Error::input(format!(
                "counting the copies in clauses takes about {most} variables, more than DIMACS \
                 can number; use opb"
            )));
        }
        let mut clauses = 0u64;
        let variables = self.for_each_clause(|_| {
            clauses += 1;
            if clauses.is_multiple_of(1 << 16) { control.check() } else { Ok(()) }
        })?;
        Ok((variables, clauses))
    }

    fn write_cnf(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_key('c', out)?;
        writeln!(out, "p cnf {} {}", self.size.0, self.size.1)?;
        let write = |clause: &[i64]| {
            clause.iter().try_for_each(|literal| write!(out, "{literal} "))?;
            writeln!(out, "0")
        };
        self.for_each_clause(write).map(drop)
    }

    /// Returns the number of variables.
    fn for_each_clause<E>(&self, emit: impl FnMut(&[i64]) -> Result<(), E>) -> Result<i64, E> {
        let mut clauses = Clauses { variables: self.problem.covers().len() as i64, emit };
        for placements in self.covering.iter() {
            let literals: Vec<i64> = placements.iter().map(|&id| i64::from(id) + 1).collect();
            (clauses.emit)(&literals)?;
            if literals.len() > MOST_PAIRWISE {
                clauses.at_most_one(&literals)?;
                continue;
            }
            for (index, first) in literals.iter().enumerate() {
                literals[index + 1..]
                    .iter()
                    .try_for_each(|second| clauses.add([-first, -second]))?;
            }
        }
        for (terms, &range) in self.drawing.iter().zip(self.problem.budgets()) {
            clauses.count(terms, range)?;
        }
        Ok(clauses.variables)
    }

    /// An equation for each cell, then a lower and an upper bound for each budget. Proofs rely on
    /// this order.
    fn write_opb(&self, out: &mut dyn Write) -> io::Result<()> {
        let constraints = self.covering.len() + 2 * self.drawing.len();
        // A sum cannot be empty, so a problem with no placements still names one variable.
        let variables = self.problem.covers().len().max(constraints.min(1));
        writeln!(out, "* #variable= {variables} #constraint= {constraints}")?;
        self.write_key('*', out)?;
        let mut write = |terms: &mut dyn Iterator<Item = (PlacementId, i64)>, bound: String| {
            let first = terms.next().unwrap_or((0, 0));
            for (placement, factor) in [first].into_iter().chain(terms) {
                write!(out, "{factor:+} x{} ", placement + 1)?;
            }
            writeln!(out, "{bound} ;")
        };
        for placements in self.covering.iter() {
            write(&mut placements.iter().map(|&placement| (placement, 1)), "= 1".into())?;
        }
        for (terms, range) in self.drawing.iter().zip(self.problem.budgets()) {
            for (sign, bound) in [(1, range.min), (-1, range.max)] {
                let mut terms = terms.iter().map(|&(id, amount)| (id, sign * i64::from(amount)));
                write(&mut terms, format!(">= {}", sign * i64::from(bound)))?;
            }
        }
        Ok(())
    }

    /// Ranges other than 1 and 0 to 1 are multiplicities, which only DLX3 reads.
    fn write_dlx(&self, out: &mut dyn Write) -> io::Result<()> {
        let problem = self.problem;
        let mut names: Vec<String> = problem.cells().iter().map(ToString::to_string).collect();
        if names.iter().any(|name| name.len() > LONGEST_NAME) {
            names = (0..names.len()).map(|cell| cell.to_string()).collect();
        }
        let (mut primary, mut secondary) = (names.clone(), Vec::new());
        for (budget, range) in problem.budgets().iter().enumerate() {
            let name = format!("b{budget:x}");
            match (range.min, range.max) {
                // No option names a budget that cannot be met, so there is no solution.
                (min, max) if min > max => primary.push(name),
                (0, 0) => {}
                (0, 1) => secondary.push(name),
                (1, 1) => primary.push(name),
                (min, max) => primary.push(format!("{min}:{max}|{name}")),
            }
        }
        if primary.is_empty() {
            // There must be an item, and the empty board has one tiling.
            return writeln!(out, "empty\nempty");
        }
        let bar = if secondary.is_empty() { "" } else { " | " };
        writeln!(out, "{}{bar}{}", primary.join(" "), secondary.join(" "))?;
        for (cells, uses) in problem.covers().iter().zip(problem.uses().iter()) {
            let cells: Vec<&str> = cells.iter().map(|&cell| &*names[cell as usize]).collect();
            write!(out, "{}", cells.join(" "))?;
            for taken in uses {
                let range = problem.budgets()[taken.budget as usize];
                if range.min <= range.max {
                    write!(out, " b{:x}", taken.budget)?;
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

/// The literal that always holds. Its negation never does.
const TRUE: i64 = i64::MAX;

/// Encodes sums. Every further variable is defined in both directions, so it adds no models.
struct Clauses<F> {
    variables: i64,
    emit: F,
}

impl<E, F: FnMut(&[i64]) -> Result<(), E>> Clauses<F> {
    fn add<const N: usize>(&mut self, mut clause: [i64; N]) -> Result<(), E> {
        if clause.contains(&TRUE) {
            return Ok(());
        }
        clause.sort_by_key(|&literal| literal == -TRUE);
        (self.emit)(&clause[..clause.partition_point(|&literal| literal != -TRUE)])
    }

    /// A literal for `kept or (taken and short)`, where `kept` implies `short`.
    fn gate(&mut self, kept: i64, taken: i64, short: i64) -> Result<i64, E> {
        if short == -TRUE {
            return Ok(-TRUE);
        }
        self.variables += 1;
        let gate = self.variables;
        self.add([-kept, gate])?;
        self.add([-taken, -short, gate])?;
        self.add([-gate, kept, taken])?;
        self.add([-gate, short])?;
        Ok(gate)
    }

    /// A ladder: each rung says that one of the placements so far is taken.
    fn at_most_one(&mut self, literals: &[i64]) -> Result<(), E> {
        let mut any = -TRUE;
        for &taken in literals {
            self.add([-any, -taken])?;
            any = self.gate(any, taken, TRUE)?;
        }
        Ok(())
    }

    /// A sequential counter: `reached[k]` says that the terms so far sum to `k` or more.
    fn count(&mut self, terms: &[(PlacementId, u32)], range: Budget) -> Result<(), E> {
        let mut reached = vec![-TRUE; depth(terms, range) + 1];
        reached[0] = TRUE;
        for &(placement, amount) in terms {
            for sum in (1..reached.len()).rev() {
                let short = reached[sum.saturating_sub(amount as usize)];
                reached[sum] = self.gate(reached[sum], i64::from(placement) + 1, short)?;
            }
        }
        let at_least = |sum: usize| reached.get(sum).map_or(-TRUE, |&literal| literal);
        self.add([at_least(range.min as usize)])?;
        self.add([-at_least(range.max as usize + 1)])
    }
}

/// The greatest sum that a counter must tell from those below.
fn depth(terms: &[(PlacementId, u32)], range: Budget) -> usize {
    let total: usize = terms.iter().map(|&(_, amount)| amount as usize).sum();
    let (min, max) = (range.min as usize, range.max as usize);
    if max < total { max + 1 } else { min.min(total) }
}
