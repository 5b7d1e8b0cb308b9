//! The structure of an affine expression, and the walks over it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;
use std::{iter, mem, ops};

use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use self::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};

/// An expression over dimensions, symbols and integers, such as `d0 * 4 + s0 mod 8`. Cloning is cheap.
///
/// ```
/// use unbraid_ir::AffineExpr;
///
/// let (i, n) = (AffineExpr::dimension(0), AffineExpr::symbol(0));
/// let tile = (i * 8 + n).floor_div(4);
/// assert_eq!(tile.to_string(), "d0 * 2 + s0 floordiv 4");
/// assert_eq!(tile.evaluate(&[3], &[-1]), Some(5));
/// ```
#[derive(Clone)]
pub struct AffineExpr(Repr);

#[derive(Clone)]
enum Repr {
    Dimension(usize),
    Symbol(usize),
    Constant(i64),
    Binary(Arc<Node>),
}

/// An operation, with the facts that would otherwise take a walk.
struct Node {
    operator: AffineOperator,
    left: AffineExpr,
    right: AffineExpr,
    symbolic: bool,
    depth: usize,
    size: usize,
    divisor: u64,
    hash: u64,
}

/// The top of an [`AffineExpr`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffineExprKind<'a> {
    /// `d0`, `d1` and so on.
    Dimension(usize),
    /// `s0`, `s1` and so on.
    Symbol(usize),
    /// An integer.
    Constant(i64),
    /// An operator with its left and right operands. A difference is a sum with a factor of -1.
    Binary(AffineOperator, &'a AffineExpr, &'a AffineExpr),
}

/// What joins two affine expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOperator {
    /// `+`.
    Add,
    /// `*`.
    Mul,
    /// `floordiv`, which rounds down.
    FloorDiv,
    /// `ceildiv`, which rounds up.
    CeilDiv,
    /// `mod`, whose result is never negative.
    Mod,
}

impl AffineOperator {
    /// The result, unless it overflows, divides by zero or takes a modulus below 1.
    pub fn evaluate(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Add => left.checked_add(right),
            Mul => left.checked_mul(right),
            Mod => (right >= 1).then(|| left.rem_euclid(right)),
            FloorDiv | CeilDiv => {
                let (quotient, negative) = (left.checked_div(right)?, (left < 0) != (right < 0));
                let rounding = if self == FloorDiv { -i64::from(negative) } else { i64::from(!negative) };
                Some(if left % right == 0 { quotient } else { quotient + rounding })
            }
        }
    }
}

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Building. The operators `+`, `-` and `*` also take an expression or an `i64` on the right.
impl AffineExpr {
    /// The greatest [`depth`](Self::depth) that the parser reads, and that the rules of simplification look into.
    pub const MAX_DEPTH: usize = 500;

    /// The dimension at `position`.
    pub const fn dimension(position: usize) -> Self {
        Self(Repr::Dimension(position))
    }

    /// The symbol at `position`.
    pub const fn symbol(position: usize) -> Self {
        Self(Repr::Symbol(position))
    }

    /// An integer.
    pub const fn constant(value: i64) -> Self {
        Self(Repr::Constant(value))
    }

    /// `self floordiv divisor`.
    pub fn floor_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(FloorDiv, self, divisor.into())
    }

    /// `self ceildiv divisor`.
    pub fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(CeilDiv, self, divisor.into())
    }

    /// `self mod modulus`.
    pub fn modulo(self, modulus: impl Into<Self>) -> Self {
        Self::binary(Mod, self, modulus.into())
    }

    /// The operation as it stands, with no rule applied.
    pub(super) fn node(operator: AffineOperator, left: Self, right: Self) -> Self {
        let (a, b) = (left.known_divisor(), right.known_divisor());
        let divisor = match (operator, right.as_constant()) {
            (Add | Mod, _) => gcd(a, b),
            (Mul, _) => a.checked_mul(b).unwrap_or(1),
            (_, Some(by)) if by != 0 && a % b == 0 => a / b,
            _ => 1,
        };
        Self(Repr::Binary(Arc::new(Node {
            symbolic: left.is_symbolic() && right.is_symbolic(),
            depth: 1 + left.depth().max(right.depth()),
            size: left.size().saturating_add(right.size()).saturating_add(1),
            hash: FxBuildHasher.hash_one((operator, &left, &right)),
            divisor,
            operator,
            left,
            right,
        })))
    }
}

