//! What enters and leaves a function: its arguments, calls and returns become ops that can have several values.
//!
//! Cranelift's frames have a fixed size. So an `alloca` that is not a constant one in the entry block takes its memory
//! from the heap, in a chain that `stackrestore` and each return release.

use unbraid_dialects::llvm;
use unbraid_ir::interfaces::ARGUMENT_ATTRIBUTES;
use unbraid_ir::{
    Attr, Block, Build, Builder, DataLayout, Edit, InsertPoint, Ir, Op, Result, SymbolTable, Type, Value,
    Values,
};

use crate::native;
use crate::scalars::{WORD, known};

/// The most bytes in the fixed slots of one frame. Further ones come from the heap.
const MAX_FRAME: u64 = 1 << 20;

pub(super) fn open(ir: &mut Ir, layout: &DataLayout, function: llvm::Function) -> Result {
    let Some(entry) = function.body(ir).entry(ir) else { return Ok(()) };
    let ops: Vec<Op> = function.body(ir).blocks(ir).flat_map(|block| block.ops(ir)).collect();
    let b = &mut Builder::new(ir, InsertPoint::Start(entry));
    b.set_location(function.location(b));

    let (arguments, types): (Values, Vec<Type>) = entry.arguments(b).map(|it| (it, it.ty(b))).unzip();
    let pieces: Values = native::Arguments::build(b, &types)?.results(b).collect();
    arguments.into_iter().zip(pieces).for_each(|(whole, piece)| b.replace_all_uses_with(whole, piece));

    let dynamic = dynamic_slots(b, layout, entry, &ops);
    let pointer = *llvm::Ptr::new(b, 0);
    let null = llvm::Zero::build(b, pointer)?.result(b);
    let chain = if dynamic.is_empty() {
        None
    } else {
        let one = llvm::Constant::integer(b, Type::I64, 1)?.result(b);
        let chain = llvm::Alloca::build(b, pointer, one, pointer)?.result(b);
        llvm::Store::build(b, null, chain)?;
        dynamic.into_iter().try_for_each(|slot| allocate(b, layout, slot, chain))?;
        Some(chain)
    };

    let release = |b: &mut Builder<'_>, mark| {
        chain.map(|chain| runtime(b, "unbraid.release", None, &[chain, mark])).transpose()
    };
    for op in ops.into_iter().filter(|op| op.is_live(b)).collect::<Vec<_>>() {
        b.set_insertion_point(InsertPoint::Before(op));
        b.set_location(op.location(b));
        let operands: Values = op.operands(b).collect();
        if let Some(call) = op.cast::<llvm::Call>(b) {
            open_call(b, call)?;
        } else if op.is::<llvm::Return>(b) {
            release(b, null)?;
            native::Return::build(b, &operands)?;
            b.erase_op(op);
        } else if op.is::<llvm::StackSave>(b) {
            let ty = op.result(b).ty(b);
            let mark = match chain {
                Some(chain) => *llvm::Load::build(b, ty, chain)?,
                None => *llvm::Zero::build(b, ty)?,
            };
            b.replace_op(op, mark)?;
        } else if op.is::<llvm::StackRestore>(b) {
            release(b, operands[0])?;
            b.erase_op(op);
        }
    }
    Ok(())
}

/// The slots among `ops` that the frame cannot hold.
fn dynamic_slots(ir: &Ir, layout: &DataLayout, entry: Block, ops: &[Op]) -> Vec<llvm::Alloca> {
    let (mut room, mut dynamic) = (MAX_FRAME, Vec::new());
    for slot in ops.iter().filter_map(|op| op.cast::<llvm::Alloca>(ir)) {
        let padded =
            fixed_size(ir, layout, slot).map(|size| size.saturating_add(slot.alignment(ir).unwrap_or(0)));
        match padded {
            Some(size) if size <= room && slot.block(ir) == Some(entry) => room -= size,
            _ => dynamic.push(slot),
        }
    }
    dynamic
}

