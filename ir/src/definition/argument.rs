//! What builders and setters take for an attribute whose value is a borrowed string or list.

#![warn(missing_docs)]

use crate::{Attr, AttrKind, AttrValue, Context, Symbol, SymbolName, Type};

/// A string or a list, or else the [`Attr`] that holds one, for an attribute of the kind `K`.
///
/// `op.callee(b)` borrows from the builder, so it cannot be passed back to it. `op.callee_attr(b)` borrows
/// nothing, and needs no interning. The name of a symbol and a reference to it can stand for each other.
///
/// ```
/// use unbraid_ir::{Build, Result};
///
/// unbraid_ir::dialect! {
///     dialect foo;
///     op Call(#[attr] callee: Symbol);
/// }
///
/// fn call_twice(b: &mut impl Build) -> Result<Call> {
///     let first = Call::build(b, "f")?;
///     Call::build(b, first.callee_attr(b))
/// }
/// ```
pub trait IntoAttr<K: ?Sized> {
    /// The attribute.
    fn into_attr(self, cx: &Context) -> Attr;
}

macro_rules! borrowed {
    ($($kind:ty as $value:ty, |$cx:pat_param, $attr:ident| $convert:expr;)*) => {$(
        impl<T: AsRef<$value> + ?Sized> IntoAttr<$kind> for &T {
            #[inline]
            fn into_attr(self, cx: &Context) -> Attr {
                <$kind>::to_attr(cx, self.as_ref())
            }
        }

        impl IntoAttr<$kind> for Attr {
            #[inline]
            fn into_attr(self, $cx: &Context) -> Attr {
                let $attr = self;
                $convert
            }
        }
    )*};
}

borrowed! {
    str as str, |cx, attr| name(cx, attr);
    SymbolName as str, |cx, attr| name(cx, attr);
    Symbol as str, |cx, attr| reference(cx, attr);
    [Attr] as [Attr], |_, attr| attr;
    [Type] as [Type], |_, attr| attr;
    [i32] as [i64], |_, attr| attr;
    [i64] as [i64], |_, attr| attr;
}

fn name(cx: &Context, attr: Attr) -> Attr {
    if let AttrKind::SymbolRef { root, nested: [] } = attr.kind(cx) { root } else { attr }
}

fn reference(cx: &Context, attr: Attr) -> Attr {
    match attr.kind(cx) {
        AttrKind::String { ty: None, .. } => Attr::new(cx, AttrKind::SymbolRef { root: attr, nested: &[] }),
        _ => attr,
    }
}
