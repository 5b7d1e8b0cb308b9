//! The local rules that are applied whenever two expressions are joined.

use super::AffineExprKind::{Binary, Constant, Dimension, Symbol};
use super::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr, AffineOperator};

impl AffineExpr {
    /// `left operator right`, simplified. The text has no way to write a product of two dimensions, or a divisor
    /// that holds one.
    pub fn binary(operator: AffineOperator, left: Self, right: Self) -> Self {
        // The rules recurse on their operands.
        let simplified = match operator {
            _ if left.depth().max(right.depth()) > Self::MAX_DEPTH => None,
            Add => sum(&left, &right),
            Mul => product(&left, &right),
            FloorDiv | CeilDiv => quotient(operator, &left, &right),
            Mod => remainder(&left, &right),
        };
        simplified.unwrap_or_else(|| {
            let swap = matches!(operator, Add | Mul)
                && match (left.kind(), right.kind()) {
                    (Dimension(a), Dimension(b)) | (Symbol(a), Symbol(b)) => a > b,
                    kinds => matches!(kinds, (Symbol(_), Dimension(_))),
                };
            if swap { Self::node(operator, right, left) } else { Self::node(operator, left, right) }
        })
    }

    /// Whether it is known to be a multiple of `factor`.
    pub fn is_multiple_of(&self, factor: i64) -> bool {
        self.known_divisor().is_multiple_of(factor.unsigned_abs())
    }
}

fn sum(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    match (left.as_constant(), right.as_constant()) {
        (Some(a), Some(b)) => return a.checked_add(b).map(Into::into),
        (a, _) if a.is_some() || left.is_symbolic() && !right.is_symbolic() => {
            return Some(right.clone() + left);
        }
        (_, Some(0)) => return Some(left.clone()),
        _ => {}
    }
    let offset = left.with_constant(Add);
    if let Some(((inner, a), b)) = offset.zip(right.as_constant()) {
        return Some(inner.clone() + a.checked_add(b)?);
    }
    let [(first, a), (second, b)] = [left, right].map(|term| term.with_constant(Mul).unwrap_or((term, 1)));
    if first == second {
        return Some(first.clone() * a.checked_add(b)?);
    }
    if let Some((inner, constant)) = offset {
        return Some(inner.clone() + right + constant);
    }
    sum_as_remainder(left, right)
}

/// `e - (e floordiv q) * q` is `e mod q`, also where `e` is the last term of a sum.
fn sum_as_remainder(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let (scaled, factor) = right.with_constant(Mul)?;
    if let Some((quotient, by)) = scaled.operands(Mul).filter(|_| factor == -1) {
        return (quotient.operands(FloorDiv)? == (left, by)).then(|| left.clone().modulo(by));
    }
    let (dividend, by) = scaled.operands(FloorDiv)?;
    if dividend == left && factor < 0 && by.as_constant()?.checked_neg() == Some(factor) {
        return Some(left.clone().modulo(by));
    }
    let (rest, last) = left.operands(Add)?;
    Some(rest.clone() + sum(last, right)?)
}

fn product(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    match (left.as_constant(), right.as_constant()) {
        (Some(a), Some(b)) => return a.checked_mul(b).map(Into::into),
        _ if !left.is_symbolic() && !right.is_symbolic() => return None,
        (a, _) if a.is_some() || !right.is_symbolic() => return Some(right.clone() * left),
        (_, Some(1)) => return Some(left.clone()),
        (_, Some(0)) => return Some(right.clone()),
        _ => {}
    }
    let (inner, factor) = left.with_constant(Mul)?;
    match right.as_constant() {
        Some(other) => Some(inner.clone() * factor.checked_mul(other)?),
        None => Some(inner.clone() * right * factor),
    }
}

fn quotient(operator: AffineOperator, left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let by = right.as_constant().filter(|&by| by != 0)?;
    if let Some(dividend) = left.as_constant() {
        return operator.evaluate(dividend, by).map(Into::into);
    }
    if by == 1 {
        return Some(left.clone());
    }
    if let Some((inner, factor)) = left.with_constant(Mul) {
        return (factor.checked_rem(by)? == 0).then(|| inner.clone() * (factor / by));
    }
    let (a, b) = left.operands(Add).filter(|_| operator == FloorDiv)?;
    (a.is_multiple_of(by) || b.is_multiple_of(by)).then(|| a.clone().floor_div(by) + b.clone().floor_div(by))
}

fn remainder(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let by = right.as_constant().filter(|&by| by >= 1)?;
    let rest = match left.kind() {
        Constant(value) => return Some(value.rem_euclid(by).into()),
        _ if left.is_multiple_of(by) => return Some(0.into()),
        Binary(Add, a, b) if a.is_multiple_of(by) => b,
        Binary(Add, a, b) if b.is_multiple_of(by) => a,
        Binary(Mod, inner, first)
            if first.as_constant().is_some_and(|first| first >= 1 && first % by == 0) =>
        {
            inner
        }
        _ => return None,
    };
    Some(rest.clone().modulo(by))
}
