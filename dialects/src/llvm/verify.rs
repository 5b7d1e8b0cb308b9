//! The checks that declarations cannot state. They refuse nothing that MLIR accepts, and whatever
//! passes them prints in a form that reads back the same.

use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES};
use unbraid_ir::{Ir, Op, Result, SymbolTable, TypedOp};

use super::calls::{self, BUNDLE_TAGS};
use super::{AddressOf, Call, Func, Function, GepIndex, GetElementPtr, Global, Ptr, Return, Switch};
use crate::checks::{counted, same_types, symbol_target};

pub(super) fn get_element_ptr(ir: &Ir, op: GetElementPtr) -> Result {
    let wanted =
        op.constant_indices(ir).iter().filter(|&&index| index == i64::from(GepIndex::DYNAMIC)).count();
    match op.operand_count(ir) - 1 {
        found if found == wanted => Ok(()),
        found => Err(op.error(ir, format!("has {} for {wanted} dynamic indices", counted(found, "operand")))),
    }
}

pub(super) fn function(ir: &Ir, op: Function) -> Result {
    let Some(signature) = op.function_type(ir).cast::<Func>(ir) else {
        return Err(op.error(ir, "needs a `function_type` that is an `!llvm.func`"));
    };
    let inputs = signature.inputs(ir);
    signature_attributes(ir, *op, inputs.len(), usize::from(signature.result(ir).is_some()))?;
    op.body(ir).entry(ir).map_or(Ok(()), |entry| {
        same_types(
            ir,
            *op,
            ("entry block argument", entry.argument_types(ir)),
            ("input", inputs.iter().copied()),
        )
    })
}

/// Checks that the attributes of arguments and results are dictionaries, and belong to something.
fn signature_attributes(ir: &Ir, op: Op, arguments: usize, results: usize) -> Result {
    for (property, count) in [(ARGUMENT_ATTRIBUTES, arguments), (RESULT_ATTRIBUTES, results)] {
        let items = op.property(ir, property).and_then(|attr| attr.as_array(ir)).unwrap_or_default();
        let fits = |(index, item): (usize, &unbraid_ir::Attr)| {
            item.as_dictionary(ir).is_some_and(|entries| index < count || entries.is_empty())
        };
        if !items.iter().enumerate().all(fits) {
            return Err(op.error(ir, format!("needs `{property}` to be a list of {count} dictionaries")));
        }
    }
    Ok(())
}

pub(super) fn return_op(ir: &Ir, op: Return) -> Result {
    let function = op.parent_op(ir).and_then(|parent| parent.cast::<Function>(ir));
    let Some(signature) = function.and_then(|function| signature_of(ir, function)) else { return Ok(()) };
    same_types(
        ir,
        *op,
        ("operand", op.operand_types(ir)),
        ("function result", signature.result(ir).into_iter()),
    )
}

/// The type of a function that may not have been verified yet.
fn signature_of(ir: &Ir, function: Function) -> Option<Func> {
    function.property_at(ir, Function::FUNCTION_TYPE_SLOT)?.as_type(ir)?.cast(ir)
}

pub(super) fn call(ir: &Ir, op: Op) -> Result {
    let mut operands = op.operand_range(ir, 0);
    let is_pointer = |index| op.operand(ir, index).ty(ir).is::<Ptr>(ir);
    if op.property(ir, "callee").is_none() && !operands.next().is_some_and(is_pointer) {
        return Err(op.error(ir, "needs a `callee`, or else a pointer as its first operand"));
    }
    signature_attributes(ir, op, operands.len(), op.result_count(ir))?;
    bundles(ir, op)
}

pub(super) fn bundles(ir: &Ir, op: Op) -> Result {
    let tags = op.property(ir, BUNDLE_TAGS).and_then(|tags| tags.as_array(ir)).unwrap_or_default();
    if tags.len() == calls::bundles(ir, op).count() && tags.iter().all(|tag| tag.as_bytes(ir).is_some()) {
        return Ok(());
    }
    Err(op.error(ir, format!("needs a string in `{BUNDLE_TAGS}` for each operand bundle")))
}

pub(super) fn call_target(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let Some(callee) = op.property_at(ir, Call::CALLEE_SLOT) else { return Ok(()) };
    let checked = symbol_target(ir, op, Call::CALLEE_SLOT, table, |function: Function| {
        let Some(signature) = signature_of(ir, function) else { return Ok(()) };
        let inputs = signature.inputs(ir);
        let fixed = if signature.variadic(ir) { inputs.len() } else { usize::MAX };
        let arguments = op.operand_range(ir, 0).take(fixed).map(|index| op.operand(ir, index).ty(ir));
        same_types(ir, op, ("argument", arguments), ("callee input", inputs.iter().copied()))?;
        same_types(
            ir,
            op,
            ("result", op.result_types(ir)),
            ("callee result", signature.result(ir).into_iter()),
        )
    });
    // An alias or an ifunc, which are unknown ops, can be called too.
    checked.or_else(|error| match table.resolve(ir, callee) {
        Some(target) if !target.name(ir).is_known() => Ok(()),
        _ => Err(error),
    })
}

pub(super) fn address_target(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let name = op.property_at(ir, AddressOf::GLOBAL_NAME_SLOT);
    match name.and_then(|name| table.resolve(ir, name)).map(|target| target.name(ir)) {
        Some(kind) if kind == Function::op_name() || !kind.is_known() => Ok(()),
        _ => symbol_target(ir, op, AddressOf::GLOBAL_NAME_SLOT, table, |_: Global| Ok(())),
    }
}

pub(super) fn switch(ir: &Ir, op: Switch) -> Result {
    let (cases, flag) = (op.successors(ir).len() - 1, op.flag(ir).ty(ir));
    let fits = op.case_values(ir).map_or(cases == 0, |values| {
        values.ty(ir).and_then(|ty| ty.element(ir)) == Some(flag)
            && values.elements(ir).is_some_and(|values| values.len() == cases)
    });
    if fits && op.operand_subranges(ir, 2).count() == cases {
        return Ok(());
    }
    let (cases, flag) = (counted(cases, "case"), flag.display(ir));
    Err(op.error(
        ir,
        format!("has {cases}, and needs a value of type `{flag}` and a list of operands for each"),
    ))
}
