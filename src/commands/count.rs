//! `tilecount count`.

use std::time::Duration;

use indicatif::HumanDuration;
use serde_json::json;
use tilecount_bitboard::text;
use tilecount_search::count::{self, Counted, Engine, Estimate, Method};
use tilecount_search::problem::Rules;
use tilecount_search::{Bytes, Problem};

use crate::cli::counting::CountingArgs;
use crate::cli::input::PuzzleArgs;
use crate::cli::{Context, Format, Outcome};

/// Count the tilings of a board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilecount count 8x8
  tilecount count region.txt --tiles tetrominoes
  tilecount count 6x10 --tiles pentominoes=1 --distinct
  tilecount count mutilated:8 --engine dfs --prune none
  tilecount count 4x4 --tiles monomino,domino --by domino")]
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
    #[arg(long)]
    estimate: bool,
}

pub fn run(args: &Args, context: &Context) -> Outcome {
    let options = args.counting.options();
    options.validate()?;
    let (region, tiles) = args.puzzle.read(context)?;
    let tally =
        args.by.as_ref().map(|name| text::pieces_named(name, &tiles, &region)).transpose()?;
    let rules = Rules { tatami: args.counting.tatami, tally: tally.unwrap_or_default() };
    let problem = Problem::with_rules(&region, &tiles, rules)?;
    if problem.geometry.as_ref().is_some_and(|geometry| !geometry.areas_can_match()) {
        context.warn(format_args!(
            "no allowed numbers of these tiles add up to the board's area of {}, so the count is 0",
            region.area()
        ));
    }
    if args.estimate {
        let estimate = count::estimate(&problem, &options, &context.control)?;
        return match args.format {
            Format::Text => context.print(describe(&estimate)),
            Format::Json => context.print_json(&estimate),
        };
    }
    let mut is_first = true;
    let counted =
        count::count_with(&problem, &options, &context.control, &mut |part, options, control| {
            let method = Method::choose(part, options, control)?;
            if std::mem::take(&mut is_first) && method.engine().is_some() {
                context.note(engine_line(method.engine(), method.order()));
            }
            method.run(part, options.modulus.as_ref(), control)
        })?;
    print(&counted, args, context)
}

fn print(counted: &Counted, args: &Args, context: &Context) -> Outcome {
    let by = counted.by.iter().enumerate();
    match args.format {
        Format::Text if args.by.is_none() => context.print(&counted.total),
        Format::Text => context
            .print(by.map(|(k, count)| format!("{k} {count}")).collect::<Vec<_>>().join("\n")),
        Format::Json => {
            let mut result = json!({
                "count": counted.total.to_string(),
                "engine": counted.engine.map_or("none", Engine::name),
                "order": counted.order,
                "stats": counted.stats,
            });
            if args.by.is_some() {
                result["by"] =
                    by.map(|(k, count)| json!({"copies": k, "count": count.to_string()})).collect();
            }
            context.print_json(&result)
        }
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
