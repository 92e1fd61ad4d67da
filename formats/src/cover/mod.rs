//! Graphs and bare exact covers: puzzles that have no board.
//!
//! Every form becomes a [`Cover`]. A reader accounts for each word of its file or refuses it.
//!
//! ```
//! use tilecount_formats::cover::{Form, parse};
//! use tilecount_search::Control;
//!
//! let square = parse("a b\nb c\nc d\nd a", Form::Edges, Some("edge,vertex"), &Control::default())?;
//! assert_eq!((square.cover.items.len(), square.cover.options.len()), (4, 8));
//! assert_eq!(square.cover.option_text(1), "b c");
//! # Ok::<(), tilecount_search::Error>(())
//! ```

mod dimacs;
mod dlx;
mod edges;
mod graph;
mod graph6;
mod model;
mod text;

use tilecount_search::{Control, Error, Result};

pub use graph::Graph;
pub use model::{Cover, Entry, Item, Kind, Role};
pub use text::rational;

/// Vertices of a graph, or items of a DLX file.
pub const MAX_ITEMS: usize = 1 << 20;

/// Edges of a graph, or options of a DLX file.
pub const MAX_OPTIONS: usize = 1 << 22;

/// The form of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One graph in McKay's graph6.
    Graph6,
    /// A `p edge` line and `e` lines.
    Dimacs,
    /// Two labels and perhaps a weight on each line.
    Edges,
    /// Items and options, as Knuth's programs read them.
    Dlx,
}

/// A cover, and what its reader has to say.
#[derive(Clone, Debug)]
pub struct Reading {
    /// What was read.
    pub cover: Cover,
    /// How the file was understood.
    pub notes: Vec<String>,
    /// Why it may have been meant otherwise.
    pub warnings: Vec<String>,
}

/// Reads [decoded](crate::read::decode) text. `tiles` is for graphs: see [`Graph::cover`].
pub fn parse(text: &str, form: Form, tiles: Option<&str>, control: &Control) -> Result<Reading> {
    match form {
        Form::Graph6 => graph6::read(text, control)?.cover(tiles),
        Form::Dimacs => dimacs::read(text, control)?.cover(tiles),
        Form::Edges => edges::read(text, control)?.cover(tiles),
        Form::Dlx if tiles.is_none() => dlx::read(text, control),
        Form::Dlx => {
            Err(Error::input("--tiles means nothing for a DLX file, which lists its options"))
        }
    }
}
