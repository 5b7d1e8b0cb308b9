//! Patterns of linalg ops: casts of operands go, and so do ops that change nothing.

use unbraid_ir::{Attr, DialectRegistry, Edit, Folded, Ir, Op, Result, Type, Value, Values, verify};
use unbraid_patterns::{Canonicalize, Rewriter, Root};

use super::structured::{inits, is_buffer, sizes};
use super::{Fill, Generic, Index, Pack, Softmax, Structured, StructuredLike, Transpose, UnPack};
use crate::tensor::{self, before_vague_cast, is_tensor, retype_result};
use crate::{math, memref};

pub(super) fn register(registry: &mut DialectRegistry) {
    // The bodies of named ops are made of these.
    registry.add::<tensor::Dialect>().add::<math::Dialect>().add::<crate::complex::Dialect>();
    registry.attach::<Generic>(Canonicalize::new(|set| {
        let structured = Root::interface::<StructuredLike>;
        set.add_for(structured(), "linalg-operand-casts", skip_casts);
        set.add_for(structured(), "linalg-no-iterations", erase_without_iterations);
        set.add_for(structured(), "linalg-identity", forward_identity);
        for root in [Root::op::<Pack>(), Root::op::<UnPack>(), Root::op::<Softmax>()] {
            set.add_for(root, "linalg-operand-casts", skip_casts);
        }
        set.add("transpose-of-transpose", transpose_of_transpose);
        set.add("extract-of-fill", extract_of_fill);
    }));
}

/// A loop that runs once has the counter 0.
pub(super) fn fold_index(ir: &mut Ir, op: Index) -> Option<Folded> {
    let ranges = Structured::of(ir, op.parent_op(ir)?)?.static_loop_ranges(ir).ok()?;
    (ranges.get(op.dim(ir) as usize) == Some(&1)).then(|| Attr::integer(ir, Type::INDEX, 0).into())
}

fn before_cast(ir: &Ir, operand: Value) -> Option<Value> {
    let Some(cast) = operand.defined_by::<memref::Cast>(ir) else { return before_vague_cast(ir, operand) };
    let (source, vague) = (cast.source(ir), sizes(ir, operand));
    let knows_more = |known: &[i64]| {
        known.iter().zip(vague).all(|(known, vague)| known == vague || *vague == Type::DYNAMIC)
    };
    source.ty(ir).shape(ir).is_some_and(knows_more).then_some(source).filter(|&source| source != operand)
}

/// Makes `op` take what its operands were before casts hid their sizes, unless those sizes clash.
fn skip_casts(rw: &mut Rewriter<'_>, op: Op) -> Result {
    if op.operands(rw).all(|operand| before_cast(rw, operand).is_none()) {
        return Err("no cast hides a size of an operand".into());
    }
    let operands: Values =
        op.operands(rw).map(|operand| before_cast(rw, operand).unwrap_or(operand)).collect();
    rw.set_operands(op, &operands);
    let tensors = operands[inits(rw, op)].iter().map(|init| init.ty(rw)).filter(|&ty| is_tensor(rw, ty));
    for (result, ty) in op.results(rw).zip(tensors).collect::<Vec<_>>() {
        retype_result(rw, result, ty)?;
    }
    verify(rw, op)
}

fn erase_without_iterations(rw: &mut Rewriter<'_>, op: Op) -> Result {
    let has_none = op.operands(rw).any(|operand| is_buffer(rw, operand) && sizes(rw, operand).contains(&0));
    if !has_none || !Structured::assume(op).static_loop_ranges(rw)?.contains(&0) {
        return Err("its body may run".into());
    }
    rw.erase_op(op);
    Ok(())
}

/// An op whose body only yields elements, each from an operand that is indexed as its output is.
fn forward_identity(rw: &mut Rewriter<'_>, op: Op) -> Result {
    let (body, outputs) = (Structured::assume(op).body(rw), inits(rw, op));
    let exit =
        body.first_op(rw).filter(|first| first.next(rw).is_none()).ok_or("its body computes something")?;
    let maps = Structured::assume(op).indexing(rw)?.maps;
    let source = |(output, yielded): (usize, Value)| {
        let index = body.arguments(rw).position(|argument| argument == yielded)?;
        let (source, init) = (op.operand(rw, index), op.operand(rw, output));
        let can_stand_in = if is_buffer(rw, init) { source == init } else { source.ty(rw) == init.ty(rw) };
        let is_whole = maps[index] == maps[output] && maps[output].is_permutation();
        // Another output changes as the loops run.
        (can_stand_in && is_whole && (index == output || !outputs.contains(&index))).then_some(source)
    };
    let sources = outputs.clone().zip(exit.operands(rw)).map(source).collect::<Option<Values>>();
    let sources = sources.ok_or("it moves elements")?;
    let results = &sources[..op.result_count(rw)];
    rw.replace_op(op, results)
}

fn transpose_of_transpose(rw: &mut Rewriter<'_>, op: Transpose) -> Result {
    let first = op.input(rw).defined_by::<Transpose>(rw).ok_or("the input is not transposed")?;
    let copies = |op: Transpose| {
        let body = Structured::assume(*op).body(rw);
        body.first_op(rw)
            .is_some_and(|exit| exit.next(rw).is_none() && exit.operands(rw).eq([body.argument(rw, 0)]))
    };
    if first == op || !copies(first) || !copies(op) {
        return Err("a body does more than copy".into());
    }
    let (input, inner) = (first.input(rw), first.permutation(rw));
    let both: Vec<i64> = op.permutation(rw).iter().map(|&dimension| inner[dimension as usize]).collect();
    op.set_input(rw, input);
    op.set_permutation(rw, &both);
    Ok(())
}

fn extract_of_fill(rw: &mut Rewriter<'_>, op: tensor::Extract) -> Result {
    let fill = op.tensor(rw).defined_by::<Fill>(rw).ok_or("the tensor is not filled")?;
    let body = fill.structured().body(rw);
    if !body.last_op(rw).is_some_and(|exit| exit.operands(rw).eq([body.argument(rw, 0)])) {
        return Err("the body does more than copy".into());
    }
    let value = fill.operand(rw, 0);
    rw.replace_op(op, value)
}
