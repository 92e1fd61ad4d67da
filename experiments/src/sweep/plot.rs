//! A sheet as a chart: growth for each cell, and cost.

use tilecount_formats::plot::{self, Axis, Lines, Panel};

use super::{Counts, Point, Sheet};

/// The natural logarithm of a count, which may be a fraction, and far past the range of a float.
pub(crate) fn ln(count: &str) -> f64 {
    let ln = |digits: &str| {
        let (head, tail) = digits.split_at_checked(17).unwrap_or((digits, ""));
        head.parse().map_or(f64::NAN, f64::ln) + tail.len() as f64 * std::f64::consts::LN_10
    };
    let (above, below) = count.split_once('/').unwrap_or((count, "1"));
    ln(above) - ln(below)
}

impl Counts {
    pub(super) fn ln(&self) -> f64 {
        ln(&self.count)
    }
}

impl Sheet {
    /// An SVG chart. Counts of zero have no logarithm, and are left out of the growth.
    pub fn plot(&self) -> String {
        let has_holes = self.question.has("holes");
        let fixed = self.parameters.names.len().saturating_sub(usize::from(!has_holes));
        let x = self
            .parameters
            .names
            .get(fixed)
            .map_or("sets of holes, from the most tilings down", |x| x);
        let mut growth = Lines::new(Axis::linear(x), Axis::linear("ln(count) / cells"));
        let mut cost = Lines::new(Axis::linear(x), Axis::log("seconds"));
        let done = self.rows.iter().filter_map(|(point, row)| Some((point, row.counts()?)));
        let mut done: Vec<(&Point, &Counts)> = done.collect();
        for curve in done.chunk_by_mut(|a, b| a.0.values[..fixed] == b.0.values[..fixed]) {
            let shared = Point::at(curve[0].0.values[..fixed].to_vec());
            let name = shared.describe(&self.parameters);
            if has_holes {
                curve.sort_by(|a, b| b.1.ln().total_cmp(&a.1.ln()));
            }
            for (rank, (point, counts)) in (1..).zip(curve) {
                let x = point.values.get(fixed).copied().unwrap_or(rank) as f64;
                growth.add(&name, (x, counts.ln() / counts.cells as f64));
                cost.add(&name, (x, counts.seconds));
            }
        }
        // A remainder says nothing of growth.
        let growth = (!self.question.has("mod")).then_some(growth);
        let panels: Vec<Panel> = growth.into_iter().chain([cost]).map(Panel::Lines).collect();
        plot::chart(&self.question.title(), &panels)
    }
}
