//! Checks one op against its declaration: counts, segment sizes and properties. Once these hold, its
//! accessors are safe to call.

use crate::definition::{Arity, Group, OpDef};
use crate::interfaces::BranchLike;
use crate::storage::records::OpData;
use crate::{Attr, AttrKind, Ir, Op, Result, Traits, Type};

/// How many operands, results, regions and successors each op of a kind has, unless that varies.
pub(super) fn fixed_counts(def: &OpDef) -> Option<[u32; 4]> {
    let lists = [def.operands, def.results, def.regions, def.successors];
    let is_fixed = lists.iter().copied().flatten().all(|group| group.arity == Arity::One);
    (is_fixed && def.operand_segments.or(def.result_segments).is_none())
        .then(|| lists.map(|list| list.len() as u32))
}

/// `fixed` may give the [`fixed_counts`] of the op's kind.
#[inline(always)]
pub(super) fn check(ir: &Ir, op: Op, data: &OpData, fixed: Option<[u32; 4]>) -> Result {
    let (def, slots) = (data.def, ir.slots_of(data));
    if def.traits.contains(Traits::UNKNOWN) {
        return Ok(());
    }
    for (slot, property) in def.properties.iter().enumerate() {
        match slots.get(slot).copied().and_then(Attr::from_bits) {
            None if property.required => {
                return Err(format!("requires the property `{}`", property.name).into());
            }
            Some(attr) if !(property.accepts)(ir, attr) => {
                return Err(format!("property `{}` must be {}", property.name, property.expected).into());
            }
            _ => {}
        }
    }
    let counts = [
        data.operand_count(),
        ir.defined_len(data.results),
        ir.region_count(data),
        ir.successor_run(data).len,
    ];
    if fixed == Some(counts) { Ok(()) } else { check_counts(ir, op, def, counts) }
}

#[inline(never)]
fn check_counts(ir: &Ir, op: Op, def: &OpDef, [operands, results, regions, successors]: [u32; 4]) -> Result {
    check_count(ir, op, "operand", def.operands, def.operand_segments, operands)?;
    check_count(ir, op, "result", def.results, def.result_segments, results)?;
    check_count(ir, op, "region", def.regions, None, regions)?;
    check_count(ir, op, "successor", def.successors, None, successors)?;
    for (group, declared) in def.operands.iter().enumerate() {
        if let Arity::Nested(slot) = declared.arity {
            sizes(ir, op, slot, op.operand_range(ir, group).len())?;
        }
    }
    Ok(())
}

#[inline(always)]
fn check_count(ir: &Ir, op: Op, what: &str, groups: &[Group], segments: Option<u8>, count: u32) -> Result {
    let count = count as usize;
    if let Some(slot) = segments {
        return check_segments(what, groups, sizes(ir, op, slot, count)?);
    }
    let least = groups.iter().filter(|group| group.arity == Arity::One).count();
    if count == least { Ok(()) } else { check_excess(what, groups, least, count) }
}

fn check_excess(what: &str, groups: &[Group], least: usize, count: usize) -> Result {
    let unbounded = groups.iter().any(|group| matches!(group.arity, Arity::Variadic | Arity::Nested(_)));
    let (bound, expected) = match groups.len() {
        _ if count > least && (unbounded || count <= groups.len()) => return Ok(()),
        most if most == least => ("", least),
        _ if count < least => ("at least ", least),
        most => ("at most ", most),
    };
    let plural = if expected == 1 { "" } else { "s" };
    Err(format!("expects {bound}{expected} {what}{plural}, but has {count}").into())
}

/// The sizes in `slot`, which must add up to `total`.
fn sizes(ir: &Ir, op: Op, slot: u8, total: usize) -> Result<&[i64]> {
    let name = op.def(ir).properties[usize::from(slot)].name;
    let Some(AttrKind::DenseArray { element: Type::I32, values }) =
        op.property_at(ir, slot.into()).map(|a| a.kind(ir))
    else {
        return Err(format!("requires the property `{name}`, an array<i32>").into());
    };
    if values.iter().any(|&size| size < 0) || values.iter().sum::<i64>() != total as i64 {
        return Err(format!("the sizes in `{name}` must add up to {total}, with none negative").into());
    }
    Ok(values)
}

fn check_segments(what: &str, groups: &[Group], sizes: &[i64]) -> Result {
    if sizes.len() != groups.len() {
        return Err(format!("expects {} {what} segment sizes, but has {}", groups.len(), sizes.len()).into());
    }
    for (group, &size) in groups.iter().zip(sizes) {
        let expected = match group.arity {
            Arity::One if size != 1 => "exactly",
            Arity::Optional if size > 1 => "at most",
            _ => continue,
        };
        return Err(format!("{what} `{}` must be {expected} one value, but is {size}", group.name).into());
    }
    Ok(())
}

/// Checks where an op's edges lead, and what they pass.
pub(super) fn check_successors(ir: &Ir, op: Op) -> Result {
    for (index, successor) in op.successors(ir).enumerate() {
        if successor.region(ir) != op.parent_region(ir) {
            return Err(format!("successor #{index} is in another region").into());
        }
        if successor.is_entry(ir) {
            return Err(format!("successor #{index} is an entry block, which cannot be branched to").into());
        }
    }
    let Some(branch) = op.interface::<BranchLike>(ir) else { return Ok(()) };
    let mut ranges = branch.ranges(ir, op);
    for (index, successor) in op.successors(ir).enumerate() {
        let range = ranges.next().ok_or_else(|| format!("has no list of operands for successor #{index}"))?;
        let (passed, taken) = (range.len(), successor.argument_count(ir));
        if passed != taken {
            return Err(format!("passes {passed} operands to successor #{index}, which takes {taken}").into());
        }
        let types = range.map(|operand| op.operand(ir, operand).ty(ir)).zip(successor.argument_types(ir));
        if let Some((argument, (passed, taken))) =
            types.enumerate().find(|(_, (passed, taken))| passed != taken)
        {
            let (passed, taken) = (passed.display(ir), taken.display(ir));
            return Err(format!(
                "passes `{passed}` to argument #{argument} of successor #{index}, a `{taken}`"
            )
            .into());
        }
    }
    if ranges.any(|range| !range.is_empty()) {
        return Err("has more lists of operands than successors".into());
    }
    Ok(())
}
