//! The first contents of a global: bytes, and the addresses that the linker puts among them.

use std::collections::BTreeMap;

use cranelift_module::{DataDescription, FuncOrDataId};
use unbraid_dialects::llvm;
use unbraid_ir::{Attr, Int, Op, Representation, Result, Type, TypedOp, Value};

use super::Unit;
use crate::legalize::short_name;
use crate::refusal;
use crate::scalars::{WORD, address_steps, constant_bits, known, lanes, leaves, width};

/// The most bytes in all the globals of a module.
pub(crate) const MAX_DATA: u64 = 1 << 30;

struct Image<'a, 'u> {
    unit: &'a mut Unit<'u>,
    bytes: Vec<u8>,
    addresses: BTreeMap<u64, (FuncOrDataId, i64)>,
}

pub(super) fn describe(unit: &mut Unit<'_>, global: llvm::Global) -> Result<DataDescription> {
    let (ir, mut description) = (unit.ir, DataDescription::new());
    let ty = global.global_type(ir);
    let size = unit.layout.size(ir, ty).ok_or("its type has no size")?;
    unit.data_room = unit.data_room.checked_sub(size).ok_or("the globals take more than 1 GiB")?;
    let alignment = global
        .alignment(ir)
        .max(unit.layout.alignment(ir, ty))
        .filter(|it| it.is_power_of_two() && *it <= 4096);
    description.set_align(alignment.ok_or("its alignment must be a power of two, up to 4096")?);

    let mut image = Image { unit, bytes: vec![0; size as usize], addresses: BTreeMap::new() };
    if let Some(value) = global.value(ir) {
        image.constant(value, ty, 0)?;
    }
    if let Some(exit) = global.initializer(ir).entry(ir).and_then(|block| block.last_op(ir)) {
        exit.operands(ir).try_for_each(|value| image.value(value))?;
    }
    let Image { unit, bytes, addresses } = image;
    if addresses.is_empty() && bytes.iter().all(|&byte| byte == 0) {
        description.define_zeroinit(bytes.len().max(1));
    } else {
        description.define(bytes.into());
    }
    for (offset, (symbol, addend)) in addresses {
        unit.write_address(&mut description, offset as u32, symbol, addend)?;
    }
    Ok(description)
}

impl Image<'_, '_> {
    /// Writes what an initializer returns. A part is written after the whole that it is inserted into.
    fn value(&mut self, value: Value) -> Result {
        let (ir, layout, mut waiting) = (self.unit.ir, self.unit.layout, vec![(value, 0, false)]);
        while let Some((value, offset, is_overwriting)) = waiting.pop() {
            let (op, ty) = (value.defining_op(ir).ok_or("its initializer has arguments")?, value.ty(ir));
            if is_overwriting {
                self.clear(offset, layout.size(ir, ty).unwrap_or_default());
            }
            match short_name(ir, op) {
                "mlir.zero" | "mlir.undef" | "mlir.poison" => {}
                "mlir.constant" => {
                    self.constant(llvm::Constant::from_op_unchecked(op).value(ir), ty, offset)?
                }
                "insertvalue" | "insertelement" => {
                    let within = self
                        .position(op)
                        .ok_or_else(|| refusal(ir, op, "this position in the initializer of a global"))?;
                    waiting.extend([
                        (op.operand(ir, 1), offset + within, true),
                        (op.operand(ir, 0), offset, false),
                    ]);
                }
                _ => match self.address(value)? {
                    (Some(symbol), addend) => _ = self.addresses.insert(offset, (symbol, addend)),
                    (None, number) => self.write(offset * 8, WORD, &number.into()),
                },
            }
        }
        Ok(())
    }

