//! What all SVG pages share.
//!
//! The page is left transparent. Dark ink is used only on fills, which are all light, and whatever
//! stands on the page itself is a grey that reads on both white and black.

use svg::node::element::{Path, Rectangle, Text};
use svg::{Document, Node};

use super::Paint;
use super::paint::{GREY, hex};

/// Lengths in pixels.
pub(super) const MARGIN: usize = 16;
pub(super) const LINE: usize = 22;
const FONT: usize = 13;
/// A generous width for one character of [`FONT`].
pub(super) const LETTER: usize = 8;

pub(super) fn stroked(path: Path, colour: &str, width: f32) -> Path {
    let path = path.set("fill", "none").set("stroke", colour).set("stroke-width", width);
    path.set("stroke-linecap", "round").set("stroke-linejoin", "round")
}

/// XML cannot hold control characters, even escaped.
pub(super) fn text(words: &str) -> Text {
    Text::new(words.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " "))
}

/// A line of text on the page itself.
pub(super) fn note(words: &str, x: usize, y: usize) -> Text {
    text(words).set("x", x).set("y", y).set("font-size", FONT).set("fill", GREY)
}

/// The text of the file, with the key below a drawing of this size.
pub(super) fn finish<'a>(
    mut page: Document,
    [mut width, mut height]: [usize; 2],
    key: impl IntoIterator<Item = &'a (Paint, String)>,
) -> String {
    let mut x = MARGIN;
    for (paint, meaning) in key {
        let length = LINE + meaning.chars().count() * LETTER + MARGIN;
        if x > MARGIN && x + length > width {
            (x, height) = (MARGIN, height + LINE);
        }
        let swatch = Rectangle::new().set("x", x).set("y", height).set("fill", hex(paint.rgb()));
        page.append(swatch.set("width", FONT).set("height", FONT).set("stroke", GREY));
        page.append(note(meaning, x + LINE - 3, height + FONT - 2));
        x += length;
        width = width.max(x);
    }
    if x > MARGIN {
        height += LINE;
    }
    let page = page.set("font-family", "Helvetica,Arial,sans-serif");
    let page = page.set("viewBox", (0, 0, width, height)).set("width", width).set("height", height);
    format!("{page}\n")
}