/// Queries that take constant time.
impl AffineExpr {
    /// What is at the top.
    pub fn kind(&self) -> AffineExprKind<'_> {
        match self.0 {
            Repr::Dimension(position) => AffineExprKind::Dimension(position),
            Repr::Symbol(position) => AffineExprKind::Symbol(position),
            Repr::Constant(value) => AffineExprKind::Constant(value),
            Repr::Binary(ref node) => AffineExprKind::Binary(node.operator, &node.left, &node.right),
        }
    }

    /// The position of the dimension that it is.
    pub fn as_dimension(&self) -> Option<usize> {
        if let Repr::Dimension(position) = self.0 { Some(position) } else { None }
    }

    /// The position of the symbol that it is.
    pub fn as_symbol(&self) -> Option<usize> {
        if let Repr::Symbol(position) = self.0 { Some(position) } else { None }
    }

    /// The integer that it is.
    pub fn as_constant(&self) -> Option<i64> {
        if let Repr::Constant(value) = self.0 { Some(value) } else { None }
    }

    fn as_node(&self) -> Option<&Node> {
        if let Repr::Binary(node) = &self.0 { Some(node) } else { None }
    }

    /// The operands, if `operator` is at the top.
    pub fn operands(&self, operator: AffineOperator) -> Option<(&Self, &Self)> {
        self.as_node().filter(|node| node.operator == operator).map(|node| (&node.left, &node.right))
    }

    /// The operands, if `operator` is at the top with a constant on its right.
    pub fn with_constant(&self, operator: AffineOperator) -> Option<(&Self, i64)> {
        let (left, right) = self.operands(operator)?;
        Some((left, right.as_constant()?))
    }

    /// Whether it holds no dimension.
    #[doc(alias = "isSymbolicOrConstant")]
    pub fn is_symbolic(&self) -> bool {
        self.as_node().map_or(self.as_dimension().is_none(), |node| node.symbolic)
    }

    /// The largest number that is known to divide it. That of zero is zero.
    pub fn known_divisor(&self) -> u64 {
        self.as_node().map_or(self.as_constant().map_or(1, i64::unsigned_abs), |node| node.divisor)
    }

    /// The length of the longest path to a leaf. That of a leaf is 1.
    pub fn depth(&self) -> usize {
        self.as_node().map_or(1, |node| node.depth)
    }

    /// The number of operators and leaves in its text, which is what a walk costs. Parts are shared, so
    /// composing can double it at each step: check it before you compose in a loop.
    pub fn size(&self) -> usize {
        self.as_node().map_or(1, |node| node.size)
    }
}

