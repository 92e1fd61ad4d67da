//! What ties stored rows to one sweep: the options that decide its counts.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Every record has these, in this order. Others follow by name, and only where they were given, so
/// that an option added later leaves the checksums of stored records as they are.
const ALWAYS: [&str; 9] =
    ["board", "remove", "tiles", "orient", "tatami", "distinct", "mod", "by", "holes"];

/// Options by their flags' names, as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Map<String, Value>")]
pub struct Identity(Map<String, Value>);

impl From<Map<String, Value>> for Identity {
    fn from(mut options: Map<String, Value>) -> Self {
        let always = ALWAYS.map(|name| (name.to_owned(), options.remove(name).unwrap_or_default()));
        options.sort_keys();
        // A list of one is stored as its item, so an option may become repeatable.
        let plain = |(name, value)| match value {
            Value::Array(mut list) if list.len() <= 1 => (name, list.pop().unwrap_or_default()),
            value => (name, value),
        };
        Self(always.into_iter().chain(options).map(plain).collect())
    }
}

impl Identity {
    /// Whether this option was given.
    pub fn has(&self, name: &str) -> bool {
        !matches!(self.0.get(name), None | Some(Value::Null | Value::Bool(false)))
    }

    /// Each value that this option was given.
    pub fn values(&self, name: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match self.0.get(name) {
            None | Some(Value::Null | Value::Bool(_)) => Vec::new(),
            Some(Value::Array(list)) => list.iter().map(text).collect(),
            Some(value) => vec![text(value)],
        }
    }

    /// Those values as one text.
    pub fn text(&self, name: &str) -> String {
        self.values(name).join(" ")
    }

    /// The names of the options that were given.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(|name| self.has(name))
    }

    /// The question in a few words, much as it was typed.
    pub fn title(&self) -> String {
        let phrase = |name: &str| {
            let text = self.text(name);
            Some(match name {
                "board" if self.has("tiles") => format!("{text} by {}", self.text("tiles")),
                "tiles" => return None,
                "orient" if text == "free" => return None,
                "board" | "orient" => text,
                "remove" => format!("without {text}"),
                "holes" => format!("holes: {text}"),
                "by" => format!("by copies of {text}"),
                _ => format!("{name} {text}").trim_end().to_owned(),
            })
        };
        self.names().filter_map(phrase).collect::<Vec<_>>().join(", ")
    }
}

/// A checksum of words. Stored files hold these, so their spelling must never change.
pub(super) fn checksum(words: impl IntoIterator<Item = impl AsRef<str>>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for word in words {
        hasher.update(word.as_ref().as_bytes());
        hasher.update(b"\n");
    }
    hasher.finalize()
}
