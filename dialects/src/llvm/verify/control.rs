//! Calls, exceptions and branches.

use rustc_hash::FxHashSet;
use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES};
use unbraid_ir::{Attr, Block, Ir, Location, LocationKind, Op, Result, SymbolTable, Type};

use super::{aliasing, node, require, signature_of, target};
use crate::checks::{counted, note_at, same_types};
use crate::llvm::calls::{self, BUNDLE_TAGS};
use crate::llvm::{
    AddressOf, Alias, Array, Bitcast, BlockAddress, BlockTag, Call, CallIntrinsic, CondBr, Func, Function,
    IFunc, InlineAsm, Invoke, LandingPad, Node, Ptr, Return, Switch, TailCallKind, Zero, nodes,
};

pub(crate) fn return_op(ir: &Ir, op: Return) -> Result {
    let function = op.enclosing::<Function>(ir);
    let Some(signature) = function.and_then(|function| signature_of(ir, function)) else { return Ok(()) };
    same_types(
        ir,
        *op,
        ("operand", op.operand_types(ir)),
        ("function result", signature.result(ir).into_iter()),
    )
}

pub(crate) fn call(ir: &Ir, op: Call) -> Result {
    call_like(ir, *op, op.var_callee_type(ir))?;
    node(ir, *op, op.memory_effects(ir), "memory_effects")?;
    aliasing(ir, *op, Call::ACCESS_GROUPS_SLOT)
}

pub(crate) fn invoke(ir: &Ir, op: Invoke) -> Result {
    call_like(ir, *op, op.var_callee_type(ir))?;
    let lands = op.unwind_dest(ir).first_op(ir).is_some_and(|first| first.is::<LandingPad>(ir));
    require(lands, "must unwind to a block that starts with `llvm.landingpad`")?;
    weights(ir, *op, op.branch_weights(ir))
}

pub(crate) fn call_intrinsic(ir: &Ir, op: CallIntrinsic) -> Result {
    require(op.intrinsic(ir).starts_with("llvm."), "needs a name that starts with `llvm.`")?;
    call_like(ir, *op, None)
}

pub(crate) fn inline_asm(ir: &Ir, op: InlineAsm) -> Result {
    require(op.tail_call(ir) != TailCallKind::MustTail, "cannot be `musttail`")
}

/// The types of what a call passes, without the pointer that it may call.
fn argument_types(ir: &Ir, op: Op) -> impl ExactSizeIterator<Item = Type> {
    let indirect = op.property_at(ir, Call::CALLEE_SLOT).is_none();
    op.operand_range(ir, 0).skip(indirect.into()).map(move |index| op.operand(ir, index).ty(ir))
}

fn call_like(ir: &Ir, op: Op, variadic: Option<Type>) -> Result {
    if op.property_at(ir, Call::CALLEE_SLOT).is_none() {
        let is_pointer = |index| op.operand(ir, index).ty(ir).is::<Ptr>(ir);
        let has_pointer = op.operand_range(ir, 0).next().is_some_and(is_pointer);
        require(has_pointer, "needs a `callee`, or else a pointer as its first operand")?;
    }
    if let Some(ty) = variadic {
        let signature = ty.cast::<Func>(ir).filter(|signature| signature.variadic(ir));
        matches_signature(
            ir,
            op,
            signature.ok_or("needs the type in `vararg` to be a variadic `!llvm.func`")?,
        )?;
    }
    for (property, count) in
        [(ARGUMENT_ATTRIBUTES, argument_types(ir, op).len()), (RESULT_ATTRIBUTES, op.result_count(ir))]
    {
        let items = op.property(ir, property).and_then(|attr| attr.as_array(ir)).unwrap_or_default();
        let fits = |(index, item): (usize, &Attr)| {
            item.as_dictionary(ir).is_some_and(|entries| index < count || entries.is_empty())
        };
        if !items.iter().enumerate().all(fits) {
            return Err(format!("needs `{property}` to be a list of {count} dictionaries").into());
        }
    }
    bundles(ir, op)
}

fn matches_signature(ir: &Ir, op: Op, signature: Func) -> Result {
    let inputs = signature.inputs(ir);
    let fixed = if signature.variadic(ir) { inputs.len() } else { usize::MAX };
    same_types(
        ir,
        op,
        ("argument", argument_types(ir, op).take(fixed)),
        ("callee input", inputs.iter().copied()),
    )?;
    same_types(ir, op, ("result", op.result_types(ir)), ("callee result", signature.result(ir).into_iter()))
}

pub(crate) fn bundles(ir: &Ir, op: Op) -> Result {
    let tags = op.property(ir, BUNDLE_TAGS).and_then(|tags| tags.as_array(ir)).unwrap_or_default();
    if tags.len() == calls::bundles(ir, op).count() && tags.iter().all(|tag| tag.as_bytes(ir).is_some()) {
        return Ok(());
    }
    Err(op.error(ir, format!("needs a string in `{BUNDLE_TAGS}` for each operand bundle")))
}

