//! One term of a series: its count, its check and its record.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use tilecount_puzzle::{Count, Opened, Puzzle, Run};
use tilecount_search::residues::reduce_signed;
use tilecount_search::runs::Event;
use tilecount_search::{Control, Error, Result, files};

use super::declaration::{self, Declared};
use super::meter::{Cost, metered};
use super::provenance::{hardware, quoted};
use super::records::{Plan, Record, Series};
use super::{Setting, make_folder};
use crate::sweep::{Axes, Form, Parameter, Question, SweepOptions};

/// It fits the narrowest words of every engine, and is far below the primes that they choose.
const SPARE_PRIME: u32 = 1_000_003;

/// What a term does not say, it takes from its series.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Term {
    n: i64,
    published: Option<String>,
    source: Option<String>,
    check: Option<Check>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Check {
    /// A published value if there is one, and else another route.
    #[default]
    Auto,
    Route,
    SparePrime,
}

/// A term, ready to count.
pub(super) struct Task<'a> {
    series: &'a Series,
    term: &'a Term,
    question: Question,
}

impl<'a> Task<'a> {
    pub fn new(
        series: &'a Declared<Series>,
        term: &'a Declared<Term>,
        control: &Control,
    ) -> Result<Self> {
        let options = series.options.clone().into_iter().chain(term.options.clone()).collect();
        let (axes, _) = Axes::grid(&[Parameter::new("n", [term.own.n])?])?;
        let mut question = Form::new(&declaration::question(options)?, axes)?.at(&[term.own.n])?;
        let Question { statement, counting, options } = &mut question;
        if *options != SweepOptions::default() || !statement.rules.by.is_empty() {
            return Err(Error::input(
                "a term is one count, so it takes only the options of count, less by",
            ));
        }
        counting.options()?;
        if let Opened::Board(reading) = statement.open(control)? {
            statement.tiles.tiles.get_or_insert(reading.region.grid().dimer().into());
        }
        statement.puzzle(control)?;
        Ok(Self { series: &series.own, term: &term.own, question })
    }

    fn name(&self) -> String {
        format!("{} n={}", self.series.name.0, self.term.n)
    }

    /// The command without the flags that cannot change its count.
    fn command(&self) -> String {
        let identity = self.question.identity();
        let flag = |name: &str| match (name, identity.values(name)) {
            ("board", _) => format!(" {}", quoted(&identity.text(name))),
            (_, values) if values.is_empty() => format!(" --{name}"),
            (_, values) => {
                let joint = if name == "fault-free" { '=' } else { ' ' };
                values.iter().map(|value| format!(" --{name}{joint}{}", quoted(value))).collect()
            }
        };
        format!("tilecount count{}", identity.names().map(flag).collect::<String>())
    }

