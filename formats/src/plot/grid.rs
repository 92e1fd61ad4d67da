//! A value for each row and column, shown as a shade.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Area, Drawn, WIDTH, font, label};

const LEFT: i32 = 170;
const TOP: i32 = 58;
const BOTTOM: i32 = 64;
const ZERO: RGBColor = RGBColor(0xe6, 0xe8, 0xeb);
const COOL: [f64; 3] = [0x4f as f64, 0xa3 as f64, 0xdc as f64];
const PALE: [f64; 3] = [0xff as f64, 0xfb as f64, 0xe8 as f64];
const WARM: [f64; 3] = [0xe8 as f64, 0x64 as f64, 0x3c as f64];

/// A ratio this far from 1 has the full colour.
const FULL_RATIO: f64 = 8.0;

/// A table of shades, on a logarithmic scale.
#[derive(Clone, Debug)]
pub struct Grid {
    /// What the rows, the columns and the values are.
    pub labels: [String; 3],
    /// The rows' names.
    pub rows: Vec<String>,
    /// The columns' names.
    pub columns: Vec<String>,
    /// A row, a column and the value there.
    pub cells: Vec<(usize, usize, f64)>,
    /// Whether the values are ratios, cool below 1 and warm above.
    pub is_ratio: bool,
}

impl Grid {
    fn cell_size(&self) -> (i32, i32) {
        let width = ((WIDTH as i32 - LEFT - 20) / self.columns.len().max(1) as i32).clamp(1, 96);
        (width, width.min(26))
    }

    pub(super) fn height(&self) -> u32 {
        (TOP + self.cell_size().1 * self.rows.len() as i32 + BOTTOM) as u32
    }

    fn range(&self) -> (f64, f64) {
        let values = self.cells.iter().map(|cell| cell.2).filter(|&value| value > 0.0);
        let found = values.clone().reduce(f64::min).zip(values.reduce(f64::max));
        found.filter(|_| !self.is_ratio).unwrap_or((1.0 / FULL_RATIO, FULL_RATIO))
    }

    /// `along` runs from 0 at the least value to 1 at the greatest.
    fn shade(&self, along: f64) -> RGBColor {
        let along = if self.is_ratio { 2.0 * along - 1.0 } else { along };
        let (end, share) = (if along < 0.0 { COOL } else { WARM }, along.abs().min(1.0));
        let [red, green, blue] =
            [0, 1, 2].map(|at| (PALE[at] + (end[at] - PALE[at]) * share) as u8);
        RGBColor(red, green, blue)
    }

    pub(super) fn draw(&self, area: &Area) -> Drawn {
        let ((width, height), (least, most)) = (self.cell_size(), self.range());
        let size = if width < 30 { 12 } else { 14 };
        let write = |text: &str, size, side, at| {
            area.draw_text(&label(text, 80), &font(size).pos(Pos::new(side, VPos::Center)), at)
        };
        let corner =
            |row: usize, column: usize| (LEFT + width * column as i32, TOP + height * row as i32);
        let (right, bottom) = corner(self.rows.len(), self.columns.len());
        write(&self.labels[0], 16, HPos::Right, (LEFT - 8, TOP - 12))?;
        write(&self.labels[1], 16, HPos::Center, ((LEFT + right) / 2, TOP - 36))?;
        for (row, name) in self.rows.iter().enumerate() {
            write(name, size, HPos::Right, (LEFT - 8, corner(row, 0).1 + height / 2))?;
        }
        for (column, name) in self.columns.iter().enumerate() {
            write(name, size, HPos::Center, (corner(0, column).0 + width / 2, TOP - 12))?;
        }
        for &(row, column, value) in &self.cells {
            let along = (value / least).ln() / (most / least).ln().max(f64::MIN_POSITIVE);
            let fill = if value > 0.0 || self.is_ratio { self.shade(along) } else { ZERO };
            let (x, y) = corner(row, column);
            area.draw(&Rectangle::new([(x, y), (x + width - 1, y + height - 1)], fill.filled()))?;
            if width >= 56 {
                write(&figure(value), 14, HPos::Center, (x + width / 2, y + height / 2))?;
            }
        }
        const STEPS: i32 = 24;
        let (x, y) = (|step| LEFT + 60 + 6 * step, bottom + 24);
        for step in 0..STEPS {
            let fill = self.shade(f64::from(step) / f64::from(STEPS - 1)).filled();
            area.draw(&Rectangle::new([(x(step), y - 7), (x(step + 1), y + 7)], fill))?;
        }
        write(&figure(least), 14, HPos::Right, (x(0) - 6, y))?;
        write(&figure(most), 14, HPos::Left, (x(STEPS) + 6, y))?;
        write(&self.labels[2], 16, HPos::Left, (x(STEPS) + 80, y))
    }
}

/// Whole numbers in full while they fit, and others to two digits or so.
fn figure(value: f64) -> String {
    match value {
        1e8.. => format!("{value:.1e}"),
        _ if value >= 10.0 || value.fract() == 0.0 => format!("{value:.0}"),
        0.01.. => format!("{value:.2}"),
        0.001.. => format!("{value:.3}"),
        _ => format!("{value:.0e}"),
    }
}
