//! The signed matrix of a domino problem, and the problems that have one.

use tilecount_bitboard::Cell;

use super::dissection::{self, Entry, Step};
use super::field::{LANE_LIMIT, lane_count};
use crate::matching;
use crate::problem::{CellId, PlacementId};
use crate::{Control, Error, Problem, Reservation, Result, residues};

/// The matrix, with the order in which to eliminate it.
pub struct Kasteleyn {
    /// Empty if there is no tiling.
    pub(super) steps: Vec<Step>,
    /// Each cell's partner in one tiling, if there is one. Every term has the sign of that one.
    pub(super) mates: Option<Vec<CellId>>,
    /// Whether the product of that tiling's entries is −1.
    pub(super) is_negative: bool,
    pub(super) placements: usize,
    bits: u64,
    _memory: Reservation,
}

/// Fails, saying why, unless the determinant can count this problem's tilings.
pub fn applies(problem: &Problem) -> Result<()> {
    embedding(problem, &Control::new(u64::MAX)).map(drop)
}

fn embedding(problem: &Problem, control: &Control) -> Result<Vec<Cell>> {
    let refuse = |why: &str| Err(Error::declined(format!("the determinant engine {why}")));
    let places = problem.hints().embedding(problem, control)?.cells;
    let is_domino = |cells: &[CellId]| match *cells {
        [a, b] => is_step(places[b as usize] - places[a as usize]),
        _ => false,
    };
    if !problem.covers().iter().all(is_domino) {
        refuse("counts tilings by dominoes alone")
    } else if problem.tally().is_some() {
        refuse("cannot tell tilings apart by their numbers of a tile")
    } else if problem.uses().iter().any(|uses| uses != &problem.uses()[0]) {
        refuse("cannot limit the copies of some dominoes and not of others")
    } else if has_twins(problem, &places) {
        refuse("cannot count two placements on the same cells")
    } else {
        Ok(places)
    }
}

fn is_step(offset: Cell) -> bool {
    offset == Cell::flat(0, 1) || offset == Cell::flat(1, 0)
}

fn is_vertical(places: &[Cell], cells: &[CellId]) -> bool {
    places[cells[0] as usize].row != places[cells[1] as usize].row
}

fn has_twins(problem: &Problem, places: &[Cell]) -> bool {
    let mut seen = vec![[false; 2]; problem.cell_count()];
    problem.covers().iter().any(|cells| {
        let direction = usize::from(is_vertical(places, cells));
        std::mem::replace(&mut seen[cells[0] as usize][direction], true)
    })
}

impl Kasteleyn {
    /// Prepares a problem that passes [`applies`].
    pub fn new(problem: &Problem, control: &Control) -> Result<Self> {
        let places = embedding(problem, control)?;
        let (cells, placements) = (problem.cell_count(), problem.covers().len());
        let _memory = control.reserve((120 * cells + 40 * placements) as u64)?;
        let (steps, mates) = (Vec::new(), None);
        let mut matrix = Self { steps, mates, is_negative: false, placements, bits: 0, _memory };
        // All placements use the budgets alike, so one tiling speaks for all.
        let tiling = matching::maximum(problem, control)?;
        if !problem.is_tiling(&tiling) {
            return Ok(matrix);
        }
        let entries = entries(problem, &places);
        let mut mates = vec![0; cells];
        for &placement in &tiling {
            let Entry { cells: [black, white], is_negative, .. } = entries[placement as usize];
            (mates[black as usize], mates[white as usize]) = (white, black);
            matrix.is_negative ^= is_negative;
        }
        matrix.mates = Some(mates);
        matrix.bits = hadamard_bits(cells, &entries);
        matrix.steps = dissection::steps(&places, &entries, control)?;
        Ok(matrix)
    }

    /// A proven bound: the count is below `2^bits`.
    pub fn bits(&self) -> u64 {
        self.bits
    }

    /// The primes that it is fastest with: always the same, and enough for any board.
    pub fn primes(&self) -> impl Iterator<Item = u64> + use<> {
        residues::primes_below(LANE_LIMIT)
    }

    /// Roughly what the whole count costs on one thread.
    pub fn seconds(&self) -> f64 {
        // For one pass, which does a prime in each lane.
        const PER_PRODUCT: f64 = 5e-10;
        const PER_CELL: f64 = 1.7e-7;
        let cells = self.mates.as_ref().map_or(0, Vec::len) as f64;
        let passes = self.bits.div_ceil(u64::from(LANE_LIMIT.ilog2()) * lane_count() as u64);
        passes as f64 * (PER_PRODUCT * dissection::products(&self.steps) + PER_CELL * cells)
    }
}

/// A vertical domino is negative if an odd number of cells lie left of it in its upper row.
///
/// On a full rectangle these are the textbook signs, by column. Counting only the cells that are
/// present flips them along a ray from each missing cell, so that a cycle's sign depends on the
/// cells that it encloses and not on its area. Where two tilings differ by a cycle, the cells inside
/// it are tiled among themselves, and so are even in number whatever holes lie there.
fn entries(problem: &Problem, places: &[Cell]) -> Vec<Entry> {
    let rows = places.chunk_by(|a, b| a.row == b.row);
    let is_odd: Vec<bool> = rows.flat_map(|row| (0..row.len()).map(|at| at % 2 == 1)).collect();
    let entry = |(cells, placement): (&[CellId], PlacementId)| {
        let (first, second) = (cells[0], cells[1]);
        let is_black = dissection::colour(places[first as usize]) == 0;
        Entry {
            cells: if is_black { [first, second] } else { [second, first] },
            placement,
            is_negative: is_vertical(places, cells) && is_odd[first as usize],
        }
    };
    problem.covers().iter().zip(0..).map(entry).collect()
}

/// Hadamard's bound: a determinant is at most the product of its rows' lengths, or its columns'.
fn hadamard_bits(cells: usize, entries: &[Entry]) -> u64 {
    /// 1000 log2 √n, rounded up, for a row with n entries.
    const MILLIBITS: [u64; 5] = [0, 0, 500, 793, 1000];
    let bound = |colour: usize| {
        let mut degrees = vec![0u8; cells];
        entries.iter().for_each(|entry| degrees[entry.cells[colour] as usize] += 1);
        degrees.iter().map(|&degree| MILLIBITS[usize::from(degree)]).sum::<u64>()
    };
    bound(0).min(bound(1)) / 1000 + 1
}
