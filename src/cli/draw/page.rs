//! Pictures as SVG.
//!
//! The page is left transparent. Dark ink is used only on cells, which are all light, and whatever
//! stands on the page itself is a grey that reads on both white and black.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path as FilePath;

use svg::node::element::{Group, Path, Rectangle, Text};
use svg::{Document, Node};
use tilecount_bitboard::Cell;
use tilecount_search::files;

use super::paint::Rgb;
use super::{Edge, Paint, Picture, Side};
use crate::cli::Outcome;

const INK: &str = "#20242b";
const GREY: &str = "#767676";
const PATH: &str = "#1d4f9c";
/// Lengths in pixels.
const MARGIN: usize = 16;
const LINE: usize = 22;
const FONT: usize = 13;
/// A generous width for one character of [`FONT`].
const LETTER: usize = 8;
const PAGE_WIDTH: usize = 960;

/// Writes the pictures to one file, in rows, each layer as a panel of its own.
pub fn save_svg(path: &FilePath, pictures: &[Picture]) -> Outcome {
    Ok(files::write(path, format!("{}\n", document(pictures)))?)
}

pub(super) fn document(pictures: &[Picture]) -> Document {
    let sizes = || pictures.iter().map(|picture| picture.region.size());
    let rows = sizes().map(|size| size.rows).max().unwrap_or(0);
    let columns = sizes().map(|size| size.columns).max().unwrap_or(0);
    let is_alone = sizes().map(|size| size.layers).sum::<usize>() == 1;
    let unit = (if is_alone { 800 } else { 448 } / rows.max(columns).max(1)).clamp(4, 36);
    let panels: Vec<Panel> = pictures
        .iter()
        .flat_map(|picture| {
            (0..picture.region.size().layers as i32).map(move |layer| Panel {
                picture,
                layer,
                unit,
            })
        })
        .collect();
    let longest = panels.iter().map(|panel| panel.caption().chars().count()).max().unwrap_or(0);
    let pitch_x = (columns * unit).max(longest * LETTER) + 2 * MARGIN;
    let pitch_y = rows * unit + 2 * MARGIN + if longest > 0 { LINE } else { 0 };
    let mut across = (PAGE_WIDTH / pitch_x).max(panels.len().isqrt()).min(panels.len()).max(1);
    // The layers of one solid stay together in a row.
    if let Some(layers) = sizes().map(|size| size.layers).max().filter(|n| (1..=across).contains(n))
    {
        across -= across % layers;
    }
    let mut page = Document::new().set("font-family", "Helvetica,Arial,sans-serif");
    for (panel, place) in panels.iter().zip(0..) {
        let x = place % across * pitch_x + (pitch_x - columns * unit) / 2;
        let y = place / across * pitch_y + MARGIN;
        page.append(panel.draw().set("transform", format!("translate({x} {y})")));
    }
    let (mut width, mut height) = (across * pitch_x, panels.len().div_ceil(across) * pitch_y);
    let mut x = MARGIN;
    let key: Vec<_> = pictures.iter().flat_map(|picture| &picture.key).collect();
    for (paint, meaning) in &key {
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
    height += if key.is_empty() { 0 } else { LINE };
    page.set("viewBox", (0, 0, width, height)).set("width", width).set("height", height)
}

struct Panel<'a> {
    picture: &'a Picture<'a>,
    layer: i32,
    /// The side of a cell, in pixels.
    unit: usize,
}

