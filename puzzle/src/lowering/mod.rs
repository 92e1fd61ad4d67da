//! Turns a board or a cover, and the rules, into a problem.
//!
//! First come the placements, each with its piece's limit. Every other rule is then a budget or a
//! weight, and most are written once for boards and covers alike, over a [`Subject`].

mod area;
mod board;
mod fault_free;
mod given;
mod subject;
mod tatami;
mod weight_file;
mod worth;

use std::sync::Arc;

use tilecount_bitboard::{Region, TileSet};
use tilecount_formats::cover::Cover;
use tilecount_search::problem::{Budget, BudgetId, Builder, Use};
use tilecount_search::{Control, Error, Problem, Result};

use crate::axes::{Axes, Axis};
use crate::cover::{Legend, Lowering, hinted};
use crate::hints::Positions;
use crate::{Geometry, Rules};
use fault_free::Lines;
use subject::{Selection, Subject};
use tatami::Corners;

/// A problem, and how to read its statistics.
pub(crate) type Lowered = (Problem, Axes);

pub(crate) fn board(
    region: &Region,
    tiles: &TileSet,
    rules: &Rules,
    control: &Control,
) -> Result<(Lowered, Arc<Geometry>)> {
    let _memory = control.reserve(board::check_size(region, tiles, rules)?.bytes())?;
    let (mut builder, mut geometry) = board::lay(region, tiles, rules, control)?;
    // Stored files know a problem by its budgets, so their order must stay.
    let tally = tally(&mut builder, &geometry, rules)?;
    geometry.tallied =
        tally.as_ref().map_or(Vec::new(), |(_, selection)| selection.per_kind.clone());
    let corners = rules.tatami.then(|| Corners::new(&geometry, &mut builder)).transpose()?;
    let lines = rules
        .fault_free
        .as_ref()
        .map(|which| Lines::new(which, &geometry, &mut builder))
        .transpose()?;
    geometry.corners = corners.as_ref().map_or(0..0, |corners| corners.ids.clone());
    if corners.is_some() || lines.is_some() {
        let is_kept = builder.draw(control, |placement, uses| {
            if let Some(&label) = geometry.labels.get(placement) {
                uses.extend(
                    corners
                        .iter()
                        .flat_map(|all| all.taken_by(geometry.shape(label), label.origin)),
                );
                uses.extend(lines.iter().flat_map(|all| all.crossed_by(geometry.positions(label))));
            }
        })?;
        geometry.retain(&is_kept);
    }
    let axes = apply(&mut builder, &mut geometry, rules, tally, control)?;
    if !geometry.areas_can_match() {
        builder.refute();
    }
    let geometry = Arc::new(geometry);
    builder.hints(Arc::new(Positions::new(geometry.clone())));
    Ok(((builder.finish()?, axes), geometry))
}

pub(crate) fn cover(
    mut cover: Cover,
    rules: &Rules,
    control: &Control,
) -> Result<(Lowered, Legend)> {
    let geometric = [
        (rules.tatami, "--tatami"),
        (rules.fault_free.is_some(), "--fault-free"),
        (rules.given.is_some(), "--given"),
    ];
    refuse_on_cover(&geometric)?;
    for items in &rules.optional {
        cover.make_optional(items).map_err(|error| within("--optional", error))?;
    }
    let (mut builder, mut legend) = Lowering::new(cover).finish(control)?;
    let tally = tally(&mut builder, &legend, rules)?;
    let axes = apply(&mut builder, &mut legend, rules, tally, control)?;
    Ok(((hinted(builder.finish()?), axes), legend))
}

/// A single `--by` with no other weights is a counter in the state, which needs only one pass.
fn tally(
    builder: &mut Builder,
    subject: &impl Subject,
    rules: &Rules,
) -> Result<Option<(BudgetId, Selection)>> {
    let is_weighted = subject.factors().is_some()
        || !rules.weight.is_empty()
        || [&rules.weights, &rules.most, &rules.fewest].iter().any(|option| option.is_some());
    let [name] = &rules.by[..] else { return Ok(None) };
    if is_weighted || worth::is_special(name) {
        return Ok(None);
    }
    let selection = subject.select(name).map_err(|error| within("--by", error))?;
    let budget = builder.budget(Budget::sum(0, selection.most))?;
    builder.tally(budget);
    Ok(Some((budget, selection)))
}

/// Applies the rules that need no geometry.
fn apply(
    builder: &mut Builder,
    subject: &mut impl Subject,
    rules: &Rules,
    tally: Option<(BudgetId, Selection)>,
    control: &Control,
) -> Result<Axes> {
    let tallied = tally.as_ref().map(|(_, selection)| Axis::Number(selection.most.into()));
    let mut sums = Vec::from_iter(tally);
    for total in &rules.total {
        let limit = |(name, range)| Ok((subject.select(name)?, parse_range(range)?));
        let (selection, (min, max)) =
            split(total, "tiles=11").and_then(limit).map_err(|e| within("--total", e))?;
        // A limit that the area enforces anyway would only multiply the states.
        let budget = match (min, max.min(selection.most)) {
            (0, max) if max == selection.most => continue,
            (1, max)
                if max == selection.most
                    && selection.per_kind.iter().all(|&amount| amount <= 1)
                    && max > 0 =>
            {
                Budget::NEED
            }
            (min, max) => Budget::sum(min, max),
        };
        sums.push((builder.budget(budget)?, selection));
    }
    if !sums.is_empty() {
        let is_kept = builder.draw(control, |placement, uses| {
            let drawn = sums.iter().map(|(budget, all)| Use {
                budget: *budget,
                amount: subject.amount(all, placement),
            });
            uses.extend(drawn.filter(|taken| taken.amount > 0));
        })?;
        subject.retain(&is_kept);
    }
    if let Some(axis) = tallied {
        return Ok(Axes { by: vec![axis], is_fewest: false });
    }
    let (weights, axes) = worth::of(subject, builder.placement_count(), rules, control)?;
    builder.weights(weights);
    Ok(axes)
}

/// The two sides of `SELECTOR=VALUE`.
fn split<'a>(text: &'a str, example: &str) -> Result<(&'a str, &'a str)> {
    let sides = text.rsplit_once('=').map(|(name, value)| (name.trim(), value.trim()));
    sides.ok_or_else(|| Error::input(format!("'{text}' has no =; write it like {example}")))
}

/// `3`, `2..5`, `2..` or `..5`, with both ends included.
fn parse_range(text: &str) -> Result<(u32, u32)> {
    let end = |digits: &str, open| {
        if digits.trim().is_empty() { Some(open) } else { digits.trim().parse().ok() }
    };
    let range = match text.split_once("..") {
        Some((min, max)) => end(min, 0).zip(end(max, u32::MAX)),
        None => text.parse().ok().map(|exact| (exact, exact)),
    };
    range.filter(|(min, max)| min <= max).ok_or_else(|| {
        Error::input(format!(
            "'{text}' is neither a whole number nor an ascending range such as 2..5"
        ))
    })
}

/// Puts the flag or file in front of a complaint about input.
pub(crate) fn within(place: impl std::fmt::Display, error: Error) -> Error {
    match error {
        Error::Input(error) => error.within(place).into(),
        other => other,
    }
}

/// Fails at the first of these flags that was given.
pub(crate) fn refuse_on_cover(flags: &[(bool, &str)]) -> Result<()> {
    match flags.iter().find(|(is_given, _)| *is_given) {
        Some((_, flag)) => Err(Error::input(format!(
            "{flag} needs a board on a grid, not a graph or an exact cover"
        ))),
        None => Ok(()),
    }
}
