//! What the tiles can weigh under one colouring.

use indexmap::IndexSet;
use num_integer::Integer;
use tilecount_bitboard::bits::ones;

use super::lattice::Lattice;
use crate::dfs::layout::{Layout, check_at};
use crate::dfs::rules::stock::Stocks;
use crate::{Control, Reservation, Result, problem};

/// A bound is tight if tiles laid at random would spend this many times its slack. Under a colouring
/// that has nothing to say they spend about all of it.
const TIGHT: f64 = 1.5;

/// The number of cells in a set, and their weight.
pub(super) type Load = (i64, i64);

/// All that matters about a placement besides its weight.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub size: i64,
    /// Its stock, and the amount that it draws.
    pub draw: Option<(usize, u32)>,
}

/// The placements, sorted into kinds once for all colourings.
pub(super) struct Kinds {
    all: IndexSet<Kind, foldhash::fast::FixedState>,
    /// For each placement.
    numbers: Vec<u32>,
    /// For each kind, about how often one of its placements is in a tiling.
    odds: Vec<f64>,
    _memory: Reservation,
}

impl Kinds {
    pub fn new(layout: &Layout, stocks: &Stocks, control: &Control) -> Result<Self> {
        let covers = layout.problem.covers();
        let _memory = control.reserve(4 * covers.len() as u64)?;
        let (mut all, mut numbers) = (IndexSet::default(), Vec::with_capacity(covers.len()));
        // For each stock, and last for none: what all its placements draw, and cover.
        let mut totals = vec![(0.0, 0.0); stocks.all.len() + 1];
        for (id, cells) in covers.iter().enumerate() {
            check_at(id, control)?;
            let kind = Kind { size: cells.len() as i64, draw: stocks.draw(id as u32) };
            numbers.push(all.insert_full(kind).0 as u32);
            let (stock, amount) = kind.draw.unwrap_or((stocks.all.len(), 0));
            totals[stock].0 += f64::from(amount);
            totals[stock].1 += cells.len() as f64;
        }
        // No piece is laid more often than it would be with no limit, unless it must be.
        let unlimited = layout.len() as f64 / covers.items().len() as f64;
        let of_stock = |stock: usize| {
            let (budget, drawn) = (stocks.all[stock].budget, totals[stock].0);
            unlimited.min(f64::from(budget.max) / drawn).max(f64::from(budget.min) / drawn)
        };
        let stocked: f64 = (0..stocks.all.len()).map(|at| of_stock(at) * totals[at].1).sum();
        let rest = (layout.len() as f64 - stocked).max(0.0) / totals[stocks.all.len()].1;
        let odds =
            all.iter().map(|kind: &Kind| kind.draw.map_or(rest, |(stock, _)| of_stock(stock)));
        Ok(Self { odds: odds.collect(), all, numbers, _memory })
    }
}

/// The weights of the placements of one kind.
#[derive(Clone, Copy, Default)]
struct Weights {
    placements: i64,
    sum: i64,
    least: i64,
    most: i64,
    /// Divides the difference of any two.
    step: i64,
}

impl Weights {
    fn add(&mut self, weight: i64) {
        if self.placements == 0 {
            (self.least, self.most) = (weight, weight);
        }
        if self.step != 1 && !weight.abs_diff(self.least).is_multiple_of(self.step as u64) {
            self.step = self.step.gcd(&(weight - self.least));
        }
        (self.least, self.most) = (self.least.min(weight), self.most.max(weight));
        self.placements += 1;
        self.sum += weight;
    }
}

pub(super) struct Colouring {
    /// For each position, the weight of it and all later cells.
    suffix: Vec<i32>,
    lattice: Lattice,
    /// On the weight, and on its negative.
    pub bounds: [Bound; 2],
    /// Whether the board fails before any tile is placed.
    pub refutes_board: bool,
    /// Lower for a colouring that is likely to cut more pockets.
    pub looseness: i64,
}

impl Colouring {
    pub fn new(
        layout: &Layout,
        stocks: &Stocks,
        kinds: &Kinds,
        problem::Colouring { weights, period }: problem::Colouring,
        control: &Control,
    ) -> Result<Self> {
        let mut suffix = vec![0; layout.len() + 1];
        for (at, &cell) in layout.cells.iter().enumerate().rev() {
            suffix[at] = suffix[at + 1] + weights[cell as usize];
        }
        let (mut by_kind, mut spread) = (vec![Weights::default(); kinds.all.len()], 0);
        for (id, cells) in layout.problem.covers().iter().enumerate() {
            check_at(id, control)?;
            let weight: i64 = cells.iter().map(|&cell| i64::from(weights[cell as usize])).sum();
            by_kind[kinds.numbers[id] as usize].add(weight);
            spread += weight.abs();
        }
        let mut lattice = Lattice::default();
        for (kind, &Weights { least, step, .. }) in kinds.all.iter().zip(&by_kind) {
            lattice = lattice.with((kind.size, least)).with((kind.size, least + step));
        }
        let board = (layout.len() as i64, suffix[0].into());
        let bounds = [1, -1].map(|sign| Bound::new(sign, board, stocks, kinds, &by_kind));
        let refutes_board = !lattice.contains(board) || bounds.iter().any(|bound| bound.slack < 0);
        let looseness =
            spread.saturating_mul(period.into()) / lattice.step.max(1).saturating_pow(2);
        Ok(Self { suffix, lattice, bounds, refutes_board, looseness })
    }

