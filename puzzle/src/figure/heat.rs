//! Heat maps: for each pose, the board with each placement's probability on its first cell.

use std::ops::Range;

use tilecount_bitboard::Grid;
use tilecount_formats::draw::{self, Paint, Picture, Screen};
use tilecount_formats::read::inline_picture;
use tilecount_search::{Control, Result};

use super::structure;
use crate::{Geometry, Puzzle};

/// A terminal shows the maps of at most this many poses, which is all those of one piece of squares.
const MOST_SHOWN: usize = 8;
/// On boards with more rows or columns of cells there is no room for numbers.
const MOST_NUMBERED: usize = 16;
/// Few shades keep a file small, and no eye tells more apart.
const SHADES: f64 = 32.0;

const NEVER: Paint = Paint::Dark;
const ALWAYS: Paint = Paint::Kind(0);

/// How often a placement occurs. A rounded probability alone could not tell the certain cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chance {
    /// In no tiling.
    Never,
    /// In this share of them.
    Sometimes(f64),
    /// In all.
    Always,
}

/// The text of an SVG file, given the chance of each placement.
pub fn heat_svg(puzzle: &Puzzle, chances: &[Chance], control: &Control) -> Result<String> {
    let Some(geometry) = puzzle.geometry() else {
        return structure::heat_svg(puzzle, chances, control);
    };
    let (poses, scale) = (poses(geometry), Scale::new(&chances[..geometry.labels.len()]));
    let _memory = Picture::reserve(&geometry.region, poses.len(), control)?;
    let maps = poses.into_iter().map(|pose| {
        control.check()?;
        Ok(map(geometry, chances, pose, &scale))
    });
    let mut maps = maps.collect::<Result<Vec<_>>>()?;
    if let Some(last) = maps.last_mut() {
        scale.key().into_iter().for_each(|(paint, meaning)| last.key(paint, meaning));
    }
    draw::svg_within(&maps, control)
}

/// The maps under their captions, unless there is no board or there are too many to take in.
pub fn heat_text(
    puzzle: &Puzzle,
    chances: &[Chance],
    screen: Option<Screen>,
    control: &Control,
) -> Result<Option<String>> {
    let Some(geometry) = puzzle.geometry() else { return Ok(None) };
    let (poses, scale) = (poses(geometry), Scale::new(&chances[..geometry.labels.len()]));
    if !(1..=MOST_SHOWN).contains(&poses.len()) {
        return Ok(None);
    }
    let _memory = Picture::reserve(&geometry.region, poses.len(), control)?;
    let maps = poses.into_iter().map(|pose| {
        let caption = caption(geometry, pose.start);
        let map = map(geometry, chances, pose, &scale).draw(screen);
        format!("{caption}, at its first cell\n{map}")
    });
    Ok(Some(maps.collect::<Vec<_>>().join("\n\n")))
}

/// Shades from 0 to the greatest probability that is not a certainty.
pub(super) struct Scale(f64);

impl Scale {
    pub(super) fn new(chances: &[Chance]) -> Self {
        let share = |chance: &Chance| if let Chance::Sometimes(p) = chance { *p } else { 0.0 };
        Self(chances.iter().map(share).fold(0.0, f64::max))
    }

    pub(super) fn paint(&self, chance: Chance) -> Paint {
        match chance {
            Chance::Never => NEVER,
            Chance::Sometimes(share) => Paint::Heat((share / self.0 * SHADES).round() / SHADES),
            Chance::Always => ALWAYS,
        }
    }

    pub(super) fn key(&self) -> Vec<(Paint, String)> {
        let heats = [0.0, 0.5, 1.0].into_iter().filter(|_| self.0 > 0.0);
        let heats = heats.map(|heat| (Paint::Heat(heat), Chance::Sometimes(heat * self.0).text()));
        [(NEVER, "never".into())]
            .into_iter()
            .chain(heats)
            .chain([(ALWAYS, "always".into())])
            .collect()
    }
}

impl Chance {
    /// At most four characters, never rounded to a certainty.
    pub(super) fn text(self) -> String {
        match self {
            Self::Never => "×".into(),
            Self::Always => "all".into(),
            Self::Sometimes(share) => match 100.0 * share {
                ..0.05 => "<.1%".into(),
                percent @ ..9.95 => format!("{percent:.1}%"),
                percent @ ..99.5 => format!("{percent:.0}%"),
                _ => ">99%".into(),
            },
        }
    }
}

/// The placements of each pose that has any.
fn poses(geometry: &Geometry) -> Vec<Range<usize>> {
    let poses = geometry.labels.chunk_by(|a, b| (a.piece, a.pose) == (b.piece, b.pose));
    poses.scan(0, |end, labels| Some(std::mem::replace(end, *end + labels.len())..*end)).collect()
}

/// The piece of a placement, and a picture of its pose.
fn caption(geometry: &Geometry, placement: usize) -> String {
    let label = geometry.labels[placement];
    let piece = &geometry.tiles.pieces[label.piece as usize];
    format!("{} as {}", piece.name, inline_picture(geometry.shape(label)))
}

fn map<'a>(
    geometry: &'a Geometry,
    chances: &[Chance],
    placements: Range<usize>,
    scale: &Scale,
) -> Picture<'a> {
    let (region, mut picture) = (&geometry.region, Picture::new(&geometry.region));
    let is_numbered = draw::extent(region).iter().all(|&side| side <= MOST_NUMBERED as f64);
    let is_lozenge = |label| region.grid() == Grid::Triangular && geometry.shape(label).area() == 2;
    picture.caption(caption(geometry, placements.start));
    for placement in placements {
        let (label, chance) = (geometry.labels[placement], chances[placement]);
        // The placements of one lozenge do not overlap, so each is shaded whole.
        let shaded = geometry.positions(label).take(if is_lozenge(label) { 2 } else { 1 });
        for (index, position) in shaded.enumerate() {
            picture.shade(region.wrap(position), scale.paint(chance));
            if is_numbered && index == 0 {
                picture.text(region.wrap(position), chance.text());
            }
        }
    }
    picture
}
