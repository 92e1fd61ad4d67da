//! Pairs of the greatest score and a sum over the ways that reach it.

use super::classes::Classes;
use crate::Semiring;

/// The score of no way at all.
const NO_WAY: i32 = i32::MIN;

/// Restricts another semiring to the best tilings. With no objective, all are best.
pub(super) struct Best<S> {
    inner: S,
    /// For each class.
    scores: Vec<i32>,
}

#[derive(Clone, Copy)]
pub(super) struct Scored<V> {
    score: i32,
    pub sum: V,
}

impl<V> Scored<V> {
    /// `None` if there is no way.
    pub fn score(&self) -> Option<i64> {
        (self.score != NO_WAY).then_some(self.score.into())
    }

    /// The same score with another sum.
    pub fn with(&self, sum: V) -> Self {
        Self { score: self.score, sum }
    }
}

impl<S> Best<S> {
    pub fn new(classes: &Classes, inner: S) -> Self {
        Self { inner, scores: classes.worths.iter().map(|worth| worth.score).collect() }
    }

    /// Whether the best ways of `before`, and then a placement of `class`, are best ways of `whole`.
    pub fn extends<V>(&self, before: &Scored<V>, class: Option<u32>, whole: &Scored<V>) -> bool {
        before.score + self.score(class) == whole.score
    }

    /// The same if the best ways of `after` follow.
    pub fn joins<V>(
        &self,
        before: &Scored<V>,
        class: Option<u32>,
        after: &Scored<V>,
        whole: &Scored<V>,
    ) -> bool {
        before.score + self.score(class) + after.score == whole.score
    }

    #[inline(always)]
    fn score(&self, class: Option<u32>) -> i32 {
        class.map_or(0, |class| self.scores[class as usize])
    }
}

impl<S: Semiring> Semiring for Best<S> {
    type Value = Scored<S::Value>;

    const HAS_LANES: bool = S::HAS_LANES;

    #[inline(always)]
    fn zero(&self) -> Self::Value {
        Scored { score: NO_WAY, sum: self.inner.zero() }
    }

    fn one(&self) -> Self::Value {
        Scored { score: 0, sum: self.inner.one() }
    }

    #[inline(always)]
    fn add_product(&self, best: &mut Self::Value, class: Option<u32>, value: &Self::Value) {
        if value.score == NO_WAY {
            return;
        }
        let score = value.score + self.score(class);
        if score > best.score {
            *best = Scored { score, sum: self.inner.zero() };
        }
        if score == best.score {
            self.inner.add_product(&mut best.sum, class, &value.sum);
        }
    }

    fn heap_bytes(&self, value: &Self::Value) -> usize {
        self.inner.heap_bytes(&value.sum)
    }
}
