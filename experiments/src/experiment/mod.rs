//! Named experiments. Each is declared in a TOML file, as tables to measure and plots of them.

mod declaration;
mod kinds;
mod meter;
mod plots;
mod provenance;
mod records;
mod term;
mod verify;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use tilecount_formats::read;
use tilecount_formats::table::Table;
use tilecount_search::{Control, Error, Result, files};
use toml::Spanned;

use declaration::{Declared, Source};
use provenance::Provenance;

/// The declarations are built in, so that an installed program has them.
const DECLARED: [(&str, &str); 9] = [
    ("mutilated", include_str!("../../mutilated.toml")),
    ("two-squares", include_str!("../../two-squares.toml")),
    ("monomers", include_str!("../../monomers.toml")),
    ("near-misses", include_str!("../../near-misses.toml")),
    ("sizes", include_str!("../../sizes.toml")),
    ("pruning", include_str!("../../pruning.toml")),
    ("parity-blind", include_str!("../../parity-blind.toml")),
    ("arguments", include_str!("../../arguments.toml")),
    ("records", include_str!("../../records.toml")),
];

/// An experiment, as declared.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    /// Its folder's name under the results.
    #[serde(skip)]
    pub name: String,
    /// What it finds out, in a line.
    pub title: String,
    #[serde(default, rename = "table")]
    tables: Vec<Spanned<Measurement>>,
    #[serde(default, rename = "plot")]
    plots: Vec<Spanned<plots::Plot>>,
    #[serde(default)]
    series: Vec<Spanned<Declared<records::Series>>>,
    /// How it was asked for.
    #[serde(skip)]
    argument: String,
    #[serde(skip)]
    source: Source,
}

#[derive(Deserialize)]
struct Measurement {
    name: FileName,
    kind: kinds::Kind,
}

/// A name that can only mean a file in the experiment's own folder.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct FileName(String);

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if name.is_empty() || !name.chars().all(is_plain) {
            return Err(format!("the name '{name}' may hold only letters, digits, - and _"));
        }
        Ok(Self(name))
    }
}

/// What experiments run in.
pub struct Setting<'a> {
    /// The folder that holds a folder for each experiment.
    pub results: &'a Path,
    /// The folder for the layers of a term that do not fit in memory.
    pub scratch: Option<&'a Path>,
    /// Measure only the small cases.
    pub quick: bool,
    /// The time limit for each table, and for each term of a series.
    pub timeout: Option<Duration>,
    /// The other limits.
    pub control: &'a Control,
    /// Hears what is being done.
    pub note: &'a (dyn Fn(String) + Sync),
    /// Hears why a result may not serve.
    pub warn: &'a (dyn Fn(String) + Sync),
}

impl Setting<'_> {
    fn limited(&self) -> Control {
        self.control.clone().with_timeout(self.timeout)
    }
}

impl Experiment {
    /// Every built-in experiment.
    pub fn all() -> Result<Vec<Self>> {
        DECLARED.iter().map(|(name, _)| Self::find(name)).collect()
    }

    /// A built-in experiment by name, or one declared in a `.toml` file. `/SERIES` after either
    /// keeps one series of records.
    pub fn find(argument: &str) -> Result<Self> {
        let split = argument.rsplit_once('/').filter(|(_, series)| !series.contains('.'));
        let (source, only) =
            split.map_or((argument, None), |(source, series)| (source, Some(series)));
        let (name, text) = if let Some(stem) = source.strip_suffix(".toml") {
            let name = stem.rsplit(std::path::is_separator).next().unwrap_or(stem);
            (FileName::try_from(name.to_owned()).map_err(Error::input)?.0, read::read_text(source)?)
        } else {
            let found = DECLARED.iter().find(|(name, _)| name.eq_ignore_ascii_case(source));
            let (name, text) = found.ok_or_else(|| {
                let known = DECLARED.map(|(name, _)| name).join(", ");
                Error::input(format!(
                    "unknown experiment '{source}'; name a .toml file, or {known}"
                ))
            })?;
            ((*name).to_owned(), (*text).to_owned())
        };
        let invalid = |why: &dyn std::fmt::Display| Error::input(format!("{source}: {why}"));
        let source = Source { name: source.into(), text };
        let mut experiment: Self = source.parse()?;
        let tables = experiment.tables.iter().map(|table| &table.get_ref().name.0);
        let names: Vec<_> =
            tables.chain(experiment.series.iter().map(|one| &one.get_ref().own.name.0)).collect();
        if let Some(at) = (0..names.len()).find(|&at| names[..at].contains(&names[at])) {
            return Err(invalid(&format_args!("the name {} is used twice", names[at])));
        }
        if let Some(only) = only {
            experiment
                .series
                .retain(|series| series.get_ref().own.name.0.eq_ignore_ascii_case(only));
            experiment
                .series
                .first()
                .ok_or_else(|| invalid(&format_args!("no series is named {only}")))?;
        }
        Ok(Self { name, argument: argument.into(), source, ..experiment })
    }

    /// Whether it may take hours, and so is verified only when it is named.
    pub fn is_long(&self) -> bool {
        !self.series.is_empty()
    }

    /// Measures, and writes the results. Returns their folder.
    pub fn run(&self, setting: &Setting) -> Result<PathBuf> {
        let folder = setting.results.join(&self.name);
        if setting.quick && self.is_long() {
            return Err(Error::input(format!("{} has no quick form; name one series", self.name)));
        }
        if setting.quick && Provenance::read(&folder).is_ok_and(|earlier| !earlier.quick) {
            return Err(Error::input(format!(
                "a quick run would replace the full results in {}; give --out another folder",
                folder.display()
            )));
        }
        make_folder(&folder)?;
        let _lock = (!self.tables.is_empty()).then(|| Provenance::lock(&folder)).transpose()?;
        records::run(&self.plans(setting)?, &folder, setting)?;
        if !self.tables.is_empty() {
            self.write(&self.measure(setting.quick, setting)?, &folder, setting)?;
        }
        Ok(folder)
    }

    fn plans(&self, setting: &Setting) -> Result<Vec<records::Plan<'_>>> {
        self.series
            .iter()
            .map(|one| records::Plan::new(one, &self.source, setting.control))
            .collect()
    }

    fn measure(&self, quick: bool, setting: &Setting) -> Result<Vec<(&str, Table)>> {
        let mut tables = Vec::new();
        for table in &self.tables {
            let Measurement { name: FileName(name), kind } = table.get_ref();
            (setting.note)(format!("{}: {name}", self.name));
            let job = kinds::Job { quick, control: &setting.limited(), source: &self.source };
            let measured =
                kind.measure(&job).map_err(|error| self.source.blame(table.span(), error));
            tables.push((name.as_str(), measured?));
        }
        Ok(tables)
    }

    fn write(&self, tables: &[(&str, Table)], folder: &Path, setting: &Setting) -> Result<()> {
        for (name, table) in tables {
            files::write(&folder.join(format!("{name}.csv")), table.to_csv())?;
        }
        Provenance::now(&self.argument, setting.quick).write(folder)?;
        self.plots.iter().try_for_each(|plot| {
            plot.get_ref()
                .write(tables, folder)
                .map_err(|error| self.source.blame(plot.span(), error))
        })
    }
}

fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .map_err(|error| Error::Io(format!("cannot make {}: {error}", folder.display())))
}

fn read_table(path: &Path) -> Result<Table> {
    Table::from_csv(&read::read_text(path)?)
        .map_err(|error| Error::input(format!("{} is damaged: {error}", path.display())))
}
