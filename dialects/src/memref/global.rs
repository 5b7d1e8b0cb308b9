//! The syntax of `memref.global`, and the checks of it and of its uses.

use unbraid_ir::text::{OpParser, OpPrinter};
use unbraid_ir::{Attr, Context, Ir, Op, Result, SymbolTable, Type, TypeConstraint};

use super::{GetGlobal, Global, Static};
use crate::checks::{same_types, symbol, symbol_target};

/// The type of the initial value of a global of type `ty`.
fn contents_type(cx: &Context, ty: Type) -> Result<Type> {
    match ty.shape(cx).zip(ty.element(cx)).filter(|_| Static::accepts(cx, ty)) {
        Some((shape, element)) => Ok(Type::tensor(cx, shape, element)),
        None => Err(format!("needs a memref of static shape, not `{}`", ty.display(cx)).into()),
    }
}

pub(super) fn parse(p: &mut OpParser<'_, '_>) -> Result {
    if p.peek("\"") {
        let visibility = p.string()?;
        p.set_property_at(Global::SYM_VISIBILITY_SLOT, visibility);
    }
    if p.eat("constant") {
        p.set_property_at(Global::CONSTANT_SLOT, Attr::UNIT);
    }
    let name = p.symbol_name()?;
    p.set_property_at(Global::SYM_NAME_SLOT, name);
    p.expect(":")?;
    let (cx, start, ty) = (p.context(), p.mark(), p.ty()?);
    let contents =
        contents_type(cx, ty).map_err(|error| p.error_at(start, error.with_prefix("a global ")))?;
    p.set_property_at(Global::TY_SLOT, Attr::from_type(cx, ty));
    if p.eat("=") {
        let value = if p.eat("uninitialized") { Attr::UNIT } else { p.attribute_of_type(contents)? };
        p.set_property_at(Global::INITIAL_VALUE_SLOT, value);
    }
    p.attr_dict()
}

pub(super) fn print(p: &mut OpPrinter<'_, '_>, op: Global) {
    let ir = p.ir();
    if let Some(visibility) = op.sym_visibility(ir) {
        p.write(" ");
        p.string(visibility);
    }
    p.write(if op.constant(ir) { " constant " } else { " " });
    p.symbol_name(op.symbol_name(ir).and_then(|name| name.as_bytes(ir)).unwrap_or_default());
    p.write(" : ");
    p.ty(op.ty(ir));
    match op.initial_value(ir) {
        None => {}
        Some(Attr::UNIT) => p.write(" = uninitialized"),
        Some(value) => {
            p.write(" = ");
            p.attribute_without_type(value);
        }
    }
    p.attr_dict(op, &["sym_name", "sym_visibility", "type", "initial_value", "constant"]);
}

pub(super) fn verify(ir: &Ir, op: Global) -> Result {
    symbol(ir, *op, op.sym_visibility(ir))?;
    let contents = contents_type(ir, op.ty(ir)).map_err(|error| op.error(ir, error))?;
    let fits = |ty: Type| (ty.shape(ir), ty.element(ir)) == (contents.shape(ir), contents.element(ir));
    if op.initial_value(ir).is_some_and(|value| value != Attr::UNIT && !value.ty(ir).is_some_and(fits)) {
        return Err(op.error(ir, format!("needs an initial value of type `{}`", contents.display(ir))));
    }
    super::verify::alignment(ir, *op, op.alignment(ir))
}

pub(super) fn verify_use(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    symbol_target(ir, op, GetGlobal::GLOBAL_SLOT, table, |global: Global| {
        same_types(ir, op, ("result", op.result_types(ir)), ("global", [global.ty(ir)].into_iter()))
    })
}
