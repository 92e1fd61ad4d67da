//! `parity`: the tiles that are left cannot make up the imbalance of a colouring.
//!
//! A colouring gives each cell a weight, usually 1, 0 or -1. What a tile can weigh is read off its
//! placements, so even a colouring that clashes across a join is sound; it merely says little.
//!
//! The whole remainder is watched through its [`Slack`], at a subtraction for each tile. With dominoes
//! that never changes, so the rule earns its cuts in pockets. Those cost a flood fill and a pass over
//! their cells for each colouring, and are rationed.

mod colouring;
mod lattice;
mod slack;

use std::collections::BTreeSet;

use super::stock::Stock;
use super::{Bits, Notes, Setting, State, Test, Turn, Window};
use crate::{Control, Reservation, Result, problem};
use colouring::{Colouring, Kinds};
pub(in crate::dfs) use slack::Slack;

/// How many of the usual colourings are kept for the search, and how many of the user's.
const MOST_COLOURINGS: usize = 6;

pub(super) struct Parity {
    colourings: Vec<Colouring>,
    stocks: Vec<Stock>,
    _memory: Reservation,
}

impl Parity {
    pub fn slack(&self, setting: &Setting, control: &Control) -> Result<Slack> {
        Slack::new(setting, &self.colourings, control)
    }
}

impl Test for Parity {
    const TURN: Turn = Turn::Rationed;

    fn pays(setting: &Setting, control: &Control) -> Result<bool> {
        let pays = |colouring: &Colouring| {
            colouring.refutes_board || colouring.is_tight() && !setting.options.is_recount
        };
        Ok(users_colourings(setting).next().is_some()
            || Self::new(setting, control)?.is_some_and(|all| all.colourings.iter().any(pays)))
    }

    fn new(setting: &Setting, control: &Control) -> Result<Option<Self>> {
        let Setting { layout, stocks, .. } = setting;
        let _memory = control.reserve((4 * (2 * MOST_COLOURINGS + 2) * layout.len()) as u64)?;
        let kinds = Kinds::new(layout, stocks, control)?;
        let strictest = |patterns: &mut dyn Iterator<Item = problem::Colouring>| -> Result<_> {
            let mut kept = Vec::new();
            for pattern in patterns {
                kept.push(Colouring::new(layout, stocks, &kinds, pattern, control)?);
                kept.sort_by_key(|one| (!one.refutes_board, !one.is_tight(), one.looseness));
                kept.truncate(MOST_COLOURINGS);
            }
            Ok(kept)
        };
        let largest = layout.problem.covers().iter().map(<[_]>::len).max().unwrap_or(0);
        let mut colourings = strictest(&mut users_colourings(setting).flat_map(weightings))?;
        colourings.extend(strictest(&mut layout.problem.hints().colourings(largest))?);
        let parity = Self { colourings, stocks: stocks.all.clone(), _memory };
        Ok(Some(parity).filter(|parity| !parity.colourings.is_empty()))
    }

    fn cuts<C: Bits, U: Bits>(
        &self,
        window: &Window<C>,
        state: &State<C, U>,
        _: &mut Notes,
    ) -> bool {
        let left = |stock: usize| self.stocks[stock].left(state).1;
        let (at, covered) = (state.at as usize, state.cells.words());
        window.pockets(&state.cells).any(|pocket| {
            self.colourings
                .iter()
                .any(|colouring| !colouring.splits(at, covered, pocket.words(), &left))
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
