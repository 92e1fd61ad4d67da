//! A profile as a table for people, as data, and as a chart.

use serde_json::{Value, json};
use tilecount_formats::read;
use tilecount_puzzle::Puzzle;
use tilecount_search::dfs::{Rule, Stats};
use tilecount_search::{Bytes, Error};

use super::{Measured, Profile, Strategy, Verdict};
use tilecount_formats::plot::{self, Axis, Lines, Panel, Series};
use tilecount_formats::table::Table;

/// Programs may read columns by position, so those of any further rules come after all the others.
const EARLY_RULES: usize = 6;

impl Profile {
    /// For reading. The order and the threads have a column only if they vary.
    pub fn summary(&self) -> Table {
        let mut table = Table::new(self.distinctions(None));
        let columns = ["count", "nodes", "live", "entries", "hits", "memory", "seconds", "spread"];
        table.columns.extend(columns.into_iter().chain(["cuts"]).map(String::from));
        for (strategy, outcome) in &self.0 {
            let mut row = self.distinctions(Some(strategy));
            match outcome {
                Ok(measured) => row.extend(summary(strategy, measured)),
                Err(_) => row.push(status(outcome).into()),
            }
            row.resize(table.columns.len(), String::new());
            table.rows.push(row);
        }
        table
    }

    /// Every figure, in a column of its own.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["strategy", "order", "threads", "status", "count", "nodes"]);
        let counters = ["live_nodes", "live_share", "memo_entries", "memo_hits", "hit_rate"];
        table.columns.extend(counters.map(String::from));
        let cuts = Rule::ALL.map(|rule| format!("cuts_{}", rule.name().replace('-', "_")));
        table.columns.extend_from_slice(&cuts[..EARLY_RULES]);
        table.columns.extend(["peak_bytes", "seconds", "spread_seconds"].map(String::from));
        table.columns.extend_from_slice(&cuts[EARLY_RULES..]);
        table.columns.extend(self.has_user_rules().then(|| "cuts_user".into()));
        for (strategy, outcome) in &self.0 {
            let mut row =
                vec![strategy.name.clone(), strategy.order().into(), strategy.threads.to_string()];
            row.push(status(outcome).into());
            row.extend(outcome.iter().flat_map(figures));
            row.resize(table.columns.len(), String::new());
            table.rows.push(row);
        }
        table
    }

    /// The same for programs, with the nodes at each depth.
    pub fn to_json(&self) -> Value {
        let entry = |(strategy, outcome): &(Strategy, Result<Measured, Error>)| {
            let mut entry = json!({
                "strategy": strategy.name,
                "flags": strategy.flags(),
                "order": strategy.order(),
                "threads": strategy.threads,
                "status": status(outcome),
            });
            if let Ok(measured) = outcome {
                entry["count"] = measured.count.to_string().into();
                entry["stats"] = json!(measured.stats);
                if strategy.user_rule.is_some() {
                    entry["user_cuts"] = measured.stats.user_cuts.into();
                }
                entry["live_share"] = live_share(&measured.stats).into();
                entry["hit_rate"] = hit_rate(&measured.stats).into();
                entry["nodes_by_depth"] = json!(measured.stats.nodes_by_depth);
                entry["peak_bytes"] = measured.peak.into();
                entry["seconds"] = measured.seconds().into();
                entry["spread_seconds"] = measured.spread().into();
            }
            entry
        };
        json!({"strategies": self.0.iter().map(entry).collect::<Value>(), "best": self.best_flags()})
    }

    /// The flags of `count` for the quickest strategy.
    pub fn best_flags(&self) -> Option<String> {
        let best = self.best()?;
        let threads = self.threads_vary().then(|| format!(" --threads {}", best.threads));
        Some(best.flags() + &threads.unwrap_or_default())
    }

    /// An SVG chart of the states at each depth. Strategies that visit the same states share a curve.
    pub fn plot(&self, title: &str) -> String {
        let mut lines = Lines::new(Axis::linear("tiles placed"), Axis::log("states visited"));
        let mut groups: Vec<(&[u64], Vec<&Strategy>)> = Vec::new();
        let mut finished: Vec<_> = self.finished().collect();
        // A curve is named after the first of its strategies, and "default" says the least.
        finished.sort_by_key(|(strategy, _)| strategy.rules.is_none());
        for (strategy, measured) in finished {
            let depths = &measured.stats.nodes_by_depth[..];
            match groups.iter_mut().find(|group| group.0 == depths) {
                Some(group) => group.1.push(strategy),
                None => groups.push((depths, vec![strategy])),
            }
        }
        for (depths, alike) in groups {
            let mut name = self.distinctions(Some(alike[0])).join(", ");
            name.extend((alike.len() > 1).then(|| format!(" (and {} more)", alike.len() - 1)));
            let points =
                depths.iter().enumerate().map(|(depth, &nodes)| (depth as f64, nodes as f64));
            lines.series.push(Series { name, points: points.collect() });
        }
        plot::chart(title, &[Panel::Lines(lines)])
    }

    fn threads_vary(&self) -> bool {
        self.0.iter().any(|(strategy, _)| strategy.threads != self.0[0].0.threads)
    }

    /// What tells a strategy from the others, or the headings of that.
    fn distinctions(&self, strategy: Option<&Strategy>) -> Vec<String> {
        let orders_vary = self.0.iter().any(|(other, _)| other.scan != self.0[0].0.scan);
        let words = match strategy {
            Some(one) => [one.name.clone(), one.order().into(), one.threads.to_string()],
            None => ["strategy", "order", "threads"].map(String::from),
        };
        let shown = words.into_iter().zip([true, orders_vary, self.threads_vary()]);
        shown.filter_map(|(word, is_shown)| is_shown.then_some(word)).collect()
    }
}

