//! The three questions of `reach` behind one call: search, cover so many squares, or replay.

use std::fmt;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize, Serializer};
use tilecount_bitboard::{Cell, Region};
use tilecount_formats::draw::{self, Paint, Picture};
use tilecount_formats::read::{self, counted};
use tilecount_search::{Control, Error, Result};

use super::{Balance, Domino, Engine, Target, controls, has_controls, literal, run, search};
use crate::figure::Spelling;

/// Boards that lack two squares, tried as controls where there are too many to try all.
const SAMPLED_CONTROLS: usize = 1;

/// What is asked about runs of dominoes, and how it is searched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct ReachOptions {
    /// How to search the runs
    #[cfg_attr(feature = "clap", arg(long, default_value = "auto", ignore_case = true))]
    pub engine: ReachEngine,
    /// Search depth first, without remembering states
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_memo: bool,
    /// Also visit every state of every order of play, on boards of up to 25 squares
    #[cfg_attr(feature = "clap", arg(long))]
    pub literal: bool,
    /// Ask for a run that covers exactly this many of the board's cells
    #[cfg_attr(feature = "clap", arg(long, value_name = "K"))]
    pub cells: Option<usize>,
    /// Play the run in this file (- for standard input), and check where it ends
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub replay: Option<PathBuf>,
}

/// The search that is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReachEngine {
    /// Depth first if that ends soon, and otherwise by layers
    #[default]
    Auto,
    /// Depth first
    Dfs,
    /// A layer of states at a time
    Frontier,
}

/// What was found. What a question does not produce is null in JSON, and left out of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Answer {
    /// Whether there is such a run.
    pub reachable: bool,
    /// One that was found.
    pub run: Option<Vec<Domino>>,
    engine: Option<&'static str>,
    literal: bool,
    /// The number of states visited.
    #[serde(serialize_with = "in_decimal")]
    pub states: Option<BigUint>,
    /// The least and the greatest colour balance among them.
    pub balance: Option<[i64; 2]>,
    /// The colour balance of the target.
    pub target_balance: Option<i64>,
    /// The most dominoes that fit in the target.
    pub most_dominoes: Option<usize>,
    /// The control boards reached, the full one among them.
    pub controls: Option<usize>,
    /// What a person may like to know besides.
    #[serde(skip)]
    remark: Option<String>,
}

fn in_decimal<S: Serializer>(number: &Option<BigUint>, serializer: S) -> Result<S::Ok, S::Error> {
    number.as_ref().map(ToString::to_string).serialize(serializer)
}

/// Whether a run can end in exactly the cells of `region`, or what else `options` ask.
pub fn answer(region: &Region, options: &ReachOptions, control: &Control) -> Result<Answer> {
    let engine = options.checked_engine()?;
    let target = Target::new(region)?;
    match (&options.replay, options.cells.filter(|&cells| cells != region.area())) {
        (Some(path), cells) => replay(path, &target, cells),
        (None, Some(cells)) => cover(&target, cells, control),
        (None, None) => decide(&target, engine, options.literal, control),
    }
}

impl ReachOptions {
    fn checked_engine(&self) -> Result<Engine> {
        let names_a_search = self.engine != ReachEngine::Auto || self.no_memo || self.literal;
        if self.replay.is_some() && names_a_search {
            return Err(Error::input(
                "--replay cannot be used with --engine, --no-memo or --literal",
            ));
        }
        if self.literal && self.cells.is_some() {
            return Err(Error::input("--literal cannot be used with --cells"));
        }
        match (self.engine, self.no_memo) {
            (ReachEngine::Frontier, true) => Err(Error::input("--no-memo needs --engine dfs")),
            (_, true) => Ok(Engine::DfsWithoutMemo),
            (ReachEngine::Auto, _) => Ok(Engine::Auto),
            (ReachEngine::Dfs, _) => Ok(Engine::Dfs),
            (ReachEngine::Frontier, _) => Ok(Engine::Frontier),
        }
    }
}

