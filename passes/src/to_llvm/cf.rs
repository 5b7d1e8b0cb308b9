//! Lowers `cf`. A branch converts the blocks that it leads to, and is renamed where it stands.

use unbraid_conversion::{Adaptor, Conversion, Operands, Structure};
use unbraid_dialects::{cf, llvm};
use unbraid_ir::{Attr, BlockPoint, Build, Edit, InsertPoint, Ir, Op, OpName, Result, Type, TypedOp};
use unbraid_patterns::Root;

use super::Rewriter;
use super::elementwise::pattern_name;
use super::emit::{call_external, string_constant};
use crate::scf_to_cf::check_room;

/// No branch of the LLVM dialect has more property slots.
const MOST_SLOTS: usize = 8;

/// Adds the patterns of `--convert-cf-to-llvm`. A `cf.assert` that fails calls `puts` and `abort`.
#[doc(alias = "populateControlFlowToLLVMConversionPatterns", alias = "populateAssertToLLVMConversionPattern")]
pub fn populate_cf_patterns(conversion: &mut Conversion) {
    add_branch::<cf::Br, llvm::Br>(conversion, &[]);
    add_branch::<cf::CondBr, llvm::CondBr>(conversion, &["operandSegmentSizes", "branch_weights"]);
    add_branch::<cf::Switch, llvm::Switch>(
        conversion,
        &["operandSegmentSizes", "case_values", "case_operand_segments"],
    );
    conversion.pattern("cf-assert-to-llvm", assert).generates::<llvm::CondBr>();
}

/// `shared` names the properties that the two kinds of branch have in common.
fn add_branch<From: TypedOp, To: TypedOp>(conversion: &mut Conversion, shared: &[&str]) {
    let (from, to) = (From::op_name(), To::op_name());
    let slots: Vec<_> =
        shared.iter().filter_map(|name| from.property_slot(name).zip(to.property_slot(name))).collect();
    let lower = move |rw: &mut Rewriter<'_>, op, _: Operands<'_>| branch(rw, op, to, &slots);
    conversion.pattern_for(Root::Op(from), pattern_name(from), lower).generates_named(to);
}

fn branch(rw: &mut Rewriter<'_>, op: Op, name: OpName, slots: &[(usize, usize)]) -> Result {
    if let Some(switch) = op.cast::<cf::Switch>(rw) {
        convert_flag(rw, switch)?;
    }
    if !(rw.converter().is_legal_op(rw, op) && fits_successors(rw, op)) {
        convert_edges(rw, op)?;
    }
    let mut properties = [None; MOST_SLOTS];
    slots.iter().for_each(|&(from, to)| properties[to] = op.property_at(rw, from));
    rw.rename_op(op, name, &properties[..name.property_count()]);
    Ok(())
}

/// Makes the flag of a switch and its cases signless.
fn convert_flag(rw: &mut Rewriter<'_>, op: cf::Switch) -> Result {
    let (cx, flag) = (rw.context(), op.operand(rw, 0));
    let ty = rw.convert_to_one(flag.ty(rw))?;
    if ty == flag.ty(rw) {
        return Ok(());
    }
    let flag = rw.remapped(&[flag])?[0];
    rw.set_operand(op, 0, flag);
    let Some(cases) = op.property(rw, "case_values").and_then(|cases| cases.elements(cx)) else {
        return Ok(());
    };
    let cases: Vec<Attr> = cases.filter_map(|case| Some(Attr::integer(cx, ty, case.as_int(cx)?))).collect();
    rw.set_property(op, "case_values", Attr::dense(cx, Type::vector(cx, &[cases.len() as i64], ty), &cases))
}

/// Whether the last operands of a branch have the types that its successors take, in order.
fn fits_successors(ir: &Ir, op: Op) -> bool {
    let mut passed = op.operand_types(ir).rev();
    op.successors(ir).rev().all(|block| block.argument_types(ir).rev().all(|ty| passed.next() == Some(ty)))
}

fn convert_edges(rw: &mut Rewriter<'_>, op: Op) -> Result {
    rw.convert_structure(op, Structure::Branch)?;
    if !rw.converter().is_legal_op(rw, op) {
        return Err("a block that it leads to keeps its types, since an unknown op leads there too".into());
    }
    Ok(())
}

fn assert(rw: &mut Rewriter<'_>, op: cf::Assert, operands: Adaptor<'_, cf::Assert>) -> Result {
    check_room(rw, *op)?;
    let text =
        op.property_at(rw, cf::Assert::MSG_SLOT).and_then(|text| text.as_bytes(rw)).unwrap_or_default();
    let text = [text, b"\0"].concat();
    let head = rw.split_block_front(InsertPoint::Before(*op));
    let tail = InsertPoint::Before(*op).block(rw);
    let end = BlockPoint::End(tail.region(rw).ok_or("it is in no region")?);
    let failure = rw.create_block(end, &[]);
    rw.erase_op(op);
    rw.set_insertion_point(InsertPoint::End(head));
    llvm::CondBr::build(rw, operands.arg.one()?, tail, &[], failure, &[])?;

    rw.set_insertion_point(InsertPoint::End(failure));
    let message = string_constant(rw, "assert_msg", &text)?;
    call_external(rw, "puts", &[message], None)?;
    call_external(rw, "abort", &[], None)?;
    llvm::Unreachable::build(rw).map(drop)
}
