//! A list of tiles, with the number of copies of each.

use std::collections::{HashMap, HashSet};

use super::pieces::{Entry, check_total, name_of};
use super::words::{number, quoted, refuse};
use tilecount_bitboard::{
    Copies, InputError, Orient, Piece, Region, Shape, Surface, TileSet, Turn,
};

/// The tiles of a list such as `tetrominoes,T4=0`. The region gives the surface, and the sizes that
/// `squares`, `bars` and `cubes` run to.
pub fn tiles(spec: &str, orient: Orient, region: &Region) -> Result<TileSet, InputError> {
    let mut set = Gathered::new(orient, region);
    for text in entries(spec)? {
        let (name, copies) = split_copies(text)?;
        set.add(name, Entry::read(name, region)?, copies)?;
    }
    let pieces = set.pieces.into_iter().map(Mentions::settle).collect::<Result<_, _>>()?;
    Ok(TileSet { pieces, orient })
}

/// The indexes, ascending, of the pieces of `tiles` that the list `spec` names. Each entry must
/// name at least one.
pub fn pieces_named(
    spec: &str,
    tiles: &TileSet,
    region: &Region,
) -> Result<Vec<usize>, InputError> {
    let mut found = Vec::new();
    for name in entries(spec)? {
        if split_copies(name)?.1.is_some() {
            refuse!("{} must name a tile without a number of copies", quoted(name));
        }
        let named = self::tiles(name, tiles.orient, region)?;
        let poses: HashSet<&Shape> = named.pieces.iter().flat_map(|piece| &piece.poses).collect();
        let before = found.len();
        found
            .extend((0..tiles.pieces.len()).filter(|&i| poses.contains(&tiles.pieces[i].poses[0])));
        if found.len() == before {
            refuse!("{} is not among the tiles", quoted(name));
        }
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

fn entries(spec: &str) -> Result<Vec<&str>, InputError> {
    let entries: Vec<_> = spec.split(',').map(str::trim).filter(|e| !e.is_empty()).collect();
    if entries.is_empty() {
        refuse!("the list of tiles is empty");
    }
    Ok(entries)
}

fn split_copies(entry: &str) -> Result<(&str, Option<Copies>), InputError> {
    let Some((name, range)) = entry.rsplit_once('=') else { return Ok((entry, None)) };
    let count = |text: &str| number(text).and_then(|count| u32::try_from(count).ok());
    let bounds = match range.trim().split_once("..") {
        None => count(range).map(|exact| (exact, Some(exact))),
        Some(("", max)) => count(max).map(|max| (0, Some(max))),
        Some((min, "")) => count(min).map(|min| (min, None)),
        Some((min, max)) => count(min).zip(count(max).map(Some)),
    };
    match bounds {
        Some((min, Some(max))) if min > max => refuse!("{} has an empty range", quoted(entry)),
        Some((min, max)) => Ok((name.trim(), Some(Copies { min, max }))),
        None if entry.starts_with('@') && !range.contains(|c: char| c.is_ascii_digit()) => {
            Ok((entry, None))
        }
        None => refuse!("{} needs a number of copies, such as =1 or =0..2", quoted(entry)),
    }
}

/// What the entries say about one piece.
#[derive(Default)]
struct Mentions {
    poses: Vec<Shape>,
    /// The sum of the limited entries.
    limit: Option<Copies>,
    limited_in_group: bool,
    unlimited_in_group: bool,
    unlimited_alone: bool,
}

impl Mentions {
    fn note(&mut self, copies: Option<Copies>, is_alone: bool) {
        let Some(more) = copies else {
            self.unlimited_alone |= is_alone;
            self.unlimited_in_group |= !is_alone;
            return;
        };
        let sum = self.limit.unwrap_or(Copies { min: 0, max: Some(0) });
        let max = sum.max.zip(more.max).map(|(a, b)| a.saturating_add(b));
        self.limit = Some(Copies { min: sum.min.saturating_add(more.min), max });
        self.limited_in_group |= !is_alone;
    }

    fn settle(self) -> Result<Piece, InputError> {
        let name = name_of(&self.poses[0]);
        let is_overruled = self.unlimited_in_group && self.limited_in_group;
        if self.limit.is_some() && (self.unlimited_alone || is_overruled) {
            refuse!(
                "the tile {} is named both with and without a number of copies; give it one or \
                 the other (turned and flipped shapes are one tile unless --orient says otherwise)",
                quoted(&name)
            );
        }
        Ok(Piece { name, poses: self.poses, copies: self.limit.unwrap_or(Copies::UNLIMITED) })
    }
}

/// The pieces met so far.
struct Gathered {
    turns: Vec<Turn>,
    is_flat: bool,
    pieces: Vec<Mentions>,
    piece_of_pose: HashMap<Shape, usize>,
    /// Cells of the poses held, and of the shapes that were named again.
    cells: usize,
}

impl Gathered {
    fn new(orient: Orient, region: &Region) -> Self {
        let (turns, is_flat) = (orient.turns(region.surface()), region.surface() != Surface::Space);
        Self { turns, is_flat, pieces: Vec::new(), piece_of_pose: HashMap::new(), cells: 0 }
    }

    fn add(&mut self, name: &str, entry: Entry, copies: Option<Copies>) -> Result<(), InputError> {
        let (is_alone, is_family) =
            (matches!(entry, Entry::Single(_)), matches!(entry, Entry::Family(_)));
        let (shapes, copies) = match entry {
            Entry::Single(shape) => (vec![shape], copies),
            Entry::Family(shapes) | Entry::Drawn(shapes) => (shapes, copies),
            Entry::Puzzle(shapes) => (shapes, copies.or(Some(Copies { min: 1, max: Some(1) }))),
        };
        if self.is_flat && shapes.iter().any(|shape| shape.far_corner().layer > 0) {
            refuse!("{} is solid, so it needs a box such as 3x3x3", quoted(name));
        }
        let (known, mut met) = (self.pieces.len(), HashSet::new());
        for shape in shapes {
            let piece = self.piece(&shape);
            self.cells += if piece < known { shape.area() } else { 0 };
            check_total(self.cells)?;
            if met.insert(piece) || !is_family {
                self.pieces[piece].note(copies, is_alone);
            }
        }
        Ok(())
    }

    /// The index of the piece that has this pose, which is added if it is new.
    fn piece(&mut self, shape: &Shape) -> usize {
        if let Some(&piece) = self.piece_of_pose.get(shape) {
            return piece;
        }
        let (piece, mut poses) = (self.pieces.len(), Vec::new());
        for pose in self.turns.iter().map(|&turn| shape.turned(turn)) {
            if !poses.contains(&pose) {
                self.cells += pose.area();
                self.piece_of_pose.insert(pose.clone(), piece);
                poses.push(pose);
            }
        }
        self.pieces.push(Mentions { poses, ..Mentions::default() });
        piece
    }
}
