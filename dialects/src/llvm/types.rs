//! The syntax of the dialect's types, and the types that its ops compute.

use unbraid_ir::text::{Parser, Printer, Types};
use unbraid_ir::{Context, Result, Type, TypeKind};

use super::constraints::{has_values, is_data, lanes};
use super::{Array, Func, Label, Metadata, PpcFp128, Struct, Target, Void};

/// The dialect whose prefix is left out inside its own types.
const DIALECT: &str = "llvm";

/// The type of a comparison of two values of type `ty`.
#[inline]
pub(super) fn bool_like(cx: &Context, ty: Type) -> Type {
    ty.with_element(cx, Type::I1)
}

/// The type of a shuffle of vectors of type `ty`.
pub(super) fn shuffled(cx: &Context, ty: Type, mask: &[i64]) -> Result<Type> {
    let (Some((_, scalable)), Some(element)) = (lanes(cx, ty), ty.element(cx)) else {
        return Err(format!("`{}` is not a vector of one dimension", ty.display(cx)).into());
    };
    if mask.is_empty() {
        return Err("the mask must pick at least one element".into());
    }
    if scalable && mask.iter().any(|&lane| lane != 0) {
        return Err("the mask of a scalable vector must be all zeros".into());
    }
    Ok(Type::new(cx, TypeKind::Vector { shape: &[mask.len() as i64], scalable: &[scalable], element }))
}

/// The type of the part of a struct or array at `position`, which has an index for each level.
pub fn field_type(cx: &Context, container: Type, position: &[i64]) -> Option<Type> {
    position.iter().try_fold(container, |ty, &index| {
        let index = u64::try_from(index).ok()?;
        match ty.cast::<Struct>(cx) {
            Some(record) => ty.unfold(cx, *record.fields(cx)?.get(usize::try_from(index).ok()?)?).ok(),
            None => Some(ty.cast::<Array>(cx).filter(|array| index < array.length(cx))?.element(cx)),
        }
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

fn parse_checked(p: &mut Parser<'_>, role: &str, fits: fn(&Context, Type) -> bool) -> Result<Type> {
    let (mark, ty) = (p.mark(), p.type_within(DIALECT)?);
    if fits(p.context(), ty) {
        return Ok(ty);
    }
    Err(p.error_at(mark, format!("`{}` cannot be the type of {role}", ty.display(p.context()))))
}

fn parse_member(p: &mut Parser<'_>) -> Result<Type> {
    parse_checked(p, "a field or an element", |cx, ty| has_values(cx, ty) && is_data(cx, ty))
}

/// MLIR keeps the prefix of `!llvm.ppc_fp128`.
fn print_member(p: &mut Printer<'_>, ty: Type) {
    if ty.is::<PpcFp128>(p.context()) { p.ty(ty) } else { p.type_within(ty, DIALECT) }
}

fn print_members(p: &mut Printer<'_>, types: &[Type]) {
    p.comma_separated(types.iter().copied(), print_member);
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
    print_member(p, array.element(cx));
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
    let output = parse_checked(p, "a result", |cx, ty| {
        !(ty.is::<Func>(cx) || ty.is::<Metadata>(cx) || ty.is::<Label>(cx))
    })?;
    let (mut inputs, mut variadic) = (Types::new(), false);
    p.delimited("(", ")", |p| {
        if variadic {
            return Err(p.error("`...` must come last"));
        }
        variadic = p.eat("...");
        if variadic {
            Ok(())
        } else {
            parse_checked(p, "an argument", has_values).map(|input| inputs.push(input))
        }
    })?;
    p.expect(">")?;
    Ok(Func::new(p.context(), output, &inputs, variadic))
}

pub(super) fn print_func(p: &mut Printer<'_>, func: Func) {
    let cx = p.context();
    p.write("<");
    print_member(p, func.output(cx));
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

pub(super) fn parse_target(p: &mut Parser<'_>) -> Result<Target> {
    let cx = p.context();
    p.expect("<")?;
    let (mark, name) = (p.mark(), p.string()?);
    let name = name.as_str(cx).ok_or_else(|| p.error_at(mark, "the name of a type must be UTF-8"))?;
    let (mut types, mut integers) = (Types::new(), Vec::new());
    while p.eat(",") {
        if p.peek_integer() || !integers.is_empty() {
            integers.push(p.integer::<u32>()?.into());
        } else {
            types.push(p.type_within(DIALECT)?);
        }
    }
    p.expect(">")?;
    Ok(Target::new(cx, name, &types, &integers))
}

pub(super) fn print_target(p: &mut Printer<'_>, target: Target) {
    let cx = p.context();
    p.write("<");
    p.string(target.name(cx));
    for &ty in target.types(cx) {
        p.write(", ");
        p.ty(ty);
    }
    target.integers(cx).iter().for_each(|integer| write!(p, ", {integer}"));
    p.write(">");
}
