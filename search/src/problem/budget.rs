//! Limits on what the placements of a tiling use together.

/// A budget's index in [`Problem::budgets`](super::Problem::budgets).
pub type BudgetId = u32;

/// A total that starts at 0, and the range in which it must end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budget {
    /// The least total.
    pub min: u32,
    /// The greatest total. If it is below `min` there is no tiling.
    pub max: u32,
    /// How uses make up the total.
    pub kind: BudgetKind,
}

/// How the uses of a budget make up its total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BudgetKind {
    /// Amounts add up, like the copies of a piece.
    Sum,
    /// An amount is a colour. Any number of placements may use the budget if their colours agree,
    /// and the total is that colour.
    Shared,
}

impl Budget {
    /// Amounts that add up to between `min` and `max`.
    pub const fn sum(min: u32, max: u32) -> Self {
        Self { min, max, kind: BudgetKind::Sum }
    }

    /// An optional item that placements may share if they give it the same one of `colours`.
    pub const fn shared(colours: u32) -> Self {
        Self { min: 0, max: colours, kind: BudgetKind::Shared }
    }

    /// Something that at least one placement must use. It takes one bit, where a sum would count.
    pub const NEED: Self = Self { min: 1, max: 1, kind: BudgetKind::Shared };

    /// The total after a further use, if that is allowed.
    #[inline]
    pub fn after(self, total: u32, amount: u32) -> Option<u32> {
        let total = match self.kind {
            BudgetKind::Sum => total.checked_add(amount)?,
            BudgetKind::Shared if total == 0 || total == amount => amount,
            BudgetKind::Shared => return None,
        };
        (total <= self.max).then_some(total)
    }
}

/// What one placement takes from one budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Use {
    /// Which budget.
    pub budget: BudgetId,
    /// From 1 to the budget's `max`.
    pub amount: u32,
}
