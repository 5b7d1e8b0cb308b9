//! Folds of integer ops, exact at every width.
//!
//! What is undefined is left alone: a division by zero or of the least value by -1, and a shift by the
//! width or more. What is merely poison, such as a sum that breaks its `nsw`, folds to the wrapped value.
//! The driver has moved a constant operand of a commutative op to the right.

use unbraid_ir::{Attr, Context, Edit, Folded, Int, Ir, Op, Type, TypedOp, Value};

use super::fold_elements::{broadcast, evaluate, is_poison, scalar_type, uniform};
use super::*;

/// The width of `ty`, or of its elements.
#[inline]
pub(super) fn width(cx: &Context, ty: Type) -> u32 {
    scalar_type(cx, ty).integer_width(cx).unwrap_or(Type::INDEX_WIDTH)
}

/// `value` as a constant of type `ty`, which may be a vector or a tensor.
#[inline]
pub(super) fn integer(cx: &Context, ty: Type, value: impl Into<Int>) -> Option<Attr> {
    broadcast(cx, ty, Attr::integer(cx, scalar_type(cx, ty), value))
}

/// The integer that `value` is, or that all its elements are, read as signed.
#[inline]
pub(super) fn int_of(ir: &Ir, value: Value) -> Option<Int> {
    let attr = value.constant(ir)?;
    attr.as_int(ir).or_else(|| uniform(ir, attr)?.as_int(ir))
}

/// The operands of the `T` that defines `value`.
#[inline]
pub(super) fn operands_of<T: TypedOp>(ir: &Ir, value: Value) -> Option<(Value, Value)> {
    value.defined_by::<T>(ir).map(|op| (op.operand(ir, 0), op.operand(ir, 1)))
}

/// The operand of the `T` that defines `value` that is not `known`, if the other one is.
#[inline]
fn other_operand<T: TypedOp>(ir: &Ir, value: Value, known: Value) -> Option<Value> {
    let (a, b) = operands_of::<T>(ir, value)?;
    if b == known { Some(a) } else { (a == known).then_some(b) }
}

/// An op with two integer operands.
struct Binary<'a> {
    ir: &'a Ir,
    op: Op,
    lhs: Value,
    rhs: Value,
}

impl<'a> Binary<'a> {
    #[inline]
    fn new(ir: &'a Ir, op: impl Into<Op>) -> Self {
        let op = op.into();
        Self { ir, op, lhs: op.operand(ir, 0), rhs: op.operand(ir, 1) }
    }

    fn width(&self) -> u32 {
        width(self.ir, self.lhs.ty(self.ir))
    }

    /// The right operand, if it is a small constant.
    #[inline]
    fn small_rhs(&self) -> Option<i64> {
        let attr = self.rhs.constant(self.ir)?;
        attr.as_i64(self.ir).or_else(|| uniform(self.ir, attr)?.as_i64(self.ir))
    }

    /// Whether the right operand is 1, which at width 1 reads as -1.
    #[inline]
    fn rhs_is_one(&self) -> bool {
        self.small_rhs().is_some_and(|rhs| rhs == 1 || rhs == -1 && self.width() == 1)
    }

    fn constant(&self, value: i64) -> Option<Folded> {
        integer(self.ir, self.lhs.ty(self.ir), value).map(Folded::Constant)
    }

    /// Whether one operand is the other with all bits flipped.
    #[inline]
    fn are_complements(&self) -> bool {
        let flips = |a, b| {
            operands_of::<XOrI>(self.ir, a)
                .is_some_and(|(x, mask)| x == b && int_of(self.ir, mask) == Some((-1).into()))
        };
        flips(self.lhs, self.rhs) || flips(self.rhs, self.lhs)
    }

    #[inline]
    fn evaluate(&self) -> Option<Folded> {
        evaluate(self.ir, self.op)
    }
}

pub(super) fn add(ir: &mut Ir, op: AddI) -> Option<Folded> {
    let op = Binary::new(ir, op);
    if op.small_rhs() == Some(0) {
        return Some(op.lhs.into());
    }
    // (a - b) + b
    let undone = |difference, b| operands_of::<SubI>(ir, difference).filter(|pair| pair.1 == b);
    match undone(op.lhs, op.rhs).or_else(|| undone(op.rhs, op.lhs)) {
        Some((a, _)) => Some(a.into()),
        None => op.evaluate(),
    }
}

pub(super) fn subtract(ir: &mut Ir, op: SubI) -> Option<Folded> {
    let op = Binary::new(ir, op);
    if op.lhs == op.rhs {
        return op.constant(0);
    }
    if op.small_rhs() == Some(0) {
        return Some(op.lhs.into());
    }
    // (a + b) - b, and a - (a - b)
    let twice = || operands_of::<SubI>(ir, op.rhs).filter(|pair| pair.0 == op.lhs).map(|pair| pair.1);
    let left = other_operand::<AddI>(ir, op.lhs, op.rhs).or_else(twice);
    left.map(Folded::Value).or_else(|| op.evaluate())
}

