//! Tells the rows of a file of pieces from their titles, which is hard where rows are letters too.

use tilecount_bitboard::InputError;

use super::alphabet::Alphabet;
use super::board_file::Style;
use super::lines::{Line, is_separator};
use super::titles;

/// A run of rows, after its title if it has one.
pub(super) type Block<'a> = (Option<&'a Line<'a>>, &'a [Line<'a>]);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Void,
    Title,
    Row,
}

/// How the pieces of one file are drawn.
#[derive(Clone, Copy)]
pub(super) struct Manner<'a> {
    pub style: Style<'a>,
    pub alphabet: Alphabet<'a>,
    /// The marks of a coloured board.
    pub marks: &'a str,
    /// Whether each piece is drawn in a letter of its own.
    pub is_lettered: bool,
}

impl<'a> Manner<'a> {
    /// How `lines` are drawn, and their runs of rows.
    pub fn of(
        lines: &'a [Line<'a>],
        style: Style<'a>,
        marks: &'a str,
    ) -> Result<(Self, Vec<Block<'a>>), InputError> {
        let mut manner = Self { style, alphabet: style.alphabet(), marks, is_lettered: false };
        let mut roles = manner.roles(lines)?;
        if manner.alphabet == Alphabet::Usual && is_lettered(lines, &roles) {
            manner = Self { alphabet: Alphabet::Any, is_lettered: true, ..manner };
            roles = manner.roles(lines)?;
        }
        if let Some(line) = stray_title(lines, &roles) {
            return Err(line.error("this names no picture; draw cells with # and gaps with ."));
        }
        Ok((manner, blocks(lines, &roles)))
    }

    fn roles(&self, lines: &[Line]) -> Result<Vec<Role>, InputError> {
        let has_capitals = lines.iter().any(|line| {
            line.text.contains(char::is_uppercase) && !line.text.contains(char::is_lowercase)
        });
        let is_drawn = |line: &Line| line.text.chars().all(|c| self.draws(c));
        let letters =
            |line: &Line| line.text.contains(|c: char| c.is_alphabetic() && self.draws(c));
        let has_signs = |line: &Line| {
            is_drawn(line) && !letters(line) && line.text.contains(|c| self.alphabet.is_cell(c))
        };
        let is_drawn_in_letters =
            lines.iter().any(|line| is_drawn(line) && letters(line) && !are_short_names(line.text));
        let is_title = titles::title_test(lines);
        // Where any letter may be a cell, a row with other letters in it looks like a word.
        let is_doubtful = |line: &Line| {
            matches!(self.alphabet, Alphabet::Named(_) | Alphabet::Any)
                && !is_drawn(line)
                && letters(line)
                && line.is_title()
                && !line.is_heading()
        };
        let role = |(at, line): (usize, &Line)| {
            let is_title = if line.is_void() {
                return Ok(Role::Void);
            } else if self.is_lettered {
                let is_small = has_capitals
                    && !line.starts_in_capitals()
                    && line.text.contains(char::is_lowercase);
                let is_numbered =
                    are_short_names(line.text) && line.text.contains(char::is_numeric);
                line.is_heading() || line.is_title() && is_small || is_numbered
            } else if is_doubtful(line) {
                return Err(line.error(
                    "this could be a title (end it with a colon) or a row with a stray mark",
                ));
            } else if !is_drawn(line) {
                is_title(line) && !starts_with_lettered_row(line, lines.get(at + 1))
                    || are_short_names(line.text)
            } else if are_short_names(line.text) && self.alphabet == Alphabet::Usual {
                // `X` is a name only above a picture in other marks.
                let mut below = lines[at + 1..].iter().skip_while(|l| l.is_void() || !is_drawn(l));
                let is_name = below.next().is_some_and(has_signs);
                let ends_picture = at > 0 && is_drawn(&lines[at - 1]) && letters(&lines[at - 1]);
                if is_name && !ends_picture && is_drawn_in_letters {
                    return Err(line.error("this could be a name or a cell; write X: or #"));
                }
                is_name && !ends_picture
            } else {
                false
            };
            Ok(if is_title { Role::Title } else { Role::Row })
        };
        lines.iter().enumerate().map(role).collect()
    }

    /// Whether `c` is no surprise in a row.
    fn draws(&self, c: char) -> bool {
        let is_cell = match self.alphabet {
            Alphabet::Any if !self.is_lettered => self.marks.contains(c) || c == '#',
            alphabet => alphabet.is_cell(c),
        };
        is_cell || is_separator(c) || "/.·_-0□".contains(c)
    }
}