/// The bytes that `slot` takes, if they are known.
pub(crate) fn fixed_size(ir: &Ir, layout: &DataLayout, slot: llvm::Alloca) -> Option<u64> {
    layout.size(ir, slot.elem_type(ir))?.checked_mul(known(ir, slot.count(ir))?.try_into().ok()?)
}

pub(crate) fn alignment(ir: &Ir, layout: &DataLayout, slot: llvm::Alloca) -> u64 {
    let alignment = slot.alignment(ir).max(layout.alignment(ir, slot.elem_type(ir)));
    alignment.and_then(u64::checked_next_power_of_two).unwrap_or(1)
}

fn runtime(
    b: &mut Builder<'_>,
    callee: &str,
    result: Option<Type>,
    arguments: &[Value],
) -> Result<native::Call> {
    let signature = llvm::Func::of(b, &arguments.iter().map(|it| it.ty(b)).collect::<Vec<_>>(), result);
    native::Call::build_with(b, result.as_slice(), Some(callee), *signature, &[], arguments)
}

fn allocate(b: &mut Builder<'_>, layout: &DataLayout, slot: llvm::Alloca, chain: Value) -> Result {
    b.set_insertion_point(InsertPoint::Before(*slot));
    let size = layout.size(b, slot.elem_type(b)).ok_or_else(|| slot.error(b, "its elements have no size"))?;
    let (count, alignment, ty) = (slot.count(b), alignment(b, layout, slot), slot.result(b).ty(b));
    let count = match count.ty(b).integer_width(b) {
        Some(..WORD) => llvm::ZExt::build(b, Type::I64, count)?.result(b),
        Some(WORD) => count,
        _ => llvm::Trunc::build(b, Type::I64, count)?.result(b),
    };
    let size = llvm::Constant::integer(b, Type::I64, size)?.result(b);
    let bytes = llvm::Mul::build(b, count, size)?.result(b);
    let alignment = llvm::Constant::integer(b, Type::I64, alignment)?.result(b);
    let call = runtime(b, "unbraid.allocate", Some(ty), &[chain, bytes, alignment])?;
    b.replace_op(slot, call)
}

fn open_call(b: &mut Builder<'_>, call: llvm::Call) -> Result {
    let (cx, symbol) = (b.context().clone(), call.property(b, "callee"));
    let callee = symbol.and_then(|name| SymbolTable::around(b, call.block(b)?)?.resolve(b, name));
    let name = callee.and_then(|it| it.symbol_name(b)?.as_str(&cx));
    let operands: Values = call.callee_operands(b);
    let inputs: Vec<Type> = operands[usize::from(name.is_none())..].iter().map(|it| it.ty(b)).collect();

    let result = call.result_types(b).next();
    let is_variadic =
        call.var_callee_type(b).and_then(|ty| ty.cast::<llvm::Func>(&cx)).is_some_and(|it| it.variadic(&cx));
    let signature =
        llvm::Func::new(&cx, result.unwrap_or_else(|| *llvm::Void::new(&cx)), &inputs, is_variadic);
    let attributes =
        |op: Op| op.property(b, ARGUMENT_ATTRIBUTES).and_then(|it| it.as_array(&cx)).unwrap_or_default();
    let (declared, own) = (callee.map(attributes).unwrap_or_default(), attributes(*call));
    let merge = |index: usize| {
        let entries =
            [declared, own].into_iter().filter_map(|each| each.get(index)?.as_dictionary(&cx)).flatten();
        entries.fold(Attr::dictionary(&cx, []), |all, it| {
            all.with_entry(&cx, it.name.as_str(&cx).unwrap_or_default(), Some(it.value))
        })
    };
    let passing: Vec<Attr> = (0..declared.len().max(own.len())).map(merge).collect();
    let opened = native::Call::build_with(b, result.as_slice(), name, *signature, &passing, &operands)?;
    b.replace_op(call, opened)
}
