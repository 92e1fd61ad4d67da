//! `tilecount sweep`.

use std::io::Write;
use std::path::PathBuf;

pub use crate::SheetFormat;
use crate::cli::{Context, Failure, Outcome};
use crate::{
    Counting, ErrorKind, Layout, Parameter, Read, Shard, Sheet, Statement, Sweep, SweepOptions,
    Term,
};

const HELP: &str = "\
Expressions such as {n} or {2n+1} may stand anywhere in the board, the tiles or another option.
--timeout applies to each point.

Examples:
  tilecount sweep '{2n}x{2n}' n=1..12 --format bfile
  tilecount sweep '{n}x{m}' n=1..6 m=1..n --tiles trominoes
  tilecount sweep '4x{n}' n=0..20 --gf
  tilecount sweep 7x7 --holes 1 --plot map.svg
  tilecount sweep '{n}x{n}' n=2..14:2 --tiles tetrominoes --timeout 60s --out squares.csv";

/// Count at every value of one or two parameters
#[derive(clap::Args)]
// Clap prints {n} as a line break, unless a style code that does nothing parts it.
#[command(after_help = HELP.replace("{n}", "{\x1b[0mn}"))]
pub struct Args {
    #[command(flatten)]
    statement: Statement,
    /// Such as n=1..10, n=2..20:2, n=3,5,8, m=1..n or month=Jan,Feb; ranges include both ends
    #[arg(value_name = "NAME=RANGE", help_heading = None)]
    parameters: Vec<Parameter>,
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    options: SweepOptions,
    /// Save finished rows and long points here, and go on from them
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Count share I of N (I from 0) of the points, and print a part for `merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["plot", "recurrence", "gf", "first"])]
    shard: Option<Shard>,
    /// Say what each point would cost on its own, and count nothing
    #[arg(long, conflicts_with_all = ["out", "plot", "recurrence", "gf", "checkpoint", "shard"])]
    estimate: bool,
    /// The form of the result [default: table, or what --out ends in: .csv or .json]
    #[arg(long, ignore_case = true, help_heading = "Output")]
    format: Option<SheetFormat>,
    /// Flatten two parameters, or one and --by, for a b-file or the OEIS
    #[arg(long, ignore_case = true, value_name = "ORDER", help_heading = "Output")]
    read: Option<Read>,
    /// What the terms are in a b-file, an OEIS entry or a recurrence
    #[arg(long, ignore_case = true, default_value = "count", help_heading = "Output")]
    term: Term,
    /// Write the result here as rows finish; a second run counts only what is missing
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Draw growth per cell and cost as SVG, or with --holes 1 the map
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    plot: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, context: &Context) -> Outcome {
        let (layout, limits) = (self.layout()?, &context.limits);
        self.check_paths()?;
        let mut sweep =
            Sweep::new(&self.statement, &self.parameters, &self.counting, &self.options, limits)?;
        if let Some(shard) = self.shard {
            sweep = sweep.shard(shard.index(), shard.count())?;
        }
        if self.estimate {
            return write(&sweep.estimate(layout.format, limits)?, context);
        }
        sweep.check(layout)?;
        self.out.iter().try_for_each(|path| sweep.keep(path, layout, limits))?;
        self.checkpoint.iter().try_for_each(|path| sweep.keep(path, SheetFormat::Json, limits))?;
        context.note(sweep.sheet().describe());

        context.catch_signals();
        if let Err(error) = sweep.run(limits) {
            // Half a part would only be refused, and a failed check leaves nothing to trust.
            let is_worth_showing = self.out.is_none() && self.shard.is_none();
            if is_worth_showing && error.kind() != ErrorKind::Check && sweep.sheet().counted() > 0 {
                write(&sweep.sheet().text(layout, limits)?, context)?;
            }
            return Err(error.into());
        }
        if self.options.double_check {
            context.note(format_args!("double check: all {} agreed", sweep.sheet().counted()));
        }
        self.report(&sweep, layout, context)?;
        // A shard with marked points has still done its job, and must not hold up the merge.
        let kept = sweep.sheet().check_limits(limits);
        if self.shard.is_some() { Ok(()) } else { Ok(kept?) }
    }

    fn layout(&self) -> Outcome<Layout> {
        let implied = self.out.as_ref().and_then(|out| out.extension()?.to_str()?.parse().ok());
        let format = match (self.shard, self.format.or(implied)) {
            (None, format) => format.unwrap_or_default(),
            (Some(_), None | Some(SheetFormat::Json)) => SheetFormat::Json,
            _ => return Err(Failure::input("a part is always JSON; give the format to `merge`")),
        };
        let mut layout = Layout::from(format);
        (layout.read, layout.term) = (self.read, self.term);
        Ok(layout)
    }

    fn check_paths(&self) -> Outcome {
        let paths = [&self.out, &self.checkpoint, &self.plot].into_iter().flatten();
        let paths: Vec<PathBuf> = paths.filter_map(|path| std::path::absolute(path).ok()).collect();
        if (0..paths.len()).any(|at| paths[..at].contains(&paths[at])) {
            return Err(Failure::input("--out, --checkpoint and --plot need different files"));
        }
        Ok(())
    }

    /// The rows are printed even if the search for a recurrence is stopped.
    fn report(&self, sweep: &Sweep, layout: Layout, context: &Context) -> Outcome {
        let found = sweep.asked_sequences(layout.term, &context.limits);
        let sequences = found.as_deref().unwrap_or_default();
        let lines: String = sequences.iter().map(|one| format!("{one}\n")).collect();
        let result = match self.out {
            Some(_) => lines,
            None => {
                if !matches!(layout.format, SheetFormat::Table | SheetFormat::Json) {
                    // These formats have no room for it, and --quiet must not lose what was asked for.
                    let _ = write!(std::io::stderr(), "{lines}");
                }
                sweep.sheet().report(layout, sequences, context.screen(), &context.limits)?
            }
        };
        let printed = write(&result, context);
        if let Some(path) = &self.plot {
            context.save(path, sweep.sheet().svg()?)?;
        }
        printed.and(found.map(drop).map_err(Failure::from))
    }
}

/// Prints a merged sweep, and fails if a point of it went past a limit.
pub fn print_sheet(sheet: &Sheet, format: Option<SheetFormat>, context: &Context) -> Outcome {
    write(&sheet.text(format.unwrap_or_default(), &context.limits)?, context)?;
    Ok(sheet.check_limits(&context.limits)?)
}

fn write(text: &str, context: &Context) -> Outcome {
    let mut out = context.output();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}
