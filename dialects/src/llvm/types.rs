//! The syntax of the dialect's types, and what its ops ask of a type.

use unbraid_ir::text::{Parser, Printer, Types};
use unbraid_ir::{Context, Result, Type, TypeKind};

use super::{Array, Func, Ptr, Struct, Void};
use crate::checks::{constraint, is_signless_integer};

/// The dialect whose prefix is left out inside its own types.
const DIALECT: &str = "llvm";

constraint! {
    IntLike "a signless integer, or a vector of them" |cx, ty| is_signless_integer(cx, scalar(cx, ty));
    BoolLike "`i1`, or a vector of it" |cx, ty| scalar(cx, ty) == Type::I1;
    PtrLike "a pointer, or a vector of them" |cx, ty| scalar(cx, ty).is::<Ptr>(cx);
    FloatLike "a float, or a vector of them" |cx, ty| match scalar(cx, ty).kind(cx) {
        TypeKind::Opaque(other) => other.text() == "llvm.ppc_fp128",
        kind => matches!(kind, TypeKind::Float(_)),
    };
}

#[inline]
fn scalar(cx: &Context, ty: Type) -> Type {
    if let TypeKind::Vector { element, .. } = ty.kind(cx) { element } else { ty }
}

/// The type of a comparison of two values of type `ty`.
#[inline]
pub(super) fn bool_like(cx: &Context, ty: Type) -> Type {
    ty.with_element(cx, Type::I1)
}

/// The type of the part of a struct or array at `position`, which has an index for each level.
pub fn field_type(cx: &Context, container: Type, position: &[i64]) -> Option<Type> {
    let mut named = Vec::new();
    position.iter().try_fold(container, |ty, &index| {
        let index = u64::try_from(index).ok()?;
        let field = match ty.cast::<Struct>(cx) {
            Some(record) => {
                named.extend(record.name(cx).map(|name| (name, ty)));
                *record.fields(cx)?.get(usize::try_from(index).ok()?)?
            }
            None => ty.cast::<Array>(cx).filter(|array| index < array.length(cx))?.element(cx),
        };
        // Inside itself, a struct is only a name.
        let name = field.cast::<Struct>(cx).and_then(|record| record.name(cx));
        Some(named.iter().find(|&&(outer, _)| Some(outer) == name).map_or(field, |&(_, whole)| whole))
    })
}

pub(super) fn checked_field_type(cx: &Context, container: Type, position: &[i64]) -> Result<Type> {
    let missing = || format!("`{}` has no part at the position {position:?}", container.display(cx)).into();
    field_type(cx, container, position).ok_or_else(missing)
}

impl Struct {
    /// The struct of these fields that has no name and is not packed.
    #[doc(alias = "getLiteral")]
    pub fn literal(cx: &Context, fields: &[Type]) -> Self {
        Self::new(cx, None, Some(fields), false, false)
    }
}

impl Func {
    /// The type of a function that is not variadic.
    pub fn of(cx: &Context, inputs: &[Type], result: Option<Type>) -> Self {
        Self::new(cx, result.unwrap_or_else(|| Void::new(cx).into()), inputs, false)
    }

    /// Its output, unless that is [`Void`].
    pub fn result(self, cx: &Context) -> Option<Type> {
        Some(self.output(cx)).filter(|ty| !ty.is::<Void>(cx))
    }
}

/// A type that can be a field, an element or an argument.
fn parse_member(p: &mut Parser<'_>) -> Result<Type> {
    let (mark, ty) = (p.mark(), p.type_within(DIALECT)?);
    if ty.is::<Void>(p.context()) || ty.is::<Func>(p.context()) {
        return Err(p.error_at(mark, format!("no value has the type `{}`", ty.display(p.context()))));
    }
    Ok(ty)
}

fn print_members(p: &mut Printer<'_>, types: &[Type]) {
    p.comma_separated(types, |p, &ty| p.type_within(ty, DIALECT));
}

pub(super) fn parse_array(p: &mut Parser<'_>) -> Result<Array> {
    p.expect("<")?;
    let mark = p.mark();
    let length = match p.dimensions()?[..] {
        [length] => u64::try_from(length).ok(),
        _ => None,
    };
    let length = length.ok_or_else(|| p.error_at(mark, "expected a length and a type, as in `4 x i32`"))?;
    let element = parse_member(p)?;
    p.expect(">")?;
    Ok(Array::new(p.context(), length, element))
}

pub(super) fn print_array(p: &mut Printer<'_>, array: Array) {
    let cx = p.context();
    write!(p, "<{} x ", array.length(cx));
    p.type_within(array.element(cx), DIALECT);
    p.write(">");
}

pub(super) fn parse_struct(p: &mut Parser<'_>) -> Result<Struct> {
    p.expect("<")?;
    let name = if p.peek("\"") { Some(p.string()?) } else { None };
    if name.is_some() {
        let is_mention = !p.eat(",");
        if is_mention || p.eat("opaque") {
            p.expect(">")?;
            return Ok(Struct::new(p.context(), name, None, false, !is_mention));
        }
    }
    let (packed, mut fields) = (p.eat("packed"), Types::new());
    p.delimited("(", ")", |p| parse_member(p).map(|field| fields.push(field)))?;
    p.expect(">")?;
    Ok(Struct::new(p.context(), name, Some(&fields), packed, false))
}

pub(super) fn print_struct(p: &mut Printer<'_>, record: Struct) {
    let cx = p.context();
    p.write("<");
    if let Some(name) = record.name(cx) {
        p.attribute(name);
        if record.opaque(cx) {
            p.write(", opaque");
        } else if record.fields(cx).is_some() {
            p.write(", ");
        }
    }
    if let Some(fields) = record.fields(cx) {
        p.write(if record.packed(cx) { "packed (" } else { "(" });
        print_members(p, fields);
        p.write(")");
    }
    p.write(">");
}

pub(super) fn parse_func(p: &mut Parser<'_>) -> Result<Func> {
    p.expect("<")?;
    let output = p.type_within(DIALECT)?;
    let (mut inputs, mut variadic) = (Types::new(), false);
    p.delimited("(", ")", |p| {
        if variadic {
            return Err(p.error("`...` must come last"));
        }
        variadic = p.eat("...");
        if variadic { Ok(()) } else { parse_member(p).map(|input| inputs.push(input)) }
    })?;
    p.expect(">")?;
    Ok(Func::new(p.context(), output, &inputs, variadic))
}

pub(super) fn print_func(p: &mut Printer<'_>, func: Func) {
    let cx = p.context();
    p.write("<");
    p.type_within(func.output(cx), DIALECT);
    p.write(" (");
    print_members(p, func.inputs(cx));
    print_ellipsis(p, func);
    p.write(")>");
}

/// What follows the inputs of a variadic function.
pub(super) fn print_ellipsis(p: &mut Printer<'_>, func: Func) {
    if func.variadic(p.context()) {
        p.write(if func.inputs(p.context()).is_empty() { "..." } else { ", ..." });
    }
}
