//! Constants and casts.

use unbraid_ir::{Attr, AttrKind, Context, Ir, Op, Result, Type};

use super::{node, require};
use crate::llvm::constraints::{lanes, scalar};
use crate::llvm::{Array, Constant, DbgValue, Ptr, Struct, Target, nodes};

pub(crate) fn extension(ir: &Ir, op: Op) -> Result {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir).ty(ir));
    require(lanes(ir, from) == lanes(ir, to), "must keep the shape of its input")?;
    let [from, to] = [from, to].map(|ty| scalar(ir, ty).integer_width(ir));
    require(from < to, "must give a wider integer than its input")
}

pub(crate) fn bitcast(ir: &Ir, op: Op) -> Result {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir).ty(ir));
    match [from, to].map(|ty| scalar(ir, ty).cast::<Ptr>(ir)) {
        [None, None] => Ok(()),
        [Some(old), Some(new)] => {
            require(
                lanes(ir, from).is_some() == lanes(ir, to).is_some(),
                "cannot cast between a pointer and a vector",
            )?;
            require(old == new, "cannot change the address space; use `llvm.addrspacecast`")
        }
        _ => Err("can cast a pointer only to a pointer; use `llvm.ptrtoint` or `llvm.inttoptr`".into()),
    }
}

pub(crate) fn zero(ir: &Ir, op: Op) -> Result {
    let target = op.result(ir).ty(ir).cast::<Target>(ir);
    let has_zero = target.is_none_or(|target| target.is_plain_data(ir));
    require(has_zero, "has a target's type that has no zero")
}

pub(crate) fn debug_variable(ir: &Ir, op: Op) -> Result {
    node(ir, op, op.property_at(ir, DbgValue::VARIABLE_SLOT), "di_local_variable")
}

#[inline]
pub(crate) fn constant(ir: &Ir, op: Constant) -> Result {
    let (value, ty) = (op.value(ir), op.result(ir).ty(ir));
    if value.as_i64(ir).is_some() && ty.integer_width(ir).is_some() {
        return Ok(());
    }
    fits(ir, value, ty)
        .map_err(|fault| fault.with_prefix(&format!("cannot have the type `{}`: ", ty.display(ir))))
}

fn fits(cx: &Context, value: Attr, ty: Type) -> Result {
    match value.kind(cx) {
        AttrKind::String { bytes, .. } => {
            require(is_text(cx, ty, bytes), "a string is an array of as many `i8`")
        }
        AttrKind::Array(items) => match ty.cast::<Struct>(cx) {
            Some(record) => fits_struct(cx, items, record),
            None => fits_array(cx, items, ty),
        },
        AttrKind::Integer { .. } => require(ty.integer_width(cx).is_some(), "its value is an integer"),
        AttrKind::Float { ty: format, .. } => fits_float(cx, format, innermost(cx, ty).0),
        AttrKind::DenseElements { ty: shaped, .. }
        | AttrKind::DenseStrings { ty: shaped, .. }
        | AttrKind::SparseElements { ty: shaped, .. }
        | AttrKind::DenseResource { ty: shaped, .. } => fits_elements(cx, value, shaped, ty),
        _ => Err("its value must be a number, a string, elements or an array".into()),
    }
}

pub(super) fn is_text(cx: &Context, ty: Type, bytes: &[u8]) -> bool {
    ty.cast::<Array>(cx)
        .is_some_and(|array| array.element(cx) == Type::I8 && array.length(cx) == bytes.len() as u64)
}

/// The scalar inside arrays and vectors, how many of it there are, and whether that number scales.
fn innermost(cx: &Context, mut ty: Type) -> (Type, u64, bool) {
    let mut count = 1_u64;
    while let Some(array) = ty.cast::<Array>(cx) {
        (ty, count) = (array.element(cx), count.saturating_mul(array.length(cx)));
    }
    let (length, scalable) = lanes(cx, ty).unwrap_or((1, false));
    (scalar(cx, ty), count.saturating_mul(length as u64), scalable)
}

/// A float of a format that LLVM lacks is held in an integer.
fn fits_float(cx: &Context, format: Type, element: Type) -> Result {
    match element.integer_width(cx) {
        Some(width) => {
            require(format.as_float(cx).is_some_and(|it| it.width() == width), "its value has another width")
        }
        None => require(
            element == format || element.as_float(cx).is_none() && !element.is::<Struct>(cx),
            "its value is a float of another format",
        ),
    }
}

fn fits_elements(cx: &Context, value: Attr, shaped: Type, ty: Type) -> Result {
    let (element, count, scalable) = innermost(cx, ty);
    if scalable {
        return require(
            value.as_splat(cx).is_some(),
            "the elements of a scalable vector must all be the same",
        );
    }
    require(ty.is::<Array>(cx) || lanes(cx, ty).is_some(), "its value has elements")?;
    let given =
        shaped.shape(cx).unwrap_or_default().iter().fold(1_u64, |all, &size| all.saturating_mul(size as u64));
    if given != count {
        return Err(format!("its value has {given} elements, not {count}").into());
    }
    match shaped.element(cx) {
        Some(format) if format.as_float(cx).is_some() => fits_float(cx, format, element),
        Some(integer) if integer.integer_width(cx).is_some() => {
            require(element.integer_width(cx).is_some(), "the elements of its value are integers")
        }
        _ => Ok(()),
    }
}

fn fits_struct(cx: &Context, items: &[Attr], record: Struct) -> Result {
    let fields = record.fields(cx).unwrap_or_default();
    let is_number_of = |(item, &field): (&Attr, &Type)| matches!(item.kind(cx), AttrKind::Integer { ty, .. } | AttrKind::Float { ty, .. } if ty == field && ty != Type::INDEX);
    let matches = items.len() == fields.len() && items.iter().zip(fields).all(is_number_of);
    require(matches, "a struct needs a number of each field's type")
}

/// Arrays of arrays of structs, level by level. An array that several items share is looked at once.
fn fits_array(cx: &Context, items: &[Attr], mut ty: Type) -> Result {
    let mut level = vec![items];
    while let Some(array) = ty.cast::<Array>(cx) {
        require(
            level.iter().all(|items| items.len() as u64 == array.length(cx)),
            "an array has another length",
        )?;
        let mut seen = rustc_hash::FxHashSet::default();
        let inner = level.iter().flat_map(|items| items.iter().copied());
        let inner = inner.filter(|&item| {
            seen.insert(item) && !nodes::is(cx, item, "zero") && !nodes::is(cx, item, "undef")
        });
        level = inner.map(|item| item.as_array(cx)).collect::<Option<_>>().ok_or(
            "each item must be an array, `#llvm.zero` or `#llvm.undef`; give numbers as dense elements",
        )?;
        ty = array.element(cx);
    }
    let fields = ty.cast::<Struct>(cx).ok_or("a list gives a struct, or an array of structs")?.fields(cx);
    let count = fields.unwrap_or_default().len();
    require(level.iter().all(|items| items.len() == count), "a struct has another number of fields")
}
