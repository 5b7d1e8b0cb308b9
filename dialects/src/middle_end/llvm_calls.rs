//! Functions and calls of the LLVM dialect, for inlining and for following values across them.

use std::ops::Range;

use unbraid_ir::interfaces::ARGUMENT_ATTRIBUTES;
use unbraid_ir::{Attr, Builder, DataLayout, DialectRegistry, Edit, Ir, Op, Result, Type, TypedOp, Value};
use unbraid_transforms::interfaces::{Binding, CallSite, Callable, Exit, InlineRule, Inlining, Placement};

use crate::llvm::{
    Alloca, BlockTag, Br, Call, CallIntrinsic, Constant, Func, Function, Intrinsic, Invoke, LandingPad,
    Linkage, Memcpy, Resume, Return, TailCallKind, Unreachable,
};

/// Attributes of a function that tie it to its own frame or to its own mode of the processor.
const PINNING: &[&str] = &["noinline", "optnone", "naked", "presplitcoroutine", "returns_twice", "strictfp"];
/// Attributes of an argument that is more than a value.
const PLACED: &[&str] = &["llvm.inalloca", "llvm.preallocated"];
/// What a caller must have too, if its callee has.
const SHARED: &[&str] =
    &["garbageCollector", "target_cpu", "target_features", "denormal_fp_math", "denormal_fp_math_f32"];
const MODES: &[&str] = &["arm_streaming", "arm_locally_streaming", "arm_new_za", "instrument_function_entry"];
/// Intrinsics whose result depends on the frame.
const FRAMED: &[&str] =
    &["llvm.returnaddress", "llvm.addressofreturnaddress", "llvm.frameaddress", "llvm.localescape"];

pub(super) fn register(registry: &mut DialectRegistry) {
    let callable = Callable::new()
        .branching_with(|b, block, values| Br::build(b, block, values).map(drop))
        .enclosing_with(super::enclose)
        .inlining(|ir, op| function_inlining(ir, Function::from_op_unchecked(op)))
        .suiting(suits)
        .binding(binding)
        .signature(has_free_signature, set_signature)
        .copying(|ir, op, index| argument_attribute(ir, op, index, "llvm.byval").is_some(), copy_argument)
        .adapting(forget_promises);
    registry.attach::<Function>(callable);
    registry.attach::<Call>(
        CallSite::new(target).inlining(|ir, op| call_inlining(ir, Call::from_op_unchecked(op))),
    );
    registry.attach::<Invoke>(CallSite::new(target));
    registry.attach::<Return>(Exit::Returns).attach::<Unreachable>(Exit::Never).attach::<Resume>(Exit::Never);
    registry.attach::<LandingPad>(InlineRule::NOWHERE).attach::<Resume>(InlineRule::NOWHERE);
    registry.attach::<BlockTag>(InlineRule::NOWHERE);
    registry.attach::<Call>(InlineRule::new(|ir, op| pinned_if(is_must_tail(ir, op))));
    registry.attach::<CallIntrinsic>(InlineRule::new(|ir, op| {
        let name = CallIntrinsic::from_op_unchecked(op).intrinsic(ir);
        pinned_if(FRAMED.iter().any(|framed| name.starts_with(framed)))
    }));
}

fn pinned_if(is_pinned: bool) -> Placement {
    if is_pinned { Placement::Nowhere } else { Placement::Anywhere }
}

fn is_must_tail(ir: &Ir, op: Op) -> bool {
    op.cast::<Call>(ir).is_some_and(|call| call.tail_call(ir) == TailCallKind::MustTail)
}

/// A `musttail` call counts as taking the address, which keeps the callee's signature as it is.
fn target(ir: &Ir, op: Op) -> Option<(Attr, Range<usize>)> {
    let callee = op.property_at(ir, Call::CALLEE_SLOT).filter(|_| !is_must_tail(ir, op))?;
    Some((callee, op.operand_range(ir, 0)))
}

fn call_inlining(ir: &Ir, call: Call) -> Inlining {
    match (
        call.no_inline(ir) || call.bundle_tags(ir).is_some_and(|tags| !tags.is_empty()),
        call.always_inline(ir),
    ) {
        (true, _) => Inlining::Never,
        (false, true) => Inlining::Always,
        (false, false) => Inlining::ByCost,
    }
}

fn passes_through(ir: &Ir, function: Function, names: &[&str]) -> bool {
    let name = |entry: &Attr| entry.as_array(ir).and_then(<[Attr]>::first).unwrap_or(entry).as_str(ir);
    function.passthrough(ir).into_iter().flatten().filter_map(name).any(|name| names.contains(&name))
}