pub(crate) fn call_target(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let Some(reference) = op.property_at(ir, Call::CALLEE_SLOT) else { return Ok(()) };
    let callee = target(ir, reference, table, "llvm.func", |callee| {
        callee.is::<Function>(ir) || callee.is::<IFunc>(ir) || callee.is::<Alias>(ir)
    })?;
    // Each of the three has its type in the same slot.
    let ty =
        callee.name(ir).is_known().then(|| callee.property_at(ir, Function::FUNCTION_TYPE_SLOT)?.as_type(ir));
    let Some(ty) = ty.flatten() else { return Ok(()) };
    let check = || {
        let signature =
            ty.cast::<Func>(ir).ok_or_else(|| op.error(ir, "calls a symbol that is no function"))?;
        if signature.variadic(ir) && op.property_at(ir, Call::VAR_CALLEE_TYPE_SLOT).is_none() {
            return Err(
                op.error(ir, format!("calls a variadic function, so it needs `vararg({})`", ty.display(ir)))
            );
        }
        matches_signature(ir, op, signature)
    };
    check().map_err(|error| error.with_note(note_at(ir, callee, "the symbol is defined here")))?;
    let needs_location = op.location(ir) == Location::UNKNOWN
        && is_described(ir, callee)
        && op.enclosing::<Function>(ir).is_some_and(|caller| is_described(ir, *caller));
    require(!needs_location, "needs a location, since it and its callee are in functions with debug info")
}

/// Whether it is a function with a body and debug info.
fn is_described(ir: &Ir, op: Op) -> bool {
    op.cast::<Function>(ir).is_some_and(|function| !function.body(ir).is_empty(ir))
        && matches!(*op.location(ir).kind(ir), LocationKind::Fused { metadata: Some(scope), .. } if nodes::is(ir, scope, "di_subprogram"))
}

pub(crate) fn landing_pad(ir: &Ir, op: LandingPad) -> Result {
    let function = op.enclosing::<Function>(ir);
    let has_personality = function.is_none_or(|it| it.property_at(ir, Function::PERSONALITY_SLOT).is_some());
    require(has_personality, "needs its function to have a `personality`")?;
    require(op.cleanup(ir) || op.operand_count(ir) != 0, "needs `cleanup` or a clause")?;
    for clause in op.operands(ir).filter(|clause| !clause.ty(ir).is::<Array>(ir)) {
        let uncast =
            clause.defined_by::<Bitcast>(ir).and_then(|cast| cast.operands(ir).next()).unwrap_or(clause);
        let is_known =
            uncast.defined_by::<AddressOf>(ir).is_some() || clause.defined_by::<Zero>(ir).is_some();
        require(is_known, "can catch only the address of a global, or null")?;
    }
    Ok(())
}

fn weights(ir: &Ir, op: Op, weights: Option<&[i64]>) -> Result {
    let Some(weights @ [_, ..]) = weights else { return Ok(()) };
    let successors = op.successors(ir).len();
    if weights.len() != successors {
        return Err(format!(
            "has {} for {}",
            counted(weights.len(), "weight"),
            counted(successors, "successor")
        )
        .into());
    }
    require(weights.iter().any(|&weight| weight != 0), "needs a weight that is not zero")
}

pub(crate) fn cond_br(ir: &Ir, op: CondBr) -> Result {
    weights(ir, *op, op.branch_weights(ir))?;
    node(ir, *op, op.loop_annotation(ir), "loop_annotation")
}

pub(crate) fn switch(ir: &Ir, op: Switch) -> Result {
    let (cases, flag) = (op.successors(ir).len() - 1, op.flag(ir).ty(ir));
    let fits = op.case_values(ir).map_or(cases == 0, |values| {
        values.ty(ir).and_then(|ty| ty.element(ir)) == Some(flag)
            && values.elements(ir).is_some_and(|values| values.len() == cases)
    });
    if fits && op.operand_subranges(ir, 2).count() == cases {
        return weights(ir, *op, op.branch_weights(ir));
    }
    let (cases, flag) = (counted(cases, "case"), flag.display(ir));
    Err(format!("has {cases}, and needs a value of type `{flag}` and a list of operands for each").into())
}

/// The tags of `block` and of those after it. They may not have been verified yet.
fn tags_from(ir: &Ir, block: Option<Block>) -> impl Iterator<Item = Option<Attr>> {
    let ops = std::iter::successors(block, |block| block.next(ir)).flat_map(|block| block.ops(ir));
    ops.filter(|op| op.is::<BlockTag>(ir)).map(|op| op.property_at(ir, BlockTag::TAG_SLOT))
}

/// The first tag of a function checks them all, and each other looks back only as far as the one before it.
pub(crate) fn block_tag(ir: &Ir, op: BlockTag) -> Result {
    node(ir, *op, Some(op.tag(ir)), "blocktag")?;
    let previous = |op: &Op| {
        let mut blocks = std::iter::successors(op.block(ir)?.prev(ir), |block| block.prev(ir));
        op.prev(ir).or_else(|| blocks.find_map(|block| block.last_op(ir)))
    };
    let mut seen = FxHashSet::default();
    let is_unique = std::iter::successors(previous(&op), previous).any(|earlier| earlier.is::<BlockTag>(ir))
        || tags_from(ir, op.block(ir)).all(|tag| seen.insert(tag));
    require(is_unique, "is in a function that has the same tag twice")
}

pub(crate) fn tagged_block(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let Some(address) = op.property_at(ir, BlockAddress::TARGET_SLOT).and_then(|it| Node::of(ir, it)) else {
        return Ok(());
    };
    let Some(reference) = address.get(ir, "function") else { return Ok(()) };
    let function = target(ir, reference, table, "llvm.func", |function| function.is::<Function>(ir))?;
    let entry = function.regions(ir).next().and_then(|body| body.entry(ir));
    let tag = address.get(ir, "tag");
    require(tags_from(ir, entry).any(|found| found == tag), "names a tag that its function lacks")
}
