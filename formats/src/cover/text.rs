//! Lines, fields and numbers, as the forms of graphs and covers write them.

use std::fmt::Display;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, Zero};
use tilecount_search::{Control, Error, Reservation, Result};

pub(super) use crate::read::lines::Line;
pub(super) use crate::read::words::{number, quoted};

/// Characters in a weight, and the size of its exponent. Arithmetic on more would seem to hang.
const MAX_DIGITS: usize = 1000;

/// An error at the start of `part`, which must be a slice of `line`.
pub(super) fn fault_at(line: &Line, part: &str, message: impl Display) -> Error {
    line.error_at(part, message).into()
}

/// An error at the first word of `line`.
pub(super) fn fault(line: &Line, message: impl Display) -> Error {
    line.error(message).into()
}

/// Two labels that could not be decoded would look alike, and become one.
pub(super) fn check_decoded(line: &Line, label: &str) -> Result<()> {
    match label.contains(char::REPLACEMENT_CHARACTER) {
        true => Err(fault_at(line, label, "this is not UTF-8")),
        false => Ok(()),
    }
}

/// The lines that have something on them, for as long as `control` allows.
pub(super) fn lines<'a>(
    text: &'a str,
    control: &'a Control,
) -> impl Iterator<Item = Result<Line<'a>>> {
    let filled = text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty());
    filled.enumerate().map(|(index, (text, number))| {
        if index % 4096 == 0 {
            control.check()?;
        }
        Ok(Line { number, text })
    })
}

/// Claims the memory for reading a file that has an edge or an option on each line.
pub(super) fn reserve(text: &str, control: &Control) -> Result<Reservation> {
    // An entry of 8 bytes may take 2 in the file, and vectors grow by doubling.
    control.reserve(8 * text.len() as u64)
}

/// Splits at `delimiter`, or else at white space, outside quotes and brackets. The fields stay slices
/// of `text`, so that an error can give its column.
pub(super) fn fields(text: &str, delimiter: Option<char>) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut depth) = (false, 0usize);
    let parts = text.split(move |c: char| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        !is_quoted && depth == 0 && delimiter.map_or(c.is_whitespace(), |mark| c == mark)
    });
    let parts = parts.filter(move |part| delimiter.is_some() || !part.is_empty()).map(str::trim);
    parts.map(|part| {
        let inner = part.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        inner.filter(|inner| !inner.contains('"')).unwrap_or(part)
    })
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The exact value of `3`, `-3/2`, `0.25` or `1e-3`.
pub fn rational(text: &str) -> Option<BigRational> {
    if text.len() > MAX_DIGITS {
        return None;
    }
    let (sign, rest) = match text.strip_prefix(['-', '−']) {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    let whole = |digits: &str| is_digits(digits).then(|| digits.parse::<BigInt>().ok()).flatten();
    if let Some((above, below)) = rest.split_once('/') {
        let below = whole(below).filter(|below| !below.is_zero())?;
        return Some(BigRational::new(whole(above)? * sign, below));
    }
    let (mantissa, exponent) = rest.split_once(['e', 'E']).unwrap_or((rest, "0"));
    let exponent =
        exponent.parse::<i32>().ok().filter(|e| e.unsigned_abs() <= MAX_DIGITS as u32)?;
    let (before, after) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let scale = Pow::pow(BigRational::from(BigInt::from(10)), exponent - after.len() as i32);
    Some(scale * (whole(&[before, after].concat())? * sign))
}

/// `1 vertex`, `2 vertices`.
pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
