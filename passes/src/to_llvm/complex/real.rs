//! Values with operators that build ops, so that a formula is written as it reads.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use smallvec::{SmallVec, smallvec};
use unbraid_dialects::llvm::{self, FCmpPredicate, Intrinsic};
use unbraid_ir::{Attr, AttrValue, Build, Builder, Cursor, Ir, OpName, OpState, Type, TypedOp, Value};

/// Builds the arithmetic for one op, with its fast-math flags.
pub(super) struct Math<'a> {
    builder: RefCell<Builder<'a>>,
    flags: Option<Attr>,
}

impl<'a> Math<'a> {
    pub(super) fn new(ir: &'a mut Ir, cursor: Cursor, flags: Option<Attr>) -> Self {
        Self { builder: RefCell::new(Builder::with_cursor(ir, cursor)), flags }
    }
}

/// Gives the result type and the first property of an op.
type Describe<'a> = &'a dyn Fn(&Ir) -> (Type, Option<Attr>);

/// A [`Math`] without the lifetime of its IR.
trait Emit {
    fn emit(&self, name: OpName, operands: &[Value], describe: Describe<'_>) -> Value;
}

impl Emit for Math<'_> {
    fn emit(&self, name: OpName, operands: &[Value], describe: Describe<'_>) -> Value {
        let b = &mut *self.builder.borrow_mut();
        let (ty, first) = describe(b);
        let mut properties: SmallVec<[_; 2]> = smallvec![None; name.property_count()];
        properties.iter_mut().take(1).for_each(|slot| *slot = first);
        if let Some(slot) = self.flags.and_then(|_| name.property_slot("fastmathFlags")) {
            properties[slot] = self.flags;
        }
        b.create(OpState::new(name).operands(operands).results(&[ty]).properties(&properties)).result(b)
    }
}

/// A float, or the truth of a comparison.
#[derive(Clone, Copy)]
pub(super) struct Real<'m> {
    math: &'m dyn Emit,
    value: Value,
}

/// The real part, and the imaginary one.
pub(super) type Complex<'m> = [Real<'m>; 2];

impl<'m> Real<'m> {
    pub(super) fn new(math: &'m Math<'_>, value: Value) -> Self {
        Self { math, value }
    }

    pub(super) fn value(self) -> Value {
        self.value
    }

    /// This as the result of a formula that gives no complex number.
    pub(super) fn alone(self) -> Complex<'m> {
        [self; 2]
    }

    /// An op whose result has the type of this value.
    fn apply(self, name: OpName, operands: &[Value]) -> Self {
        Self { value: self.math.emit(name, operands, &|ir| (self.value.ty(ir), None)), ..self }
    }

    /// `number`, with the type of this value.
    pub(super) fn constant(self, number: f64) -> Self {
        let describe = |ir: &Ir| (self.value.ty(ir), Some(Attr::float(ir, self.value.ty(ir), number)));
        Self { value: self.math.emit(llvm::Constant::op_name(), &[], &describe), ..self }
    }

    /// This signed integer, with the type of `like`.
    pub(super) fn to_float(self, like: Self) -> Self {
        like.apply(llvm::SIToFP::op_name(), &[self.value])
    }

    /// The intrinsic `name` of this value.
    pub(super) fn call(self, name: &str) -> Self {
        self.apply(intrinsic(name), &[self.value])
    }

    /// The intrinsic `name` of this value and `other`.
    pub(super) fn call_with(self, name: &str, other: Self) -> Self {
        self.apply(intrinsic(name), &[self.value, other.value])
    }

    pub(super) fn abs(self) -> Self {
        self.call("fabs")
    }

    pub(super) fn with_sign_of(self, other: Self) -> Self {
        self.call_with("copysign", other)
    }

    fn compare(self, predicate: FCmpPredicate, other: Self) -> Self {
        let describe = |ir: &Ir| (Type::I1, Some(FCmpPredicate::to_attr(ir, predicate)));
        Self { value: self.math.emit(llvm::FCmp::op_name(), &[self.value, other.value], &describe), ..self }
    }

    pub(super) fn equals(self, other: Self) -> Self {
        self.compare(FCmpPredicate::Oeq, other)
    }

    pub(super) fn differs(self, other: Self) -> Self {
        self.compare(FCmpPredicate::Une, other)
    }

    pub(super) fn is_below(self, other: Self) -> Self {
        self.compare(FCmpPredicate::Olt, other)
    }

    pub(super) fn is(self, number: f64) -> Self {
        self.equals(self.constant(number))
    }

    pub(super) fn and(self, other: Self) -> Self {
        self.apply(llvm::And::op_name(), &[self.value, other.value])
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.apply(llvm::Or::op_name(), &[self.value, other.value])
    }

    /// `yes` if this is true, and else `no`.
    pub(super) fn pick(self, yes: Self, no: Self) -> Self {
        yes.apply(llvm::Select::op_name(), &[self.value, yes.value, no.value])
    }
}

fn intrinsic(name: &str) -> OpName {
    Intrinsic::named(name).expect("a formula calls only intrinsics that are declared").op_name()
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident;)*) => {$(
        impl $operator for Real<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.apply(llvm::$op::op_name(), &[self.value, other.value])
            }
        }

        impl $operator<f64> for Real<'_> {
            type Output = Self;

            fn $method(self, number: f64) -> Self {
                self.$method(self.constant(number))
            }
        }
    )*};
}

operators! {
    Add add FAdd;
    Sub sub FSub;
    Mul mul FMul;
    Div div FDiv;
}

impl Neg for Real<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.apply(llvm::FNeg::op_name(), &[self.value])
    }
}
