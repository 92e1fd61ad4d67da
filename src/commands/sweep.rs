//! `tilecount sweep`.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use tilecount_experiments::Table;
use tilecount_experiments::sweep::{
    Format, Parameter, Question, Row, Settings, Sheet, Store, Sweep,
};
use tilecount_search::files;
use tilecount_search::runs::Shard;

use crate::cli::counting::CountingArgs;
use crate::cli::hole_map::HoleMaps;
use crate::cli::input::{PuzzleArgs, counted};
use crate::cli::{Context, Failure, Outcome, draw};

/// Count at every value of one or two parameters
#[derive(clap::Args)]
#[command(after_help = "\
Expressions such as {n} or {2n+1} may stand anywhere in the board, the tiles or the removed cells.
--timeout applies to each point.

Examples:
  tilecount sweep '{2n}x{2n}' n=1..12 --format bfile
  tilecount sweep '{m}x{n}' m=1..6 n=1..6 --tiles trominoes
  tilecount sweep '4x{n}' n=1..20 --recurrence
  tilecount sweep 7x7 --holes 1 --plot map.svg
  tilecount sweep '{n}x{n}' n=2..14:2 --tiles tetrominoes --timeout 60s --out squares.csv")]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Such as n=1..10, n=2..20:2 or n=3,5,8; ranges include both ends
    #[arg(value_name = "NAME=RANGE")]
    parameters: Vec<Parameter>,
    /// The form of the result [default: table, or what --out ends in: .csv or .json]
    #[arg(long, ignore_case = true)]
    format: Option<SheetFormat>,
    /// Write the result here as rows finish; a second run counts only what is missing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw growth per cell and cost as SVG, or with --holes 1 the map
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Count for every way to remove K cells
    #[arg(long, value_name = "K")]
    holes: Option<usize>,
    /// Find the shortest linear recurrence along the last parameter, and check it
    #[arg(long)]
    recurrence: bool,
    /// Save finished rows here, and go on from them
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Count share I of N (I from 0) of the points, and print a part for `merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["plot", "recurrence"])]
    shard: Option<Shard>,
    #[command(flatten)]
    counting: CountingArgs,
    /// Give a count for each number of copies of this tile
    #[arg(long, value_name = "TILE")]
    by: Option<String>,
    /// Count every point again by another route, and fail on a difference
    #[arg(long)]
    double_check: bool,
    /// Say what each point would cost on its own, and count nothing
    #[arg(long, conflicts_with_all = ["out", "plot", "recurrence", "checkpoint", "shard"])]
    estimate: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SheetFormat {
    #[value(alias = "text")]
    Table,
    Csv,
    Json,
    #[value(alias = "b-file")]
    Bfile,
}

impl From<SheetFormat> for Format {
    fn from(format: SheetFormat) -> Self {
        match format {
            SheetFormat::Table => Self::Table,
            SheetFormat::Csv => Self::Csv,
            SheetFormat::Json => Self::Json,
            SheetFormat::Bfile => Self::Bfile,
        }
    }
}

impl Args {
    fn question(&self) -> Question {
        let (board, counting) = (self.puzzle.board.options(), self.counting.options());
        Question {
            board: self.puzzle.board.spec.clone(),
            remove: board.remove,
            tiles: self.puzzle.tiles.spec.clone(),
            orient: self.puzzle.tiles.orient(),
            tatami: self.counting.tatami,
            distinct: counting.distinct,
            modulus: counting.modulus.map(|modulus| modulus.to_string()),
            by: self.by.clone(),
            holes: self.holes,
            reading: (board.input, board.cell_chars),
        }
    }

    fn format(&self) -> Outcome<Format> {
        let ending = self.out.as_ref().and_then(|out| out.extension()?.to_str());
        let implied = ending.and_then(|ending| SheetFormat::from_str(ending, true).ok());
        match (self.shard, self.format.or(implied)) {
            (None, format) => Ok(format.map_or(Format::Table, Format::from)),
            (Some(_), None | Some(SheetFormat::Json)) => Ok(Format::Json),
            (Some(_), _) => {
                Err(Failure::input("a part is always JSON; give the format to `merge`"))
            }
        }
    }

    fn check_paths(&self) -> Outcome {
        let paths = [&self.out, &self.checkpoint, &self.plot].into_iter().flatten();
        let paths: Vec<PathBuf> = paths.filter_map(|path| std::path::absolute(path).ok()).collect();
        if (0..paths.len()).any(|at| paths[..at].contains(&paths[at])) {
            return Err(Failure::input("--out, --checkpoint and --plot need different files"));
        }
        Ok(())
    }
}

impl Args {
    pub fn run(&self, context: &Context) -> Outcome {
        let (format, control) = (self.format()?, &context.untimed);
        let options = self.counting.options();
        options.validate()?;
        self.check_paths()?;
        let settings =
            Settings { options, timeout: context.timeout, double_check: self.double_check };
        let whole = Sweep::new(self.question(), &self.parameters, control)?;
        let sweep = self.shard.into_iter().fold(whole, Sweep::shard);
        let (notes, warnings) = sweep.remarks();
        notes.iter().for_each(|note| context.note(note));
        warnings.iter().for_each(|warning| context.warn(warning));
        if self.estimate {
            return print_estimates(&sweep.estimate(&settings, control)?, format, context);
        }
        let mut sheet = sweep.blank_sheet();
        sheet.check_format(format)?;
        self.recurrence.then(|| sheet.check_sequences()).transpose()?;
        let kept = [(&self.out, format), (&self.checkpoint, Format::Json)].into_iter();
        let open = |(path, format): (&Option<PathBuf>, _)| {
            Some(Store::open(path.as_ref()?, format, &mut sheet))
        };
        let mut stores = kept.filter_map(open).collect::<Result<Vec<_>, _>>()?;
        context.note(understood(&sheet));

        context.catch_signals();
        if let Err(error) = sweep.run(&settings, &mut sheet, &mut stores, control) {
            // Half a part would only be refused, and a failed check leaves nothing to trust.
            let is_worth_showing = self.out.is_none() && self.shard.is_none() && done(&sheet) > 0;
            if is_worth_showing && !matches!(error, tilecount_search::Error::Check(_)) {
                write(&sheet.render(format), context)?;
            }
            return Err(error.into());
        }
        if self.double_check {
            context.note(format_args!("double check: {} agreed", counted(done(&sheet), "point")));
        }
        report(self, format, &sweep, &sheet, context)?;
        check_limits(&sheet, self.shard.is_none(), context)
    }
}

/// Prints a finished sweep, and fails if a point of it went past a limit.
pub fn print_sheet(sheet: &Sheet, format: Option<SheetFormat>, context: &Context) -> Outcome {
    let format = format.map_or(Format::Table, Format::from);
    sheet.check_format(format)?;
    write(&sheet.render(format), context)?;
    check_limits(sheet, true, context)
}

fn report(args: &Args, format: Format, sweep: &Sweep, sheet: &Sheet, context: &Context) -> Outcome {
    let findings = args.recurrence.then(|| sheet.recurrences(&context.untimed)).transpose()?;
    let findings = findings.unwrap_or_default();
    let lines: String = findings.iter().map(|finding| format!("{finding}\n")).collect();
    let maps = HoleMaps::new(sweep, sheet)?;
    let result = match format {
        _ if args.out.is_some() => lines,
        Format::Table => sheet.render(format) + &maps.text(sheet) + &lines,
        Format::Json => sheet.to_json(&findings),
        Format::Csv | Format::Bfile => {
            // These formats have no room for it, and --quiet must not lose what was asked for.
            let _ = write!(std::io::stderr(), "{lines}");
            sheet.render(format)
        }
    };
    let printed = write(&result, context);
    match &args.plot {
        Some(path) if args.holes == Some(1) => draw::save_svg(path, &maps.pictures(sheet))?,
        Some(path) => files::write(path, sheet.plot())?,
        None => {}
    }
    printed
}

/// A shard with marked points has still done its job, and must not hold up the merge.
fn check_limits(sheet: &Sheet, is_whole: bool, context: &Context) -> Outcome {
    const MOST_NAMED: usize = 8;
    let marked = sheet.rows.iter().filter(|(_, row)| row.counts().is_none());
    let mut names: Vec<String> = marked
        .take(MOST_NAMED + 1)
        .map(|(point, row)| format!("{} ({})", point.describe(&sheet.parameters), row.shown()))
        .collect();
    names.get_mut(MOST_NAMED).into_iter().for_each(|last| *last = "and more".into());
    if !names.is_empty() {
        let points = counted(sheet.rows.len() - done(sheet), "point");
        context.warn(format_args!("no count at {points}: {}", names.join(", ")));
    }
    if is_whole { Ok(sheet.check_limits()?) } else { Ok(()) }
}

fn print_estimates(table: &Table, format: Format, context: &Context) -> Outcome {
    match format {
        Format::Table => context.print(table),
        Format::Csv => write(&table.to_csv(), context),
        Format::Json => context.print_json(&serde_json::json!({"estimates": table.to_json()})),
        Format::Bfile => Err(Failure::input("a b-file holds counts, not estimates")),
    }
}

fn understood(sheet: &Sheet) -> String {
    let Question { board, tiles, orient, .. } = &sheet.question;
    let points = counted(sheet.rows.len(), "point");
    let known = match done(sheet) {
        0 => String::new(),
        done => format!(", {done} already counted"),
    };
    format!("board: {board}, {points}{known}\ntiles: {tiles} ({})", orient.name())
}

fn done(sheet: &Sheet) -> usize {
    sheet.rows.values().filter_map(Row::counts).count()
}

fn write(text: &str, context: &Context) -> Outcome {
    let mut out = context.output();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}
