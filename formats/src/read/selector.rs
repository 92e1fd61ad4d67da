//! Selectors, which pick some of the tiles for a limit, a weight or a statistic.

use std::collections::HashSet;

use tilecount_bitboard::{InputError, Region, Shape, TileSet};
use tilecount_search::Control;

use super::entry::{self, Entry, Pose};
use super::piece_file::Flags;
use super::pieces::letter_sizes;
use super::tiles::Reader;
use super::words::{quoted, refuse};

/// The tiles that a selector names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector {
    /// Each piece and pose, as indexes, in ascending order. Never empty.
    pub poses: Vec<(usize, usize)>,
    /// Whether a tile counts once for each of its cells, as for `cells`, and not just once.
    pub counts_cells: bool,
}

/// What `text` names among `tiles`: `tiles`, `cells`, or a list of pieces, titles, families and
/// poses, each of which must name something.
pub fn selector(text: &str, tiles: &TileSet, region: &Region) -> Result<Selector, InputError> {
    let text = text.trim();
    let counts_cells = text.eq_ignore_ascii_case("cells");
    let mut poses = if counts_cells || text.eq_ignore_ascii_case("tiles") {
        whole(tiles, |_| true)
    } else if text.contains([',', '=']) && !titled(text, tiles).is_empty() {
        titled(text, tiles)
    } else {
        let lists = entry::entries(text)?.into_iter().map(|entry| select(entry, tiles, region));
        lists.collect::<Result<Vec<_>, _>>()?.concat()
    };
    poses.sort_unstable();
    poses.dedup();
    Ok(Selector { poses, counts_cells })
}

/// The indexes, ascending, of the pieces that have a pose among those that `text` selects.
pub fn pieces_named(
    text: &str,
    tiles: &TileSet,
    region: &Region,
) -> Result<Vec<usize>, InputError> {
    let mut pieces: Vec<usize> = selector(text, tiles, region)?.poses.iter().map(|p| p.0).collect();
    pieces.dedup();
    Ok(pieces)
}

/// Every pose of the pieces whose index passes `test`.
fn whole(tiles: &TileSet, test: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
    let pieces = (0..tiles.pieces.len()).filter(|&piece| test(piece));
    pieces
        .flat_map(|piece| (0..tiles.pieces[piece].poses.len()).map(move |pose| (piece, pose)))
        .collect()
}

/// The pieces that are called `name`, or else are so but for letter case.
fn titled(name: &str, tiles: &TileSet) -> Vec<(usize, usize)> {
    let called = |is_same: fn(&str, &str) -> bool| {
        whole(tiles, |piece| {
            let full = tiles.pieces[piece].name.as_str();
            let bare = full.split('@').next().unwrap_or_default();
            is_same(full, name) || bare.split('+').any(|title| is_same(title, name))
        })
    };
    let exact = called(|a, b| a == b);
    if exact.is_empty() { called(str::eq_ignore_ascii_case) } else { exact }
}

fn select(
    entry: Entry,
    tiles: &TileSet,
    region: &Region,
) -> Result<Vec<(usize, usize)>, InputError> {
    if entry.copies.is_some() {
        refuse!("{} must name a tile without a number of copies", quoted(entry.text));
    }
    let by_title = titled(entry.name, tiles);
    let plain = Entry { orient: None, pose: None, ..entry };
    // A title holds, unless it only repeats the usual name of its shape.
    let is_usual = |by_shape: &Vec<_>| by_title.iter().all(|pose| by_shape.contains(pose));
    let found = if by_title.is_empty() || shaped(plain, tiles, region).is_ok_and(|s| is_usual(&s)) {
        shaped(entry, tiles, region)?
    } else {
        let of_piece = |poses: &[(usize, usize)]| {
            let all = &tiles.pieces[poses[0].0].poses;
            entry.pose.map_or_else(
                || poses.to_vec(),
                |pose| pose.pick(all.iter()).into_iter().map(|place| poses[place]).collect(),
            )
        };
        by_title.chunk_by(|a, b| a.0 == b.0).flat_map(of_piece).collect()
    };
    match entry.pose {
        _ if !found.is_empty() => Ok(found),
        Some(Pose::Numbered(_)) if !by_title.is_empty() => Err(entry.no_such_pose()),
        _ => refuse!("{} is not among the tiles", quoted(entry.text)),
    }
}

/// The poses that `entry` names as a tile: whole pieces, unless it has a suffix.
fn shaped(
    entry: Entry,
    tiles: &TileSet,
    region: &Region,
) -> Result<Vec<(usize, usize)>, InputError> {
    let at_size = |letter_size| {
        let control = Control::new(u64::MAX);
        let mut reader = Reader::new(region, tiles.orient, Flags::default(), &control);
        reader.letter_size = letter_size;
        let (named, _) =
            reader.read(&[entry]).map_err(|error| InputError::new(error.to_string()))?;
        let shapes: HashSet<&Shape> = named.pieces.iter().flat_map(|piece| &piece.poses).collect();
        // A plain shape stands for itself in every colouring.
        let is_named = |pose: &Shape| {
            shapes.contains(pose) || !pose.marks().is_empty() && shapes.contains(&pose.unmarked())
        };
        let mut poses = whole(tiles, |piece| tiles.pieces[piece].poses.iter().any(is_named));
        if entry.orient.is_some() || entry.pose.is_some() {
            poses.retain(|&(piece, pose)| is_named(&tiles.pieces[piece].poses[pose]));
        }
        Ok::<_, InputError>(poses)
    };
    // A bare letter has the one size at which it is among the tiles.
    let sizes = letter_sizes(entry.name).into_iter().filter_map(|size| at_size(Some(size)).ok());
    let mut found: Vec<_> = sizes.filter(|poses| !poses.is_empty()).collect();
    found.dedup();
    match found.pop() {
        Some(poses) if found.is_empty() => Ok(poses),
        _ => at_size(None),
    }
}
