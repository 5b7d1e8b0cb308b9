//! A test as a question and the answer that it wants. Tests that differ only in the answer are asked once.

use unbraid_ir::driving::OpView;
use unbraid_ir::{Attr, Ir, Value};

use super::{Constraint, Test};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Probe {
    Kind,
    IntegerValue,
    FloatValue,
    // The rest answer 0 or nothing.
    Constant,
    Integer,
    Float,
    OneUse,
    Type(Constraint),
    Same,
    SameConstant,
    SameType,
}

impl Probe {
    pub(super) fn of(test: Test) -> (Self, i64) {
        match test {
            Test::Op(kind, _) => (Self::Kind, kind.index() as i64),
            Test::IntegerIs(value) => (Self::IntegerValue, value),
            Test::FloatIs(value) => (Self::FloatValue, value.to_bits().cast_signed()),
            Test::Constant => (Self::Constant, 0),
            Test::Integer => (Self::Integer, 0),
            Test::Float => (Self::Float, 0),
            Test::OneUse => (Self::OneUse, 0),
            Test::Type(constraint) => (Self::Type(constraint), 0),
            Test::Same(_) => (Self::Same, 0),
            Test::SameConstant(_) => (Self::SameConstant, 0),
            Test::SameType(_) => (Self::SameType, 0),
        }
    }

    /// Whether a value for which this has an answer has one for `weaker` too.
    pub(super) fn implies(self, weaker: Self) -> bool {
        matches!(
            (self, weaker),
            (Self::IntegerValue, Self::Integer)
                | (Self::FloatValue, Self::Float)
                | (Self::IntegerValue | Self::FloatValue | Self::Integer | Self::Float, Self::Constant)
        )
    }

    /// The answer for `value`. Only a comparison looks at `other`.
    #[inline(always)]
    pub(super) fn ask(&self, ir: &Ir, value: Value, other: impl FnOnce() -> Option<Value>) -> Option<i64> {
        let holds = match self {
            Self::Kind => return definer(ir, value).map(|op| op.kind_index() as i64),
            Self::IntegerValue => return read(ir, value, |attr| attr.as_i64(ir)),
            Self::FloatValue => return read(ir, value, |attr| exact_bits(ir, attr)),
            Self::Constant => value.constant(ir).is_some(),
            Self::Integer => read(ir, value, |attr| attr.as_int(ir)).is_some(),
            Self::Float => read(ir, value, |attr| attr.as_f64(ir)).is_some(),
            Self::OneUse => value.has_one_use(ir),
            Self::Type(constraint) => constraint.accepts(ir, value.ty(ir)),
            Self::Same => value == other()?,
            Self::SameConstant => value.constant(ir)? == other()?.constant(ir)?,
            Self::SameType => value.ty(ir) == other()?.ty(ir),
        };
        holds.then_some(0)
    }
}

/// The op whose first result is `value`.
#[inline(always)]
pub(super) fn definer(ir: &Ir, value: Value) -> Option<OpView<'_>> {
    value.defining_op(ir).filter(|op| op.result(ir) == value).map(|op| OpView::of(ir, op))
}

/// What `scalar` makes of the constant `value`, or of the one element of a splat.
#[inline(always)]
pub(super) fn read<T>(ir: &Ir, value: Value, scalar: impl Fn(Attr) -> Option<T>) -> Option<T> {
    let constant = value.constant(ir)?;
    scalar(constant).or_else(|| scalar(constant.as_splat(ir)?))
}

/// The bits of a float as an `f64`, unless that would round it.
fn exact_bits(ir: &Ir, float: Attr) -> Option<i64> {
    let value = float.as_f64(ir)?;
    (Attr::float(ir, float.ty(ir)?, value) == float).then(|| value.to_bits().cast_signed())
}
