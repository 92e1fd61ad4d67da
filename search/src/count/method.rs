//! Sets an engine up for one problem, and runs it.

use num_bigint::BigUint;

use super::auto::Choice;
use super::layering::{Layering, Scope};
use super::{Answer, Engine, Method, Options, Stats, auto, plain_sums};
use crate::determinant::Kasteleyn;
use crate::frontier::Agenda;
use crate::frontier::hashed::Hashed;
use crate::{Control, Error, Problem, Result, dfs, weighted};

impl Method {
    /// Sets up the engine that `options` ask for, or the one that looks quickest.
    pub fn choose(problem: &Problem, options: &Options, control: &Control) -> Result<Self> {
        Ok(Self::choose_within(problem, options, Scope::TILINGS, control)?.method)
    }

    /// The same for a narrower purpose, which may allow a quicker method.
    pub(crate) fn choose_within(
        problem: &Problem,
        options: &Options,
        scope: Scope,
        control: &Control,
    ) -> Result<Choice> {
        let order = options.order(problem, control)?;
        let method = match options.forced_engine() {
            None => return auto::choose(problem, order, scope, control),
            Some(Engine::Dfs) => {
                let Options { rules, no_memo, .. } = *options;
                let colourings = options.colourings.clone();
                Self::Dfs(dfs::Options { rules, no_memo, order, colourings, ..Default::default() })
            }
            Some(Engine::Frontier) => Layering::new(problem, order, scope, control)?.best()?,
            Some(Engine::Determinant) => {
                Self::Determinant(Kasteleyn::new(problem, control)?.into())
            }
        };
        Ok(method.into())
    }

    /// `None` if no engine is needed.
    pub fn engine(&self) -> Option<Engine> {
        match self {
            Self::AreasDiffer => None,
            Self::Dfs(_) => Some(Engine::Dfs),
            Self::Frontier(_) | Self::Hashed(_) => Some(Engine::Frontier),
            Self::Determinant(_) => Some(Engine::Determinant),
        }
    }

    /// The scan order, if the engine follows a single one.
    pub fn order(&self) -> Option<&'static str> {
        match self {
            Self::Dfs(options) => options.order.as_ref().map(|order| order.name),
            Self::Frontier(index) => Some(index.order().name),
            Self::Hashed(hashed) => Some(hashed.order),
            Self::AreasDiffer | Self::Determinant(_) => None,
        }
    }

    /// Counts the problem that this was chosen for, all at once. Under a modulus the sums may be
    /// any that have the right remainders.
    pub fn run(
        &self,
        problem: &Problem,
        modulus: Option<&BigUint>,
        control: &Control,
    ) -> Result<Answer> {
        let (mut searched, mut spare_prime_agrees) = (dfs::Stats::default(), false);
        let counts = match self {
            Self::AreasDiffer => Vec::new(),
            _ if !problem.weights().is_plain() => {
                return Ok(self.answer(weighted::sums(problem, self, control)?, searched));
            }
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
            Self::Frontier(index) => {
                let counts;
                (counts, spare_prime_agrees) =
                    index.count_by(Agenda::default(), modulus, control)?;
                counts
            }
            Self::Hashed(hashed) => vec![hashed.count.into()],
            Self::Determinant(matrix) => vec![matrix.count(control)?],
        };
        let sums = plain_sums(counts, problem.tally().is_some());
        Ok(Answer { spare_prime_agrees, ..self.answer(sums, searched) })
    }

    /// The result of this method, from its sums and any search's counters.
    pub(crate) fn answer(&self, sums: weighted::Sums, searched: dfs::Stats) -> Answer {
        let stats = match self {
            Self::Dfs(_) if searched != dfs::Stats::default() => Stats::Dfs(searched),
            Self::AreasDiffer | Self::Dfs(_) => Stats::None {},
            Self::Frontier(index) => Stats::Frontier {
                states: index.states() as u64,
                widest_layer: index.widest() as u64,
                index_nodes: index.nodes(),
            },
            Self::Hashed(Hashed { states, widest, .. }) => {
                Stats::Frontier { states: *states, widest_layer: *widest, index_nodes: 0 }
            }
            Self::Determinant(matrix) => Stats::Determinant { bound_bits: matrix.bits() },
        };
        Answer {
            sums,
            engine: self.engine(),
            order: self.order(),
            stats,
            spare_prime_agrees: false,
        }
    }
}

/// Counts one problem's tilings all at once, and tells `started` each method that it starts.
pub(crate) fn answer_term(
    problem: &Problem,
    options: &Options,
    control: &Control,
    started: &mut dyn FnMut(&Method),
) -> Result<Answer> {
    let (problem, modulus) =
        (&*auto::prepared(problem, options, control)?, options.modulus.as_ref());
    let Choice { mut method, trial, node_limit } =
        Method::choose_within(problem, options, Scope::COUNT, control)?;
    started(&method);
    if let Some((count, searched)) = trial.filter(|_| problem.weights().is_plain()) {
        return Ok(method.answer(plain_sums(vec![count], false), searched));
    }
    if let (Method::Dfs(search), Some(nodes)) = (&method, node_limit) {
        match Method::Dfs(dfs::Options { node_limit, ..search.clone() })
            .run(problem, modulus, control)
        {
            Err(Error::Declined(_)) => {}
            outcome => return outcome,
        }
        if let Some(index) =
            auto::second_turn(problem, options.order(problem, control)?, nodes, control)?
        {
            method = index;
            started(&method);
        }
    }
    method.run(problem, modulus, control)
}
