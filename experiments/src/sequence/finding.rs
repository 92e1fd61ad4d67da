//! What a sequence's terms show, and whether they prove it.

use num_rational::BigRational;
use serde_json::{Value, json};
use tilecount_search::{Control, Result};

use super::generating::{powers, sum};
use super::{GeneratingFunction, Recurrence};

/// What is known of a sequence beforehand: from some term on it is `u Mⁿ v`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The size of the matrix.
    pub states: usize,
    /// The place of that term.
    pub from: usize,
}

/// What was found along one parameter.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The name and value of the first parameter, if there are two.
    pub fixed: Option<(String, Value)>,
    name: String,
    /// The parameter's value at each term, in equal steps.
    values: Vec<i64>,
    /// `None` if more terms are needed.
    pub recurrence: Option<Recurrence>,
    /// It is there if the recurrence is, and if it was asked for.
    pub function: Option<GeneratingFunction>,
    /// What a proof rests on, if anything.
    pub bound: Option<Bound>,
}

impl Finding {
    /// Fits a recurrence to the terms at these values of the parameter `name`.
    pub(crate) fn new(
        name: &str,
        values: Vec<i64>,
        terms: &[BigRational],
        with_function: bool,
        control: &Control,
    ) -> Result<Self> {
        let (name, recurrence) = (name.to_owned(), Recurrence::shortest(terms, control)?);
        let mut finding =
            Self { fixed: None, name, values, recurrence, function: None, bound: None };
        if let Some(recurrence) = finding.recurrence.as_ref().filter(|_| with_function) {
            let range = (finding.values[0].into(), finding.step().into());
            finding.function = Some(GeneratingFunction::new(terms, recurrence, range, control)?);
        }
        Ok(finding)
    }

    fn step(&self) -> u64 {
        self.values.get(1).map_or(1, |second| second.abs_diff(self.values[0]))
    }

    /// The terms that a proof takes. What the recurrence gets wrong is of the form `u Mⁿ v` too, so
    /// it is zero for ever once it is zero as many times in a row as there are states.
    fn terms_for_proof(&self) -> Option<usize> {
        let (Bound { states, from }, recurrence) = (self.bound?, self.recurrence.as_ref()?);
        Some(recurrence.first.max(from + recurrence.coefficients.len()) + states)
    }

    /// Whether the recurrence is certain to hold for all later terms.
    pub fn is_proved(&self) -> bool {
        self.terms_for_proof().is_some_and(|needed| self.values.len() >= needed)
    }

    /// The terms as a polynomial in the parameter, with the value from which that holds.
    pub fn polynomial(&self) -> Option<(String, i64)> {
        let Recurrence { coefficients, first, .. } = self.recurrence.as_ref()?;
        let terms = self.function.as_ref()?.polynomial.as_ref()?;
        Some((powers(terms.iter().rev(), &self.name), self.values[first - coefficients.len()]))
    }

    /// As the JSON of a sweep has it.
    pub fn to_json(&self) -> Value {
        let recurrence = self.recurrence.as_ref().map(|found| {
            json!({
                "order": found.coefficients.len(),
                "coefficients": self.signature(),
                "step": self.step(),
                "from": self.values[found.first],
                "fitted": found.fitted,
                "checked": self.values.len() - found.fitted,
            })
        });
        let at: serde_json::Map<_, _> = self.fixed.iter().cloned().collect();
        let mut all = json!({"at": at, "terms": self.values.len(), "recurrence": recurrence});
        if let Some(function) = &self.function {
            let polynomial = self.polynomial();
            all["gf"] = json!({
                "formula": function.to_string(),
                "numerator": powers(function.numerator.iter(), "x"),
                "denominator": powers(function.denominator.iter(), "x"),
                "signature": self.signature(),
                "growth": rounded(function.growth),
                "polynomial": polynomial.map(|(text, from)| json!({"formula": text, "from": from})),
                "status": if self.is_proved() { "proved" } else { "fitted" },
                "states": self.bound.map(|bound| bound.states),
                "terms_for_proof": self.terms_for_proof(),
            });
        }
        all
    }

    fn signature(&self) -> Vec<String> {
        let coefficients = self.recurrence.iter().flat_map(|found| &found.coefficients);
        coefficients.map(ToString::to_string).collect()
    }

    /// The lines that say it to people.
    pub fn lines(&self) -> Vec<String> {
        let Some((name, value)) = &self.fixed else { return self.bare_lines() };
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.bare_lines().iter().map(|line| format!("{name}={value}: {line}")).collect()
    }

    fn bare_lines(&self) -> Vec<String> {
        let (name, terms) = (&self.name, self.values.len());
        let Some(Recurrence { coefficients, first, fitted }) = &self.recurrence else {
            let why = format!("no recurrence can be fitted and checked on {terms}");
            return vec![format!("more terms are needed: {why}")];
        };
        let earlier = (1u128..).map(|back| format!("a({name}-{})", back * u128::from(self.step())));
        let right = sum(coefficients.iter().zip(earlier));
        let formula = format!("a({name}) = {right} for {name} >= {}", self.values[*first]);
        let evidence = format!("fitted to {fitted} terms, checked on {} more", terms - fitted);
        let Some(function) = &self.function else {
            return vec![format!("{formula} (order {}, {evidence})", coefficients.len())];
        };
        let mut lines = vec![format!("g.f.: {function}"), formula];
        if let Some((polynomial, from)) = self.polynomial() {
            lines.push(format!("a({name}) = {polynomial} for {name} >= {from}"));
        }
        lines.push(format!("signature: ({})", self.signature().join(",")));
        lines.push(format!("growth rate: {}", rounded(function.growth)));
        lines.push(match self.bound.zip(self.terms_for_proof()) {
            Some((Bound { states, .. }, needed)) if self.is_proved() => {
                format!("proved: the strip has {states} states, so {needed} terms settle it")
            }
            Some((_, needed)) => format!("{evidence}; a proof takes {needed} terms"),
            None => evidence,
        });
        lines
    }
}

/// To the ten digits that are sure.
fn rounded(growth: f64) -> f64 {
    format!("{growth:.9e}").parse().unwrap_or(growth)
}
