//! Affine maps: lists of expressions over the same inputs.

use std::sync::Arc;
use std::{fmt, mem};

use super::{AffineExpr, AffineExprKind, spell};

/// A function from dimensions and symbols to a list of integers. Cloning is cheap.
///
/// [`Attr::affine_map`](crate::Attr::affine_map) makes an attribute of it. It is also a kind of attribute for
/// [`dialect!`](crate::dialect), whose value is `&AffineMap`.
///
/// ```
/// use unbraid_ir::{AffineExpr, AffineMap};
///
/// let [i, j] = [0, 1].map(AffineExpr::dimension);
/// let row_major = AffineMap::new(2, 0, [i * 8 + j]);
/// let column_major = row_major.compose(&AffineMap::from_dimensions(2, [1, 0]));
/// assert_eq!(column_major.simplify().to_string(), "(d0, d1) -> (d0 + d1 * 8)");
/// assert_eq!(column_major.evaluate(&[3, 2]), Some(vec![19]));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AffineMap {
    dimensions: usize,
    symbols: usize,
    results: Arc<[AffineExpr]>,
}

/// Building.
impl AffineMap {
    /// The map with these numbers of inputs, and these results.
    ///
    /// # Panics
    /// If a result holds a dimension or a symbol that the map does not have.
    #[track_caller]
    pub fn new(dimensions: usize, symbols: usize, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self { dimensions, symbols, results: results.into_iter().collect() }.checked()
    }

    #[track_caller]
    fn checked(self) -> Self {
        let stray = self.leaves().find(|leaf| match leaf.kind() {
            AffineExprKind::Dimension(position) => position >= self.dimensions,
            AffineExprKind::Symbol(position) => position >= self.symbols,
            _ => false,
        });
        if let Some(stray) = stray {
            panic!("`{stray}` is not an input of `{self}`; give the map more dimensions or symbols");
        }
        self
    }

    /// The map whose results are the dimensions at `positions`, such as a permutation. It panics as
    /// [`new`](Self::new) does.
    #[track_caller]
    #[doc(alias = "getPermutationMap", alias = "getMultiDimMapWithTargets")]
    pub fn from_dimensions(dimensions: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        Self::new(dimensions, 0, positions.into_iter().map(AffineExpr::dimension))
    }

    /// `(d0, d1, ...) -> (d0, d1, ...)`.
    pub fn identity(dimensions: usize) -> Self {
        Self::from_dimensions(dimensions, 0..dimensions)
    }

    /// The map whose results are its last `results` dimensions, or all if it has fewer.
    pub fn minor_identity(dimensions: usize, results: usize) -> Self {
        Self::from_dimensions(dimensions, dimensions.saturating_sub(results)..dimensions)
    }

    /// `() -> (value)`.
    pub fn constant(value: i64) -> Self {
        Self::new(0, 0, [value.into()])
    }

    /// The results of all `maps` in a row. They share their dimensions, and each keeps symbols of its own.
    #[doc(alias = "concatAffineMaps")]
    pub fn concat<'a>(maps: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut dimensions, mut symbols, mut results) = (0, 0, Vec::new());
        for map in maps {
            results.extend(map.shifted_results(symbols));
            (dimensions, symbols) = (dimensions.max(map.dimensions), symbols + map.symbols);
        }
        Self::new(dimensions, symbols, results)
    }

    /// The results, with each symbol `by` places later.
    fn shifted_results(&self, by: usize) -> Vec<AffineExpr> {
        let symbols: Vec<_> = (by..by + self.symbols).map(AffineExpr::symbol).collect();
        self.results.iter().map(|result| result.replace(&[], &symbols)).collect()
    }

    /// The map with the same inputs and other results. It panics as [`new`](Self::new) does.
    #[track_caller]
    pub fn with_results(&self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self::new(self.dimensions, self.symbols, results)
    }

    /// The map with only the results at `positions`, in that order.
    ///
    /// # Panics
    /// If there is no result at a position.
    #[doc(alias = "getSubMap")]
    pub fn select(&self, positions: impl IntoIterator<Item = usize>) -> Self {
        self.with_results(positions.into_iter().map(|position| self.results[position].clone()))
    }

    /// The map that applies `inner`, and then this one. It has the symbols of this one, then those of `inner`.
    ///
    /// # Panics
    /// Unless `inner` has a result for each dimension of this map.
    #[track_caller]
    pub fn compose(&self, inner: &Self) -> Self {
        assert!(
            inner.results.len() == self.dimensions,
            "`{inner}` needs a result for each dimension of `{self}`"
        );
        let dimensions = inner.shifted_results(self.symbols);
        let results = self.results.iter().map(|result| result.replace(&dimensions, &[]));
        Self::new(inner.dimensions, self.symbols + inner.symbols, results)
    }

    /// The map with each result [simplified](AffineExpr::simplify).
    pub fn simplify(&self) -> Self {
        self.with_results(self.results.iter().map(AffineExpr::simplify))
    }

    /// The map without its [unused dimensions](Self::unused_dimensions).
    #[doc(alias = "compressUnusedDims")]
    pub fn compress_dimensions(&self) -> Self {
        let mut kept = 0;
        let renumber = |unused: bool| {
            kept += usize::from(!unused);
            AffineExpr::dimension(kept - usize::from(!unused))
        };
        let dimensions: Vec<_> = self.unused_dimensions().into_iter().map(renumber).collect();
        Self::new(kept, self.symbols, self.results.iter().map(|result| result.replace(&dimensions, &[])))
    }

    /// The map from the results back to the dimensions, if each dimension is a result. Where one is several, the
    /// first counts.
    pub fn inverse_permutation(&self) -> Option<Self> {
        let mut positions = vec![None; self.dimensions];
        for (position, result) in self.results.iter().enumerate() {
            if let Some(dimension) = result.as_dimension() {
                positions[dimension].get_or_insert(position);
            }
        }
        let positions: Vec<usize> = positions.into_iter().collect::<Option<_>>()?;
        Some(Self::from_dimensions(self.results.len(), positions))
    }
}

