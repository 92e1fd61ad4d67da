//! A finished count, in the user's terms.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;
use num_rational::BigRational;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use tilecount_search::count::{Answer, Engine, Stats, add, remainder};
use tilecount_search::runs::Merged;

use crate::axes::{Axes, Axis, Key};

/// A finished count. It displays as `tilecount count` prints it, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number of tilings or of their classes, or the sum of their weights. It is a whole number
    /// unless a weight is a fraction.
    pub count: BigRational,
    /// The most or the fewest, if that was asked for and there is a tiling.
    pub optimum: Option<i64>,
    /// The count in parts, if it was asked for by something.
    pub by: Option<Vec<Line>>,
    /// `None` if the areas alone settled it.
    pub engine: Option<Engine>,
    /// The scan order, if the engine followed a single one.
    pub order: Option<&'static str>,
    /// What the engine did. These figures may change between releases.
    pub stats: Stats,
    /// Whether the count came from residues, which a spare prime then confirmed.
    pub spare_prime_agrees: bool,
    /// The route of a second count that agreed.
    pub double_check: Option<String>,
}

/// The part of a count that has certain values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// One value for each thing that was counted by.
    pub key: Vec<Key>,
    /// The tilings that have those values.
    pub count: BigRational,
}

impl Count {
    pub(crate) fn new(answer: &Answer, axes: &Axes, modulus: Option<&BigUint>) -> Self {
        let mut lines = BTreeMap::<Vec<Key>, BigRational>::new();
        let mut count = BigRational::default();
        for (values, sum) in &answer.sums.by {
            let key = axes.by.iter().zip(values).map(|(axis, &value)| axis.key(value));
            add(lines.entry(key.collect()).or_default(), sum);
            add(&mut count, sum);
        }
        // A single number has a line for each value from 0 up, so that the lines are a sequence.
        let last = match (&axes.by[..], lines.last_key_value().map(|(key, _)| &key[..])) {
            (&[Axis::Number(most)], _) | ([Axis::Volume { .. }], Some(&[Key::Number(most)])) => {
                most
            }
            _ => -1,
        };
        for value in 0..=last {
            lines.entry(vec![Key::Number(value)]).or_default();
        }
        let reduced = |sum| remainder(sum, modulus).expect("remainders are whole numbers");
        let lines = lines.into_iter().map(|(key, sum)| Line { key, count: reduced(sum) });
        Self {
            count: reduced(count),
            optimum: answer.sums.optimum.map(|best| if axes.is_fewest { -best } else { best }),
            by: (!axes.by.is_empty()).then(|| lines.collect()),
            engine: answer.engine,
            order: answer.order,
            stats: answer.stats.clone(),
            spare_prime_agrees: answer.spare_prime_agrees,
            double_check: None,
        }
    }
}

#[doc(hidden)]
impl From<Merged> for Count {
    fn from(Merged { answer, tallies, legend, modulus }: Merged) -> Self {
        let stored = legend.and_then(|legend| serde_json::from_value(legend).ok());
        let by = Vec::from_iter(tallies.map(|lines| Axis::Number(lines as i64 - 1)));
        Self::new(&answer, &stored.unwrap_or(Axes { by, is_fewest: false }), modulus.as_ref())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(lines) = &self.by else { return write!(f, "{}", self.count) };
        for (index, Line { key, count }) in lines.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            key.iter().try_for_each(|value| write!(f, "{value} "))?;
            write!(f, "{count}")?;
        }
        Ok(())
    }
}

/// Counts are strings, because doubles would round them.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("count", &self.count.to_string())?;
        if let Some(optimum) = self.optimum {
            map.serialize_entry("optimum", &optimum)?;
        }
        map.serialize_entry("engine", self.engine.map_or("none", Engine::name))?;
        map.serialize_entry("order", &self.order)?;
        map.serialize_entry("stats", &self.stats)?;
        if let Some(lines) = &self.by {
            map.serialize_entry("by", lines)?;
        }
        if self.spare_prime_agrees {
            map.serialize_entry("spare_prime_agrees", &true)?;
        }
        if let Some(route) = &self.double_check {
            map.serialize_entry("double_check", route)?;
        }
        map.end()
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match &self.key[..] {
            [Key::Number(copies)] => map.serialize_entry("copies", copies)?,
            key => map.serialize_entry("values", key)?,
        }
        map.serialize_entry("count", &self.count.to_string())?;
        map.end()
    }
}
