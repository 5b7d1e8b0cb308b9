//! How the pieces of arguments and results go into registers.
//!
//! Each piece has a register of its own, as in LLVM. The exceptions are those of C: a short vector shares one vector
//! register, and so does a 16-bit float.

use cranelift_codegen::ir::{
    self as clif, AbiParam, ArgumentPurpose, Endianness, InstBuilder, MemFlagsData, types,
};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::FunctionBuilder;
use unbraid_dialects::llvm;
use unbraid_ir::{Attr, Context, DataLayout, Result, Type};

use super::{machine_type, signed, wrap};
use crate::scalars::{is_half, is_machine_width, lanes, leaves, width};

/// A scalar, and the register that holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub(crate) ty: Type,
    pub(crate) width: u32,
    pub(crate) machine: clif::Type,
}

/// One register.
#[derive(Clone, Copy, Debug)]
struct Carrier {
    piece: Piece,
    /// How many pieces it has as a vector register.
    lanes: Option<usize>,
    is_signed: bool,
}

impl Carrier {
    fn ty(self) -> clif::Type {
        match self.lanes {
            Some(lanes) if lanes as u32 * self.piece.width > 64 => types::F64X2,
            Some(_) => types::F64,
            None => self.piece.machine,
        }
    }

    fn vector(self) -> clif::Type {
        self.piece.machine.by(128 / self.piece.width).unwrap_or(types::F64X2)
    }
}

/// The registers of a function's arguments, or of its results.
#[derive(Clone, Debug, Default)]
pub(crate) struct Registers(Vec<Carrier>);

impl Registers {
    fn add(&mut self, cx: &Context, layout: &DataLayout, ty: Type, is_signed: bool) {
        for (leaf, _) in leaves(cx, layout, ty) {
            let (ty, count) = lanes(cx, leaf);
            let piece = Piece { ty, width: width(cx, ty), machine: machine_type(cx, ty) };
            let fits =
                is_machine_width(piece.width) && piece.width <= 64 && count * piece.width as usize <= 128;
            if fits && (count > 1 || is_half(ty)) {
                self.0.push(Carrier { piece, lanes: Some(count), is_signed });
            } else {
                self.0.extend(std::iter::repeat_n(Carrier { piece, lanes: None, is_signed }, count));
            }
        }
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = Piece> + use<'_> {
        self.0.iter().flat_map(|it| std::iter::repeat_n(it.piece, it.lanes.unwrap_or(1)))
    }

    /// The contents of each register.
    pub(super) fn pack(&self, b: &mut FunctionBuilder<'_>, pieces: &[clif::Value]) -> Vec<clif::Value> {
        let mut pieces = pieces.iter().copied();
        let fill = |carrier: &Carrier| {
            let first = pieces.next()?;
            let Some(lanes) = carrier.lanes else {
                return Some(if carrier.is_signed { signed(b, first, carrier.piece.width) } else { first });
            };
            let start = b.ins().splat(carrier.vector(), first);
            let vector = (1..lanes as u8)
                .zip(&mut pieces)
                .fold(start, |all, (at, it)| b.ins().insertlane(all, it, at));
            let vector = reshape(b, vector, types::F64X2);
            Some(if carrier.ty().is_vector() { vector } else { b.ins().extractlane(vector, 0) })
        };
        self.0.iter().map_while(fill).collect()
    }

    /// The pieces in `registers`.
    pub(super) fn unpack(&self, b: &mut FunctionBuilder<'_>, registers: &[clif::Value]) -> Vec<clif::Value> {
        let mut pieces = Vec::new();
        for (carrier, &register) in self.0.iter().zip(registers) {
            let Some(lanes) = carrier.lanes else {
                pieces.push(wrap(b, register, carrier.piece.width));
                continue;
            };
            let vector =
                if carrier.ty().is_vector() { register } else { b.ins().splat(types::F64X2, register) };
            let vector = reshape(b, vector, carrier.vector());
            pieces.extend((0..lanes as u8).map(|at| b.ins().extractlane(vector, at)));
        }
        pieces
    }
}

fn reshape(b: &mut FunctionBuilder<'_>, vector: clif::Value, ty: clif::Type) -> clif::Value {
    b.ins().bitcast(ty, MemFlagsData::new().with_endianness(Endianness::Little), vector)
}

/// How a function is called.
#[derive(Clone, Debug)]
pub(crate) struct Convention {
    pub(super) signature: clif::Signature,
    pub(crate) inputs: Registers,
    pub(crate) outputs: Registers,
}

impl Convention {
    /// That of a function of type `ty`, whose parameters have the attributes `passing`.
    pub(super) fn new(
        cx: &Context,
        layout: &DataLayout,
        isa: &dyn TargetIsa,
        ty: llvm::Func,
        passing: &[Attr],
    ) -> Result<Self> {
        let mut signature = clif::Signature::new(isa.default_call_conv());
        let (mut inputs, mut outputs) = (Registers::default(), Registers::default());
        for (index, &input) in ty.inputs(cx).iter().enumerate() {
            let attribute = |name| passing.get(index).and_then(|all| all.get(cx, name));
            let purpose = match attribute("llvm.byval").and_then(|it| layout.size(cx, it.as_type(cx)?)) {
                Some(size @ ..=0xf_ffff) if isa.name() == "x64" => {
                    ArgumentPurpose::StructArgument(size.next_multiple_of(8) as u32)
                }
                Some(_) => {
                    return Err("Cranelift passes `llvm.byval` only on x86-64, and only below 1 MiB".into());
                }
                None if index == 0 && attribute("llvm.sret").is_some() && ty.result(cx).is_none() => {
                    ArgumentPurpose::StructReturn
                }
                None => ArgumentPurpose::Normal,
            };
            inputs.add(cx, layout, input, attribute("llvm.signext").is_some());
            signature.params.extend(inputs.0[signature.params.len()..].iter().map(|carrier| {
                let parameter = AbiParam::special(carrier.ty(), purpose);
                match carrier.ty() {
                    types::I8 | types::I16 if carrier.is_signed => parameter.sext(),
                    types::I8 | types::I16 => parameter.uext(),
                    _ => parameter,
                }
            }));
        }
        ty.result(cx).into_iter().for_each(|output| outputs.add(cx, layout, output, false));
        signature.returns.extend(outputs.0.iter().map(|carrier| AbiParam::new(carrier.ty())));
        Ok(Self { signature, inputs, outputs })
    }
}
