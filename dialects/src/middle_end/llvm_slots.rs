//! An `llvm.alloca` as a stack slot, which splits by field and by byte.

use std::ops::Range;

use unbraid_ir::{
    Build, Builder, Context, DialectRegistry, Int, Ir, Op, OpState, Result, Type, TypedOp, Use, Value,
};
use unbraid_transforms::memory::{Access, Bytes, Parts, Sizes, SlotAccess, StackSlot};

use crate::llvm::fold::{find_part, integer};
use crate::llvm::{
    Alloca, Array, AtomicOrdering, Bitcast, Constant, DbgDeclare, DbgValue, ExtractValue, GepIndex,
    GetElementPtr, InsertValue, IntToPtr, LShr, LifetimeEnd, LifetimeStart, Load, Memcpy, Memmove, Memset,
    Mul, NoWrap, Or, Ptr, PtrToInt, Shl, StackRestore, StackSave, Store, Struct, Trunc, Undef, ZExt,
};

/// No wider value is taken apart by shifting.
const MAX_BITS: u64 = 1024;
/// The operands of a copy and of a fill.
const TARGET: usize = 0;
const SOURCE: usize = 1;
const LENGTH: usize = 2;

pub(super) fn register(registry: &mut DialectRegistry) {
    let slot = StackSlot::new(contents, |b, ty| Ok(Undef::build(b, ty)?.result(b)));
    let slot = slot.with_parts(&Llvm).with_bytes(&Llvm);
    registry
        .attach::<Alloca>(slot.released_with(save_stack, |b, mark| StackRestore::build(b, mark).map(drop)));
    registry.attach::<Load>(SlotAccess::new(|ir, at, _| {
        let load = Load::from_op_unchecked(at.op);
        (!load.volatile(ir) && load.ordering(ir) == AtomicOrdering::NotAtomic)
            .then_some(Access::Load { offset: 0 })
    }));
    registry.attach::<Store>(SlotAccess::new(|ir, at, _| {
        let store = Store::from_op_unchecked(at.op);
        let is_plain = !store.volatile(ir) && store.ordering(ir) == AtomicOrdering::NotAtomic;
        (is_plain && at.index == 1).then_some(Access::Store { offset: 0, value: 0 })
    }));
    registry.attach::<GetElementPtr>(SlotAccess::new(offset));
    registry.attach::<Memcpy>(COPY).attach::<Memmove>(COPY);
    registry.attach::<Memset>(SlotAccess::new(|ir, at, _| {
        Some(Access::Fill { length: length(ir, at.op)?, byte: 1 })
    }));
    registry.attach::<LifetimeStart>(HINT).attach::<LifetimeEnd>(HINT);
    registry.attach::<DbgDeclare>(SlotAccess::new(|ir, at, _| {
        let is_whole = at.op.operand(ir, 0).defined_by::<Alloca>(ir).is_some();
        is_whole.then_some(Access::Describe(describe))
    }));
}

const HINT: SlotAccess = SlotAccess::new(|_, _, _| Some(Access::Hint));

const COPY: SlotAccess = SlotAccess::new(|ir, at, _| {
    let length = length(ir, at.op)?;
    Some(if at.index == TARGET {
        Access::CopyIn { length, source: SOURCE }
    } else {
        Access::CopyOut { length, target: TARGET }
    })
});

fn length(ir: &Ir, op: Op) -> Option<u64> {
    let is_plain = op.property_at(ir, Memcpy::IS_VOLATILE_SLOT)?.as_bool() == Some(false);
    integer(ir, op.operand(ir, LENGTH)).filter(|_| is_plain)?.to()
}

fn contents(ir: &Ir, op: Op) -> Option<(Type, u64)> {
    let slot = Some(Alloca::from_op_unchecked(op)).filter(|slot| !slot.inalloca(ir))?;
    Some((slot.elem_type(ir), integer(ir, slot.count(ir))?.to()?))
}

fn offset(ir: &Ir, at: Use, sizes: &mut Sizes) -> Option<Access> {
    let step =
        Some(GetElementPtr::from_op_unchecked(at.op)).filter(|step| step.result(ir).ty(ir).is::<Ptr>(ir))?;
    let (mut operands, mut ty, mut total) = (step.operands(ir).skip(1), step.elem_type(ir), 0_i64);
    for (level, &given) in step.constant_indices(ir).iter().enumerate() {
        let index =
            if given == GepIndex::DYNAMIC.into() { integer(ir, operands.next()?)?.to_i64()? } else { given };
        let offset;
        (offset, ty) = match (level, index) {
            (0, 0) => (0, ty),
            (0, _) => (sizes.size(ir, ty)?.checked_mul(index)?, ty),
            _ => sizes.part(ir, ty, index)?,
        };
        total = total.checked_add(offset)?;
    }
    Some(Access::Offset(total))
}