fn has_argument_attribute(ir: &Ir, function: Function, names: &[&str]) -> bool {
    let mut all = function.arg_attrs(ir).into_iter().flatten();
    all.any(|attributes| names.iter().any(|name| attributes.get(ir, name).is_some()))
}

fn argument_attribute(ir: &Ir, function: Op, index: usize, name: &str) -> Option<Attr> {
    function.property(ir, ARGUMENT_ATTRIBUTES)?.as_array(ir)?.get(index)?.get(ir, name)
}

fn function_inlining(ir: &Ir, function: Function) -> Inlining {
    let is_pinned = function.no_inline(ir)
        || function.optimize_none(ir)
        || function.signature(ir).variadic(ir)
        || passes_through(ir, function, PINNING)
        || has_argument_attribute(ir, function, PLACED)
        || MODES.iter().any(|mode| function.property(ir, mode).is_some());
    match (is_pinned, function.always_inline(ir)) {
        (true, _) => Inlining::Never,
        (false, true) => Inlining::Always,
        // Unwinding code is bulky and seldom runs, and mlir-opt inlines none of it.
        (false, false) if function.property(ir, "personality").is_some() => Inlining::IfChosen,
        (false, false) => Inlining::ByCost,
    }
}

fn suits(ir: &Ir, callee: Op, caller: Op) -> bool {
    SHARED
        .iter()
        .all(|name| callee.property(ir, name).is_none_or(|own| caller.property(ir, name) == Some(own)))
}

fn binding(ir: &Ir, op: Op) -> Binding {
    match Function::from_op_unchecked(op).linkage(ir) {
        Linkage::Internal | Linkage::Private => Binding::Internal,
        Linkage::Weak | Linkage::Linkonce | Linkage::ExternWeak | Linkage::Common => Binding::Replaceable,
        _ => Binding::Ordinary,
    }
}

fn has_free_signature(ir: &Ir, op: Op) -> bool {
    let function = Function::from_op_unchecked(op);
    let ends_in_tail_call = |block: unbraid_ir::Block| {
        block.last_op(ir).and_then(|last| last.prev(ir)).is_some_and(|call| is_must_tail(ir, call))
    };
    !function.signature(ir).variadic(ir)
        && !passes_through(ir, function, &["naked", "allocsize"])
        && !has_argument_attribute(ir, function, PLACED)
        && !has_argument_attribute(ir, function, &["llvm.returned"])
        && !function.body(ir).blocks(ir).any(ends_in_tail_call)
}

fn set_signature(ir: &mut Ir, op: Op, inputs: &[Type], results: &[Type]) -> Result {
    let signature = Attr::from_type(ir, *Func::of(ir, inputs, results.first().copied()));
    ir.set_property_at(op, Function::FUNCTION_TYPE_SLOT, signature);
    Ok(())
}

fn copy_argument(b: &mut Builder<'_>, callee: Op, index: usize, argument: Value) -> Result<Value> {
    let ty = argument_attribute(b, callee, index, "llvm.byval").and_then(|ty| ty.as_type(b));
    let layout = DataLayout::of(b, callee)?;
    let measured = ty.and_then(|ty| Some((ty, layout.size(b, ty)?, layout.alignment(b, ty)?)));
    let (ty, size, natural) =
        measured.ok_or_else(|| callee.error(b, "has a `byval` argument of no known size"))?;
    let asked = argument_attribute(b, callee, index, "llvm.align").and_then(|align| align.as_int(b)?.to());
    let (pointer, one) = (argument.ty(b), Constant::integer(b, Type::I64, 1)?.result(b));
    let copy =
        Alloca::build_with(b, pointer, one, ty, Some(natural.max(asked.unwrap_or(1))), false)?.result(b);
    let length = Constant::integer(b, Type::I64, size)?.result(b);
    Memcpy::build(b, copy, argument, length, false)?;
    Ok(copy)
}

/// Alias scopes hold within one call, and `tail` says that the callee sees no slot of the frame.
fn forget_promises(ir: &mut Ir, op: Op) {
    if let Some(call) = op.cast::<Call>(ir).filter(|call| call.tail_call(ir) == TailCallKind::Tail) {
        ir.set_property_at(call, Call::TAIL_CALL_SLOT, None);
    }
    if let Some(slot) = op.name(ir).property_slot("alias_scopes") {
        for slot in op.name(ir).property_slot("noalias_scopes").into_iter().chain([slot]) {
            if op.property_at(ir, slot).is_some() {
                ir.set_property_at(op, slot, None);
            }
        }
    } else if Intrinsic::of(ir, op).is_some_and(|it| it.name() == "experimental.noalias.scope.decl") {
        ir.erase_op(op);
    }
}