    /// The offset of the part that `op` inserts.
    fn position(&self, op: Op) -> Option<u64> {
        let (ir, layout) = (self.unit.ir, self.unit.layout);
        let path = match op.cast::<llvm::InsertValue>(ir) {
            Some(op) => op.position(ir).to_vec(),
            None => vec![
                known(ir, op.operand(ir, 2))
                    .filter(|_| width(ir, op.operand(ir, 1).ty(ir)).is_multiple_of(8))?,
            ],
        };
        let descend = |(ty, offset): (Type, u64), index: i64| {
            let (whole, index) = (ty.representation(ir)?, usize::try_from(index).ok()?);
            let part = whole.part(index)?;
            Some((
                part,
                offset
                    + match whole {
                        Representation::Struct { .. } => layout.field_offsets(ir, ty)?[index],
                        Representation::Array { .. } => layout.size(ir, part)? * index as u64,
                        _ => layout.store_size(ir, part)? * index as u64,
                    },
            ))
        };
        path.into_iter().try_fold((op.result(ir).ty(ir), 0), descend).map(|(_, offset)| offset)
    }

    /// A word, as a symbol and a number of bytes after it.
    fn address(&mut self, mut value: Value) -> Result<(Option<FuncOrDataId>, i64)> {
        let (ir, mut addend) = (self.unit.ir, 0_i64);
        loop {
            let op = value.defining_op(ir).ok_or("its initializer has arguments")?;
            let refuse = || {
                refusal(ir, op, &format!("this `{}` in the initializer of a global", op.name(ir).as_str(ir)))
            };
            let is_word = matches!(
                value.ty(ir).representation(ir),
                Some(Representation::Pointer(_) | Representation::Bits(WORD))
            );
            let step = match short_name(ir, op) {
                _ if !is_word => None,
                "mlir.addressof" | "dso_local_equivalent" => {
                    return Ok((Some(self.unit.referenced(op)?), addend));
                }
                "mlir.zero" => return Ok((None, addend)),
                "mlir.constant" => {
                    return Ok((None, addend.wrapping_add(known(ir, value).ok_or_else(refuse)?)));
                }
                "ptrtoint" | "inttoptr" | "bitcast" | "addrspacecast" => Some(0),
                "add" => known(ir, op.operand(ir, 1)),
                "sub" => known(ir, op.operand(ir, 1)).map(i64::wrapping_neg),
                "getelementptr" => {
                    let (offset, strides) =
                        address_steps(ir, self.unit.layout, llvm::GetElementPtr::from_op_unchecked(op))?;
                    let add = |sum: i64, (index, stride)| {
                        Some(sum.wrapping_add(known(ir, index)?.wrapping_mul(stride)))
                    };
                    op.operands(ir).skip(1).zip(strides).try_fold(offset, add)
                }
                _ => None,
            };
            (addend, value) = (addend.wrapping_add(step.ok_or_else(refuse)?), op.operand(ir, 0));
        }
    }

    fn constant(&mut self, value: Attr, ty: Type, offset: u64) -> Result {
        let ir = self.unit.ir;
        let is_zero =
            |number: Attr| number.as_i64(ir) == Some(0) || number.as_f64(ir).map(f64::to_bits) == Some(0);
        if is_zero(value.as_splat(ir).unwrap_or(value)) {
            return Ok(());
        }
        let scalars = leaves(ir, self.unit.layout, ty).flat_map(|(leaf, start)| {
            let (lane, count) = lanes(ir, leaf);
            (0..count as u64).map(move |index| {
                ((offset + start) * 8 + index * u64::from(width(ir, lane)), width(ir, lane))
            })
        });
        for ((position, width), bits) in scalars.zip(constant_bits(ir, value)) {
            self.write(position, width, &bits?);
        }
        Ok(())
    }

    /// Sets `width` bits, which are zero, from the bit at `position` on.
    fn write(&mut self, position: u64, width: u32, bits: &Int) {
        let (shift, mut shifted) = ((position % 8) as u32, smallvec::SmallVec::<[u8; 24]>::new());
        shifted.resize((shift + width).div_ceil(8) as usize, 0);
        (bits.wrap_unsigned(width) << shift).write_le_bytes(&mut shifted);
        self.bytes[(position / 8) as usize..].iter_mut().zip(shifted).for_each(|(byte, bits)| *byte |= bits);
    }

    fn clear(&mut self, offset: u64, size: u64) {
        self.bytes[offset as usize..].iter_mut().take(size as usize).for_each(|byte| *byte = 0);
        self.addresses.extract_if(offset..offset + size, |_, _| true).for_each(drop);
    }
}
