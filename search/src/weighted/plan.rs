//! A weighted sum as units of work that can be done in any order, stored, and put together.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;
use serde::{Deserialize, Serialize};

use super::best::Best;
use super::classes::Classes;
use super::lanes::PRIME_LIMIT;
use super::magnitude::Magnitudes;
use super::points::{MOST_POINTS, Points, point_count};
use super::span::{Span, Spans};
use super::{Sums, assignment, engines, sums};
use crate::determinant::Kasteleyn;
use crate::frontier::{Evaluator, Index};
use crate::method::Method;
use crate::problem::Weights;
use crate::{Control, Error, Problem, Result, residues};

/// More units would only make the stored files longer.
const MOST_UNITS: usize = 4096;

/// With three statistics or more, few points of a grid larger than this stand for any tiling.
const MOST_JOINT_POINTS: u64 = 4096;

/// A step costs about as much to start as 500 states cost in lanes, and each 250 bits take a pass.
/// So on a narrow strip whose sums have this many bits for each state, polynomials are quicker.
const BITS_A_STATE: f64 = 8.0;

/// The most that a layer of polynomials may take where points would do.
const SMALL_LAYER_BYTES: f64 = 64e6;

/// How the sums of one problem are found by one method. Neither memory nor threads change it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Plan(Work);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Work {
    /// Planning gave the answer.
    Known(Sums),
    /// One unit, over polynomials.
    Sparse,
    Points(Evaluation),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Evaluation {
    points: Points,
    jobs_in_unit: usize,
    /// The number of axes that are statistics.
    statistics: usize,
    /// If the objective is an axis and this is `None`, it is the highest exponent that occurs.
    optimum: Option<i64>,
    /// What the coefficients are to be divided by, in decimal.
    scale: String,
}

/// What one unit found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The whole answer.
    Sums(Sums),
    /// Values at points, modulo primes.
    Residues(Vec<u32>),
}

impl Plan {
    /// For a problem with no tally. On the frontier engine it takes a pass, and one more for each
    /// statistic.
    pub fn new(problem: &Problem, method: &Method, control: &Control) -> Result<Self> {
        // The budgets may rule out every matching, which narrowing would not see.
        if matches!(method, Method::Determinant(matrix) if matrix.bits() == 0) {
            return Ok(Self(Work::Known(Sums::default())));
        }
        let (problem, optimum) = &narrowed(problem, method, control)?;
        let classes = Classes::new(problem, control)?;
        let work = match method {
            Method::AreasDiffer => Work::Known(Sums::default()),
            Method::Hashed(_) => unreachable!("only plain counts are hashed"),
            Method::Dfs(_) => Work::Sparse,
            Method::Frontier(index) => on_frontier(problem, index, &classes, control)?,
            Method::Determinant(matrix) => {
                on_determinant(problem, *optimum, method, matrix, &classes, control)?
            }
        };
        Ok(Self(work))
    }

    /// The number of units, which may be 0.
    pub fn units(&self) -> usize {
        match &self.0 {
            Work::Known(_) => 0,
            Work::Sparse => 1,
            Work::Points(work) if work.is_sound() => work.points.jobs().div_ceil(work.jobs_in_unit),
            Work::Points(_) => 0,
        }
    }

    /// Does the units in `which`, for the problem and method that were planned for. `done` gets each
    /// with its outcome, from any thread and in any order.
    pub fn run_units(
        &self,
        problem: &Problem,
        method: &Method,
        which: &[usize],
        control: &Control,
        done: &(dyn Fn(usize, Outcome) -> Result<()> + Sync),
    ) -> Result<()> {
        let Some(&last) = which.iter().max() else { return Ok(()) };
        let (problem, _) = &narrowed(problem, method, control)?;
        let classes = Classes::new(problem, control)?;
        match &self.0 {
            _ if last >= self.units() => Err(damaged()),
            Work::Points(work) => {
                let units: Vec<_> = which.iter().map(|&unit| (unit, work.jobs_of(unit))).collect();
                let done = |unit, residues| done(unit, Outcome::Residues(residues));
                engines::residues(method, &classes, &work.points, &units, control, &done)
            }
            _ => done(0, Outcome::Sums(engines::sparse(problem, method, &classes, control)?)),
        }
    }

