//! `tilecount reach`: whether a run of dominoes ends in exactly a board's cells.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Serialize;
use tilecount_bitboard::Region;
use tilecount_formats::read;
use tilecount_puzzle::reach::{self, Balance, Domino, Engine, Target};
use tilecount_search::Error;

use crate::cli::input::{BoardArgs, counted};
use crate::cli::{Context, Failure, Format, Outcome};

/// Find a run of dominoes that ends in exactly a board's cells, or show that none does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,
    /// How to search the runs
    #[arg(long, default_value = "auto", ignore_case = true)]
    engine: EngineArg,
    /// Search depth first, without remembering states
    #[arg(long)]
    no_memo: bool,
    /// Also visit every state of every order of play, on boards of up to 25 squares
    #[arg(long, conflicts_with = "cells")]
    literal: bool,
    /// Ask for a run that covers exactly K of the board's cells
    #[arg(long, value_name = "K")]
    cells: Option<usize>,
    /// Play the run in FILE (- for standard input), and check where it ends
    #[arg(long, value_name = "FILE", conflicts_with_all = ["engine", "no_memo", "literal"])]
    replay: Option<PathBuf>,
    /// The form of the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

const EXAMPLES: &str = "\
Examples:
  tilecount reach mutilated:8
  tilecount reach mutilated:4 --literal
  tilecount reach 8x8 --cells 10
  tilecount reach 8x8 --remove 'a1 h1' > run.txt
  tilecount reach 8x8 --remove 'a1 h1' --replay run.txt";

/// Boards that lack two squares, tried as controls where there are too many to try all.
const SAMPLED_CONTROLS: usize = 1;

#[derive(Clone, Copy, ValueEnum)]
enum EngineArg {
    Auto,
    Dfs,
    Frontier,
}

/// What a question does not produce is null in JSON, and left out of the text.
#[derive(Default, Serialize)]
struct Answer {
    reachable: bool,
    run: Option<Vec<Domino>>,
    engine: Option<&'static str>,
    literal: bool,
    states: Option<String>,
    /// The least and the greatest.
    balance: Option<[i64; 2]>,
    target_balance: Option<i64>,
    most_dominoes: Option<usize>,
    /// Boards reached, the full one among them.
    controls: Option<usize>,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        if self.board.spec == "-" && self.replay.as_deref() == Some(Path::new("-")) {
            return Err(Failure::input("standard input can hold the board or the run, not both"));
        }
        let engine = self.engine()?;
        let region = self.board.read(context)?;
        let target = Target::new(&region)?;
        let answer = match (&self.replay, self.cells.filter(|&cells| cells != region.area())) {
            (Some(path), cells) => replay(path, &region, &target, cells, context)?,
            (None, Some(cells)) => cover(&target, cells, context)?,
            (None, None) => self.search(&region, &target, engine, context)?,
        };
        match self.format {
            Format::Json => context.print_json(&answer),
            Format::Text => answer.print(context),
        }
    }

    fn engine(&self) -> Outcome<Engine> {
        Ok(match (self.engine, self.no_memo) {
            (EngineArg::Frontier, true) => {
                return Err(Failure::input("--no-memo needs --engine dfs"));
            }
            (_, true) => Engine::DfsWithoutMemo,
            (EngineArg::Auto, _) => Engine::Auto,
            (EngineArg::Dfs, _) => Engine::Dfs,
            (EngineArg::Frontier, _) => Engine::Frontier,
        })
    }

    fn search(
        &self,
        region: &Region,
        target: &Target,
        engine: Engine,
        context: &Context,
    ) -> Outcome<Answer> {
        let control = &context.control;
        let search = if self.literal { reach::literal } else { reach::search };
        let report = search(target, engine, control)?;
        let Balance { least, most } = report.balance;
        let most_dominoes = match &report.run {
            Some(run) => run.len(),
            None => target.longest_run(control)?.len(),
        };
        // Beside a sparser target, the controls would be far harder than the question.
        let size = region.size();
        let is_mutilated = size.volume() - region.area() == 2 && reach::has_controls(size);
        let controls = (report.run.is_none() && is_mutilated)
            .then(|| reach::controls(size, report.engine, SAMPLED_CONTROLS, control));
        Ok(Answer {
            reachable: report.run.is_some(),
            run: report.run,
            engine: Some(report.engine.name()),
            literal: self.literal,
            states: Some(report.states.to_string()),
            balance: Some([least, most]),
            target_balance: Some(target.balance()),
            most_dominoes: Some(most_dominoes),
            controls: controls.transpose()?.map(|pairs| pairs + 1),
        })
    }
}

fn cover(target: &Target, cells: usize, context: &Context) -> Outcome<Answer> {
    let longest = target.longest_run(&context.control)?;
    let run = longest.get(..cells / 2).filter(|_| cells.is_multiple_of(2));
    run.iter().try_for_each(|run| target.confirm(run, Some(cells)))?;
    if !cells.is_multiple_of(2) {
        context.note(format_args!("each domino covers two squares, and {cells} is odd"));
    }
    Ok(Answer {
        reachable: run.is_some(),
        run: run.map(Vec::from),
        most_dominoes: Some(longest.len()),
        ..Answer::default()
    })
}

fn replay(
    path: &Path,
    region: &Region,
    target: &Target,
    cells: Option<usize>,
    context: &Context,
) -> Outcome<Answer> {
    let name = read::file_name(path);
    let moves = read::run(&read::read_text(path)?, region.size()).map_err(|e| e.within(&name))?;
    let dominoes = moves.iter().map(|placed| placed.cells.map(|cell| (cell.row, cell.column)));
    let end = reach::run(target.start(), dominoes).map_err(|error| {
        let line = moves[error.index].line.map(|line| format!("line {line}: "));
        Error::Check(format!("{name}: {}{error}", line.unwrap_or_default()))
    })?;
    target.check_end(&end, cells)?;
    context.note(format_args!("replayed {}", counted(moves.len(), "legal placement")));
    Ok(Answer { reachable: true, ..Answer::default() })
}

impl Answer {
    /// Below `reachable` stands the run alone, so that `--replay` reads the output as it is.
    fn print(&self, context: &Context) -> Outcome {
        let evidence = self.evidence();
        if !self.reachable {
            return context.print(format_args!("unreachable\n{}", evidence.join("\n")));
        }
        evidence.iter().for_each(|line| context.note(line));
        let mut out = context.output();
        writeln!(out, "reachable")?;
        for [(a, b), (c, d)] in self.run.iter().flatten() {
            writeln!(out, "{a},{b} {c},{d}")?;
        }
        Ok(out.flush()?)
    }

    fn evidence(&self) -> Vec<String> {
        let literal = if self.literal { "literal, and it agrees with " } else { "" };
        let lines = [
            self.engine.map(|engine| format!("engine: {literal}{engine}")),
            self.states.as_ref().map(|states| format!("states visited: {states}")),
            self.most_dominoes.map(|most| format!("most dominoes that fit: {most}")),
            self.balance.map(|[least, most]| {
                let range = if least == most { "always ".into() } else { format!("{least} to ") };
                format!("colour balance observed: {range}{most}")
            }),
            self.target_balance.map(|balance| format!("colour balance of the target: {balance}")),
            self.controls.map(|boards| {
                let pairs = counted(boards - 1, "board");
                format!("controls reached: the full board, and {pairs} without two squares of opposite colours")
            }),
        ];
        lines.into_iter().flatten().collect()
    }
}
