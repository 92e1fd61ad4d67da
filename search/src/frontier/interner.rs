//! Keeps one copy of each value, so that equal values have equal numbers.

use std::hash::Hash;
use std::ops::Index;
use std::sync::Arc;

use foldhash::HashMap;

pub(super) type Id = u32;

pub(super) struct Interner<T> {
    values: Vec<Arc<T>>,
    ids: HashMap<Arc<T>, Id>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: Vec::new(), ids: HashMap::default() }
    }
}

impl<T: Eq + Hash> Interner<T> {
    /// The value's number, and whether it is new.
    pub fn intern(&mut self, value: T) -> (Id, bool) {
        let (value, next) = (Arc::new(value), self.values.len() as Id);
        let id = *self.ids.entry(value.clone()).or_insert(next);
        if id == next {
            self.values.push(value);
        }
        (id, id == next)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.values.iter().map(Arc::as_ref)
    }
}

impl<T> Index<Id> for Interner<T> {
    type Output = Arc<T>;

    fn index(&self, id: Id) -> &Arc<T> {
        &self.values[id as usize]
    }
}
