//! Lets the search add up the values of any semiring.
//!
//! The values travel in [`Number`]s with their type erased, so the search is compiled once for each
//! width of state, and not again for each semiring. A dead state's value stays [`Number::ZERO`] and
//! allocates nothing.

use std::borrow::Cow;
use std::sync::Arc;

use super::number::{Large, Number};
use crate::Semiring;
use crate::problem::PlacementId;

/// A semiring with its type erased.
pub(super) trait Elements: Sync {
    /// See [`Semiring::add_product`]. `sum` is zero, or what earlier calls have made of zero.
    fn add_product(&self, sum: &mut Number, placement: Option<PlacementId>, value: &Number);
}

impl<S: Semiring<Value: 'static>> Elements for S {
    fn add_product(&self, sum: &mut Number, placement: Option<PlacementId>, value: &Number) {
        if value.is_zero() {
            return;
        }
        if sum.is_zero() {
            *sum = Number::Large(Arc::new(Large::Value { value: Box::new(self.zero()), bytes: 0 }));
        }
        let Some(Large::Value { value: total, bytes }) = sum.unshared() else {
            unreachable!("a sum is shared only when it is finished")
        };
        let total = total.downcast_mut().expect("a search has one semiring");
        Semiring::add_product(self, total, placement, &value_of(self, value));
        *bytes = self.heap_bytes(total);
    }
}

/// What a number of a weighted search stands for.
pub(super) fn value_of<'a, S: Semiring<Value: 'static>>(
    semiring: &S,
    number: &'a Number,
) -> Cow<'a, S::Value> {
    match number.large() {
        Some(Large::Value { value, .. }) => {
            Cow::Borrowed(value.downcast_ref().expect("a search has one semiring"))
        }
        _ if number.is_zero() => Cow::Owned(semiring.zero()),
        _ => Cow::Owned(semiring.one()),
    }
}
