//! Lowers the memref ops that are more than a load or a store: atomics, prefetches, transfers and stack scopes.

use unbraid_conversion::{Adaptor, Conversion, Pieces};
use unbraid_dialects::llvm::{self, AtomicBinOp, AtomicOrdering};
use unbraid_dialects::memref::{
    AllocaScope, AtomicRMW, AtomicRMWKind, DmaStart, DmaWait, GenericAtomicRMW, Prefetch,
};
use unbraid_ir::{
    Attr, Block, BlockPoint, Build, Edit, InsertPoint, Op, Region, Result, Type, Value, Values, build, value,
};

use super::descriptor::element_packing;
use super::emit::Extent;
use super::types::{check_floats, pointer};
use super::{MemRefDescriptor, Rewriter};
use crate::scf_to_cf::check_room;

pub(super) fn add_patterns(conversion: &mut Conversion) {
    conversion.pattern("memref-atomic-rmw-to-llvm", atomic).generates::<llvm::AtomicRmw>();
    conversion.pattern("memref-generic-atomic-rmw-to-llvm", generic_atomic).generates::<llvm::CmpXchg>();
    conversion.pattern("memref-prefetch-to-llvm", prefetch);
    conversion.pattern("memref-dma-start-to-llvm", transfer).generates::<llvm::Memcpy>();
    conversion.pattern("memref-dma-wait-to-llvm", |rw, op: DmaWait, _| rw.replace_op(op, Values::new()));
    conversion.pattern("memref-alloca-scope-to-llvm", scope).generates::<llvm::StackSave>();
}

fn address(rw: &mut Rewriter<'_>, memref: Pieces<'_>, indices: &[Value]) -> Result<Value> {
    MemRefDescriptor::new(rw, memref)?.element_address(rw, indices)
}

/// The integer as wide as `ty`, if LLVM can change that many bits in one step.
fn atomic_bits(rw: &Rewriter<'_>, ty: Type) -> Result<Type> {
    let width = ty.bit_width(rw).filter(|&width| width >= u8::BITS && width.is_power_of_two());
    let refusal = || format!("LLVM cannot change an `{}` in one step", ty.display(rw)).into();
    width.map(|width| Type::integer(rw, width)).ok_or_else(refusal)
}

fn atomic(rw: &mut Rewriter<'_>, op: AtomicRMW, operands: Adaptor<'_, AtomicRMW>) -> Result {
    use AtomicRMWKind as Kind;
    check_floats(rw, *op)?;
    let (address, given) =
        (address(rw, operands.memref, operands.indices.one_each()?)?, operands.value.one()?);
    atomic_bits(rw, given.ty(rw))?;
    let operation = match op.kind(rw) {
        Kind::MulF => return retry(rw, *op, address, |rw, old| value!(rw, llvm::FMul(old, given))),
        Kind::MulI => return retry(rw, *op, address, |rw, old| value!(rw, llvm::Mul(old, given))),
        Kind::AddF => AtomicBinOp::FAdd,
        Kind::AddI => AtomicBinOp::Add,
        Kind::AndI => AtomicBinOp::And,
        Kind::Assign => AtomicBinOp::Xchg,
        Kind::MaximumF => AtomicBinOp::FMaximum,
        Kind::MaxNumF => AtomicBinOp::FMax,
        Kind::MaxS => AtomicBinOp::Max,
        Kind::MaxU => AtomicBinOp::UMax,
        Kind::MinimumF => AtomicBinOp::FMinimum,
        Kind::MinNumF => AtomicBinOp::FMin,
        Kind::MinS => AtomicBinOp::Min,
        Kind::MinU => AtomicBinOp::UMin,
        Kind::OrI => AtomicBinOp::Or,
        Kind::XOrI => AtomicBinOp::Xor,
    };
    let new = llvm::AtomicRmw::build(rw, operation, address, given, AtomicOrdering::AcqRel)?;
    rw.replace_op(op, new)
}

fn generic_atomic(rw: &mut Rewriter<'_>, op: GenericAtomicRMW, x: Adaptor<'_, GenericAtomicRMW>) -> Result {
    check_floats(rw, *op)?;
    let (address, (body, end)) =
        (address(rw, x.memref, x.indices.one_each()?)?, only_block(rw, op.body(rw))?);
    retry(rw, *op, address, |rw, old| {
        let point = rw.cursor().point;
        rw.inline_block(body, point, &[old]);
        let new = end.operand(rw, 0);
        rw.erase_op(end);
        Ok(new)
    })
}

