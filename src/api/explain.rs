//! Why a puzzle has no tiling, and certificates of that.

use std::fmt;
use std::path::Path;

use serde::{Serialize, Serializer};
use tilecount_formats::read;
use tilecount_puzzle::Geometry;
use tilecount_puzzle::explain::{self, check};
pub use tilecount_puzzle::explain::{ExplainOptions, Method, Verdict, check::Accepted};
use tilecount_puzzle::figure::Spelling;

use super::limits::fitting;
use super::{Error, Limits, Puzzle, Screen, Tiling};

/// A verdict on a puzzle, and the argument for it. It displays and serialises as `tilecount explain`
/// prints it.
#[derive(Clone, Debug)]
pub struct Explanation {
    puzzle: Puzzle,
    inner: explain::Explanation,
    spelling: Spelling,
}

impl Puzzle {
    /// A tiling, or the simplest reason that there is none. Only a method that `options` name can be
    /// inconclusive.
    ///
    /// ```
    /// use tilecount::{Board, Limits, Method, Puzzle, Tiles, Verdict};
    ///
    /// let puzzle = Puzzle::new(&Board::load("mutilated:8")?, &Tiles::default())?;
    /// let explanation = puzzle.explain(&Default::default(), &Limits::default())?;
    /// assert_eq!(explanation.verdict(), Verdict::Untileable);
    /// assert_eq!(explanation.method(), Method::Colouring);
    /// assert!(explanation.reason().contains("30 against 32"));
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn explain(&self, options: &ExplainOptions, limits: &Limits) -> Result<Explanation, Error> {
        let inner = explain::explain(self.inner(), options, &limits.control())?;
        limits.note(format_args!("method: {}", inner.method.name()));
        let spelled = |geometry: &Geometry| Spelling::of([self.named_cells()], &geometry.region);
        let spelling = self.inner().geometry().map(spelled).unwrap_or_default();
        Ok(Explanation { puzzle: self.clone(), inner, spelling })
    }
}

impl Explanation {
    /// What follows.
    pub fn verdict(&self) -> Verdict {
        self.inner.verdict
    }

    /// The kind of argument.
    pub fn method(&self) -> Method {
        self.inner.method
    }

    /// The argument, in sentences that may speak of the figure. Their wording may change.
    pub fn reason(&self) -> &str {
        &self.inner.reason
    }

    /// The tiling, if the verdict is that there is one.
    pub fn tiling(&self) -> Option<Tiling> {
        self.inner.tiling().map(|placements| Tiling::new(&self.puzzle, placements.to_vec()))
    }

    /// Whether the text leaves the figure out, since it would hide the argument.
    pub fn is_too_large_to_print(&self) -> bool {
        self.inner.is_too_large_to_print(self.puzzle.inner())
    }

    /// The verdict, the reason, and the figure as a terminal shows it, or with no screen as a grid.
    /// Cells are named as chess squares if the puzzle's options named them so.
    pub fn draw(&self, screen: Option<Screen>) -> String {
        self.inner.text(self.puzzle.inner(), self.spelling, screen)
    }

    /// The figure, as the text of an SVG file.
    pub fn svg(&self) -> Result<String, Error> {
        self.svg_within(&Limits::default())
    }

    /// The same within limits.
    pub fn svg_within(&self, limits: &Limits) -> Result<String, Error> {
        Ok(self.inner.svg(self.puzzle.inner(), &limits.control())?)
    }

    /// The whole problem and the evidence, as JSON for [`check`](fn@check). It fails if there is no
    /// evidence, as after an exhaustive search, or if the format cannot state one of the rules.
    pub fn certificate(&self) -> Result<String, Error> {
        Ok(self.inner.certificate(self.puzzle.inner())?)
    }

    /// A VeriPB proof about the puzzle's OPB export. It fails as a certificate does.
    pub fn proof(&self, limits: &Limits) -> Result<String, Error> {
        Ok(self.inner.proof(self.puzzle.inner(), &limits.control())?)
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.draw(None))
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.inner.report(self.puzzle.inner()).serialize(serializer)
    }
}

/// Verifies a certificate with code that shares nothing with whatever found it. A false or malformed
/// one is an error of the kind [`Check`](super::ErrorKind::Check).
///
/// ```
/// use tilecount::{Board, ErrorKind, Limits, Puzzle, Tiles, check};
///
/// let (board, limits) = (Board::rectangle(10, 10)?, Limits::default());
/// let puzzle = Puzzle::new(&board, &Tiles::new("1x4"))?;
/// let certificate = puzzle.explain(&Default::default(), &limits)?.certificate()?;
/// assert_eq!(check(&certificate, &limits)?.verdict, "untileable");
///
/// let forged = certificate.replace("[[\"####\"]]", "[[\"##\"]]");
/// assert_eq!(check(&forged, &limits).unwrap_err().kind(), ErrorKind::Check);
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn check(certificate: &str, limits: &Limits) -> Result<Accepted, Error> {
    Ok(check::verify(certificate, &limits.control())?)
}

/// The same for a file, or with `-` for standard input.
pub fn check_file(path: impl AsRef<Path>, limits: &Limits) -> Result<Accepted, Error> {
    /// Enough for a tiling of the largest board, which is more than other files may hold.
    const MOST_BYTES: usize = 512 << 20;
    // The bytes and their decoded text are held together.
    let bytes = path.as_ref().metadata().map_or(0, |file| file.len().min(MOST_BYTES as u64));
    let control = limits.control();
    let most = fitting(MOST_BYTES, &control);
    let _memory = control.reserve(2 * bytes)?;
    check(&read::read_text_within(path, most)?, limits)
}
