//! What the maker of a problem knows that may speed an engine up.

use std::sync::Arc;

use super::{BudgetId, CellId, Embedding, Order, Problem, Scan, Symmetry};
use crate::{Control, Error, Result};

/// Offers plain data about one problem, on demand since most counts need little of it. A poor order
/// or colouring costs only time, and symmetries and embeddings are verified before use.
pub trait Hints: Send + Sync {
    /// The scans that are worth comparing, the plainest first.
    fn scans(&self, _problem: &Problem) -> Vec<Scan> {
        Vec::new()
    }

    /// The cells as `scan` passes them, if it means anything here.
    fn order(&self, _problem: &Problem, _scan: Scan, _control: &Control) -> Result<Option<Order>> {
        Ok(None)
    }

    /// Colourings for the `parity` rule, where no placement has more than `largest` cells.
    fn colourings(&self, _largest: usize) -> Box<dyn Iterator<Item = Colouring> + '_> {
        Box::new(std::iter::empty())
    }

    /// The placements as the edges of a graph on a surface, or [`Error::Declined`].
    fn embedding(&self, _problem: &Problem, _control: &Control) -> Result<Embedding> {
        Err(Error::declined("the determinant engine needs a flat board"))
    }

    /// A group of permutations that may be symmetries, the identity first. Two of them may be
    /// equal, if then all are repeated equally often.
    fn symmetries(&self) -> Option<Box<dyn Iterator<Item = Symmetry> + '_>> {
        None
    }

    /// Budgets that together express a rule which those permutations keep, though one by one they
    /// do not map to each other. This alone is taken on trust.
    fn symmetric_budgets(&self) -> std::ops::Range<BudgetId> {
        0..0
    }

    /// Whether any scan has a front of two dimensions, and so is costly.
    fn is_solid(&self) -> bool {
        false
    }

    /// For each kind of tile with a limit on its copies, that limit, if the kinds are known.
    fn piece_limits(&self) -> Option<Vec<u32>> {
        None
    }

    /// Another view of the problem, for a second count: a new number for each cell, and the hints
    /// that go with those numbers.
    fn mirrored(&self) -> Option<(Vec<CellId>, Arc<dyn Hints>)> {
        None
    }

    /// Hints for a problem with other placements, in which cell `c` has become `merged[c]`. The new
    /// numbers first occur in ascending order.
    fn merged(&self, _parent: &Problem, _merged: &[CellId]) -> Arc<dyn Hints> {
        Arc::new(NoHints)
    }
}

/// Knows nothing.
pub struct NoHints;

impl Hints for NoHints {}

/// A weight for each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Colouring {
    /// Small numbers, such as 1 for black and -1 for white.
    pub weights: Vec<i32>,
    /// The number of colours that they stand for. Fewer are preferred.
    pub period: i32,
}
