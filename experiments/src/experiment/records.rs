//! Series of long counts, each checked, saved as it finishes, and never counted twice.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tilecount_formats::read;
use tilecount_puzzle::Puzzle;
use tilecount_search::count::{self, Options};
use tilecount_search::runs::{self, Event, Finished};
use tilecount_search::{Control, Error, Result, files};

use super::kinds::{self, parsed};
use super::meter::{Cost, metered};
use super::provenance::{hardware, quoted};
use super::{FileName, Setting, make_folder};
use crate::sweep::fill;

/// It fits the narrowest words of every engine, and is far below the primes that they choose.
const SPARE_PRIME: u32 = 1_000_003;

/// `verify --quick` leaves out terms that took longer than this.
const QUICK_SECONDS: f64 = 2.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Series {
    pub name: FileName,
    /// With `{n}` in it, as in a sweep.
    board: String,
    #[serde(default = "kinds::domino")]
    tiles: String,
    #[serde(default, with = "crate::sweep::OrientName")]
    orient: tilecount_bitboard::Orient,
    engine: Option<String>,
    order: Option<String>,
    /// Where the published values come from.
    source: Option<String>,
    #[serde(default)]
    check: Check,
    terms: Vec<Term>,
}

/// What a term does not say, it takes from its series.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Term {
    n: i64,
    board: Option<String>,
    tiles: Option<String>,
    published: Option<String>,
    source: Option<String>,
    check: Option<Check>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Check {
    /// A published value if there is one, and else another route.
    #[default]
    Auto,
    Route,
    SparePrime,
}

/// A line of a series' CSV file.
#[derive(Clone, Serialize, Deserialize)]
struct Record {
    n: i64,
    count: String,
    /// Empty until the check has passed.
    check: String,
    published: String,
    source: String,
    command: String,
    seconds: f64,
    cpu_seconds: f64,
    peak_bytes: u64,
    tilecount: String,
    hardware: String,
}

/// A term, ready to count.
struct Task<'a> {
    series: &'a Series,
    term: &'a Term,
    board: String,
    tiles: String,
    options: Options,
}

/// Counts and checks the terms that lack a record. After one that goes past a limit, the next
/// series has its turn, and the limit is reported at the end.
pub(super) fn run(all: &[Series], folder: &Path, setting: &Setting) -> Result<()> {
    let tasks: Vec<Vec<Task>> = all.iter().map(Series::tasks).collect::<Result<_>>()?;
    let mut outcome = Ok(());
    for series in tasks {
        match series.iter().try_for_each(|task| task.run(folder, setting)) {
            Err(limit @ (Error::Timeout | Error::Memory { .. })) => {
                (setting.note)(format!("left for later: {limit}"));
                outcome = outcome.and(Err(limit));
            }
            other => other?,
        }
    }
    outcome
}

/// Counts each recorded term afresh. Returns how many there were.
pub(super) fn verify(all: &[Series], folder: &Path, setting: &Setting) -> Result<usize> {
    let mut verified = 0;
    for series in all {
        let (records, b_file) = (series.read(folder)?, series.path(folder, "b.txt"));
        if !records.is_empty() && read::read_text(&b_file)? != b_lines(&records) {
            return Err(Error::Check(format!("{} differs from its records", b_file.display())));
        }
        for task in series.tasks()? {
            let Some(record) = task.record(&records)? else { continue };
            if !setting.quick || record.cpu_seconds <= QUICK_SECONDS {
                (setting.note)(format!("{}: counting", task.name()));
                let counted = count::count(&*task.problem()?, &task.options, &setting.limited())?;
                task.expect(&counted.total.to_string(), &record.count, "recorded")?;
                verified += 1;
            }
        }
    }
    if verified == 0 && !all.is_empty() {
        return Err(Error::input(format!("{} holds no records to verify", folder.display())));
    }
    Ok(verified)
}

impl Series {
    fn tasks<'a>(&'a self) -> Result<Vec<Task<'a>>> {
        let (engine, scan) = (parsed(&self.engine)?, parsed(&self.order)?);
        let task = |term: &'a Term| {
            let Term { n, board, tiles, .. } = term;
            let filled = |own: &Option<String>, shared| {
                fill(own.as_ref().unwrap_or(shared), &["n".into()], &[*n])
            };
            let (board, tiles) = (filled(board, &self.board)?, filled(tiles, &self.tiles)?);
            // A slip in the last term should not wait hours to be found.
            read::tiles(&tiles, self.orient, &read::board(&board)?)?;
            let options = Options { engine, scan, ..Default::default() };
            Ok(Task { series: self, term, board, tiles, options })
        };
        self.terms.iter().map(task).collect()
    }

    fn path(&self, folder: &Path, ending: &str) -> PathBuf {
        folder.join(format!("{}.{ending}", self.name.0))
    }

    fn read(&self, folder: &Path) -> Result<Vec<Record>> {
        let path = self.path(folder, "csv");
        let text = if path.exists() { read::read_text(&path)? } else { String::new() };
        let records = csv::Reader::from_reader(text.as_bytes()).deserialize().collect();
        Result::map_err(records, |why| {
            Error::input(format!("{} is damaged: {why}", path.display()))
        })
    }

    fn save(&self, record: &Record, folder: &Path) -> Result<()> {
        let mut records = self.read(folder)?;
        records.retain(|other| other.n != record.n);
        records.push(record.clone());
        records.sort_by_key(|record| record.n);
        files::write(&self.path(folder, "b.txt"), b_lines(&records))?;
        files::replace(&self.path(folder, "csv"), |out| {
            let mut writer = csv::Writer::from_writer(out);
            records.iter().try_for_each(|record| writer.serialize(record))?;
            writer.flush()
        })
    }
}

