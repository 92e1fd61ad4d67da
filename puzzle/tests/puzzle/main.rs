//! Engines and questions against naive counters. It is one program, since each costs a link.

mod agreement;
mod auto;
mod common;
mod covers;
mod determinant;
mod dfs;
mod double_check;
mod explain;
mod frontier;
mod ranks;
mod reach;
mod rules;
mod shortcuts;
mod tilings;
mod weighted;
