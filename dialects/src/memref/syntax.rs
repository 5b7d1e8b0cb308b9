//! The syntax that no format describes. The `affine` dialect shares that of prefetches and transfers.

use rustc_hash::FxHashMap;
use unbraid_ir::text::{OpParser, OpPrinter, UnresolvedOperand};
use unbraid_ir::{AffineMap, Attr, Ir, Result, Type, TypedOp, Value, Values};

use super::{AllocaScope, AllocaScopeReturn, DmaStart, ExtractStridedMetadata, Prefetch, Transpose};
use crate::scf::syntax::{parse_body, print_body, print_result_list};

pub(crate) fn add_indices(p: &mut OpParser<'_, '_>, indices: &[UnresolvedOperand]) -> Result {
    indices.iter().try_for_each(|&index| p.add_operand(index, Type::INDEX))
}

/// `%memref[%i, %j]`, with the memref first.
fn parse_place(p: &mut OpParser<'_, '_>) -> Result<Vec<UnresolvedOperand>> {
    let mut operands = vec![p.operand()?];
    p.delimited("[", "]", |p| p.operand().map(|index| operands.push(index)))?;
    Ok(operands)
}

/// Reads the type of a memref, and adds it with the indices that follow it in `place`.
pub(crate) fn add_place(p: &mut OpParser<'_, '_>, place: &[UnresolvedOperand]) -> Result<Type> {
    let ty = p.ty()?;
    p.add_operand(place[0], ty)?;
    add_indices(p, &place[1..]).map(|()| ty)
}

/// Reads one of two words, and says whether it was the first.
fn either(p: &mut OpParser<'_, '_>, first: &str, second: &str) -> Result<Attr> {
    let word = [first, second].into_iter().find(|word| p.eat(word));
    word.map(|word| Attr::bool(word == first)).ok_or_else(|| p.expected(&format!("`{first}` or `{second}`")))
}

/// `, read, locality<3>, data`.
pub(crate) fn parse_cache_hints(p: &mut OpParser<'_, '_>) -> Result {
    p.expect(",")?;
    let is_write = either(p, "write", "read")?;
    [",", "locality", "<"].into_iter().try_for_each(|token| p.expect(token))?;
    let locality = Attr::integer(p.context(), Type::I32, p.integer::<i32>()?);
    [">", ","].into_iter().try_for_each(|token| p.expect(token))?;
    let is_data = either(p, "data", "instr")?;
    CACHE_HINTS
        .into_iter()
        .zip([is_write, locality, is_data])
        .for_each(|(name, hint)| p.set_attribute(name, hint));
    Ok(())
}

pub(crate) const CACHE_HINTS: [&str; 3] = ["isWrite", "localityHint", "isDataCache"];

pub(crate) fn print_cache_hints(p: &mut OpPrinter<'_, '_>, is_write: bool, locality: u32, is_data: bool) {
    let (access, cache) = (if is_write { "write" } else { "read" }, if is_data { "data" } else { "instr" });
    write!(p, ", {access}, locality<{locality}>, {cache}");
}

pub(super) fn parse_prefetch(p: &mut OpParser<'_, '_>) -> Result {
    let place = parse_place(p)?;
    parse_cache_hints(p)?;
    p.expect(":")?;
    add_place(p, &place).map(drop)
}

fn print_place(p: &mut OpPrinter<'_, '_>, (memref, indices): &(Value, Values)) {
    p.write(" ");
    p.value(*memref);
    p.write("[");
    p.values(indices.iter().copied());
    p.write("]");
}

pub(super) fn print_prefetch(p: &mut OpPrinter<'_, '_>, op: Prefetch) {
    let ir = p.ir();
    if op.attributes(ir).is_some() {
        return p.use_generic_form();
    }
    print_place(p, &(op.memref(ir), op.indices(ir)));
    print_cache_hints(p, op.is_write(ir), op.locality(ir), op.is_data_cache(ir));
    p.write(" : ");
    p.value_types([op.memref(ir)]);
}

