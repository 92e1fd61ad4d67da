//! The files in which a sweep keeps its rows, and from which it goes on.
//!
//! A b-file or a CSV file has no room to say which sweep it belongs to. Its record lies beside it,
//! as JSON, and the file is written from that.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use tilecount_formats::read;
use tilecount_search::files::{self, Lock};
use tilecount_search::{Control, Error, Result};

use super::{Format, Layout, Sheet};

/// A file that holds a sweep's rows. No other run can open it meanwhile.
pub struct Store {
    pub(super) path: PathBuf,
    layout: Layout,
    /// What the file holds. It may have rows from a wider range than is now asked for.
    kept: Sheet,
    _locks: Vec<Lock>,
}

impl Store {
    /// Enters on `sheet` what the file knows of its points. A file that is damaged, or that belongs
    /// to anything else, is refused and left as it is.
    pub fn open(path: &Path, layout: Layout, sheet: &mut Sheet, control: &Control) -> Result<Self> {
        sheet.check_layout(layout)?;
        let mut locks = vec![Lock::new(path)?];
        if layout.format != Format::Json {
            locks.push(Lock::new(&record_of(path))?);
        }
        let mut store = Self { path: path.into(), layout, kept: sheet.clone(), _locks: locks };
        let Some(old) = store.read(control)? else { return Ok(store) };
        if let Some(why) = sheet.mismatch(&old) {
            return Err(refusal(path, &format!("belongs to another sweep: {why}")));
        }
        if old.part != sheet.part {
            let shard =
                old.part.map_or("no --shard".into(), |part| format!("--shard {}", part.shard));
            return Err(refusal(
                path,
                &format!("belongs to other points, and was made with {shard}"),
            ));
        }
        for (point, row) in old.rows.iter().filter(|(_, row)| row.counts().is_some()) {
            if sheet.rows.contains_key(point) {
                sheet.enter(point, row.clone())?;
            }
            store.kept.enter(point, row.clone())?;
        }
        store.kept.files.extend(old.files);
        Ok(store)
    }

    /// Brings the file up to date with `sheet`.
    pub(super) fn save(&mut self, sheet: &Sheet) -> Result<()> {
        // What is pending on the sheet comes back.
        self.kept.rows.retain(|_, row| row.counts().is_some());
        self.kept.absorb(sheet.clone())?;
        if self.layout.format != Format::Json {
            files::write(&record_of(&self.path), self.kept.render(Format::Json))?;
        }
        files::write(&self.path, self.kept.render(self.layout))
    }

    /// See [`Sheet::factor`].
    pub(super) fn factor(&mut self, control: &Control) -> Result<()> {
        self.kept.factor(control)
    }

    /// See [`Sheet::objections`]. They cover the rows of earlier runs too.
    pub fn objections(&self) -> Vec<String> {
        self.kept.objections(self.layout)
    }

    fn read(&self, control: &Control) -> Result<Option<Sheet>> {
        let record = record_of(&self.path);
        let parse = |path, text: &str| Sheet::from_json(text).map_err(|why| refusal(path, &why));
        // With the file gone, the user wants a new start. Only our own record may go with it.
        let Some(text) = contents(&self.path, control)? else {
            let is_own = self.layout.format == Format::Json;
            let stale = if is_own { None } else { contents(&record, control)? };
            return stale.map(|text| parse(&record, &text)).transpose().map(|_| None);
        };
        if text.trim_start().starts_with('{') {
            return parse(&self.path, &text).map(Some);
        }
        let Some(recorded) = contents(&record, control)? else {
            let why = format!("has no record of a sweep, in itself or in {}", record.display());
            return Err(refusal(&self.path, &why));
        };
        let mut sheet = parse(&record, &recorded)?;
        if text.lines().next().is_some_and(|headings| headings.contains("factors")) {
            sheet.factor(control)?;
        }
        if !is_covered_by(&text, &sheet, self.layout) {
            return Err(refusal(&self.path, "holds something that this sweep did not write"));
        }
        Ok(Some(sheet))
    }
}

fn record_of(path: &Path) -> PathBuf {
    path.with_added_extension("sweep")
}

/// `None` if the file is missing or blank.
fn contents(path: &Path, control: &Control) -> Result<Option<String>> {
    let bytes = match fs::metadata(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        Ok(found) if !found.is_file() => return Err(refusal(path, "is not a plain file")),
        found => found.map_or(0, |found| found.len()),
    };
    /// The text, the rows parsed from it, and their copies.
    const COPIES: u64 = 8;
    control.reserve(bytes.saturating_mul(COPIES))?;
    // To the reader, a bare - would be standard input.
    let path = if path == Path::new("-") { Path::new("./-") } else { path };
    let text = read::read_text_within(path, bytes as usize)
        .map_err(|error| Error::input(format!("{error}; it is left as it is")))?;
    Ok(Some(text).filter(|text| !text.trim().is_empty()))
}

/// Whether nothing would be lost by writing `sheet` over `text`. The text may be a few rows behind,
/// and so have other marks and times.
fn is_covered_by(text: &str, sheet: &Sheet, layout: Layout) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
    }
    let mut forms = vec![sheet.render(Format::Csv), sheet.render(Format::Table)];
    forms.extend(sheet.check_layout(layout).map(|()| sheet.render(layout)));
    let passing = words("pending timeout memory none dfs frontier determinant");
    let known: HashSet<&str> = forms.iter().flat_map(|form| words(form)).chain(passing).collect();
    let is_time = |word: &str| word.split_once('.').is_some_and(|(_, part)| part.len() == 6);
    words(text).all(|word| known.contains(word) || is_time(word) && word.parse::<f64>().is_ok())
}

fn refusal(path: &Path, why: &str) -> Error {
    Error::input(format!("{} {why}; it is left as it is", path.display()))
}
