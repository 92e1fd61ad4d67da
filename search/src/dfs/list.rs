//! Visits the tilings one by one.

use std::ops::ControlFlow;

use super::bits::Bits;
use super::memo::{self, Batch, Memo};
use super::number::Number;
use super::repair::Repair;
use super::space::{Scratch, Space};
use super::state::State;
use super::strategy::SMALL_BOARD;
use super::width::Job;
use crate::problem::PlacementId;
use crate::{Control, Result};

/// The most memory for dead ends, which are all that a listing can remember.
const MEMO_BYTES: u64 = 64 << 20;

/// A dead end that took fewer steps than this is not worth remembering.
const WORTH_KEEPING: u64 = 8;

/// Until it finds a tiling, the search takes turns of this many steps with a [`Repair`].
const TURN: u64 = 4096;

pub(super) type Visit<'a> = dyn FnMut(&[PlacementId]) -> ControlFlow<()> + 'a;

pub(super) struct List<'a, 'b>(pub &'a mut Visit<'b>);

struct Frame<C, U> {
    state: State<C, U>,
    /// Where its children start on the stack of children.
    base: usize,
    /// The step at which it was entered.
    since: u64,
}

impl Job for List<'_, '_> {
    type Output = ();

    fn run<C: Bits, U: Bits>(self, space: &Space<C, U>, control: &Control) -> Result<()> {
        let dead = Memo::new(MEMO_BYTES.min(control.available() / 2), control)?;
        let (mut scratch, mut batch) = (Scratch::default(), Batch::default());
        let root = space.root(&[], &mut scratch.cuts);
        scratch.children.extend(root.clone());
        let (mut repair, mut guide) = (None, None);
        let patience = (4 * space.layout.len() as u64).max(TURN);
        let mut frames: Vec<Frame<C, U>> = Vec::new();
        // The placements that led to each frame. The root's is a dummy.
        let mut path = Vec::new();
        let mut last_tiling = 0;
        for step in 1u64.. {
            if step % 1024 == 0 {
                control.check()?;
            }
            // Until a tiling is shown, starting again repeats none.
            if last_tiling == 0 && guide.is_none() && step > patience && step % TURN == 0 {
                let repair = match &mut repair {
                    Some(repair) => repair,
                    none => none.insert(Repair::new(space.layout, control)?),
                };
                guide = repair
                    .run(TURN as usize * if space.layout.len() > SMALL_BOARD { 8 } else { 1 });
                if guide.is_some() {
                    frames.clear();
                    path.clear();
                    scratch.children.clear();
                    scratch.children.extend(root.clone());
                }
            }
            if let Some(frame) = frames.pop_if(|frame| frame.base == scratch.children.len()) {
                path.pop();
                if last_tiling < frame.since && step - frame.since >= WORTH_KEEPING {
                    dead.insert(
                        frame.state,
                        &Number::ZERO,
                        memo::worth(frames.len(), step - frame.since),
                        &mut batch,
                    );
                }
                continue;
            }
            let Some(state) = scratch.children.pop() else { break };
            path.push(state.note);
            let base = scratch.children.len();
            if space.is_complete(&state) {
                last_tiling = step;
                if self.0(&path[1..]).is_break() {
                    break;
                }
            } else if dead.get(&state).is_none() {
                space.expand(&state, frames.len(), &mut scratch);
                // The tiles that end soonest leave the smoothest edge, so they are tried first.
                let children = &mut scratch.children[base..];
                children.reverse();
                let guide: Option<&Vec<bool>> = guide.as_ref().filter(|_| last_tiling == 0);
                let guided = guide
                    .and_then(|guide| children.iter().position(|child| guide[child.note as usize]));
                guided.into_iter().for_each(|index| children[index..].rotate_left(1));
            }
            frames.push(Frame { state, base, since: step });
        }
        Ok(())
    }
}
