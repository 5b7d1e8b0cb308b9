//! Which region runs, and how often, as far as constants tell.

use unbraid_ir::interfaces::RegionPoint;
use unbraid_ir::{Attr, Int, Ir, Op, Type, Value};

use super::{Condition, For, IndexSwitch, Range};

type Known<'a> = &'a dyn Fn(Value) -> Option<Attr>;

pub(super) fn arm(ir: &Ir, op: Op, source: Op, known: Known<'_>) -> Option<RegionPoint> {
    let holds = known(op.operand(ir, 0)).filter(|_| source == op)?.as_bool()?;
    Some(RegionPoint::Region(usize::from(!holds)))
}

pub(super) fn case(ir: &Ir, op: Op, source: Op, known: Known<'_>) -> Option<RegionPoint> {
    let switch = op.cast::<IndexSwitch>(ir).filter(|_| source == op)?;
    let flag = known(switch.arg(ir))?.as_i64(ir)?;
    Some(RegionPoint::Region(
        switch.cases(ir).iter().position(|&case| case == flag).map_or(0, |case| case + 1),
    ))
}

pub(super) fn after_condition(ir: &Ir, _: Op, source: Op, known: Known<'_>) -> Option<RegionPoint> {
    let holds = known(source.cast::<Condition>(ir)?.condition(ir))?.as_bool()?;
    Some(if holds { RegionPoint::Region(1) } else { RegionPoint::Outside })
}

pub(super) fn trips_of_for(ir: &Ir, op: Op) -> Option<u64> {
    let unsigned = op.cast::<For>(ir)?.unsigned_cmp(ir);
    let width = op.operand(ir, 0).ty(ir).integer_width(ir).unwrap_or(Type::INDEX_WIDTH);
    let read = |number: Int| if unsigned { number.wrap_unsigned(width) } else { number };
    let [lower, upper, step] =
        [0, 1, 2].map(|index| read(op.operand(ir, index).constant(ir)?.as_int(ir)?).to::<i128>());
    super::parallel::trips(lower?, upper?, step?)
}

/// Whether the `scf.for` is sure to end.
pub(super) fn ends(ir: &Ir, op: Op) -> bool {
    op.operand(ir, 2).constant(ir).and_then(|step| step.as_i64(ir)) == Some(1)
        || trips_of_for(ir, op).is_some()
}

pub(super) fn trips_of_grid(ir: &Ir, ranges: &[Range]) -> Option<u64> {
    ranges.iter().try_fold(1_u64, |total, range| total.checked_mul(range.trip_count(ir)?))
}
