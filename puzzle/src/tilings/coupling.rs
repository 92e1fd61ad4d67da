//! Uniform domino tilings by Propp and Wilson's coupling from the past.
//!
//! A *flip* turns two dominoes that fill a 2x2 square. On a region without holes flips connect all
//! tilings, and height functions order them, with a highest and a lowest. Laying each flippable
//! square as a coin says keeps that order, so when the two extremes, driven by the same coins from
//! some time in the past, have met by the present, every tiling would have ended there too.

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tilecount_bitboard::{Cell, Grid};

use tilecount_search::matching;
use tilecount_search::problem::{CellId, PlacementId};
use tilecount_search::{Control, Result, determinant};

use crate::Puzzle;

/// Bits for the positions of the box, in four planes by the parities of row and column. Squares of
/// one plane share no domino, so 64 of them flip in one step.
type Planes = [Vec<u64>; 4];

/// The horizontal dominoes and the vertical ones, each at its first cell.
type Tiling = [Planes; 2];

/// Where positions lie in [`Planes`]. Neighbours in a plane are the same bit of different words.
#[derive(Clone, Copy)]
struct Layout {
    corner: Cell,
    /// The distance in words from a position to the one below it.
    stride: usize,
    /// Bit b + 1 of the first word follows bit b of the last.
    words: usize,
}

impl Layout {
    fn new(cells: &[Cell]) -> Self {
        let (corner, far) = Cell::bounds(cells.iter().copied()).unwrap_or_default();
        let [rows, stride, _] = (far - corner).axes().map(|side| side as usize / 2 + 1);
        Self { corner, stride, words: (rows * stride).div_ceil(64).max(stride) }
    }

    /// With room after the last word for [`Layout::shifted`].
    fn planes(self) -> Planes {
        std::array::from_fn(|_| vec![0; self.words + self.stride])
    }

    fn bytes(self) -> u64 {
        32 * (self.words + self.stride) as u64
    }

    /// The plane, word and bit of a position.
    fn locate(self, cell: Cell) -> (usize, usize, u64) {
        let [row, column, _] = (cell - self.corner).axes().map(|at| at as usize);
        let index = row / 2 * self.stride + column / 2;
        (row % 2 * 2 + column % 2, index % self.words, 1 << (index / self.words))
    }

    fn set(self, planes: &mut Planes, cell: Cell) {
        let (plane, word, bit) = self.locate(cell);
        planes[plane][word] |= bit;
    }

    fn get(self, planes: &Planes, cell: Cell) -> bool {
        let (plane, word, bit) = self.locate(cell);
        planes[plane][word] & bit != 0
    }

    /// Lets `change` work on a plane as seen from `by` positions further on.
    fn shifted(self, plane: &mut [u64], by: usize, change: impl FnOnce(&mut [u64])) {
        let (first, spare) = plane.split_at_mut(self.words);
        spare.iter_mut().zip(&first[..by]).for_each(|(spare, word)| *spare = word >> 1);
        change(&mut plane[by..]);
        let (first, spare) = plane.split_at_mut(self.words);
        for (word, spare) in first[..by].iter_mut().zip(spare) {
            *word = *word & 1 | std::mem::take(spare) << 1;
        }
    }
}

/// A domino puzzle whose tilings flips connect.
pub(super) struct Coupling<'a> {
    puzzle: &'a Puzzle,
    layout: Layout,
    /// The squares in which all four dominoes are placements, each at its upper left cell.
    squares: Planes,
}

impl<'a> Coupling<'a> {
    /// `None` unless the puzzle is one of dominoes on a flat region without holes.
    pub(super) fn new(puzzle: &'a Puzzle) -> Option<Self> {
        let (region, cells) = (&puzzle.geometry()?.region, puzzle.cells());
        let steps = [Cell::flat(0, 1), Cell::flat(1, 0)];
        let is_domino = |covered: &[CellId]| matches!(*covered, [a, b] if steps.contains(&(cells[b as usize] - cells[a as usize])));
        let is_flat = region.grid() == Grid::Square
            && !region.surface().joins_columns()
            && cells.iter().all(|cell| cell.layer == cells[0].layer);
        if !is_flat || !puzzle.covers().iter().all(is_domino) {
            return None;
        }
        determinant::check_rules(puzzle).ok()?;
        let layout = Layout::new(puzzle.cells());
        let mut coupling = Self { puzzle, layout, squares: layout.planes() };
        let [across, down] = coupling.tiling(0..puzzle.covers().len() as PlacementId);
        let mut squares = 0;
        for &cell in puzzle.cells() {
            if layout.get(&across, cell)
                && layout.get(&down, cell)
                && layout.get(&across, cell + Cell::flat(1, 0))
                && layout.get(&down, cell + Cell::flat(0, 1))
            {
                layout.set(&mut coupling.squares, cell);
                squares += 1;
            }
        }
        // Any other face of the graph of placements is a hole, or a wall that stands free.
        (squares == matching::cycles(puzzle)).then_some(coupling)
    }

