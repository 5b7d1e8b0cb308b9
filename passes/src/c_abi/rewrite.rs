//! Carrying out the plans. A value changes its types by way of a stack slot, which is made once for each call
//! of the function, so a loop does not grow the stack.

use std::sync::Arc;

use unbraid_conversion::{Conversion, ConversionPatternRewriter, Folding, Legality};
use unbraid_dialects::llvm::{self, NoWrap, TailCallKind};
use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, BranchLike, RESULT_ATTRIBUTES};
use unbraid_ir::{
    Attr, BlockPoint, Build, Context, DataLayout, Edit, InsertPoint, Mapping, Op, Result, SideTable, Traits,
    Type, TypedOp, Use, Value, Values,
};
use unbraid_patterns::Root;
use unbraid_typeconv::TypeConverter;

use super::plan::{Parameter, Passing, Plan, Signature, arguments};

type Rewriter<'a> = ConversionPatternRewriter<'a>;

/// A conversion in which an op is illegal for as long as its signature is not the one that its plan has.
pub(super) fn conversion(layout: DataLayout, plans: SideTable<Op, Plan>) -> Conversion {
    type Lower = fn(Memory<'_>, &mut Rewriter<'_>, Op, &Plan) -> Result;
    let (layout, plans) = (Arc::new(layout), Arc::new(plans));
    let mut conversion = Conversion::new(TypeConverter::identity());
    conversion.folding(Folding::Never).unknown_ops(Legality::Legal);
    let kinds: [(_, Lower); 3] = [
        (llvm::Function::op_name(), function),
        (llvm::Call::op_name(), call),
        (llvm::Invoke::op_name(), call),
    ];
    for (kind, lower) in kinds {
        let (layout, plans, known) = (Arc::clone(&layout), Arc::clone(&plans), Arc::clone(&plans));
        let is_done = Legality::dynamic(move |ir, op| {
            known.get(op).is_none_or(|it| it.lowered == Signature::of(ir, op))
        });
        conversion.op_named(kind.as_static_str().unwrap_or_default(), is_done);
        conversion.pattern_for(Root::Op(kind), "c-abi", move |rw, op, _| {
            lower(Memory(&layout), rw, op, plans.get(op).ok_or("it needs no change")?)
        });
    }
    conversion
}

#[derive(Clone, Copy)]
struct Memory<'a>(&'a DataLayout);

