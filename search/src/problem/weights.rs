//! What a tiling is worth, beyond counting as one.

use indexmap::IndexSet;
use num_rational::BigRational;

/// A number for each placement. A tiling's value is the sum over its placements.
pub type Statistic = Vec<i64>;

/// The default is a plain count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Weights {
    /// A tiling counts as the product of its placements' factors.
    pub factors: Option<Factors>,
    /// Tilings are told apart by the values of these.
    pub statistics: Vec<Statistic>,
    /// Only the tilings with the greatest value of this count, whatever their factors.
    pub objective: Option<Statistic>,
}

/// A rational number for each placement. Few are distinct, so each is kept once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Factors {
    values: Vec<BigRational>,
    indices: Vec<u32>,
}

impl Factors {
    /// The distinct factors.
    pub fn values(&self) -> &[BigRational] {
        &self.values
    }

    /// For each placement, the index of its factor in [`Factors::values`].
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The factor of a placement.
    pub fn of(&self, placement: usize) -> &BigRational {
        &self.values[self.indices[placement] as usize]
    }
}

impl FromIterator<BigRational> for Factors {
    fn from_iter<I: IntoIterator<Item = BigRational>>(factors: I) -> Self {
        let mut values = IndexSet::new();
        let indices = factors.into_iter().map(|one| values.insert_full(one).0 as u32).collect();
        Self { values: values.into_iter().collect(), indices }
    }
}

impl Weights {
    /// Whether every tiling counts as one, and all go into one total.
    pub fn is_plain(&self) -> bool {
        self.factors.is_none() && self.sums().next().is_none()
    }

    /// Whether no factor is a fraction.
    pub fn has_whole_factors(&self) -> bool {
        self.factors.iter().flat_map(Factors::values).all(BigRational::is_integer)
    }

    /// The statistics, and then the objective.
    pub fn sums(&self) -> impl Iterator<Item = &Statistic> {
        self.statistics.iter().chain(&self.objective)
    }

    pub(super) fn has_length(&self, placements: usize) -> bool {
        self.factors.iter().all(|factors| factors.indices.len() == placements)
            && self.sums().all(|values| values.len() == placements)
    }

    /// Whether two placements are worth the same in every way.
    pub(super) fn agree(&self, a: usize, b: usize) -> bool {
        self.factors.iter().all(|factors| factors.indices[a] == factors.indices[b])
            && self.sums().all(|values| values[a] == values[b])
    }

    /// The weights of placements that each stand for a group of ours.
    pub(super) fn grouped<'a>(&self, groups: impl Iterator<Item = &'a [u32]> + Clone) -> Self {
        let summed = |values: &Statistic| {
            let sum = |group: &[u32]| group.iter().map(|&id| values[id as usize]).sum();
            groups.clone().map(sum).collect()
        };
        let multiplied = |factors: &Factors| {
            let product = |group: &[u32]| group.iter().map(|&id| factors.of(id as usize)).product();
            groups.clone().map::<BigRational, _>(product).collect()
        };
        Self {
            factors: self.factors.as_ref().map(multiplied),
            statistics: self.statistics.iter().map(summed).collect(),
            objective: self.objective.as_ref().map(summed),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let factors = self.factors.as_ref().map_or(0, |factors| size_of_val(&factors.indices[..]));
        factors + self.sums().map(|values| size_of_val(&values[..])).sum::<usize>()
    }
}
