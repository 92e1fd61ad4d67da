//! The commands as users run them. It is one program, since each program costs a link.

mod common;
mod count;
mod covers;
mod docs;
mod explain;
mod inputs;
mod large;
mod library;
mod limits;
mod pfaffians;
mod pictures;
mod profile;
mod reach;
mod rules;
mod runs;
mod studies;
mod sweep;
mod tour;
