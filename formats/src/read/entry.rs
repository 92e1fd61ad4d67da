//! The syntax of a list of tiles: `NAME[@RULE][@POSE][=COPIES]`, with commas between the entries.

use std::path::Path;

use tilecount_bitboard::{Copies, Grid, InputError, Orient, Shape};

use super::families::Family;
use super::grids::Choice;
use super::pieces;
use super::words::{number, quoted, refuse};

/// One of a piece's poses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pose {
    /// From 1.
    Numbered(usize),
    Horizontal,
    Vertical,
}

impl Pose {
    fn parse(text: &str) -> Option<Self> {
        match text.to_lowercase().as_str() {
            "horizontal" => Some(Self::Horizontal),
            "vertical" => Some(Self::Vertical),
            text => number(text).map(Self::Numbered),
        }
    }

    /// The places of the poses that it names among all `poses` of a piece. A bar with marks may lie
    /// both ways along a row.
    pub fn pick<'a>(self, poses: impl Iterator<Item = &'a Shape>) -> Vec<usize> {
        let is_named = |&(index, pose): &(usize, &Shape)| {
            let far = pose.far_corner();
            match self {
                Self::Numbered(number) => index + 1 == number,
                // A row of triangles is no bar: it has two poses that lie along a row.
                Self::Horizontal => far.row + far.layer == 0 && pose.grid() != Grid::Triangular,
                Self::Vertical => far.column + far.layer == 0,
            }
        };
        poses.enumerate().filter(is_named).map(|(index, _)| index).collect()
    }
}

impl std::fmt::Display for Pose {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Numbered(number) => write!(f, "{number}"),
            Self::Horizontal => f.write_str("horizontal"),
            Self::Vertical => f.write_str("vertical"),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// All of it but the copies.
    pub text: &'a str,
    /// A piece, a family, a picture, or `@` and a path.
    pub name: &'a str,
    pub orient: Option<Orient>,
    pub pose: Option<Pose>,
    pub copies: Option<Copies>,
}

impl<'a> Entry<'a> {
    pub fn parse(entry: &'a str) -> Result<Self, InputError> {
        let (text, copies) = split_copies(entry)?;
        let mut name = text;
        let pose = take_suffix(&mut name, Pose::parse);
        let orient = take_suffix(&mut name, |suffix| suffix.parse().ok());
        if !name.starts_with('@') && name.contains('@') {
            refuse!(
                "{} needs a pose after its @, such as 1, horizontal or vertical, or one of fixed, \
                 one-sided and free",
                quoted(text)
            );
        }
        Ok(Self { text, name, orient, pose, copies })
    }

    /// The rule that gives its poses, if `usual` is the list's. A bar lies as it is told to.
    pub fn orient(&self, usual: Orient) -> Orient {
        let is_told = matches!(self.pose, Some(Pose::Horizontal | Pose::Vertical));
        self.orient.unwrap_or(if is_told { Orient::Free } else { usual })
    }

    /// What stands after a piece's name to say the same of it.
    pub fn suffix(&self, usual: Orient) -> String {
        let orient =
            self.orient.filter(|&orient| orient != usual).map(|orient| format!("@{orient}"));
        orient.into_iter().chain(self.pose.map(|pose| format!("@{pose}"))).collect()
    }

    pub fn no_such_pose(&self) -> InputError {
        let hint = match self.pose {
            Some(Pose::Numbered(_)) => "they are numbered from 1, as `tilecount tiles` draws them",
            _ => "only a bar lies so; number the pose, from 1, as `tilecount tiles` draws them",
        };
        InputError::new(format!("{} names no pose: {hint}", quoted(self.text)))
    }
}

/// Takes the last `@SUFFIX` off `name` if `parse` knows it, and it is no part of a file's name.
fn take_suffix<T>(name: &mut &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
    let is_file = name.strip_prefix('@').is_some_and(|path| Path::new(path).exists());
    let (rest, suffix) = name.rsplit_once('@').filter(|(rest, _)| !rest.is_empty() && !is_file)?;
    let value = parse(suffix.trim())?;
    *name = rest.trim_end();
    Some(value)
}

fn texts(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|text| !text.is_empty())
}

pub(super) fn entries(list: &str) -> Result<Vec<Entry<'_>>, InputError> {
    let entries = texts(list).map(Entry::parse).collect::<Result<Vec<_>, _>>()?;
    if entries.is_empty() {
        refuse!("the list of tiles is empty");
    }
    Ok(entries)
}

pub(super) fn has_file(list: &str) -> bool {
    texts(list).any(|text| text.starts_with('@'))
}

/// Keeps the grids that have every tile of `list`. Faults in the list are left to its reader, since
/// a sweep has yet to fill in its parameters.
pub(super) fn narrow(choice: &mut Choice, list: &str) -> Result<(), InputError> {
    for text in texts(list).filter(|text| !text.starts_with('@')) {
        let name = text.split(['@', '=']).next().unwrap_or_default().trim();
        choice.narrow(name, grids_of(name))?;
    }
    Ok(())
}

/// The grids on which `name` may be a tile.
pub(super) fn grids_of(name: &str) -> &'static [Grid] {
    Family::parse(name).map_or_else(|| pieces::grids_of(name), |family| family.grids())
}

/// The bounds of `2`, `0..2`, `..2` or `1..`.
pub(super) fn range(text: &str) -> Option<(usize, Option<usize>)> {
    match text.trim().split_once("..") {
        None => number(text).map(|exact| (exact, Some(exact))),
        Some(("", max)) => number(max).map(|max| (0, Some(max))),
        Some((min, "")) => number(min).map(|min| (min, None)),
        Some((min, max)) => number(min).zip(number(max).map(Some)),
    }
}

/// What follows the `=` of an entry: `2`, `0..2`, `..2` or `1..`. The range may be empty.
pub fn copies(text: &str) -> Option<Copies> {
    let (min, max) = range(text)?;
    Some(Copies { min: min.try_into().ok()?, max: max.map(u32::try_from).transpose().ok()? })
}

fn split_copies(entry: &str) -> Result<(&str, Option<Copies>), InputError> {
    let Some((name, text)) = entry.rsplit_once('=') else { return Ok((entry, None)) };
    match copies(text) {
        Some(Copies { min, max: Some(max) }) if min > max => {
            refuse!("{} has an empty range", quoted(entry))
        }
        Some(copies) => Ok((name.trim(), Some(copies))),
        None if entry.starts_with('@') && !text.contains(|c: char| c.is_ascii_digit()) => {
            Ok((entry, None))
        }
        None => refuse!("{} needs a number of copies, such as =1 or =0..2", quoted(entry)),
    }
}
