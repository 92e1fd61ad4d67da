//! A puzzle for other solvers.

use std::io::Write;

pub use tilecount_formats::export::Format;
use tilecount_formats::export::{self, Names};
use tilecount_search::problem::{CellId, PlacementId};
use tilecount_search::{Control, Result};

use crate::Puzzle;

impl Puzzle {
    /// Writes the puzzle to `out`, and passes `warn` what its reader may object to.
    pub fn export(
        &self,
        format: Format,
        out: &mut dyn Write,
        warn: &mut dyn FnMut(String),
        control: &Control,
    ) -> Result<()> {
        export::write(self, self, format, out, warn, control)
    }
}

impl Names for Puzzle {
    fn cell(&self, cell: CellId) -> String {
        match self.names() {
            Some(legend) => legend.cell_name(cell).map_or_else(|| format!("_{cell}"), String::from),
            None => self.cells()[cell as usize].to_string(),
        }
    }

    fn piece(&self, placement: PlacementId) -> Option<&str> {
        let Some(geometry) = self.geometry() else { return self.names()?.kind(placement) };
        let label = geometry.labels.get(placement as usize)?;
        Some(&geometry.tiles.pieces[label.piece as usize].name)
    }
}
