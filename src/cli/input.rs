//! The arguments that name a board and its tiles.

use clap::Args;

use super::{Context, Outcome};
use crate::{Board, BoardOptions, Puzzle, Statement};

/// A board, tiles and rules.
#[derive(Args)]
pub struct ProblemArgs {
    #[command(flatten)]
    pub statement: Statement,
}

impl ProblemArgs {
    /// The puzzle, after saying on standard error what was understood.
    pub fn puzzle(&self, context: &Context) -> Outcome<Puzzle> {
        Ok(Puzzle::read(&self.statement, &context.limits)?)
    }
}

/// A board, for a command that takes no tiles.
#[derive(Args)]
pub struct BoardArgs {
    /// 6x10, 4x4x8, mutilated:8, aztec:5, torus:6x6, another name, a file, or - for standard input
    #[arg(value_name = "BOARD")]
    pub spec: String,
    #[command(flatten, next_help_heading = "The board")]
    options: BoardOptions,
}

impl BoardArgs {
    /// The board, after saying on standard error what was understood.
    pub fn board(&self, context: &Context) -> Outcome<Board> {
        let mut statement = Statement::default();
        statement.board.clone_from(&self.spec);
        statement.reading.clone_from(&self.options);
        Ok(Board::open(&statement, &context.limits)?.shaped(&self.options, &context.limits)?)
    }
}
