//! The ways to search that a profile compares.

use std::sync::Arc;

use tilecount_puzzle::{Puzzle, colouring};
use tilecount_search::dfs::{self, Prune, Pruning, Rule, View};
use tilecount_search::order::{Order, Scan};
use tilecount_search::{Control, Result};

/// One way to search.
#[derive(Clone, Debug)]
pub struct Strategy {
    /// What its rules are called in a profile.
    pub name: String,
    /// `None` leaves the rules to the engine.
    pub rules: Option<Pruning>,
    /// Expressions of further colourings for the `parity` rule.
    pub colourings: Vec<String>,
    /// A rule of the user's, with its name.
    pub user_rule: Option<(String, Arc<dyn Prune>)>,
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
        let plain = Self { name: Self::PLAIN.into(), ..Self::with_rules(Pruning::NONE) };
        let first = [
            Self { name: "default".into(), rules: None, ..plain.clone() },
            Self { name: "no memo".into(), no_memo: true, ..plain.clone() },
            plain,
        ];
        let alone = Rule::ALL.map(|rule| Self::with_rules(Pruning::NONE.with(rule)));
        let all_but = Rule::ALL.map(|rule| Self {
            name: format!("all but {rule}"),
            ..Self::with_rules(Pruning::ALL.without(rule))
        });
        let all = Self { name: "all".into(), ..Self::with_rules(Pruning::ALL) };
        first.into_iter().chain(alone).chain([all]).chain(all_but).collect()
    }

    /// The standard strategies and any other sets of rules. Those that may use the `parity` rule
    /// get the `colourings`.
    pub fn standard_and(sets: &[Pruning], colourings: &[String]) -> Vec<Self> {
        let mut kinds = Self::standard();
        for &set in sets {
            if kinds.iter().all(|known| known.rules != Some(set)) {
                kinds.push(Self::with_rules(set));
            }
        }
        for kind in &mut kinds {
            if kind.rules.is_none_or(|rules| rules.contains(Rule::Parity)) {
                kind.colourings = colourings.to_vec();
            }
        }
        kinds
    }

    /// A user's rule alone, and beside the engine's own choice.
    pub fn of_user_rule(name: &str, rule: Arc<dyn Prune>) -> [Self; 2] {
        let user_rule = Some((name.to_owned(), rule));
        let alone = Self { name: name.into(), user_rule, ..Self::with_rules(Pruning::NONE) };
        [alone.clone(), Self { name: format!("default + {name}"), rules: None, ..alone }]
    }

    /// Each of `kinds` in each order and on each number of threads.
    pub fn across(kinds: &[Self], scans: &[Option<Scan>], threads: &[usize]) -> Vec<Self> {
        let settings =
            threads.iter().flat_map(|&count| scans.iter().map(move |&scan| (count, scan)));
        let set_up =
            |(threads, scan)| kinds.iter().map(move |kind| Self { threads, scan, ..kind.clone() });
        settings.flat_map(set_up).collect()
    }

    fn with_rules(rules: Pruning) -> Self {
        Self {
            name: rules.to_string(),
            rules: Some(rules),
            colourings: Vec::new(),
            user_rule: None,
            no_memo: false,
            scan: None,
            threads: 1,
        }
    }

    /// The flags of `count` that search this way, apart from the threads and a user's rule.
    pub fn flags(&self) -> String {
        let flags = [
            Some("--engine dfs".to_owned()),
            self.rules.map(|rules| format!("--prune {rules}")),
            self.no_memo.then(|| "--no-memo".into()),
            self.scan.map(|scan| format!("--order {scan}")),
        ];
        let colourings = self.colourings.iter().map(|text| format!("--colouring='{text}'"));
        flags.into_iter().flatten().chain(colourings).collect::<Vec<_>>().join(" ")
    }

    /// The options of one run under `control`.
    pub(super) fn options(&self, puzzle: &Puzzle, control: &Control) -> Result<dfs::Options> {
        let timed = |(_, rule): &(String, Arc<dyn Prune>)| -> Arc<dyn Prune> {
            Arc::new(Timed(rule.clone(), control.clone()))
        };
        Ok(dfs::Options {
            rules: self.rules,
            no_memo: self.no_memo,
            order: self.scan.map(|scan| Order::by(puzzle, scan, control)).transpose()?,
            colourings: colouring::evaluate(puzzle, &self.colourings, control)?,
            user_rule: self.user_rule.as_ref().map(timed),
            ..Default::default()
        })
    }

    pub(super) fn order(&self) -> &'static str {
        self.scan.map_or("auto", Scan::name)
    }
}

/// A user's rule may be far slower than the search expects, so the clock is read at each call.
struct Timed(Arc<dyn Prune>, Control);

impl Prune for Timed {
    fn cuts(&self, state: &View) -> Result<bool> {
        self.1.check()?;
        self.0.cuts(state)
    }
}