fn only_block(rw: &Rewriter<'_>, region: Region) -> Result<(Block, Op)> {
    region
        .only_block(rw)
        .and_then(|block| Some((block, block.last_op(rw)?)))
        .ok_or("its region is empty".into())
}

/// Replaces `op` with a loop that swaps in what `update` makes of the element, until no one else has changed it.
/// It compares bits, since a NaN does not equal itself.
fn retry(
    rw: &mut Rewriter<'_>,
    op: Op,
    address: Value,
    update: impl FnOnce(&mut Rewriter<'_>, Value) -> Result<Value>,
) -> Result {
    check_room(rw, op)?;
    let ty = rw.convert_to_one(op.result(rw).ty(rw))?;
    let bits = atomic_bits(rw, ty)?;
    let recast =
        |rw: &mut Rewriter<'_>, to, it| if ty == bits { Ok(it) } else { value!(rw, llvm::Bitcast(to, it)) };
    // A plain load that races with a store would give an undefined first guess.
    let first = llvm::Load::build(rw, bits, address)?;
    let bytes = bits.bit_width(rw).map(|width| u64::from(width / u8::BITS));
    first.set_alignment(rw, bytes);
    first.set_ordering(rw, AtomicOrdering::Monotonic);

    let (head, tail) = (rw.split_block_front(InsertPoint::Before(op)), InsertPoint::Before(op).block(rw));
    let attempt = rw.create_block(BlockPoint::Before(tail), &[bits]);
    let (first, guess) = (first.result(rw), attempt.argument(rw, 0));
    rw.at(InsertPoint::End(head), |rw| llvm::Br::build(rw, attempt, &[first]))?;
    rw.set_insertion_point(InsertPoint::End(attempt));
    let old = recast(rw, ty, guess)?;
    let new = update(rw, old).and_then(|new| recast(rw, bits, new))?;
    let outcome =
        value!(rw, llvm::CmpXchg(address, guess, new, AtomicOrdering::AcqRel, AtomicOrdering::Monotonic))?;
    let found = value!(rw, llvm::ExtractValue(outcome, &[0]))?;
    build!(rw, llvm::CondBr(llvm::ExtractValue(outcome, &[1]), tail, &[], attempt, &[found]))?;
    rw.replace_op(op, old)
}

fn prefetch(rw: &mut Rewriter<'_>, op: Prefetch, operands: Adaptor<'_, Prefetch>) -> Result {
    let memref = MemRefDescriptor::new(rw, operands.memref)?;
    // An element that is only asked for may lie outside the buffer.
    let address = memref.any_address(rw, operands.indices.one_each()?)?;
    let hints =
        [("rw", op.is_write(rw).into()), ("hint", op.locality(rw)), ("cache", op.is_data_cache(rw).into())];
    let hints = hints.map(|(name, hint)| (name, Attr::integer(rw, Type::I32, hint)));
    llvm::intrinsic(rw, "prefetch", None, &[address], &hints).map(|_| rw.erase_op(op))
}

/// The copy is done when the op ends, so nothing is left to wait for.
fn transfer(rw: &mut Rewriter<'_>, op: DmaStart, x: Adaptor<'_, DmaStart>) -> Result {
    let transfer =
        op.transfer(rw).filter(|it| it.stride.is_none()).ok_or("it has a stride, which needs a device")?;
    let (source, target) = (x.operands.at(0), x.operands.at(1 + transfer.source.1.len()));
    if source.original_type().element(rw) != target.original_type().element(rw) {
        return Err("its memrefs have different elements".into());
    }
    let (from, to) = (rw.remapped(&transfer.source.1)?, rw.remapped(&transfer.target.1)?);
    let (from, to) = (address(rw, source, &from)?, address(rw, target, &to)?);
    let (count, element) =
        (rw.remapped(&[transfer.count])?[0], element_packing(rw, source.original_type())?.ty);
    let bytes = Extent::Value(count).bytes(rw, element)?;
    llvm::Memcpy::build(rw, to, from, bytes, false).map(|_| rw.erase_op(op))
}

fn scope(rw: &mut Rewriter<'_>, op: AllocaScope, _: Adaptor<'_, AllocaScope>) -> Result {
    let ((body, end), ty) = (only_block(rw, op.region(rw))?, pointer(rw));
    let (mark, results) = (value!(rw, llvm::StackSave(ty))?, end.operands(rw).collect::<Values>());
    rw.inline_block(body, InsertPoint::Before(*op), &[]);
    rw.erase_op(end);
    llvm::StackRestore::build(rw, mark)?;
    rw.replace_op(op, results)
}
