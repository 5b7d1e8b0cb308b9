//! The builders that a declaration cannot derive.

use smallvec::SmallVec;
use unbraid_ir::{Attr, Block, BlockPoint, Build, Int, Ir, OpState, Result, Type, TypedOp, Value, Values};

use super::{
    CConv, Call, Constant, FastMath, Func, Function, GetElementPtr, Global, Linkage, NoWrap, TailCallKind,
    Visibility,
};

/// An index of a [`GetElementPtr`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "GEPArg")]
pub enum GepIndex {
    /// One that is known, as that of a struct's field must be.
    Constant(i32),
    /// One that is computed.
    Value(Value),
}

impl GepIndex {
    /// Stands among the constant indices for one that is an operand.
    pub const DYNAMIC: i32 = i32::MIN;
}

impl From<i32> for GepIndex {
    fn from(index: i32) -> Self {
        Self::Constant(index)
    }
}

impl From<Value> for GepIndex {
    fn from(index: Value) -> Self {
        Self::Value(index)
    }
}

impl GetElementPtr {
    /// The address of a part of an array of `element` that starts at `base`. The first index picks the
    /// element, and any others lead into it.
    pub fn build(
        b: &mut impl Build,
        base: Value,
        element: Type,
        indices: &[GepIndex],
        no_wrap: NoWrap,
    ) -> Result<Self> {
        let mut operands = Values::new();
        let constant = |index: &GepIndex| match *index {
            GepIndex::Constant(index) => i64::from(index),
            GepIndex::Value(index) => {
                operands.push(index);
                i64::from(GepIndex::DYNAMIC)
            }
        };
        let constants: SmallVec<[i64; 4]> = indices.iter().map(constant).collect();
        let ty = base.ty(b);
        Self::build_with(b, ty, base, &operands, &constants, element, no_wrap)
    }
}

impl Constant {
    /// `value`, wrapped to the integer type `ty`.
    #[inline]
    pub fn integer(b: &mut impl Build, ty: Type, value: impl Into<Int>) -> Result<Self> {
        let value = Attr::integer(b, ty, value);
        Self::build(b, ty, value)
    }
}

impl Function {
    /// Declares a function. [`add_entry_block`](Self::add_entry_block) starts its body.
    pub fn build(b: &mut impl Build, name: &str, signature: Func) -> Result<Self> {
        let properties = [Some(Attr::string(b, name)), Some(Attr::from_type(b, signature.into()))];
        let op = b.create(OpState::new(Self::op_name()).properties(&properties).empty_regions(1));
        Ok(Self::from_op_unchecked(op))
    }

    /// Its type.
    ///
    /// # Panics
    /// If `function_type` is not a [`Func`], which the verifier refuses.
    pub fn signature(self, ir: &Ir) -> Func {
        self.function_type(ir)
            .cast(ir)
            .expect("the `function_type` of an `llvm.func` must be an `!llvm.func`")
    }

    /// Gives a declaration its first block, with an argument for each input.
    pub fn add_entry_block(self, b: &mut impl Build) -> Block {
        let inputs = SmallVec::<[Type; 8]>::from_slice(self.signature(b).inputs(b));
        let start = BlockPoint::Start(self.body(b));
        b.create_block(start, &inputs)
    }
}

impl Global {
    /// A variable in address space 0.
    pub fn build(
        b: &mut impl Build,
        name: &str,
        ty: Type,
        linkage: Linkage,
        value: Option<Attr>,
    ) -> Result<Self> {
        Self::build_with(
            b,
            name,
            ty,
            linkage,
            false,
            value,
            Some(0),
            None,
            Visibility::Default,
            None,
            false,
            false,
        )
    }
}

impl Call {
    /// Calls the function `callee`, or with `None` the pointer that is the first of `operands`.
    pub fn build(
        b: &mut impl Build,
        result: Option<Type>,
        callee: Option<&str>,
        operands: &[Value],
    ) -> Result<Self> {
        let (convention, tail, fastmath) = (CConv::C, TailCallKind::Unspecified, FastMath::NONE);
        Self::build_with(b, result, callee, operands, &[], None, None, convention, tail, fastmath, None, None)
    }

    /// Calls `function`, and takes the result type and the calling convention from it.
    pub fn to(b: &mut impl Build, function: Function, arguments: &[Value]) -> Result<Self> {
        let (cx, signature) = (b.context().clone(), function.signature(b));
        let name = function.symbol_name(b).and_then(|name| name.as_str(&cx));
        let call = Self::build(b, signature.result(&cx), name, arguments)?;
        let convention = function.property_at(b, Function::CCONV_SLOT);
        b.set_property_at(call, Self::CCONV_SLOT, convention);
        if signature.variadic(&cx) {
            call.set_var_callee_type(b, Some(signature.into()));
        }
        Ok(call)
    }
}
