//! One step of a plan: the moves that carry a state past one cell.

use serde::{Deserialize, Serialize};

/// Which way a step is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The layer in which `step` ends when it is taken this way.
    pub fn arrival(self, step: usize) -> usize {
        step + usize::from(self == Self::Forward)
    }
}

/// One bit of the state that a move needs, and what it leaves there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Change {
    pub var: u32,
    pub before: bool,
    pub after: bool,
}

impl Change {
    pub fn taken(self, direction: Direction) -> Self {
        match direction {
            Direction::Forward => self,
            Direction::Backward => Self { var: self.var, before: self.after, after: self.before },
        }
    }
}

/// Changes in the order of their variables.
pub(super) type Move = Vec<Change>;

/// The value of each variable of a layer.
pub(super) type State = Vec<bool>;

/// A layer numbers its own variables from 0, and a step numbers those of both its layers together.
/// Nothing names a cell, so equal rows of a board have equal steps and equal layers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Step {
    /// The number of variables.
    pub width: u32,
    /// Those that the layer before does not have, ascending. They start clear.
    pub born: Vec<u32>,
    /// Those that the layer after does not have, ascending. A move that would leave one of them set
    /// cannot be made.
    pub gone: Vec<u32>,
    /// Sorted. Equal moves belong to different placements, and each counts.
    pub moves: Vec<Move>,
}

impl Step {
    /// This step's numbers for the variables of the layer that it starts from, and ends in.
    pub fn variables(&self, direction: Direction) -> [Vec<u32>; 2] {
        let without = |absent: &[u32]| {
            let mut present = Vec::with_capacity(self.width as usize);
            let mut next = 0;
            for var in absent.iter().copied().chain([self.width]) {
                present.extend(next..var);
                next = var + 1;
            }
            present
        };
        match direction {
            Direction::Forward => [without(&self.born), without(&self.gone)],
            Direction::Backward => [without(&self.gone), without(&self.born)],
        }
    }

    /// Turns a value for each variable of the layer before into one for each of this step.
    pub fn add_born<T: Copy>(
        &self,
        values: &mut Vec<T>,
        born: impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone,
    ) {
        insert_at(values, &self.born, born);
    }

    /// Turns a value for each variable of this step into one for each of the layer after.
    pub fn remove_gone<T>(&self, values: &mut Vec<T>) {
        self.gone.iter().rev().for_each(|&var| _ = values.remove(var as usize));
    }

    /// The moves, each also asking that the variables born here start clear. Going backward, that
    /// does not go without saying.
    pub fn moves_from_clear_births(&self) -> Vec<Move> {
        let asking = |changes: &Move| {
            let mut all = changes.clone();
            for &var in &self.born {
                match all.binary_search_by_key(&var, |change| change.var) {
                    Ok(at) if all[at].before => return None,
                    Ok(_) => {}
                    Err(at) => all.insert(at, Change { var, before: false, after: false }),
                }
            }
            Some(all)
        };
        self.moves.iter().filter_map(asking).collect()
    }

    /// The step that undoes it.
    pub fn reversed(&self) -> Self {
        let undone = |changes: &Move| {
            changes.iter().map(|change| change.taken(Direction::Backward)).collect()
        };
        let mut moves: Vec<Move> = self.moves.iter().map(undone).collect();
        moves.sort_unstable();
        Self { width: self.width, born: self.gone.clone(), gone: self.born.clone(), moves }
    }

    /// Whether some move says nothing of a variable that is gone.
    pub fn leaves_gone_unsaid(&self) -> bool {
        let says = |changes: &Move, var| changes.iter().any(|one| one.var == var && !one.after);
        !self.gone.iter().all(|&var| self.moves.iter().all(|changes| says(changes, var)))
    }

    /// The number of leading variables that the step leaves as they are, numbers and all.
    pub fn untouched(&self) -> u32 {
        let changed = self.moves.iter().filter_map(|changes| Some(changes.first()?.var));
        changed
            .chain(self.born.first().copied())
            .chain(self.gone.first().copied())
            .fold(self.width, u32::min)
    }

    /// The index of each move that `state` allows, and the state that it leads to.
    pub fn successors(&self, state: &[bool], direction: Direction) -> Vec<(usize, State)> {
        let [from, to] = self.variables(direction);
        let mut wide = vec![false; self.width as usize];
        from.iter().zip(state).for_each(|(&var, &bit)| wide[var as usize] = bit);
        let outcome = |(index, changes): (usize, &Move)| {
            let changes = changes.iter().map(|change| change.taken(direction));
            if changes.clone().any(|change| wide[change.var as usize] != change.before) {
                return None;
            }
            let mut next = wide.clone();
            changes.for_each(|change| next[change.var as usize] = change.after);
            let kept = to.iter().map(|&var| std::mem::take(&mut next[var as usize])).collect();
            (!next.contains(&true)).then_some((index, kept))
        };
        self.moves.iter().enumerate().filter_map(outcome).collect()
    }
}

/// Inserts `new` so that they come to stand at `places`, which ascend. No value moves twice.
pub(super) fn insert_at<T: Copy>(
    values: &mut Vec<T>,
    places: &[u32],
    new: impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone,
) {
    let mut end = values.len();
    values.extend(new.clone());
    for (earlier, (&place, value)) in places.iter().zip(new).enumerate().rev() {
        let (place, start) = (place as usize, place as usize - earlier);
        values.copy_within(start..end, place + 1);
        (values[place], end) = (value, start);
    }
}
