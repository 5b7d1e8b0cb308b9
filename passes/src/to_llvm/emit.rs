//! Short sequences of LLVM ops that several patterns need.

use smallvec::SmallVec;
use unbraid_conversion::ConversionPatternRewriter;
use unbraid_dialects::func;
use unbraid_dialects::llvm::{self, GepIndex, NoWrap};
use unbraid_ir::{Attr, Build, InsertPoint, Ir, Result, SymbolTable, Type, Value};

use super::Rewriter;
use super::abi::Abi;
use super::func::Signature;
use super::types::{index_type, nested_array, pointer};

/// A size, stride or offset. Arithmetic on those that are known makes no ops.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Known(i64),
    Value(Value),
}

impl Extent {
    /// `value`, which is known if it is a constant that has been lowered.
    #[inline]
    pub(super) fn of(ir: &Ir, value: Value) -> Self {
        let number =
            value.defined_by::<llvm::Constant>(ir).and_then(|constant| constant.value(ir).as_i64(ir));
        number.map_or(Self::Value(value), Self::Known)
    }

    /// What a type states, or `value` where that is `?`.
    pub(super) fn stated_or(stated: i64, value: Value) -> Self {
        if stated == Type::DYNAMIC { Self::Value(value) } else { Self::Known(stated) }
    }

    pub(super) fn value(self, b: &mut Rewriter<'_>) -> Result<Value> {
        match self {
            Self::Known(number) => {
                let index = index_type(b);
                Ok(llvm::Constant::integer(b, index, number)?.result(b))
            }
            Self::Value(value) => Ok(value),
        }
    }

    pub(super) fn plus(self, b: &mut Rewriter<'_>, other: Self) -> Result<Self> {
        Ok(match (self, other) {
            (Self::Known(x), Self::Known(y)) => Self::Known(x.wrapping_add(y)),
            (Self::Known(0), sum) | (sum, Self::Known(0)) => sum,
            _ => {
                let (x, y) = (self.value(b)?, other.value(b)?);
                Self::Value(llvm::Add::build(b, x, y)?.result(b))
            }
        })
    }

    pub(super) fn times(self, b: &mut Rewriter<'_>, other: Self) -> Result<Self> {
        Ok(match (self, other) {
            (Self::Known(x), Self::Known(y)) => Self::Known(x.wrapping_mul(y)),
            (Self::Known(1), product) | (product, Self::Known(1)) => product,
            _ => {
                let (x, y) = (self.value(b)?, other.value(b)?);
                Self::Value(llvm::Mul::build(b, x, y)?.result(b))
            }
        })
    }

    /// The address that is this many of `element` past `base`.
    pub(super) fn past(
        self,
        b: &mut Rewriter<'_>,
        base: Value,
        element: Type,
        no_wrap: NoWrap,
    ) -> Result<Value> {
        /// The constants that MLIR can hold in the op itself.
        const INLINE: std::ops::Range<i64> = -(1 << 28)..1 << 28;
        let index = match self {
            Self::Known(0) => return Ok(base),
            Self::Known(number) if INLINE.contains(&number) => GepIndex::Constant(number as i32),
            _ => GepIndex::Value(self.value(b)?),
        };
        Ok(llvm::GetElementPtr::build(b, base, element, &[index], no_wrap)?.result(b))
    }

    /// The bytes that this many of `element` take, whatever the target's layout.
    pub(super) fn bytes(self, b: &mut Rewriter<'_>, element: Type) -> Result<Value> {
        let (ty, index) = (pointer(b), index_type(b));
        let null = llvm::Zero::build(b, ty)?.result(b);
        let end = self.past(b, null, element, NoWrap::NONE)?;
        Ok(llvm::PtrToInt::build(b, index, end)?.result(b))
    }
}

/// Room for `count` of `element` in the function's frame.
pub(super) fn stack_slot(b: &mut Rewriter<'_>, count: Extent, element: Type) -> Result<Value> {
    let (count, ty) = (count.value(b)?, pointer(b));
    Ok(llvm::Alloca::build(b, ty, count, element)?.result(b))
}

/// The address of a copy of `value` in the function's frame.
pub(super) fn spill(b: &mut Rewriter<'_>, value: Value) -> Result<Value> {
    let ty = value.ty(b);
    let slot = stack_slot(b, Extent::Known(1), ty)?;
    llvm::Store::build(b, value, slot).map(|_| slot)
}

