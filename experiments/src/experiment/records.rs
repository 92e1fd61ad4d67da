//! Series of long counts, each checked, saved as it finishes, and never counted twice.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tilecount_formats::expression::Expression;
use tilecount_formats::read;
use tilecount_search::{Control, Error, Result, files};
use toml::Spanned;

use super::declaration::{Declared, Source};
use super::term::{Check, Task, Term};
use super::{FileName, Setting};
use crate::sweep::objections_to_b_file;

/// `verify --quick` leaves out terms that took longer than this.
const QUICK_SECONDS: f64 = 2.0;

/// Its options may hold `{n}`, as in a sweep.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Series {
    pub name: FileName,
    /// Where the published values come from.
    pub source: Option<String>,
    /// The b-file's index, if it is not `n`.
    index: Option<String>,
    #[serde(default)]
    pub check: Check,
    terms: Vec<Spanned<Declared<Term>>>,
}

/// A line of a series' CSV file.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub n: i64,
    pub count: String,
    /// Empty until the check has passed.
    pub check: String,
    pub published: String,
    pub source: String,
    pub command: String,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    pub tilecount: String,
    pub hardware: String,
}

/// A series, ready to count. A slip in its last term should not wait hours to be found.
pub(super) struct Plan<'a> {
    series: &'a Series,
    index: Option<Expression>,
    tasks: Vec<Task<'a>>,
}

/// Counts and checks the terms that lack a record. After one that goes past a limit, the next
/// series has its turn, and the limit is reported at the end.
pub(super) fn run(plans: &[Plan], folder: &Path, setting: &Setting) -> Result<()> {
    let lock = |plan: &Plan| files::Lock::new(&plan.path(folder, "csv"));
    let _locks: Vec<files::Lock> = plans.iter().map(lock).collect::<Result<_>>()?;
    let mut outcome = Ok(());
    for plan in plans {
        match plan.tasks.iter().try_for_each(|task| task.run(plan, folder, setting)) {
            Err(limit @ (Error::Timeout | Error::Memory { .. })) => {
                (setting.note)(format!("left for later: {limit}"));
                outcome = outcome.and(Err(limit));
            }
            other => other?,
        }
        let records = plan.read(folder)?;
        for objection in objections_to_b_file(&b_terms(&records, plan.index.as_ref())?) {
            (setting.warn)(format!("{}: {objection}", plan.path(folder, "b.txt").display()));
        }
    }
    outcome
}

/// Counts each recorded term afresh. Returns how many there were.
pub(super) fn verify(plans: &[Plan], folder: &Path, setting: &Setting) -> Result<usize> {
    let mut verified = 0;
    for plan in plans {
        let (records, path) = (plan.read(folder)?, plan.path(folder, "b.txt"));
        // The file may be older than the series' index.
        let forms = [b_file(&records, plan.index.as_ref())?, b_file(&records, None)?];
        if !records.is_empty() && !forms.contains(&read::read_text(&path)?) {
            return Err(Error::Check(format!("{} differs from its records", path.display())));
        }
        for task in &plan.tasks {
            let Some(record) = task.record(&records)? else { continue };
            if !setting.quick || record.cpu_seconds <= QUICK_SECONDS {
                task.verify(record, setting)?;
                verified += 1;
            }
        }
    }
    if verified == 0 && !plans.is_empty() {
        return Err(Error::input(format!("{} holds no records to verify", folder.display())));
    }
    Ok(verified)
}

impl<'a> Plan<'a> {
    pub fn new(
        declared: &'a Spanned<Declared<Series>>,
        source: &Source,
        control: &Control,
    ) -> Result<Self> {
        let series = &declared.get_ref().own;
        let task = |term: &'a Spanned<Declared<Term>>| {
            let task = Task::new(declared.get_ref(), term.get_ref(), control);
            task.map_err(|error| source.blame(term.span(), error))
        };
        let index = series.index.as_ref().map(|text| Expression::parse(text, &["n"])).transpose();
        let index = index.map_err(|error| source.blame(declared.span(), error.into()))?;
        Ok(Self { series, index, tasks: series.terms.iter().map(task).collect::<Result<_>>()? })
    }

    pub fn path(&self, folder: &Path, ending: &str) -> PathBuf {
        folder.join(format!("{}.{ending}", self.series.name.0))
    }

    pub fn read(&self, folder: &Path) -> Result<Vec<Record>> {
        let path = self.path(folder, "csv");
        let text = if path.exists() { read::read_text(&path)? } else { String::new() };
        let records = csv::Reader::from_reader(text.as_bytes()).deserialize().collect();
        Result::map_err(records, |why| {
            Error::input(format!("{} is damaged: {why}", path.display()))
        })
    }

    pub fn save(&self, record: &Record, folder: &Path) -> Result<()> {
        let mut records = self.read(folder)?;
        records.retain(|other| other.n != record.n);
        records.push(record.clone());
        records.sort_by_key(|record| record.n);
        files::write(&self.path(folder, "b.txt"), b_file(&records, self.index.as_ref())?)?;
        files::replace(&self.path(folder, "csv"), |out| {
            let mut writer = csv::Writer::from_writer(out);
            records.iter().try_for_each(|record| writer.serialize(record))?;
            writer.flush()
        })
    }
}

/// Only counts that have passed their check are offered for publication.
fn b_terms<'a>(
    records: &'a [Record],
    index: Option<&Expression>,
) -> Result<Vec<(i64, Cow<'a, str>)>> {
    let term = |Record { n, count, .. }: &'a Record| {
        Ok((index.map_or(Ok(*n), |index| index.evaluate(&[*n]))?, count.into()))
    };
    records.iter().filter(|record| !record.check.is_empty()).map(term).collect()
}

fn b_file(records: &[Record], index: Option<&Expression>) -> Result<String> {
    Ok(b_terms(records, index)?.iter().map(|(n, count)| format!("{n} {count}\n")).collect())
}
