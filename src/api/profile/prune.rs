//! Pruning rules of the user's own.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use tilecount_bitboard::{Cell, Surface};
use tilecount_search::dfs;
use tilecount_search::problem::{BudgetId, BudgetKind};

use crate::{Error, Puzzle};

/// A pruning rule. It is sound if it cuts only states that lead to no tiling.
///
/// A closure that takes a [`SearchState`] is one.
pub trait Prune: Send + Sync {
    /// Whether to skip the search below `state`. An error stops the profile and is its result.
    fn cuts(&self, state: &SearchState) -> Result<bool, Error>;
}

impl<F: Fn(&SearchState) -> Result<bool, Error> + Send + Sync> Prune for F {
    fn cuts(&self, state: &SearchState) -> Result<bool, Error> {
        self(state)
    }
}

/// A rule, with the name that a profile shows.
#[derive(Clone)]
pub struct UserRule {
    name: String,
    rule: Arc<dyn Prune>,
}

impl UserRule {
    /// The name must differ from those of the built-in strategies.
    pub fn new(name: impl Into<String>, rule: impl Prune + 'static) -> Self {
        Self { name: name.into(), rule: Arc::new(rule) }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// The rule as the engine takes it.
    pub(super) fn on(&self, puzzle: &Puzzle) -> Arc<dyn dfs::Prune> {
        let inner = puzzle.inner();
        let mut pieces = Vec::new();
        if let Some(geometry) = inner.geometry() {
            let all = geometry.tiles.pieces.iter().zip(&geometry.piece_budgets);
            pieces.extend(all.filter_map(|(piece, &budget)| Some((piece.name.clone(), budget?))));
        }
        if let Some(names) = inner.names() {
            let sums = inner.budgets().iter().zip(0..).filter(|(of, _)| of.kind == BudgetKind::Sum);
            pieces.extend(sums.filter_map(|(_, id)| Some((names.budget_name(id)?.to_owned(), id))));
        }
        let is_solid =
            inner.geometry().is_some_and(|board| board.region.surface() == Surface::Space);
        Arc::new(Bound {
            rule: self.rule.clone(),
            puzzle: puzzle.clone(),
            cells: inner.cells().iter().map(|cell| cell.axes()).collect(),
            axes: if is_solid { 3 } else { 2 },
            pieces,
        })
    }
}

impl fmt::Debug for UserRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("UserRule").field(&self.name).finish()
    }
}

/// A rule, and what it takes to show it the states of one puzzle.
struct Bound {
    rule: Arc<dyn Prune>,
    puzzle: Puzzle,
    cells: Vec<[i32; 3]>,
    axes: usize,
    pieces: Vec<(String, BudgetId)>,
}

impl dfs::Prune for Bound {
    fn cuts(&self, view: &dfs::View) -> tilecount_search::Result<bool> {
        self.rule.cuts(&SearchState { view: *view, bound: self }).map_err(|error| error.0)
    }
}

/// What is left of a puzzle once some tiles are placed.
///
/// Leaving an optional cell empty counts as placing a tile on it.
#[derive(Clone, Copy)]
pub struct SearchState<'a> {
    view: dfs::View<'a>,
    bound: &'a Bound,
}

impl<'a> SearchState<'a> {
    /// The number of tiles placed.
    pub fn depth(&self) -> usize {
        self.view.depth()
    }

    /// The cells that are still to be covered: row, column and, in a solid, layer. A graph or a DLX
    /// file has none.
    pub fn uncovered(&self) -> impl Iterator<Item = &'a [i32]> + use<'a> {
        let Bound { cells, axes, .. } = self.bound;
        self.view.uncovered().filter_map(move |cell| Some(&cells.get(cell as usize)?[..*axes]))
    }

    /// Whether there is an uncovered cell at this row, column and, in a solid, layer. Positions run
    /// on past a joined edge.
    pub fn is_uncovered(&self, position: &[i32]) -> bool {
        let at = Cell::from_axes(std::array::from_fn(|axis| *position.get(axis).unwrap_or(&0)));
        let cell = self.bound.puzzle.inner().geometry().and_then(|board| board.cell_at(at));
        cell.is_some_and(|cell| self.view.is_uncovered(cell))
    }

    /// The vertices of a graph, or the items of a DLX file, that are still to be covered once. Items
    /// that behave like the names of pieces are under [`SearchState::pieces_left`].
    pub fn uncovered_items(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.bound.puzzle.inner().names();
        self.view.uncovered().filter_map(move |cell| names?.cell_name(cell))
    }

    /// For each piece that could run out or must be used, the least and the most copies that are
    /// still to be placed.
    pub fn pieces_left(&self) -> impl Iterator<Item = (&'a str, RangeInclusive<u32>)> + use<'a> {
        let view = self.view;
        self.bound.pieces.iter().map(move |(name, budget)| {
            let (least, most) = view.left(*budget);
            (name.as_str(), least..=most)
        })
    }
}

impl fmt::Debug for SearchState<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchState").field("depth", &self.depth()).finish_non_exhaustive()
    }
}
