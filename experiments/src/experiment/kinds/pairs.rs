//! Every way to take two squares from a small flat board, each counted on its own by a search with
//! no pruning rule, and so with no knowledge of colour.

use rayon::prelude::*;
use serde::Deserialize;
use tilecount_bitboard::Cell;
use tilecount_formats::read;
use tilecount_formats::table::Table;
use tilecount_search::dfs::{self, Pruning};
use tilecount_search::{Control, Error, Result};

use super::dominoes;
use super::random::is_light;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pairs {
    board: String,
}

impl Pairs {
    /// Of two squares of opposite colours, the light one is first.
    pub fn measure(&self, control: &Control) -> Result<Table> {
        let board = read::board(&self.board)?;
        let size = board.size();
        if size.rows.max(size.columns) > 26 || size.layers > 1 {
            return Err(Error::input("a table of pairs needs a flat board of at most 26x26"));
        }
        let square = |cell: Cell| {
            format!("{}{}", char::from(b'a' + cell.column as u8), size.rows as i32 - cell.row)
        };
        let mut cells: Vec<Cell> = board.cells().collect();
        cells.sort_by_key(|&cell| !is_light(cell));
        let later =
            |(at, &first): (usize, _)| cells[at + 1..].iter().map(move |&second| (first, second));
        let pairs: Vec<(Cell, Cell)> = cells.iter().enumerate().flat_map(later).collect();
        let options = dfs::Options { rules: Some(Pruning::NONE), ..Default::default() };
        let control = control.clone().with_observer(None);
        let count = |&(first, second): &(Cell, Cell)| {
            let mut region = board.clone();
            [first, second].into_iter().for_each(|hole| _ = region.remove(hole));
            control.check()?;
            Ok(dfs::count(&*dominoes(&region)?, &options, &control)?.0)
        };
        let counts: Vec<_> = pairs.par_iter().map(count).collect::<Result<_>>()?;
        let mut table =
            Table::new(["first", "second", "second_row", "second_column", "colours", "count"]);
        for ((first, second), count) in pairs.into_iter().zip(counts) {
            let colours = if is_light(first) == is_light(second) { "same" } else { "opposite" };
            table.push([
                &square(first),
                &square(second),
                &second.row,
                &second.column,
                &colours,
                &count,
            ]);
        }
        Ok(table)
    }
}
