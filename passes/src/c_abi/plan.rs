//! How each argument and the result are passed, and the signature that follows from that.

use std::ops::Range;

use unbraid_dialects::llvm;
use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES};
use unbraid_ir::{Attr, Context, DataLayout, Ir, Op, Representation, Result, Type};

use super::{Target, aarch64, x86_64};

pub(super) const BY_VALUE: &str = "llvm.byval";
const RESULT_SLOT: &str = "llvm.sret";
pub(super) const SIGN_EXTEND: &str = "llvm.signext";
pub(super) const ZERO_EXTEND: &str = "llvm.zeroext";
const ALIGNMENT: &str = "llvm.align";

/// A type, and its dictionary of attributes unless that is empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Parameter {
    pub(super) ty: Type,
    pub(super) attributes: Option<Attr>,
}

impl Parameter {
    fn plain(ty: Type) -> Self {
        Self { ty, attributes: None }
    }

    pub(super) fn get(self, cx: &Context, name: &str) -> Option<Attr> {
        self.attributes?.get(cx, name)
    }

    fn with(self, cx: &Context, name: &str, value: Attr) -> Self {
        let old = self.attributes.unwrap_or_else(|| Attr::dictionary(cx, []));
        Self { attributes: Some(old.with_entry(cx, name, Some(value))), ..self }
    }
}

/// What a function takes and gives, or a call passes and gets.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Signature {
    pub(super) inputs: Vec<Parameter>,
    pub(super) output: Option<Parameter>,
}

/// The indices of the operands that a call passes.
pub(super) fn arguments(ir: &Ir, call: Op) -> Range<usize> {
    let all = call.operand_range(ir, 0);
    all.start + usize::from(call.property(ir, "callee").is_none())..all.end
}

impl Signature {
    pub(super) fn of(ir: &Ir, op: Op) -> Self {
        let (inputs, output) = match op.cast::<llvm::Function>(ir).map(|function| function.signature(ir)) {
            Some(signature) => (signature.inputs(ir).to_vec(), signature.result(ir)),
            None => {
                (arguments(ir, op).map(|at| op.operand(ir, at).ty(ir)).collect(), op.result_types(ir).next())
            }
        };
        let parameter = |list, index: usize, ty| {
            let attributes = op.property(ir, list).and_then(|all| all.as_array(ir)?.get(index).copied());
            Parameter {
                ty,
                attributes: attributes.filter(|it| it.as_dictionary(ir).is_some_and(|it| !it.is_empty())),
            }
        };
        Self {
            inputs: inputs
                .into_iter()
                .enumerate()
                .map(|(at, ty)| parameter(ARGUMENT_ATTRIBUTES, at, ty))
                .collect(),
            output: output.map(|ty| parameter(RESULT_ATTRIBUTES, 0, ty)),
        }
    }

    /// This call, with those attributes of its callee that decide how a value is passed.
    pub(super) fn with_passing_of(mut self, cx: &Context, callee: &Self) -> Self {
        let pairs =
            self.inputs.iter_mut().zip(&callee.inputs).chain(self.output.iter_mut().zip(&callee.output));
        for (own, declared) in pairs {
            for name in [BY_VALUE, RESULT_SLOT, SIGN_EXTEND, ZERO_EXTEND, ALIGNMENT] {
                if let (None, Some(value)) = (own.get(cx, name), declared.get(cx, name)) {
                    *own = own.with(cx, name, value);
                }
            }
        }
        self
    }
}

/// How one value is passed.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Passing {
    /// As it is.
    Direct,
    /// As it is, and widened to fill a register.
    Extended,
    /// Its bytes as these types, which start eight bytes apart. An empty struct has none.
    Pieces(Vec<Type>),
    /// As one such piece, which has this alignment if it must go on the stack.
    Aligned(Type, u64),
    /// As a copy on the stack that LLVM makes, with this alignment.
    OnStack(u64),
    /// As the address of memory that the caller sets aside.
    Indirect,
}

/// The measures of a value, as far as an ABI asks for them.
pub(super) struct Shape {
    pub(super) size: u64,
    pub(super) alignment: u64,
    pub(super) is_aggregate: bool,
    /// The offset and the type of each scalar and vector. A value too large for any register has none.
    pub(super) leaves: Vec<(u64, Type)>,
}

impl Shape {
    const MAX_IN_REGISTERS: u64 = 64;