    /// The answer, from the outcome of every unit.
    pub fn combine(&self, outcomes: &BTreeMap<usize, Outcome>, control: &Control) -> Result<Sums> {
        match (&self.0, outcomes.get(&0)) {
            (Work::Known(sums), _) | (Work::Sparse, Some(Outcome::Sums(sums))) => Ok(sums.clone()),
            (Work::Points(work), _) if work.is_sound() => work.combine(outcomes, control),
            _ => Err(damaged()),
        }
    }
}

fn damaged() -> Error {
    Error::input("a part of the weighted sum is missing or damaged")
}

impl Evaluation {
    /// Units have a multiple of `batch` jobs.
    fn new(points: Points, batch: usize, optimum: Option<i64>, classes: &Classes) -> Self {
        let jobs_in_unit = points.jobs().div_ceil(MOST_UNITS).next_multiple_of(batch);
        let (statistics, scale) = (classes.statistics, classes.scale.to_string());
        Self { points, jobs_in_unit, statistics, optimum, scale }
    }

    fn is_sound(&self) -> bool {
        self.jobs_in_unit > 0 && self.statistics <= self.points.axes.len() && self.points.is_sound()
    }

    fn jobs_of(&self, unit: usize) -> Range<usize> {
        unit * self.jobs_in_unit..self.points.jobs().min((unit + 1) * self.jobs_in_unit)
    }

    fn combine(&self, outcomes: &BTreeMap<usize, Outcome>, control: &Control) -> Result<Sums> {
        let scale = self.scale.parse().ok().filter(BigInt::is_positive).ok_or_else(damaged)?;
        // Each residue is held here, and again as part of a coefficient.
        let points = point_count(&self.points.axes);
        let _memory = control.reserve(8 * self.points.jobs() as u64 + 200 * points)?;
        let mut results = Vec::new();
        for unit in 0..self.points.jobs().div_ceil(self.jobs_in_unit) {
            match outcomes.get(&unit) {
                Some(Outcome::Residues(found)) if found.len() == self.jobs_of(unit).len() => {
                    results.extend(found);
                }
                _ => return Err(damaged()),
            }
        }
        let coefficients = self.points.coefficients(results, control)?;
        let score = |exponents: &[i64]| exponents.get(self.statistics).copied();
        let optimum =
            self.optimum.or_else(|| coefficients.keys().filter_map(|key| score(key)).max());
        let mut by = BTreeMap::new();
        for (mut exponents, coefficient) in coefficients {
            control.check()?;
            if score(&exponents).is_none_or(|score| Some(score) == optimum) {
                exponents.truncate(self.statistics);
                by.insert(exponents, engines::fraction(coefficient, &scale));
            }
        }
        Ok(Sums { optimum, by })
    }
}

fn on_frontier(
    problem: &Problem,
    index: &Index,
    classes: &Classes,
    control: &Control,
) -> Result<Work> {
    if !index.is_tileable() {
        return Ok(Work::Known(Sums::default()));
    }
    if (0..classes.statistics).any(|statistic| is_set_of_bits(classes, statistic)) {
        return Ok(Work::Sparse);
    }
    let (mut evaluator, passes) =
        (Evaluator::new(index, &classes.of, control)?, classes.statistics + 1);
    if passes > 1 {
        evaluator = evaluator.for_many_passes();
    }
    let span = |statistic| {
        let spans = Best::new(classes, Spans { classes, statistic });
        Ok(evaluator.total(&spans, &control.part(statistic, passes))?.sum)
    };
    let axes: Vec<Span> = (0..classes.statistics).map(span).collect::<Result<_>>()?;
    classes.check()?;
    if point_count(&axes) > if axes.len() < 3 { MOST_POINTS } else { MOST_JOINT_POINTS } {
        return Ok(Work::Sparse);
    }
    let magnitudes = Best::new(classes, Magnitudes::new(classes));
    let bound = evaluator.total(&magnitudes, &control.part(passes - 1, passes))?;
    let optimum = bound.score().filter(|_| problem.weights().objective.is_some());
    if let Some(sum) = bound.sum.exact()
        && point_count(&axes) == 1
        && !classes.worths.iter().any(|worth| worth.factor.is_negative())
    {
        let values = axes.iter().map(|axis| axis.least).collect();
        let by = (sum > 0).then(|| (values, BigRational::new(sum.into(), classes.scale.clone())));
        return Ok(Work::Known(Sums { optimum, by: by.into_iter().collect() }));
    }
    let (bits, states) = (bound.sum.bits(), index.widest());
    let layer_bytes = states * point_count(&axes) as f64 * (64 + bits / 8) as f64;
    if states * BITS_A_STATE <= bits as f64 && layer_bytes <= SMALL_LAYER_BYTES {
        return Ok(Work::Sparse);
    }
    let points = Points::new(axes, bits, residues::primes_below(PRIME_LIMIT), control)?;
    Ok(Work::Points(Evaluation::new(points, engines::LANES, optimum, classes)))
}

