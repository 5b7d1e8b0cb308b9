//! Checks that maps fit their operands and their uses, and that each operand may have its role.

use unbraid_ir::{Ir, Op, Result, Signedness, Type, TypeKind, Value, mixed};

use super::applied::{Maps, sites};
use super::roles::role_for;
use super::{
    Apply, DelinearizeIndex, DmaStart, DmaWait, For, If, LinearizeIndex, Parallel, Prefetch, Role, Yield,
    role,
};
use crate::checks::{counted, same_types};
use crate::memref::{self, AtomicRMWKind};
use crate::scf::verify::{body, branch, counters, hands_on};

/// Checks that `op` has all its maps with their operands, and then a number of operands that is among `others`.
fn counts(ir: &Ir, op: Op, others: &[usize]) -> Result {
    let (found, end) = sites(ir, op).fold((0, 0), |(found, _), site| (found + 1, site.operands.end));
    let is_whole = op.interface::<Maps>(ir).is_some_and(|maps| maps.0.len() == found);
    if is_whole && others.contains(&(op.operand_count(ir) - end)) {
        return Ok(());
    }
    Err(op.error(ir, "needs one operand for each dimension and symbol of its affine maps"))
}

/// Checks that no operand has a role that `refuses`, given whether it stands for a symbol.
fn roles_unless(ir: &Ir, op: Op, refuses: fn(Role, bool) -> bool) -> Result {
    for site in sites(ir, op) {
        for (position, index) in site.operands.enumerate() {
            let (value, is_symbol) = (op.operand(ir, index), position >= site.map.dimensions());
            let is_wrong = |role: Option<Role>| role.is_some_and(|role| refuses(role, is_symbol));
            if is_wrong(role(ir, value)) && is_wrong(role_for(ir, value, op)) {
                let (noun, more) = match is_symbol {
                    true => ("symbol", ""),
                    false => ("dimension", ", the counter of an affine loop, or an affine function of those"),
                };
                let must = "it must be defined directly in the function, a pure function of such indices";
                return Err(op.error(ir, format!("cannot use operand #{index} as a {noun}: {must}{more}")));
            }
        }
    }
    Ok(())
}

fn roles(ir: &Ir, op: Op) -> Result {
    roles_unless(ir, op, |role, is_symbol| role == Role::Neither || is_symbol && role == Role::Dimension)
}

fn has_results(ir: &Ir, op: Op) -> Result {
    match sites(ir, op).find(|site| site.map.results().is_empty()) {
        Some(site) => Err(op.error(ir, format!("needs a result in its `{}`", site.name))),
        None => Ok(()),
    }
}

pub(super) fn apply(ir: &Ir, op: Apply) -> Result {
    counts(ir, *op, &[0])?;
    if op.map(ir).results().len() != 1 {
        return Err(op.error(ir, "needs a map with one result"));
    }
    roles_unless(ir, *op, |role, is_symbol| is_symbol && role == Role::Dimension)
}

pub(super) fn extreme(ir: &Ir, op: Op) -> Result {
    counts(ir, op, &[0]).and_then(|()| has_results(ir, op))
}

fn basis(ir: &Ir, op: Op, statics: &[i64], digits: usize) -> Result {
    if digits != statics.len() && digits != statics.len() + 1 {
        let (basis, digits) = (statics.len(), counted(digits, "digit"));
        return Err(
            op.error(ir, format!("has a basis of {basis} for {digits}; only the first may lack an entry"))
        );
    }
    mixed::check("entry of the basis", statics, op.operand_range(ir, 1).len())
        .map_err(|why| op.error(ir, why))
}

pub(super) fn delinearize(ir: &Ir, op: DelinearizeIndex) -> Result {
    if op.static_basis(ir).iter().any(|&entry| entry <= 0 && entry != Type::DYNAMIC) {
        return Err(op.error(ir, "needs a basis that is positive"));
    }
    basis(ir, *op, op.static_basis(ir), op.result_count(ir))
}

pub(super) fn linearize(ir: &Ir, op: LinearizeIndex) -> Result {
    basis(ir, *op, op.static_basis(ir), op.operand_range(ir, 0).len())
}

pub(super) fn for_op(ir: &Ir, op: For) -> Result {
    let (block, exit) = body::<Yield>(ir, *op, op.region(ir), "body")?;
    let inputs = [op.lower_bound_map(ir).inputs(), op.upper_bound_map(ir).inputs()];
    if inputs != [0, 1].map(|group| op.operand_range(ir, group).len()) {
        return Err(op.error(ir, "needs one operand for each dimension and symbol of a bound"));
    }
    if op.step(ir) < 0 {
        return Err(op.error(ir, "needs a step that is not negative"));
    }
    has_results(ir, *op)?;
    counters(ir, *op, block, 1, true)?;
    let (inits, results) =
        (op.operand_types(ir).skip(inputs[0] + inputs[1]), || ("result", op.result_types(ir)));
    same_types(ir, *op, ("initial value", inits), results())?;
    hands_on(ir, *op, exit, 0, results())?;
    roles(ir, *op)
}

