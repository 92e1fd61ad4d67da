//! The arguments that name a board and its tiles.

use clap::{Args, ValueEnum};
use tilecount_bitboard::{Copies, Orient, Piece, Region, Surface, TileSet};
use tilecount_formats::read::{self, BoardOptions, Input, Reading};

use super::{Context, Outcome};
use crate::{Board, Puzzle, Statement};

#[derive(Args, Clone)]
pub struct OldBoardArgs {
    /// 6x10, 4x4x8, mutilated:8, aztec:5, cylinder:4x6, torus:6x6, moebius:4x6, klein:4x6, a file,
    /// or - for standard input
    #[arg(value_name = "BOARD")]
    pub spec: String,
    /// Cells to take out: 'a1 h8' (a1 is bottom left) or '0,0 7,7' (row,column from top left)
    #[arg(long, value_name = "CELLS")]
    remove: Vec<String>,
    /// The characters that are cells in a picture; all others are gaps
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    cell_chars: Option<String>,
    /// The form of the board's file [default: recognised]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    input: Option<InputArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum InputArg {
    Picture,
    Spaced,
    Layers,
    Coordinates,
    Pbm,
    Vax,
}

impl OldBoardArgs {
    pub fn options(&self) -> BoardOptions {
        BoardOptions {
            remove: (!self.remove.is_empty()).then(|| self.remove.join(" ")),
            cell_chars: self.cell_chars.clone(),
            input: self.input.map(|input| match input {
                InputArg::Picture => Input::Picture,
                InputArg::Spaced => Input::Spaced,
                InputArg::Layers => Input::Layers,
                InputArg::Coordinates => Input::Coordinates,
                InputArg::Pbm => Input::Pbm,
                InputArg::Vax => Input::Vax,
            }),
        }
    }

    /// The region, after saying on standard error what was understood.
    pub fn read(&self, context: &Context) -> Outcome<Region> {
        let Reading { region, notes, warnings } = read::read_board(&self.spec, &self.options())?;
        notes.iter().for_each(|note| context.note(note));
        warnings.iter().for_each(|warning| context.warn(warning));
        context.note(format_args!("board: {}", describe_board(&region)));
        Ok(region)
    }
}

#[derive(Args, Clone)]
pub struct TileArgs {
    /// A list such as L3,O4 or pentominoes=1 or 1x2x4 or '##./.##' or @pieces.txt
    #[arg(id = "tiles", long = "tiles", value_name = "LIST", default_value = "domino")]
    pub spec: String,
    #[command(flatten)]
    orient: OrientArgs,
}

impl TileArgs {
    pub fn orient(&self) -> Orient {
        self.orient.rule()
    }

    pub fn tiles(&self, region: &Region) -> Outcome<TileSet> {
        Ok(read::tiles(&self.spec, self.orient(), region)?)
    }
}

#[derive(Args, Clone)]
pub struct OrientArgs {
    /// How tiles may be moved: turned and flipped, only turned, or neither
    #[arg(long, value_name = "RULE", default_value = "free", ignore_case = true)]
    orient: OrientArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum OrientArg {
    Free,
    OneSided,
    Fixed,
}

impl OrientArgs {
    pub fn rule(&self) -> Orient {
        match self.orient {
            OrientArg::Free => Orient::Free,
            OrientArg::OneSided => Orient::OneSided,
            OrientArg::Fixed => Orient::Fixed,
        }
    }
}

#[derive(Args, Clone)]
pub struct PuzzleArgs {
    #[command(flatten)]
    pub board: OldBoardArgs,
    #[command(flatten)]
    pub tiles: TileArgs,
}

impl PuzzleArgs {
    /// The board and tiles, after saying on standard error what was understood.
    pub fn read(&self, context: &Context) -> Outcome<(Region, TileSet)> {
        let region = self.board.read(context)?;
        let tiles = self.tiles.tiles(&region)?;
        context.note(format_args!("tiles: {}", describe_tiles(&tiles)));
        Ok((region, tiles))
    }
}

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

    pub fn read(&self, context: &Context) -> Outcome<(tilecount_puzzle::Puzzle, ())> {
        Ok((self.puzzle(context)?.inner().clone(), ()))
    }
}

/// A board, for a command that takes no tiles.
#[derive(Args)]
pub struct BoardArgs {
    /// 6x10, 4x4x8, mutilated:8, aztec:5, torus:6x6, another name, a file, or - for standard input
    #[arg(value_name = "BOARD")]
    pub spec: String,
    #[command(flatten, next_help_heading = "The board")]
    options: crate::BoardOptions,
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

/// `1 cell`, `2 cells`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn describe_board(region: &Region) -> String {
    let surface = match region.surface() {
        Surface::Plane => "",
        Surface::Space if region.size().layers == 1 => "x1 box",
        Surface::Space => " box",
        Surface::Cylinder => " cylinder",
        Surface::Torus => " torus",
        Surface::Moebius => " Moebius strip",
        Surface::Klein => " Klein bottle",
    };
    let walls = match region.walls().count() {
        0 => String::new(),
        walls => format!(", {}", counted(walls, "wall")),
    };
    format!("{}{surface}, {}{walls}", region.size(), counted(region.area(), "cell"))
}

pub fn describe_tiles(tiles: &TileSet) -> String {
    const MOST_NAMED: usize = 12;
    let pieces = match tiles.pieces.len() {
        ..=MOST_NAMED => tiles.pieces.iter().map(entry).collect::<Vec<_>>().join(","),
        count => counted(count, "piece"),
    };
    let poses = tiles.pieces.iter().map(|piece| piece.poses.len()).sum();
    format!("{pieces} ({}, {})", tiles.orient.name(), counted(poses, "pose"))
}

/// The piece and its copies, as `--tiles` reads them.
pub fn entry(piece: &Piece) -> String {
    let name = &piece.name;
    match piece.copies {
        Copies::UNLIMITED => name.clone(),
        Copies { min, max: None } => format!("{name}={min}.."),
        Copies { min, max: Some(max) } if min == max => format!("{name}={min}"),
        Copies { min, max: Some(max) } => format!("{name}={min}..{max}"),
    }
}
