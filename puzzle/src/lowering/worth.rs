//! Weights, statistics and objectives.

use num_rational::BigRational;
use num_traits::One;
use tilecount_formats::cover::rational;
use tilecount_search::problem::{Factors, Statistic, Weights};
use tilecount_search::{Control, Error, Result};

use super::subject::{Selection, Subject};
use super::{split, weight_file, within};
use crate::Rules;
use crate::axes::{Axes, Axis};

/// The most times that `--by` may be given. The number of lines is a product over all of them.
const MOST_AXES: usize = 16;

/// Whether `--by NAME` is something other than a selector.
pub(super) fn is_special(name: &str) -> bool {
    ["pieces", "volume"].iter().any(|special| special.eq_ignore_ascii_case(name.trim()))
}

pub(super) fn of(
    subject: &impl Subject,
    placements: usize,
    rules: &Rules,
    control: &Control,
) -> Result<(Weights, Axes)> {
    if rules.by.len() > MOST_AXES {
        return Err(Error::input(format!("--by may be given at most {MOST_AXES} times")));
    }
    let values = |selection: &Selection, times: i64| -> Statistic {
        (0..placements)
            .map(|placement| times * i64::from(subject.amount(selection, placement)))
            .collect()
    };
    let objective = match (&rules.most, &rules.fewest) {
        (Some(_), Some(_)) => return Err(Error::input("--most and --fewest cannot go together")),
        (Some(name), None) => {
            Some(values(&subject.select(name).map_err(|e| within("--most", e))?, 1))
        }
        (None, Some(name)) => {
            Some(values(&subject.select(name).map_err(|e| within("--fewest", e))?, -1))
        }
        (None, None) => None,
    };
    let statistic = |name: &String| match &*name.trim().to_ascii_lowercase() {
        "pieces" => pieces(subject, placements),
        // The puzzle fills these in, from the same board with no rules.
        "volume" => Ok((vec![0; placements], Axis::Volume { offset: 0 })),
        _ => subject
            .select(name)
            .map(|selection| (values(&selection, 1), Axis::Number(selection.most.into()))),
    };
    let (statistics, by) =
        rules.by.iter().map(statistic).collect::<Result<_>>().map_err(|e| within("--by", e))?;
    let weights =
        Weights { factors: factors(subject, placements, rules, control)?, statistics, objective };
    Ok((weights, Axes { by, is_fewest: rules.fewest.is_some() }))
}

/// One number, with a digit for the copies of each limited piece.
fn pieces(subject: &impl Subject, placements: usize) -> Result<(Statistic, Axis)> {
    let (mut values, mut digits, mut unit) = (vec![0; placements], Vec::new(), 1i64);
    for (name, selection) in subject.limited_pieces() {
        for (placement, value) in values.iter_mut().enumerate() {
            *value += unit * i64::from(subject.amount(&selection, placement));
        }
        let base = i64::from(selection.most) + 1;
        digits.push((name, base));
        unit = unit
            .checked_mul(base)
            .filter(|&unit| unit <= 1 << 60)
            .ok_or_else(|| Error::input("the limited pieces have more than 2^60 combinations"))?;
    }
    if digits.is_empty() {
        return Err(Error::input("no piece has a limit, such as pentominoes=0..1"));
    }
    Ok((values, Axis::Pieces(digits)))
}

/// `None` if every placement weighs 1, so that such a count is a plain one.
fn factors(
    subject: &impl Subject,
    placements: usize,
    rules: &Rules,
    control: &Control,
) -> Result<Option<Factors>> {
    let own = subject.factors();
    if own.is_none() && rules.weight.is_empty() && rules.weights.is_none() {
        return Ok(None);
    }
    let weight = |text: &String| {
        let (name, number) = split(text, "domino@horizontal=3/2")?;
        Ok((subject.select(name)?, number_in(number)?))
    };
    let weights: Vec<_> = rules
        .weight
        .iter()
        .map(weight)
        .collect::<Result<_>>()
        .map_err(|e| within("--weight", e))?;
    let listed =
        rules.weights.as_ref().map(|path| weight_file::read(path, subject, placements, control));
    let listed = listed.transpose()?.unwrap_or_default();
    // The placements of one kind stand together, so its product is worked out once.
    let mut last = (None, BigRational::one());
    let factor = |placement: usize| {
        if last.0 != subject.kind(placement) {
            let power = |(selection, weight): &(Selection, BigRational)| {
                weight.pow(subject.amount(selection, placement) as i32)
            };
            last = (subject.kind(placement), weights.iter().map(power).product());
        }
        let others = own.iter().map(|own| own.of(placement)).chain(listed.get(&placement));
        others.fold(last.1.clone(), |product, other| product * other)
    };
    let factors: Factors = (0..placements).map(factor).collect();
    Ok(factors.values().iter().any(|factor| !factor.is_one()).then_some(factors))
}

pub(super) fn number_in(text: &str) -> Result<BigRational> {
    rational(text)
        .ok_or_else(|| Error::input(format!("'{text}' is not a number such as 3, -1, 3/2 or 0.25")))
}
