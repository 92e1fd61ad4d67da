//! Figures of a puzzle: its board, its tilings and its heat maps.
//!
//! ```
//! use tilecount_puzzle::search::Control;
//! use tilecount_puzzle::{Puzzle, figure};
//!
//! let puzzle = Puzzle::named("1x4", "domino")?;
//! assert_eq!(figure::tiling_text(&puzzle, &[0, 2], None), "A A B B");
//! assert!(figure::tilings_svg(&puzzle, &[vec![0, 2]], &Control::default())?.starts_with("<svg"));
//! # Ok::<(), tilecount_puzzle::search::Error>(())
//! ```

mod heat;
mod marking;
mod spelling;
mod structure;
mod tiling;

use tilecount_bitboard::Region;
pub use tilecount_formats::draw::Screen;
use tilecount_formats::draw::{self, Picture};
use tilecount_search::problem::PlacementId;
use tilecount_search::{Control, Result};

use crate::Puzzle;
pub use heat::{Chance, heat_svg, heat_text};
pub use marking::{Cells, Mark, Marking};
pub use spelling::Spelling;
pub(crate) use structure::{cell_name, piece_name};
pub use tiling::tiling;

/// The board, with any marks on its cells.
pub fn board(region: &Region) -> Picture<'_> {
    let mut picture = Picture::new(region);
    for (cell, mark) in region.cells().filter_map(|cell| Some((cell, region.mark(cell)?))) {
        picture.text(cell, mark);
    }
    picture
}

/// A drawing for a terminal, or with no screen a grid of labels. Where there is no board, it is a
/// line for each placement.
pub fn tiling_text(puzzle: &Puzzle, placements: &[PlacementId], screen: Option<Screen>) -> String {
    match puzzle.geometry() {
        Some(geometry) => tiling(geometry, placements).draw(screen),
        None => structure::lines(puzzle, placements).collect::<Vec<_>>().join("\n"),
    }
}

/// The text of an SVG file of these tilings. One with no placements gives the bare board or graph.
pub fn tilings_svg(
    puzzle: &Puzzle,
    tilings: &[Vec<PlacementId>],
    control: &Control,
) -> Result<String> {
    let Some(geometry) = puzzle.geometry() else {
        return structure::tilings_svg(puzzle, tilings, control);
    };
    let _memory = Picture::reserve(&geometry.region, tilings.len(), control)?;
    let pictures = tilings.iter().map(|placements| {
        control.check()?;
        Ok(if placements.is_empty() {
            board(&geometry.region)
        } else {
            tiling(geometry, placements)
        })
    });
    draw::svg_within(&pictures.collect::<Result<Vec<_>>>()?, control)
}
