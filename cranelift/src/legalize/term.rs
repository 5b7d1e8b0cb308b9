//! Scalar arithmetic, written as Rust expressions that build LLVM ops.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use unbraid_dialects::llvm::{self, ICmpPredicate};
use unbraid_ir::{
    Attr, AttrKind, Build, Builder, Context, DataLayout, Int, Op, OpName, OpState, Result, Type, TypedOp,
    Value,
};

use crate::native;
use crate::scalars::width;

/// Where terms are built.
pub(super) struct Emitter<'e> {
    pub(super) cx: &'e Context,
    pub(super) layout: &'e DataLayout,
    pub(super) builder: RefCell<Builder<'e>>,
}

/// A scalar. `>>` fills with zeros, and a number on the right takes the type of the left side.
#[derive(Clone, Copy)]
pub(super) struct Term<'e> {
    pub(super) e: &'e Emitter<'e>,
    pub(super) value: Value,
    pub(super) ty: Type,
}

impl<'e> Emitter<'e> {
    pub(super) fn term(&'e self, value: Value) -> Term<'e> {
        Term { e: self, value, ty: value.ty(&self.builder.borrow()) }
    }

    /// An op with one result. It is not verified.
    pub(super) fn make(
        &'e self,
        name: OpName,
        ty: Type,
        operands: &[Term<'e>],
        properties: &[Option<Attr>],
    ) -> Term<'e> {
        let operands: Vec<Value> = operands.iter().map(|it| it.value).collect();
        let b = &mut *self.builder.borrow_mut();
        let op = b.create(OpState::new(name).operands(&operands).results(&[ty]).properties(properties));
        Term { e: self, value: op.result(b), ty }
    }

    /// An op like `op`, on other operands and with another result.
    pub(super) fn remake(&'e self, op: Op, ty: Type, operands: &[Term<'e>]) -> Term<'e> {
        let (name, first) = {
            let ir = self.builder.borrow();
            (op.name(&ir), op.property(&ir, "predicate"))
        };
        self.make(name, ty, operands, &[first][..usize::from(first.is_some())])
    }

    pub(super) fn integer_type(&self, width: u32) -> Type {
        Type::integer(self.cx, width)
    }

    pub(super) fn pointer_type(&self) -> Type {
        *llvm::Ptr::new(self.cx, 0)
    }

    /// The `ty` that has these bits.
    pub(super) fn constant(&'e self, ty: Type, bits: impl Into<Int>) -> Term<'e> {
        let bits = bits.into().wrap_unsigned(width(self.cx, ty));
        let value = match ty.as_float(self.cx) {
            Some(_) => Attr::new(self.cx, AttrKind::Float { ty, bits: bits.to().unwrap_or_default() }),
            None if ty.is::<llvm::Ptr>(self.cx) => {
                return self.constant(Type::I64, bits).cast::<llvm::IntToPtr>(ty);
            }
            None => Attr::integer(self.cx, ty, bits),
        };
        self.make(llvm::Constant::op_name(), ty, &[], &[Some(value)])
    }

    pub(super) fn scratch(&'e self) -> Term<'e> {
        self.make(native::Scratch::op_name(), self.pointer_type(), &[], &[])
    }

    /// Calls a function of C's libraries or of the runtime.
    pub(super) fn call(
        &'e self,
        callee: &str,
        result: Option<Type>,
        arguments: &[Term<'e>],
    ) -> Result<Vec<Term<'e>>> {
        let (values, types): (Vec<Value>, Vec<Type>) = arguments.iter().map(|it| (it.value, it.ty)).unzip();
        let signature = *llvm::Func::of(self.cx, &types, result);
        let b = &mut *self.builder.borrow_mut();
        let call = native::Call::build_with(b, result.as_slice(), Some(callee), signature, &[], &values)?;
        Ok(call.results(b).zip(result).map(|(value, ty)| Term { e: self, value, ty }).collect())
    }
}

/// A term, or a number that can become one.
pub(super) trait Operand<'e> {
    fn like(self, other: Term<'e>) -> Term<'e>;
}

impl<'e> Operand<'e> for Term<'e> {
    fn like(self, _: Term<'e>) -> Term<'e> {
        self
    }
}

impl<'e> Operand<'e> for i128 {
    fn like(self, other: Term<'e>) -> Term<'e> {
        other.e.constant(other.ty, self)
    }
}

impl<'e> Term<'e> {
    pub(super) fn width(self) -> u32 {
        width(self.e.cx, self.ty)
    }

    pub(super) fn is_float(self) -> bool {
        self.ty.as_float(self.e.cx).is_some()
    }

    pub(super) fn cast<T: TypedOp>(self, ty: Type) -> Self {
        if ty == self.ty { self } else { self.e.make(T::op_name(), ty, &[self], &[]) }
    }

    pub(super) fn with<T: TypedOp>(self, other: impl Operand<'e>) -> Self {
        self.e.make(T::op_name(), self.ty, &[self, other.like(self)], &[])
    }

    /// This integer at another width, filled with zeros.
    pub(super) fn unsigned(self, width: u32) -> Self {
        let ty = self.e.integer_type(width);
        if width < self.width() { self.cast::<llvm::Trunc>(ty) } else { self.cast::<llvm::ZExt>(ty) }
    }

    /// This integer at another width, filled with its sign.
    pub(super) fn signed(self, width: u32) -> Self {
        if width <= self.width() {
            self.unsigned(width)
        } else {
            self.cast::<llvm::SExt>(self.e.integer_type(width))
        }
    }

    /// The integer with the same bits.
    pub(super) fn bits(self) -> Self {
        let ty = self.e.integer_type(self.width());
        if self.is_float() { self.cast::<llvm::Bitcast>(ty) } else { self.cast::<llvm::PtrToInt>(ty) }
    }

    /// The `ty` with the bits of this integer.
    pub(super) fn read_as(self, ty: Type) -> Self {
        if ty.is::<llvm::Ptr>(self.e.cx) {
            self.cast::<llvm::IntToPtr>(ty)
        } else {
            self.cast::<llvm::Bitcast>(ty)
        }
    }

    pub(super) fn is(self, predicate: ICmpPredicate, other: impl Operand<'e>) -> Self {
        let predicate = Attr::integer(self.e.cx, Type::I64, predicate as i64);
        self.e.make(llvm::ICmp::op_name(), Type::I1, &[self, other.like(self)], &[Some(predicate)])
    }

    /// `then` if this is true, and else `otherwise`.
    pub(super) fn pick(self, then: impl Operand<'e>, otherwise: Self) -> Self {
        self.e.make(llvm::Select::op_name(), otherwise.ty, &[self, then.like(otherwise), otherwise], &[])
    }

    /// The address that lies `bytes` after this one.
    pub(super) fn offset(self, bytes: impl Operand<'e>) -> Self {
        (self.bits() + bytes).read_as(self.ty)
    }

    pub(super) fn load(self, ty: Type) -> Self {
        self.e.make(llvm::Load::op_name(), ty, &[self], &[])
    }

    pub(super) fn store(self, value: Self) {
        self.e
            .builder
            .borrow_mut()
            .create(OpState::new(llvm::Store::op_name()).operands(&[value.value, self.value]));
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident;)*) => {$(
        impl<'e, T: Operand<'e>> $name<T> for Term<'e> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.with::<llvm::$op>(other)
            }
        }
    )*};
}

operators! {
    Add add Add; Sub sub Sub; Mul mul Mul;
    BitAnd bitand And; BitOr bitor Or; BitXor bitxor XOr;
    Shl shl Shl; Shr shr LShr;
}

/// The same bits as `count` scalars of type `ty`, with the first scalar lowest. Missing bits are zero.
pub(super) fn repack<'e>(terms: &[Term<'e>], ty: Type, count: usize) -> Vec<Term<'e>> {
    let Some(first) = terms.first() else { return Vec::new() };
    let (from, to) = (first.width() as usize, width(first.e.cx, ty) as usize);
    let lane = |index: usize| {
        let start = index * to;
        let overlapping = start / from..(start + to).div_ceil(from).min(terms.len());
        let part = |source: usize| match (source * from) as i128 - start as i128 {
            0 => terms[source].bits().unsigned(to as u32),
            later @ 1.. => terms[source].bits().unsigned(to as u32) << later,
            earlier => (terms[source].bits() >> -earlier).unsigned(to as u32),
        };
        overlapping
            .map(part)
            .reduce(BitOr::bitor)
            .map_or_else(|| first.e.constant(ty, 0), |bits| bits.read_as(ty))
    };
    (0..count).map(lane).collect()
}
