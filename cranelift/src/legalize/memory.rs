//! Addresses, and accesses of anything but one whole register.

use unbraid_dialects::llvm::{self, AtomicBinOp, ICmpPredicate};
use unbraid_ir::{BlockPoint, Build, Edit, InsertPoint, Ir, Op, Result, Type, TypedOp};

use super::term::{Term, repack};
use super::{Site, Split};
use crate::native;
use crate::scalars::{WORD, address_steps, is_machine_width, lanes, leaves, width};

type Terms<'e> = Result<Vec<Term<'e>>>;

pub(super) const SPLITS: &[(&str, Split)] = &[
    ("getelementptr", address),
    ("load", load),
    ("store", store),
    ("atomicrmw", update),
    ("cmpxchg", |site| {
        let [address, expected, value] = [0, 1, 2].map(|index| site.operands[index][0]);
        let old = compare_swap(address, expected, value)?;
        Ok(vec![old, old.bits().is(ICmpPredicate::Eq, expected.bits())])
    }),
    ("intr.memcpy intr.memcpy.inline", |site| bulk(site, "memcpy", site.operands[1][0])),
    ("intr.memmove", |site| bulk(site, "memmove", site.operands[1][0])),
    ("intr.memset intr.memset.inline", |site| bulk(site, "memset", site.operands[1][0].unsigned(32))),
    ("intr.masked.load", |site| masked_load(site, consecutive)),
    ("intr.masked.expandload", |site| masked_load(site, compressed)),
    ("intr.masked.gather", |site| masked_load(site, |addresses, _, _| addresses.to_vec())),
    ("intr.masked.store", |site| masked_store(site, consecutive)),
    ("intr.masked.compressstore", |site| masked_store(site, compressed)),
    ("intr.masked.scatter", |site| masked_store(site, |addresses, _, _| addresses.to_vec())),
    (
        "intr.lifetime.start intr.lifetime.end intr.dbg.value intr.dbg.declare intr.dbg.label intr.assume \
         intr.prefetch intr.invariant.end intr.var.annotation intr.experimental.noalias.scope.decl",
        |_| Ok(Vec::new()),
    ),
];

/// Whether Cranelift has `op` as it stands, though the table has a row for its kind.
pub(super) fn is_one_access(ir: &Ir, op: Op) -> bool {
    use AtomicBinOp::{Add, And, Max, Min, Nand, Or, Sub, UMax, UMin, Xchg, Xor};
    let accessed = match op.cast::<llvm::AtomicRmw>(ir).map(|op| op.operation(ir)) {
        Some(Xchg | Add | Sub | And | Nand | Or | Xor | Max | Min | UMax | UMin) => {
            return op
                .result(ir)
                .ty(ir)
                .integer_width(ir)
                .is_some_and(|it| is_machine_width(it) && it <= WORD);
        }
        _ if op.is::<llvm::Load>(ir) => op.result(ir),
        _ if op.is::<llvm::Store>(ir) => op.operand(ir, 0),
        _ => return false,
    };
    is_machine_width(width(ir, accessed.ty(ir)))
}

fn address<'e>(site: &Site<'e>) -> Terms<'e> {
    let (offset, strides) =
        address_steps(&site.ir(), site.e.layout, llvm::GetElementPtr::from_op_unchecked(site.op))?;
    let lane = |index: usize| {
        let x = site.lane(index);
        let step = |address: Term<'e>, (index, &stride): (&Term<'e>, &i64)| {
            address + index.signed(WORD) * i128::from(stride)
        };
        (x[1..].iter().zip(&strides).fold(x[0].bits(), step) + i128::from(offset)).read_as(x[0].ty)
    };
    Ok((0..site.results.len()).map(lane).collect())
}

/// A scalar or a vector in memory. Its lanes are accessed one by one, or else its bytes if lanes share them.
struct Run<'e> {
    lane: Type,
    count: usize,
    unit: Type,
    addresses: Vec<Term<'e>>,
}