    /// Whether the slack alone should cut much of the search.
    pub fn is_tight(&self) -> bool {
        self.bounds.iter().any(|bound| bound.pressure >= TIGHT)
    }

    /// The weight of the cell at a position.
    pub fn weight(&self, at: usize) -> i64 {
        (self.suffix[at] - self.suffix[at + 1]).into()
    }

    /// Whether tiles might cover both a pocket and the rest of the board, given what is `left` of
    /// each stock. The sets of cells start at the position `at`.
    pub fn splits(
        &self,
        at: usize,
        covered: &[u64],
        pocket: &[u64],
        left: &dyn Fn(usize) -> u32,
    ) -> bool {
        let load = |words: &[u64]| {
            let bits = words.iter().zip((at..).step_by(64));
            let positions = bits.flat_map(|(&word, from)| ones(word).map(move |bit| from + bit));
            positions.fold((0, 0), |(area, weight), at| (area + 1, weight + self.weight(at)))
        };
        let allows = |load| self.bounds.iter().all(|bound| bound.allows(load, left));
        let inside = load(pocket);
        // The whole remainder is in the lattice, so the rest is if the pocket is.
        self.lattice.contains(inside) && allows(inside) && {
            let (area, weight) = load(covered);
            let ahead = ((self.suffix.len() - 1 - at) as i64, i64::from(self.suffix[at]));
            allows((ahead.0 - area - inside.0, ahead.1 - weight - inside.1))
        }
    }
}

/// The most that tiles of a given area can weigh, with every weight multiplied by a sign.
pub(super) struct Bound {
    sign: i64,
    /// The unlimited tile with the most weight for its area.
    densest: Load,
    /// For each stock, the greatest [surplus](Self::surplus) for each unit drawn.
    excess: Vec<i64>,
    /// How far the heaviest tiles exceed the whole board.
    pub slack: i128,
    /// How many times the slack tiles laid at random would spend.
    pub pressure: f64,
}

impl Bound {
    fn new(sign: i64, board: Load, stocks: &Stocks, kinds: &Kinds, weights: &[Weights]) -> Self {
        let heaviest = kinds.all.iter().zip(weights).map(|(kind, weights)| {
            (kind.draw, (kind.size, if sign > 0 { weights.most } else { weights.least }))
        });
        let unlimited = heaviest.clone().filter(|(draw, _)| draw.is_none());
        let unlimited = unlimited.map(|(_, (size, weight))| (size, sign * weight));
        let densest = unlimited.max_by(|a, b| (a.1 * b.0).cmp(&(b.1 * a.0))).unwrap_or((1, 0));
        let excess = vec![i64::MIN; stocks.all.len()];
        let mut bound = Self { sign, densest, excess, slack: 0, pressure: 0.0 };
        for (draw, load) in heaviest {
            if let Some((stock, amount)) = draw {
                let each = Integer::div_ceil(&bound.surplus(load), &amount.into());
                bound.excess[stock] = bound.excess[stock].max(each);
            }
        }
        let most = bound.excess.iter().zip(&stocks.all).map(|(&excess, stock)| {
            let copies = if excess > 0 { stock.budget.max } else { stock.budget.min };
            i128::from(excess) * i128::from(copies)
        });
        bound.slack = most.sum::<i128>() - i128::from(bound.surplus(board));
        let spent = kinds.all.iter().zip(weights).zip(&kinds.odds).map(|((&kind, all), odds)| {
            // A cost is linear in the weight.
            let weightless = bound.cost(kind, 0) as f64 * all.placements as f64;
            odds * (weightless - (sign * densest.0) as f64 * all.sum as f64)
        });
        bound.pressure = spent.sum::<f64>() / (bound.slack as f64).max(0.1);
        bound
    }

    /// How far a set outweighs as many cells of the densest tile, times that tile's area.
    fn surplus(&self, (area, weight): Load) -> i64 {
        self.sign * weight * self.densest.0 - self.densest.1 * area
    }

    /// How far a placement falls short of the heaviest that could stand for it. The costs of the
    /// placements of a tiling add up to at most the slack.
    pub fn cost(&self, Kind { size, draw }: Kind, weight: i64) -> i128 {
        let best = draw.map_or(0, |(stock, n)| i128::from(self.excess[stock]) * i128::from(n));
        best - i128::from(self.surplus((size, weight)))
    }

    fn allows(&self, load: Load, left: &dyn Fn(usize) -> u32) -> bool {
        let mut missing = i128::from(self.surplus(load));
        let mut stocks = self.excess.iter().enumerate();
        missing <= 0
            || stocks.any(|(stock, &excess)| {
                missing -= i128::from(excess.max(0)) * i128::from(left(stock));
                missing <= 0
            })
    }
}
