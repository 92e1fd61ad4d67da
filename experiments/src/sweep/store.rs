//! The files in which a sweep keeps its rows, and from which it goes on.
//!
//! A b-file or a CSV file has no room to say which sweep it belongs to. Its record lies beside it,
//! as JSON, and the file is written from that.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use tilecount_formats::read;
use tilecount_search::{Error, Result, files};

use super::{Format, Sheet};

/// A file that holds a sweep's rows.
pub struct Store {
    path: PathBuf,
    format: Format,
    /// What the file holds. It may have rows from a wider range than is now asked for.
    kept: Sheet,
}

impl Store {
    /// Enters on `sheet` what the file knows of its points. A file that is damaged, or that belongs
    /// to anything else, is refused and left as it is.
    pub fn open(path: &Path, format: Format, sheet: &mut Sheet) -> Result<Self> {
        sheet.check_format(format)?;
        let mut store = Self { path: path.into(), format, kept: sheet.clone() };
        let Some(old) = store.read()? else { return Ok(store) };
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
        self.kept.absorb(sheet.clone())?;
        if self.format != Format::Json {
            files::write(&self.record(), self.kept.render(Format::Json))?;
        }
        files::write(&self.path, self.kept.render(self.format))
    }

    fn record(&self) -> PathBuf {
        self.path.with_added_extension("sweep")
    }

    fn read(&self) -> Result<Option<Sheet>> {
        let record = self.record();
        let parse = |path, text: &str| Sheet::from_json(text).map_err(|why| refusal(path, &why));
        // With the file gone, the user wants a new start. Only our own record may go with it.
        let Some(text) = contents(&self.path)? else {
            let stale = if self.format == Format::Json { None } else { contents(&record)? };
            return stale.map(|text| parse(&record, &text)).transpose().map(|_| None);
        };
        if text.trim_start().starts_with('{') {
            return parse(&self.path, &text).map(Some);
        }
        let Some(recorded) = contents(&record)? else {
            let why = format!("has no record of a sweep, in itself or in {}", record.display());
            return Err(refusal(&self.path, &why));
        };
        let sheet = parse(&record, &recorded)?;
        if !is_covered_by(&text, &sheet) {
            return Err(refusal(&self.path, "holds something that this sweep did not write"));
        }
        Ok(Some(sheet))
    }
}

/// `None` if the file is missing or blank.
fn contents(path: &Path) -> Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        Ok(found) if !found.is_file() => return Err(refusal(path, "is not a plain file")),
        _ => {}
    }
    let bytes =
        fs::read(path).map_err(|error| refusal(path, &format!("cannot be read ({error})")))?;
    let text = match String::from_utf8(bytes) {
        Ok(text) => text.trim_start_matches('\u{feff}').to_owned(),
        Err(error) => read::decode(error.as_bytes()).map_err(|_| refusal(path, "is not text"))?,
    };
    Ok(Some(text).filter(|text| !text.trim().is_empty()))
}

/// Whether nothing would be lost by writing `sheet` over `text`. The text may be a few rows behind,
/// and so have other marks and times.
fn is_covered_by(text: &str, sheet: &Sheet) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
    }
    let forms = [Format::Csv, Format::Table].map(|format| sheet.render(format));
    let passing = words("pending timeout memory none dfs frontier determinant");
    let known: HashSet<&str> = forms.iter().flat_map(|form| words(form)).chain(passing).collect();
    let is_time = |word: &str| word.split_once('.').is_some_and(|(_, part)| part.len() == 6);
    words(text).all(|word| known.contains(word) || is_time(word) && word.parse::<f64>().is_ok())
}

fn refusal(path: &Path, why: &str) -> Error {
    Error::input(format!("{} {why}; it is left as it is", path.display()))
}
