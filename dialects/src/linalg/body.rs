//! The bodies that the text of an op leaves out.
//!
//! A body is first planned as data. The plan is built when the op is read or made, and compared with the op's
//! region when it is printed, so that a region that differs is never hidden.

use smallvec::SmallVec;
use unbraid_ir::{
    Attr, Block, Build, Context, Ir, Op, OpName, OpState, Result, Type, TypeKind, TypedOp, Value,
};

use super::structured::element;
use super::{Elementwise, ElementwiseKind as Is, Index, TypeFn, Yield};
use crate::checks::counted;
use crate::{arith, complex, math};

/// What a body computes. The inputs are converted to the type of the output, but for `Of`.
#[derive(Clone, Copy)]
pub(super) enum Body {
    /// The input.
    Convert,
    /// A function of the inputs.
    Of(Is),
    /// `out + a * b`.
    Product,
    /// `out + (a - a0) * (b - b0)`, of the inputs `a, b, a0, b0`.
    Quantized,
    /// A function of the output and the first input.
    Pool(Is),
    /// A number from `min` to `max` that a linear congruential generator makes of a seed and the indices.
    Random,
}

impl Is {
    /// How many operands it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Select => 3,
            _ if self.value() >= Self::Add.value() => 2,
            _ => 1,
        }
    }
}

/// A value of a [`Plan`]: an argument, or else the result of a step.
#[derive(Clone, Copy)]
struct Slot(usize, Type);

struct Step {
    name: OpName,
    operands: SmallVec<[usize; 3]>,
    first_property: Option<Attr>,
    ty: Type,
}

/// The ops of a body, for certain element types.
pub(super) struct Plan<'a> {
    cx: &'a Context,
    pub(super) arguments: SmallVec<[Type; 5]>,
    steps: SmallVec<[Step; 4]>,
    yielded: usize,
}

impl<'a> Plan<'a> {
    /// The plan for operands of these types, where the last is the output.
    pub(super) fn new(
        cx: &'a Context,
        body: Body,
        cast: Option<Attr>,
        operands: impl Iterator<Item = Type>,
    ) -> Result<Self> {
        let arguments: SmallVec<[Type; 5]> = operands.map(|ty| element(cx, ty)).collect();
        let slots: SmallVec<[Slot; 5]> = arguments.iter().enumerate().map(|(at, &ty)| Slot(at, ty)).collect();
        let inputs = match body {
            Body::Convert => 1,
            Body::Of(function) => function.arity(),
            Body::Product | Body::Pool(_) => 2,
            Body::Random => 3,
            Body::Quantized => 4,
        };
        if slots.len() != inputs + 1 {
            return Err(format!("needs {} and 1 output", counted(inputs, "input")).into());
        }
        let is_unsigned = cast.and_then(|cast| cast.cast::<TypeFn>(cx)) == Some(TypeFn::CastUnsigned);
        let mut plan = Self { cx, arguments, steps: SmallVec::new(), yielded: 0 };
        plan.yielded = plan.compute(body, is_unsigned, &slots[..inputs], slots[inputs])?.0;
        Ok(plan)
    }

    /// The plan of `op`, whose kind stands for its body. A kind that names none copies its input.
    pub(super) fn of(cx: &'a Context, ir: &Ir, op: Op) -> Result<Self> {
        let function = op.cast::<Elementwise>(ir).map(|op| Body::Of(op.kind(ir)));
        let body = function.or(op.interface::<Body>(ir).copied()).unwrap_or(Body::Convert);
        Self::new(cx, body, op.property(ir, "cast"), op.operand_types(ir))
    }

    fn compute(&mut self, body: Body, is_unsigned: bool, inputs: &[Slot], out: Slot) -> Result<Slot> {
        let input = |plan: &mut Self, index: usize| plan.convert(inputs[index], out.1, is_unsigned);
        let factors = match body {
            Body::Convert => return input(self, 0),
            Body::Of(function) => return self.apply(function, inputs),
            Body::Random => return self.random(inputs, out.1),
            Body::Pool(function) => {
                let next =
                    self.convert(inputs[0], out.1, matches!(function, Is::MaxUnsigned | Is::MinUnsigned))?;
                return self.apply(function, &[out, next]);
            }
            Body::Product => [input(self, 0)?, input(self, 1)?],
            Body::Quantized => {
                let mut centred = |index| {
                    let terms = [input(self, index)?, input(self, index + 2)?];
                    self.apply(Is::Sub, &terms)
                };
                [centred(0)?, centred(1)?]
            }
        };
        let product = self.apply(Is::Mul, &factors)?;
        self.apply(Is::Add, &[out, product])
    }

