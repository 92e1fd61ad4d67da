//! Lines, fields and numbers, as the forms of graphs and covers write them.

use std::fmt::Display;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, Zero};
use tilecount_search::{Control, Error, Reservation, Result};

/// Characters in a weight, and the size of its exponent. Arithmetic on more would seem to hang.
const MAX_DIGITS: usize = 1000;

/// A line of a file that is not blank.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// An error at the start of `part`, which must be a slice of this line.
    pub fn error_at(&self, part: &str, message: impl Display) -> Error {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        let column = self.text[..offset].chars().count() + 1;
        Error::input(format!("line {}, column {column}: {message}", self.number))
    }

    pub fn error(&self, message: impl Display) -> Error {
        self.error_at(self.text.trim_start(), message)
    }

    /// The empty slice after the last word, where a missing one belongs.
    pub fn end(&self) -> &'a str {
        &self.text[self.text.trim_end().len()..]
    }

    /// Two labels that could not be decoded would look alike, and become one.
    pub fn check_decoded(&self, name: &str) -> Result<()> {
        match name.find(char::REPLACEMENT_CHARACTER) {
            Some(at) => {
                Err(self.error_at(&name[at..], "this is not UTF-8; save the file as UTF-8"))
            }
            None => Ok(()),
        }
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
    parts.map(|part| part.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(part))
}

/// A whole number. One that is too large saturates, so that the caller's limit refuses it.
pub(super) fn number(text: &str) -> Option<usize> {
    is_digits(text).then(|| text.parse().unwrap_or(usize::MAX))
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

/// Input as a message shows it: cut short, and with nothing that a terminal would obey.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{shown}{more}`")
}

/// `1 vertex`, `2 vertices`.
pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
