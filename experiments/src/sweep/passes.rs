//! Finds the points that are lengths of one strip, which a single pass counts together.

use std::collections::BTreeMap;

use tilecount_bitboard::{Cell, Grid, Region, Surface, TileSet};
use tilecount_puzzle::Puzzle;
use tilecount_search::count::{Engine, cost};
use tilecount_search::determinant::Kasteleyn;
use tilecount_search::order::{Order, Scan};
use tilecount_search::{Control, Result};

use super::reader::tiles;
use super::{Question, Sweep};

/// The options that only shape the board and the tiles. Those are compared from length to length.
const SHAPING: [&str; 6] = ["board", "remove", "where", "scale", "grid", "tiles"];

/// The further options under which the start of a tiling of the longest is a tiling of a shorter.
/// One that is not known to be so is never taken to be.
const LOCAL: [&str; 4] = ["orient", "tatami", "mod", "optional"];

/// The scan that runs along each axis.
const SCANS: [Scan; 3] = [Scan::Rows, Scan::Columns, Scan::Layers];

/// With fewer lengths than this beyond the width, separate counts are no dearer than a pass.
const FEWEST_LONG: usize = 3;

/// A length this far below the width costs next to nothing on its own, and need not wait for a pass.
const FAR_SHORTER: usize = 4;

/// Boards that are each the first cells of the longest, in a scan along it.
pub(super) struct Pass {
    pub scan: Scan,
    /// Each board's place among the points, and its area, by ascending area.
    pub lengths: Vec<(usize, usize)>,
}

impl Sweep {
    /// The passes among the points at `places`, and the places of the other points.
    pub(super) fn passes(
        &self,
        mut places: Vec<usize>,
        control: &Control,
    ) -> Result<(Vec<Pass>, Vec<usize>)> {
        let (identity, mut passes) = (self.question.identity(), Vec::new());
        let is_local =
            identity.names().all(|name| SHAPING.contains(&name) || LOCAL.contains(&name))
                && identity.values("optional").iter().all(|cells| cells == "all");
        if !is_local || self.function.is_some() || self.question.options.double_check {
            return Ok((passes, places));
        }
        for varying in (0..self.reader.form.axes.names.len()).rev() {
            let mut others =
                self.reader.form.templates.iter().filter(|one| !SHAPING.contains(&&*one.0));
            if others.any(|(.., template)| template.expressions().any(|one| one.uses(varying))) {
                continue;
            }
            let mut groups = BTreeMap::<Vec<i64>, Vec<usize>>::new();
            for place in places.drain(..) {
                let mut fixed = self.points[place].values.clone();
                fixed.remove(varying);
                groups.entry(fixed).or_default().push(place);
            }
            for mut group in groups.into_values() {
                // A board that has no problem is reported when its own turn comes.
                if let Ok(Some(pass)) = self.pass(&group, control) {
                    let mut taken: Vec<usize> = pass.lengths.iter().map(|one| one.0).collect();
                    taken.sort_unstable();
                    group.retain(|place| taken.binary_search(place).is_err());
                    passes.push(pass);
                }
                control.check()?;
                places.extend(group);
            }
        }
        places.sort_unstable();
        Ok((passes, places))
    }

