//! Pieces that are already placed. Each stays a placement, and all that overlap it are left out, so
//! limits, weights and symmetries need not know of them.

use std::path::Path;

use tilecount_formats::read;
use tilecount_search::problem::CellId;
use tilecount_search::{Error, Result};

use crate::Geometry;

pub(super) struct Given {
    /// For each cell, the index of the piece on it.
    owners: Vec<Option<usize>>,
    pieces: Vec<Piece>,
}

struct Piece {
    letter: String,
    area: usize,
    is_placed: bool,
}

impl Given {
    /// `source` is a path, or the picture itself if it has several lines.
    pub fn read(source: &str, geometry: &Geometry) -> Result<Self> {
        let text = if source.contains('\n') {
            source.to_owned()
        } else {
            read::read_text(Path::new(source))?
        };
        let mut given = Self { owners: vec![None; geometry.cells.len()], pieces: Vec::new() };
        for (letter, cells) in read::given(&text, &geometry.region)? {
            for id in cells.iter().filter_map(|&cell| geometry.cell_at(cell)) {
                given.owners[id as usize] = Some(given.pieces.len());
            }
            given.pieces.push(Piece { letter, area: cells.len(), is_placed: false });
        }
        Ok(given)
    }

    /// Whether a given piece lies on `cell`.
    pub fn covers(&self, cell: CellId) -> bool {
        self.owners[cell as usize].is_some()
    }

    /// Whether a placement is one of the given pieces, or clear of them all.
    pub fn allows(&self, cells: &[CellId]) -> bool {
        let owner = self.owners[cells[0] as usize];
        cells.iter().all(|&cell| self.owners[cell as usize] == owner)
            && owner.is_none_or(|owner| self.pieces[owner].area == cells.len())
    }

    /// Hears of a placement that was allowed and made.
    pub fn note(&mut self, cells: &[CellId]) {
        if let Some(owner) = self.owners[cells[0] as usize] {
            self.pieces[owner].is_placed = true;
        }
    }

    /// Fails if no placement was made for some piece.
    pub fn check(&self) -> Result<()> {
        match self.pieces.iter().find(|piece| !piece.is_placed) {
            None => Ok(()),
            Some(Piece { letter, area, .. }) => Err(Error::input(format!(
                "the {area} cells marked {letter} are not a piece of the tile set, in a pose that it \
                 may take there"
            ))),
        }
    }
}