fn save_stack(b: &mut Builder<'_>) -> Result<Value> {
    let pointer = *Ptr::new(b, 0);
    Ok(StackSave::build(b, pointer)?.result(b))
}

fn describe(b: &mut Builder<'_>, declaration: Op, value: Value) -> Result {
    let properties: Vec<_> = declaration.properties(b).collect();
    b.create(OpState::new(DbgValue::op_name()).operands(&[value]).properties(&properties));
    Ok(())
}

fn number(b: &mut Builder<'_>, ty: Type, value: impl Into<Int>) -> Result<Value> {
    Ok(Constant::integer(b, ty, value)?.result(b))
}

fn resize(b: &mut Builder<'_>, value: Value, ty: Type) -> Result<Value> {
    Ok(match value.ty(b).integer_width(b).cmp(&ty.integer_width(b)) {
        std::cmp::Ordering::Less => ZExt::build(b, ty, value)?.result(b),
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Greater => Trunc::build(b, ty, value)?.result(b),
    })
}

/// The address at `offset` past the one at `place`.
fn advance(b: &mut Builder<'_>, place: Use, offset: u64) -> Result<Value> {
    let base = place.op.operand(b, place.index);
    let index = match i32::try_from(offset) {
        Ok(0) => return Ok(base),
        Ok(small @ ..0x1000_0000) => GepIndex::Constant(small),
        _ => GepIndex::Value(number(b, Type::I64, offset)?),
    };
    Ok(GetElementPtr::build(b, base, Type::I8, &[index], NoWrap::INBOUNDS)?.result(b))
}

/// What a copy promises of the address at `offset` past the one at `place`.
fn alignment(ir: &Ir, place: Use, offset: u64) -> u64 {
    let attributes =
        place.op.property_at(ir, Memcpy::ARG_ATTRS_SLOT).and_then(|all| all.as_array(ir)?.get(place.index));
    let promised =
        attributes.and_then(|attributes| attributes.get(ir, "llvm.align")?.as_int(ir)?.to::<u64>());
    1 << (promised.filter(|&it| it != 0).unwrap_or(1) | offset).trailing_zeros()
}

/// The number of bits in an integer, a float, or a vector of either.
fn bit_count(cx: &Context, ty: Type) -> Option<u64> {
    let element = ty.element_or_self(cx);
    let count = if element == ty { 1 } else { ty.element_count(cx).filter(|_| !ty.is_scalable(cx))? };
    u64::from(element.bit_width(cx)?).checked_mul(count)
}

#[derive(Debug)]
struct Llvm;

impl Parts for Llvm {
    fn allocate(&self, b: &mut Builder<'_>, slot: Op, offset: u64, ty: Type) -> Result<Value> {
        let slot = Alloca::from_op_unchecked(slot);
        let (pointer, count) = (slot.result(b).ty(b), slot.count(b));
        let one = if integer(b, count) == Some(Int::ONE) { count } else { number(b, Type::I64, 1)? };
        let is_bytes = ty.cast::<Array>(b).is_some_and(|array| array.element(b) == Type::I8);
        let alignment = slot.alignment(b).filter(|&whole| is_bytes && whole != 0);
        let alignment = alignment.map(|whole| 1 << (whole | offset).trailing_zeros());
        Ok(Alloca::build_with(b, pointer, one, ty, alignment, false)?.result(b))
    }

    fn load(&self, b: &mut Builder<'_>, address: Value, ty: Type) -> Result<Value> {
        Ok(Load::build(b, ty, address)?.result(b))
    }

    fn store(&self, b: &mut Builder<'_>, value: Value, address: Value) -> Result {
        Store::build(b, value, address).map(drop)
    }

    fn is_aggregate(&self, cx: &Context, ty: Type) -> bool {
        ty.is::<Struct>(cx) || ty.is::<Array>(cx)
    }

    fn extract(&self, b: &mut Builder<'_>, aggregate: Value, path: &[i64]) -> Result<Value> {
        match find_part(b, aggregate, path) {
            (part, []) => Ok(part),
            (container, rest) => Ok(ExtractValue::build(b, container, rest)?.result(b)),
        }
    }

