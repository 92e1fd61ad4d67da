//! One layer of a picture, as SVG shapes.

use std::collections::BTreeMap;
use std::fmt::Write;

use svg::Node;
use svg::node::element::{Circle, Group, Path};
use tilecount_bitboard::{Cell, Grid, Point, Region};
use tilecount_search::{Control, Result};

use super::Paint;
use super::paint::{BLUE, GREY, INK, Rgb, hex};
use super::pen::{self, Pen};
use super::picture::{Edge, Picture, Sides};
use super::style::{stroked, text};

pub(super) struct Panel<'a> {
    pub(super) picture: &'a Picture<'a>,
    pub(super) layer: i32,
    /// The width of a cell, in pixels.
    pub(super) unit: usize,
}

/// The width and height of a board's box, where a cell is 1 wide.
pub fn extent(region: &Region) -> [f64; 2] {
    let (rows, columns) = (region.size().rows as f64, region.size().columns as f64);
    let [across, down] = region.grid().scale();
    match region.grid() {
        Grid::Square => [columns, rows],
        Grid::Triangular => [(columns + 1.0) * across, 3.0 * rows * down],
        Grid::Hexagonal => [(columns + 1.0) * across, (3.0 * rows + 1.0) * down],
    }
}

impl Panel<'_> {
    pub(super) fn caption(&self) -> String {
        match (self.picture.caption.as_str(), self.picture.is_solid()) {
            (caption, false) => caption.to_owned(),
            ("", true) => format!("layer {}", self.layer),
            (caption, true) => format!("{caption}, layer {}", self.layer),
        }
    }

    /// The width and height in pixels, without the caption.
    pub(super) fn pixels(&self) -> [usize; 2] {
        extent(self.picture.region).map(|side| (side * self.unit as f64).ceil() as usize)
    }

    pub(super) fn draw(&self, control: &Control) -> Result<Group> {
        control.check()?;
        let cell_width = 2.0 * pen::steps(self.grid())[0] as f32;
        let scale = format!("scale({})", self.unit as f32 / cell_width);
        let mut shapes = Group::new().set("transform", scale);
        for (colour, pen) in self.fills() {
            shapes.append(pen.finish().expect("a fill has a rim").set("fill", hex(colour)));
        }
        // A triangle has less room inside than a square or a hexagon of its width.
        let thickness = cell_width * if self.grid() == Grid::Triangular { 0.7 } else { 1.0 };
        let lines = self.picture.lines.iter().filter(|(layer, _)| *layer == self.layer);
        let edges = |kind| control.check().map(|()| self.edges(kind));
        let styles = [
            (edges(Edge::Grid)?, GREY, 0.02, None),
            (edges(Edge::Seam)?, GREY, 0.05, Some(".2 .3")),
            (edges(Edge::Outline)?, INK, 0.06, None),
            (edges(Edge::Wall)?, INK, 0.18, None),
            (self.path(), BLUE, 0.16, None),
            (lines.map(|&(_, line)| line).collect(), BLUE, 0.12, None),
        ];
        for (lines, colour, width, dashes) in styles {
            let Some(path) = Pen::of_lines(self.grid(), lines).finish() else { continue };
            let mut path = stroked(path, colour, (width * thickness * 100.0).round() / 100.0);
            if let Some(dashes) = dashes {
                path.assign("stroke-dasharray", dashes);
            }
            shapes.append(path);
        }
        let mut panel = Group::new().add(shapes).set("text-anchor", "middle");
        if self.picture.region.surface().joins_columns() {
            panel.append(stroked(Path::new().set("d", self.arrows()), GREY, 1.5));
        }
        self.inscribe_cells(&mut panel);
        self.inscribe_corners(&mut panel);
        Ok(panel)
    }

    fn grid(&self) -> Grid {
        self.picture.region.grid()
    }

    /// The two ends of a cell's side, clockwise.
    fn side(&self, cell: Cell, side: usize) -> [Point; 2] {
        let mut corners = self.picture.lattice().corners(cell).cycle().skip(side);
        std::array::from_fn(|_| corners.next().expect("a cycle has no end"))
    }

    /// One shape for each colour, so that no hairline shows between cells that share it.
    fn fills(&self) -> BTreeMap<Rgb, Pen> {
        let (picture, columns) = (self.picture, self.picture.region.size().columns);
        let colour = |cell| picture.fill(cell).map(Paint::rgb);
        let index = |cell: Cell| cell.row as usize * columns + cell.column as usize;
        let mut is_traced = vec![Sides::default(); picture.region.size().rows * columns];
        let mut pens = BTreeMap::new();
        for start in picture.places(self.layer) {
            let Some(own) = colour(start) else { continue };
            let sides = picture.lattice().sides(start).len();
            for (first, beyond) in picture.lattice().sides(start).enumerate() {
                if is_traced[index(start)][first] || colour(beyond) == Some(own) {
                    continue;
                }
                // Walk round the patch with its colour on the right hand.
                let pen = pens.entry(own).or_insert_with(|| Pen::new(self.grid()));
                pen.move_to(self.side(start, first)[0]);
                let (mut cell, mut side) = (start, first);
                while !is_traced[index(cell)][side] {
                    let (beyond, back) = picture.across(cell, side);
                    if colour(beyond) == Some(own) {
                        (cell, side) = (beyond, back);
                    } else {
                        is_traced[index(cell)][side] = true;
                        pen.line_to(self.side(cell, side)[1]);
                    }
                    side = (side + 1) % sides;
                }
                pen.close();
            }
        }
        pens
    }

    fn edges(&self, kind: Edge) -> Vec<[Point; 2]> {
        let (picture, mut lines) = (self.picture, Vec::new());
        for cell in picture.places(self.layer).filter(|&cell| picture.region.contains(cell)) {
            for (side, beyond) in picture.lattice().sides(cell).enumerate() {
                let is_first = cell < beyond || !picture.region.contains(beyond);
                if is_first && picture.edge(cell, side) == kind {
                    lines.push(self.side(cell, side));
                }
            }
        }
        lines
    }

    /// The path, as half steps from each cell's centre, which also suits steps across a join.
    fn path(&self) -> Vec<[Point; 2]> {
        let (lattice, mut lines) = (self.picture.lattice(), Vec::new());
        for cell in self.picture.places(self.layer) {
            let crossed = self.picture.spot(cell).map_or_else(Sides::default, |spot| spot.crossed);
            for (beyond, _) in lattice.sides(cell).zip(crossed).filter(|side| side.1) {
                let (from, to) = (lattice.centre(cell), lattice.centre(beyond));
                let half = Point { x: from.x.midpoint(to.x), y: from.y.midpoint(to.y) };
                // Only among squares is the half-way point a whole number, and only they have joins.
                lines.push([from, if self.grid() == Grid::Square { half } else { to }]);
            }
        }
        lines
    }

    /// The topologist's marks: sides are glued so that their arrowheads match.
    fn arrows(&self) -> String {
        let surface = self.picture.region.surface();
        let [width, height] = self.pixels().map(|side| side as i64);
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

    /// A point in pixels, to a tenth.
    fn place(&self, point: Point) -> [f32; 2] {
        let [across, down] = self.grid().scale();
        [f64::from(point.x) * across, f64::from(point.y) * down]
            .map(|at| ((at * self.unit as f64 * 10.0).round() / 10.0) as f32)
    }

    /// Texts centred on points, in a font at which the longest fits in `room` cell widths.
    fn texts(&self, texts: &[(Point, String)], room: f32) -> Group {
        // In digits: a point is narrow, and a per cent sign wide.
        let width = |text: &str| text.replace('.', "").replace('%', "00").chars().count();
        let longest = texts.iter().map(|(_, text)| width(text)).max().unwrap_or(1);
        let font = self.unit as f32 * room * (1.4 / longest as f32).min(0.45);
        let font = ((2.0 * font).round() / 2.0).max(0.5);
        let mut group = Group::new().set("font-size", font);
        for (point, words) in texts {
            let [x, y] = self.place(*point);
            group.append(text(words).set("x", x).set("y", y + (font * 0.7).round() / 2.0));
        }
        group
    }

    fn inscribe_cells(&self, panel: &mut Group) {
        let picture = self.picture;
        let room = match self.grid() {
            Grid::Square => 1.0,
            Grid::Triangular => 0.6,
            Grid::Hexagonal => 0.85,
        };
        for (is_on_cell, colour) in [(true, INK), (false, GREY)] {
            let places = picture.places(self.layer);
            let texts: Vec<_> = places
                .filter(|&cell| picture.region.contains(cell) == is_on_cell)
                .filter_map(|cell| picture.inscription(cell).map(|text| (cell, text)))
                .map(|(cell, text)| (picture.lattice().centre(cell), text))
                .collect();
            if !texts.is_empty() {
                panel.append(self.texts(&texts, room).set("fill", colour));
            }
        }
    }

    /// Each text stands on a disc, which hides the lines that meet there.
    fn inscribe_corners(&self, panel: &mut Group) {
        let texts = &self.picture.corner_texts;
        if texts.is_empty() {
            return;
        }
        let mut discs = Group::new().set("fill", "white").set("stroke", GREY);
        for &(corner, _) in texts {
            let [x, y] = self.place(corner);
            discs.append(Circle::new().set("cx", x).set("cy", y).set("r", self.unit as f32 / 4.0));
        }
        panel.append(discs.set("stroke-width", self.unit as f32 / 64.0));
        panel.append(self.texts(texts, 0.62).set("fill", INK));
    }
}
