//! Visits the tilings one by one.

use std::ops::ControlFlow;

use super::bits::Bits;
use super::memo::{Batch, Memo};
use super::number::Number;
use super::space::{Scratch, Space};
use super::state::State;
use super::width::Job;
use crate::problem::PlacementId;
use crate::{Control, Result};

/// The most memory for dead ends, which are all that a listing can remember.
const MEMO_BYTES: u64 = 64 << 20;

/// A dead end that took fewer steps than this is not worth remembering.
const WORTH_KEEPING: u64 = 8;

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
        scratch.children.extend(root);
        let mut frames: Vec<Frame<C, U>> = Vec::new();
        // The placements that led to each frame. The root's is a dummy.
        let mut path = Vec::new();
        let mut last_tiling = 0;
        for step in 1u64.. {
            if step % 1024 == 0 {
                control.check()?;
            }
            if let Some(frame) = frames.pop_if(|frame| frame.base == scratch.children.len()) {
                path.pop();
                if last_tiling < frame.since && step - frame.since >= WORTH_KEEPING {
                    dead.insert(frame.state, &Number::ZERO, step - frame.since, &mut batch);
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
            } else if !dead.add_to(&state, &mut Number::ZERO.clone()) {
                space.expand(&state, frames.len(), &mut scratch);
                // The tiles that end soonest leave the smoothest edge, so they are tried first.
                scratch.children[base..].reverse();
            }
            frames.push(Frame { state, base, since: step });
        }
        Ok(())
    }
}
