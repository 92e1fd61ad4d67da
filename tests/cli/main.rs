//! The commands as users run them. It is one program, since each program costs a link.

mod common;
mod count;
mod docs;
mod explain;
mod inputs;
mod pictures;
mod reach;
mod runs;
mod studies;
mod sweep;
mod tour;
