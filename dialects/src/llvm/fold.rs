//! Folds. Constant operands go through each op's `Evaluate`, and the rest here are laws that hold for any operand.

use smallvec::SmallVec;
use unbraid_ir::{Attr, AttrKind, Builder, Datum, Edit, Folded, Int, Ir, Op, Type, TypeKind, Value};

use self::Gives::{Left, Nought, Right};
use super::{
    AShr, Add, AddrSpaceCast, AddressOf, Alloca, And, Bitcast, Constant, ExtractValue, GepIndex,
    GetElementPtr, ICmp, ICmpPredicate, InsertValue, LShr, Mul, Or, Poison, Ptr, SDiv, SExt, SRem, Select,
    Shl, Sub, Trunc, UDiv, URem, XOr, ZExt, Zero, is_compatible,
};
use crate::ub::PoisonAttr;

/// How many insertions are looked through for one part, which keeps wide aggregates linear.
const MAX_INSERTIONS: usize = 256;
/// MLIR holds a constant index of a `getelementptr` in this many bits.
const INDEX_BITS: u64 = 29;

pub(super) fn materialize(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    if !is_compatible(b, ty) {
        return None;
    }
    Some(match value.kind(b) {
        AttrKind::SymbolRef { nested: [], .. } if ty.is::<Ptr>(b) => {
            AddressOf::build(b, ty, value).ok()?.result(b)
        }
        AttrKind::Integer { .. } | AttrKind::Float { .. } | AttrKind::DenseElements { .. }
            if value.ty(b) == Some(ty) =>
        {
            Constant::build(b, ty, value).ok()?.result(b)
        }
        _ if value == *PoisonAttr::new(b) => Poison::build(b, ty).ok()?.result(b),
        _ => return None,
    })
}

/// The constant integer that `value` is, or that each of its elements is, read as signed.
#[inline]
pub(crate) fn integer(ir: &Ir, value: Value) -> Option<Int> {
    let constant = value.constant(ir)?;
    let number = constant.as_int(ir).or_else(|| constant.as_splat(ir)?.as_int(ir))?;
    Some(number.wrap_signed(value.ty(ir).element_or_self(ir).integer_width(ir)?))
}

fn constant(ir: &Ir, op: Op, value: i64) -> Option<Folded> {
    let ty = op.result(ir).ty(ir);
    Datum::from(value).wrapped(ir, ty).to_attr(ir, ty).map(Folded::Constant)
}

/// What an op gives in a special case.
#[derive(Clone, Copy)]
pub(super) enum Gives {
    Left,
    Right,
    Nought,
}

/// The special cases of an op on two integers.
pub(super) trait Laws: Into<Op> {
    /// For each of these as the right operand.
    const RIGHT: &[(i64, Gives)];
    /// If both operands are one value.
    const TWICE: Option<Gives>;
}

macro_rules! laws {
    ($($($op:ident)+: $right:expr, $twice:expr;)*) => {$($(
        impl Laws for $op {
            const RIGHT: &[(i64, Gives)] = &$right;
            const TWICE: Option<Gives> = $twice;
        }
    )+)*};
}

laws! {
    Add Shl AShr LShr: [(0, Left)], None;
    Sub XOr: [(0, Left)], Some(Nought);
    Mul: [(1, Left), (0, Right)], None;
    And: [(-1, Left), (0, Right)], Some(Left);
    Or: [(0, Left), (-1, Right)], Some(Left);
    SDiv UDiv: [(1, Left)], None;
    SRem URem: [(1, Nought)], Some(Nought);
}

pub(super) fn binary<T: Laws>(ir: &mut Ir, op: T) -> Option<Folded> {
    by_laws(ir, op.into(), T::RIGHT, T::TWICE)
}

fn by_laws(ir: &Ir, op: Op, cases: &[(i64, Gives)], twice: Option<Gives>) -> Option<Folded> {
    let (left, right) = (op.operand(ir, 0), op.operand(ir, 1));
    let case = || integer(ir, right).and_then(|known| cases.iter().find(|(special, _)| known == *special));
    match twice.filter(|_| left == right).or_else(|| case().map(|&(_, gives)| gives)) {
        Some(Left) => Some(left.into()),
        Some(Right) => Some(right.into()),
        Some(Nought) => constant(ir, op, 0),
        None => op.fold_constants(ir),
    }
}

/// A cast to the type that its input has, or had before a cast that this one undoes, is no cast.
pub(super) fn cast(ir: &mut Ir, op: Op) -> Option<Folded> {
    let (input, ty) = (op.operand(ir, 0), op.result(ir).ty(ir));
    let undoes = |earlier: &Op| {
        op.is::<Trunc>(ir) && (earlier.is::<ZExt>(ir) || earlier.is::<SExt>(ir))
            || (op.is::<Bitcast>(ir) || op.is::<AddrSpaceCast>(ir)) && earlier.name(ir) == op.name(ir)
    };
    let source = input.defining_op(ir).filter(undoes).map(|earlier| earlier.operand(ir, 0));
    if let Some(same) = [Some(input), source].into_iter().flatten().find(|value| value.ty(ir) == ty) {
        return Some(same.into());
    }
    if let Some(source) = source.filter(|&source| source != input && !op.is::<Trunc>(ir)) {
        ir.set_operand(op, 0, source);
        return Some(Folded::InPlace);
    }
    op.fold_constants(ir)
}

