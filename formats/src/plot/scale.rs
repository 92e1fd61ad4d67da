//! An axis and its ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

/// What an axis shows.
#[derive(Clone, Debug)]
pub struct Axis {
    /// The quantity, with its unit.
    pub label: String,
    /// Whether equal steps are equal factors.
    pub is_log: bool,
}

impl Axis {
    /// An axis on which equal steps are equal differences.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), is_log: false }
    }

    /// An axis on which equal steps are equal factors. It leaves out zeros.
    pub fn log(label: impl Into<String>) -> Self {
        Self { label: label.into(), is_log: true }
    }

    /// Where `value` lies along the axis, if it has a place.
    pub(super) fn place(&self, value: f64) -> Option<f64> {
        Some(if self.is_log { value.log10() } else { value }).filter(|place| place.is_finite())
    }

    /// A scale with room for all these places.
    pub(super) fn scale(&self, places: impl Iterator<Item = f64> + Clone) -> Scale {
        let least = places.clone().reduce(f64::min).unwrap_or(0.0);
        let most = places.clone().reduce(f64::max).unwrap_or(1.0);
        let (least, most) = if self.is_log { (least.floor(), most.ceil()) } else { (least, most) };
        let margin = if most > least { 0.04 * (most - least) } else { 1f64.max(most.abs() / 8.0) };
        let is_whole = self.is_log || places.into_iter().all(|place| place.fract() == 0.0);
        Scale { inner: (least - margin..most + margin).into(), is_log: self.is_log, is_whole }
    }
}

pub(super) struct Scale {
    inner: RangedCoordf64,
    is_log: bool,
    /// Whether ticks between whole numbers would mean nothing.
    is_whole: bool,
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.inner.map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let mut ticks = self.inner.key_points(hint);
        ticks.retain(|tick| !self.is_whole || (tick - tick.round()).abs() < 1e-6);
        ticks
    }

    fn range(&self) -> Range<f64> {
        self.inner.range()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, &place: &f64) -> String {
        // Adding zero turns -0 into 0.
        let tidy = |value: f64| ((value * 1e9).round() / 1e9 + 0.0).to_string();
        match self.is_log {
            true if place.abs() < 4.5 => tidy(10f64.powf(place.round())),
            true => format!("1e{}", place.round()),
            false if place.abs() >= 1e7 => format!("{place:.1e}"),
            false => tidy(place),
        }
    }
}
