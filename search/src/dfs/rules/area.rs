//! `area`: the tiles that are left cannot add up to the area that is left.
//!
//! With one size of tile and no limits the answer never changes, and the rule runs at the root
//! alone. Otherwise it costs a look at each limited piece.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::stock::Stock;
use super::{Bits, Layout, Notes, Setting, State, Test, Turn, Window};
use crate::{Control, Result};

/// The areas that any numbers of tiles add up to.
pub(super) struct Sums {
    small: Vec<bool>,
    /// Past the table, every multiple of this is taken to be a sum.
    divisor: usize,
}

impl Sums {
    const TABLE: usize = 1024;

    /// Of the tiles that have at least `least` cells.
    pub fn new(layout: &Layout, least: usize) -> Self {
        let size = |&id| layout.problem.covers()[id as usize].len();
        let mut sizes = BTreeSet::new();
        sizes.extend(layout.placements().iter().map(size).filter(|&size| size >= least));
        let mut small = vec![true];
        for area in 1..=layout.len().min(Self::TABLE) {
            small.push(sizes.range(..=area).any(|size| small[area - size]));
        }
        Self { small, divisor: sizes.iter().fold(0, |divisor, size| size.gcd(&divisor)) }
    }

    #[inline(always)]
    pub fn contains(&self, area: usize) -> bool {
        self.small.get(area).copied().unwrap_or_else(|| area.is_multiple_of(self.divisor))
    }
}

/// The area that one unit of a stock covers.
#[derive(Clone, Copy)]
struct Unit {
    least: u64,
    most: u64,
}

pub(super) struct Area {
    cells: usize,
    sums: Sums,
    stocks: Vec<(Stock, Unit)>,
    /// Divides the size of every placement that draws on no stock. Zero if there are none.
    loose: u64,
    is_constant: bool,
}

impl Test for Area {
    const TURN: Turn = Turn::Totals;

    fn pays(_: &Setting, _: &Control) -> Result<bool> {
        Ok(true)
    }

    fn new(Setting { layout, stocks, .. }: &Setting, _: &Control) -> Result<Option<Self>> {
        let mut units = vec![Unit { least: u64::MAX, most: 0 }; stocks.all.len()];
        let (mut loose, mut smallest, mut largest) = (0, u64::MAX, 0);
        for &id in layout.placements() {
            let size = layout.problem.covers()[id as usize].len() as u64;
            (smallest, largest) = (smallest.min(size), largest.max(size));
            if let Some((stock, amount)) = stocks.draw(id) {
                let unit = &mut units[stock];
                unit.least = unit.least.min(size / u64::from(amount));
                unit.most = unit.most.max(size.div_ceil(amount.into()));
            } else if size != loose {
                loose = size.gcd(&loose);
            }
        }
        let stocks: Vec<(Stock, Unit)> = stocks.all.iter().copied().zip(units).collect();
        let is_fixed = |(stock, unit): &(Stock, Unit)| {
            stock.budget.min == stock.budget.max && unit.least == unit.most
        };
        let is_constant = loose == 0 && stocks.iter().all(is_fixed)
            || (smallest == largest || smallest == 1) && stocks.is_empty()
            || smallest == largest && stocks.iter().all(|(stock, _)| stock.budget.min == 0);
        let sums = Sums::new(layout, 1);
        Ok(Some(Self { cells: layout.len(), sums, stocks, loose, is_constant }))
    }

    fn is_constant(&self) -> bool {
        self.is_constant
    }

    fn cuts<C: Bits, U: Bits>(&self, _: &Window<C>, state: &State<C, U>, _: &mut Notes) -> bool {
        let area = self.cells - state.at as usize - state.cells.len();
        // What is owed covers `least`; all that may come on top of it is a multiple of `divisor`.
        let (mut least, mut most, mut divisor) = (0u64, 0u64, self.loose);
        for (stock, unit) in &self.stocks {
            let (owed, left) = stock.left(state);
            least = least.saturating_add(u64::from(owed) * unit.least);
            most = most.saturating_add(u64::from(left) * unit.most);
            if left > 0 && unit.least != unit.most {
                divisor = 1;
            } else if left > owed && divisor != unit.least {
                divisor = divisor.gcd(&unit.least);
            }
        }
        !self.sums.contains(area)
            || self.loose == 0 && area as u64 > most
            || (area as u64).checked_sub(least).is_none_or(|rest| !rest.is_multiple_of(divisor))
    }
}
