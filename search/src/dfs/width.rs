//! Picks the narrowest state that a layout fits in.

use tilecount_bitboard::bits::{Bitboard, Bits, Wide};

use super::Subtree;
use super::layout::Layout;
use super::space::Space;
use super::strategy::Strategy;
use crate::{Control, Problem, Result};

/// Work that can be done at any width of state.
pub(super) trait Job: Sized {
    type Output;

    /// `C` holds a state's cells, and `U` its budgets.
    fn run<C: Bits, U: Bits>(
        self,
        layout: &Layout,
        space: Space<C, U>,
        control: &Control,
    ) -> Result<Self::Output>;

    /// Runs in a space that has room for `roots`.
    fn run_on(
        self,
        problem: &Problem,
        roots: &[Subtree],
        strategy: &Strategy,
        control: &Control,
    ) -> Result<Self::Output> {
        let layout = strategy.layout(problem, roots, control)?;
        let run = match (layout.span.div_ceil(64), layout.budget_words) {
            (..=1, 0) => run_as::<Self, Bitboard<1>, Bitboard<0>>,
            (..=1, 1) => run_as::<Self, Bitboard<1>, Bitboard<1>>,
            (..=2, ..=1) => run_as::<Self, Bitboard<2>, Bitboard<1>>,
            (..=4, ..=2) => run_as::<Self, Bitboard<4>, Bitboard<2>>,
            _ => run_as::<Self, Wide, Wide>,
        };
        run(self, &layout, strategy, control)
    }

    /// The same at the one width that fits any layout, for work that is not worth compiling for each.
    fn run_wide(
        self,
        problem: &Problem,
        roots: &[Subtree],
        strategy: &Strategy,
        control: &Control,
    ) -> Result<Self::Output> {
        run_as::<Self, Wide, Wide>(
            self,
            &strategy.layout(problem, roots, control)?,
            strategy,
            control,
        )
    }
}

fn run_as<J: Job, C: Bits, U: Bits>(
    job: J,
    layout: &Layout,
    strategy: &Strategy,
    control: &Control,
) -> Result<J::Output> {
    job.run(layout, Space::<C, U>::new(layout, strategy, control)?, control)
}
