//! Counts over a family of puzzles.

mod sequence;
mod sheet;

use std::fmt;
use std::path::Path;

use tilecount_experiments::sweep::{self as inner, HoleMaps, Question, Settings, Store};
use tilecount_formats::table::Table;
use tilecount_puzzle::{Counting, Statement};
use tilecount_search::runs::{Event, Shard};

use super::{Error, Limits, Puzzle};
pub use inner::{Format as SheetFormat, Layout, Read, SweepOptions, Term};
pub use sequence::{Sequence, factors};
pub use sheet::{Row, Sheet};

/// A name, and what it stands for in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter(inner::Parameter);

impl Parameter {
    /// One that takes these numbers, in ascending order.
    pub fn new(name: &str, values: impl IntoIterator<Item = i64>) -> Result<Self, Error> {
        Ok(Self(inner::Parameter::new(name, values)?))
    }
}

/// Reads it as the command line does: `n=2..20:2`, `m=1..n` or `month=Jan,Feb`.
impl std::str::FromStr for Parameter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self(text.parse()?))
    }
}

/// One question at every value of one or two parameters, and the rows that are known so far.
///
/// ```
/// use tilecount::{Limits, Statement, Sweep, Term};
///
/// let mut strips = Statement::default();
/// strips.board = "2x{n}".into();
/// let (range, limits) = (["n=0..12".parse()?], Limits::default());
/// let mut sweep = Sweep::new(&strips, &range, &Default::default(), &Default::default(), &limits)?;
/// assert_eq!(sweep.run(&limits)?.rows()[12].count.as_ref().unwrap().to_string(), "233");
///
/// let fibonacci = &sweep.sequences(Term::Count, &limits)?[0];
/// assert_eq!(fibonacci.generating_function().unwrap(), "1/(1 - x - x^2)");
/// assert!(fibonacci.is_proved());
/// # Ok::<(), tilecount::Error>(())
/// ```
pub struct Sweep {
    plan: inner::Sweep,
    sheet: Sheet,
    stores: Vec<Store>,
}

impl Sweep {
    /// Any text in `statement` and `counting` may hold expressions in braces, such as `{2n+1}`. It
    /// reads the files that they name, and counts nothing yet.
    pub fn new(
        statement: &Statement,
        parameters: &[Parameter],
        counting: &Counting,
        options: &SweepOptions,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let question = question(statement.clone(), counting, options);
        let plan = inner::Sweep::new(question, &unwrapped(parameters), limits.for_each_count().0)?;
        let (notes, warnings) = plan.remarks();
        notes.into_iter().for_each(|note| limits.note(note));
        warnings.into_iter().for_each(|warning| limits.warn(warning));
        Ok(Self::of(plan))
    }

    /// A sweep over the puzzles that `puzzle` makes of the parameters' values, which come in the
    /// order of [`Sheet::parameters`]. It may be called on any thread, and twice for a point.
    pub fn from_fn(
        puzzle: impl Fn(&[i64]) -> Result<Puzzle, Error> + Send + Sync + 'static,
        parameters: &[Parameter],
        counting: &Counting,
        options: &SweepOptions,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let function = Box::new(move |values: &[i64]| match puzzle(values) {
            Ok(puzzle) => Ok(puzzle.inner().clone()),
            Err(error) => Err(error.0),
        });
        let mut title = Statement::default();
        title.board = "a function's puzzles".into();
        let (question, control) = (question(title, counting, options), limits.for_each_count().0);
        Ok(Self::of(inner::Sweep::of_function(
            function,
            question,
            &unwrapped(parameters),
            control,
        )?))
    }

    fn of(plan: inner::Sweep) -> Self {
        Self { sheet: Sheet::of(plan.blank_sheet()), plan, stores: Vec::new() }
    }

    /// Keeps share `index` of `count`, from 0. Its JSON is then a part for [`Sheet::merge`]. Call it
    /// before [`Sweep::keep`].
    pub fn shard(self, index: usize, count: usize) -> Result<Self, Error> {
        Ok(Self::of(self.plan.shard(Shard::new(index, count)?)?))
    }

