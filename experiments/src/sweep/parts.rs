//! Puts the parts of a sharded sweep together.

use std::collections::BTreeSet;

use tilecount_search::runs::Shard;
use tilecount_search::{Error, Result};

use super::sheet::Part;
use super::{Row, Sheet};

/// The whole sweep, from its parts as `(file name, text)`. A part may be given more than once.
/// Fails unless they belong together and every point has had its turn.
pub fn merge(parts: &[(String, String)]) -> Result<Sheet> {
    let read = |(name, text): &(String, String)| {
        let mut sheet =
            Sheet::from_json(text).map_err(|why| Error::input(format!("{name} {why}")))?;
        let part = sheet.part.take();
        let part = part.ok_or_else(|| Error::input(format!("{name} was not made with --shard")))?;
        Result::<_>::Ok((sheet, part))
    };
    let first = parts.first().ok_or_else(|| Error::input("there are no parts to merge"))?;
    let (mut whole, layout) = read(first)?;
    let count = layout.shard.count();
    let mut missing: BTreeSet<usize> = (0..count).collect();
    let mut unfinished = Vec::new();
    for file in parts {
        let (sheet, part) = read(file)?;
        let why = whole.mismatch(&sheet).or_else(|| {
            let is_alike = Part { shard: layout.shard, ..part } == layout;
            let splits_alike = part.shard.count() == count;
            let why =
                if is_alike { "it has another number of shards" } else { "its range differs" };
            (!is_alike || !splits_alike).then(|| why.into())
        });
        if let Some(why) = why {
            return Err(Error::input(format!(
                "{} does not belong with {}: {why}",
                file.0, first.0
            )));
        }
        if sheet.rows.values().any(|row| *row == Row::Pending) {
            unfinished.push((part.shard.index(), &file.0));
        } else {
            missing.remove(&part.shard.index());
        }
        whole.absorb(sheet)?;
    }
    if !missing.is_empty() {
        let named = |index: &usize| match unfinished.iter().find(|(other, _)| other == index) {
            Some((_, file)) => format!("{index}/{count} ({file} is unfinished)"),
            None => format!("{index}/{count}"),
        };
        let list = missing.iter().map(named).collect::<Vec<_>>().join(", ");
        return Err(Error::input(format!("these shards are missing: {list}")));
    }
    if Part::of(Shard::WHOLE, whole.rows.keys()) != (Part { shard: Shard::WHOLE, ..layout }) {
        return Err(Error::input(
            "the parts do not hold every point; were they made by different versions of tilecount?",
        ));
    }
    Ok(whole)
}