pub(super) fn parse_dma_start(p: &mut OpParser<'_, '_>) -> Result {
    let source = parse_place(p)?;
    let mut target = p.expect(",").and_then(|()| parse_place(p))?;
    let mut counts = [source.len(), target.len(), 0];
    target.push(p.expect(",").and_then(|()| p.operand())?);
    let mut tag = p.expect(",").and_then(|()| parse_place(p))?;
    counts[2] = tag.len();
    while p.eat(",") {
        tag.push(p.operand()?);
    }
    for ((place, count), before) in [source, target, tag].iter().zip(counts).zip([":", ",", ","]) {
        p.expect(before)?;
        if add_place(p, place)?.rank(p.context()) != Some(count - 1) {
            return Err("`memref.dma_start` needs an index for each dimension of a memref".into());
        }
    }
    Ok(())
}

pub(super) fn print_dma_start(p: &mut OpPrinter<'_, '_>, op: DmaStart) {
    let ir = p.ir();
    let Some(transfer) = op.transfer(ir).filter(|_| op.attributes(ir).is_none()) else {
        return p.use_generic_form();
    };
    print_place(p, &transfer.source);
    p.write(",");
    print_place(p, &transfer.target);
    p.write(", ");
    p.value(transfer.count);
    p.write(",");
    print_place(p, &transfer.tag);
    for value in transfer.stride.into_iter().flatten() {
        p.write(", ");
        p.value(value);
    }
    p.write(" : ");
    p.value_types([transfer.source.0, transfer.target.0, transfer.tag.0]);
}

/// `(i, j) -> (j, i)`.
fn parse_permutation(p: &mut OpParser<'_, '_>) -> Result<AffineMap> {
    let (mut positions, mut order) = (FxHashMap::default(), Vec::new());
    p.delimited("(", ")", |p| {
        let (mark, position) = (p.mark(), positions.len());
        match positions.insert(p.keyword()?, position) {
            Some(_) => Err(p.error_at(mark, "two dimensions have this name")),
            None => Ok(()),
        }
    })?;
    p.expect("->")?;
    p.delimited("(", ")", |p| {
        let (mark, name) = (p.mark(), p.keyword()?);
        order.push(*positions.get(name).ok_or_else(|| p.error_at(mark, "no dimension has this name"))?);
        Ok(())
    })?;
    Ok(AffineMap::from_dimensions(positions.len(), order))
}

pub(super) fn parse_transpose(p: &mut OpParser<'_, '_>) -> Result {
    let source = p.operand()?;
    let permutation = Attr::affine_map(p.context(), &parse_permutation(p)?);
    p.set_property_at(Transpose::PERMUTATION_SLOT, permutation);
    p.attr_dict()?;
    p.expect(":")?;
    add_place(p, &[source])?;
    p.expect("to")?;
    p.ty().map(|ty| p.add_result(ty))
}

pub(super) fn print_transpose(p: &mut OpPrinter<'_, '_>, op: Transpose) {
    let ir = p.ir();
    p.write(" ");
    p.value(op.source(ir));
    write!(p, " {}", op.permutation(ir));
    p.attr_dict(op, &["permutation"]);
    p.write(" : ");
    p.value_types([op.source(ir)]);
    p.write(" to ");
    p.value_types([op.result(ir)]);
}

pub(super) fn parse_alloca_scope(p: &mut OpParser<'_, '_>) -> Result {
    let results = p.arrow_types()?;
    p.add_results(&results);
    let body = parse_body(p, &[], AllocaScopeReturn::op_name())?;
    p.add_region(body);
    p.attr_dict()
}

pub(super) fn print_alloca_scope(p: &mut OpPrinter<'_, '_>, op: AllocaScope) {
    let ir = p.ir();
    p.write(" ");
    print_result_list(p, op.result_types(ir));
    print_body(p, op.region(ir));
    p.attr_dict(op, &[]);
}

pub(super) fn name_metadata(ir: &Ir, op: ExtractStridedMetadata, index: usize, name: &mut String) {
    name.push_str(match index {
        0 => "base_buffer",
        1 => "offset",
        2 => "sizes",
        _ if index == op.result_count(ir) / 2 + 1 => "strides",
        _ => "",
    });
}
