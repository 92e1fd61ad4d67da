//! Numbers, sizes and quotations, as every form writes them.

use tilecount_bitboard::limits::MAX_CELLS;
use tilecount_bitboard::{InputError, Size};

/// Returns an [`InputError`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err(tilecount_bitboard::InputError::new(format!($($message)*)).into())
    };
}
pub(super) use refuse;

/// Input as a message shows it: cut short, and with nothing that a terminal would obey.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::new();
    for c in text.chars().take(LONGEST) {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{shown}{more}`")
}

/// A whole number. One that is too large saturates, so that the caller's limit refuses it.
pub(crate) fn number(text: &str) -> Option<usize> {
    let text = text.trim();
    let is_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| text.parse().unwrap_or(usize::MAX))
}

/// The numbers of `6x10` or `4x4x8`, if `text` is numbers with crosses between them.
pub(super) fn sides(text: &str) -> Option<Vec<usize>> {
    text.split(['x', 'X', '×']).map(number).collect()
}

/// The box with two or three `sides`, which `text` gave.
pub(super) fn size(sides: &[usize], text: &str) -> Result<Size, InputError> {
    if sides.iter().any(|&side| side > MAX_CELLS) {
        refuse!("{} is past the limit of {MAX_CELLS} cells", quoted(text));
    }
    match *sides {
        [rows, columns] => Ok(Size::flat(rows, columns)),
        [rows, columns, layers] => Ok(Size { rows, columns, layers }),
        _ => refuse!("{} must have two or three sides, as in 6x10 or 4x4x8", quoted(text)),
    }
}

/// A whole number with a sign, also as a spreadsheet writes it: `-3.0` or `3E+00`. It saturates well within
/// the range of a coordinate and far outside any board.
pub fn integer(text: &str) -> Option<i32> {
    const FAR_OFF: f64 = 2.0 * MAX_CELLS as f64;
    let text = text.trim();
    let (sign, digits) = match text.strip_prefix(['-', '−']) {
        Some(digits) => (-1, digits),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    let value: f64 =
        digits.starts_with(|c: char| c.is_ascii_digit()).then(|| digits.parse().ok())??;
    (value.floor() == value).then(|| sign * value.min(FAR_OFF) as i32)
}

/// The two numbers of a line such as `6 10`.
pub(super) fn pair(text: &str) -> Option<(usize, usize)> {
    let mut words = text.split(super::lines::is_separator).filter(|word| !word.is_empty());
    let pair = (number(words.next()?)?, number(words.next()?)?);
    words.next().is_none().then_some(pair)
}

/// The value of a spreadsheet's `TRUE` or `FALSE`.
pub(super) fn truth(word: &str) -> Option<bool> {
    [true, false]
        .into_iter()
        .find(|&value| word.eq_ignore_ascii_case(if value { "true" } else { "false" }))
}
