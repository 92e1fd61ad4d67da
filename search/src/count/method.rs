//! An engine that is set up for one problem.

use num_bigint::BigUint;

use super::{Counted, Engine, Options, Stats, auto, total};
use crate::determinant::Kasteleyn;
use crate::frontier::Index;
use crate::order::Order;
use crate::{Control, Problem, Result, dfs};

/// An engine that is set up for one problem.
pub enum Method {
    /// No numbers of tiles add up to the board's area.
    AreasDiffer,
    /// Depth-first search.
    Dfs(dfs::Options),
    /// The frontier engine, with its index built.
    Frontier(Box<Index>),
    /// The determinant, with its matrix ordered.
    Determinant(Box<Kasteleyn>),
}

impl Method {
    /// Sets up the engine that `options` ask for, or the one that looks quickest.
    pub fn choose(problem: &Problem, options: &Options, control: &Control) -> Result<Self> {
        let order = options.scan.map(|scan| Order::new(problem, scan));
        match (options.forced_engine(), order) {
            (None, order) => auto::choose(problem, order, control),
            (Some(Engine::Dfs), order) => {
                let Options { rules, no_memo, .. } = *options;
                Ok(Self::Dfs(dfs::Options { rules, no_memo, order, ..Default::default() }))
            }
            (Some(Engine::Frontier), Some(order)) => {
                Index::new(problem, order, control).map(Self::from)
            }
            (Some(Engine::Frontier), None) => Index::best(problem, control).map(Self::from),
            (Some(Engine::Determinant), _) => {
                Ok(Self::Determinant(Kasteleyn::new(problem, control)?.into()))
            }
        }
    }

    /// `None` if no engine is needed.
    pub fn engine(&self) -> Option<Engine> {
        match self {
            Self::AreasDiffer => None,
            Self::Dfs(_) => Some(Engine::Dfs),
            Self::Frontier(_) => Some(Engine::Frontier),
            Self::Determinant(_) => Some(Engine::Determinant),
        }
    }

    /// The scan order, if the engine follows a single one.
    pub fn order(&self) -> Option<&'static str> {
        match self {
            Self::Dfs(options) => options.order.as_ref().map(|order| order.name),
            Self::Frontier(index) => Some(index.order().name),
            Self::AreasDiffer | Self::Determinant(_) => None,
        }
    }

    /// Counts the problem that this was chosen for.
    pub fn run(
        &self,
        problem: &Problem,
        modulus: Option<&BigUint>,
        control: &Control,
    ) -> Result<Counted> {
        let mut searched = dfs::Stats::default();
        let by = match self {
            Self::AreasDiffer => Vec::new(),
            Self::Dfs(options) => {
                let options = dfs::Options { modulus: modulus.cloned(), ..options.clone() };
                let values = problem.tally_values();
                let search = |value| {
                    let control = control.part(value, values);
                    let (count, stats) =
                        dfs::count(&problem.with_tally_at(value), &options, &control)?;
                    searched += stats;
                    Ok(count)
                };
                (0..values).map(search).collect::<Result<_>>()?
            }
            Self::Frontier(index) => index.count(modulus, control)?,
            Self::Determinant(matrix) => vec![matrix.count(control)?],
        };
        Ok(self.counted(problem, by, modulus, searched))
    }

    /// Puts together the result of this method, from the counts by tally and any search's counters.
    pub fn counted(
        &self,
        problem: &Problem,
        mut by: Vec<BigUint>,
        modulus: Option<&BigUint>,
        searched: dfs::Stats,
    ) -> Counted {
        by.resize(problem.tally_values(), BigUint::ZERO);
        modulus.inspect(|&modulus| by.iter_mut().for_each(|count| *count %= modulus));
        let stats = match self {
            Self::AreasDiffer => Stats::None {},
            Self::Dfs(_) => Stats::Dfs(searched),
            Self::Frontier(index) => Stats::Frontier {
                states: index.states() as u64,
                widest_layer: index.widest() as u64,
                index_nodes: index.nodes(),
            },
            Self::Determinant(matrix) => Stats::Determinant { bound_bits: matrix.bits() },
        };
        Counted {
            total: total(&by, modulus),
            by,
            engine: self.engine(),
            order: self.order(),
            stats,
        }
    }
}

impl From<Index> for Method {
    fn from(index: Index) -> Self {
        Self::Frontier(Box::new(index))
    }
}
