//! Keywords into the library's option structs, by the names that serde gives their fields.

use std::collections::BTreeMap;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// A keyword's value, which `_values.py` has spelled as the command line would.
#[derive(FromPyObject)]
enum Spelled {
    Switch(bool),
    Words(Vec<String>),
}

/// The keywords of a call that have not yet been taken.
#[derive(FromPyObject)]
pub struct Keywords(BTreeMap<String, Spelled>);

/// The keyword for a flag.
pub fn keyword(flag: &str) -> String {
    if flag == "from" { "from_".into() } else { flag.replace('-', "_") }
}

impl Keywords {
    /// The options of type `T`, with a default for each that has no keyword.
    pub fn take<T: Default + Serialize + DeserializeOwned>(&mut self) -> PyResult<T> {
        let Ok(Value::Object(mut fields)) = serde_json::to_value(T::default()) else {
            unreachable!("options are structs")
        };
        let read = |fields: &Map<String, Value>| T::deserialize(Value::Object(fields.clone()));
        for (name, spelled) in std::mem::take(&mut self.0) {
            let flag = name.trim_end_matches('_').replace('_', "-");
            let attempt = |value| {
                let mut changed = fields.clone();
                changed.insert(flag.clone(), value);
                read(&changed).map(|_| changed).map_err(|why| why.to_string())
            };
            // No field takes this value, so only a name that is not a field's gets past with it.
            if attempt(json!([[{}]])).err().is_none_or(|why| why.starts_with("unknown field")) {
                self.0.insert(name, spelled);
                continue;
            }
            let is_switch = attempt(true.into()).is_ok();
            let attempts = spelled.readings().into_iter().map(attempt);
            fields = match (
                attempts.reduce(|first, next| first.or_else(|why| next.or(Err(why)))),
                spelled,
            ) {
                (Some(Ok(changed)), _) => changed,
                _ if is_switch => {
                    return Err(PyTypeError::new_err(format!("{name} takes True or False")));
                }
                (Some(Err(why)), Spelled::Words(words)) if words.len() == 1 => {
                    return Err(PyValueError::new_err(format!("{name}: {why}")));
                }
                (_, Spelled::Words(_)) => {
                    return Err(PyTypeError::new_err(format!("{name} cannot take this list")));
                }
                _ => {
                    return Err(PyTypeError::new_err(format!(
                        "{name} takes a value, not True or False"
                    )));
                }
            };
        }
        read(&fields).map_err(|why| PyValueError::new_err(why.to_string()))
    }

    /// The same, and no keyword may be left.
    pub fn finish<T: Default + Serialize + DeserializeOwned>(mut self) -> PyResult<T> {
        let options = self.take()?;
        self.none_left().map(|()| options)
    }

    /// Fails if a keyword has not been taken.
    pub fn none_left(self) -> PyResult<()> {
        match self.0.into_keys().next() {
            Some(name) => {
                Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")))
            }
            None => Ok(()),
        }
    }
}

impl Spelled {
    /// What it could be in a field, whose type only serde knows: text, a number or a list of either.
    fn readings(&self) -> Vec<Value> {
        let words = match self {
            Self::Switch(is_on) => return vec![Value::Bool(*is_on)],
            Self::Words(words) => words,
        };
        let texts: Vec<Value> = words.iter().map(|word| word.as_str().into()).collect();
        let numbers = words.iter().map(|word| word.parse().ok().map(Value::Number)).collect();
        let lists: Vec<Vec<Value>> = [numbers, Some(texts)].into_iter().flatten().collect();
        let singles = lists.iter().filter(|list| list.len() == 1).map(|list| list[0].clone());
        singles.chain(lists.iter().cloned().map(Value::Array)).collect()
    }
}
