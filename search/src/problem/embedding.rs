//! How a problem of two-cell placements is drawn on a surface.

/// A drawing of the graph whose vertices are the cells and whose edges are the placements.
///
/// It is only a hint. Any bearings describe a drawing without crossings on *some* surface; the
/// determinant engine works out which from Euler's formula, and ignores a drawing that it cannot
/// use. Wrong axes cost time and nothing else.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Embedding {
    /// For each placement, the direction in which it leaves each of its cells, the lesser cell
    /// first. Greater bearings lie further clockwise. Equal placements run side by side.
    pub bearings: Vec<[u8; 2]>,
    /// For each placement, whether clockwise at one end arrives as anticlockwise at the other.
    pub is_twisted: Vec<bool>,
    /// Directions in which to cut the graph, each as a level for every cell. The cells of one level
    /// should be few and, but for a join, part the lower levels from the higher.
    pub axes: Vec<Vec<u32>>,
}
