//! `parity`: the tiles that are left cannot make up the imbalance of a colouring.
//!
//! A colouring gives each cell a weight, usually 1, 0 or -1. What a tile can weigh is read off its
//! placements, so even a colouring that clashes across a join is sound; it merely says little.
//! With dominoes the whole remainder keeps its weight, so the rule earns its cuts in pockets. It
//! costs a flood fill, and a pass over the window's cells for each colouring.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::stock::{Stock, Stocks};
use super::{Bits, Layout, Links, Setting, State, Test, Turn};
use crate::dfs::layout::check_at;
use crate::{Control, Reservation, Result, problem};

/// How many of the usual colourings are kept for the search, and how many of the user's.
const MOST_COLOURINGS: usize = 6;

/// The number of cells in a set, and their weight.
type Load = (i64, i64);

pub(super) struct Parity {
    colourings: Vec<Colouring>,
    stocks: Vec<Stock>,
    /// Whether the board fails before any tile is placed.
    refutes_board: bool,
    _memory: Reservation,
}

impl Test for Parity {
    const TURN: Turn = Turn::Last;

    fn pays(setting: &Setting, control: &Control) -> Result<bool> {
        Ok(users_colourings(setting).next().is_some()
            || Self::new(setting, control)?.is_some_and(|parity| parity.refutes_board))
    }

    fn new(setting: &Setting, control: &Control) -> Result<Option<Self>> {
        let Setting { layout, stocks, .. } = setting;
        let _memory = control.reserve((4 * (2 * MOST_COLOURINGS + 2) * layout.len()) as u64)?;
        let full: Vec<u32> = stocks.all.iter().map(|stock| stock.budget.max).collect();
        let refutes = |colouring: &Colouring| !colouring.allows(colouring.after(0), &full);
        let strictest = |patterns: &mut dyn Iterator<Item = problem::Colouring>| -> Result<_> {
            let mut kept = Vec::new();
            for pattern in patterns {
                kept.push(Colouring::new(layout, stocks, pattern, control)?);
                kept.sort_by_key(|colouring| (!refutes(colouring), colouring.looseness));
                kept.truncate(MOST_COLOURINGS);
            }
            Ok(kept)
        };
        let largest = layout.problem.covers().iter().map(<[_]>::len).max().unwrap_or(0);
        let mut colourings = strictest(&mut users_colourings(setting).flat_map(weightings))?;
        colourings.extend(strictest(&mut layout.problem.hints().colourings(largest))?);
        let refutes_board = colourings.iter().any(refutes);
        let parity = Self { colourings, stocks: stocks.all.clone(), refutes_board, _memory };
        Ok(Some(parity).filter(|parity| !parity.colourings.is_empty()))
    }

    fn cuts<C: Bits, U: Bits>(&self, links: &Links<C>, state: &State<C, U>) -> bool {
        let window = links.window(state.at);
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

fn users_colourings<'a>(setting: &Setting<'a>) -> impl Iterator<Item = &'a [i64]> {
    let cells = setting.layout.len();
    setting.options.colourings.iter().map(Vec::as_slice).filter(move |all| all.len() == cells)
}

/// The ways to weigh the cells by their `colours`: by the colour itself, by one colour alone, and
/// by one against the least.
fn weightings(colours: &[i64]) -> impl Iterator<Item = problem::Colouring> {
    /// The colours past these are weighed only as numbers.
    const MOST_COLOURS: usize = 32;
    let distinct: Vec<i64> = BTreeSet::from_iter(colours).into_iter().copied().collect();
    let (period, least) = (distinct.len() as i32, distinct.first().copied().unwrap_or(0));
    let weighing = move |weight: &dyn Fn(i64) -> i32| problem::Colouring {
        weights: colours.iter().map(|&colour| weight(colour)).collect(),
        period,
    };
    // Sums of weights are kept in 32 bits.
    let most = i32::MAX as u64 / colours.len().max(1) as u64;
    let fits = distinct.iter().all(|colour| colour.unsigned_abs() <= most);
    let singled = distinct.into_iter().take(MOST_COLOURS).flat_map(move |one| {
        let against = |colour| i32::from(colour == one) - i32::from(colour == least);
        let alone = weighing(&|colour| i32::from(colour == one));
        std::iter::once(alone).chain((one != least).then(|| weighing(&against)))
    });
    fits.then(|| weighing(&|colour| colour as i32)).into_iter().chain(singled)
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
    fn new(
        layout: &Layout,
        stocks: &Stocks,
        pattern: problem::Colouring,
        control: &Control,
    ) -> Result<Self> {
        let problem = layout.problem;
        let weights = &pattern.weights;
        let mut suffix = vec![0; layout.len() + 1];
        for (at, &cell) in layout.cells.iter().enumerate().rev() {
            suffix[at] = suffix[at + 1] + weights[cell as usize];
        }
        let mut kinds = BTreeSet::new();
        let mut spread = 0;
        for (done, &id) in layout.placements().iter().enumerate() {
            check_at(done, control)?;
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
        let looseness =
            spread.saturating_mul(pattern.period.into()) / lattice.step.max(1).saturating_pow(2);
        Ok(Self { suffix, lattice, bounds, looseness })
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
