//! Affine maps and integer sets. They are carried and compared in MLIR's simplified spelling, never evaluated.

/// The inside of an `affine_map<...>` or `affine_set<...>`.
///
/// Make one with [`text::parse_attribute`](crate::text::parse_attribute).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "AffineMap", alias = "IntegerSet")]
pub struct Affine {
    pub(crate) dimensions: usize,
    pub(crate) symbols: usize,
    pub(crate) expressions: Box<[String]>,
}

impl Affine {
    /// The number of dimensions, which are called `d0`, `d1` and so on.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The number of symbols, which are called `s0`, `s1` and so on.
    pub fn symbols(&self) -> usize {
        self.symbols
    }

    /// The results of a map, such as `d0 + s0`, or the constraints of a set, such as `d0 - 3 >= 0`.
    pub fn expressions(&self) -> &[String] {
        &self.expressions
    }

    /// Whether it maps each dimension to itself.
    pub fn is_identity(&self) -> bool {
        let is_dimension = |(position, text): (usize, &String)| *text == format!("d{position}");
        self.expressions.len() == self.dimensions && self.expressions.iter().enumerate().all(is_dimension)
    }
}