/// `address` as a pointer of type `ty`, which may be in another address space.
pub(super) fn cast_pointer(b: &mut Rewriter<'_>, address: Value, ty: Type) -> Result<Value> {
    if address.ty(b) == ty { Ok(address) } else { Ok(llvm::AddrSpaceCast::build(b, ty, address)?.result(b)) }
}

pub(super) fn malloc(rw: &mut Rewriter<'_>, bytes: Value) -> Result<Value> {
    let ty = pointer(rw);
    Ok(call_external(rw, "malloc", &[bytes], Some(ty))?.result(rw))
}

pub(super) fn free(rw: &mut Rewriter<'_>, address: Value) -> Result {
    let ty = pointer(rw);
    let address = cast_pointer(rw, address, ty)?;
    call_external(rw, "free", &[address], None).map(drop)
}

/// The symbols that the insertion point can refer to.
pub(super) fn symbols(rw: &mut Rewriter<'_>) -> Result<SymbolTable> {
    let block = { rw.cursor().point }.block(rw);
    SymbolTable::around(rw, block).ok_or("there is no module around it to hold symbols".into())
}

/// The address of a private constant that holds `bytes`, under a free name that starts with `name`.
pub(super) fn string_constant(rw: &mut Rewriter<'_>, name: &str, bytes: &[u8]) -> Result<Value> {
    let (table, ty) = (symbols(rw)?, nested_array(rw, &[bytes.len() as i64], Type::I8));
    let (name, text, address) = (table.unique_name(rw, name), Attr::string(rw, bytes), pointer(rw));
    let start = InsertPoint::Start(table.body());
    rw.at(start, |rw| llvm::Global::build(rw, &name, ty, llvm::Linkage::Private, Some(text)))?
        .set_constant(rw, true);
    Ok(llvm::AddressOf::build(rw, address, &name)?.result(rw))
}

/// Calls a function that is linked in later, such as `malloc`. The first call declares it at the head of
/// the module. With no `result`, a declaration that has one will do too.
///
/// It fails if the module has something else of that name.
#[doc(alias = "lookupOrCreateFn")]
pub fn call_external(
    rw: &mut ConversionPatternRewriter<'_>,
    name: &str,
    arguments: &[Value],
    result: Option<Type>,
) -> Result<llvm::Call> {
    let (table, inputs) = (symbols(rw)?, arguments.iter().map(|it| it.ty(rw)).collect::<SmallVec<[_; 4]>>());
    let misfit = |rw: &Rewriter<'_>| {
        let wanted = llvm::Func::of(rw, &inputs, result).display(rw);
        format!("it calls `@{name}` as an `{wanted}`, but the module has something else of that name")
    };
    if let Some(own) = table.lookup(rw, name).and_then(|op| op.cast::<func::Func>(rw))
        && rw.legalize(own).is_err()
    {
        let found = Signature::of(rw, rw.context(), own, Abi::of(rw, *own))?.lowered;
        if !fits(rw, found, &inputs, result) {
            return Err(misfit(rw).into());
        }
        // Only the address of a function that a later pass lowers can be had now.
        let ty = own.function_type(rw);
        let function = func::Constant::build(rw, ty, name)?.result(rw);
        let (address, result) = (rw.remapped(&[function])?, found.result(rw));
        return llvm::Call::build(rw, result, None, &[&address, arguments].concat());
    }
    let function = match table.lookup(rw, name) {
        Some(found) => (found.cast::<llvm::Function>(rw))
            .filter(|found| fits(rw, found.signature(rw), &inputs, result))
            .ok_or_else(|| misfit(rw))?,
        None => {
            let signature = llvm::Func::of(rw, &inputs, result);
            rw.at(InsertPoint::Start(table.body()), |rw| llvm::Function::build(rw, name, signature))?
        }
    };
    llvm::Call::to(rw, function, arguments)
}

fn fits(ir: &Ir, signature: llvm::Func, inputs: &[Type], result: Option<Type>) -> bool {
    signature.inputs(ir) == inputs && result.is_none_or(|ty| signature.result(ir) == Some(ty))
}
