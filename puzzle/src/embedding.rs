//! A board as a graph on a surface, for the determinant engine.

use tilecount_search::problem::Embedding;
use tilecount_search::{Control, Error, Problem, Result};

use crate::hints::Positions;

pub(crate) fn of(positions: &Positions, _: &Problem, _: &Control) -> Result<Embedding> {
    let refuse = |why: &str| Err(Error::declined(format!("the determinant engine {why}")));
    let (geometry, cells) = (&positions.geometry, positions.cells());
    if geometry.region.surface().joins_columns() {
        refuse("needs a flat board, and this one has joined edges")
    } else if cells.windows(2).any(|pair| pair[0].layer != pair[1].layer) {
        refuse("needs a flat board, and this one is a solid")
    } else if geometry.rules.tatami {
        refuse("cannot apply the tatami rule")
    } else {
        Ok(Embedding { cells: cells.to_vec() })
    }
}