/// How a strategy ended, in a word.
pub fn status(outcome: &Result<Measured, Error>) -> &'static str {
    match outcome.as_ref().map(|measured| &measured.verdict) {
        Ok(Verdict::Right) => "done",
        Ok(Verdict::Unchecked) => "unchecked",
        Ok(Verdict::Unsound(_)) => "unsound",
        Err(Error::Timeout) => "timeout",
        Err(_) => "memory",
    }
}

/// A title for the chart of a puzzle's profile.
pub fn title(puzzle: &Puzzle) -> String {
    match puzzle.geometry() {
        Some(board) => {
            format!(
                "{} by {}",
                read::describe_board(&board.region),
                read::describe_tiles(&board.tiles)
            )
        }
        None => format!("{} options", puzzle.covers().len()),
    }
}

/// A search that visits nothing wastes nothing.
fn live_share(stats: &Stats) -> f64 {
    if stats.nodes == 0 { 1.0 } else { stats.live_nodes as f64 / stats.nodes as f64 }
}

fn hit_rate(stats: &Stats) -> f64 {
    stats.memo_hits as f64 / (stats.memo_hits + stats.nodes).max(1) as f64
}

fn summary(strategy: &Strategy, measured: &Measured) -> [String; 9] {
    let stats = &measured.stats;
    let own = strategy.user_rule.iter().map(|(name, _)| (name.as_str(), stats.user_cuts));
    let built_in = stats.pruned.iter().map(|(rule, cuts)| (rule.name(), cuts));
    let cuts = own.chain(built_in.filter(|&(_, cuts)| cuts > 0).collect::<Vec<_>>());
    [
        match measured.verdict {
            Verdict::Right => measured.count.to_string(),
            Verdict::Unchecked => format!("{} (unchecked)", measured.count),
            Verdict::Unsound(_) => format!("{} (unsound)", measured.count),
        },
        stats.nodes.to_string(),
        format!("{:.1}%", 100.0 * live_share(stats)),
        stats.memo_entries.to_string(),
        format!("{:.1}%", 100.0 * hit_rate(stats)),
        Bytes(measured.peak).to_string(),
        format!("{:.4}", measured.seconds()),
        format!("{:.4}", measured.spread()),
        cuts.map(|(rule, cuts)| format!("{rule} {cuts}")).collect::<Vec<_>>().join(", "),
    ]
}

fn figures(measured: &Measured) -> Vec<String> {
    let (stats, fraction) = (&measured.stats, |value: f64| format!("{value:.6}"));
    let mut cells = vec![measured.count.to_string(), stats.nodes.to_string()];
    cells.extend([stats.live_nodes.to_string(), fraction(live_share(stats))]);
    cells.extend([stats.memo_entries.to_string(), stats.memo_hits.to_string()]);
    cells.push(fraction(hit_rate(stats)));
    let mut cuts = stats.pruned.iter().map(|(_, cuts)| cuts.to_string());
    cells.extend(cuts.by_ref().take(EARLY_RULES));
    cells.push(measured.peak.to_string());
    cells.extend([measured.seconds(), measured.spread()].map(fraction));
    cells.extend(cuts);
    cells.push(stats.user_cuts.to_string());
    cells
}
