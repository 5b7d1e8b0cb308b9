//! Globals and the other ops that stand in a module, and references to them.

use unbraid_ir::{Attr, AttrKind, Context, Ir, Op, Region, Result, SymbolTable, Traits, Type};

use super::{is_text, node_list, require, signature_of};
use crate::checks::{same_types, symbol};
use crate::llvm::constraints::{is_data, is_outwardly_compatible};
use crate::llvm::{
    AddressOf, Alias, Array, Comdat, ComdatSelector, DsoLocalEquivalent, Function, Global, GlobalCtors,
    IFunc, Linkage, LinkerOptions, ModuleFlags, Ptr, Return, Target, nodes,
};

/// The op that `reference` names, which is unknown or else a `kind`, as `fits` tells.
#[inline]
pub(super) fn target(
    ir: &Ir,
    reference: Attr,
    table: SymbolTable,
    kind: &str,
    fits: impl Fn(Op) -> bool,
) -> Result<Op> {
    let found = table.resolve(ir, reference).filter(|&op| fits(op) || !op.name(ir).is_known());
    found.ok_or_else(|| {
        format!("refers to `{}`, which does not name a `{kind}`", reference.display(ir)).into()
    })
}

fn at_module_level(ir: &Ir, op: Op) -> Result {
    let parent = op.parent_op(ir).map(|parent| parent.name(ir));
    let is_module = parent.is_none_or(|it| !it.is_known() || it.has(Traits::SYMBOL_TABLE | Traits::ISOLATED));
    require(is_module, "must be directly inside a module")
}

fn global_type(cx: &Context, ty: Type) -> Result {
    let fits = is_outwardly_compatible(cx, ty) && is_data(cx, ty);
    if fits && ty.cast::<Target>(cx).is_none_or(|target| target.is_plain_data(cx)) {
        return Ok(());
    }
    Err(format!("cannot have the type `{}`", ty.display(cx)).into())
}

/// The `llvm.return` that ends an initializer, if there is one.
fn initializer(ir: &Ir, region: Region) -> Result<Option<Op>> {
    let Some(block) = region.entry(ir) else { return Ok(None) };
    require(block.argument_count(ir) == 0, "has an initializer with arguments")?;
    if let Some(op) = block.ops(ir).find(|op| op.name(ir).is_known() && !op.effects(ir).is_none()) {
        return Err(op.error(ir, "has effects, so it cannot be in an initializer"));
    }
    let last = block.last_op(ir).filter(|last| last.is::<Return>(ir));
    Ok(Some(last.ok_or("needs its initializer to end with `llvm.return`")?))
}

/// Arrays may share their items, so each is looked at once.
fn is_zero(cx: &Context, value: Attr) -> bool {
    let (mut pending, mut seen) = (vec![value], rustc_hash::FxHashSet::default());
    while let Some(value) = pending.pop() {
        match value.kind(cx) {
            AttrKind::Array(items) => pending.extend(items.iter().filter(|&&item| seen.insert(item))),
            AttrKind::Integer { value, .. } if value == 0 => {}
            AttrKind::Float { .. } if value.as_f64(cx) == Some(0.0) => {}
            AttrKind::DenseElements { data, .. } if data.iter().all(|&byte| byte == 0) => {}
            _ if nodes::is(cx, value, "zero") => {}
            _ => return false,
        }
    }
    true
}

pub(crate) fn global(ir: &Ir, op: Global) -> Result {
    let (ty, value) = (op.global_type(ir), op.value(ir));
    global_type(ir, ty)?;
    at_module_level(ir, *op)?;
    let text = value.and_then(|value| value.as_bytes(ir));
    require(
        text.is_none_or(|text| is_text(ir, ty, text)),
        "is a string, so its type must be an array of as many `i8`",
    )?;
    require(value.is_none() || !ty.is::<Target>(ir), "has a target's type, so it cannot have a value")?;
    require(op.addr_space(ir).is_none_or(|space| space as i32 >= 0), "has a negative address space")?;
    match op.linkage(ir) {
        Linkage::Common => {
            require(value.is_none_or(|value| is_zero(ir, value)), "is `common`, so it must be zero")
        }
        Linkage::Appending => require(ty.is::<Array>(ir), "is `appending`, so it must be an array"),
        _ => Ok(()),
    }?;
    node_list(ir, *op, op.dbg_exprs(ir), "di_global_variable_expression")?;
    let Some(last) = initializer(ir, op.initializer(ir))? else { return Ok(()) };
    require(value.is_none(), "cannot have both a value and an initializer")?;
    same_types(ir, last, ("operand", last.operand_types(ir)), ("global", [ty].into_iter()))
}

fn is_definition(linkage: Linkage) -> bool {
    !matches!(linkage, Linkage::Appending | Linkage::ExternWeak | Linkage::Common)
}

/// The pointer that the initializer of an alias returns.
fn alias_pointer(ir: &Ir, alias: Op) -> Option<Ptr> {
    alias.regions(ir).next()?.entry(ir)?.last_op(ir)?.operand_types(ir).next()?.cast(ir)
}

pub(crate) fn alias(ir: &Ir, op: Alias) -> Result {
    global_type(ir, op.alias_type(ir))?;
    symbol(ir, *op, None)?;
    require(is_definition(op.linkage(ir)), "cannot be `appending`, `extern_weak` or `common`")?;
    initializer(ir, op.initializer(ir))?;
    require(alias_pointer(ir, *op).is_some(), "needs an initializer that returns a pointer")
}

