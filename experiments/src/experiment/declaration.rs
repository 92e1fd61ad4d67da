//! Reads an experiment's TOML so that every error can point at its line.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use tilecount_search::{Error, Result};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::sweep::Question;

/// The text of a declaration.
#[derive(Default)]
pub(super) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let parsed = DeTable::parse(&self.text).and_then(|mut document| {
            if let Some(DeValue::Array(tables)) =
                document.get_mut().get_mut("table").map(Spanned::get_mut)
            {
                tables.iter_mut().for_each(nest_under_kind);
            }
            T::deserialize(toml::de::Deserializer::from(document))
        });
        parsed.map_err(|mut why| {
            why.set_input(Some(&self.text));
            Error::input(format!("{}: {why}", self.name))
        })
    }

    /// `error`, saying that it arose from the text at `span`, unless it already says where.
    pub fn blame(&self, span: Range<usize>, error: Error) -> Error {
        let line = 1 + self.text[..span.start].matches('\n').count();
        match error {
            _ if error.to_string().starts_with(&format!("{}, line ", self.name)) => error,
            Error::Input(_) | Error::Declined(_) => {
                Error::input(format!("{}, line {line}: {error}", self.name))
            }
            _ => error,
        }
    }
}

/// Rewrites `{ name, kind = "k", … }` as `{ name, kind = { k = { … } } }`. Serde would buffer the
/// first form, and so lose the places of its values.
fn nest_under_kind(entry: &mut Spanned<DeValue>) {
    let span = entry.span();
    let DeValue::Table(table) = entry.get_mut() else { return };
    let Some((key, kind)) = table.remove_entry("kind") else { return };
    let tag =
        Spanned::new(kind.span(), kind.get_ref().as_str().unwrap_or_default().to_owned().into());
    let (name, rest) = (table.remove_entry("name"), std::mem::take(table));
    let nested = DeTable::from_iter([(tag, Spanned::new(span.clone(), DeValue::Table(rest)))]);
    table.extend(name.into_iter().chain([(key, Spanned::new(span, DeValue::Table(nested)))]));
}

/// A table with keys of its own, and beside them any options of a sweep.
pub(super) struct Declared<T> {
    pub own: T,
    /// As [`Question::from_given`] takes them.
    pub options: Map<String, Value>,
}

impl<T> Declared<T> {
    pub fn question(&self) -> Result<Question> {
        question(self.options.clone())
    }
}

pub(super) fn question(options: Map<String, Value>) -> Result<Question> {
    if !options.contains_key("board") {
        return Err(Error::input("missing field `board`"));
    }
    Question::from_given(options)
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Declared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Splitter(PhantomData))
    }
}

struct Splitter<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Splitter<T> {
    type Value = Declared<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        let mut options = Map::new();
        let own =
            T::deserialize(MapAccessDeserializer::new(OwnKeys { map, options: &mut options }))?;
        Ok(Declared { own, options })
    }
}

/// Passes a table's own keys on, and collects the options.
struct OwnKeys<'a, A> {
    map: A,
    options: &'a mut Map<String, Value>,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OwnKeys<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        own: K,
    ) -> Result<Option<K::Value>, A::Error> {
        let mut own = Some(own);
        loop {
            match self.map.next_key_seed(Key(&mut own))? {
                Some(Sorted::Option(name)) => {
                    let value = self.map.next_value_seed(OptionValue(&name))?;
                    self.options.insert(name, value);
                }
                Some(Sorted::Own(key)) => return Ok(Some(key)),
                None => return Ok(None),
            }
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

enum Sorted<K> {
    Option(String),
    Own(K),
}

/// Reads a key. An error that is raised here gets the key's place.
struct Key<'a, K>(&'a mut Option<K>);

impl<'de, K: DeserializeSeed<'de>> DeserializeSeed<'de> for Key<'_, K> {
    type Value = Sorted<K::Value>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let key = String::deserialize(deserializer)?;
        let flag = key.replace('_', "-");
        if Question::has_option(&flag) {
            return Ok(Sorted::Option(flag));
        }
        let own = self.0.take().expect("the first own key ends the search");
        let read = own.deserialize(StrDeserializer::<serde::de::value::Error>::new(&key));
        read.map(Sorted::Own)
            .map_err(|why| D::Error::custom(format!("{why}, or an option of sweep")))
    }
}

/// Reads the value of the option with this name, likewise.
struct OptionValue<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for OptionValue<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let check = |value: &Value| {
            Question::from_given([(self.0.into(), value.clone())].into_iter().collect())
        };
        let written = Value::deserialize(deserializer)?;
        // As on the command line, a number may stand for text, and one item for a list.
        let plain = match &written {
            Value::Number(number) => number.to_string().into(),
            Value::Bool(true) if self.0 == "fault-free" => "all".into(),
            other => other.clone(),
        };
        let Err(why) = check(&written) else { return Ok(written) };
        let mut readings = [plain.clone(), Value::Array(vec![plain])].into_iter();
        readings.find(|reading| check(reading).is_ok()).ok_or_else(|| D::Error::custom(why))
    }
}
