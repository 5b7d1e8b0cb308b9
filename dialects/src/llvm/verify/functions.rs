//! Functions, and the attributes of their arguments and results.

use unbraid_ir::{Attr, Context, Ir, Result, Type};

use super::{node, require};
use crate::checks::{same_types, symbol};
use crate::llvm::constraints::has_values;
use crate::llvm::{Func, Function, LandingPad, Linkage, Ptr, Resume, is_compatible};

/// The type of a function that may not have been verified yet.
pub(super) fn signature_of(ir: &Ir, function: Function) -> Option<Func> {
    function.property_at(ir, Function::FUNCTION_TYPE_SLOT)?.as_type(ir)?.cast(ir)
}

/// The properties that hold a node.
const NODES: [(usize, &str); 6] = [
    (Function::MEMORY_EFFECTS_SLOT, "memory_effects"),
    (Function::FRAME_POINTER_SLOT, "framePointerKind"),
    (Function::UWTABLE_KIND_SLOT, "uwtableKind"),
    (Function::VSCALE_RANGE_SLOT, "vscale_range"),
    (Function::TARGET_FEATURES_SLOT, "target_features"),
    (Function::VEC_TYPE_HINT_SLOT, "vec_type_hint"),
];

pub(crate) fn function(ir: &Ir, op: Function) -> Result {
    let signature = signature_of(ir, op).ok_or("needs a `function_type` that is an `!llvm.func`")?;
    symbol(ir, *op, op.sym_visibility(ir))?;
    let (inputs, result) = (signature.inputs(ir), signature.result(ir));
    if let Some(ty) = inputs.iter().chain(&result).find(|&&ty| !is_compatible(ir, ty) || !has_values(ir, ty))
    {
        return Err(format!("has `{}` in its signature, which no LLVM value has", ty.display(ir)).into());
    }
    parameters(ir, op.arg_attrs(ir), inputs, "argument")?;
    parameters(ir, op.res_attrs(ir), result.as_slice(), "result")?;
    NODES.iter().try_for_each(|&(slot, kind)| node(ir, *op, op.property_at(ir, slot), kind))?;
    require(op.linkage(ir) != Linkage::Common, "cannot have the linkage `common`")?;

    let Some(entry) = op.body(ir).entry(ir) else {
        let is_external = matches!(op.linkage(ir), Linkage::External | Linkage::ExternWeak);
        return require(is_external, "has no body, so its linkage must be `external` or `extern_weak`");
    };
    require(!(op.no_inline(ir) && op.always_inline(ir)), "cannot be both `no_inline` and `always_inline`")?;
    require(op.no_inline(ir) || !op.optimize_none(ir), "is `optimize_none`, so it must be `no_inline`")?;
    same_types(
        ir,
        *op,
        ("entry block argument", entry.argument_types(ir)),
        ("input", inputs.iter().copied()),
    )?;
    exceptions(ir, op)
}

/// Checks that all landing pads give, and all resumes take, the same type.
fn exceptions(ir: &Ir, function: Function) -> Result {
    let mut first = None;
    for block in function.body(ir).blocks(ir) {
        let caught = block.first_op(ir).filter(|op| op.is::<LandingPad>(ir)).map(|op| (op, op.result(ir)));
        let thrown = block.last_op(ir).filter(|op| op.is::<Resume>(ir)).map(|op| (op, op.operand(ir, 0)));
        for (op, value) in caught.into_iter().chain(thrown) {
            let usual = *first.get_or_insert(value.ty(ir));
            if value.ty(ir) != usual {
                let usual = usual.display(ir);
                return Err(
                    op.error(ir, format!("must have the type of its function's other exceptions, `{usual}`"))
                );
            }
        }
    }
    Ok(())
}

fn parameters(cx: &Context, dictionaries: Option<&[Attr]>, types: &[Type], role: &str) -> Result {
    let Some(dictionaries) = dictionaries else { return Ok(()) };
    let miscounted =
        || format!("needs the attributes of its {role}s to be a list of {} dictionaries", types.len());
    if dictionaries.len() != types.len() {
        return Err(miscounted().into());
    }
    for (index, (dictionary, &ty)) in dictionaries.iter().zip(types).enumerate() {
        for entry in dictionary.as_dictionary(cx).ok_or_else(miscounted)? {
            let name = entry.name.as_bytes(cx).unwrap_or_default();
            if let Err(fault) = parameter(cx, name, entry.value, ty, role == "result") {
                let name = String::from_utf8_lossy(name);
                return Err(format!("has `{name}` on {role} #{index}, which {fault}").into());
            }
        }
    }
    Ok(())
}

fn parameter(cx: &Context, name: &[u8], value: Attr, ty: Type, is_result: bool) -> Result<(), &'static str> {
    let check = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
    let unit = || check(value == Attr::UNIT, "takes no value");
    let integer = || check(value.as_int(cx).is_some(), "needs an integer");
    let pointer = || check(ty.is::<Ptr>(cx), "is only for pointers");
    let argument = || check(!is_result, "is only for arguments");
    let Some(name) = name.strip_prefix(b"llvm.") else {
        return check(name.contains(&b'.'), "is not the attribute of a dialect");
    };
    match name {
        b"noundef" | b"inreg" => unit(),
        b"noalias" | b"nonnull" => unit().and(pointer()),
        b"readonly" | b"readnone" | b"writeonly" | b"nest" | b"nocapture" | b"nofree" | b"allocptr" => {
            unit().and(pointer()).and(argument())
        }
        b"returned" | b"allocalign" => unit().and(argument()),
        b"signext" | b"zeroext" => unit().and(check(ty.integer_width(cx).is_some(), "is only for integers")),
        b"align" | b"dereferenceable" | b"dereferenceable_or_null" => integer().and(pointer()),
        b"alignstack" => integer().and(argument()),
        b"elementtype" => check(value.as_type(cx).is_some(), "needs a type").and(pointer()),
        b"sret" | b"byval" | b"byref" | b"inalloca" | b"preallocated" => {
            check(value.as_type(cx).is_some(), "needs a type").and(pointer()).and(argument())
        }
        _ => Ok(()),
    }
}
