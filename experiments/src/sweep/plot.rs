//! A sheet as a chart: growth for each cell, and cost.

use super::{Counts, Point, Sheet};
use crate::plot::{self, Axis, Lines, Panel};

impl Counts {
    /// The natural logarithm of the count, which may be far past the range of a float.
    pub fn ln(&self) -> f64 {
        let (head, tail) = self.count.split_at_checked(17).unwrap_or((&self.count, ""));
        head.parse::<f64>().map_or(f64::NAN, f64::ln) + tail.len() as f64 * std::f64::consts::LN_10
    }
}

impl Sheet {
    /// An SVG chart. Counts of zero have no logarithm, and are left out of the growth.
    pub fn plot(&self) -> String {
        let has_holes = self.question.holes.is_some();
        let fixed = self.parameters.len().saturating_sub(usize::from(!has_holes));
        let x =
            self.parameters.get(fixed).map_or("sets of holes, from the most tilings down", |x| x);
        let mut growth = Lines::new(Axis::linear(x), Axis::linear("ln(count) / cells"));
        let mut cost = Lines::new(Axis::linear(x), Axis::log("seconds"));
        let done = self.rows.iter().filter_map(|(point, row)| Some((point, row.counts()?)));
        let mut done: Vec<(&Point, &Counts)> = done.collect();
        for curve in done.chunk_by_mut(|a, b| a.0.values[..fixed] == b.0.values[..fixed]) {
            let shared = Point { values: curve[0].0.values[..fixed].to_vec(), holes: Vec::new() };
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
        let growth = self.question.modulus.is_none().then_some(growth);
        let panels: Vec<Panel> = growth.into_iter().chain([cost]).map(Panel::Lines).collect();
        plot::chart(&self.question.title(), &panels)
    }
}