    /// The term's record, which must be of the same question and agree with any published value.
    pub fn record<'r>(&self, records: &'r [Record]) -> Result<Option<&'r Record>> {
        let Some(record) = records.iter().find(|record| record.n == self.term.n) else {
            return Ok(None);
        };
        let rest = record.command.strip_prefix(&self.command());
        if !rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(" --engine ")) {
            let why =
                format!("{} is on record for another question: {}", self.name(), record.command);
            return Err(Error::input(why));
        }
        self.expect_published(&record.count).map(|()| Some(record))
    }

    fn expect(&self, count: &str, expected: &str, whose: &str) -> Result<()> {
        let why =
            || format!("{}: the count is {count}, and the {whose} one {expected}", self.name());
        if count == expected { Ok(()) } else { Err(Error::Check(why())) }
    }

    fn expect_published(&self, count: &str) -> Result<()> {
        self.term.published.iter().try_for_each(|value| self.expect(count, value, "published"))
    }

    /// Counts it afresh.
    pub fn verify(&self, record: &Record, setting: &Setting) -> Result<()> {
        (setting.note)(format!("{}: counting", self.name()));
        let (Question { statement, counting, .. }, control) = (&self.question, setting.limited());
        let counted =
            statement.puzzle(&control)?.count(counting, &plain_run(setting), &control, &drop)?;
        self.expect(&counted.count.to_string(), &record.count, "recorded")
    }

    pub fn run(&self, plan: &Plan, folder: &Path, setting: &Setting) -> Result<()> {
        if self.record(&plan.read(folder)?)?.is_some_and(|record| !record.check.is_empty()) {
            return Ok(());
        }
        let (name, note) = (self.name(), setting.note);
        note(format!("{name}: counting"));
        let unfinished = folder.join("unfinished");
        make_folder(&unfinished)?;
        files::write(&unfinished.join(".gitignore"), "*\n")?;
        let [checkpoint, ledger] = ["checkpoint", "spent"]
            .map(|ending| plan.path(&unfinished, &format!("{}.{ending}", self.term.n)));
        let control = setting.limited().with_budget(setting.control.available());
        let puzzle = self.question.statement.puzzle(&control)?;
        let listener = |event| match event {
            Event::Resumed => note(format!("{name}: going on from its checkpoint")),
            // A series may well have terms whose areas do not match.
            Event::Warning(warning) if !puzzle.is_refuted() => (setting.warn)(warning),
            _ => {}
        };
        let mut run = plain_run(setting);
        run.checkpoint = Some(checkpoint.clone());
        let count = || puzzle.count(&self.question.counting, &run, &control, &listener);
        let (counted, cost) = metered(&ledger, &control, count);
        let counted = counted?;
        let mut record = self.new_record(&counted, cost);
        self.expect_published(&record.count)?;
        plan.save(&record, folder)?;
        note(format!("{name}: {} in {} s, checking", record.count, record.seconds));
        record.check = self.check(&puzzle, &counted, run, &setting.limited())?;
        plan.save(&record, folder)?;
        // What is left behind does no harm.
        let _ = [checkpoint, ledger].map(fs::remove_file);
        Ok(())
    }

    fn new_record(&self, counted: &Count, cost: Cost) -> Record {
        let engine = counted.engine.map(|engine| format!(" --engine {engine}"));
        let order = counted.order.map(|order| format!(" --order {order}"));
        let source = self.term.source.as_ref().or(self.series.source.as_ref());
        Record {
            n: self.term.n,
            count: counted.count.to_string(),
            check: String::new(),
            published: self.term.published.clone().unwrap_or_default(),
            source: self.term.published.as_ref().and(source).cloned().unwrap_or_default(),
            command: [Some(self.command()), engine, order].into_iter().flatten().collect(),
            seconds: cost.milliseconds as f64 / 1e3,
            cpu_seconds: cost.cpu_milliseconds as f64 / 1e3,
            peak_bytes: cost.peak_bytes,
            tilecount: env!("CARGO_PKG_VERSION").into(),
            hardware: hardware(),
        }
    }

    /// Says how the count was confirmed. The checkpoint of `run` spares counting it a third time.
    fn check(
        &self,
        puzzle: &Puzzle,
        counted: &Count,
        mut run: Run,
        control: &Control,
    ) -> Result<String> {
        let counting = &self.question.counting;
        let can_reduce = counting.modulus.is_none() && counted.count.is_integer();
        match self.term.check.unwrap_or(self.series.check) {
            Check::Auto if self.term.published.is_some() => Ok("the published value".into()),
            Check::SparePrime if counted.spare_prime_agrees => Ok("a spare prime".into()),
            Check::SparePrime if can_reduce => {
                let mut reduced = counting.clone();
                reduced.modulus = Some(SPARE_PRIME.to_string());
                run.checkpoint = None;
                let again = puzzle.count(&reduced, &run, control, &drop)?.count;
                let remainder = reduce_signed(counted.count.numer(), SPARE_PRIME.into());
                self.expect(&remainder.to_string(), &again.to_string(), "spare prime's")?;
                Ok(format!("a spare prime: counted again modulo {SPARE_PRIME}"))
            }
            _ => {
                run.double_check = true;
                let again = puzzle.count(counting, &run, control, &drop)?;
                Ok(format!("another route: {}", again.double_check.expect("it was asked for")))
            }
        }
    }
}

fn plain_run(setting: &Setting) -> Run {
    let mut run = Run::default();
    run.scratch = setting.scratch.map(Into::into);
    run
}