    fn push(&mut self, name: OpName, operands: &[Slot], first_property: Option<Attr>, ty: Type) -> Slot {
        self.steps.push(Step {
            name,
            operands: operands.iter().map(|slot| slot.0).collect(),
            first_property,
            ty,
        });
        Slot(self.arguments.len() + self.steps.len() - 1, ty)
    }

    fn op<T: TypedOp>(&mut self, operands: &[Slot], ty: Type) -> Slot {
        self.push(T::op_name(), operands, None, ty)
    }

    fn float(&mut self, ty: Type, value: f64) -> Slot {
        self.push(arith::Constant::op_name(), &[], Some(Attr::float(self.cx, ty, value)), ty)
    }

    fn apply(&mut self, function: Is, operands: &[Slot]) -> Result<Slot> {
        let last = operands[operands.len() - 1];
        let Some(name) = scalar_op(self.cx, function, last.1) else {
            return Err(format!("cannot compute `{function}` of `{}`", last.1.display(self.cx)).into());
        };
        Ok(match function {
            Is::Square => self.push(name, &[last, last], None, last.1),
            Is::Reciprocal => {
                let one = self.float(last.1, 1.0);
                self.push(name, &[one, last], None, last.1)
            }
            _ => self.push(name, operands, None, last.1),
        })
    }

    fn convert(&mut self, value: Slot, to: Type, is_unsigned: bool) -> Result<Slot> {
        use TypeKind::{Complex, Float, Integer};
        let pick = |unsigned: fn() -> OpName, signed: fn() -> OpName| {
            if is_unsigned { unsigned() } else { signed() }
        };
        let name = match (value.1.kind(self.cx), to.kind(self.cx)) {
            _ if value.1 == to => return Ok(value),
            (Integer { width: from, .. }, Integer { width, .. }) if from < width => {
                pick(arith::ExtUI::op_name, arith::ExtSI::op_name)
            }
            (Integer { width: from, .. }, Integer { width, .. }) if from > width => arith::TruncI::op_name(),
            (TypeKind::Index, Integer { .. }) => arith::IndexCast::op_name(),
            (Float(_), Integer { .. }) => pick(arith::FPToUI::op_name, arith::FPToSI::op_name),
            (Integer { .. }, Float(_)) => pick(arith::UIToFP::op_name, arith::SIToFP::op_name),
            (Float(from), Float(kind)) if from.width() < kind.width() => arith::ExtF::op_name(),
            (Float(from), Float(kind)) if from.width() > kind.width() => arith::TruncF::op_name(),
            (Complex(from), Complex(part)) => {
                let (real, imaginary) =
                    (self.op::<complex::Re>(&[value], from), self.op::<complex::Im>(&[value], from));
                let parts =
                    [self.convert(real, part, is_unsigned)?, self.convert(imaginary, part, is_unsigned)?];
                return Ok(self.op::<complex::Create>(&parts, to));
            }
            (Integer { .. } | Float(_), Complex(part)) if part.as_float(self.cx).is_some() => {
                let parts = [self.convert(value, part, is_unsigned)?, self.float(part, 0.0)];
                return Ok(self.op::<complex::Create>(&parts, to));
            }
            _ => {
                return Err(format!(
                    "cannot convert `{}` to `{}`",
                    value.1.display(self.cx),
                    to.display(self.cx)
                )
                .into());
            }
        };
        Ok(self.push(name, &[value], None, to))
    }

    fn random(&mut self, inputs: &[Slot], ty: Type) -> Result<Slot> {
        let (cx, min, max, mut state) = (self.cx, inputs[0], inputs[1], inputs[2]);
        let constant = |number| Some(Attr::integer(cx, Type::I32, number));
        let [multiplier, increment] = [1_103_515_245, 12_345]
            .map(|it: i32| self.push(arith::Constant::op_name(), &[], constant(it), Type::I32));
        for dimension in [0_i64, 1] {
            let index =
                self.push(Index::op_name(), &[], Some(Attr::integer(cx, Type::I64, dimension)), Type::INDEX);
            let index = self.convert(index, Type::I32, false)?;
            state = self.apply(Is::Add, &[index, state])?;
            state = self.apply(Is::Mul, &[state, multiplier])?;
            state = self.apply(Is::Add, &[state, increment])?;
        }
        let (state, half) = (self.convert(state, Type::F64, false)?, self.float(Type::F64, i32::MAX.into()));
        let steps = self.apply(Is::Add, &[state, half])?;
        let (span, fraction) = (self.apply(Is::Sub, &[max, min])?, self.float(Type::F64, 2.328_306_4e-10));
        let step = self.apply(Is::Mul, &[span, fraction])?;
        let offset = self.apply(Is::Mul, &[steps, step])?;
        let number = self.apply(Is::Add, &[offset, min])?;
        self.convert(number, ty, false)
    }