/// Walks.
impl AffineExpr {
    /// Itself and every expression inside: each after its operands, from left to right.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut stack: SmallVec<[(&Self, bool); 8]> = smallvec![(self, false)];
        iter::from_fn(move || {
            loop {
                let (expr, entered) = stack.pop()?;
                let Some(node) = expr.as_node().filter(|_| !entered) else { return Some(expr) };
                stack.extend([(expr, true), (&node.right, false), (&node.left, false)]);
            }
        })
    }

    /// Its dimensions, symbols and constants, from left to right.
    pub fn leaves(&self) -> impl Iterator<Item = &Self> {
        self.walk().filter(|expr| expr.as_node().is_none())
    }

    /// Whether it holds the dimension at `position`.
    #[doc(alias = "isFunctionOfDim")]
    pub fn uses_dimension(&self, position: usize) -> bool {
        self.walk().any(|expr| expr.as_dimension() == Some(position))
    }

    /// Whether it multiplies and divides only by constants, and not by symbols.
    pub fn is_pure_affine(&self) -> bool {
        let mut nodes = self.walk().filter_map(Self::as_node);
        nodes.all(|node| node.operator == Add || node.right.as_constant().is_some())
    }

    /// Works out a result from the leaves up. `visit` is given each expression in the order of
    /// [`walk`](Self::walk), and for an operation the results of its operands. It stops at the first error.
    pub fn try_fold<T, E>(
        &self,
        mut visit: impl FnMut(&Self, Option<(T, T)>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut results = SmallVec::<[T; 4]>::new();
        for expr in self.walk() {
            let operands = expr.as_node().and_then(|_| results.pop().zip(results.pop()));
            results.push(visit(expr, operands.map(|(right, left)| (left, right)))?);
        }
        Ok(results.pop().expect("a walk ends at the top"))
    }

    /// The expression with each dimension, symbol and constant swapped for what `leaf` gives.
    pub fn map_leaves(&self, leaf: &mut dyn FnMut(&Self) -> Self) -> Self {
        let Ok(mapped) = self.try_fold(|expr, operands| {
            Ok::<_, std::convert::Infallible>(match expr.as_node().zip(operands) {
                Some((node, (left, right))) => Self::binary(node.operator, left, right),
                None => leaf(expr),
            })
        });
        mapped
    }

    /// The expression with `dimensions[i]` for `di` and `symbols[i]` for `si`. Those past the lists' ends stay.
    #[doc(alias = "replaceDimsAndSymbols")]
    pub fn replace(&self, dimensions: &[Self], symbols: &[Self]) -> Self {
        self.map_leaves(&mut |leaf| match leaf.0 {
            Repr::Dimension(position) => dimensions.get(position).unwrap_or(leaf).clone(),
            Repr::Symbol(position) => symbols.get(position).unwrap_or(leaf).clone(),
            _ => leaf.clone(),
        })
    }

    /// Its value, unless an input is missing or [an operator](AffineOperator::evaluate) has no result.
    pub fn evaluate(&self, dimensions: &[i64], symbols: &[i64]) -> Option<i64> {
        let value = |expr: &Self, operands: Option<(i64, i64)>| match expr.kind() {
            AffineExprKind::Dimension(position) => dimensions.get(position).copied(),
            AffineExprKind::Symbol(position) => symbols.get(position).copied(),
            AffineExprKind::Constant(value) => Some(value),
            AffineExprKind::Binary(operator, ..) => operands.and_then(|(a, b)| operator.evaluate(a, b)),
        };
        self.try_fold(|expr, operands| value(expr, operands).ok_or(())).ok()
    }
}

impl PartialEq for AffineExpr {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs: SmallVec<[_; 8]> = smallvec![(self, other)];
        while let Some((a, b)) = pairs.pop() {
            match (&a.0, &b.0) {
                (Repr::Dimension(a), Repr::Dimension(b)) | (Repr::Symbol(a), Repr::Symbol(b)) if a == b => {}
                (Repr::Constant(a), Repr::Constant(b)) if a == b => {}
                (Repr::Binary(a), Repr::Binary(b)) if Arc::ptr_eq(a, b) => {}
                (Repr::Binary(a), Repr::Binary(b)) if (a.hash, a.operator) == (b.hash, b.operator) => {
                    pairs.extend([(&a.left, &b.left), (&a.right, &b.right)]);
                }
                _ => return false,
            }
        }
        true
    }
}

impl Eq for AffineExpr {}

impl Hash for AffineExpr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        mem::discriminant(&self.0).hash(state);
        match self.0 {
            Repr::Dimension(position) | Repr::Symbol(position) => position.hash(state),
            Repr::Constant(value) => value.hash(state),
            Repr::Binary(ref node) => node.hash.hash(state),
        }
    }
}

impl Node {
    /// Moves the operands that are operations to `taken`.
    fn take_operands(&mut self, taken: &mut Vec<Arc<Self>>) {
        for operand in [&mut self.left, &mut self.right] {
            if let Repr::Binary(node) = mem::replace(&mut operand.0, Repr::Constant(0)) {
                taken.push(node);
            }
        }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if self.depth <= AffineExpr::MAX_DEPTH {
            return;
        }
        let mut taken = Vec::new();
        self.take_operands(&mut taken);
        while let Some(shared) = taken.pop() {
            if let Some(mut node) = Arc::into_inner(shared) {
                node.take_operands(&mut taken);
            }
        }
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

impl From<&Self> for AffineExpr {
    fn from(expr: &Self) -> Self {
        expr.clone()
    }
}

impl<T: Into<Self>> ops::Add<T> for AffineExpr {
    type Output = Self;

    fn add(self, term: T) -> Self {
        Self::binary(Add, self, term.into())
    }
}

impl<T: Into<Self>> ops::Sub<T> for AffineExpr {
    type Output = Self;

    fn sub(self, term: T) -> Self {
        Self::binary(Add, self, -term.into())
    }
}

impl<T: Into<Self>> ops::Mul<T> for AffineExpr {
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        Self::binary(Mul, self, factor.into())
    }
}

impl ops::Neg for AffineExpr {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}