impl Memory<'_> {
    /// A slot with room for a `ty`, and for `pieces` of it.
    fn slot(self, rw: &mut Rewriter<'_>, ty: Type, pieces: &[Type]) -> Result<Value> {
        let (cx, mut bytes, mut alignment) = (rw.context(), 0, 8);
        for (offset, ty) in (0..).step_by(8).zip(pieces.iter().copied()).chain([(0, ty)]) {
            bytes = bytes.max(offset + self.0.size(cx, ty).unwrap_or_default());
            alignment = alignment.max(self.0.alignment(cx, ty).unwrap_or_default());
        }
        let point = rw.cursor().point;
        let owner =
            point.block(rw).parent_op(rw).into_iter().flat_map(|op| [op].into_iter().chain(op.ancestors(rw)));
        let entry = owner.filter(|op| op.has(rw, Traits::ISOLATED)).find_map(|op| op.region(rw, 0).entry(rw));
        let room =
            if Some(bytes) == self.0.size(cx, ty) { ty } else { *llvm::Array::new(cx, bytes, Type::I8) };
        let make = |rw: &mut Rewriter<'_>| {
            let one = llvm::Constant::integer(rw, Type::I64, 1)?.result(rw);
            let slot = llvm::Alloca::build(rw, *llvm::Ptr::new(cx, 0), one, room)?;
            slot.set_alignment(rw, Some(alignment));
            Ok(slot.result(rw))
        };
        match entry.filter(|&entry| entry != point.block(rw)) {
            Some(entry) => rw.at(InsertPoint::Start(entry), make),
            None => make(rw),
        }
    }

    fn piece_address(rw: &mut Rewriter<'_>, slot: Value, index: usize) -> Result<Value> {
        if index == 0 {
            return Ok(slot);
        }
        Ok(llvm::GetElementPtr::build(rw, slot, Type::I8, &[(8 * index as i32).into()], NoWrap::INBOUNDS)?
            .result(rw))
    }

    /// The values that stand for `value`.
    fn take_apart(self, rw: &mut Rewriter<'_>, value: Value, passing: &Passing) -> Result<Values> {
        let pieces = match passing {
            Passing::Direct | Passing::Extended => return Ok([value].into_iter().collect()),
            Passing::OnStack(_) | Passing::Indirect => {
                let slot = self.slot(rw, value.ty(rw), &[])?;
                llvm::Store::build(rw, value, slot)?;
                return Ok([slot].into_iter().collect());
            }
            Passing::Pieces(none) if none.is_empty() => return Ok(Values::new()),
            Passing::Pieces(pieces) => &pieces[..],
            Passing::Aligned(piece, _) => std::slice::from_ref(piece),
        };
        // A field that is poison must not spoil those that share its register.
        let (slot, frozen) =
            (self.slot(rw, value.ty(rw), pieces)?, llvm::Freeze::build(rw, value)?.result(rw));
        llvm::Store::build(rw, frozen, slot)?;
        let load = |(index, &ty)| {
            let address = Self::piece_address(rw, slot, index)?;
            Ok(llvm::Load::build(rw, ty, address)?.result(rw))
        };
        pieces.iter().enumerate().map(load).collect()
    }

    /// The `ty` that `pieces` stand for.
    fn put_together(
        self,
        rw: &mut Rewriter<'_>,
        ty: Type,
        pieces: &[Value],
        passing: &Passing,
    ) -> Result<Value> {
        let slot = match (passing, pieces) {
            (Passing::Direct | Passing::Extended, &[value]) => return Ok(value),
            (Passing::OnStack(_) | Passing::Indirect, &[address]) => address,
            (_, []) => return Ok(llvm::Zero::build(rw, ty)?.result(rw)),
            _ => {
                let types: Vec<Type> = pieces.iter().map(|piece| piece.ty(rw)).collect();
                let slot = self.slot(rw, ty, &types)?;
                for (index, &piece) in pieces.iter().enumerate() {
                    let address = Self::piece_address(rw, slot, index)?;
                    llvm::Store::build(rw, piece, address)?;
                }
                slot
            }
        };
        Ok(llvm::Load::build(rw, ty, slot)?.result(rw))
    }
}

/// The lowered form of `original`, whose parameters are the first that `plan` covers.
fn function_type(cx: &Context, original: llvm::Func, plan: &Plan) -> Attr {
    let inputs = &plan.lowered.inputs[..plan.lowered_count(original.inputs(cx).len())];
    let inputs: Vec<Type> = inputs.iter().map(|input| input.ty).collect();
    let output = plan.lowered.output.map_or_else(|| *llvm::Void::new(cx), |output| output.ty);
    Attr::from_type(cx, *llvm::Func::new(cx, output, &inputs, original.variadic(cx)))
}

fn set_attributes(rw: &mut Rewriter<'_>, op: Op, lowered: &Signature) -> Result {
    let cx = rw.context();
    for (name, parameters) in
        [(ARGUMENT_ATTRIBUTES, &lowered.inputs[..]), (RESULT_ATTRIBUTES, lowered.output.as_slice())]
    {
        let each = |it: &Parameter| it.attributes.unwrap_or_else(|| Attr::dictionary(cx, []));
        let has_any = parameters.iter().any(|it| it.attributes.is_some());
        rw.set_property(
            op,
            name,
            has_any.then(|| Attr::array(cx, &parameters.iter().map(each).collect::<Vec<_>>())),
        )?;
    }
    // What was true of the effects on memory may be no longer, once a value goes through it.
    if lowered.inputs.iter().any(|it| it.ty.is::<llvm::Ptr>(cx))
        && op.property(rw, "memory_effects").is_some()
    {
        rw.set_property(op, "memory_effects", None)?;
    }
    Ok(())
}

