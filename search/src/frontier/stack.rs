//! Room on the stack for a walk down a diagram.
//!
//! Such walks recurse once for each variable of a layer, and the input decides how many there are.
//! Making room once, before a walk, costs its inner loops nothing.

/// What one variable may take, with a margin: unoptimised code takes up to about half of this.
/// Pages that are never touched cost nothing.
const MOST_BYTES_A_VARIABLE: usize = 2048;

/// About what one takes in optimised code. A plan reserves this.
pub(super) const BYTES_A_VARIABLE: usize = 512;

/// For the calls around a walk.
const BASE_BYTES: usize = 1 << 17;

/// Runs `walk` here if the stack has room for this many variables, and otherwise on a new stack.
pub(super) fn with_room<R>(variables: usize, walk: impl FnOnce() -> R) -> R {
    let needed = BASE_BYTES + MOST_BYTES_A_VARIABLE * variables;
    // The surplus lets a walk that asks again at each level go on for a while.
    stacker::maybe_grow(needed, needed + 8 * BASE_BYTES, walk)
}