    fn of(cx: &Context, layout: &DataLayout, ty: Type) -> Result<Self> {
        let (Some(size), Some(alignment)) = (layout.size(cx, ty), layout.alignment(cx, ty)) else {
            return Err(format!("passes `{}`, which has no size", ty.display(cx)).into());
        };
        let (mut leaves, mut waiting) =
            (Vec::new(), Vec::from_iter((size <= Self::MAX_IN_REGISTERS).then_some((0, ty))));
        while let Some((start, part)) = waiting.pop() {
            match part.representation(cx) {
                _ if layout.size(cx, part) == Some(0) => {}
                Some(Representation::Struct { fields, .. }) => {
                    let offsets = layout.field_offsets(cx, part).unwrap_or_default();
                    waiting.extend(offsets.into_iter().map(|offset| start + offset).zip(fields).rev());
                }
                Some(Representation::Array { element, length }) => {
                    let stride = layout.size(cx, element).unwrap_or_default();
                    waiting.extend((0..length).rev().map(|index| (start + index * stride, element)));
                }
                _ => leaves.push((start, part)),
            }
        }
        Ok(Self { size, alignment, is_aggregate: is_aggregate(cx, ty), leaves })
    }
}

fn is_aggregate(cx: &Context, ty: Type) -> bool {
    ty.is::<llvm::Struct>(cx) || ty.is::<llvm::Array>(cx)
}

/// One target's rules. The result is asked about first, and then each argument in order.
pub(super) trait Convention {
    fn result(&mut self, ty: Type, shape: &Shape) -> Passing;
    fn argument(&mut self, parameter: Parameter, shape: &Shape) -> Passing;
}

pub(super) struct Plan {
    pub(super) inputs: Vec<Passing>,
    pub(super) output: Passing,
    pub(super) lowered: Signature,
}

impl Plan {
    pub(super) fn new(
        cx: &Context,
        layout: &DataLayout,
        target: Target,
        signature: &Signature,
    ) -> Result<Self> {
        let rules: &mut dyn Convention = match target {
            Target::X86_64SysV => &mut x86_64::Registers::new(cx, layout),
            Target::AArch64 => &mut aarch64::Rules { cx, layout },
        };
        // What has no size and is no aggregate, such as a token or a scalable vector, is LLVM's affair.
        let shape = |ty| {
            Shape::of(cx, layout, ty)
                .map(Some)
                .or_else(|error| if is_aggregate(cx, ty) { Err(error) } else { Ok(None) })
        };
        let mut plan = Self {
            inputs: Vec::new(),
            output: Passing::Direct,
            lowered: Signature { inputs: Vec::new(), output: None },
        };
        if let Some(output) = signature.output {
            plan.output = shape(output.ty)?.map_or(Passing::Direct, |shape| rules.result(output.ty, &shape));
            match (&plan.output, &lower(cx, output, &plan.output)[..]) {
                (Passing::Indirect, &[slot]) => {
                    let alignment = layout.alignment(cx, output.ty).unwrap_or(1);
                    let slot = slot.with(cx, ALIGNMENT, Attr::integer(cx, Type::I64, alignment));
                    plan.lowered.inputs.push(slot.with(cx, RESULT_SLOT, Attr::from_type(cx, output.ty)));
                }
                (_, &[low, high]) => {
                    plan.lowered.output =
                        Some(Parameter::plain(*llvm::Struct::literal(cx, &[low.ty, high.ty])));
                }
                (_, pieces) => plan.lowered.output = pieces.first().copied(),
            }
        }
        for &input in &signature.inputs {
            let passing = shape(input.ty)?.map_or(Passing::Direct, |shape| rules.argument(input, &shape));
            plan.lowered.inputs.extend(lower(cx, input, &passing));
            plan.inputs.push(passing);
        }
        Ok(plan)
    }

    /// The number of lowered arguments that stand for the first `count`, with the result's slot.
    pub(super) fn lowered_count(&self, count: usize) -> usize {
        let width = |passing: &Passing| if let Passing::Pieces(pieces) = passing { pieces.len() } else { 1 };
        usize::from(self.output == Passing::Indirect)
            + self.inputs.iter().take(count).map(width).sum::<usize>()
    }
}

/// The parameters that stand for `original`. What its attributes say of a whole value is not true of a piece.
fn lower(cx: &Context, original: Parameter, passing: &Passing) -> Vec<Parameter> {
    let (pointer, number) = (Parameter::plain(*llvm::Ptr::new(cx, 0)), |it| Attr::integer(cx, Type::I64, it));
    vec![match *passing {
        Passing::Extended
            if [SIGN_EXTEND, ZERO_EXTEND].iter().all(|name| original.get(cx, name).is_none()) =>
        {
            original.with(cx, if original.ty == Type::I1 { ZERO_EXTEND } else { SIGN_EXTEND }, Attr::UNIT)
        }
        Passing::Direct | Passing::Extended => original,
        Passing::Pieces(ref pieces) => return pieces.iter().copied().map(Parameter::plain).collect(),
        Passing::Aligned(ty, alignment) => {
            Parameter::plain(ty).with(cx, "llvm.alignstack", number(alignment))
        }
        Passing::OnStack(alignment) => pointer.with(cx, BY_VALUE, Attr::from_type(cx, original.ty)).with(
            cx,
            ALIGNMENT,
            number(alignment),
        ),
        Passing::Indirect => pointer,
    }]
}
