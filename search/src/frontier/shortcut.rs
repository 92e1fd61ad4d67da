//! The ways in which an index can differ from the plain one of its order.

use serde::{Deserialize, Serialize};

use super::Index;
use super::half::Side;
use crate::order::Order;
use crate::{Control, Problem, Result};

/// It serves only to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Shortcut {
    /// Its states are the tails of open tiles.
    OpenTiles,
    /// It has half a pass as well, which is joined on [`Side::First`].
    HalfTurnFirst,
    /// The same on [`Side::Last`].
    HalfTurnLast,
}

impl Index {
    pub(crate) fn shortcut(&self) -> Option<Shortcut> {
        match self.half.as_ref().and_then(|half| half.turn.as_ref()).map(|turn| turn.side) {
            Some(Side::First) => Some(Shortcut::HalfTurnFirst),
            Some(Side::Last) => Some(Shortcut::HalfTurnLast),
            None => self.plan.is_open.then_some(Shortcut::OpenTiles),
        }
    }

    /// The index that has this shortcut, whatever would be chosen. `None` if there is none.
    pub(crate) fn with_shortcut(
        problem: &Problem,
        order: Order,
        shortcut: Option<Shortcut>,
        control: &Control,
    ) -> Result<Option<Self>> {
        let side = match shortcut {
            None => return Self::new(problem, order, control).map(Some),
            Some(Shortcut::OpenTiles) => return Self::open(problem, order, u64::MAX, control),
            Some(Shortcut::HalfTurnFirst) => Side::First,
            Some(Shortcut::HalfTurnLast) => Side::Last,
        };
        let mut index = Self::new(problem, order, control)?;
        index.half = index.half(problem, side, None, control)?.map(Box::new);
        Ok(index.half.is_some().then_some(index))
    }
}