pub(crate) fn ifunc(ir: &Ir, op: IFunc) -> Result {
    symbol(ir, *op, None)?;
    let fits = is_definition(op.linkage(ir)) && op.linkage(ir) != Linkage::AvailableExternally;
    require(fits, "cannot be `appending`, `extern_weak`, `common` or `available_externally`")
}

pub(crate) fn resolver(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let Some(reference) = op.property_at(ir, IFunc::RESOLVER_SLOT) else { return Ok(()) };
    let found = target(ir, reference, table, "llvm.func", |it| it.is::<Function>(ir) || it.is::<Alias>(ir))?;
    let Some(function) = found.cast::<Function>(ir) else { return Ok(()) };
    let is_defined = !function.body(ir).is_empty(ir) && function.linkage(ir) != Linkage::AvailableExternally;
    require(is_defined, "needs a resolver that is defined here")?;
    let result = signature_of(ir, function).and_then(|signature| signature.result(ir));
    require(result.is_some_and(|ty| ty.is::<Ptr>(ir)), "needs a resolver that returns a pointer")
}

pub(crate) fn address_target(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let Some(reference) = op.property_at(ir, AddressOf::GLOBAL_NAME_SLOT) else { return Ok(()) };
    let found = target(ir, reference, table, "llvm.mlir.global", |it| {
        it.is::<Global>(ir) || it.is::<Function>(ir) || it.is::<Alias>(ir) || it.is::<IFunc>(ir)
    })?;
    let space = match found.cast::<Global>(ir) {
        Some(global) => Some(global.addr_space(ir).unwrap_or(0)),
        None => {
            found.is::<Alias>(ir).then(|| alias_pointer(ir, found)).flatten().map(|it| it.address_space(ir))
        }
    };
    let given = op.result(ir).ty(ir).cast::<Ptr>(ir).map(|pointer| pointer.address_space(ir));
    match space {
        Some(space) if given != Some(space) => {
            Err(format!("must give a pointer to address space {space}, where `{}` is", reference.display(ir))
                .into())
        }
        _ => Ok(()),
    }
}

pub(crate) fn equivalent_target(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let Some(reference) = op.property_at(ir, DsoLocalEquivalent::FUNCTION_NAME_SLOT) else { return Ok(()) };
    let found = target(ir, reference, table, "llvm.func", |it| it.is::<Function>(ir) || it.is::<Alias>(ir))?;
    let is_weak =
        found.cast::<Function>(ir).is_some_and(|function| function.linkage(ir) == Linkage::ExternWeak);
    require(!is_weak, "cannot refer to a function that is `extern_weak`")
}

pub(crate) fn comdat(ir: &Ir, op: Comdat) -> Result {
    symbol(ir, *op, None)?;
    let block = op.body(ir).entry(ir).filter(|block| block.argument_count(ir) == 0);
    let only_selectors = block.is_some_and(|block| block.ops(ir).all(|inner| inner.is::<ComdatSelector>(ir)));
    require(only_selectors, "needs one block, with no arguments and only `llvm.comdat_selector` ops")
}

pub(crate) fn comdat_user(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let slot = if op.is::<Function>(ir) { Function::COMDAT_SLOT } else { Global::COMDAT_SLOT };
    let Some(reference) = op.property_at(ir, slot) else { return Ok(()) };
    target(ir, reference, table, "llvm.comdat_selector", |it| it.is::<ComdatSelector>(ir)).map(drop)
}

/// The functions, priorities and data of constructors or destructors.
fn startup_lists(ir: &Ir, op: Op) -> [&[Attr]; 3] {
    let slots = [GlobalCtors::CTORS_SLOT, GlobalCtors::PRIORITIES_SLOT, GlobalCtors::DATA_SLOT];
    slots.map(|slot| op.property_at(ir, slot).and_then(|list| list.as_array(ir)).unwrap_or_default())
}

pub(crate) fn startup_list(ir: &Ir, op: Op) -> Result {
    let [functions, priorities, data] = startup_lists(ir, op);
    let is_symbol = |item: &Attr| matches!(item.kind(ir), AttrKind::SymbolRef { nested: [], .. });
    require(functions.iter().all(is_symbol), "needs a list of symbols")?;
    let is_priority = |item: &Attr| item.ty(ir) == Some(Type::I32) && item.as_i64(ir).is_some();
    require(
        priorities.len() == functions.len() && priorities.iter().all(is_priority),
        "needs an `i32` priority for each function",
    )?;
    let is_data = |item: &Attr| is_symbol(item) || nodes::is(ir, *item, "zero");
    require(
        data.len() == functions.len() && data.iter().all(is_data),
        "needs a symbol or `#llvm.zero` as the data of each function",
    )
}

pub(crate) fn startup_targets(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    for &reference in startup_lists(ir, op)[0] {
        let function = target(ir, reference, table, "llvm.func", |it| it.is::<Function>(ir))?;
        require(function.regions(ir).any(|body| !body.is_empty(ir)), "lists a function that has no body")?;
    }
    Ok(())
}

pub(crate) fn linker_options(ir: &Ir, op: LinkerOptions) -> Result {
    at_module_level(ir, *op)?;
    require(op.options(ir).iter().all(|option| option.as_bytes(ir).is_some()), "needs a list of strings")
}

pub(crate) fn module_flags(ir: &Ir, op: ModuleFlags) -> Result {
    at_module_level(ir, *op)?;
    node_list(ir, *op, Some(op.flags(ir)), "mlir.module_flag")
}
