//! Affine expressions, simplified as they are built by the rules that MLIR applies when it reads one.
//! A rule whose arithmetic would overflow is not applied.

use rustc_hash::FxHashMap;

use self::Node::{Binary, Constant, Dimension, Symbol};
use self::Operator::{Add, CeilDiv, FloorDiv, Mod, Mul};

/// Simplifying and spelling recurse on the depth of an expression.
pub(super) const MAX_DEPTH: u32 = 500;

/// Equal expressions have the same index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Expr(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Add,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Dimension(usize),
    Symbol(usize),
    Constant(i64),
    Binary(Operator, Expr, Expr),
}

struct Facts {
    node: Node,
    depth: u32,
    /// Whether it holds no dimension.
    symbolic: bool,
    /// The largest number that is known to divide it.
    divisor: u64,
}

#[derive(Default)]
pub(super) struct Exprs {
    facts: Vec<Facts>,
    known: FxHashMap<Node, Expr>,
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Exprs {
    pub(super) fn intern(&mut self, node: Node) -> Expr {
        let facts = match node {
            Dimension(_) | Symbol(_) => {
                Facts { node, depth: 1, symbolic: matches!(node, Symbol(_)), divisor: 1 }
            }
            Constant(value) => Facts { node, depth: 1, symbolic: true, divisor: value.unsigned_abs() },
            Binary(operator, left, right) => {
                let (a, b) = (&self.facts[left.0], &self.facts[right.0]);
                let divisor = match (operator, b.node) {
                    (Add | Mod, _) => gcd(a.divisor, b.divisor),
                    (Mul, _) => a.divisor.checked_mul(b.divisor).unwrap_or(1),
                    (_, Constant(by)) if by != 0 && a.divisor % b.divisor == 0 => a.divisor / b.divisor,
                    _ => 1,
                };
                Facts { node, depth: 1 + a.depth.max(b.depth), symbolic: a.symbolic && b.symbolic, divisor }
            }
        };
        *self.known.entry(node).or_insert_with(|| {
            self.facts.push(facts);
            Expr(self.facts.len() - 1)
        })
    }

    pub(super) fn node(&self, expr: Expr) -> Node {
        self.facts[expr.0].node
    }

    pub(super) fn depth(&self, expr: Expr) -> u32 {
        self.facts[expr.0].depth
    }

    pub(super) fn is_symbolic(&self, expr: Expr) -> bool {
        self.facts[expr.0].symbolic
    }

    fn is_multiple(&self, expr: Expr, of: i64) -> bool {
        self.facts[expr.0].divisor.is_multiple_of(of.unsigned_abs())
    }

    pub(super) fn constant(&mut self, value: i64) -> Expr {
        self.intern(Constant(value))
    }

    pub(super) fn value(&self, expr: Expr) -> Option<i64> {
        if let Constant(value) = self.node(expr) { Some(value) } else { None }
    }

    pub(super) fn operands(&self, operator: Operator, expr: Expr) -> Option<(Expr, Expr)> {
        match self.node(expr) {
            Binary(found, left, right) if found == operator => Some((left, right)),
            _ => None,
        }
    }

    /// The operands of `expr`, if it applies `operator` with a constant on the right.
    pub(super) fn with_constant(&self, operator: Operator, expr: Expr) -> Option<(Expr, i64)> {
        let (left, right) = self.operands(operator, expr)?;
        Some((left, self.value(right)?))
    }

    pub(super) fn apply(&mut self, operator: Operator, left: Expr, right: Expr) -> Expr {
        let simplified = match operator {
            Add => self.simplify_sum(left, right),
            Mul => self.simplify_product(left, right),
            FloorDiv | CeilDiv => self.simplify_quotient(operator, left, right),
            Mod => self.simplify_remainder(left, right),
        };
        simplified.unwrap_or_else(|| {
            let swap = matches!(operator, Add | Mul)
                && match (self.node(left), self.node(right)) {
                    (Dimension(a), Dimension(b)) | (Symbol(a), Symbol(b)) => a > b,
                    (a, b) => matches!((a, b), (Symbol(_), Dimension(_))),
                };
            self.intern(if swap { Binary(operator, right, left) } else { Binary(operator, left, right) })
        })
    }

    fn apply_constant(&mut self, operator: Operator, left: Expr, right: i64) -> Expr {
        let right = self.constant(right);
        self.apply(operator, left, right)
    }

    pub(super) fn add(&mut self, left: Expr, right: Expr) -> Expr {
        self.apply(Add, left, right)
    }

    pub(super) fn times(&mut self, left: Expr, factor: i64) -> Expr {
        self.apply_constant(Mul, left, factor)
    }

    pub(super) fn subtract(&mut self, left: Expr, right: Expr) -> Expr {
        let negated = self.times(right, -1);
        self.add(left, negated)
    }

    fn simplify_sum(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        match (self.value(left), self.value(right)) {
            (Some(a), Some(b)) => return Some(self.constant(a.checked_add(b)?)),
            (a, _) if a.is_some() || self.is_symbolic(left) && !self.is_symbolic(right) => {
                return Some(self.add(right, left));
            }
            (_, Some(0)) => return Some(left),
            _ => {}
        }
        let offset = self.with_constant(Add, left);
        if let Some(((inner, a), b)) = offset.zip(self.value(right)) {
            return Some(self.apply_constant(Add, inner, a.checked_add(b)?));
        }
        let [(first, a), (second, b)] =
            [left, right].map(|term| self.with_constant(Mul, term).unwrap_or((term, 1)));
        if first == second {
            return Some(self.times(first, a.checked_add(b)?));
        }
        if let Some((inner, constant)) = offset {
            let sum = self.add(inner, right);
            return Some(self.apply_constant(Add, sum, constant));
        }
        self.sum_as_remainder(left, right)
    }

    /// `e - (e floordiv q) * q` is `e mod q`, also where `e` is the last term of a sum.
    fn sum_as_remainder(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        let (scaled, factor) = self.with_constant(Mul, right)?;
        if let Some((quotient, by)) = self.operands(Mul, scaled).filter(|_| factor == -1) {
            return (self.operands(FloorDiv, quotient)? == (left, by)).then(|| self.apply(Mod, left, by));
        }
        let (dividend, by) = self.operands(FloorDiv, scaled)?;
        if dividend == left && factor < 0 && self.value(by)?.checked_neg() == Some(factor) {
            return Some(self.apply(Mod, left, by));
        }
        let (rest, last) = self.operands(Add, left)?;
        let simplified = self.simplify_sum(last, right)?;
        Some(self.add(rest, simplified))
    }

    fn simplify_product(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        match (self.value(left), self.value(right)) {
            (Some(a), Some(b)) => return Some(self.constant(a.checked_mul(b)?)),
            _ if !self.is_symbolic(left) && !self.is_symbolic(right) => return None,
            (a, _) if a.is_some() || !self.is_symbolic(right) => return Some(self.apply(Mul, right, left)),
            (_, Some(1)) => return Some(left),
            (_, Some(0)) => return Some(right),
            _ => {}
        }
        let (inner, factor) = self.with_constant(Mul, left)?;
        if let Some(other) = self.value(right) {
            return Some(self.times(inner, factor.checked_mul(other)?));
        }
        let product = self.apply(Mul, inner, right);
        Some(self.times(product, factor))
    }

    fn simplify_quotient(&mut self, operator: Operator, left: Expr, right: Expr) -> Option<Expr> {
        let by = self.value(right).filter(|&by| by != 0)?;
        if let Some(dividend) = self.value(left) {
            let (quotient, inexact) = (dividend.checked_div(by)?, dividend % by != 0);
            let negative = (dividend < 0) != (by < 0);
            let rounding = if operator == FloorDiv { -i64::from(negative) } else { i64::from(!negative) };
            return Some(self.constant(quotient + if inexact { rounding } else { 0 }));
        }
        if by == 1 {
            return Some(left);
        }
        if let Some((inner, factor)) = self.with_constant(Mul, left) {
            return (factor.checked_rem(by)? == 0).then(|| self.times(inner, factor / by));
        }
        let (a, b) = self.operands(Add, left).filter(|_| operator == FloorDiv)?;
        (self.is_multiple(a, by) || self.is_multiple(b, by)).then(|| {
            let [a, b] = [a, b].map(|term| self.apply(FloorDiv, term, right));
            self.add(a, b)
        })
    }

    fn simplify_remainder(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        let by = self.value(right).filter(|&by| by >= 1)?;
        let rest = match self.node(left) {
            Constant(value) => return Some(self.constant(value.rem_euclid(by))),
            _ if self.is_multiple(left, by) => return Some(self.constant(0)),
            Binary(Add, a, b) if self.is_multiple(a, by) => b,
            Binary(Add, a, b) if self.is_multiple(b, by) => a,
            Binary(Mod, inner, first)
                if self.value(first).is_some_and(|first| first >= 1 && first % by == 0) =>
            {
                inner
            }
            _ => return None,
        };
        Some(self.apply(Mod, rest, right))
    }
}
