//! Messages for people, with options named as the reader would write them.

use std::fmt;

/// Something said along the way: how a file was understood, or why it may have been meant otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub(crate) text: String,
    pub(crate) level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Note,
    /// The reason for a count of 0. That is a warning to one who typed a command, and routine to a
    /// program that tries many boards.
    Zero,
    Warning,
}

impl Remark {
    /// Whether the answer may not be the one that was wanted.
    pub fn is_warning(&self) -> bool {
        self.level == Level::Warning
    }

    /// The text, with options named as by [`Error::worded`](super::Error::worded).
    pub fn worded(&self, name: impl Fn(&str) -> String) -> String {
        reword(&self.text, name)
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(field))
    }
}

/// The Rust field behind a flag.
pub(super) fn field(flag: &str) -> String {
    match flag {
        "mod" => "`modulus`".into(),
        "where" => "`keep`".into(),
        _ => format!("`{}`", flag.replace('-', "_")),
    }
}

/// Replaces each word of the form `--flag`. Messages put the user's own text in single quotes, and
/// that stays as it is.
pub(super) fn reword(text: &str, name: impl Fn(&str) -> String) -> String {
    let mut is_quoted = false;
    let words = text.split(' ').map(|word| {
        is_quoted |= word.starts_with('\'');
        let was_quoted = is_quoted;
        is_quoted &= !word.trim_end_matches([',', ';', ':', ')', '.']).ends_with('\'');
        match word.split_once("--") {
            Some((before @ ("" | "("), rest))
                if !was_quoted && rest.starts_with(|c: char| c.is_ascii_lowercase()) =>
            {
                let end = rest.find(|c: char| !c.is_ascii_lowercase() && c != '-');
                let (flag, after) = rest.split_at(end.unwrap_or(rest.len()));
                format!("{before}{}{after}", name(flag))
            }
            _ => word.into(),
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_become_fields_and_quoted_text_stays() {
        assert_eq!(
            reword("--remove: 'a --b c' is a board's name -- a--b (--cell-chars, --mod)", field),
            "`remove`: 'a --b c' is a board's name -- a--b (`cell_chars`, `modulus`)"
        );
    }
}