pub(super) fn if_op(ir: &Ir, op: If) -> Result {
    counts(ir, *op, &[0])?;
    branch::<Yield>(ir, *op, op.then_region(ir), "`then`")?;
    if !op.else_region(ir).is_empty(ir) {
        branch::<Yield>(ir, *op, op.else_region(ir), "`else`")?;
    } else if op.result_count(ir) != 0 {
        return Err(op.error(ir, "has results, so it needs an `else` region"));
    }
    roles(ir, *op)
}

fn can_reduce(ir: &Ir, kind: AtomicRMWKind, ty: Type) -> bool {
    use AtomicRMWKind::{Assign, MaxNumF, MaxS, MaxU, MinNumF, MinS, MinU, XOrI};
    match (kind, ty.kind(ir)) {
        (Assign, _) => true,
        (MaxNumF | MinNumF | XOrI, _) => false,
        (_, TypeKind::Float(_)) => kind.is_for_floats(),
        (MaxS | MinS, TypeKind::Integer { signedness, .. }) => signedness == Signedness::Signed,
        (MaxU | MinU, TypeKind::Integer { signedness, .. }) => signedness == Signedness::Unsigned,
        (_, TypeKind::Integer { .. }) => !kind.is_for_floats(),
        _ => false,
    }
}

pub(super) fn reductions(ir: &Ir, op: Parallel) -> Result {
    let kinds = op.kinds(ir).filter(|kinds| kinds.len() == op.result_count(ir));
    let kinds = kinds.ok_or_else(|| op.error(ir, "needs a kind of reduction for each result"))?;
    match kinds.into_iter().zip(op.result_types(ir)).find(|&(kind, ty)| !can_reduce(ir, kind, ty)) {
        Some((kind, ty)) => {
            Err(op.error(ir, format!("cannot reduce `{}` by `{}`", ty.display(ir), kind.keyword())))
        }
        None => Ok(()),
    }
}

pub(super) fn parallel(ir: &Ir, op: Parallel) -> Result {
    let (block, exit) = body::<Yield>(ir, *op, op.region(ir), "body")?;
    counts(ir, *op, &[0])?;
    op.dimensions(ir).ok_or_else(|| op.error(ir, "needs two bounds and a step for each dimension"))?;
    counters(ir, *op, block, op.steps(ir).len(), false)?;
    reductions(ir, op)?;
    hands_on(ir, *op, exit, 0, ("result", op.result_types(ir)))?;
    roles(ir, *op)
}

pub(super) fn yield_op(ir: &Ir, op: Yield) -> Result {
    match op.parent_op(ir) {
        Some(parent) if parent.is::<For>(ir) || parent.is::<If>(ir) || parent.is::<Parallel>(ir) => Ok(()),
        _ => Err(op.error(ir, "must be directly inside `affine.for`, `affine.if` or `affine.parallel`")),
    }
}

/// Checks that each map has a result for each dimension of the memref just before its operands.
fn places(ir: &Ir, op: Op, others: &[usize]) -> Result {
    counts(ir, op, others)?;
    for site in sites(ir, op) {
        let (ty, found) = (op.operand(ir, site.operands.start - 1).ty(ir), site.map.results().len());
        if ty.rank(ir) != Some(found) {
            let (found, ty) = (counted(found, "subscript"), ty.display(ir));
            return Err(op.error(ir, format!("has {found}, but needs one for each dimension of `{ty}`")));
        }
    }
    Ok(())
}

pub(super) fn access(ir: &Ir, op: Op) -> Result {
    places(ir, op, &[0]).and_then(|()| roles(ir, op))
}

pub(super) fn vector_access(ir: &Ir, op: Op, memref: Value, vector: Value) -> Result {
    if memref.ty(ir).element(ir) != vector.ty(ir).element(ir) {
        return Err(op.error(ir, "needs a memref and a vector of one element type"));
    }
    access(ir, op)
}

/// Where any index that is a dimension or a symbol may be either.
fn loose_roles(ir: &Ir, op: Op) -> Result {
    roles_unless(ir, op, |role, _| role == Role::Neither)
}

pub(super) fn prefetch(ir: &Ir, op: Prefetch) -> Result {
    memref::verify::locality(ir, *op, op.locality(ir))?;
    places(ir, *op, &[0]).and_then(|()| loose_roles(ir, *op))
}

pub(super) fn dma_start(ir: &Ir, op: DmaStart) -> Result {
    memref::verify::transfer(ir, *op, op.transfer(ir))?;
    counts(ir, *op, &[1, 3]).and_then(|()| loose_roles(ir, *op))
}

pub(super) fn dma_wait(ir: &Ir, op: DmaWait) -> Result {
    counts(ir, *op, &[1]).and_then(|()| loose_roles(ir, *op))
}
