//! Checks that bodies, returns and calls agree with signatures.

use unbraid_ir::{Attr, Ir, Op, Result, SymbolTable, Type};

use super::{Call, CallIndirect, Constant, Func, Return};
use crate::checks::{counted, note_at, same_types, symbol, symbol_target};

pub(super) fn func(ir: &Ir, op: Func) -> Result {
    symbol(ir, *op, op.sym_visibility(ir))?;
    let ty = op.function_type(ir);
    let Some((inputs, outputs)) = ty.as_function(ir) else {
        return Err(op.error(ir, format!("needs a function type, not `{}`", ty.display(ir))));
    };
    attribute_lists(ir, op, op.arg_attrs(ir), inputs.len(), "parameter")?;
    attribute_lists(ir, op, op.res_attrs(ir), outputs.len(), "result")?;
    match op.body(ir).entry(ir) {
        Some(entry) => same_types(
            ir,
            *op,
            ("entry block argument", entry.argument_types(ir)),
            ("parameter", inputs.iter().copied()),
        ),
        None if matches!(op.sym_visibility(ir), None | Some("public")) => {
            Err(op.error(ir, "has no body, and a declaration cannot be public: write `func.func private`"))
        }
        None => Ok(()),
    }
}

/// Checks that there is a dictionary for each of `count` parameters or results, and that dialects own its names.
fn attribute_lists(ir: &Ir, op: Func, lists: Option<&[Attr]>, count: usize, noun: &str) -> Result {
    let Some(lists) = lists else { return Ok(()) };
    if lists.len() != count {
        return Err(op.error(ir, format!("has {}, but attributes for {}", counted(count, noun), lists.len())));
    }
    for (index, list) in lists.iter().enumerate() {
        let Some(entries) = list.as_dictionary(ir) else {
            return Err(op.error(ir, format!("needs a dictionary for the attributes of {noun} #{index}")));
        };
        if let Some(entry) =
            entries.iter().find(|entry| !entry.name.as_bytes(ir).unwrap_or_default().contains(&b'.'))
        {
            let name = entry.name.display(ir);
            return Err(op.error(
                ir,
                format!("{noun} #{index} has the attribute {name}, which needs a dialect prefix"),
            ));
        }
    }
    Ok(())
}

pub(super) fn return_op(ir: &Ir, op: Return) -> Result {
    let Some(func) = op.parent_op(ir).and_then(|parent| parent.cast::<Func>(ir)) else {
        return Err(op.error(ir, "must be directly inside a `func.func`"));
    };
    // The function is verified after its body, and reports a bad type itself.
    let signature =
        func.property_at(ir, Func::FUNCTION_TYPE_SLOT).and_then(|attr| attr.as_type(ir)?.as_function(ir));
    let Some((_, outputs)) = signature else { return Ok(()) };
    same_types(ir, *op, ("operand", op.operand_types(ir)), ("function result", outputs.iter().copied()))
        .map_err(|error| error.with_note(note_at(ir, *func, "the function is defined here")))
}

fn matches_signature(ir: &Ir, call: Op, first_argument: usize, signature: Type) -> Result {
    let (inputs, outputs) = signature.as_function(ir).unwrap_or_default();
    let arguments = call.operand_types(ir).skip(first_argument);
    same_types(ir, call, ("argument", arguments), ("parameter", inputs.iter().copied()))?;
    same_types(ir, call, ("result", call.result_types(ir)), ("function result", outputs.iter().copied()))
}

pub(super) fn call_indirect(ir: &Ir, op: CallIndirect) -> Result {
    matches_signature(ir, *op, 1, op.callee(ir).ty(ir))
}

pub(super) fn call_target(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    symbol_target(ir, op, Call::CALLEE_SLOT, table, |callee: Func| {
        matches_signature(ir, op, 0, callee.function_type(ir))
    })
}

pub(super) fn constant_target(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    symbol_target(ir, op, Constant::VALUE_SLOT, table, |func: Func| {
        same_types(
            ir,
            op,
            ("result", op.result_types(ir)),
            ("function", [func.function_type(ir)].into_iter()),
        )
    })
}
