//! What a sweep asks: the options of a count, in which any text may hold `{…}`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tilecount_formats::expression::Template;
use tilecount_puzzle::{Counting, Statement};
use tilecount_search::{Error, Result};

use super::{Axes, Identity};

/// The options that cannot change a count. Every other is part of a sweep's identity.
const INCIDENTAL: [&str; 12] = [
    // What was read stands for these two.
    "input",
    "cell-chars",
    "engine",
    "order",
    "prune",
    "colouring",
    "no-memo",
    "double-check",
    "first",
    "factor",
    "recurrence",
    "gf",
];

static DEFAULTS: LazyLock<Map<String, Value>> = LazyLock::new(|| Question::default().to_map());

/// What a sweep does besides counting at each point.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "The sweep", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct SweepOptions {
    /// Count for every way to remove K cells
    #[cfg_attr(feature = "clap", arg(long, value_name = "K"))]
    pub holes: Option<usize>,

    /// Stop at the first point that has a tiling
    #[cfg_attr(feature = "clap", arg(long))]
    pub first: bool,

    /// Count every point again by another route, and fail on a difference
    #[cfg_attr(feature = "clap", arg(long))]
    pub double_check: bool,

    /// Give the small prime factors of each count, and what remains
    #[cfg_attr(feature = "clap", arg(long))]
    pub factor: bool,

    /// Find the shortest linear recurrence along the last parameter, and check it
    #[cfg_attr(feature = "clap", arg(long))]
    pub recurrence: bool,

    /// Find the generating function, signature and growth rate too, and prove them for a strip
    #[cfg_attr(feature = "clap", arg(long))]
    pub gf: bool,
}

/// Every option of a sweep. As a map, each has its flag's name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// The board, tiles and rules.
    #[serde(flatten)]
    pub statement: Statement,
    /// How to count.
    #[serde(flatten)]
    pub counting: Counting,
    /// The sweep's own options.
    #[serde(flatten)]
    pub options: SweepOptions,
}

impl Question {
    /// Whether some option has this name. Other keys are ignored, and no option takes a table.
    pub(crate) fn has_option(name: &str) -> bool {
        Self::from_given(Map::from_iter([(name.into(), Map::new().into())])).is_err()
    }

    fn to_map(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(map)) => map,
            _ => unreachable!("options are structs of plain values"),
        }
    }

    /// The options that differ from their defaults.
    pub(crate) fn given(&self) -> Map<String, Value> {
        self.to_map()
            .into_iter()
            .filter(|(name, value)| DEFAULTS.get(name) != Some(value))
            .collect()
    }

    /// The inverse of [`Question::given`].
    pub(crate) fn from_given(given: Map<String, Value>) -> Result<Self> {
        let all: Map<_, _> = DEFAULTS.clone().into_iter().chain(given).collect();
        serde_json::from_value(all.into()).map_err(|why| Error::input(why.to_string()))
    }

    /// The options that decide its counts.
    pub fn identity(&self) -> Identity {
        let mut options = self.given();
        options.retain(|name, _| !INCIDENTAL.contains(&name.as_str()));
        for name in ["orient", "tatami", "distinct"] {
            options.entry(name).or_insert_with(|| DEFAULTS[name].clone());
        }
        options.into()
    }
}

/// A question whose expressions have been parsed.
pub(crate) struct Form {
    pub axes: Axes,
    given: Map<String, Value>,
    /// Each with its option's name, and its place if the option is a list.
    pub(super) templates: Vec<(String, usize, Template)>,
}

impl Form {
    pub fn new(question: &Question, axes: Axes) -> Result<Self> {
        let (given, mut templates) = (question.given(), Vec::new());
        // A brace may well be the character for a cell.
        for (name, value) in given.iter().filter(|(name, _)| *name != "cell-chars") {
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            for (place, item) in items.iter().enumerate() {
                if let Some(text) = item.as_str().filter(|text| text.contains(['{', '}'])) {
                    templates.push((name.clone(), place, Template::parse(text, &axes.names)?));
                }
            }
        }
        Ok(Self { axes, given, templates })
    }

    /// Fails if a parameter makes no difference, which is likelier a slip than meant.
    pub(super) fn check_uses(&self) -> Result<()> {
        for (axis, name) in self.axes.names.iter().enumerate() {
            let mut expressions = self.templates.iter().flat_map(|one| one.2.expressions());
            let is_word = self.axes.words.contains_key(name);
            if !expressions.any(|one| if is_word { one.is_name(axis) } else { one.uses(axis) }) {
                let kind = if is_word { " as a word" } else { "" };
                return Err(Error::input(format!(
                    "{name} is not used{kind}: write {{{name}}} in the board, the tiles or an option"
                )));
            }
        }
        Ok(())
    }

    /// The question at these values.
    pub fn at(&self, values: &[i64]) -> Result<Question> {
        let (mut given, shown) = (self.given.clone(), self.axes.shown(values));
        for (name, place, template) in &self.templates {
            let value = &mut given[name];
            let item = if value.is_array() { &mut value[*place] } else { value };
            *item = template.fill(values, &shown)?.into();
        }
        Question::from_given(given)
    }
}