pub(super) fn multiply(ir: &mut Ir, op: MulI) -> Option<Folded> {
    let op = Binary::new(ir, op);
    match op.small_rhs() {
        Some(0) => Some(op.rhs.into()),
        Some(_) if op.rhs_is_one() => Some(op.lhs.into()),
        _ => op.evaluate(),
    }
}

pub(super) fn and(ir: &mut Ir, op: AndI) -> Option<Folded> {
    let op = Binary::new(ir, op);
    match op.small_rhs() {
        Some(0) => Some(op.rhs.into()),
        Some(-1) => Some(op.lhs.into()),
        _ if op.are_complements() => op.constant(0),
        _ => absorbed::<AndI>(&op).or_else(|| op.evaluate()),
    }
}

pub(super) fn or(ir: &mut Ir, op: OrI) -> Option<Folded> {
    let op = Binary::new(ir, op);
    match op.small_rhs() {
        Some(0) => Some(op.lhs.into()),
        Some(-1) => Some(op.rhs.into()),
        _ if op.are_complements() => op.constant(-1),
        _ => absorbed::<OrI>(&op).or_else(|| op.evaluate()),
    }
}

/// `a ∘ a` and `(a ∘ b) ∘ a`, for an op `T` that gains nothing from seeing an operand twice.
#[inline]
fn absorbed<T: TypedOp>(op: &Binary<'_>) -> Option<Folded> {
    let covers = |whole, part| other_operand::<T>(op.ir, whole, part).is_some();
    if op.lhs == op.rhs || covers(op.lhs, op.rhs) {
        return Some(op.lhs.into());
    }
    covers(op.rhs, op.lhs).then_some(op.rhs.into())
}

pub(super) fn xor(ir: &mut Ir, op: XOrI) -> Option<Folded> {
    let op = Binary::new(ir, op);
    if op.small_rhs() == Some(0) {
        return Some(op.lhs.into());
    }
    if op.lhs == op.rhs {
        return op.constant(0);
    }
    let left =
        other_operand::<XOrI>(ir, op.lhs, op.rhs).or_else(|| other_operand::<XOrI>(ir, op.rhs, op.lhs));
    left.map(Folded::Value).or_else(|| op.evaluate())
}

fn least_signed(width: u32) -> Int {
    -(Int::ONE << width.saturating_sub(1))
}

/// Folds for the least or the greatest of two: the operand that changes
/// nothing and the one that always wins, at width `w`.
macro_rules! extremes {
    ($($name:ident $op:ident: |$w:pat_param| $bounds:expr;)*) => {$(
        pub(super) fn $name(ir: &mut Ir, op: $op) -> Option<Folded> {
            let op = Binary::new(ir, op);
            if let Some(rhs) = int_of(ir, op.rhs) {
                let $w = op.width();
                let (neutral, winner): (Int, Int) = $bounds;
                if rhs == neutral || rhs == winner {
                    return Some(if rhs == neutral { op.lhs } else { op.rhs }.into());
                }
            }
            absorbed::<$op>(&op).or_else(|| op.evaluate())
        }
    )*};
}

extremes! {
    max_signed MaxSI: |w| (least_signed(w), !least_signed(w));
    min_signed MinSI: |w| (!least_signed(w), least_signed(w));
    max_unsigned MaxUI: |_| (Int::ZERO, !Int::ZERO);
    min_unsigned MinUI: |_| (!Int::ZERO, Int::ZERO);
}

/// A product that has not wrapped in the sense of `no_wrap` can be divided by one of its factors.
fn divide(ir: &Ir, op: Op, no_wrap: Overflow) -> Option<Folded> {
    let op = Binary::new(ir, op);
    if op.rhs_is_one() {
        return Some(op.lhs.into());
    }
    let exact = op.lhs.defined_by::<MulI>(ir).is_some_and(|product| product.overflow(ir).contains(no_wrap));
    let factor = other_operand::<MulI>(ir, op.lhs, op.rhs).filter(|_| exact);
    factor.map(Folded::Value).or_else(|| op.evaluate())
}

pub(super) fn divide_signed(ir: &mut Ir, op: impl Into<Op>) -> Option<Folded> {
    divide(ir, op.into(), Overflow::NSW)
}

pub(super) fn divide_unsigned(ir: &mut Ir, op: impl Into<Op>) -> Option<Folded> {
    divide(ir, op.into(), Overflow::NUW)
}

pub(super) fn remainder(ir: &mut Ir, op: impl Into<Op>) -> Option<Folded> {
    let op = Binary::new(ir, op);
    if op.rhs_is_one() { op.constant(0) } else { op.evaluate() }
}

