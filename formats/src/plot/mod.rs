//! Charts as SVG. Each brings its own white ground, so it reads the same on light and dark pages.

mod grid;
mod lines;
mod scale;

use plotters::coord::Shift;
use plotters::prelude::*;

pub use grid::Grid;
pub use lines::{Lines, Series};
pub use scale::Axis;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const WIDTH: u32 = 860;
const TITLE_HEIGHT: u32 = 40;
const INK: RGBColor = RGBColor(0x22, 0x26, 0x2b);

/// One part of a chart.
pub enum Panel {
    /// Curves on two axes.
    Lines(Lines),
    /// A table of shades.
    Grid(Grid),
}

impl Panel {
    fn height(&self) -> u32 {
        match self {
            Self::Lines(lines) => lines.height(),
            Self::Grid(grid) => grid.height(),
        }
    }

    fn draw(&self, area: &Area) -> Drawn {
        match self {
            Self::Lines(lines) => lines.draw(area),
            Self::Grid(grid) => grid.draw(area),
        }
    }
}

/// The panels, one above another, under a title.
pub fn chart(title: &str, panels: &[Panel]) -> String {
    let height = TITLE_HEIGHT + panels.iter().map(Panel::height).sum::<u32>();
    let mut svg = String::new();
    let draw = |mut rest: Area| -> Drawn {
        rest.fill(&WHITE)?;
        rest.draw_text(&label(title, 90), &font(21), (16, 14))?;
        rest = rest.split_vertically(TITLE_HEIGHT).1;
        for panel in panels {
            let (area, below) = rest.split_vertically(panel.height());
            panel.draw(&area)?;
            rest = below;
        }
        rest.present()
    };
    draw(SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area())
        .expect("a string takes any write");
    svg
}

fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

/// At most `most` characters that XML allows. The backend escapes markup.
fn label(text: &str, most: usize) -> String {
    let is_allowed = |&c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let mut allowed = text.chars().filter(is_allowed);
    let kept: String = allowed.by_ref().take(most).collect();
    if allowed.next().is_some() { kept + "…" } else { kept }
}
