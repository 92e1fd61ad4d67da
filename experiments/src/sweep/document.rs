//! A sheet as JSON: the one stored form, which serves as output, checkpoint and part.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilecount_bitboard::Cell;

use super::identity::checksum;
use super::sheet::{Part, key};
use super::{Axes, Identity, Point, Row, Sheet};
use crate::sequence::Finding;

const FORMAT: &str = "tilecount-sweep";

/// The `format` of a shard's part.
pub const PART_FORMAT: &str = "tilecount-sweep-part";

const VERSION: u64 = 1;

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Document<R> {
    format: String,
    version: u64,
    sweep: Identity,
    parameters: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    words: BTreeMap<String, Vec<String>>,
    files: BTreeMap<String, u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<Part>,
    rows: Vec<Entry<R>>,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    recurrences: Vec<serde_json::Value>,
    checksum: u32,
}

#[derive(Serialize, Deserialize)]
struct Entry<R> {
    at: BTreeMap<String, serde_json::Value>,
    /// `[row, column, layer]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    holes: Vec<[i32; 3]>,
    #[serde(flatten)]
    row: R,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    factors: Option<String>,
}

impl Sheet {
    /// One line of JSON, with a final newline.
    pub fn to_json(&self, findings: &[Finding]) -> String {
        json(&self.document(findings)) + "\n"
    }

    /// What that line holds.
    pub fn document<'a>(&'a self, findings: &[Finding]) -> impl Serialize + use<'a> {
        let Axes { names, words } = &self.parameters;
        let value = |(axis, &value): (usize, &i64)| {
            (names[axis].clone(), self.parameters.to_json(axis, value))
        };
        let entry = |(point, row): (&Point, &'a Row)| Entry {
            at: point.values.iter().enumerate().map(value).collect(),
            factors: self.factors.get(row.shown()).cloned(),
            holes: point.holes.iter().map(|hole| hole.axes()).collect(),
            row,
        };
        Document {
            format: if self.part.is_some() { PART_FORMAT } else { FORMAT }.into(),
            version: VERSION,
            sweep: self.question.clone(),
            parameters: names.clone(),
            words: words.clone(),
            files: self.files.clone(),
            part: self.part.clone(),
            rows: self.rows.iter().map(entry).collect(),
            recurrences: findings.iter().map(Finding::to_json).collect(),
            checksum: self.checksum(),
        }
    }

    /// The error completes a sentence that begins with the file's name.
    pub(super) fn from_json(text: &str) -> Result<Self, String> {
        let damaged = |why: &dyn std::fmt::Display| format!("is damaged: {why}");
        match serde_json::from_str::<Header>(text) {
            Ok(header) if [FORMAT, PART_FORMAT].contains(&header.format.as_str()) => {
                if header.version != VERSION {
                    return Err(format!(
                        "has version {} of its format, and this tilecount reads version {VERSION}",
                        header.version
                    ));
                }
            }
            Err(error) if text.contains(FORMAT) => return Err(damaged(&error)),
            _ => return Err("is not the record of a sweep".into()),
        }
        let document: Document<Row> = serde_json::from_str(text).map_err(|why| damaged(&why))?;
        let Document { sweep: question, parameters: names, words, files, part, .. } = document;
        let parameters = Axes { names, words };
        let row = |entry: Entry<Row>| {
            let values =
                parameters.names.iter().map(|name| parameters.value(name, entry.at.get(name)?));
            let holes = entry.holes.into_iter().map(Cell::from_axes).collect();
            Some((Point { values: values.collect::<Option<_>>()?, holes }, entry.row))
        };
        let rows = document.rows.into_iter().map(row).collect::<Option<_>>();
        let rows = rows.ok_or_else(|| damaged(&"a row lacks a parameter"))?;
        let sheet = Self { question, parameters, files, part, rows, factors: Default::default() };
        if sheet.checksum() != document.checksum {
            return Err(damaged(&"its checksum does not match"));
        }
        Ok(sheet)
    }

    /// It covers what the counts mean, so a file survives being indented.
    fn checksum(&self) -> u32 {
        let head = json(&(&self.question, &self.parameters.names, &self.files, &self.part));
        let rows = self.rows.iter().map(|(point, row)| match row.counts() {
            Some(counts) => format!("{}:{}", key(point), counts.spelled()),
            None => format!("{}:{}:", key(point), row.status()),
        });
        checksum(std::iter::once(head).chain(self.parameters.words.values().map(json)).chain(rows))
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}