/// Queries.
impl AffineMap {
    /// The number of dimensions.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The number of symbols.
    pub fn symbols(&self) -> usize {
        self.symbols
    }

    /// The number of dimensions and symbols together.
    pub fn inputs(&self) -> usize {
        self.dimensions + self.symbols
    }

    /// The results.
    pub fn results(&self) -> &[AffineExpr] {
        &self.results
    }

    /// The dimensions, symbols and constants of all results, from left to right.
    pub fn leaves(&self) -> impl Iterator<Item = &AffineExpr> {
        self.results.iter().flat_map(AffineExpr::leaves)
    }

    /// The results for `inputs`, which are the dimensions and then the symbols; unless their number is wrong or
    /// a result [has no value](AffineExpr::evaluate).
    pub fn evaluate(&self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dimensions, symbols) =
            (inputs.len() == self.inputs()).then(|| inputs.split_at(self.dimensions))?;
        self.results.iter().map(|result| result.evaluate(dimensions, symbols)).collect()
    }

    /// Its only result, if that is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        if let [result] = self.results() { result.as_constant() } else { None }
    }

    /// The position of the dimension that each result is, if all are dimensions.
    pub fn result_dimensions(&self) -> Option<Vec<usize>> {
        self.results.iter().map(AffineExpr::as_dimension).collect()
    }

    /// For each dimension, whether no result holds it.
    pub fn unused_dimensions(&self) -> Vec<bool> {
        let mut unused = vec![true; self.dimensions];
        self.leaves().filter_map(AffineExpr::as_dimension).for_each(|position| unused[position] = false);
        unused
    }

    /// Whether its results are its dimensions, in order.
    pub fn is_identity(&self) -> bool {
        self.results.len() == self.dimensions && self.ends_in_order(false)
    }

    /// Whether it has no symbols, and its results are its last dimensions, in order.
    pub fn is_minor_identity(&self) -> bool {
        self.symbols == 0 && self.ends_in_order(false)
    }

    /// As [`is_minor_identity`](Self::is_minor_identity), but any result may be 0.
    pub fn is_minor_identity_with_broadcasts(&self) -> bool {
        self.symbols == 0 && self.ends_in_order(true)
    }

    fn ends_in_order(&self, zeros: bool) -> bool {
        let fits = |(result, position): (&AffineExpr, usize)| {
            result.as_dimension() == Some(position) || zeros && result.as_constant() == Some(0)
        };
        let first = self.dimensions.checked_sub(self.results.len());
        first.is_some_and(|first| self.results.iter().zip(first..).all(fits))
    }

    /// Whether it has no symbols, and its results are its dimensions in any order.
    pub fn is_permutation(&self) -> bool {
        self.results.len() == self.dimensions && self.is_projected_permutation()
    }

    /// Whether it has no symbols, and its results are some of its dimensions, each at most once.
    pub fn is_projected_permutation(&self) -> bool {
        self.selects_dimensions(false)
    }

    /// As [`is_projected_permutation`](Self::is_projected_permutation), but any result may be 0. There are still
    /// no more results than dimensions.
    pub fn is_projected_permutation_with_zeros(&self) -> bool {
        self.selects_dimensions(true)
    }

    fn selects_dimensions(&self, zeros: bool) -> bool {
        let mut seen = vec![false; self.dimensions];
        let fits = |result: &AffineExpr| match result.as_dimension() {
            Some(position) => !mem::replace(&mut seen[position], true),
            None => zeros && result.as_constant() == Some(0),
        };
        self.symbols == 0 && self.results.len() <= self.dimensions && self.results.iter().all(fits)
    }
}

/// `(d0)[s0] -> (d0 + s0)`.
impl fmt::Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        spell::inputs(f, self.dimensions, self.symbols)?;
        spell::list(f, " -> (", self.results.iter(), ")")
    }
}

impl fmt::Debug for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
