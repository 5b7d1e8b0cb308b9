//! Folds and patterns: maps take in what defines their operands, and what they then decide is done at once.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use unbraid_ir::mixed::{self, Mixed, MixedList};
use unbraid_ir::{AffineExpr, Attr, DialectRegistry, Edit, Folded, Ir, Op, Result, Type, TypedOp, Values};
use unbraid_patterns::Rewriter;

use super::applied::set_maps;
use super::{
    Applied, Apply, DelinearizeIndex, DmaStart, DmaWait, For, If, LinearizeIndex, Load, Max, Min, Parallel,
    Prefetch, Role, Store, VectorLoad, VectorStore, maps, role,
};
use crate::canonicalize::attach_patterns;
use crate::scf::canonicalize::{prune_results, replace_with_block};
use crate::scf::carried::prune_counted;

pub(super) fn register(registry: &mut DialectRegistry) {
    attach_patterns! { registry;
        Apply { "affine-apply-compose" compose; }
        Min { "affine-min-compose" compose; "affine-min-results" shorten::<Min>; }
        Max { "affine-max-compose" compose; "affine-max-results" shorten::<Max>; }
        DelinearizeIndex { "affine-delinearize-static" refine_basis; }
        LinearizeIndex { "affine-linearize-static" refine_basis; }
        For {
            "affine-for-compose" compose;
            "affine-for-bounds" shorten_bounds;
            "affine-for-never" erase_idle_loop;
            "affine-for-carried" prune_carried;
        }
        If {
            "affine-if-compose" compose;
            "affine-if-known" inline_known;
            "affine-if-results" prune_results;
            "affine-if-empty-else" drop_empty_else;
        }
        Parallel { "affine-parallel-compose" compose; }
        Load { "affine-load-compose" compose; }
        Store { "affine-store-compose" compose; }
        VectorLoad { "affine-vector-load-compose" compose; }
        VectorStore { "affine-vector-store-compose" compose; }
        Prefetch { "affine-prefetch-compose" compose; }
        DmaStart { "affine-dma-start-compose" compose; }
        DmaWait { "affine-dma-wait-compose" compose; }
    }
}

/// Gives `op` what `change` makes of each of its maps, which it gets with their numbers.
fn change_maps(rw: &mut Rewriter<'_>, op: Op, change: impl Fn(&Ir, usize, &Applied) -> Applied) -> Result {
    let old = maps(rw, op);
    let new: SmallVec<[_; 2]> = old.iter().enumerate().map(|(number, map)| change(rw, number, map)).collect();
    if new == old { Err("its maps are as simple as they get".into()) } else { set_maps(rw, op, &new) }
}

fn compose(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    change_maps(rw, op.into(), |ir, _, map| map.simplified(ir))
}

pub(super) fn fold_application(ir: &mut Ir, op: Op) -> Option<Folded> {
    let applied = maps(ir, op).pop()?;
    let only = if let [result] = applied.map().results() { applied.leaf(result) } else { None };
    match only {
        Some(Mixed::Value(value)) => (value != op.result(ir)).then(|| value.into()),
        Some(Mixed::Constant(number)) => Some(Attr::integer(ir, Type::INDEX, number).into()),
        None => op.fold_constants(ir),
    }
}

/// `bound` without the results that repeat another, and the constants that another beats.
fn deciding(bound: &Applied, is_max: bool) -> Applied {
    let constants = bound.map().results().iter().filter_map(AffineExpr::as_constant);
    let (best, mut seen) = (if is_max { constants.max() } else { constants.min() }, FxHashSet::default());
    let counts = |result: &AffineExpr| result.as_constant().is_none_or(|it| Some(it) == best);
    bound.with_results(bound.map().results().iter().filter(|&it| counts(it) && seen.insert(it)).cloned())
}

/// Takes in the results of operands of the same kind, and drops those that decide nothing.
fn shorten<T: TypedOp>(rw: &mut Rewriter<'_>, op: T) -> Result {
    let op: Op = op.into();
    let old = maps(rw, op).pop().ok_or("it has no map")?;
    if old.map().results().len() == 1 && may_be_applied(rw, &old) {
        let new = Apply::build(rw, old.map(), old.operands())?;
        let attributes = op.attributes(rw);
        rw.set_attributes(new, attributes);
        return rw.replace_op(op, new);
    }
    let (mut own, mut parts) = (Vec::new(), Vec::new());
    for result in old.map().results() {
        old.behind::<T>(rw, result).map_or_else(|| own.push(result.clone()), |inner| parts.push(inner));
    }
    let merged =
        (!parts.is_empty()).then(|| Applied::concat([&old.with_results(own)].into_iter().chain(&parts)));
    let new = deciding(&merged.filter(Applied::is_small).unwrap_or(old), op.is::<Max>(rw));
    change_maps(rw, op, |_, _, _| new.clone())
}