fn runs<'e>(site: &Site<'e>, ty: Type, base: Term<'e>) -> impl Iterator<Item = Run<'e>> + use<'e> {
    let cx = site.e.cx;
    leaves(cx, site.e.layout, ty).map(move |(leaf, start)| {
        let (lane, count) = lanes(cx, leaf);
        let unit = if is_machine_width(width(cx, lane)) { lane } else { Type::I8 };
        let bytes = (count as u64 * u64::from(width(cx, lane))).div_ceil(8);
        let offsets = (start..start + bytes).step_by(width(cx, unit) as usize / 8);
        Run { lane, count, unit, addresses: offsets.map(|offset| base.offset(i128::from(offset))).collect() }
    })
}

/// Makes the last op volatile if that of `site` is.
fn keep_volatile(site: &Site<'_>) -> Result {
    let b = &mut *site.e.builder.borrow_mut();
    match (site.op.property(b, "volatile_"), site.op.prev(b)) {
        (flag @ Some(_), Some(last)) => b.set_property(last, "volatile_", flag),
        _ => Ok(()),
    }
}

fn load<'e>(site: &Site<'e>) -> Terms<'e> {
    let (ty, mut pieces) = (site.op.result(&site.ir()).ty(&site.ir()), Vec::new());
    for run in runs(site, ty, site.operands[0][0]) {
        let load = |address: &Term<'e>| {
            let unit = address.load(run.unit);
            keep_volatile(site).map(|()| unit)
        };
        let units = run.addresses.iter().map(load).collect::<Result<Vec<_>>>()?;
        pieces.extend(if run.unit == run.lane { units } else { repack(&units, run.lane, run.count) });
    }
    Ok(pieces)
}

fn store<'e>(site: &Site<'e>) -> Terms<'e> {
    let (ty, mut pieces) = (site.op.operand(&site.ir(), 0).ty(&site.ir()), &site.operands[0][..]);
    for run in runs(site, ty, site.operands[1][0]) {
        let lanes = pieces.split_off(..run.count).ok_or("its value has too few pieces")?;
        let units =
            if run.unit == run.lane { lanes.to_vec() } else { repack(lanes, run.unit, run.addresses.len()) };
        for (address, unit) in run.addresses.into_iter().zip(units) {
            address.store(unit);
            keep_volatile(site)?;
        }
    }
    Ok(Vec::new())
}

fn bulk<'e>(site: &Site<'e>, function: &str, source: Term<'e>) -> Terms<'e> {
    let length = match site.operands.get(2) {
        Some(length) => length[0].unsigned(WORD),
        None => site.e.constant(Type::I64, site.number("len")?),
    };
    site.e.call(function, None, &[site.operands[0][0], source, length])
}

/// Gives the address of each lane from the pointer operand, the mask and the bytes in a lane.
type Addressing = for<'e> fn(&[Term<'e>], &[Term<'e>], i128) -> Vec<Term<'e>>;

fn consecutive<'e>(base: &[Term<'e>], mask: &[Term<'e>], size: i128) -> Vec<Term<'e>> {
    (0..mask.len() as i128).map(|lane| base[0].offset(lane * size)).collect()
}

fn compressed<'e>(base: &[Term<'e>], mask: &[Term<'e>], size: i128) -> Vec<Term<'e>> {
    let advance = |next: &mut Term<'e>, on: &Term<'e>| {
        Some(std::mem::replace(next, next.offset(on.unsigned(WORD) * size)))
    };
    mask.iter().scan(base[0], advance).collect()
}

/// The address for each lane. One that is masked off gets scratch memory, so that no branch is needed.
fn guarded<'e>(site: &Site<'e>, pointer: usize, lane: Type, addressing: Addressing) -> Vec<Term<'e>> {
    let (mask, size) = (&site.operands[pointer + 1], site.e.layout.size(site.e.cx, lane).unwrap_or(1));
    let addresses = addressing(&site.operands[pointer], mask, size.into());
    let scratch = site.e.scratch().bits().read_as(addresses[0].ty);
    mask.iter().zip(addresses).map(|(on, address)| on.pick(address, scratch)).collect()
}

