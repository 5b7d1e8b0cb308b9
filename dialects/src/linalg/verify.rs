//! Checks that the operands, maps and body of a structured op agree, and that static accesses are in bounds.

use unbraid_ir::{Ir, Op, Result, Type, TypeConstraint};

use super::structured::{element, inits, is_buffer, sizes};
use super::{Generic, Index, Indexing, Operand, Softmax, Structured, Yield};
use crate::checks::{counted, note_at, same_types, shapes_may_agree};
use crate::tensor::is_tensor;

/// Checks that `op` has a result for each init that is a tensor.
pub(super) fn destinations(ir: &Ir, op: Op) -> Result {
    let types = inits(ir, op).map(|index| op.operand(ir, index).ty(ir));
    if let Some(ty) = types.clone().find(|&ty| !Operand::accepts(ir, ty)) {
        return Err(
            op.error(ir, format!("needs each output to be {}, not `{}`", Operand::EXPECTED, ty.display(ir)))
        );
    }
    let tensors: unbraid_ir::text::Types = types.filter(|&ty| is_tensor(ir, ty)).collect();
    same_types(ir, op, ("result", op.result_types(ir)), ("output tensor", tensors.into_iter()))
}

/// Checks all that holds for every structured op, and returns its loops.
pub(super) fn structured(ir: &Ir, op: Op) -> Result<Indexing> {
    destinations(ir, op)?;
    if !Structured::assume(op).is_on_buffers(ir) && op.operands(ir).any(|operand| is_buffer(ir, operand)) {
        return Err(op.error(ir, "cannot mix tensors and memrefs"));
    }
    let indexing = Structured::assume(op).indexing(ir).and_then(|indexing| {
        maps(ir, op, &indexing)?;
        bounds(ir, op, &indexing).map(|()| indexing)
    });
    let indexing = indexing.map_err(|why| op.error(ir, why))?;
    body(ir, op).map(|()| indexing)
}

fn maps(ir: &Ir, op: Op, indexing: &Indexing) -> Result {
    let loops = indexing.iterators.len();
    if indexing.maps.len() != op.operand_count(ir) {
        let (maps, operands) =
            (counted(indexing.maps.len(), "indexing map"), counted(op.operand_count(ir), "operand"));
        return Err(format!("has {maps} for {operands}").into());
    }
    for (index, (map, operand)) in indexing.maps.iter().zip(op.operands(ir)).enumerate() {
        let ty = operand.ty(ir);
        if ty.element(ir).is_some() && ty.rank(ir).is_none() && (is_tensor(ir, ty) || is_buffer(ir, operand))
        {
            return Err(format!("needs operand #{index} to have a rank").into());
        }
        if map.dimensions() != loops || map.symbols() != 0 {
            let loops = counted(loops, "dimension");
            return Err(format!(
                "needs indexing map #{index} to have {loops}, one for each loop, and no symbol"
            )
            .into());
        }
        let (rank, indices) = (sizes(ir, operand).len(), map.results().len());
        if rank != indices {
            return Err(format!("needs operand #{index} to have rank {indices}, not {rank}").into());
        }
    }
    Ok(())
}

/// If every trip count is static, checks the indices of the first and the last iteration.
fn bounds(ir: &Ir, op: Op, indexing: &Indexing) -> Result {
    let sources = indexing.loop_sources()?;
    let last_of =
        |&(operand, dimension): &(usize, usize)| sizes(ir, op.operand(ir, operand))[dimension].checked_sub(1);
    let Some(last) = sources.iter().map(last_of).collect::<Option<Vec<i64>>>() else { return Ok(()) };
    let first = vec![0; last.len()];
    for (operand, (map, value)) in indexing.maps.iter().zip(op.operands(ir)).enumerate() {
        for (dimension, (index, &size)) in map.results().iter().zip(sizes(ir, value)).enumerate() {
            let ends = index.evaluate(&first, &[]).zip(index.evaluate(&last, &[]));
            let Some((from, to)) = ends.filter(|_| size > 0) else { continue };
            let place = || format!("dimension {dimension} of operand #{operand}");
            if index.as_dimension().is_some() && to != size - 1 {
                return Err(format!("needs {} to have the size {}, not {size}", place(), to + 1).into());
            }
            if let Some(outside) = [from, to].into_iter().find(|end| !(0..size).contains(end)) {
                return Err(format!("reaches index {outside} of {}, whose size is {size}", place()).into());
            }
        }
    }
    Ok(())
}

