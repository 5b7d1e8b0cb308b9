//! Simplifying a whole expression, by writing it as one sum of terms with their coefficients.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::expr::gcd;
use super::{AffineExpr, AffineExprKind, AffineOperator};

/// What a coefficient multiplies, in the order in which the terms are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Dimension(usize),
    Symbol(usize),
    /// A part that is not linear, by its number in [`Flattener`].
    Opaque(usize),
    One,
}

/// No coefficient is zero.
#[derive(Clone, Default)]
struct Sum(BTreeMap<Term, i64>);

impl Sum {
    fn of(term: Term, coefficient: i64) -> Self {
        Self((coefficient != 0).then_some((term, coefficient)).into_iter().collect())
    }

    fn as_constant(&self) -> Option<i64> {
        self.0.keys().all(|&term| term == Term::One).then(|| self.0.get(&Term::One).copied().unwrap_or(0))
    }

    fn plus(self, other: Self) -> Option<Self> {
        let (mut long, short) = if self.0.len() < other.0.len() { (other, self) } else { (self, other) };
        for (term, coefficient) in short.0 {
            let total = long.0.remove(&term).unwrap_or(0).checked_add(coefficient)?;
            long.0.extend((total != 0).then_some((term, total)));
        }
        Some(long)
    }

    fn times(mut self, factor: i64) -> Option<Self> {
        for coefficient in self.0.values_mut() {
            *coefficient = coefficient.checked_mul(factor)?;
        }
        Some(if factor == 0 { Self::default() } else { self })
    }

    /// The fraction `self / divisor` in its lowest terms. The divisor is positive.
    fn reduced(mut self, divisor: i64) -> (Self, i64) {
        let coefficients = self.0.values().map(|coefficient| coefficient.unsigned_abs());
        let common = coefficients.fold(divisor.unsigned_abs(), gcd).cast_signed();
        self.0.values_mut().for_each(|coefficient| *coefficient /= common);
        (self, divisor / common)
    }
}

#[derive(Default)]
struct Flattener {
    opaque: Vec<AffineExpr>,
    numbers: FxHashMap<AffineExpr, usize>,
}

impl Flattener {
    /// It gives up on overflow, and on a part whose size passes `limit`.
    fn flatten(&mut self, expr: &AffineExpr, limit: usize) -> Option<Sum> {
        let sum = expr.try_fold(|expr, operands| match expr.kind() {
            AffineExprKind::Dimension(position) => Ok(Sum::of(Term::Dimension(position), 1)),
            AffineExprKind::Symbol(position) => Ok(Sum::of(Term::Symbol(position), 1)),
            AffineExprKind::Constant(value) => Ok(Sum::of(Term::One, value)),
            AffineExprKind::Binary(operator, ..) => {
                let sum = operands.and_then(|(left, right)| self.join(operator, left, right));
                sum.filter(|_| self.opaque.last().is_none_or(|last| last.size() <= limit)).ok_or(())
            }
        });
        sum.ok()
    }

    fn join(&mut self, operator: AffineOperator, left: Sum, right: Sum) -> Option<Sum> {
        match (operator, left.as_constant(), right.as_constant()) {
            (Add, ..) => left.plus(right),
            (Mul, _, Some(factor)) => left.times(factor),
            (Mul, Some(factor), _) => right.times(factor),
            (FloorDiv | CeilDiv, _, Some(divisor @ 1..)) => Some(self.divide(operator, left, divisor)),
            (Mod, _, Some(modulus @ 1..)) => {
                let multiple = self.divide(FloorDiv, left.clone(), modulus).times(-modulus)?;
                left.plus(multiple)
            }
            _ => Some(self.opaque(AffineExpr::binary(operator, self.rebuild(&left), self.rebuild(&right)))),
        }
    }

    fn divide(&mut self, operator: AffineOperator, dividend: Sum, divisor: i64) -> Sum {
        match dividend.reduced(divisor) {
            (exact, 1) => exact,
            (dividend, by) => self.opaque(AffineExpr::binary(operator, self.rebuild(&dividend), by.into())),
        }
    }

    fn opaque(&mut self, expr: AffineExpr) -> Sum {
        if let Some(value) = expr.as_constant() {
            return Sum::of(Term::One, value);
        }
        let number = *self.numbers.entry(expr).or_insert_with_key(|expr| {
            self.opaque.push(expr.clone());
            self.opaque.len() - 1
        });
        Sum::of(Term::Opaque(number), 1)
    }

    fn rebuild(&self, sum: &Sum) -> AffineExpr {
        sum.0.iter().fold(AffineExpr::constant(0), |total, (&term, &coefficient)| {
            let term = match term {
                Term::Dimension(position) => AffineExpr::dimension(position),
                Term::Symbol(position) => AffineExpr::symbol(position),
                Term::Opaque(number) => self.opaque[number].clone(),
                Term::One => AffineExpr::constant(1),
            };
            total + term * coefficient
        })
    }
}

impl AffineExpr {
    /// The same function with like terms gathered and fractions reduced: dimensions come first, then symbols,
    /// quotients and the constant. It is left as it is if that would overflow, or make it several times as long.
    #[doc(alias = "simplifyAffineExpr")]
    pub fn simplify(&self) -> Self {
        // A remainder is written with its dividend twice, which adds up where they nest.
        let (mut flattener, limit) = (Flattener::default(), self.size().saturating_mul(4));
        let flat = flattener.flatten(self, limit).map(|sum| flattener.rebuild(&sum));
        let fits = |flat: &Self| flat.size() <= limit && flat.depth() <= self.depth().max(Self::MAX_DEPTH);
        flat.filter(fits).unwrap_or_else(|| self.clone())
    }
}
