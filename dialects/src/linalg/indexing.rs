//! The loops and maps of the structured ops that are not in the table. Each function also checks the
//! properties that it reads.

use unbraid_ir::{AffineMap, Attr, Context, Ir, Op, Result, TypedOp};

use super::structured::{inits, sizes};
use super::{Broadcast, Contract, Elementwise, Generic, Indexing, IteratorType, Reduce, Transpose};
use crate::checks::counted;

pub(super) fn maps_attr(cx: &Context, maps: &[AffineMap]) -> Attr {
    Attr::array(cx, &maps.iter().map(|map| Attr::affine_map(cx, map)).collect::<Vec<_>>())
}

pub(super) fn maps_of(cx: &Context, attr: Attr) -> Result<Vec<AffineMap>> {
    let maps =
        attr.as_array(cx).and_then(|maps| maps.iter().map(|map| map.as_affine_map(cx).cloned()).collect());
    maps.ok_or_else(|| "needs `indexing_maps` to be a list of affine maps".into())
}

/// Checks that `op` has `inputs` inputs and one output.
pub(super) fn check_counts(ir: &Ir, op: Op, inputs: usize) -> Result {
    if inits(ir, op) == (inputs..inputs + 1) {
        return Ok(());
    }
    Err(format!("needs {} and 1 output", counted(inputs, "input")).into())
}

fn last_rank(ir: &Ir, op: Op) -> usize {
    op.operands(ir).next_back().map_or(0, |last| sizes(ir, last).len())
}

/// For each dimension below `rank`, whether `list` names it. It must name none twice.
pub(super) fn listed(name: &str, list: &[i64], rank: usize) -> Result<Vec<bool>> {
    let mut is_listed = vec![false; rank];
    for &dimension in list {
        match usize::try_from(dimension).ok().and_then(|dimension| is_listed.get_mut(dimension)) {
            Some(seen) if !*seen => *seen = true,
            _ => return Err(format!("needs `{name}` to list different dimensions below {rank}").into()),
        }
    }
    Ok(is_listed)
}

/// The map that keeps the loops that `list` does not name.
fn without(list: &[i64], rank: usize) -> Result<AffineMap> {
    let is_listed = listed("dimensions", list, rank)?;
    Ok(AffineMap::from_dimensions(rank, (0..rank).filter(|&dimension| !is_listed[dimension])))
}

pub(super) fn generic(ir: &Ir, op: Op) -> Result<Indexing> {
    let op = Generic::from_op_unchecked(op);
    let iterators = op.iterator_types(ir).iter().map(|it| it.cast::<IteratorType>(ir)).collect::<Option<_>>();
    let iterators = iterators.ok_or("needs each iterator type to be `parallel` or `reduction`")?;
    Ok(Indexing { maps: maps_of(ir, op.indexing_maps_attr(ir))?, iterators })
}

pub(super) fn map(ir: &Ir, op: Op) -> Result<Indexing> {
    let rank = last_rank(ir, op);
    Ok(Indexing::parallel(rank, vec![AffineMap::identity(rank); op.operand_count(ir)]))
}

pub(super) fn reduce(ir: &Ir, op: Op) -> Result<Indexing> {
    let (count, dimensions) = (op.operand_count(ir), Reduce::from_op_unchecked(op).dimensions(ir));
    if count == 0 || count % 2 != 0 {
        return Err("needs one or more inputs, and an init for each".into());
    }
    if !dimensions.is_sorted() {
        return Err("needs its `dimensions` in increasing order".into());
    }
    let rank = sizes(ir, op.operand(ir, 0)).len();
    let mut maps = vec![AffineMap::identity(rank); count / 2];
    maps.resize(count, without(dimensions, rank)?);
    Ok(Indexing::reducing_into_last(maps))
}

pub(super) fn transpose(ir: &Ir, op: Op) -> Result<Indexing> {
    let (rank, permutation) = (last_rank(ir, op), Transpose::from_op_unchecked(op).permutation(ir));
    if listed("permutation", permutation, rank)?.contains(&false) {
        return Err(format!("needs a permutation of {}", counted(rank, "dimension")).into());
    }
    let mut inverse = vec![0; rank];
    permutation.iter().enumerate().for_each(|(counter, &dimension)| inverse[dimension as usize] = counter);
    Ok(Indexing::parallel(rank, vec![AffineMap::from_dimensions(rank, inverse), AffineMap::identity(rank)]))
}

pub(super) fn broadcast(ir: &Ir, op: Op) -> Result<Indexing> {
    let (rank, dimensions) = (last_rank(ir, op), Broadcast::from_op_unchecked(op).dimensions(ir));
    Ok(Indexing::parallel(rank, vec![without(dimensions, rank)?, AffineMap::identity(rank)]))
}

pub(super) fn contract(ir: &Ir, op: Op) -> Result<Indexing> {
    check_counts(ir, op, 2)?;
    let maps = maps_of(ir, Contract::from_op_unchecked(op).indexing_maps_attr(ir))?;
    if maps.len() != 3 || !maps.iter().all(AffineMap::is_projected_permutation) {
        return Err("needs 3 indexing maps, each of which picks different loops".into());
    }
    let [left, right, output] = [0, 1, 2].map(|index| maps[index].unused_dimensions());
    let mut reductions =
        output.iter().zip(left.iter().zip(&right)).filter(|(is_reduction, _)| **is_reduction);
    if !output.contains(&true) || reductions.any(|(_, (&left, &right))| left || right) {
        return Err(
            "needs one or more loops that the output leaves out, each of which indexes both inputs".into()
        );
    }
    Ok(Indexing::reducing_into_last(maps))
}

pub(super) fn elementwise(ir: &Ir, op: Op) -> Result<Indexing> {
    let typed = Elementwise::from_op_unchecked(op);
    check_counts(ir, op, typed.kind(ir).arity())?;
    Ok(Indexing::parallel(last_rank(ir, op), maps_of(ir, typed.indexing_maps_attr(ir))?))
}
