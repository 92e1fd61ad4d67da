//! Lays tiles on a region in every way, and turns the rules into budgets and weights.

mod area;
mod tatami;

use std::collections::HashSet;
use std::sync::Arc;

use tilecount_bitboard::limits::MAX_PLACEMENT_CELLS;
use tilecount_bitboard::{Cell, Copies, Region, Shape, Size, Surface, TileSet, Turn};
use tilecount_formats::read;
use tilecount_search::problem::{Budget, Builder, Use};
use tilecount_search::{Control, Error, Lists, Problem, Result};

use crate::hints::Positions;
use crate::{Geometry, Label, Rules};
use tatami::Corners;

pub(crate) fn lower(
    region: &Region,
    tiles: &TileSet,
    rules: &Rules,
    control: &Control,
) -> Result<(Problem, Arc<Geometry>)> {
    check_fit(region, tiles, rules)?;
    let mut geometry = Geometry::new(region.clone(), tiles.clone(), rules.clone());
    let keys = geometry.cells.iter().map(|cell| [cell.layer, cell.row, cell.column]);
    let mut builder = Builder::with_keys(keys.collect())?;
    let (mut neighbours, mut beside) = (Lists::default(), Vec::new());
    for &cell in &geometry.cells {
        beside.extend(region.neighbours(cell).filter_map(|next| geometry.cell_at(next)));
        beside.sort_unstable();
        beside.dedup();
        neighbours.push(beside.drain(..));
    }
    builder.neighbours(neighbours);
    let piece_uses = add_piece_budgets(&geometry, &mut builder)?;
    let corners = rules.tatami.then(|| Corners::new(&geometry, &mut builder)).transpose()?;
    let has_walls = region.walls().next().is_some();
    let (mut labels, mut cells, mut uses) = (Vec::new(), Vec::new(), Vec::new());
    for (tile, piece) in tiles.pieces.iter().zip(0..) {
        for (shape, pose) in tile.poses.iter().zip(0..) {
            control.check()?;
            let origins = origins(region, shape);
            for origin in (0..origins.volume()).map(|index| origins.cell(index)) {
                let label = Label { piece, pose, origin };
                cells.clear();
                cells.extend(geometry.positions(label).map_while(|at| geometry.cell_at(at)));
                if cells.len() < shape.area() || has_walls && crosses_wall(region, shape, origin) {
                    continue;
                }
                uses.clone_from(&piece_uses[piece as usize]);
                uses.extend(corners.iter().flat_map(|all| all.taken_by(shape, origin)));
                labels.extend(builder.place(&cells, &uses)?.map(|_| label));
            }
        }
    }
    geometry.labels = labels;
    let is_own = |taken: &&Use| {
        rules.by.is_empty() || piece_uses.iter().flatten().any(|other| other.budget > taken.budget)
    };
    geometry.piece_budgets =
        piece_uses.iter().map(|uses| uses.iter().find(is_own).map(|taken| taken.budget)).collect();
    geometry.corners = corners.map_or(0..0, |corners| corners.ids);
    if !geometry.areas_can_match() {
        builder.refute();
    }
    let geometry = Arc::new(geometry);
    builder.hints(Arc::new(Positions { geometry: geometry.clone(), derived: None, orbits: None }));
    Ok((builder.finish()?, geometry))
}

fn crosses_wall(region: &Region, pose: &Shape, origin: Cell) -> bool {
    let at = |cell: Cell| region.wrap(origin + cell);
    pose.cells().iter().any(|&cell| {
        let mut inside = cell.around().into_iter().filter(|next| pose.cells().contains(next));
        inside.any(|next| region.has_wall(at(cell), at(next)))
    })
}

/// Returns what one copy of each piece uses.
fn add_piece_budgets(geometry: &Geometry, builder: &mut Builder) -> Result<Vec<Vec<Use>>> {
    let pieces = &geometry.tiles.pieces;
    let room = |piece: usize| (geometry.cells.len() / pieces[piece].area()) as u32;
    let mut uses = vec![Vec::new(); pieces.len()];
    for (piece, tile) in pieces.iter().enumerate() {
        let Copies { min, max } = tile.copies;
        let max = max.unwrap_or(u32::MAX).min(room(piece));
        // A limit that the area enforces anyway would only multiply the states.
        if min > 0 || max < room(piece) {
            uses[piece].push(Use { budget: builder.budget(Budget::sum(min, max))?, amount: 1 });
        }
    }
    if let Some(name) = geometry.rules.by.first() {
        let tallied = read::pieces_named(name, &geometry.tiles, &geometry.region)?;
        let most = tallied.iter().map(|&piece| room(piece)).max().unwrap_or(0);
        let allowed = tallied.iter().map(|&piece| pieces[piece].copies.max.unwrap_or(u32::MAX));
        let budget =
            builder.budget(Budget::sum(0, most.min(allowed.fold(0, u32::saturating_add))))?;
        builder.tally(budget);
        tallied.iter().for_each(|&piece| uses[piece].push(Use { budget, amount: 1 }));
    }
    Ok(uses)
}

/// The box of origins at which `shape` stays within the unjoined sides.
fn origins(region: &Region, shape: &Shape) -> Size {
    let (size, surface, far) = (region.size(), region.surface(), shape.far_corner());
    let side =
        |len: usize, far: i32, joined| if joined { len } else { len.saturating_sub(far as usize) };
    Size {
        rows: side(size.rows, far.row, surface.joins_rows()),
        columns: side(size.columns, far.column, surface.joins_columns()),
        layers: side(size.layers, far.layer, false),
    }
}

fn check_fit(region: &Region, tiles: &TileSet, rules: &Rules) -> Result<()> {
    if rules.tatami && region.surface() != Surface::Plane {
        return Err(Error::input("the tatami rule needs a flat board with no joined edges"));
    }
    let (area, mut total) = (region.area(), 0usize);
    for piece in &tiles.pieces {
        for pose in &piece.poses {
            let places = origins(region, pose).volume().min(area);
            total = total.saturating_add(places.saturating_mul(pose.area()));
        }
        if region.surface().is_twisted() {
            let poses: HashSet<&Shape> = piece.poses.iter().collect();
            if !poses.iter().all(|pose| poses.contains(&pose.turned(Turn::FLIP_ROWS))) {
                return Err(Error::input(format!(
                    "a twisted join turns {} into its mirror image, which the orientation rule \
                     forbids; use --orient free",
                    piece.name
                )));
            }
        }
    }
    if total > MAX_PLACEMENT_CELLS {
        return Err(Error::input(format!(
            "the placements of these tiles cover about {total} cells in all, past the limit of \
             {MAX_PLACEMENT_CELLS}"
        )));
    }
    Ok(())
}
