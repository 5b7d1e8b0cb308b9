//! Reading and writing an op's declared operands, results and attributes.

use std::ops::Range;

use smallvec::SmallVec;

use crate::definition::{DefaultHook, PropertyDef};
use crate::text::Types;
use crate::{Attr, AttrValue, Block, Context, Diagnostic, Ir, Op, Region, Result, Type, Value, Values};

pub type Regions = SmallVec<[Region; 4]>;
pub type Blocks = SmallVec<[Block; 4]>;

pub const fn property<T: AttrValue + ?Sized + 'static>(
    name: &'static str,
    required: bool,
    default: Option<DefaultHook>,
) -> PropertyDef {
    PropertyDef { name, required, default, accepts: &accepts::<T>, expected: T::EXPECTED }
}

fn accepts<T: AttrValue + ?Sized>(cx: &Context, attr: Attr) -> bool {
    T::from_attr(cx, attr).is_some()
}

pub fn name_of<T: crate::TypedOp>(_: &Context) -> crate::OpName {
    T::op_name()
}

#[inline]
pub fn read<T: AttrValue + ?Sized>(cx: &Context, slot: Option<Attr>) -> Option<T::Value<'_>> {
    T::from_attr(cx, slot?)
}

#[inline]
pub fn write<T: AttrValue + ?Sized>(cx: &Context, value: Option<T::Value<'_>>) -> Option<Attr> {
    value.map(|value| T::to_attr(cx, value))
}

/// A value at its default leaves its slot empty.
#[inline]
pub fn write_unless<'a, T: AttrValue + ?Sized>(
    cx: &Context,
    value: T::Value<'a>,
    default: T::Value<'a>,
) -> Option<Attr> {
    (value != default).then(|| T::to_attr(cx, value))
}

/// A value that the verifier vouches for.
#[inline]
#[track_caller]
pub fn required<T>(value: Option<T>, name: &str) -> T {
    #[cold]
    #[track_caller]
    fn missing(name: &str) -> ! {
        panic!("`{name}` is missing, or is not what its declaration says; verify the IR before reading it")
    }
    match value {
        Some(value) => value,
        None => missing(name),
    }
}

/// `op`, which a typed handle of the kind `name` holds. It may have been renamed since the handle was made.
#[inline(always)]
#[track_caller]
pub fn of_kind(ir: &Ir, op: Op, name: crate::OpName) -> Op {
    #[cold]
    #[track_caller]
    fn renamed(ir: &Ir, op: Op, name: crate::OpName) -> ! {
        let (old, new) = (name.as_str(ir), op.name(ir).as_str(ir));
        panic!("stale handle {op:?}: it is typed as `{old}`, but the op is now a `{new}`; cast it again")
    }
    if std::ptr::eq(op.def(ir), name.def()) { op } else { renamed(ir, op, name) }
}

/// A value that nothing has vouched for yet.
#[inline]
pub fn needed<T>(value: Option<T>, what: &str) -> Result<T> {
    value.ok_or_else(|| Diagnostic::new(format!("{what} is missing, or is of the wrong kind")))
}

/// The values of `group`, which counts the declared operands and then the results.
#[inline]
pub(super) fn group(ir: &Ir, op: Op, group: usize) -> impl ExactSizeIterator<Item = Value> + use<'_> {
    let result = group.checked_sub(op.def(ir).operands.len());
    let range = result.map_or_else(|| op.operand_range(ir, group), |result| op.result_range(ir, result));
    range.map(move |index| if result.is_some() { op.result_at(ir, index) } else { op.operand(ir, index) })
}

#[inline]
pub fn group_values(ir: &Ir, op: Op, position: usize) -> Values {
    group(ir, op, position).collect()
}

#[inline]
pub fn group_types(ir: &Ir, op: Op, position: usize) -> Types {
    group(ir, op, position).map(|value| value.ty(ir)).collect()
}

pub fn nested_values(ir: &Ir, op: Op, group: usize) -> Vec<Values> {
    let values = |range: Range<usize>| range.map(|index| op.operand(ir, index)).collect();
    op.operand_subranges(ir, group).map(values).collect()
}

pub fn nested_types(ir: &Ir, op: Op, group: usize) -> Vec<Types> {
    nested_values(ir, op, group).iter().map(|values| value_types(ir, values)).collect()
}

#[inline]
pub fn value_types(ir: &Ir, values: &[Value]) -> Types {
    values.iter().map(|value| value.ty(ir)).collect()
}

#[inline(always)]
pub fn concat<T: Copy>(lists: &[&[T]]) -> SmallVec<[T; 8]> {
    let mut all = SmallVec::with_capacity(lists.iter().map(|list| list.len()).sum());
    lists.iter().copied().flatten().for_each(|&item| all.push(item));
    all
}

/// The property that holds the lengths of `lists`.
#[inline]
pub fn lengths<T>(cx: &Context, lists: &[&[T]]) -> Option<Attr> {
    Some(segments(cx, lists.iter().map(|list| list.len())))
}

pub(super) fn segments(cx: &Context, lengths: impl Iterator<Item = usize>) -> Attr {
    Attr::dense_array(cx, Type::I32, &lengths.map(|length| length as i64).collect::<SmallVec<[_; 8]>>())
}
