//! SVG path data in whole numbers, kept short.

use std::fmt::Write;

use svg::node::element::Path;
use tilecount_bitboard::{Grid, Point};

/// Writes relative moves, and joins strokes that run straight on.
pub(super) struct Pen {
    data: String,
    steps: [i32; 2],
    /// Where the data ends.
    written: Point,
    /// The end of a stroke from there that may still grow.
    at: Point,
}

/// What a unit of a point's `x` and `y` is in path data. 15/26 is within a thousandth of the true
/// ratio, 1/√3. Scaling the axes apart instead would distort the strokes.
pub(super) fn steps(grid: Grid) -> [i32; 2] {
    if grid == Grid::Square { [1, 1] } else { [26, 15] }
}

impl Pen {
    pub(super) fn new(grid: Grid) -> Self {
        let origin = Point { x: 0, y: 0 };
        Self { data: String::new(), steps: steps(grid), written: origin, at: origin }
    }

    /// All these lines, with those that continue each other as one.
    pub(super) fn of_lines(grid: Grid, mut lines: Vec<[Point; 2]>) -> Self {
        lines.iter_mut().for_each(|line| line.sort_unstable());
        lines.sort_unstable_by_key(|&[from, to]| {
            let step = between(from, to);
            (step, cross(step, (from.x, from.y)), from)
        });
        let mut pen = Self::new(grid);
        for [from, to] in lines {
            if from != pen.at || pen.data.is_empty() {
                pen.move_to(from);
            }
            pen.line_to(to);
        }
        pen
    }

    pub(super) fn move_to(&mut self, point: Point) {
        self.flush();
        let (x, y) = self.scaled(between(self.at, point));
        let _ = write!(self.data, "m{x} {y}");
        (self.written, self.at) = (point, point);
    }

    pub(super) fn line_to(&mut self, point: Point) {
        let (before, step) = (between(self.written, self.at), between(self.at, point));
        let is_onward =
            before.0.signum() == step.0.signum() && before.1.signum() == step.1.signum();
        if !is_onward || cross(before, step) != 0 {
            self.flush();
        }
        self.at = point;
    }

    /// Ends a loop that has come back to its start.
    pub(super) fn close(&mut self) {
        self.data.push('z');
        self.written = self.at;
    }

    /// The path, unless nothing was drawn.
    pub(super) fn finish(mut self) -> Option<Path> {
        self.flush();
        (!self.data.is_empty()).then(|| Path::new().set("d", self.data))
    }

    fn flush(&mut self) {
        let _ = match self.scaled(between(self.written, self.at)) {
            (0, 0) => Ok(()),
            (x, 0) => write!(self.data, "h{x}"),
            (0, y) => write!(self.data, "v{y}"),
            (x, y) => write!(self.data, "l{x} {y}"),
        };
        self.written = self.at;
    }

    fn scaled(&self, (x, y): (i32, i32)) -> (i64, i64) {
        (i64::from(x) * i64::from(self.steps[0]), i64::from(y) * i64::from(self.steps[1]))
    }
}

fn between(from: Point, to: Point) -> (i32, i32) {
    (to.x - from.x, to.y - from.y)
}

fn cross(a: (i32, i32), b: (i32, i32)) -> i64 {
    i64::from(a.0) * i64::from(b.1) - i64::from(a.1) * i64::from(b.0)
}
