//! Lays tiles on a region in every way.

use std::collections::HashSet;

use tilecount_bitboard::limits::MAX_PLACEMENT_CELLS;
use tilecount_bitboard::{Copies, Region, Shape, TileSet, Turn};
use tilecount_formats::read;
use tilecount_search::problem::{Budget, Builder, CellId, Use};
use tilecount_search::{Control, Error, Lists, Result};

use super::{given, within};
use crate::{Geometry, Label, Rules};

/// Cells or placements between two looks at the clock.
const CHECK_EVERY: usize = 1 << 12;

/// Upper bounds on the size of a problem.
pub(super) struct Extent {
    positions: usize,
    cells: usize,
    placements: usize,
    entries: usize,
    /// Whether the rules draw on budgets for most placements.
    is_ruled: bool,
}

impl Extent {
    /// The memory that setting the problem up may take.
    pub fn bytes(&self) -> u64 {
        // A cell has a position, a key and neighbours; a placement a label and two list starts.
        let rules = if self.is_ruled { 16 * self.entries } else { 0 };
        (8 * self.positions + 52 * self.cells + 28 * self.placements + 4 * self.entries + rules)
            as u64
    }
}

/// Refuses a problem that is past a limit or has no meaning, before any memory is spent on it.
pub(super) fn check_size(region: &Region, tiles: &TileSet, rules: &Rules) -> Result<Extent> {
    let (cells, mut placements, mut entries) = (region.area(), 0usize, 0usize);
    for piece in &tiles.pieces {
        for pose in &piece.poses {
            let places = region.origin_box(pose).volume().min(cells);
            placements = placements.saturating_add(places);
            entries = entries.saturating_add(places.saturating_mul(pose.area()));
        }
        if region.surface().is_twisted() && !is_closed_under_flip(piece.poses.iter()) {
            return Err(Error::input(format!(
                "a twisted join turns {} into its mirror image, which the orientation rule \
                 forbids; use --orient free",
                piece.name
            )));
        }
    }
    if entries > MAX_PLACEMENT_CELLS {
        return Err(Error::input(format!(
            "the placements of these tiles cover about {entries} cells in all, past the limit of \
             {MAX_PLACEMENT_CELLS}"
        )));
    }
    let (positions, is_ruled) = (region.size().volume(), *rules != Rules::default());
    Ok(Extent { positions, cells, placements, entries, is_ruled })
}

/// Whether each pose is still among them after it has crossed a twisted join.
pub(super) fn is_closed_under_flip<'a>(poses: impl Iterator<Item = &'a Shape>) -> bool {
    let poses: HashSet<&Shape> = poses.collect();
    poses.iter().all(|pose| poses.contains(&pose.turned(Turn::FLIP_ROWS)))
}

/// The cells, the limits on pieces, and the placements that the given pieces leave.
pub(super) fn lay(
    region: &Region,
    tiles: &TileSet,
    rules: &Rules,
    control: &Control,
) -> Result<(Builder, Geometry)> {
    let mut geometry = Geometry::new(region.clone(), tiles.clone(), rules.clone());
    let keys = geometry.cells.iter().map(|cell| [cell.layer, cell.row, cell.column]);
    let mut builder = Builder::with_keys(keys.collect())?;
    builder.neighbours(neighbours(&geometry, control)?);
    for tile in &tiles.pieces {
        let (Copies { min, max }, room) =
            (tile.copies, (geometry.cells.len() / tile.area()) as u32);
        let max = max.unwrap_or(u32::MAX).min(room);
        // A limit that the area enforces anyway would only multiply the states.
        let budget = (min > 0 || max < room).then(|| builder.budget(Budget::sum(min, max)));
        geometry.piece_budgets.push(budget.transpose()?);
    }
    let given = rules.given.as_ref().map(|source| given::Given::read(source, &geometry));
    let mut given = given.transpose().map_err(|error| within("--given", error))?;
    let (mut labels, mut cells, mut tried) = (Vec::new(), Vec::new(), 0);
    for (tile, piece) in tiles.pieces.iter().zip(0..) {
        let uses = geometry.piece_budgets[piece as usize].map(|budget| Use { budget, amount: 1 });
        for (shape, pose) in tile.poses.iter().zip(0..) {
            for origin in region.origins(shape) {
                tried += shape.area();
                if tried > 8 * CHECK_EVERY {
                    tried = 0;
                    control.check()?;
                }
                cells.clear();
                cells.extend(shape.cells().iter().map_while(|&at| geometry.cell_at(origin + at)));
                if cells.len() == shape.area()
                    && region.allows(shape, origin)
                    && given.as_ref().is_none_or(|given| given.allows(&cells))
                    && builder.place(&cells, uses.as_slice())?.is_some()
                {
                    labels.push(Label { piece, pose, origin });
                    given.iter_mut().for_each(|given| given.note(&cells));
                }
            }
        }
    }
    geometry.labels = labels;
    given.iter().try_for_each(given::Given::check).map_err(|error| within("--given", error))?;
    for list in &rules.optional {
        let listed = read::cells(list, region).map_err(|error| error.within("--optional"))?;
        let ids: Vec<CellId> =
            listed.into_iter().filter_map(|cell| geometry.cell_at(cell)).collect();
        geometry.optional.extend(ids);
    }
    geometry.optional.sort_unstable();
    geometry.optional.dedup();
    geometry.optional.retain(|&cell| given.as_ref().is_none_or(|given| !given.covers(cell)));
    for &cell in &geometry.optional {
        builder.place(&[cell], &[])?;
    }
    Ok((builder, geometry))
}

fn neighbours(geometry: &Geometry, control: &Control) -> Result<Lists<CellId>> {
    let (mut all, mut beside) = (Lists::default(), Vec::new());
    for cells in geometry.cells.chunks(CHECK_EVERY) {
        control.check()?;
        for &cell in cells {
            beside
                .extend(geometry.region.neighbours(cell).filter_map(|next| geometry.cell_at(next)));
            beside.sort_unstable();
            beside.dedup();
            all.push(beside.drain(..));
        }
    }
    Ok(all)
}
