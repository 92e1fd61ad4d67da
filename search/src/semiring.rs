//! The numbers that an engine adds up.

use crate::problem::PlacementId;

/// A commutative semiring, with an element for each placement. An engine finds the sum over all
/// tilings of the product of their placements' elements, and knows nothing else about them.
pub trait Semiring: Sync {
    /// An element.
    type Value: Clone + Send + Sync + 'static;

    /// Whether its arithmetic is worth compiling once for each set of vector instructions.
    const HAS_LANES: bool = false;

    /// The sum over no tilings.
    fn zero(&self) -> Self::Value;

    /// The product over no placements.
    fn one(&self) -> Self::Value;

    /// Adds to `sum` the product of `value` and the element of `placement`, or else `value` itself.
    fn add_product(
        &self,
        sum: &mut Self::Value,
        placement: Option<PlacementId>,
        value: &Self::Value,
    );

    /// What `value` holds outside its `size_of`.
    fn heap_bytes(&self, _value: &Self::Value) -> usize {
        0
    }
}
