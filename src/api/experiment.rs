//! The named experiments, and those that a file declares.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use serde_json::json;
use tilecount_experiments::experiment::{Experiment, Setting};
use tilecount_formats::table::Table;
use tilecount_search::Error as Cause;

use super::{Error, Limits};

/// How experiments are run or verified.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct ExperimentOptions {
    /// Measure only the small cases
    #[cfg_attr(feature = "cli", arg(long, global = true))]
    pub quick: bool,
    /// The folder that holds the results
    #[cfg_attr(feature = "cli", arg(long, global = true, value_name = "DIR", default_value = OUT))]
    pub out: PathBuf,
    /// Keep the layers of records that do not fit in memory in this folder
    #[cfg_attr(feature = "cli", arg(long, global = true, value_name = "DIR"))]
    pub scratch: Option<PathBuf>,
}

const OUT: &str = "results";

impl Default for ExperimentOptions {
    fn default() -> Self {
        Self { quick: false, out: OUT.into(), scratch: None }
    }
}

/// Some experiments. A time limit is for each of their tables, and each term of a series.
///
/// ```
/// let list = tilecount::Experiments::named(["two-squares"])?.list();
/// assert!(list.to_string().contains("two-squares"));
/// # Ok::<(), tilecount::Error>(())
/// ```
pub struct Experiments(Vec<Experiment>);

/// A line for each experiment. It displays and serialises as `tilecount experiment` prints it.
#[derive(Clone, Debug)]
pub struct ExperimentTable {
    table: Table,
    differs: bool,
}

impl Experiments {
    /// All that are built in.
    pub fn all() -> Result<Self, Error> {
        Ok(Self(Experiment::all()?))
    }

    /// Built-in experiments by name, or `.toml` files that declare them.
    pub fn named(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let found = names.into_iter().map(|name| Experiment::find(name.as_ref()));
        Ok(Self(found.collect::<Result<_, _>>()?))
    }

    /// Leaves out those that may take hours.
    #[must_use]
    pub fn without_records(mut self) -> Self {
        self.0.retain(|one| !one.is_long());
        self
    }

    /// Their names and titles.
    pub fn list(&self) -> ExperimentTable {
        let mut table = Table::new(["name", "title"]);
        self.0.iter().for_each(|one| table.push([&one.name, &one.title]));
        ExperimentTable { table, differs: false }
    }

    /// Writes the tables and plots of each to a folder of its name.
    pub fn run(
        &self,
        options: &ExperimentOptions,
        limits: &Limits,
    ) -> Result<ExperimentTable, Error> {
        let mut table = Table::new(["name", "folder"]);
        for one in &self.0 {
            let folder = within(options, limits, |setting| one.run(setting))?;
            table.push([&one.name, &folder.display()]);
        }
        Ok(ExperimentTable { table, differs: false })
    }

    /// Measures again, and compares all but times and memory with the stored results. Each
    /// difference is a warning.
    pub fn verify(
        &self,
        options: &ExperimentOptions,
        limits: &Limits,
    ) -> Result<ExperimentTable, Error> {
        let (mut table, mut differs) = (Table::new(["name", "verdict", "rows"]), false);
        for one in &self.0 {
            match within(options, limits, |setting| one.verify(setting)) {
                Err(Cause::Check(why)) => {
                    limits.warn(why);
                    table.push([&one.name, &"differs", &""]);
                    differs = true;
                }
                rows => table.push([&one.name, &"agrees", &rows?]),
            }
        }
        Ok(ExperimentTable { table, differs })
    }
}

fn within<T>(options: &ExperimentOptions, limits: &Limits, work: impl FnOnce(&Setting) -> T) -> T {
    let (control, timeout) = limits.for_each_count();
    work(&Setting {
        results: &options.out,
        scratch: options.scratch.as_deref(),
        quick: options.quick,
        timeout,
        control,
        note: &|message| limits.note(message),
        warn: &|message| limits.warn(message),
    })
}

impl ExperimentTable {
    /// An error of the kind [`Check`](super::ErrorKind::Check) if any results are not as stored.
    pub fn verdict(&self) -> Result<(), Error> {
        if self.differs {
            return Err(Cause::Check("the results are not as stored".into()).into());
        }
        Ok(())
    }
}

impl fmt::Debug for Experiments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|one| &one.name)).finish()
    }
}

impl fmt::Display for ExperimentTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.fmt(f)
    }
}

impl Serialize for ExperimentTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({"experiments": self.table.to_json()}).serialize(serializer)
    }
}