    /// Takes in the rows that `path` holds, and from now on saves rows there as they finish. A long
    /// point saves its work beside it. No other run can use the file while this sweep lives.
    pub fn keep(
        &mut self,
        path: impl AsRef<Path>,
        layout: impl Into<Layout>,
        limits: &Limits,
    ) -> Result<(), Error> {
        self.plan.check_storable()?;
        let control = limits.for_each_count().0;
        self.stores.push(Store::open(
            path.as_ref(),
            layout.into(),
            &mut self.sheet.inner,
            control,
        )?);
        Ok(())
    }

    /// Fails if the rows could not be written in this way, which is best known before they are counted.
    pub fn check(&self, layout: Layout) -> Result<(), Error> {
        self.sheet.inner.check_layout(layout)?;
        Ok(self.plan.check_findings(&self.sheet.inner, layout.term)?)
    }

    /// Counts the rows that are missing. The time limit is for each point. One that passes a limit
    /// is marked, and the others go on. After an error, [`Sweep::sheet`] has the rows so far.
    pub fn run(&mut self, limits: &Limits) -> Result<&Sheet, Error> {
        let (control, timeout) = limits.for_each_count();
        let listener = |event| match event {
            Event::Resumed => limits.note("a point is going on from its checkpoint"),
            Event::Warning(warning) => limits.warn(warning),
            _ => {}
        };
        let (settings, sheet) = (Settings { timeout, listener: &listener }, &mut self.sheet.inner);
        self.plan.run(settings, sheet, &mut self.stores, control)?;
        self.stores.iter().flat_map(Store::objections).for_each(|objection| limits.warn(objection));
        if self.plan.question().options.first && sheet.first_tileable().is_none() {
            limits.warn("no tiling was found at any point");
        }
        self.sheet.maps = HoleMaps::new(&self.plan, sheet, control)?;
        Ok(&self.sheet)
    }

    /// The rows so far.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// The generating function along the last parameter, for each value of any other.
    pub fn sequences(&self, term: Term, limits: &Limits) -> Result<Vec<Sequence>, Error> {
        self.findings(term, true, limits)
    }

    /// What the options `recurrence` and `gf` ask for, which is nothing without them.
    pub fn asked_sequences(&self, term: Term, limits: &Limits) -> Result<Vec<Sequence>, Error> {
        let SweepOptions { recurrence, gf, .. } = self.plan.question().options;
        if recurrence || gf { self.findings(term, gf, limits) } else { Ok(Vec::new()) }
    }

    fn findings(
        &self,
        term: Term,
        with_functions: bool,
        limits: &Limits,
    ) -> Result<Vec<Sequence>, Error> {
        let (control, timeout) = limits.for_each_count();
        let control = control.clone().with_timeout(timeout);
        let findings = self.plan.findings(&self.sheet.inner, term, with_functions, &control)?;
        Ok(findings.into_iter().map(Sequence).collect())
    }

    /// What each point would cost on its own, as a table, CSV or JSON.
    pub fn estimate(&self, format: SheetFormat, limits: &Limits) -> Result<String, Error> {
        let write: fn(Table) -> String = match format {
            SheetFormat::Table => |table| format!("{table}\n"),
            SheetFormat::Csv => |table| table.to_csv(),
            SheetFormat::Json => {
                |table| format!("{}\n", serde_json::json!({"estimates": table.to_json()}))
            }
            _ => return Err(Error::input("a b-file or an OEIS entry holds counts, not estimates")),
        };
        let (control, timeout) = limits.for_each_count();
        Ok(write(self.plan.estimate(timeout, control)?))
    }
}

impl fmt::Debug for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sweep").field("sheet", &self.sheet).finish_non_exhaustive()
    }
}

fn question(statement: Statement, counting: &Counting, options: &SweepOptions) -> Question {
    Question { statement, counting: counting.clone(), options: options.clone() }
}

fn unwrapped(parameters: &[Parameter]) -> Vec<inner::Parameter> {
    parameters.iter().map(|parameter| parameter.0.clone()).collect()
}