/// Only counts that have passed their check are offered for publication.
fn b_lines(records: &[Record]) -> String {
    let checked = records.iter().filter(|record| !record.check.is_empty());
    checked.map(|record| format!("{} {}\n", record.n, record.count)).collect()
}

impl Task<'_> {
    fn name(&self) -> String {
        format!("{} n={}", self.series.name.0, self.term.n)
    }

    /// The command without the flags that cannot change its count.
    fn question(&self) -> String {
        let (board, tiles) = (quoted(&self.board), quoted(&self.tiles));
        format!("tilecount count {board} --tiles {tiles} --orient {}", self.series.orient.name())
    }

    fn problem(&self) -> Result<Puzzle> {
        let region = read::board(&self.board)?;
        Puzzle::new(&region, &read::tiles(&self.tiles, self.series.orient, &region)?)
    }

    /// The term's record, which must be of the same question and agree with any published value.
    fn record<'r>(&self, records: &'r [Record]) -> Result<Option<&'r Record>> {
        let Some(record) = records.iter().find(|record| record.n == self.term.n) else {
            return Ok(None);
        };
        if !record.command.starts_with(&self.question()) {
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

    fn run(&self, folder: &Path, setting: &Setting) -> Result<()> {
        let records = self.series.read(folder)?;
        if self.record(&records)?.is_some_and(|record| !record.check.is_empty()) {
            return Ok(());
        }
        let (name, note) = (self.name(), setting.note);
        note(format!("{name}: counting"));
        let unfinished = folder.join("unfinished");
        make_folder(&unfinished)?;
        files::write(&unfinished.join(".gitignore"), "*\n")?;
        let [checkpoint, ledger] = ["checkpoint", "spent"]
            .map(|ending| self.series.path(&unfinished, &format!("{}.{ending}", self.term.n)));
        let control = setting.limited().with_budget(setting.control.available());
        let listener = |event| match event {
            Event::Resumed => note(format!("{name}: going on from its checkpoint")),
            Event::Warning(warning) => note(format!("warning: {warning}")),
            _ => {}
        };
        let problem = self.problem()?;
        let count = || runs::count(&problem, &self.options, &checkpoint, &control, &listener);
        let (finished, cost) = metered(&ledger, &control, count);
        let finished = finished?;
        let mut record = self.new_record(&finished, cost);
        self.expect_published(&record.count)?;
        self.series.save(&record, folder)?;
        note(format!("{name}: {} in {} s, checking", record.count, record.seconds));
        record.check = self.check(&problem, &finished, &setting.limited())?;
        self.series.save(&record, folder)?;
        // What is left behind does no harm.
        let _ = [checkpoint, ledger].map(fs::remove_file);
        Ok(())
    }

    fn new_record(&self, finished: &Finished, cost: Cost) -> Record {
        let engine = finished.counted.engine.map(|engine| format!(" --engine {engine}"));
        let order = finished.counted.order.map(|order| format!(" --order {order}"));
        let source = self.term.source.as_ref().or(self.series.source.as_ref());
        Record {
            n: self.term.n,
            count: finished.counted.total.to_string(),
            check: String::new(),
            published: self.term.published.clone().unwrap_or_default(),
            source: self.term.published.as_ref().and(source).cloned().unwrap_or_default(),
            command: [Some(self.question()), engine, order].into_iter().flatten().collect(),
            seconds: cost.milliseconds as f64 / 1e3,
            cpu_seconds: cost.cpu_milliseconds as f64 / 1e3,
            peak_bytes: cost.peak_bytes,
            tilecount: env!("CARGO_PKG_VERSION").into(),
            hardware: hardware(),
        }
    }

    /// Says how the count was confirmed.
    fn check(&self, problem: &Puzzle, finished: &Finished, control: &Control) -> Result<String> {
        match self.term.check.unwrap_or(self.series.check) {
            Check::Auto if self.term.published.is_some() => Ok("the published value".into()),
            Check::Auto | Check::Route => {
                let route = runs::double_check(problem, &self.options, &finished.counted, control)?;
                Ok(format!("another route: {route}"))
            }
            Check::SparePrime if finished.spare_prime_agrees => Ok("a spare prime".into()),
            Check::SparePrime => {
                let options = Options { modulus: Some(SPARE_PRIME.into()), ..self.options.clone() };
                let again = count::count(problem, &options, control)?.total.to_string();
                let remainder = (&finished.counted.total % SPARE_PRIME).to_string();
                self.expect(&remainder, &again, "spare prime's")?;
                Ok(format!("a spare prime: counted again modulo {SPARE_PRIME}"))
            }
        }
    }
}