fn body(ir: &Ir, op: Op) -> Result {
    let block = op.region(ir, 0).entry(ir).ok_or_else(|| op.error(ir, "needs a block in its region"))?;
    let elements = op.operand_types(ir).map(|ty| element(ir, ty));
    same_types(ir, op, ("block argument", block.argument_types(ir)), ("operand element", elements.clone()))?;
    let exit = block.last_op(ir).filter(|last| last.is::<Yield>(ir));
    let exit = exit.ok_or_else(|| op.error(ir, "needs its region to end in `linalg.yield`"))?;
    let outputs = elements.skip(inits(ir, op).start);
    same_types(ir, op, ("yielded value", exit.operand_types(ir)), ("output element", outputs))
        .map_err(|error| error.with_note(note_at(ir, exit, "the values are yielded here")))
}

/// Checks a structured op whose operands must have the very same size along each loop, even if it is dynamic.
pub(super) fn same_sizes(ir: &Ir, op: Op) -> Result {
    let indexing = structured(ir, op)?;
    let mut ranges = vec![None; indexing.iterators.len()];
    for (operand, (map, value)) in indexing.maps.iter().zip(op.operands(ir)).enumerate() {
        for (dimension, (index, &size)) in map.results().iter().zip(sizes(ir, value)).enumerate() {
            let wanted = index.as_dimension().map_or(size, |counter| *ranges[counter].get_or_insert(size));
            if wanted != size {
                let wanted = if wanted == Type::DYNAMIC { "?".to_owned() } else { wanted.to_string() };
                return Err(op.error(
                    ir,
                    format!("needs dimension {dimension} of operand #{operand} to have the size {wanted}"),
                ));
            }
        }
    }
    Ok(())
}

pub(super) fn parent(ir: &Ir, op: Op) -> Result<Structured> {
    let parent = op.parent_op(ir).and_then(|parent| Structured::of(ir, parent));
    parent.ok_or_else(|| op.error(ir, "must be directly inside a structured op such as `linalg.generic`"))
}

pub(super) fn index(ir: &Ir, op: Index) -> Result {
    let parent = parent(ir, *op)?;
    let listed =
        parent.is::<Generic>(ir).then(|| parent.property(ir, "iterator_types")?.as_array(ir)).flatten();
    let loops = match listed {
        Some(iterators) => iterators.len(),
        None => parent.indexing(ir).map_err(|why| parent.error(ir, why))?.iterators.len(),
    };
    if op.dim(ir) < loops as u64 {
        return Ok(());
    }
    Err(op.error(
        ir,
        format!("asks for loop {}, but the op around it has {}", op.dim(ir), counted(loops, "loop")),
    ))
}

pub(super) fn softmax(ir: &Ir, op: Softmax) -> Result {
    let (input, output) = (op.input(ir).ty(ir), op.output(ir).ty(ir));
    if input.element(ir) != output.element(ir) || !shapes_may_agree(input.shape(ir), output.shape(ir)) {
        return Err(op.error(ir, "needs an input and an output of the same shape and element type"));
    }
    let rank = input.rank(ir).unwrap_or_default();
    if !(0..rank as i64).contains(&op.dimension(ir)) {
        return Err(op.error(ir, format!("needs a dimension below {rank}")));
    }
    destinations(ir, *op)
}
