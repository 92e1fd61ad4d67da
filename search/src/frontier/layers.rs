//! The layers of a scan, with one copy of each, so that a strip's index does not grow with it.

use foldhash::HashMap;

use super::interner::{Id, Interner};
use super::layer::Layer;
use crate::{Control, Reservation, Result};

/// Distinct layers, and the one at each point of the scan so far.
pub(super) struct Layers {
    pub distinct: Interner<Layer>,
    pub ids: Vec<Id>,
    /// From a kind of step and the layers that it was given, to the layer that it made.
    made: HashMap<[Id; 3], Id>,
    memory: Reservation,
}

impl Layers {
    pub fn new(control: &Control) -> Result<Self> {
        let memory = control.reserve(0)?;
        Ok(Self {
            distinct: Interner::default(),
            ids: Vec::new(),
            made: HashMap::default(),
            memory,
        })
    }

    pub fn keep(&mut self, layer: Layer) -> Result<Id> {
        let bytes = layer.bytes();
        let (id, is_new) = self.distinct.intern(layer);
        self.memory.grow(if is_new { bytes } else { 0 })?;
        Ok(id)
    }

    /// Appends what `make` makes of the last layer, unless an equal row has made it before.
    pub fn extend(
        &mut self,
        from: [Id; 2],
        make: impl FnOnce(&Layer) -> Result<Layer>,
    ) -> Result<()> {
        let last = self.ids[self.ids.len() - 1];
        let key = [from[0], from[1], last];
        let id = match self.made.get(&key) {
            Some(&id) => id,
            None => self.keep(make(&self.distinct[last])?)?,
        };
        let is_new = self.made.insert(key, id).is_none();
        // Both may have room for as many again, and a finished index has a size for each layer.
        self.memory.grow(16 + if is_new { 40 } else { 0 })?;
        self.ids.push(id);
        Ok(())
    }
}
