//! What a shard hands in, and how the parts of all shards become one count.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use serde_json::{Value, json};

use super::Shard;
use super::record::{Record, VERSION};
use crate::count::{Answer, Burnside};
use crate::{Control, Error, Result};

const FORMAT: &str = "tilecount-count-part";

/// More missing shards than this are not all named.
const MOST_NAMED: usize = 100;

/// One shard's share of a count.
pub struct Part {
    record: Record,
}

impl Part {
    pub(super) fn new(record: Record) -> Self {
        Self { record }
    }

    /// The number of units that the whole board's count was divided into.
    pub fn units(&self) -> usize {
        self.record.terms.first().map_or(0, |term| term.division.units())
    }

    /// The stored form.
    pub fn to_json(&self) -> Value {
        let record = json!(self.record);
        json!({"format": FORMAT, "version": self.record.version(), "checksum": checksum(&record), "record": record})
    }

    /// Reads the stored form, which came from the file `name`.
    pub fn from_json(name: &str, stored: &Value) -> Result<Self> {
        if stored["format"] != FORMAT {
            return Err(Error::input(format!("{name} is not a part of a sharded count")));
        } else if stored["version"].as_u64().is_some_and(|version| version > VERSION) {
            return Err(Error::input(format!("{name} was written by a newer tilecount")));
        } else if !matches!(stored["version"].as_u64(), Some(1..))
            || stored["checksum"] != checksum(&stored["record"])
        {
            return Err(Error::Check(format!(
                "{name} is damaged: its checksum does not match; run that shard again"
            )));
        }
        let record = serde_json::from_value(stored["record"].clone());
        record.map(Self::new).map_err(|error| Error::input(format!("{name} is damaged: {error}")))
    }
}

fn checksum(record: &Value) -> String {
    format!("{:08x}", crc32fast::hash(record.to_string().as_bytes()))
}

/// The result of a sharded count.
#[derive(Clone, Debug)]
pub struct Merged {
    /// The count, with no statistics.
    pub answer: Answer,
    /// The number of values of the tally, if there is one.
    pub tallies: Option<usize>,
    /// See [`Store::legend`](super::Store::legend).
    pub legend: Option<Value>,
    /// What the sums are reduced by.
    pub modulus: Option<BigUint>,
}

/// Unites parts one at a time, so that only one is in memory.
pub struct Merger {
    /// The first part's, with the results of all.
    record: Record,
    first: String,
    shards: usize,
    seen: BTreeSet<usize>,
}

impl Merger {
    /// Starts with the part from the file `name`.
    pub fn new(name: &str, part: Part) -> Result<Self> {
        let shard = shard_of(name, &part)?;
        let seen = BTreeSet::from([shard.index()]);
        Ok(Self { record: part.record, first: name.into(), shards: shard.count(), seen })
    }

    /// Adds the part from the file `name`. False if that shard was there already: its results must
    /// then agree, and count once.
    pub fn add(&mut self, name: &str, part: Part) -> Result<bool> {
        let shard = shard_of(name, &part)?;
        let (ours, theirs, first) = (&mut self.record, part.record, &self.first);
        let refuse = |why: &str| {
            Err(Error::input(format!("{name} does not belong with {first}: they differ in {why}")))
        };
        let is_divided_alike = ours.terms.len() == theirs.terms.len()
            && ours.terms.iter().zip(&theirs.terms).all(|(a, b)| {
                (&a.problem, a.weight, &a.division) == (&b.problem, b.weight, &b.division)
            });
        if let Some(difference) = ours.question.difference(&theirs.question) {
            return refuse(difference);
        } else if shard.count() != self.shards {
            return refuse(&format!("the number of shards, {} and {}", shard.count(), self.shards));
        } else if !is_divided_alike {
            return refuse(
                "how the count was divided; run all shards with the same options and the same \
                 version of tilecount",
            );
        }
        if !ours.terms.iter_mut().zip(theirs.terms).all(|(a, b)| a.results.unite(b.results)) {
            return Err(Error::Check(format!(
                "{name} and an earlier part give different results for shard {shard}"
            )));
        }
        Ok(self.seen.insert(shard.index()))
    }

    /// The count, or an error that names the missing shards.
    pub fn finish(self) -> Result<Merged> {
        self.check_complete()?;
        let Record { question, terms, .. } = &self.record;
        let (mut total, control) = (Burnside::default(), Control::new(u64::MAX));
        for term in terms {
            total.add(&term.sums(question.tallies.is_some(), &control)?, term.weight);
        }
        let modulus =
            question.modulus.clone().map(|number| number.0).filter(|m| *m != BigUint::ZERO);
        let order = question.symmetries.unwrap_or(1).max(1);
        let answer = Answer {
            sums: total.mean(order, !question.has_fractions, modulus.as_ref())?,
            engine: terms[0].division.engine(),
            order: terms[0].division.order(),
            spare_prime_agrees: self.record.has_spare_prime(),
            ..Answer::default()
        };
        Ok(Merged { answer, tallies: question.tallies, legend: question.legend.clone(), modulus })
    }

    fn check_complete(&self) -> Result<()> {
        let missing = (0..self.shards).filter(|index| !self.seen.contains(index));
        let mut names: Vec<_> = missing.map(|index| format!("{index}/{}", self.shards)).collect();
        let count = names.len();
        if count > MOST_NAMED {
            names.splice(MOST_NAMED.., [format!("and {} more", count - MOST_NAMED)]);
        }
        match count {
            0 => Ok(()),
            1 => Err(Error::input(format!("shard {} is missing", names[0]))),
            _ => Err(Error::input(format!("{count} shards are missing: {}", names.join(", ")))),
        }
    }
}

fn shard_of(name: &str, part: &Part) -> Result<Shard> {
    let Record { shard, terms, .. } = &part.record;
    let is_done = !terms.is_empty() && terms.iter().all(|term| term.is_done);
    shard.filter(|_| is_done).ok_or_else(|| Error::input(format!("{name} is not a finished part")))
}
