//! `parity`: the tiles that are left cannot make up the imbalance of a colouring.
//!
//! A colouring gives each cell a weight of 1, 0 or -1. What a tile can weigh is read off its
//! placements, so even a colouring that clashes across a join is sound; it merely says little.
//! With dominoes the whole remainder keeps its weight, so the rule earns its cuts in pockets. It
//! costs a flood fill, and a pass over the window's cells for each colouring.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::links::Window;
use super::stock::{Stock, Stocks};
use crate::dfs::bits::Bits;
use crate::dfs::layout::Layout;
use crate::dfs::state::State;
use crate::{Control, Reservation, Result, problem};

/// How many colourings are kept for the search.
const MOST_COLOURINGS: usize = 6;

/// The number of cells in a set, and their weight.
type Load = (i64, i64);

pub(in crate::dfs) struct Parity {
    colourings: Vec<Colouring>,
    stocks: Vec<Stock>,
    /// Whether the board fails before any tile is placed.
    pub refutes_board: bool,
    _memory: Reservation,
}

impl Parity {
    pub fn new(layout: &Layout, stocks: &Stocks, control: &Control) -> Result<Self> {
        let _memory = control.reserve((4 * (MOST_COLOURINGS + 1) * layout.len()) as u64)?;
        let full: Vec<u32> = stocks.all.iter().map(|stock| stock.budget.max).collect();
        let refutes = |colouring: &Colouring| !colouring.allows(colouring.after(0), &full);
        let mut colourings = Vec::new();
        let largest = layout.problem.covers().iter().map(<[_]>::len).max().unwrap_or(0);
        for pattern in layout.problem.hints().colourings(largest) {
            control.check()?;
            colourings.push(Colouring::new(layout, stocks, pattern));
            colourings.sort_by_key(|colouring| (!refutes(colouring), colouring.looseness));
            colourings.truncate(MOST_COLOURINGS);
        }
        let refutes_board = colourings.iter().any(refutes);
        Ok(Self { colourings, stocks: stocks.all.clone(), refutes_board, _memory })
    }

    pub(super) fn cuts<C: Bits, U: Bits>(&self, window: &Window<C>, state: &State<C, U>) -> bool {
        let at = state.at as usize;
        let left: Vec<u32> = self.stocks.iter().map(|stock| stock.left(state).1).collect();
        let pockets: Vec<C> = window.pockets(&state.cells).collect();
        self.colourings.iter().any(|colouring| {
            let minus = |a: Load, b: Load| (a.0 - b.0, a.1 - b.1);
            let whole = minus(colouring.after(at), colouring.load(at, &state.cells));
            !colouring.allows(whole, &left)
                || pockets.iter().map(|pocket| colouring.load(at, pocket)).any(|pocket| {
                    !colouring.allows(pocket, &left)
                        || !colouring.allows(minus(whole, pocket), &left)
                })
        })
    }
}

struct Colouring {
    /// For each position, the weight of it and all later cells.
    suffix: Vec<i32>,
    lattice: Lattice,
    /// On the weight, and on its negative.
    bounds: [Bound; 2],
    /// Lower for a colouring that is likely to cut more.
    looseness: i64,
}

impl Colouring {
    fn new(layout: &Layout, stocks: &Stocks, pattern: problem::Colouring) -> Self {
        let problem = layout.problem;
        let weights = &pattern.weights;
        let mut suffix = vec![0; layout.len() + 1];
        for (at, &cell) in layout.cells.iter().enumerate().rev() {
            suffix[at] = suffix[at + 1] + weights[cell as usize];
        }
        let mut kinds = BTreeSet::new();
        let mut spread = 0;
        for &id in layout.placements() {
            let cells = &problem.covers()[id as usize];
            let weight: i64 = cells.iter().map(|&cell| i64::from(weights[cell as usize])).sum();
            kinds.insert((stocks.draw(id).map(|(stock, _)| stock), (cells.len() as i64, weight)));
            spread += weight.abs();
        }
        let lattice = kinds.iter().fold(Lattice::default(), |all, &(_, load)| all.with(load));
        let bounds = [1, -1].map(|sign| {
            let kinds = kinds.iter().map(|&(stock, (size, weight))| (stock, (size, sign * weight)));
            Bound::new(kinds, stocks.all.len())
        });
        let looseness = spread * i64::from(pattern.period) / lattice.step.max(1).pow(2);
        Self { suffix, lattice, bounds, looseness }
    }

    fn after(&self, at: usize) -> Load {
        ((self.suffix.len() - 1 - at) as i64, self.suffix[at].into())
    }

    fn load(&self, at: usize, cells: &impl Bits) -> Load {
        let weights = cells.iter().map(|bit| self.suffix[at + bit] - self.suffix[at + bit + 1]);
        (cells.len() as i64, weights.sum::<i32>().into())
    }

    /// Whether tiles might cover a set with this load, given what is `left` of each stock.
    fn allows(&self, (area, weight): Load, left: &[u32]) -> bool {
        self.lattice.contains((area, weight))
            && self.bounds[0].allows((area, weight), left)
            && self.bounds[1].allows((area, -weight), left)
    }
}

/// The most that tiles of a given area can weigh.
struct Bound {
    /// The unlimited tile with the most weight for its area.
    densest: Load,
    /// For each stock, how far one of its tiles can exceed that, times the densest tile's area.
    excess: Vec<i64>,
}

impl Bound {
    fn new(kinds: impl Iterator<Item = (Option<usize>, Load)> + Clone, stocks: usize) -> Self {
        let unlimited = kinds.clone().filter(|(stock, _)| stock.is_none()).map(|(_, load)| load);
        let densest = unlimited.max_by(|a, b| (a.1 * b.0).cmp(&(b.1 * a.0))).unwrap_or((1, 0));
        let mut excess = vec![0; stocks];
        for (stock, (size, weight)) in kinds {
            if let Some(stock) = stock {
                excess[stock] = excess[stock].max(weight * densest.0 - densest.1 * size);
            }
        }
        Self { densest, excess }
    }

    fn allows(&self, (area, weight): Load, left: &[u32]) -> bool {
        let spare = self.excess.iter().zip(left).map(|(&by, &n)| i128::from(by) * i128::from(n));
        i128::from(weight * self.densest.0 - self.densest.1 * area) <= spare.sum()
    }
}

/// The sums and differences of some loads: the multiples of `base`, give or take multiples of
/// `step` in the weight. It knows, say, that an odd number of T tetrominoes weighs 2 modulo 4.
#[derive(Clone, Copy, Default)]
struct Lattice {
    base: Load,
    step: i64,
}

impl Lattice {
    /// Euclid's algorithm on the areas.
    fn with(self, load: Load) -> Self {
        let wide = |(area, weight): Load| (i128::from(area), i128::from(weight));
        let (mut a, mut b) = (wide(self.base), wide(load));
        while b.0 != 0 {
            (a, b) = (b, (a.0 % b.0, a.1 - a.0 / b.0 * b.1));
        }
        let step = b.1.gcd(&self.step.into());
        let weight = if step == 0 { a.1 } else { a.1 % step };
        Self { base: (a.0 as i64, weight as i64), step: step as i64 }
    }

    /// An area that no tiles add up to passes: that is for the `area` and `components` rules.
    fn contains(self, (area, weight): Load) -> bool {
        if self.base.0 == 0 || area % self.base.0 != 0 {
            return true;
        }
        let off = i128::from(weight) - i128::from(area / self.base.0) * i128::from(self.base.1);
        off.unsigned_abs().is_multiple_of(self.step as u128)
    }
}