fn function(memory: Memory<'_>, rw: &mut Rewriter<'_>, op: Op, plan: &Plan) -> Result {
    let (cx, function) = (rw.context(), llvm::Function::from_op_unchecked(op));
    let (original, body) = (function.signature(rw), function.body(rw));
    rw.set_property(op, "function_type", function_type(cx, original, plan))?;
    set_attributes(rw, op, &plan.lowered)?;
    let Some(old_entry) = body.entry(rw) else { return Ok(()) };

    let types: Vec<Type> = plan.lowered.inputs.iter().map(|input| input.ty).collect();
    let entry = rw.create_block(BlockPoint::Start(body), &types);
    rw.set_insertion_point(InsertPoint::End(entry));
    let (pieces, mut wholes): (Values, _) = (entry.arguments(rw).collect(), Values::new());
    let mut next = plan.lowered_count(0);
    for (&ty, passing) in original.inputs(cx).iter().zip(&plan.inputs) {
        let count = if let Passing::Pieces(types) = passing { types.len() } else { 1 };
        wholes.push(memory.put_together(rw, ty, &pieces[next..next + count], passing)?);
        next += count;
    }
    rw.inline_block(old_entry, InsertPoint::End(entry), &wholes);

    let exits: Vec<llvm::Return> = body.blocks(rw).filter_map(|block| block.last_op(rw)?.cast(rw)).collect();
    for exit in exits {
        let Some(value) = exit.value(rw) else { continue };
        rw.set_insertion_point(InsertPoint::Before(*exit));
        let returned = match (&plan.output, plan.lowered.output) {
            (Passing::Indirect, _) => llvm::Store::build(rw, value, pieces[0]).map(|_| None)?,
            (Passing::Pieces(types), Some(both)) if types.len() > 1 => {
                Some(memory.take_apart(rw, value, &Passing::Pieces(vec![both.ty]))?[0])
            }
            (passing, _) => memory.take_apart(rw, value, passing)?.first().copied(),
        };
        rw.set_operands(exit, returned.as_slice());
    }
    Ok(())
}

fn call(memory: Memory<'_>, rw: &mut Rewriter<'_>, op: Op, plan: &Plan) -> Result {
    let (cx, passed, result_type) = (rw.context(), arguments(rw, op), op.result_types(rw).next());
    let mut operands: Values = op.operands(rw).take(passed.start).collect();
    let slot = result_type
        .filter(|_| plan.output == Passing::Indirect)
        .map(|ty| memory.slot(rw, ty, &[]))
        .transpose()?;
    operands.extend(slot);
    for (index, passing) in passed.zip(&plan.inputs) {
        operands.extend(memory.take_apart(rw, op.operand(rw, index), passing)?);
    }

    let new = rw.clone_op(op, &mut Mapping::new());
    rw.set_operand_group(new, 0, 0, &operands);
    rw.set_results(new, &[]);
    let returned = rw.add_results(new, plan.lowered.output.map(|output| output.ty).as_slice());
    set_attributes(rw, new, &plan.lowered)?;
    if let Some(original) = op.property(rw, "var_callee_type").and_then(|ty| ty.as_type(cx)?.cast(cx)) {
        rw.set_property(new, "var_callee_type", function_type(cx, original, plan))?;
    }
    let is_indirect = |passing: &Passing| matches!(passing, Passing::Indirect | Passing::OnStack(_));
    let uses_stack = plan.inputs.iter().chain([&plan.output]).any(is_indirect);
    let changes_result = !matches!(plan.output, Passing::Direct | Passing::Extended);
    match new.cast::<llvm::Call>(rw).map(|call| call.tail_call(rw)) {
        Some(TailCallKind::MustTail) if uses_stack || changes_result => {
            return Err("a `musttail` call cannot pass or get a struct through memory".into());
        }
        Some(TailCallKind::Tail) if uses_stack => rw.set_property(new, "TailCallKind", None)?,
        None if changes_result => after_invoke(rw, new)?,
        _ => {}
    }
    let pieces: Values = slot.into_iter().chain(returned).collect();
    let result = result_type.map(|ty| memory.put_together(rw, ty, &pieces, &plan.output)).transpose()?;
    rw.replace_op(op, result.as_slice())
}

/// Goes on building in a new block on the edge that `invoke` takes when it returns.
fn after_invoke(rw: &mut Rewriter<'_>, invoke: Op) -> Result {
    let (edge, target) = (Use { op: invoke, index: 0 }, invoke.successor(rw, 0));
    let branch = *invoke.interface::<BranchLike>(rw).ok_or("it is no branch")?;
    let (passed, between) = (branch.operands(rw, edge), rw.create_block(BlockPoint::Before(target), &[]));
    branch.redirect(rw, edge, between, &[]);
    rw.set_insertion_point(InsertPoint::End(between));
    let onward = llvm::Br::build(rw, target, &passed)?;
    rw.set_insertion_point(InsertPoint::Before(*onward));
    Ok(())
}
