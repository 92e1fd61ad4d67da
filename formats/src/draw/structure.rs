//! Plain SVG for what has no board: a graph with its vertices on a circle, and a list of lines.

use std::f64::consts::TAU;

use svg::node::element::{Circle, Group, Path, Rectangle};
use svg::{Document, Node};

use super::Paint;
use super::paint::{GREY, INK, hex};
use super::style::{LETTER, LINE, MARGIN, finish, note, stroked, text};

/// The radius of a vertex, in pixels.
const VERTEX: f64 = 13.0;

/// A graph, some of whose vertices and edges are painted.
pub struct Graph {
    /// The name of each, in order round the circle.
    pub vertices: Vec<(String, Option<Paint>)>,
    /// The two ends of each. One with a paint is drawn bold.
    pub edges: Vec<([usize; 2], Option<Paint>)>,
    /// What the paints mean.
    pub key: Vec<(Paint, String)>,
}

impl Graph {
    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        let count = self.vertices.len() as f64;
        let radius = (2.5 * VERTEX * count / TAU).max(5.0 * VERTEX);
        let middle = radius + VERTEX + MARGIN as f64;
        let place = |vertex: usize| {
            let (sine, cosine) = (TAU * vertex as f64 / count).sin_cos();
            [middle + radius * sine, middle - radius * cosine].map(f64::round)
        };
        let mut page = Document::new();
        let (bold, thin): (Vec<_>, Vec<_>) = self.edges.iter().partition(|edge| edge.1.is_some());
        for &(ends, paint) in thin.into_iter().chain(bold) {
            let [[x, y], [to_x, to_y]] = ends.map(place);
            let line = Path::new().set("d", format!("M{x} {y}L{to_x} {to_y}"));
            page.append(match paint {
                Some(paint) => stroked(line, &hex(paint.rgb()), 5.0),
                None => stroked(line, GREY, 0.7),
            });
        }
        let mut vertices = Group::new().set("text-anchor", "middle").set("fill", INK);
        for (vertex, (name, paint)) in self.vertices.iter().enumerate() {
            let ([x, y], fill) = (place(vertex), hex(paint.unwrap_or(Paint::Light).rgb()));
            let disc = Circle::new().set("cx", x).set("cy", y).set("r", VERTEX);
            vertices.append(disc.set("fill", fill).set("stroke", GREY));
            let font = (3.0 * VERTEX / name.chars().count().max(3) as f64).ceil();
            let name = text(name).set("x", x).set("y", y + (0.35 * font).round());
            vertices.append(name.set("font-size", font));
        }
        finish(page.add(vertices), [(2.0 * middle) as usize; 2], &self.key)
    }
}

/// The text of an SVG file that lists `lines`, each after a swatch of its paint if it has one.
pub fn listing(lines: &[(String, Option<Paint>)], key: &[(Paint, String)]) -> String {
    let mut page = Document::new();
    for ((line, paint), row) in lines.iter().zip(0..) {
        let y = MARGIN + row * LINE;
        if let Some(paint) = paint {
            let swatch = Rectangle::new().set("x", MARGIN).set("y", y + 2);
            page.append(swatch.set("width", 6).set("height", 16).set("fill", hex(paint.rgb())));
        }
        page.append(note(line, 2 * MARGIN, y + 15));
    }
    let longest = lines.iter().map(|(line, _)| line.chars().count()).max().unwrap_or(0);
    finish(page, [longest * LETTER + 3 * MARGIN, lines.len() * LINE + 2 * MARGIN], key)
}
