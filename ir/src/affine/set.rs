//! Integer sets: the points at which some affine constraints all hold.

use std::fmt;
use std::sync::Arc;

use super::{AffineExpr, AffineMap, spell};

/// The inputs for which each of some expressions is zero, or is not negative. Cloning is cheap.
///
/// [`Attr::integer_set`](crate::Attr::integer_set) makes an attribute of it. It is also a kind of attribute for
/// [`dialect!`](crate::dialect), whose value is `&IntegerSet`.
///
/// ```
/// use unbraid_ir::{AffineExpr, IntegerSet};
///
/// let i = AffineExpr::dimension(0);
/// let set = IntegerSet::new(1, 0, [(i.clone() - 3, false), (i.modulo(2), true)]);
/// assert_eq!(set.to_string(), "(d0) : (d0 - 3 >= 0, d0 mod 2 == 0)");
/// assert_eq!([2, 4, 5].map(|i| set.contains(&[i])), [Some(false), Some(true), Some(false)]);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    map: AffineMap,
    equalities: Arc<[bool]>,
}

impl IntegerSet {
    /// The set of `constraints`. Each is an expression, with `true` for `== 0` or `false` for `>= 0`. No
    /// constraint is written `0 == 0`. It panics as [`AffineMap::new`] does.
    #[track_caller]
    pub fn new(
        dimensions: usize,
        symbols: usize,
        constraints: impl IntoIterator<Item = (AffineExpr, bool)>,
    ) -> Self {
        let mut constraints = constraints.into_iter().peekable();
        let always = constraints.peek().is_none().then_some((AffineExpr::constant(0), true));
        let (results, equalities): (Vec<_>, Vec<_>) = constraints.chain(always).unzip();
        Self { map: AffineMap::new(dimensions, symbols, results), equalities: equalities.into() }
    }

    /// The map from its inputs to the left side of each constraint.
    pub fn map(&self) -> &AffineMap {
        &self.map
    }

    /// The set with other inputs and left sides, and the same relations.
    ///
    /// # Panics
    /// Unless `map` has a result for each constraint.
    #[track_caller]
    pub fn with_map(&self, map: AffineMap) -> Self {
        assert!(
            map.results().len() == self.equalities.len(),
            "`{map}` needs a result for each constraint of `{self}`"
        );
        Self { map, equalities: self.equalities.clone() }
    }

    /// Each left side, with whether it must be zero rather than not negative.
    pub fn constraints(&self) -> impl ExactSizeIterator<Item = (&AffineExpr, bool)> {
        self.map.results().iter().zip(self.equalities.iter().copied())
    }

    /// Whether all constraints hold for `inputs`, if they can be [evaluated](AffineMap::evaluate).
    pub fn contains(&self, inputs: &[i64]) -> Option<bool> {
        let holds = |(value, &equality): (i64, &bool)| if equality { value == 0 } else { value >= 0 };
        Some(self.map.evaluate(inputs)?.into_iter().zip(self.equalities.iter()).all(holds))
    }

    pub(crate) fn spelled_constraints(&self) -> impl Iterator<Item = String> {
        self.constraints().map(|(expr, equality)| format!("{expr} {} 0", if equality { "==" } else { ">=" }))
    }
}

/// `(d0)[s0] : (d0 - s0 >= 0)`.
impl fmt::Display for IntegerSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        spell::inputs(f, self.map.dimensions(), self.map.symbols())?;
        spell::list(f, " : (", self.spelled_constraints(), ")")
    }
}

impl fmt::Debug for IntegerSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