pub(super) fn compare(ir: &mut Ir, op: ICmp) -> Option<Folded> {
    use ICmpPredicate::{Eq, Ne, Sge, Sle, Uge, Ule};
    let (left, right, predicate) = (op.lhs(ir), op.rhs(ir), op.predicate(ir));
    if left == right {
        return constant(ir, *op, matches!(predicate, Eq | Sle | Sge | Ule | Uge).into());
    }
    let is_slot = |value: Value| {
        value.defined_by::<Alloca>(ir).is_some()
            && value.ty(ir).cast::<Ptr>(ir).is_some_and(|it| it.address_space(ir) == 0)
    };
    let is_null = |value: Value| value.defined_by::<Zero>(ir).is_some();
    if matches!(predicate, Eq | Ne) && (is_null(right) && is_slot(left) || is_null(left) && is_slot(right)) {
        return constant(ir, *op, (predicate == Ne).into());
    }
    op.fold_constants(ir)
}

pub(super) fn select(ir: &mut Ir, op: Select) -> Option<Folded> {
    let (yes, no) = (op.true_value(ir), op.false_value(ir));
    match integer(ir, op.condition(ir)) {
        Some(condition) => Some(if condition == 0 { no } else { yes }.into()),
        None if yes == no => Some(yes.into()),
        None => op.fold_constants(ir),
    }
}

/// The earliest value that holds the part of `container` at `path`, and what is left of the path there.
pub(crate) fn find_part<'a>(ir: &Ir, container: Value, path: &'a [i64]) -> (Value, &'a [i64]) {
    let (mut value, mut rest) = (container, path);
    for _ in 0..MAX_INSERTIONS {
        let Some(insertion) = value.defined_by::<InsertValue>(ir).filter(|_| !rest.is_empty()) else {
            return (value, rest);
        };
        (value, rest) = match (insertion.position(ir), rest) {
            (inserted, _) if rest.starts_with(inserted) => (insertion.value(ir), &rest[inserted.len()..]),
            (inserted, _) if inserted.starts_with(rest) => return (value, rest),
            _ => (insertion.container(ir), rest),
        };
    }
    (container, path)
}

pub(super) fn extract(ir: &mut Ir, op: ExtractValue) -> Option<Folded> {
    let (container, path) = (op.container(ir), op.position(ir));
    let (found, rest) = find_part(ir, container, path);
    if rest.is_empty() {
        return Some(found.into());
    }
    let (found, path): (_, SmallVec<[i64; 4]>) = match found.defined_by::<ExtractValue>(ir) {
        Some(outer) if outer != op && outer.container(ir) != found => {
            (outer.container(ir), outer.position(ir).iter().chain(rest).copied().collect())
        }
        _ if found != container => (found, rest.into()),
        _ => return op.fold_constants(ir).filter(|_| is_number(ir, op.result(ir).ty(ir))),
    };
    ir.set_operand(op, 0, found);
    op.set_position(ir, &path[..]);
    Some(Folded::InPlace)
}

fn is_number(ir: &Ir, ty: Type) -> bool {
    matches!(ty.element_or_self(ir).kind(ir), TypeKind::Integer { .. } | TypeKind::Float(_))
}

/// Putting back what is there changes nothing.
pub(super) fn insert(ir: &mut Ir, op: InsertValue) -> Option<Folded> {
    let (container, taken) = (op.container(ir), op.value(ir).defined_by::<ExtractValue>(ir)?);
    (taken.container(ir) == container && taken.position(ir) == op.position(ir)).then(|| container.into())
}

/// Constant operands become constant indices, and with all at zero the address is the base.
pub(super) fn address(ir: &mut Ir, op: GetElementPtr) -> Option<Folded> {
    let (base, indices) = (op.base(ir), op.constant_indices(ir));
    if indices.iter().all(|&index| index == 0) {
        return (base.ty(ir) == op.result(ir).ty(ir)).then(|| base.into());
    }
    let small = |index: Value| {
        let is_scalar = |_: &Int| index.ty(ir).integer_width(ir).is_some();
        integer(ir, index).filter(is_scalar).filter(|known| known.signed_width() <= INDEX_BITS)?.to_i64()
    };
    op.operands(ir).skip(1).find_map(small)?;
    let (mut indices, mut kept) =
        (SmallVec::<[i64; 4]>::from_slice(indices), SmallVec::<[Value; 4]>::from_elem(base, 1));
    let dynamic = indices.iter_mut().filter(|index| **index == i64::from(GepIndex::DYNAMIC));
    for (index, operand) in dynamic.zip(op.operands(ir).skip(1)) {
        match small(operand) {
            Some(known) => *index = known,
            None => kept.push(operand),
        }
    }
    ir.set_operands(op, &kept);
    op.set_constant_indices(ir, &indices[..]);
    Some(Folded::InPlace)
}
