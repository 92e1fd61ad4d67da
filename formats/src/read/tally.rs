//! Settles what the entries of a list of tiles, taken together, say about each piece.

use std::collections::HashMap;

use indexmap::IndexSet;
use tilecount_bitboard::{Copies, InputError, Piece, Shape};

use super::pieces::name_of;
use super::words::{quoted, refuse};

const NONE: Copies = Copies { min: 0, max: Some(0) };

/// What the entries of one kind say about a piece.
#[derive(Clone, Copy, Default)]
struct Claims {
    /// The sum of those that have a limit.
    limit: Option<Copies>,
    is_unlimited: bool,
}

fn sum(a: Option<Copies>, b: Option<Copies>) -> Option<Copies> {
    a.into_iter().chain(b).reduce(|a, b| Copies {
        min: a.min.saturating_add(b.min),
        max: a.max.zip(b.max).map(|(a, b)| a.saturating_add(b)),
    })
}

/// What the entries say about one set of poses.
#[derive(Default)]
struct Mentions {
    /// Indexes in [`Tally::poses`].
    poses: Vec<usize>,
    titles: IndexSet<String>,
    suffix: String,
    /// By entries that name this piece alone.
    alone: Claims,
    /// By families and files.
    in_group: Claims,
    is_left_out_alone: bool,
}

impl Mentions {
    fn copies(&self, name: &str) -> Result<Copies, InputError> {
        let in_group = if self.is_left_out_alone { Claims::default() } else { self.in_group };
        let limit = sum(self.alone.limit, in_group.limit);
        let is_overruled = in_group.is_unlimited && in_group.limit.is_some();
        if limit.is_some() && (self.alone.is_unlimited || is_overruled) {
            refuse!(
                "the tile {} is named both with and without a number of copies; give it one or \
                 the other (turned and flipped shapes are one tile unless --orient says otherwise)",
                quoted(name)
            );
        }
        Ok(limit.unwrap_or(Copies::UNLIMITED))
    }

    fn name(&self, first_pose: &Shape) -> String {
        /// Copies of one shape are one piece, which has all their titles unless they are many.
        const MOST_TITLES: usize = 8;
        let titles: Vec<&str> = self.titles.iter().map(String::as_str).collect();
        let is_titled = (1..=MOST_TITLES).contains(&titles.len());
        (if is_titled { titles.join("+") } else { name_of(first_pose) }) + &self.suffix
    }
}

/// One entry's word on one piece.
pub(super) struct Mention<'a> {
    /// Indexes in [`Tally::poses`].
    pub poses: Vec<usize>,
    pub title: Option<String>,
    /// What follows its name, such as `@1`.
    pub suffix: &'a str,
    pub copies: Option<Copies>,
    pub is_alone: bool,
}

/// The pieces met so far.
#[derive(Default)]
pub(super) struct Tally {
    pub poses: IndexSet<Shape>,
    pieces: Vec<Mentions>,
    /// By its poses, in ascending order.
    piece_of: HashMap<Vec<usize>, usize>,
}

impl Tally {
    pub fn add(&mut self, Mention { poses, title, suffix, copies, is_alone }: Mention) {
        let mut key = poses.clone();
        key.sort_unstable();
        let index = *self.piece_of.entry(key).or_insert(self.pieces.len());
        if index == self.pieces.len() {
            self.pieces.push(Mentions { poses, suffix: suffix.into(), ..Mentions::default() });
        }
        let piece = &mut self.pieces[index];
        piece.titles.extend(title);
        // `=0` takes a piece out of the groups, or for a group out of those before it.
        if copies == Some(NONE) && is_alone {
            piece.is_left_out_alone = true;
        } else if copies == Some(NONE) {
            piece.in_group = Claims::default();
        }
        let claims = if is_alone { &mut piece.alone } else { &mut piece.in_group };
        claims.limit = sum(claims.limit, copies);
        claims.is_unlimited |= copies.is_none();
    }

    /// The pieces in the order in which they were met. A pose that two of them share goes to the
    /// one that is left out, or else to the one with a limit, or else to the first.
    pub fn settle(self) -> Result<Vec<Piece>, InputError> {
        let Self { poses, pieces: mentions, .. } = self;
        let mut pieces = Vec::with_capacity(mentions.len());
        let mut owners: Vec<Option<usize>> = vec![None; poses.len()];
        let rank = |copies| [Copies::UNLIMITED != copies, NONE == copies];
        for (index, mention) in mentions.iter().enumerate() {
            let name = mention.name(&poses[mention.poses[0]]);
            let copies = mention.copies(&name)?;
            pieces.push(Piece { name, poses: Vec::new(), copies });
            for &pose in &mention.poses {
                let owner = owners[pose].get_or_insert(index);
                let other = &pieces[*owner];
                if *owner != index && [rank(copies), rank(other.copies)] == [[true, false]; 2] {
                    refuse!(
                        "{} and {} have limits, and share a pose; to limit poses together, use \
                         --total",
                        quoted(&other.name),
                        quoted(&pieces[index].name)
                    );
                } else if rank(copies) > rank(other.copies) {
                    *owner = index;
                }
            }
        }
        let mut poses: Vec<Option<Shape>> = poses.into_iter().map(Some).collect();
        for (index, (piece, mention)) in pieces.iter_mut().zip(&mentions).enumerate() {
            let owned = mention.poses.iter().filter(|&&pose| owners[pose] == Some(index));
            piece.poses = owned.filter_map(|&pose| poses[pose].take()).collect();
            let is_needed = piece.copies.min > 0 && mention.alone.limit.is_some();
            if piece.poses.is_empty() && is_needed {
                refuse!("{} is needed, and another entry leaves it out", quoted(&piece.name));
            }
        }
        pieces.retain(|piece| !piece.poses.is_empty());
        Ok(pieces)
    }
}