/// Unlike [`Min`] and [`Max`], an [`Apply`] takes no counter as a symbol.
fn may_be_applied(ir: &Ir, applied: &Applied) -> bool {
    applied.split().1.iter().all(|&symbol| matches!(role(ir, symbol), Some(Role::Symbol | Role::Neither)))
}

fn shorten_bounds(rw: &mut Rewriter<'_>, op: For) -> Result {
    change_maps(rw, *op, |_, number, bound| deciding(bound, number == 0))
}

fn erase_idle_loop(rw: &mut Rewriter<'_>, op: For) -> Result {
    if op.trip_count(rw) == Some(0) { rw.replace_op(op, op.inits(rw)) } else { Err("it may run".into()) }
}

fn prune_carried(rw: &mut Rewriter<'_>, op: For) -> Result {
    let runs = op.result_count(rw) != 0 && op.trip_count(rw).is_some_and(|count| count > 0);
    prune_counted(rw, *op, op.body(rw), runs)
}

fn inline_known(rw: &mut Rewriter<'_>, op: If) -> Result {
    let holds = |(side, is_equality): (&AffineExpr, bool)| {
        side.as_constant().map(|it| it == 0 || it > 0 && !is_equality)
    };
    let outcomes: SmallVec<[Option<bool>; 4]> = op.condition(rw).constraints().map(holds).collect();
    let region = match () {
        () if outcomes.contains(&Some(false)) => op.else_region(rw),
        () if outcomes.contains(&None) => return Err("its condition is not known".into()),
        () => op.then_region(rw),
    };
    match region.entry(rw) {
        Some(block) => replace_with_block(rw, *op, block, &[]),
        None => rw.replace_op(op, Values::new()),
    }
}

fn drop_empty_else(rw: &mut Rewriter<'_>, op: If) -> Result {
    let is_empty =
        |block: &unbraid_ir::Block| op.result_count(rw) == 0 && block.first_op(rw) == block.last_op(rw);
    let block = op.else_region(rw).entry(rw).filter(is_empty).ok_or("it has no `else` that does nothing")?;
    rw.erase_blocks(&[block]);
    Ok(())
}

/// Moves the constants of a basis into the op.
fn refine_basis(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    let op = op.into();
    let statics = op.property(rw, "static_basis").and_then(|it| it.as_dense_array(rw)).unwrap_or_default();
    let old = mixed::join(statics, op.operand_range(rw, 1).map(|index| op.operand(rw, index)));
    let fold = |entry: &Mixed| entry.known(rw).filter(|&number| number > 0).map_or(*entry, Mixed::Constant);
    let new: MixedList = old.iter().map(fold).collect();
    if new == old {
        return Err("no entry is a positive constant".into());
    }
    let (statics, values) = mixed::split(&new);
    let statics = Attr::dense_array(rw, Type::I64, &statics);
    rw.set_operand_group(op, 1, 0, &values);
    rw.set_property(op, "static_basis", statics)
}

pub(super) fn fold_delinearize(ir: &mut Ir, op: DelinearizeIndex) -> Option<Folded> {
    let index = op.index(ir);
    if op.result_count(ir) == 1 {
        return (index != op.result_at(ir, 0)).then(|| index.into());
    }
    let undone = |it: &LinearizeIndex| it.disjoint(ir) && it.radices(ir) == op.radices(ir);
    match index.defined_by::<LinearizeIndex>(ir).filter(undone).map(|it| it.digits(ir)) {
        Some(digits)
            if digits.len() == op.result_count(ir)
                && digits.iter().all(|it| it.defining_op(ir) != Some(*op)) =>
        {
            Some(Folded::Results(digits.into_iter().map(Folded::Value).collect()))
        }
        _ => op.fold_constants(ir),
    }
}

pub(super) fn fold_linearize(ir: &mut Ir, op: LinearizeIndex) -> Option<Folded> {
    let digits = op.digits(ir);
    let undone =
        |it: &DelinearizeIndex| it.results(ir).eq(digits.iter().copied()) && it.radices(ir) == op.radices(ir);
    let whole = match digits[..] {
        [only] => Some(only),
        _ => digits.first().and_then(|first| first.defined_by(ir)).filter(undone).map(|it| it.index(ir)),
    };
    whole.filter(|&whole| whole != op.result(ir)).map(Folded::Value).or_else(|| op.fold_constants(ir))
}