    /// The lowest tiling and the highest, if there is any.
    pub(super) fn extremes(&self, control: &Control) -> Result<Option<[Tiling; 2]>> {
        let any = matching::maximum(self.puzzle, control)?;
        if !self.puzzle.is_tiling(&any) {
            return Ok(None);
        }
        let mut extremes = [(); 2].map(|()| self.tiling(any.iter().copied()));
        let coins = [0, u64::MAX].map(|coins| vec![coins; self.layout.words]);
        for (end, tiling) in extremes.iter_mut().enumerate() {
            loop {
                control.check()?;
                let before = tiling.clone();
                // What raises the height on a black square lowers it on a white one.
                (0..4).for_each(|plane| {
                    self.flip(tiling, plane, &coins[(plane ^ plane >> 1 ^ end) & 1])
                });
                if *tiling == before {
                    break;
                }
            }
        }
        Ok(Some(extremes))
    }

    /// The tiling that `key` gives.
    pub(super) fn sample(
        &self,
        extremes: &[Tiling; 2],
        key: [u8; 32],
        control: &Control,
    ) -> Result<Vec<PlacementId>> {
        let _memory = control.reserve(5 * self.layout.bytes())?;
        let mut coins = vec![0u64; self.layout.words];
        let sweeps_between_checks = (1 << 16) / self.layout.words as u64 + 1;
        let mut oldest = 0;
        loop {
            let mut chains = extremes.to_vec();
            // Epoch n lasts 2^n sweeps, and has the same coins however early the chains start.
            for epoch in (0..=oldest).rev() {
                let mut random = ChaCha8Rng::from_seed(key);
                random.set_stream(epoch);
                for sweep in 0..1u64 << epoch {
                    if sweep % sweeps_between_checks == 0 {
                        control.check()?;
                        chains.dedup();
                        let left = ((2 << epoch) - sweep) as f64;
                        control.progress("coupling", 1.0 - left / (2u64 << oldest) as f64);
                    }
                    for plane in 0..4 {
                        random.fill_bytes(bytemuck::cast_slice_mut(&mut coins));
                        chains.iter_mut().for_each(|chain| self.flip(chain, plane, &coins));
                    }
                }
            }
            chains.dedup();
            if let [tiling] = &chains[..] {
                let is_laid = |&placement: &PlacementId| {
                    let (direction, cell) = self.domino(placement);
                    self.layout.get(&tiling[direction], cell)
                };
                return Ok((0..self.puzzle.covers().len() as PlacementId)
                    .filter(is_laid)
                    .collect());
            }
            oldest += 1;
        }
    }

    /// Lays each flippable square of one plane horizontally if its coin is 1, and else vertically.
    fn flip(&self, [across, down]: &mut Tiling, plane: usize, coins: &[u64]) {
        let Layout { stride, words, .. } = self.layout;
        let [tops, bottoms] = across.get_disjoint_mut([plane, plane ^ 2]).expect("two planes");
        let [lefts, rights] = down.get_disjoint_mut([plane, plane ^ 1]).expect("two planes");
        self.layout.shifted(bottoms, plane / 2 * stride, |bottoms| {
            self.layout.shifted(rights, plane % 2, |rights| {
                let (squares, coins) = (&self.squares[plane][..words], &coins[..words]);
                let [tops, bottoms, lefts, rights] =
                    [&mut tops[..], bottoms, lefts, rights].map(|side| &mut side[..words]);
                for at in 0..words {
                    let coin = u64::from_le(coins[at]);
                    let wrong = tops[at] & bottoms[at] & !coin | lefts[at] & rights[at] & coin;
                    let flips = wrong & squares[at];
                    tops[at] ^= flips;
                    bottoms[at] ^= flips;
                    lefts[at] ^= flips;
                    rights[at] ^= flips;
                }
            });
        });
    }

    /// A placement's index in a [`Tiling`], and its first cell.
    fn domino(&self, placement: PlacementId) -> (usize, Cell) {
        let cells = &self.puzzle.covers()[placement as usize];
        let [first, second] = [0, 1].map(|end| self.puzzle.cells()[cells[end] as usize]);
        (usize::from(first.row != second.row), first)
    }

    fn tiling(&self, placements: impl Iterator<Item = PlacementId>) -> Tiling {
        let mut tiling = [self.layout.planes(), self.layout.planes()];
        for (direction, cell) in placements.map(|placement| self.domino(placement)) {
            self.layout.set(&mut tiling[direction], cell);
        }
        tiling
    }
}