fn decide(target: &Target, engine: Engine, is_literal: bool, control: &Control) -> Result<Answer> {
    let report = if is_literal { literal } else { search }(target, engine, control)?;
    let Balance { least, most } = report.balance;
    let most_dominoes = match &report.run {
        Some(run) => run.len(),
        None => target.longest_run(control)?.len(),
    };
    // Beside a sparser target, the controls would be far harder than the question.
    let size = target.region.size();
    let is_mutilated = size.volume() - target.region.area() == 2 && has_controls(size);
    let controls = (report.run.is_none() && is_mutilated)
        .then(|| controls(size, report.engine, SAMPLED_CONTROLS, control));
    Ok(Answer {
        reachable: report.run.is_some(),
        run: report.run,
        engine: Some(report.engine.name()),
        literal: is_literal,
        states: Some(report.states),
        balance: Some([least, most]),
        target_balance: Some(target.balance()),
        most_dominoes: Some(most_dominoes),
        controls: controls.transpose()?.map(|pairs| pairs + 1),
        remark: None,
    })
}

fn cover(target: &Target, cells: usize, control: &Control) -> Result<Answer> {
    let (longest, is_even) = (target.longest_run(control)?, cells.is_multiple_of(2));
    let run = longest.get(..cells / 2).filter(|_| is_even);
    if let Some(run) = run {
        target.confirm(run, Some(cells))?;
    }
    Ok(Answer {
        reachable: run.is_some(),
        run: run.map(Vec::from),
        most_dominoes: Some(longest.len()),
        remark: (!is_even).then(|| format!("each domino covers two squares, and {cells} is odd")),
        ..Answer::default()
    })
}

fn replay(path: &Path, target: &Target, cells: Option<usize>) -> Result<Answer> {
    let (name, text) = (read::file_name(path), read::read_text(path)?);
    let moves = read::run(&text, target.region.size()).map_err(|error| error.within(&name))?;
    let respelled = |words: &str| Spelling::of([&*text], &target.region).respell(words);
    let dominoes = moves.iter().map(|placed| placed.cells.map(|cell| (cell.row, cell.column)));
    let end = run(target.start(), dominoes).map_err(|error| {
        let line = moves[error.index].line.map(|line| format!("line {line}: "));
        let mut message = format!("{name}: {}{error}", line.unwrap_or_default());
        let cause = respelled(&error.cause.to_string());
        if !message.ends_with(&cause) {
            message += &format!("; as the file has it, {cause}");
        }
        Error::Check(message)
    })?;
    target.check_end(&end, cells).map_err(|error| Error::Check(respelled(&error.to_string())))?;
    let remark = format!("replayed {}", counted(moves.len(), "legal placement"));
    Ok(Answer { reachable: true, remark: Some(remark), ..Answer::default() })
}

impl Answer {
    /// The lines that its text leaves out.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.remark.clone().into_iter().chain(self.evidence().filter(|_| self.reachable))
    }

    /// The target with the run on it, or chequered if there is none, as the text of an SVG file.
    pub fn svg(&self, region: &Region, control: &Control) -> Result<String> {
        let _memory = Picture::reserve(region, 1, control)?;
        let mut picture = Picture::new(region);
        for cell in
            region.cells().filter(|&cell| !self.reachable && region.lattice().colour(cell) == 1)
        {
            picture.shade(cell, Paint::Dark);
        }
        for &[first, second] in self.run.iter().flatten() {
            let cells = [first, second].map(|(row, column)| Cell::flat(row, column));
            picture.tile(cells, Paint::Kind(usize::from(first.0 != second.0)), None);
        }
        picture.caption(self.verdict());
        draw::svg_within(&[picture], control)
    }

    fn verdict(&self) -> &'static str {
        if self.reachable { "reachable" } else { "unreachable" }
    }

    fn evidence(&self) -> impl Iterator<Item = String> {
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
                format!(
                    "controls reached: the full board, and {} without two squares of \
                     opposite colours",
                    counted(boards - 1, "board")
                )
            }),
        ];
        lines.into_iter().flatten()
    }
}

/// Below `reachable` stands the run alone, so that `--replay` reads the text as it is.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.verdict())?;
        if !self.reachable {
            return self.evidence().try_for_each(|line| write!(f, "\n{line}"));
        }
        self.run.iter().flatten().try_for_each(|[(a, b), (c, d)]| write!(f, "\n{a},{b} {c},{d}"))
    }
}