    /// Builds the ops, and the `linalg.yield`.
    pub(super) fn build(&self, b: &mut impl Build, arguments: &[Value]) -> Result {
        let mut values = SmallVec::<[Value; 12]>::from_slice(arguments);
        for step in &self.steps {
            let operands: SmallVec<[Value; 3]> = step.operands.iter().map(|&slot| values[slot]).collect();
            let (results, properties) = ([step.ty], [step.first_property]);
            let properties = if step.first_property.is_some() { &properties[..] } else { &[] };
            let op = b
                .create(OpState::new(step.name).operands(&operands).results(&results).properties(properties));
            values.push(op.result(b));
        }
        Yield::build(b, &[values[self.yielded]]).map(drop)
    }

    /// Whether `block` computes what is planned, and does nothing else. Its constants may have been hoisted.
    pub(super) fn matches(&self, ir: &Ir, block: Block) -> bool {
        let count = self.arguments.len();
        let mut values: SmallVec<[Option<Value>; 12]> = block.arguments(ir).map(Some).collect();
        values.resize(count + self.steps.len(), None);
        let bind =
            |values: &mut [Option<Value>], slot: usize, value| *values[slot].get_or_insert(value) == value;
        let yielded = block.last_op(ir).and_then(|exit| exit.operands(ir).next());
        let is_plain = |op: Op| op.attributes(ir).is_none() && op.effects(ir).is_none();
        block.ops(ir).all(is_plain)
            && yielded.is_some_and(|value| bind(&mut values, self.yielded, value))
            && self.steps.iter().enumerate().rev().all(|(position, step)| {
                let op = values[count + position].and_then(|value| value.defining_op(ir));
                op.is_some_and(|op| {
                    op.name(ir) == step.name
                        && op.result_types(ir).eq([step.ty])
                        && op.properties(ir).flatten().eq(step.first_property)
                        && op
                            .operands(ir)
                            .zip(&step.operands)
                            .all(|(value, &slot)| bind(&mut values, slot, value))
                })
            })
    }
}

/// The op that computes `function` on a `ty`.
fn scalar_op(cx: &Context, function: Is, ty: Type) -> Option<OpName> {
    macro_rules! table {
        ($($function:pat => $op:ty,)*) => {
            match function { $($function => Some(<$op>::op_name()),)* _ => None }
        };
    }
    match ty.kind(cx) {
        _ if function == Is::Select => Some(arith::Select::op_name()),
        TypeKind::Float(_) => table! {
            Is::Exp => math::Exp, Is::Log => math::Log, Is::Abs => math::AbsF, Is::Ceil => math::Ceil,
            Is::Floor => math::Floor, Is::NegF => arith::NegF, Is::Round => math::Round, Is::Sqrt => math::Sqrt,
            Is::Rsqrt => math::Rsqrt, Is::Tanh => math::Tanh, Is::Erf => math::Erf, Is::PowF => math::PowF,
            Is::Add => arith::AddF, Is::Sub => arith::SubF, Is::Mul | Is::Square => arith::MulF,
            Is::Div | Is::Reciprocal => arith::DivF, Is::MaxSigned => arith::MaximumF, Is::MinSigned => arith::MinimumF,
        },
        TypeKind::Integer { width: 1, .. }
            if matches!(function, Is::Add | Is::Sub | Is::Mul | Is::Div | Is::DivUnsigned) =>
        {
            table! { Is::Add => arith::OrI, Is::Mul => arith::AndI, }
        }
        TypeKind::Integer { .. } => table! {
            Is::Add => arith::AddI, Is::Sub => arith::SubI, Is::Mul => arith::MulI, Is::Div => arith::DivSI,
            Is::DivUnsigned => arith::DivUI, Is::MaxSigned => arith::MaxSI, Is::MinSigned => arith::MinSI,
            Is::MaxUnsigned => arith::MaxUI, Is::MinUnsigned => arith::MinUI,
        },
        TypeKind::Complex(_) => table! {
            Is::Add => complex::Add, Is::Sub => complex::Sub, Is::Mul => complex::Mul, Is::Div => complex::Div,
        },
        _ => None,
    }
}
