//! The ways to search that a profile compares.

use tilecount_search::dfs::{Rule, RuleSet};
use tilecount_search::order::Scan;

/// One way to search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strategy {
    /// What its rules are called in a profile.
    pub name: String,
    /// `None` leaves the rules to the engine.
    pub rules: Option<RuleSet>,
    /// Search without the memo.
    pub no_memo: bool,
    /// `None` leaves the order to the engine.
    pub scan: Option<Scan>,
    /// At least one.
    pub threads: usize,
}

impl Strategy {
    /// The name of the strategy with the memo and no rule, against which the others are weighed.
    pub const PLAIN: &str = "memo";

    /// The engine's own choice, no memo, the memo alone, each rule, all rules, and all but each.
    pub fn standard() -> Vec<Self> {
        let plain = Self { name: Self::PLAIN.into(), ..Self::with_rules(RuleSet::NONE) };
        let first = [
            Self { name: "default".into(), rules: None, ..plain.clone() },
            Self { name: "no memo".into(), no_memo: true, ..plain.clone() },
            plain,
        ];
        let alone = Rule::ALL.map(|rule| Self::with_rules(RuleSet::NONE.with(rule)));
        let all_but = Rule::ALL.map(|rule| Self {
            name: format!("all but {rule}"),
            ..Self::with_rules(RuleSet::ALL.without(rule))
        });
        let all = Self { name: "all".into(), ..Self::with_rules(RuleSet::ALL) };
        first.into_iter().chain(alone).chain([all]).chain(all_but).collect()
    }

    /// The standard strategies and any other sets of rules, in each order and on each number of
    /// threads.
    pub fn across(sets: &[RuleSet], scans: &[Option<Scan>], threads: &[usize]) -> Vec<Self> {
        let mut kinds = Self::standard();
        for &set in sets {
            if kinds.iter().all(|known| known.rules != Some(set)) {
                kinds.push(Self::with_rules(set));
            }
        }
        let settings =
            threads.iter().flat_map(|&count| scans.iter().map(move |&scan| (count, scan)));
        let set_up =
            |(threads, scan)| kinds.iter().map(move |kind| Self { threads, scan, ..kind.clone() });
        settings.flat_map(set_up).collect()
    }

    fn with_rules(rules: RuleSet) -> Self {
        Self { name: rules.to_string(), rules: Some(rules), no_memo: false, scan: None, threads: 1 }
    }

    /// The flags of `count` that search this way, apart from the threads.
    pub fn flags(&self) -> String {
        let flags = [
            Some("--engine dfs".to_owned()),
            self.rules.map(|rules| format!("--prune {rules}")),
            self.no_memo.then(|| "--no-memo".into()),
            self.scan.map(|scan| format!("--order {scan}")),
        ];
        flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub(super) fn order(&self) -> &'static str {
        self.scan.map_or("auto", Scan::name)
    }
}
