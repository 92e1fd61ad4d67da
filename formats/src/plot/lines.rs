//! Curves on two axes, with a legend beside them.

use plotters::prelude::*;

use super::{Area, Axis, Drawn, INK, WIDTH, font, label};

/// Okabe and Ito's colours, which colour-blind eyes tell apart. Later curves repeat them, dashed.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x00, 0x00, 0x00),
    RGBColor(0x88, 0x88, 0x88),
];
const LEGEND_WIDTH: u32 = 230;
const LEGEND_LINE: u32 = 19;
const MOST_NAMED: usize = 24;

/// A curve with more points than this has no marks on them.
const MOST_MARKED: usize = 60;

/// One curve.
#[derive(Clone, Debug)]
pub struct Series {
    /// What the legend calls it.
    pub name: String,
    /// From left to right.
    pub points: Vec<(f64, f64)>,
}

/// Curves on two axes.
#[derive(Clone, Debug)]
pub struct Lines {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The curves.
    pub series: Vec<Series>,
    /// A named height, drawn as a dashed line.
    pub level: Option<(String, f64)>,
}

impl Lines {
    /// Axes with no curves yet.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, series: Vec::new(), level: None }
    }

    /// Adds a point to the curve of this name.
    pub fn add(&mut self, name: &str, point: (f64, f64)) {
        match self.series.iter_mut().rfind(|series| series.name == name) {
            Some(series) => series.points.push(point),
            None => self.series.push(Series { name: name.into(), points: vec![point] }),
        }
    }

    pub(super) fn height(&self) -> u32 {
        330.max(LEGEND_LINE * (self.series.len().min(MOST_NAMED) as u32 + 3))
    }

    pub(super) fn draw(&self, area: &Area) -> Drawn {
        let placed = |series: &Series| -> Vec<(f64, f64)> {
            series
                .points
                .iter()
                .filter_map(|&(x, y)| self.x.place(x).zip(self.y.place(y)))
                .collect()
        };
        let curves: Vec<_> = self.series.iter().map(placed).collect();
        let level = self.level.as_ref().and_then(|(name, y)| Some((name, self.y.place(*y)?)));
        let points = curves.iter().flatten();
        let x = self.x.scale(points.clone().map(|point| point.0));
        let y = self.y.scale(points.map(|point| point.1).chain(level.map(|level| level.1)));
        let span = x.range();
        let has_legend = level.is_some() || self.series.iter().any(|one| !one.name.is_empty());
        let (plot, legend) =
            area.split_horizontally(WIDTH - if has_legend { LEGEND_WIDTH } else { 16 });
        let mut chart = ChartBuilder::on(&plot)
            .margin(12)
            .x_label_area_size(44)
            .y_label_area_size(76)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .x_labels(12)
            .bold_line_style(RGBColor(0xe2, 0xe4, 0xe8))
            .axis_style(INK)
            .label_style(font(15))
            .axis_desc_style(font(16))
            .x_desc(label(&self.x.label, 70))
            .y_desc(label(&self.y.label, 44))
            .draw()?;
        let mut legend = Legend { area: &legend, lines: 0 };
        let mut stroke = |points: Vec<(f64, f64)>, colour: RGBColor, is_dashed: bool| -> Drawn {
            if points.len() <= MOST_MARKED && !is_dashed {
                chart.draw_series(points.iter().map(|&at| Circle::new(at, 3, colour.filled())))?;
            }
            let style = colour.stroke_width(2);
            match is_dashed {
                true => chart.draw_series(DashedLineSeries::new(points, 6, 5, style)).map(drop),
                false => chart.draw_series(LineSeries::new(points, style)).map(drop),
            }
        };
        if let Some((name, y)) = level {
            stroke(vec![(span.start, y), (span.end, y)], INK, true)?;
            legend.add(name, INK, true)?;
        }
        let shown = self.series.iter().zip(curves).filter(|(_, points)| !points.is_empty());
        for (place, (series, points)) in shown.enumerate() {
            let is_dashed = place / COLOURS.len() % 2 == 1 && points.len() > 1;
            let colour = COLOURS[place % COLOURS.len()];
            stroke(points, colour, is_dashed)?;
            if !series.name.is_empty() && place < MOST_NAMED {
                legend.add(&series.name, colour, is_dashed)?;
            }
        }
        Ok(())
    }
}

struct Legend<'a, 'b> {
    area: &'a Area<'b>,
    lines: u32,
}

impl Legend<'_, '_> {
    fn add(&mut self, name: &str, colour: RGBColor, is_dashed: bool) -> Drawn {
        self.lines += 1;
        let y = (self.lines * LEGEND_LINE) as i32;
        let strokes: &[(i32, i32)] = if is_dashed { &[(0, 8), (14, 22)] } else { &[(0, 22)] };
        for &(from, to) in strokes {
            self.area.draw(&PathElement::new([(from, y), (to, y)], colour.stroke_width(3)))?;
        }
        self.area.draw_text(&label(name, 30), &font(15), (28, y - 5))
    }
}
