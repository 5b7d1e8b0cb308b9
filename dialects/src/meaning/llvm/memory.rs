//! The ops that allocate, address, read and write memory.

use unbraid_ir::interfaces::{Execute, Inputs, Machine, Step, Storage, Stuck};
use unbraid_ir::{Datum, Type};

use super::{constant, path, property, result_type};
use crate::llvm::{Array, AtomicRmw, GepIndex, GetElementPtr, NoWrap};
use crate::meaning::buffers::combine;
use crate::meaning::{Outcome, nothing, one, word};

pub(super) const ROWS: &[(&str, Execute)] = &[
    ("alloca", Execute::new(allocate)),
    ("load", Execute::new(|machine, x| one(machine.load(address(x, 0)?, result_type(x))?))),
    (
        "store",
        Execute::new(|machine, x| machine.store(address(x, 1)?, operand_type(x, 0), x.get(0)).and(nothing())),
    ),
    ("getelementptr", Execute::new(|machine, x| one(element_pointers(machine, x)?))),
    ("intr.memcpy", Execute::new(copy_apart)),
    ("intr.memmove", Execute::new(copy)),
    ("intr.memset", Execute::new(fill)),
    ("atomicrmw", Execute::new(update)),
    ("cmpxchg", Execute::new(exchange)),
    ("mlir.global", Execute::new(global)),
    (
        "mlir.addressof",
        Execute::new(|machine, x| one(machine.address_of(property(x, "global_name")?)? as i64)),
    ),
];

fn address(x: &Inputs<'_>, index: usize) -> Outcome<u64> {
    x.unsigned(index)?.to().ok_or(Stuck::Unknown)
}

fn operand_type(x: &Inputs<'_>, index: usize) -> Type {
    x.op().operand(x.ir(), index).ty(x.ir())
}

fn named_type(x: &Inputs<'_>, name: &str) -> Outcome<Type> {
    property(x, name)?.as_type(x.ir()).ok_or(Stuck::Unknown)
}

fn size(machine: &dyn Machine, x: &Inputs<'_>, ty: Type) -> Outcome<u64> {
    machine.layout().size(x.ir(), ty).ok_or(Stuck::Unknown)
}

fn or_poison(outcome: Outcome) -> Outcome {
    if outcome == Err(Stuck::Poison) { Ok(Datum::Poison) } else { outcome }
}

fn allocate(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let bytes = size(machine, x, named_type(x, "elem_type")?)?.saturating_mul(address(x, 0)?);
    one(machine.allocate(Storage::Stack, bytes)? as i64)
}

/// One address, or a vector of them.
fn element_pointers(machine: &dyn Machine, x: &Inputs<'_>) -> Outcome {
    let Some(count) =
        x.all().iter().find_map(|it| if let Datum::Parts(all) = it { Some(all.len()) } else { None })
    else {
        return or_poison(element_pointer(machine, x));
    };
    let lane = |lane: usize| {
        let data: Vec<Datum> = x.all().iter().map(|it| it.part(lane).clone()).collect();
        or_poison(element_pointer(machine, &Inputs::new(x.ir(), x.op(), &data)))
    };
    (0..count).map(lane).collect::<Outcome<Vec<_>>>().map(Datum::parts)
}