/// Whether a statistic has several values that each are at least twice the one before, like the bits
/// of a set of pieces. The totals at any one state are then few, though their span is long.
fn is_set_of_bits(classes: &Classes, statistic: usize) -> bool {
    let sizes = classes.worths.iter().map(|worth| worth.statistics[statistic].unsigned_abs());
    let sizes = Vec::from_iter(sizes.filter(|&size| size > 0).collect::<BTreeSet<u64>>());
    sizes.len() > 3 && sizes.windows(2).all(|pair| pair[1] / 2 >= pair[0])
}

/// A determinant cannot keep only the best ways. On a bipartite graph it gets the problem with no
/// objective in which all other tilings are worth nothing, and the optimum comes with that.
fn narrowed<'a>(
    problem: &'a Problem,
    method: &Method,
    control: &Control,
) -> Result<(Cow<'a, Problem>, Option<i64>)> {
    let Weights { factors, statistics, objective } = problem.weights();
    if let (Method::Determinant(_), Some(scores)) = (method, objective)
        && let Some(best) = assignment::best(problem, scores, 1, control)?
        && let Ok(optimum) = best.optimum.try_into()
    {
        let factor = |(placement, &is_tight): (usize, &bool)| match factors {
            Some(factors) if is_tight => factors.of(placement).clone(),
            _ => BigInt::from(is_tight).into(),
        };
        let factors = Some(best.is_tight.iter().enumerate().map(factor).collect());
        let weights = Weights { factors, statistics: statistics.clone(), objective: None };
        return Ok((Cow::Owned(problem.with_weights(weights)), Some(optimum)));
    }
    Ok((Cow::Borrowed(problem), None))
}

/// Any objective that is left is one more axis.
fn on_determinant(
    problem: &Problem,
    mut optimum: Option<i64>,
    method: &Method,
    matrix: &Kasteleyn,
    classes: &Classes,
    control: &Control,
) -> Result<Work> {
    let weights = problem.weights();
    let spans = weights.sums().map(|values| Span::enclosing(problem, values, control));
    let axes: Vec<Span> = spans.collect::<Result<_>>()?;
    match point_count(&axes) {
        0 => return Ok(Work::Known(Sums::default())),
        1..=MOST_POINTS => {}
        _ => {
            return Err(Error::declined(format!(
                "the determinant engine tells at most {MOST_POINTS} values apart; use --engine frontier"
            )));
        }
    }
    // The best tilings may cancel, or be worth nothing, and still they set the optimum.
    if weights.objective.is_some() && classes.worths.iter().any(|worth| !worth.factor.is_positive())
    {
        let objective = Weights { objective: weights.objective.clone(), ..Weights::default() };
        optimum = sums(&problem.with_weights(objective), method, control)?.optimum;
    }
    let _memory = control.reserve(64 * classes.of.len() as u64)?;
    let sizes: Vec<BigInt> = classes.factors().map(|factor| factor.abs()).collect();
    let points = Points::new(axes, matrix.weighted_bits(&sizes), matrix.primes(), control)?;
    Ok(Work::Points(Evaluation::new(points, engines::DETERMINANT_BATCH, optimum, classes)))
}
