//! Walks that visit every cell once.

use std::fmt;

use serde::Serialize;
use tilecount_bitboard::{Region, Surface};
pub use tilecount_puzzle::tour::TourOptions;
use tilecount_puzzle::tour::{self, Answer};

use super::{BigUint, Board, Error, Limits, Screen};

/// The number of a board's wazir tours, or the solutions of a Numbrix puzzle. It displays and
/// serialises as `tilecount tour` prints it.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Tours {
    answer: Answer,
    #[serde(skip)]
    region: Region,
}

impl Board {
    /// Counts the walks that step from cell to cell and visit each once, or solves for the one that
    /// fits some clues.
    ///
    /// ```
    /// use tilecount::{Board, Limits, TourOptions};
    ///
    /// let mut options = TourOptions::default();
    /// (options.closed, options.show) = (true, true);
    /// let tours = Board::rectangle(6, 6)?.tour(&options, &Limits::default())?;
    /// assert_eq!(tours.count(), Some(&1072u32.into()));
    /// assert_eq!(tours.examples()[0].len(), 36);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn tour(&self, options: &TourOptions, limits: &Limits) -> Result<Tours, Error> {
        let no_board = |_| Error::input("tour needs a board of squares, not a graph or a DLX file");
        let region = self.region().map_err(no_board)?;
        let answer = tour::answer(region, options, &limits.control())?;
        if let Answer::Counted { tours: tour::Tours { obstacle: Some(reason), .. }, .. } = &answer {
            limits.note(options.spelling(region).respell(reason));
        }
        Ok(Tours { answer, region: region.clone() })
    }
}

impl Tours {
    /// The number of tours, unless clues were given.
    pub fn count(&self) -> Option<&BigUint> {
        match &self.answer {
            Answer::Counted { tours, .. } => Some(&tours.count),
            Answer::Numbrix(_) => None,
        }
    }

    /// The tour that was asked for, or the solutions of the clues: none, the only one, or two. Each
    /// is its cells in order, as row, column and, in a solid, layer.
    pub fn examples(&self) -> Vec<Vec<Vec<i32>>> {
        let axes = if self.region.surface() == Surface::Space { 3 } else { 2 };
        let tours = self.answer.examples().iter();
        tours.map(|tour| tour.iter().map(|cell| cell.axes()[..axes].to_vec()).collect()).collect()
    }

    /// The count or verdict, and each tour as a terminal shows it, or with no screen in numbers.
    pub fn draw(&self, screen: Option<Screen>) -> String {
        self.answer.text(&self.region, screen)
    }

    /// The tours, or the bare board if it holds none, as the text of an SVG file.
    pub fn svg(&self) -> Result<String, Error> {
        Ok(self.answer.svg(&self.region, &Limits::default().control())?)
    }
}

impl fmt::Display for Tours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.draw(None))
    }
}