fn element_pointer(machine: &dyn Machine, x: &Inputs<'_>) -> Outcome {
    let (ir, base) = (x.ir(), address(x, 0)?);
    let (mut dynamic, mut ty, mut offset) = (x.all()[1..].iter(), named_type(x, "elem_type")?, 0_i128);
    for (level, &index) in path(x, "rawConstantIndices")?.iter().enumerate() {
        let is_dynamic = index == i64::from(GepIndex::DYNAMIC);
        let index = if is_dynamic { word(dynamic.next().ok_or(Stuck::Unknown)?)? } else { index };
        let fields = machine.layout().field_offsets(ir, ty).filter(|_| level != 0);
        if level != 0 {
            let at = if fields.is_some() { index as usize } else { 0 };
            // An array of no elements stands for one of any length.
            let element = ty.cast::<Array>(ir).map(|array| array.element(ir)).or(ty.element(ir));
            ty = element.or_else(|| crate::llvm::field_type(ir, ty, &[at as i64])).ok_or(Stuck::Unknown)?;
        }
        offset += match fields {
            Some(offsets) => offsets[index as usize].into(),
            None => i128::from(index) * i128::from(size(machine, x, ty)?),
        };
    }
    let (end, promised) =
        (base.wrapping_add(offset as u64), x.op().cast::<GetElementPtr>(ir).map(|it| it.no_wrap(ir)));
    let promises = |flag| promised.is_some_and(|flags| flags.contains(flag));
    x.promise(!promises(NoWrap::INBOUNDS) || offset == 0 || machine.are_in_bounds(base, end))?;
    x.promise(!promises(NoWrap::NUW) || offset >= 0)?;
    Ok((end as i64).into())
}

fn copy(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    machine.copy(address(x, 0)?, address(x, 1)?, address(x, 2)?).and(nothing())
}

fn copy_apart(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    match address(x, 0)?.abs_diff(address(x, 1)?) {
        distance if (1..address(x, 2)?).contains(&distance) => Err(Stuck::Undefined("its ranges overlap")),
        _ => copy(machine, x),
    }
}

fn fill(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let start = address(x, 0)?;
    (0..address(x, 2)?)
        .try_for_each(|at| machine.store(start.wrapping_add(at), Type::I8, x.get(1)))
        .and(nothing())
}

/// Only the operations that `memref.atomic_rmw` has too.
fn update(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    use crate::llvm::AtomicBinOp as Bin;
    use crate::memref::AtomicRMWKind as Kind;
    let kind = match x.op().cast::<AtomicRmw>(x.ir()).ok_or(Stuck::Unknown)?.operation(x.ir()) {
        Bin::Xchg => Kind::Assign,
        Bin::Add => Kind::AddI,
        Bin::And => Kind::AndI,
        Bin::Or => Kind::OrI,
        Bin::Xor => Kind::XOrI,
        Bin::Max => Kind::MaxS,
        Bin::Min => Kind::MinS,
        Bin::UMax => Kind::MaxU,
        Bin::UMin => Kind::MinU,
        Bin::FAdd => Kind::AddF,
        Bin::FMax => Kind::MaxNumF,
        Bin::FMin => Kind::MinNumF,
        Bin::FMaximum => Kind::MaximumF,
        Bin::FMinimum => Kind::MinimumF,
        _ => return Err(Stuck::Unknown),
    };
    let (at, ty) = (address(x, 0)?, operand_type(x, 1));
    let old = machine.load(at, ty)?;
    machine.store(at, ty, &combine(x.ir(), kind, ty, &old, x.get(1))?).and(one(old))
}

fn exchange(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (at, ty) = (address(x, 0)?, operand_type(x, 1));
    let old = machine.load(at, ty)?;
    let is_expected = *old.as_int().ok_or(Stuck::Poison)? == x.signed(1)?;
    if is_expected {
        machine.store(at, ty, x.get(2))?;
    }
    one(Datum::parts([old, (-i64::from(is_expected)).into()]))
}

fn global(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (ty, initializer) = (named_type(x, "global_type")?, x.op().region(x.ir(), 0));
    let initial = match (machine.resumed(), property(x, "value")) {
        (Some((_, mut returned)), _) => returned.pop(),
        (None, Ok(value)) => Some(constant(x, ty, value)?),
        (None, Err(_)) => return Ok(Step::Enter(initializer, Vec::new())),
    };
    let address = machine.allocate(Storage::Global(x.op()), size(machine, x, ty)?)?;
    initial.map_or(Ok(()), |initial| machine.store(address, ty, &initial)).and(nothing())
}
