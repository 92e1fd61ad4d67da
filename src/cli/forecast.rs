//! An estimate as text.

use std::time::Duration;

use indicatif::HumanDuration;
use tilecount_search::Bytes;

use crate::api::engine_line;
use crate::{Engine, Estimate, Spread};

pub fn describe(estimate: &Estimate) -> String {
    let number = |n: f64| if n < 1e15 { format!("{n:.0}") } else { format!("{n:.2e}") };
    let rough = if estimate.engine == Some(Engine::Dfs) { "very roughly " } else { "" };
    let each = estimate.spread.as_ref().map_or("", each_rank);
    let about = if estimate.is_lower_bound { "at least" } else { "about" };
    let time = match estimate.seconds {
        ..1.0 if estimate.is_lower_bound => "cannot tell".into(),
        ..1.0 => "under a second".into(),
        seconds @ ..1e10 => format!("{about} {}", HumanDuration(Duration::from_secs_f64(seconds))),
        _ => "centuries".into(),
    };
    let lines = [
        Some(engine_line(estimate.engine, estimate.order)),
        estimate.states.map(|states| format!("states: {rough}{}", number(states))),
        estimate.widest_layer.map(|states| format!("widest layer: {}", number(states))),
        estimate.memory_bytes.map(|bytes| format!("memory: {}{each}", size(bytes))),
        estimate.spread.as_ref().map(spread_lines),
        Some(format!("time: {time}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn spread_lines(spread: &Spread) -> String {
    let Spread { passes, slabs, balance, .. } = spread;
    let each = each_rank(spread);
    let disk = spread.disk_bytes.zip(spread.disk_traffic_bytes);
    let lines = [
        disk.map(|(room, all)| format!("disk: {}{each}, {} written in all", size(room), size(all))),
        Some(format!("slabs: {slabs}, balanced to {:.0}%", 100.0 * balance)),
        Some(format!("passes: about {passes}")),
        (spread.ranks > 1).then(|| format!("traffic: {} in all", size(spread.traffic_bytes))),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn each_rank(spread: &Spread) -> &'static str {
    if spread.ranks > 1 { " a rank" } else { "" }
}

fn size(bytes: f64) -> String {
    if bytes < 1e18 { Bytes(bytes as u64).to_string() } else { format!("{bytes:.1e} B") }
}
