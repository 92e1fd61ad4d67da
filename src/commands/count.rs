//! `tilecount count`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::HumanDuration;
use num_bigint::BigUint;
use serde_json::{Value, json};
use tilecount_puzzle::Puzzle;
use tilecount_puzzle::Rules;
use tilecount_search::count::{self, Counted, Engine, Estimate, Method, Options};
use tilecount_search::runs::{self, Event, Finished, Shard};
use tilecount_search::{Bytes, Error};

use crate::cli::counting::CountingArgs;
use crate::cli::input::{PuzzleArgs, counted};
use crate::cli::{Context, Format, Outcome};

/// Count the tilings of a board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilecount count 8x8
  tilecount count region.txt --tiles tetrominoes
  tilecount count 6x10 --tiles pentominoes=1 --distinct
  tilecount count mutilated:8 --engine dfs --prune none
  tilecount count 4x4 --tiles monomino,domino --by domino
  tilecount count 14x14 --tiles tetrominoes --checkpoint 14.checkpoint --double-check")]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The form of the result
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    counting: CountingArgs,
    /// Print a line `k count` for each number k of copies of this tile
    #[arg(long, value_name = "TILE")]
    by: Option<String>,
    /// Say what the count would cost, and do not run it
    #[arg(long, conflicts_with_all = ["double_check", "checkpoint", "shard"])]
    estimate: bool,
    /// Count again by another route, and fail on a difference
    #[arg(long, conflicts_with = "shard")]
    double_check: bool,
    /// Save the work here at intervals and on a signal, and go on from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Do share I of N (I from 0), and print a part for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Args {
    pub fn run(&self, context: &Context) -> Outcome {
        let options = self.counting.options();
        options.validate()?;
        let (region, tiles) = self.puzzle.read(context)?;
        let rules = Rules {
            tatami: self.counting.tatami,
            by: Vec::from_iter(self.by.clone()),
            ..Rules::default()
        };
        let problem = Puzzle::with_rules(&region, &tiles, &rules, &context.control)?;
        if problem.geometry().is_some_and(|geometry| !geometry.areas_can_match()) {
            context.warn(format_args!(
            "no allowed numbers of these tiles add up to the board's area of {}, so the count is 0",
            region.area()
        ));
        }
        if self.estimate {
            let estimate = count::estimate(&problem, &options, &context.control)?;
            return match self.format {
                Format::Text => context.print(describe(&estimate)),
                Format::Json => context.print_json(&estimate),
            };
        }
        if self.checkpoint.is_some() {
            context.catch_signals();
        }
        let (checkpoint, control) = (self.checkpoint.as_deref(), &context.control);
        let listener = &|event| announce(event, checkpoint, context);
        if let Some(shard) = self.shard {
            let part = runs::count_shard(&problem, &options, shard, checkpoint, control, listener)?;
            if part.units() < shard.count() {
                let units = counted(part.units(), "unit");
                context.note(format_args!("this count has only {units} of work to share out"));
            }
            return context.print_json(&part.to_json());
        }
        let Finished { counted, spare_prime_agrees } = match checkpoint {
            Some(path) => runs::count(&problem, &options, path, control, listener)?,
            None => {
                Finished { counted: count(&problem, &options, context)?, spare_prime_agrees: false }
            }
        };
        let check = || {
            // If a limit stops the second count, the first is not lost.
            runs::double_check(&problem, &options, &counted, control).inspect_err(|error| {
                if !matches!(error, Error::Check(_)) {
                    context.warn(format_args!("the first count, unchecked, was {}", counted.total));
                }
            })
        };
        let second_route = self.double_check.then(check).transpose()?;
        Report { counted, has_tally: self.by.is_some(), spare_prime_agrees, second_route }
            .print(self.format, context)
    }
}

fn count(problem: &Puzzle, options: &Options, context: &Context) -> Result<Counted, Error> {
    let mut is_first = true;
    count::count_with(problem, options, &context.control, &mut |part, options, control| {
        let method = Method::choose(part, options, control)?;
        if std::mem::take(&mut is_first) && method.engine().is_some() {
            context.note(engine_line(method.engine(), method.order()));
        }
        method.run(part, options.modulus.as_ref(), control)
    })
}

fn announce(event: Event, checkpoint: Option<&Path>, context: &Context) {
    let file = checkpoint.unwrap_or(Path::new("")).display();
    match event {
        Event::Started(engine, order) => context.note(engine_line(Some(engine), order)),
        Event::Resumed => context.note(format_args!("checkpoint: going on from {file}")),
        Event::Stopped => context.note(format_args!("checkpoint: the same command resumes {file}")),
        Event::Warning(message) => context.warn(message),
    }
}

/// A count, and the checks that it passed.
pub(super) struct Report {
    pub counted: Counted,
    pub has_tally: bool,
    pub spare_prime_agrees: bool,
    pub second_route: Option<String>,
}

impl Report {
    pub fn print(&self, format: Format, context: &Context) -> Outcome {
        if self.spare_prime_agrees {
            context.note("check: a spare prime agrees");
        }
        if let Some(route) = &self.second_route {
            context.note(format_args!("double check: a second count agrees ({route})"));
        }
        let lines = self.counted.by.iter().enumerate().map(|(k, count)| format!("{k} {count}"));
        match format {
            Format::Text if self.has_tally => context.print(lines.collect::<Vec<_>>().join("\n")),
            Format::Text => context.print(&self.counted.total),
            Format::Json => context.print_json(&self.to_json()),
        }
    }

    fn to_json(&self) -> Value {
        let Counted { total, by, engine, order, stats } = &self.counted;
        let mut result = json!({
            "count": total.to_string(),
            "engine": engine.map_or("none", Engine::name),
            "order": order,
            "stats": stats,
        });
        if self.has_tally {
            let row =
                |(k, count): (usize, &BigUint)| json!({"copies": k, "count": count.to_string()});
            result["by"] = by.iter().enumerate().map(row).collect();
        }
        if self.spare_prime_agrees {
            result["spare_prime_agrees"] = true.into();
        }
        if let Some(route) = &self.second_route {
            result["double_check"] = route.as_str().into();
        }
        result
    }
}

fn engine_line(engine: Option<Engine>, order: Option<&str>) -> String {
    let order = order.map_or(String::new(), |order| format!(", by {order}"));
    format!("engine: {}{order}", engine.map_or("none", Engine::name))
}

fn describe(estimate: &Estimate) -> String {
    let number = |n: f64| if n < 1e15 { format!("{n:.0}") } else { format!("{n:.2e}") };
    let rough = if estimate.engine == Some(Engine::Dfs) { "very roughly " } else { "" };
    let memory = |bytes: f64| {
        if bytes < 1e18 { Bytes(bytes as u64).to_string() } else { format!("{bytes:.1e} B") }
    };
    let time = match estimate.seconds {
        ..1.0 => "under a second".into(),
        seconds @ ..1e10 => format!("about {}", HumanDuration(Duration::from_secs_f64(seconds))),
        _ => "centuries".into(),
    };
    let lines = [
        Some(engine_line(estimate.engine, estimate.order)),
        estimate.states.map(|states| format!("states: {rough}{}", number(states))),
        estimate.widest_layer.map(|states| format!("widest layer: {}", number(states))),
        estimate.memory_bytes.map(|bytes| format!("memory: {}", memory(bytes))),
        Some(format!("time: {time}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
