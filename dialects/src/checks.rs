//! What the verifiers of several dialects share. Nothing here allocates unless it finds a fault.

use unbraid_ir::{
    Context, Diagnostic, Ir, Op, Result, Signedness, SymbolTable, Traits, Type, TypeKind, TypedOp,
};

/// Declares type constraints: a name, the words that complete "must be", and a test.
macro_rules! constraint {
    ($($(#[$doc:meta])* $name:ident $expected:literal |$cx:ident, $ty:ident| $accepts:expr;)*) => {$(
        $(#[$doc])*
        pub(crate) struct $name;

        impl unbraid_ir::TypeConstraint for $name {
            const EXPECTED: &'static str = $expected;

            #[inline]
            fn accepts($cx: &unbraid_ir::Context, $ty: unbraid_ir::Type) -> bool {
                $accepts
            }
        }
    )*};
}

pub(crate) use constraint;

#[inline]
pub(crate) fn is_signless_integer(cx: &Context, ty: Type) -> bool {
    matches!(ty.kind(cx), TypeKind::Integer { signedness: Signedness::Signless, .. })
}

#[inline]
pub(crate) fn is_integer_or_index(cx: &Context, ty: Type) -> bool {
    ty == Type::INDEX || is_signless_integer(cx, ty)
}

/// Whether two shapes can be the same at run time. `None` stands for any shape.
pub(crate) fn shapes_may_agree(a: Option<&[i64]>, b: Option<&[i64]>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| sizes_may_agree(a, b)))
}

pub(crate) fn sizes_may_agree(a: i64, b: i64) -> bool {
    a == b || a == Type::DYNAMIC || b == Type::DYNAMIC
}

/// `1 operand`, `2 operands`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Checks that two lists of types are equal. Each comes with the noun for one of its items.
#[inline]
pub(crate) fn same_types(
    ir: &Ir,
    op: Op,
    (found_noun, found): (&str, impl ExactSizeIterator<Item = Type>),
    (wanted_noun, wanted): (&str, impl ExactSizeIterator<Item = Type>),
) -> Result {
    if found.len() != wanted.len() {
        let (found, wanted) = (counted(found.len(), found_noun), counted(wanted.len(), wanted_noun));
        return Err(op.error(ir, format!("has {found} for {wanted}")));
    }
    match found.zip(wanted).enumerate().find(|(_, (found, wanted))| found != wanted) {
        Some((index, (found, wanted))) => {
            Err(mismatch(ir, op, index, (found_noun, found), (wanted_noun, wanted)))
        }
        None => Ok(()),
    }
}

#[cold]
fn mismatch(ir: &Ir, op: Op, index: usize, found: (&str, Type), wanted: (&str, Type)) -> Diagnostic {
    let [found, wanted] =
        [found, wanted].map(|(noun, ty)| format!("{noun} #{index} has type `{}`", ty.display(ir)));
    op.error(ir, format!("{found}, but {wanted}"))
}

/// A note that points at `op`.
#[cold]
pub(crate) fn note_at(ir: &Ir, op: Op, message: &'static str) -> Diagnostic {
    Diagnostic::new(message).at(ir, op.location(ir))
}

/// The `T` that `op` must be directly inside.
pub(crate) fn inside<T: TypedOp>(ir: &Ir, op: Op) -> Result<T> {
    let fault = || op.error(ir, format!("must be directly inside `{}`", T::op_name().as_str(ir)));
    op.parent_op(ir).and_then(|parent| parent.cast(ir)).ok_or_else(fault)
}

/// Checks what holds for every op that defines a symbol.
pub(crate) fn symbol(ir: &Ir, op: Op, visibility: Option<&str>) -> Result {
    if let Some(other) = visibility.filter(|word| !matches!(*word, "public" | "private" | "nested")) {
        return Err(
            op.error(ir, format!("needs the visibility `public`, `private` or `nested`, not `{other}`"))
        );
    }
    match op.parent_op(ir).map(|parent| parent.name(ir)) {
        Some(parent) if parent.is_known() && !parent.has(Traits::SYMBOL_TABLE) => {
            Err(op
                .error(ir, "defines a symbol, so it must be directly inside a symbol table such as a module"))
        }
        _ => Ok(()),
    }
}

/// Runs `check` on the `T` that the property of `user` in `slot` names in `table`.
#[inline]
pub(crate) fn symbol_target<T: TypedOp>(
    ir: &Ir,
    user: Op,
    slot: usize,
    table: SymbolTable,
    check: impl FnOnce(T) -> Result,
) -> Result {
    let Some(reference) = user.property_at(ir, slot) else { return Ok(()) };
    let Some(target) = table.resolve(ir, reference).and_then(|op| op.cast::<T>(ir)) else {
        let (name, kind) = (reference.display(ir), T::op_name().as_str(ir));
        return Err(user.error(ir, format!("refers to `{name}`, which does not name a `{kind}`")));
    };
    check(target).map_err(|error| error.with_note(note_at(ir, *target, "the symbol is defined here")))
}