impl Panel<'_> {
    fn caption(&self) -> String {
        match (self.picture.caption.as_str(), self.picture.is_solid()) {
            (caption, false) => caption.to_owned(),
            ("", true) => format!("layer {}", self.layer),
            (caption, true) => format!("{caption}, layer {}", self.layer),
        }
    }

    /// The rows and the columns.
    fn sides(&self) -> (i32, i32) {
        let size = self.picture.region.size();
        (size.rows as i32, size.columns as i32)
    }

    fn cell(&self, row: i32, column: i32) -> Cell {
        Cell { layer: self.layer, row, column }
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        let (rows, columns) = self.sides();
        (0..rows).flat_map(move |row| (0..columns).map(move |column| self.cell(row, column)))
    }

    fn draw(&self) -> Group {
        // Shapes are measured in cells, which keeps their numbers short.
        let mut shapes = Group::new().set("transform", format!("scale({})", self.unit));
        for (colour, pen) in self.fills() {
            shapes.append(Path::new().set("d", pen.data).set("fill", hex(colour)));
        }
        let lines = [
            (self.edges(Edge::Grid), GREY, 0.02, None),
            (self.edges(Edge::Seam), GREY, 0.05, Some(("stroke-dasharray", ".1 .15"))),
            (self.edges(Edge::Outline), INK, 0.06, None),
            (self.edges(Edge::Wall), INK, 0.18, None),
            (self.route(), PATH, 0.16, None),
        ];
        for (data, colour, width, extra) in lines.into_iter().filter(|line| !line.0.is_empty()) {
            let line = stroke(data, colour, width);
            shapes.append(extra.into_iter().fold(line, |line, (name, to)| line.set(name, to)));
        }
        let mut panel = Group::new().add(shapes).set("text-anchor", "middle");
        if self.picture.region.surface().joins_columns() {
            panel.append(stroke(self.arrows(), GREY, 1.5));
        }
        self.inscribe(&mut panel);
        let ((rows, columns), caption) = (self.sides(), self.caption());
        if !caption.is_empty() {
            let (x, y) = (columns as usize * self.unit / 2, rows as usize * self.unit);
            panel.append(note(&caption, x, y + LINE + 4));
        }
        panel
    }

    /// One shape for each colour, so that no hairline shows between cells that share it.
    fn fills(&self) -> BTreeMap<Rgb, Pen> {
        let (rows, columns) = self.sides();
        let colour = |row, column| {
            let cell = self.cell(row, column);
            let bare = self.picture.region.contains(cell).then_some(Paint::Light);
            self.picture.spot(cell)?.paint.or(bare).map(Paint::rgb)
        };
        let mut pens = BTreeMap::<Rgb, Pen>::new();
        for row in 0..rows {
            for (start, length, colour) in runs(columns, |column| colour(row, column)) {
                let pen = pens.entry(colour).or_default();
                pen.go(start, row);
                let _ = write!(pen.data, "h{length}v1h-{length}z");
            }
        }
        pens
    }

    fn edges(&self, kind: Edge) -> String {
        let (rows, columns) = self.sides();
        let is = |cell, side| (self.picture.edge(cell, side) == kind).then_some(());
        let mut pen = Pen::default();
        for row in 0..=rows {
            for (start, length, ()) in runs(columns, |at| is(self.cell(row, at), Side::Top)) {
                pen.go(start, row);
                pen.at.0 += length;
                let _ = write!(pen.data, "h{length}");
            }
        }
        for column in 0..=columns {
            for (start, length, ()) in runs(rows, |at| is(self.cell(at, column), Side::Left)) {
                pen.go(column, start);
                pen.at.1 += length;
                let _ = write!(pen.data, "v{length}");
            }
        }
        pen.data
    }

    /// The path, as half steps from each cell's centre, which also suits steps across a join.
    fn route(&self) -> String {
        let mut data = String::new();
        for cell in self.cells() {
            let crossed = self.picture.spot(cell).map_or([false; 4], |spot| spot.crossed);
            for (arm, _) in ["v-.5", "h-.5", "h.5", "v.5"].iter().zip(crossed).filter(|arm| arm.1) {
                let _ = write!(data, "M{}.5 {}.5{arm}", cell.column, cell.row);
            }
        }
        data
    }

    /// The topologist's marks: sides are glued so that their arrowheads match.
    fn arrows(&self) -> String {
        let (surface, (rows, columns)) = (self.picture.region.surface(), self.sides());
        let (width, height) = (columns * self.unit as i32, rows * self.unit as i32);
        let (x, y) = (width / 2, height / 2);
        let far = if surface.is_twisted() { "m0-3l4 6 4-6" } else { "m0 3l4-6 4 6" };
        let mut data = format!("M-12 {y}m0 3l4-6 4 6M{} {y}{far}", width + 4);
        if surface.joins_rows() {
            for y in [-12, height + 4] {
                let _ = write!(data, "M{} {y}l6 4-6 4m6-8l6 4-6 4", x - 6);
            }
        }
        data
    }

    fn inscribe(&self, panel: &mut Group) {
        let texts = self.cells().filter_map(|cell| Some((cell, self.picture.inscription(cell)?)));
        let texts: Vec<(Cell, String)> = texts.collect();
        let Some(longest) = texts.iter().map(|(_, text)| text.chars().count()).max() else {
            return;
        };
        let unit = self.unit as f32;
        let font = (unit * (1.4 / longest as f32).min(0.45) * 2.0).round() / 2.0;
        let mut group = Group::new().set("font-size", font.max(0.5)).set("fill", INK);
        for (cell, text) in texts {
            let (x, y) = ((cell.column as f32 + 0.5) * unit, (cell.row as f32 + 0.5) * unit);
            let text = Text::new(text).set("x", x).set("y", y + (font * 0.7).round() / 2.0);
            let is_on_page = !self.picture.region.contains(cell);
            group.append(if is_on_page { text.set("fill", GREY) } else { text });
        }
        panel.append(group);
    }
}

/// Path data whose moves are relative, and so short.
#[derive(Default)]
struct Pen {
    data: String,
    at: (i32, i32),
}

impl Pen {
    fn go(&mut self, x: i32, y: i32) {
        let _ = write!(self.data, "m{} {}", x - self.at.0, y - self.at.1);
        self.at = (x, y);
    }
}

/// The start, length and value of each longest run of equal values.
fn runs<T: PartialEq + Copy>(len: i32, value: impl Fn(i32) -> Option<T>) -> Vec<(i32, i32, T)> {
    let mut runs: Vec<(i32, i32, T)> = Vec::new();
    for (at, value) in (0..len).filter_map(|at| Some((at, value(at)?))) {
        match runs.last_mut() {
            Some((start, length, last)) if *start + *length == at && *last == value => *length += 1,
            _ => runs.push((at, 1, value)),
        }
    }
    runs
}

fn stroke(data: String, colour: &str, width: f32) -> Path {
    let line = Path::new().set("d", data).set("fill", "none").set("stroke", colour);
    line.set("stroke-width", width).set("stroke-linecap", "round")
}

fn note(text: &str, x: usize, y: usize) -> Text {
    Text::new(text).set("x", x).set("y", y).set("font-size", FONT).set("fill", GREY)
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