pub(super) fn shift(ir: &mut Ir, op: impl Into<Op>) -> Option<Folded> {
    let op = Binary::new(ir, op);
    if op.small_rhs() == Some(0) { Some(op.lhs.into()) } else { op.evaluate() }
}

/// `first`, and zero for the second result of `op`.
fn with_zero(ir: &Ir, op: Op, first: Value) -> Option<Folded> {
    Some(Folded::Results(vec![first.into(), integer(ir, op.result_at(ir, 1).ty(ir), 0)?.into()]))
}

pub(super) fn add_extended(ir: &mut Ir, op: AddUIExtended) -> Option<Folded> {
    match Binary::new(ir, op).small_rhs() {
        Some(0) => with_zero(ir, *op, op.lhs(ir)),
        _ => evaluate(ir, *op),
    }
}

pub(super) fn multiply_signed_extended(ir: &mut Ir, op: MulSIExtended) -> Option<Folded> {
    match Binary::new(ir, op).small_rhs() {
        Some(0) => with_zero(ir, *op, op.rhs(ir)),
        _ => evaluate(ir, *op),
    }
}

pub(super) fn multiply_unsigned_extended(ir: &mut Ir, op: MulUIExtended) -> Option<Folded> {
    let binary = Binary::new(ir, op);
    match binary.small_rhs() {
        Some(0) => with_zero(ir, *op, binary.rhs),
        _ if binary.rhs_is_one() => with_zero(ir, *op, binary.lhs),
        _ => evaluate(ir, *op),
    }
}

impl CmpIPredicate {
    /// The predicate that holds whenever this one does not.
    #[doc(alias = "invertPredicate")]
    pub fn inverse(self) -> Self {
        use CmpIPredicate::*;
        self.partner(&[(Eq, Ne), (Slt, Sge), (Sle, Sgt), (Ult, Uge), (Ule, Ugt)])
    }

    /// The predicate that says the same of the operands in the other order.
    pub fn swapped(self) -> Self {
        use CmpIPredicate::*;
        self.partner(&[(Slt, Sgt), (Sle, Sge), (Ult, Ugt), (Ule, Uge)])
    }

    fn partner(self, pairs: &[(Self, Self)]) -> Self {
        let other = |&(a, b): &(Self, Self)| if self == a { Some(b) } else { (self == b).then_some(a) };
        pairs.iter().find_map(other).unwrap_or(self)
    }
}

pub(super) fn compare(ir: &mut Ir, op: CmpI) -> Option<Folded> {
    let (predicate, lhs, rhs, ty) = (op.predicate(ir), op.lhs(ir), op.rhs(ir), op.result(ir).ty(ir));
    if lhs == rhs {
        return broadcast(ir, ty, Attr::bool(predicate.holds(&Int::ZERO, &Int::ZERO))).map(Folded::Constant);
    }
    if lhs.constant(ir).is_some() && rhs.constant(ir).is_none() {
        ir.set_operands(op, &[rhs, lhs]);
        op.set_predicate(ir, predicate.swapped());
        return Some(Folded::InPlace);
    }
    // A test of whether a bit, perhaps widened, is set.
    let bit = match (predicate, Binary::new(ir, op).small_rhs()) {
        (CmpIPredicate::Ne, Some(0)) => {
            let widened = lhs.defining_op(ir).filter(|op| op.is::<ExtSI>(ir) || op.is::<ExtUI>(ir));
            Some(widened.map_or(lhs, |widened| widened.operand(ir, 0)))
        }
        (CmpIPredicate::Eq, Some(-1)) => Some(lhs),
        _ => None,
    };
    bit.filter(|bit| bit.ty(ir) == ty).map(Folded::Value).or_else(|| evaluate(ir, *op))
}

pub(super) fn select(ir: &mut Ir, op: Select) -> Option<Folded> {
    let (condition, yes, no) = (op.condition(ir), op.true_value(ir), op.false_value(ir));
    let poisoned = |value: Value| value.constant(ir).is_some_and(|attr| is_poison(ir, attr));
    if let Some(known) = int_of(ir, condition) {
        return Some(if known == 0 { no } else { yes }.into());
    }
    if yes == no || poisoned(no) || poisoned(yes) {
        return Some(if poisoned(yes) { no } else { yes }.into());
    }
    let is = |value, wanted: i64| int_of(ir, value).is_some_and(|value| value == wanted);
    if condition.ty(ir) == yes.ty(ir) && is(yes, -1) && is(no, 0) {
        return Some(condition.into());
    }
    // Where the two are equal, it does not matter which is picked.
    if let Some(test) = condition.defined_by::<CmpI>(ir)
        && [(yes, no), (no, yes)].contains(&(test.lhs(ir), test.rhs(ir)))
        && let predicate @ (CmpIPredicate::Eq | CmpIPredicate::Ne) = test.predicate(ir)
    {
        return Some(if predicate == CmpIPredicate::Eq { no } else { yes }.into());
    }
    op.fold_constants(ir)
}
