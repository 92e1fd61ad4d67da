//! What the rules need to know of a board or of a cover.

use tilecount_formats::cover::Role;
use tilecount_formats::read;
use tilecount_search::problem::Factors;
use tilecount_search::{Error, Result};

use super::board::is_closed_under_flip;
use crate::Geometry;
use crate::cover::Legend;

/// What a selector counts.
pub(super) struct Selection {
    /// What one placement of each kind adds. A kind is a pose of a piece, or an option of a cover.
    pub per_kind: Vec<u32>,
    /// A bound on the sum over a tiling.
    pub most: u32,
}

pub(super) trait Subject {
    /// Refuses a selector that names nothing.
    fn select(&self, selector: &str) -> Result<Selection>;

    /// `None` for a placement that only leaves a cell empty.
    fn kind(&self, placement: usize) -> Option<usize>;

    /// The piece and the cells of a placement, as `heatmap` writes them.
    fn words(&self, placement: usize) -> Option<(String, String)>;

    /// Follows the problem in dropping placements.
    fn retain(&mut self, is_kept: &[bool]);

    /// Weights that came with the board.
    fn factors(&self) -> Option<Factors> {
        None
    }

    /// The name of each piece that has a limit, with its copies.
    fn limited_pieces(&self) -> Vec<(String, Selection)> {
        Vec::new()
    }

    fn amount(&self, selection: &Selection, placement: usize) -> u32 {
        self.kind(placement).map_or(0, |kind| selection.per_kind[kind])
    }
}

impl Geometry {
    fn selection(&self, poses: &[(usize, usize)], counts_cells: bool) -> Selection {
        let (pieces, area) = (&self.tiles.pieces, self.cells.len());
        let mut per_kind = vec![0; self.first_poses[pieces.len()]];
        for &(piece, pose) in poses {
            per_kind[self.first_poses[piece] + pose] =
                if counts_cells { pieces[piece].area() as u32 } else { 1 };
        }
        let named = || poses.chunk_by(|a, b| a.0 == b.0).map(|poses| &pieces[poses[0].0]);
        let room = named().map(|piece| (area / piece.area()) as u32).max().unwrap_or(0);
        let allowed =
            named().map(|piece| piece.copies.max.unwrap_or(u32::MAX)).fold(0, u32::saturating_add);
        Selection { per_kind, most: if counts_cells { area as u32 } else { room.min(allowed) } }
    }
}

impl Subject for Geometry {
    fn select(&self, selector: &str) -> Result<Selection> {
        let mut selected = read::selector(selector, &self.tiles, &self.region)?;
        selected.poses.sort_unstable();
        let shapes =
            selected.poses.iter().map(|&(piece, pose)| &self.tiles.pieces[piece].poses[pose]);
        if self.region.surface().is_twisted() && !is_closed_under_flip(shapes) {
            return Err(Error::input(format!("a twisted join turns {selector} into another pose")));
        }
        Ok(self.selection(&selected.poses, selected.counts_cells))
    }

    fn kind(&self, placement: usize) -> Option<usize> {
        let label = self.labels.get(placement)?;
        Some(self.first_poses[label.piece as usize] + label.pose as usize)
    }

    fn words(&self, placement: usize) -> Option<(String, String)> {
        let &label = self.labels.get(placement)?;
        let cells: Vec<String> = self.positions(label).map(|cell| cell.to_string()).collect();
        Some((self.tiles.pieces[label.piece as usize].name.clone(), cells.join(" ")))
    }

    /// No rule draws on a placement that leaves a cell empty, so those all stay.
    fn retain(&mut self, is_kept: &[bool]) {
        let mut is_kept = is_kept.iter();
        self.labels.retain(|_| is_kept.next() == Some(&true));
    }

    fn limited_pieces(&self) -> Vec<(String, Selection)> {
        let limited =
            self.tiles.pieces.iter().enumerate().filter(|(_, piece)| piece.copies.max.is_some());
        let all_poses =
            |index: usize, poses: usize| Vec::from_iter((0..poses).map(|pose| (index, pose)));
        limited
            .map(|(index, piece)| {
                (piece.name.clone(), self.selection(&all_poses(index, piece.poses.len()), false))
            })
            .collect()
    }
}

impl Subject for Legend {
    fn select(&self, selector: &str) -> Result<Selection> {
        let cover = &self.cover;
        let mut per_kind = vec![0; cover.options.len()];
        for name in selector.split(',').map(|name| name.trim().to_ascii_lowercase()) {
            let kind = cover.kinds.iter().find(|kind| kind.name == name);
            match (&*name, kind) {
                ("tiles", _) => per_kind.fill(1),
                ("cells", _) => {
                    per_kind = cover.options.iter().map(|items| items.len() as u32).collect()
                }
                (_, Some(kind)) => per_kind[kind.options.clone()].fill(1),
                (_, None) => {
                    let kinds: Vec<&str> = cover.kinds.iter().map(|kind| kind.name).collect();
                    return Err(Error::input(format!(
                        "'{name}' names nothing here; write tiles, cells or {}",
                        kinds.join(" or ")
                    )));
                }
            }
        }
        // Each option takes up some room in its primary items, which have only so much.
        let room = |role| if let Role::Primary { max, .. } = role { u64::from(max) } else { 0 };
        let all_room: u64 = cover.items.iter().map(|item| room(item.role)).sum();
        let densest = cover.options.iter().zip(&per_kind).map(|(entries, &amount)| {
            let taken = entries
                .iter()
                .filter(|entry| room(cover.items[entry.item as usize].role) > 0)
                .count();
            all_room.saturating_mul(amount.into()) / taken.max(1) as u64
        });
        let total: u64 = per_kind.iter().map(|&amount| u64::from(amount)).sum();
        let most = densest.max().unwrap_or(0).min(total).try_into().unwrap_or(u32::MAX);
        Ok(Selection { per_kind, most })
    }

    fn kind(&self, placement: usize) -> Option<usize> {
        self.option(placement as u32)
    }

    fn words(&self, placement: usize) -> Option<(String, String)> {
        Some((Legend::kind(self, placement as u32)?.into(), self.text(placement as u32)?))
    }

    fn retain(&mut self, is_kept: &[bool]) {
        Legend::retain(self, is_kept);
    }

    fn factors(&self) -> Option<Factors> {
        Legend::factors(self)
    }
}
