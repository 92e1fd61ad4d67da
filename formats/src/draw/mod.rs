//! Pictures of a board on any grid: one description, drawn as plain text, for a terminal or as SVG.
//!
//! ```
//! use tilecount_bitboard::Cell;
//! use tilecount_formats::{draw::{self, Paint, Picture}, read};
//!
//! let board = read::board("2x3")?;
//! let mut picture = Picture::new(&board);
//! picture.tile([Cell::flat(0, 0), Cell::flat(1, 0)], Paint::Kind(0), None);
//! assert_eq!(picture.draw(None), "A # #\nA # #");
//! assert!(draw::svg(&[picture]).starts_with("<svg"));
//! # Ok::<(), tilecount_bitboard::InputError>(())
//! ```

mod boxes;
mod diagonals;
mod page;
mod paint;
mod panel;
mod pen;
mod picture;
mod plain;
mod structure;
mod style;
mod terminal;
#[cfg(test)]
mod tests;

pub use page::{svg, svg_within};
pub use paint::Paint;
pub use panel::extent;
pub use picture::Picture;
pub use structure::{Graph, listing};
pub use terminal::Screen;
