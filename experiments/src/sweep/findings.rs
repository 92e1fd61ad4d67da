//! The recurrences and generating functions of a sheet's sequences.

use num_rational::BigRational;
use tilecount_search::{Control, Error, Result};

use super::{Form, Point, Row, Sheet, Sweep, SweepOptions, Term};
use crate::sequence::{Bound, Finding};
use crate::strip;

impl Sheet {
    /// Fails unless the rows are sequences of exact numbers at equal steps. `flag` is what asked.
    fn check_sequences(&self, flag: &str, term: Term) -> Result<()> {
        self.check_term(term)?;
        if !self.has_one_count_a_point() || self.question.has("mod") && term == Term::Count {
            return Err(Error::input(format!("{flag} cannot go with --holes, --by or --mod")));
        }
        let is_even = |line: &Vec<(&Point, &Row)>| {
            let step = |pair: &[(&Point, _)]| last_value(pair[1].0).abs_diff(last_value(pair[0].0));
            line.windows(2).all(|pair| step(pair) == step(line))
        };
        let has_words = self.parameters.word(self.parameters.names.len() - 1, 1).is_some();
        if has_words || !self.lines().iter().all(is_even) {
            return Err(Error::input(format!("{flag} needs a last range with equal steps")));
        }
        Ok(())
    }

    /// A finding for each value of the first of two parameters, or the one finding. Terms after a
    /// missing one are not used.
    fn findings(
        &self,
        term: Term,
        with_functions: bool,
        control: &Control,
    ) -> Result<Vec<Finding>> {
        let (name, others) = self.parameters.names.split_last().expect("only --holes needs none");
        let find = |line: Vec<(&Point, &Row)>| {
            let known = |(point, row): &(&Point, &Row)| {
                Some((last_value(point), term.of(row.counts()?)?.parse::<BigRational>().ok()?))
            };
            let (values, terms): (Vec<i64>, Vec<_>) = line.iter().map_while(known).unzip();
            let mut finding = Finding::new(name, values, &terms, with_functions, control)?;
            let fixed = self.parameters.to_json(0, line[0].0.values[0]);
            finding.fixed = others.first().map(|name| (name.clone(), fixed));
            Ok(finding)
        };
        self.lines().into_iter().map(find).collect()
    }
}

impl Sweep {
    /// Fails if `--recurrence` or `--gf` is asked for, and the rows are no sequences.
    pub fn check_findings(&self, sheet: &Sheet, term: Term) -> Result<()> {
        match self.question.options {
            SweepOptions { gf: true, .. } => sheet.check_sequences("--gf", term),
            SweepOptions { recurrence: true, .. } => sheet.check_sequences("--recurrence", term),
            _ => Ok(()),
        }
    }

    /// A finding for each sequence, with generating functions and proofs if `with_functions`.
    pub fn findings(
        &self,
        sheet: &Sheet,
        term: Term,
        with_functions: bool,
        control: &Control,
    ) -> Result<Vec<Finding>> {
        sheet.check_sequences(if with_functions { "--gf" } else { "--recurrence" }, term)?;
        let mut findings = sheet.findings(term, with_functions, control)?;
        for (finding, line) in findings.iter_mut().zip(sheet.lines()) {
            if finding.function.is_some() {
                finding.bound = self.bound(line.iter().map(|(point, _)| *point), control)?;
            }
        }
        Ok(findings)
    }

    /// If the points are lengths of one strip, and all later ones would be too.
    fn bound<'a>(
        &self,
        points: impl Iterator<Item = &'a Point>,
        control: &Control,
    ) -> Result<Option<Bound>> {
        let Form { axes, templates, .. } = &self.reader.form;
        let last = axes.names.len() - 1;
        let is_steady = templates.iter().all(|(name, _, template)| {
            template
                .expressions()
                .all(|one| !one.uses(last) || name == "board" && one.is_linear_in(last))
        });
        let mut points: Vec<Point> = points.cloned().collect();
        // Digits beside the braces, as in 1{n}, keep in line only until n gains a digit.
        let mut far = points[points.len() - 1].clone();
        far.values[last] = far.values[last].saturating_abs().saturating_add(10).saturating_mul(10);
        points.push(far);
        let term = |point: &Point| Some((last_value(point), self.reader.at(point).ok()?));
        match points.iter().map(term).collect() {
            Some(terms) if is_steady && self.function.is_none() => strip::bound(terms, control),
            _ => Ok(None),
        }
    }
}

fn last_value(point: &Point) -> i64 {
    point.values.last().copied().unwrap_or(0)
}