/// Words above the first picture are its title only if no blank line follows them.
fn blocks<'a>(lines: &'a [Line<'a>], roles: &[Role]) -> Vec<Block<'a>> {
    let (mut blocks, mut start, mut above) = (Vec::new(), 0, None);
    for run in roles.chunk_by(|a, b| a == b) {
        let end = start + run.len();
        match run[0] {
            Role::Row => blocks.push((above.take(), &lines[start..end])),
            Role::Title => above = Some(&lines[end - 1]),
            Role::Void if blocks.is_empty() => {
                above = above.filter(|line| are_short_names(line.text))
            }
            Role::Void => {}
        }
        start = end;
    }
    blocks
}

/// A word with no picture under it, which may be a piece in unknown letters.
fn stray_title<'a, 'b>(lines: &'a [Line<'b>], roles: &[Role]) -> Option<&'a Line<'b>> {
    let filled: Vec<usize> = (0..lines.len()).filter(|&at| roles[at] != Role::Void).collect();
    let is_stray = |&(place, &at): &(usize, &usize)| {
        let next = filled.get(place + 1).map(|&next| roles[next]);
        let is_remark =
            lines[at].is_comment() || lines[at].is_title() && lines[at].text.trim().contains(' ');
        let is_other = |&next: &usize| lines[next].text.trim() != lines[at].text.trim();
        let is_heading = place == 0 && filled.get(1).is_some_and(is_other);
        roles[at] == Role::Title && !is_remark && !is_heading && next != Some(Role::Row)
    };
    filled.iter().enumerate().find(is_stray).map(|(_, &at)| &lines[at])
}

/// Whether pieces are drawn in letters: as `roles` have it, no row has a mark such as `#`, and there
/// are other letters than `X` and `O` that are no titles of pictures.
fn is_lettered(lines: &[Line], roles: &[Role]) -> bool {
    let rows = || lines.iter().zip(roles).filter(|(_, role)| **role == Role::Row);
    let is_sign = |c: char| Alphabet::Usual.is_cell(c) && !c.is_alphabetic();
    let is_other_letter = |c: char| c.is_alphabetic() && !Alphabet::Usual.is_cell(c);
    let is_truths =
        |line: &Line| ["TRUE", "FALSE"].iter().any(|w| line.text.to_uppercase().contains(w));
    !rows().any(|(line, _)| line.text.contains(is_sign) || is_truths(line))
        && (rows().any(|(line, _)| line.text.contains(is_other_letter))
            || rows().next().is_none()
            || stray_title(lines, roles).is_some())
}

/// Whether the first word of `line` is a row in one letter, such as `FF`, `.F`, or `F` above `F`.
fn starts_with_lettered_row(line: &Line, below: Option<&Line>) -> bool {
    let word = line.text.split_whitespace().next().unwrap_or_default();
    let mut marks = word.chars().filter(|&c| Alphabet::Any.is_cell(c));
    let letter = marks.next().filter(|c| c.is_alphabetic());
    let is_repeated = below.is_some_and(|below| below.text.trim() == word);
    (word.chars().nth(1).is_some() || is_repeated)
        && letter.is_some()
        && marks.all(|c| Some(c) == letter)
}

/// Whether `text` is one or more names such as `F`, `T4` or `P:`.
fn are_short_names(text: &str) -> bool {
    text.split(is_separator).filter(|word| !word.is_empty()).all(|word| {
        let mut chars = word.trim_end_matches(':').chars();
        chars.next().is_some_and(char::is_alphabetic) && chars.all(|c| c.is_ascii_digit())
    })
}
