//! What the Rust types that `dialect!` generates have in common.

#![warn(missing_docs)]

use std::ops::{Deref, Range};

use crate::{Context, DialectName, Ir, Op, OpName, Type};

/// The marker type of a dialect, such as `arith::Dialect`.
pub trait Dialect: 'static {
    /// The dialect's identity.
    fn dialect_name() -> DialectName;
}

/// A handle to an op of one kind, such as `arith::AddI`. It dereferences to [`Op`].
pub trait TypedOp: Copy + Into<Op> + Deref<Target = Op> + Send + Sync + 'static {
    /// The op's operands as a struct with a field for each name, whose contents come from `S`.
    type Adaptor<S: OperandSource>;

    /// The kind of op.
    fn op_name() -> OpName;

    /// Wraps an op that is known to be of this kind. [`Op::cast`] checks first.
    fn from_op_unchecked(op: Op) -> Self;

    /// Sorts what `source` has for each operand under the operands' names.
    fn adapt<S: OperandSource>(self, ir: &Ir, source: &S) -> Self::Adaptor<S>;
}

/// An op of this kind may have `N` operands. [`dialect!`](crate::dialect) implements it, and `rules!` requires it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an op that takes {N} operands",
    label = "written with {N} operands",
    note = "attributes follow in braces, as in `CmpI(a, b) {{ predicate }}`"
)]
pub trait HasOperands<const N: usize>: TypedOp {}

/// Supplies the fields of a [`TypedOp::Adaptor`]. A conversion supplies each operand's pieces this way.
///
/// An optional operand's field is an `Option<One>`, and that of a list of lists is a `Vec<Many>`.
pub trait OperandSource {
    /// What stands for a single operand.
    type One;
    /// What stands for a variadic operand.
    type Many;

    /// What stands for the operand at `index`.
    fn one(&self, index: usize) -> Self::One;

    /// What stands for the operands in `range`.
    fn many(&self, range: Range<usize>) -> Self::Many;
}

/// A handle to a type of one kind, such as `llvm::Struct`. It dereferences to [`Type`].
pub trait TypedType: Copy + Into<Type> + Deref<Target = Type> + Send + Sync + 'static {
    /// Wraps `ty`, if it is of this kind.
    fn from_type(cx: &Context, ty: Type) -> Option<Self>;
}

/// What the type of an operand or a result must be. Name one after the colon in [`dialect!`](crate::dialect).
///
/// [`constraints`](crate::constraints) has the common ones, and every declared type is one.
///
/// ```
/// use unbraid_ir::{Context, Type, TypeConstraint, dialect};
///
/// pub struct Byte;
///
/// impl TypeConstraint for Byte {
///     const EXPECTED: &str = "an integer of 8 bits";
///
///     fn accepts(cx: &Context, ty: Type) -> bool {
///         ty.integer_width(cx) == Some(8)
///     }
/// }
///
/// dialect! {
///     dialect io;
///     op Put(byte: Byte);
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say what type an operand or a result must have",
    label = "not a type constraint",
    note = "use one of `constraints`, such as `Any`, a type that a `dialect!` declares, or implement \
            `TypeConstraint`; an attribute needs `#[attr]` before its name"
)]
pub trait TypeConstraint {
    /// Completes "must be", as in "a signless integer".
    const EXPECTED: &'static str;

    /// Whether `ty` meets the constraint.
    fn accepts(cx: &Context, ty: Type) -> bool;
}