fn masked_load<'e>(site: &Site<'e>, addressing: Addressing) -> Terms<'e> {
    let loaded = guarded(site, 0, site.results[0], addressing).into_iter().map(|it| it.load(site.results[0]));
    let merge = |(index, value): (usize, Term<'e>)| match site.operands.get(2) {
        Some(others) => site.operands[1][index].pick(value, others[index]),
        None => value,
    };
    Ok(loaded.enumerate().map(merge).collect())
}

fn masked_store<'e>(site: &Site<'e>, addressing: Addressing) -> Terms<'e> {
    let values = &site.operands[0];
    guarded(site, 1, values[0].ty, addressing)
        .into_iter()
        .zip(values)
        .for_each(|(it, &value)| it.store(value));
    Ok(Vec::new())
}

fn compare_swap<'e>(address: Term<'e>, expected: Term<'e>, value: Term<'e>) -> Result<Term<'e>> {
    if !is_machine_width(value.width()) || value.width() > WORD {
        return Err("only 8, 16, 32 or 64 bits can change atomically".into());
    }
    let operands = [address, expected.bits(), value.bits()];
    Ok(address.e.make(native::CompareSwap::op_name(), operands[2].ty, &operands, &[]).read_as(value.ty))
}

/// An atomic update that the machine lacks, as a loop that tries until nothing came between.
fn update<'e>(site: &Site<'e>) -> Terms<'e> {
    use ICmpPredicate::{Eq, Uge, Ugt, Ult};
    let (&[address], &[value]) = (&site.operands[0][..], &site.operands[1][..]) else {
        return Err("a vector cannot change atomically".into());
    };
    let operation = llvm::AtomicRmw::from_op_unchecked(site.op).operation(&site.ir());
    let guess = address.load(value.ty);
    let (retry, after) = {
        let b = &mut *site.e.builder.borrow_mut();
        let before = InsertPoint::Before(site.op).block(b);
        let after = b.split_block(InsertPoint::Before(site.op));
        let retry = b.create_block(BlockPoint::Before(after), &[value.ty]);
        b.at(InsertPoint::End(before), |b| llvm::Br::build(b, retry, &[guess.value]))?;
        b.set_insertion_point(InsertPoint::End(retry));
        (retry, after)
    };
    let old = retry.argument(&site.ir(), 0);
    let old = site.e.term(old);
    let new = match operation {
        AtomicBinOp::Xchg => value,
        AtomicBinOp::FAdd => old.with::<llvm::FAdd>(value),
        AtomicBinOp::FSub => old.with::<llvm::FSub>(value),
        AtomicBinOp::FMax => old.with::<llvm::MaxNum>(value),
        AtomicBinOp::FMin => old.with::<llvm::MinNum>(value),
        AtomicBinOp::FMaximum => old.with::<llvm::Maximum>(value),
        AtomicBinOp::FMinimum => old.with::<llvm::Minimum>(value),
        AtomicBinOp::UIncWrap => old.is(Uge, value).pick(0, old + 1),
        AtomicBinOp::UDecWrap => (old.is(Eq, 0) | old.is(Ugt, value)).pick(value, old - 1),
        AtomicBinOp::USubCond => old.is(Uge, value).pick(old - value, old),
        AtomicBinOp::USubSat => old.is(Ult, value).pick(0, old - value),
        // The others come here only at a width that `compare_swap` refuses.
        _ => old,
    };
    let seen = compare_swap(address, old, new)?;
    let is_done = seen.bits().is(Eq, old.bits());
    llvm::CondBr::build(&mut *site.e.builder.borrow_mut(), is_done.value, after, &[], retry, &[seen.value])?;
    Ok(vec![old])
}
