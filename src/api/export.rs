//! Puzzles in the forms that other solvers read.

use std::io::Write;

pub use tilecount_puzzle::export::Format as ExportFormat;

use super::{Error, Limits, Puzzle};

impl Puzzle {
    /// Writes the puzzle to `out`, with exactly one model for each tiling. It does its own buffering.
    /// A puzzle that the format cannot hold is refused before anything is written.
    ///
    /// ```
    /// use tilecount::{Board, ExportFormat, Limits, Puzzle, Tiles};
    ///
    /// let puzzle = Puzzle::new(&Board::rectangle(1, 2)?, &Tiles::new("domino"))?;
    /// let mut text = Vec::new();
    /// puzzle.export(ExportFormat::Dlx, &mut text, &Limits::default())?;
    /// assert_eq!(text, b"0,0 0,1\n0,0 0,1\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn export(
        &self,
        format: ExportFormat,
        mut out: impl Write,
        limits: &Limits,
    ) -> Result<(), Error> {
        let mut warn = |warning| limits.warn(warning);
        Ok(self.inner().export(format, &mut out, &mut warn, &limits.control())?)
    }
}
