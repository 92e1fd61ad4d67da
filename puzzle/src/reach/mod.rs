//! Whether a run of dominoes on a rectangle can end in exactly a given set of squares.
//!
//! A confirmation that pruned by colour would assume what it claims, so no search here acts on
//! colour. Each one observes the colour balance of the states that it visits.

mod answer;
mod canonical;
mod controls;
mod literal;
mod model;
mod target;

use num_bigint::BigUint;

pub use answer::{Answer, ReachEngine, ReachOptions, answer};
pub use controls::{controls, has_controls};
pub use literal::{MAX_LITERAL_SQUARES, literal};
pub use model::{BoardTooLarge, Domino, RunError, Square, State, StepError, run, step};
pub use target::Target;
use tilecount_search::order::Order;
use tilecount_search::{Control, Result};

/// How the runs in canonical order are searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// `Dfs` if that ends soon, and otherwise `Frontier`.
    #[default]
    Auto,
    /// Depth first, visiting each state once.
    Dfs,
    /// Depth first, visiting a state once for each run that leads to it.
    DfsWithoutMemo,
    /// A layer of states at a time, held as a decision diagram.
    Frontier,
}

impl Engine {
    /// What `--engine` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dfs | Self::DfsWithoutMemo => "dfs",
            Self::Frontier => "frontier",
        }
    }
}

/// The range of the colour balance: covered squares of the top-left corner's colour, less the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Balance {
    /// The least in any state visited.
    pub least: i64,
    /// The greatest.
    pub most: i64,
}

impl Balance {
    fn of(balance: i64) -> Self {
        Self { least: balance, most: balance }
    }

    fn observe(&mut self, balance: i64) {
        *self = Self { least: self.least.min(balance), most: self.most.max(balance) };
    }
}

/// What a search saw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// A run that ends in the target, and has been played on the model. With none, there is none.
    pub run: Option<Vec<Domino>>,
    /// The states visited.
    pub states: BigUint,
    /// The balance on those states.
    pub balance: Balance,
    /// The engine that gave the answer: never `Auto`.
    pub engine: Engine,
}

impl Report {
    fn confirmed(self, target: &Target) -> Result<Self> {
        self.run.iter().try_for_each(|run| target.confirm(run, None))?;
        Ok(self)
    }
}

/// Finds a run that ends in `target`, or exhausts the runs that could.
pub fn search(target: &Target, engine: Engine, control: &Control) -> Result<Report> {
    /// The states that `Auto` spends depth first, beyond one for each square. They take a few
    /// milliseconds, and exhaust the mutilated chessboard many times over.
    const DFS_STATES: u64 = 1 << 16;
    /// The order, the sorted moves, the path and the run: about 20, 60, 10 and 10.
    const BYTES_PER_SQUARE: u64 = 100;
    let _memory = control.reserve(BYTES_PER_SQUARE * target.region.area() as u64)?;
    let puzzle = target.puzzle(control)?;
    let order = Order::cheapest(&puzzle, control)?;
    let as_run = |tiling: Option<Vec<_>>| tiling.map(|tiling| target::dominoes(&puzzle, &tiling));
    if engine != Engine::Frontier {
        let settings = canonical::Settings {
            use_memo: engine != Engine::DfsWithoutMemo,
            most_states: if engine == Engine::Auto {
                DFS_STATES + puzzle.cell_count() as u64
            } else {
                u64::MAX
            },
            is_light: target::is_light,
        };
        if let Some(found) = canonical::search(&puzzle, &order, &settings, control)? {
            let engine = if settings.use_memo { Engine::Dfs } else { engine };
            let (run, states) = (as_run(found.tiling), found.states.into());
            return Report { run, states, balance: found.balance, engine }.confirmed(target);
        }
    }
    let weight = |&cell| if target::is_light(cell) { 1 } else { -1 };
    let weights: Vec<i32> = puzzle.cells().iter().map(weight).collect();
    let found = tilecount_search::frontier::explore(&puzzle, &order, &weights, control)?;
    let balance = Balance { least: found.balance.0, most: found.balance.1 };
    Report { run: as_run(found.tiling), states: found.states, balance, engine: Engine::Frontier }
        .confirmed(target)
}