    fn insert(&self, b: &mut Builder<'_>, aggregate: Value, path: &[i64], part: Value) -> Result<Value> {
        Ok(InsertValue::build(b, aggregate, part, path)?.result(b))
    }
}

impl Bytes for Llvm {
    fn has_bits(&self, cx: &Context, ty: Type) -> bool {
        match ty.cast::<Ptr>(cx) {
            Some(pointer) => pointer.address_space(cx) == 0,
            None => bit_count(cx, ty).is_some_and(|bits| (1..=MAX_BITS).contains(&bits)),
        }
    }

    fn cast(&self, b: &mut Builder<'_>, mut value: Value, ty: Type) -> Result<Value> {
        let as_integer =
            |cx: &Context, ty: Type| bit_count(cx, ty).map(|bits| Type::integer(cx, bits as u32));
        let (from, to) = (as_integer(b, value.ty(b)), as_integer(b, ty));
        match from {
            Some(from) if from != value.ty(b) => value = Bitcast::build(b, from, value)?.result(b),
            Some(_) => {}
            None => value = PtrToInt::build(b, to.ok_or("two pointers differ")?, value)?.result(b),
        }
        let Some(to) = to else { return Ok(IntToPtr::build(b, ty, value)?.result(b)) };
        let value = resize(b, value, to)?;
        Ok(if to == ty { value } else { Bitcast::build(b, ty, value)?.result(b) })
    }

    fn slice(&self, b: &mut Builder<'_>, mut value: Value, shift: u64, ty: Type) -> Result<Value> {
        if shift != 0 {
            let wide = value.ty(b);
            let amount = number(b, wide, shift)?;
            value = LShr::build(b, value, amount)?.result(b);
        }
        resize(b, value, ty)
    }

    fn concatenate(&self, b: &mut Builder<'_>, parts: &[(Value, u64)], ty: Type) -> Result<Value> {
        let mut whole = None;
        for &(part, shift) in parts {
            let mut placed = resize(b, part, ty)?;
            if shift != 0 {
                let amount = number(b, ty, shift)?;
                placed = Shl::build(b, placed, amount)?.result(b);
            }
            whole = Some(match whole {
                Some(rest) => Or::build(b, rest, placed)?.result(b),
                None => placed,
            });
        }
        whole.map_or_else(|| number(b, ty, 0), Ok)
    }

    fn repeat(&self, b: &mut Builder<'_>, byte: Value, ty: Type) -> Result<Value> {
        let count = ty.integer_width(b).unwrap_or(8) as usize / 8;
        if let Some(known) = integer(b, byte).and_then(|known| known.wrap_unsigned(8).to::<u8>()) {
            return number(b, ty, Int::from_le_bytes(&vec![known; count]));
        }
        let (wide, ones) = (resize(b, byte, ty)?, number(b, ty, Int::from_le_bytes(&vec![1; count]))?);
        Ok(Mul::build(b, wide, ones)?.result(b))
    }

    fn array(&self, cx: &Context, length: u64) -> Type {
        *Array::new(cx, length, Type::I8)
    }

    fn read(&self, b: &mut Builder<'_>, place: Use, offset: u64, ty: Type) -> Result<Value> {
        let (address, alignment) = (advance(b, place, offset)?, alignment(b, place, offset));
        let load = Load::build(b, ty, address)?;
        load.set_alignment(b, Some(alignment));
        Ok(load.result(b))
    }

    fn write(&self, b: &mut Builder<'_>, place: Use, offset: u64, value: Value) -> Result {
        let (address, alignment) = (advance(b, place, offset)?, alignment(b, place, offset));
        Store::build(b, value, address)?.set_alignment(b, Some(alignment));
        Ok(())
    }

    fn narrow(&self, b: &mut Builder<'_>, place: Use, range: Range<u64>, address: Value) -> Result {
        let length = number(b, Type::I64, range.end - range.start)?;
        if let Some(fill) = place.op.cast::<Memset>(b) {
            let byte = fill.value(b);
            return Memset::build(b, address, byte, length, false).map(drop);
        }
        let other = advance(b, Use { op: place.op, index: TARGET + SOURCE - place.index }, range.start)?;
        let (target, source) = if place.index == TARGET { (address, other) } else { (other, address) };
        Memcpy::build(b, target, source, length, false).map(drop)
    }
}