    fn pass(&self, group: &[usize], control: &Control) -> Result<Option<Pass>> {
        if group.len() < FEWEST_LONG {
            return Ok(None);
        }
        let at = |place: usize| self.reader.at(&self.points[place]);
        let region = |place: usize| self.region(&self.points[place], control);
        let ends = [group[0], group[group.len() - 1]];
        let (Some(first), Some(last)) = (region(ends[0])?, region(ends[1])?) else {
            return Ok(None);
        };
        let (short, long, longest) = if first.area() < last.area() {
            (first, last, ends[1])
        } else {
            (last, first, ends[0])
        };
        let Some(axis) = axis_between(&short, &long) else { return Ok(None) };
        let Question { statement, counting, .. } = at(longest)?;
        let (scan, options) = (SCANS[axis], counting.options()?);
        let all_tiles = tiles(&statement, &long, control)?;
        let is_barred = options.forced_engine().is_some_and(|engine| engine != Engine::Frontier);
        let is_puzzle = all_tiles.pieces.iter().all(|piece| piece.copies.max.is_some());
        if is_puzzle || is_barred || options.scan.is_some_and(|asked| asked != scan) {
            return Ok(None);
        }
        let puzzle = self.reader.puzzle(&statement, control)?;
        let order = Order::by(&puzzle, scan, control)?;
        let scanned: Vec<Cell> =
            order.cells.iter().map(|&id| puzzle.cells()[id as usize]).collect();
        let is_box = |region: &Region| region.area() == region.size().volume();
        let is_whole = is_box(&long);
        let width = (0..3).filter(|&other| other != axis).map(|other| sides(&long)[other]).max();
        let (mut lengths, mut long_ones) = (Vec::new(), 0);
        for &place in group {
            control.check()?;
            let Some(board) = region(place)? else { return Ok(None) };
            let own_tiles = tiles(&at(place)?.statement, &board, control)?;
            let is_prefix = (place == longest || axis_between(&board, &long) == Some(axis))
                && (1..=scanned.len()).contains(&board.area())
                && (is_whole && is_box(&board)
                    || scanned[..board.area()].iter().all(|&cell| board.contains(cell)));
            let is_short = Some(sides(&board)[axis] + FAR_SHORTER) <= width;
            if is_prefix && !is_short && places_alike(&own_tiles, &all_tiles, &board) {
                lengths.push((place, board.area()));
                long_ones += usize::from(Some(sides(&board)[axis]) >= width);
            }
        }
        lengths.sort_unstable_by_key(|&(place, area)| (area, place == longest));
        let section = long.size().volume() / sides(&long)[axis];
        let is_free = options.forced_engine().is_none() && options.scan.is_none();
        let pays = long_ones >= FEWEST_LONG
            && !(is_free && determinants_are_cheaper(&puzzle, section, &lengths, control)?);
        Ok(pays.then_some(Pass { scan, lengths }))
    }
}

fn sides(region: &Region) -> [usize; 3] {
    let size = region.size();
    [size.rows, size.columns, size.layers]
}

/// The one axis along which `long` is longer than `short`, if a scan can run straight along it.
fn axis_between(short: &Region, long: &Region) -> Option<usize> {
    let mut differing = (0..3).filter(|&axis| sides(short)[axis] != sides(long)[axis]);
    let axis = differing.next().filter(|&axis| sides(short)[axis] < sides(long)[axis])?;
    let is_open = match long.surface() {
        Surface::Plane | Surface::Space => true,
        Surface::Cylinder => axis == 0,
        Surface::Torus | Surface::Moebius | Surface::Klein => false,
    };
    let has_walls = short.walls().chain(long.walls()).next().is_some();
    let is_alike =
        [short, long].map(Region::grid) == [Grid::Square; 2] && short.surface() == long.surface();
    (differing.next().is_none() && is_open && !has_walls && is_alike).then_some(axis)
}

/// Whether `all` has the same tilings of `board` as its `own` tiles have. Families such as `bars`
/// grow with the board, by tiles that do not fit a shorter one.
fn places_alike(own: &TileSet, all: &TileSet, board: &Region) -> bool {
    let sticks_out =
        |far: Cell| !board.surface().joins_columns() && board.size().index(far).is_none();
    own == all
        || own.pieces.iter().all(|piece| all.pieces.contains(piece))
            && all.pieces.iter().filter(|piece| !own.pieces.contains(piece)).all(|piece| {
                piece.copies.min == 0
                    && piece.poses.iter().all(|pose| sticks_out(pose.far_corner()))
            })
}

/// A pass is exponential in the width, and a determinant for each length is not.
fn determinants_are_cheaper(
    puzzle: &Puzzle,
    width: usize,
    lengths: &[(usize, usize)],
    control: &Control,
) -> Result<bool> {
    /// Below this width a pass costs no more than reading the board.
    const NARROW: usize = 10;
    if width <= NARROW {
        return Ok(false);
    }
    let Some(matrix) = Kasteleyn::if_applicable(puzzle, control)? else { return Ok(false) };
    let area = puzzle.cell_count() as f64;
    let states = area * (width as f64).exp2() / (width as f64).sqrt();
    let pass = cost::frontier_seconds(states, matrix.bits());
    // Both the work for one prime and the number of primes grow with the length.
    let shares: f64 = lengths.iter().map(|&(_, cells)| (cells as f64 / area).powi(2)).sum();
    Ok(matrix.seconds() * shares < pass)
}
