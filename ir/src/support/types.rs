//! Checking and inferring the types of operands and results. `what` is such as "operand `lhs`".

use std::marker::PhantomData;

use smallvec::{Array, SmallVec};

use super::needed;
use crate::text::Types;
use crate::{Attr, Context, Diagnostic, Location, Result, Type, TypeConstraint, TypedType};

#[cold]
fn mismatch(cx: &Context, what: &str, expected: &str, actual: &[Type], index: usize) -> Diagnostic {
    let part = if actual.len() > 1 { format!("#{index} of ") } else { String::new() };
    Diagnostic::new(format!("{part}{what} must be {expected}, but is `{}`", actual[index].display(cx)))
}

#[cold]
fn unequal(
    cx: &Context,
    what: &str,
    expected: Type,
    reason: &str,
    actual: &[Type],
    index: usize,
) -> Diagnostic {
    mismatch(cx, what, &format!("`{}`{reason}", expected.display(cx)), actual, index)
}

#[inline]
pub fn check<C: TypeConstraint>(cx: &Context, types: &[Type], what: &str) -> Result {
    match types.iter().position(|&ty| !C::accepts(cx, ty)) {
        Some(index) => Err(mismatch(cx, what, C::EXPECTED, types, index)),
        None => Ok(()),
    }
}

#[inline]
pub fn check_each(cx: &Context, types: &[Type], expected: Type, what: &str, reason: &str) -> Result {
    match types.iter().position(|&ty| ty != expected) {
        Some(index) => Err(unequal(cx, what, expected, reason, types, index)),
        None => Ok(()),
    }
}

pub fn check_list(cx: &Context, types: &[Type], expected: &[Type], what: &str, reason: &str) -> Result {
    if types.len() != expected.len() {
        return Err(format!(
            "{what} must have {}{reason}, but has {}",
            count(expected.len(), "value"),
            types.len()
        )
        .into());
    }
    match types.iter().zip(expected).position(|(ty, expected)| ty != expected) {
        Some(index) => Err(unequal(cx, what, expected[index], reason, types, index)),
        None => Ok(()),
    }
}

/// "1 value", "2 values".
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The type of a typed attribute, or the type that an attribute is.
#[inline]
pub fn attribute_type(cx: &Context, slot: Option<Attr>, what: &str) -> Result<Type> {
    let attr = needed(slot, what)?;
    let untyped = || Diagnostic::new(format!("{what} must have a type, but is `{}`", attr.display(cx)));
    attr.ty(cx).or_else(|| attr.as_type(cx)).ok_or_else(untyped)
}

/// A type that meets the constraint `C`, as a rule sees it: as a `C` if that is a typed handle.
///
/// `View::<C>::of` finds the inherent function where its bounds hold, and that of [`Untyped`] elsewhere.
pub struct View<C>(PhantomData<C>);

impl<C: TypedType + TypeConstraint> View<C> {
    #[inline]
    pub fn of(cx: &Context, ty: Type, what: &str) -> Result<C> {
        C::from_type(cx, ty).ok_or_else(|| mismatch(cx, what, C::EXPECTED, &[ty], 0))
    }
}

pub trait Untyped {
    fn of(cx: &Context, ty: Type, what: &str) -> Result<Type>;
}

impl<C: TypeConstraint> Untyped for View<C> {
    #[inline]
    fn of(cx: &Context, ty: Type, what: &str) -> Result<Type> {
        check::<C>(cx, &[ty], what).map(|()| ty)
    }
}

/// What a rule may return for a field whose types are a `T`. `Err(None)` gives no reason.
#[diagnostic::on_unimplemented(
    message = "an `infer type` rule cannot return `{Self}`",
    note = "return a `Type` or a declared type, or for a variadic operand or result a slice, array or `Vec` \
            of `Type`; any of these may be in an `Option` or a `Result`"
)]
pub trait RuleOutput<T> {
    fn into_types(self) -> Result<T, Option<Diagnostic>>;
}

macro_rules! outputs {
    ($([$($generics:tt)*] $output:ty => $types:ty, |$value:ident| $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> RuleOutput<$types> for $output {
            #[inline]
            fn into_types(self) -> Result<$types, Option<Diagnostic>> {
                let $value = self;
                $convert
            }
        }
    )*};
}

outputs! {
    [] Type => Type, |ty| Ok(ty);
    [] &Type => Type, |ty| Ok(*ty);
    [T: TypedType] T => Type, |typed| Ok(typed.into());
    [R: RuleOutput<Type>] Option<R> => Type, |output| output.ok_or(None)?.into_types();
    [R: RuleOutput<Type>] Result<R> => Type, |output| output?.into_types();
    [] &[Type] => Types, |types| Ok(types.into());
    [] Vec<Type> => Types, |types| Ok(types.into());
    [const N: usize] [Type; N] => Types, |types| Ok(types[..].into());
    [A: Array<Item = Type>] SmallVec<A> => Types, |types| Ok(types[..].into());
    [R: RuleOutput<Types>] Option<R> => Types, |output| output.ok_or(None)?.into_types();
    [R: RuleOutput<Types>] Result<R> => Types, |output| output?.into_types();
}

/// The types or the attribute that a rule reads, to show when it does not apply.
pub trait RuleInput {
    fn spell(&self, cx: &Context) -> String;
}

impl RuleInput for Type {
    fn spell(&self, cx: &Context) -> String {
        format!("has type `{}`", self.display(cx))
    }
}

impl RuleInput for Option<Type> {
    fn spell(&self, cx: &Context) -> String {
        self.map_or("is absent".into(), |ty| ty.spell(cx))
    }
}

impl RuleInput for &[Type] {
    fn spell(&self, cx: &Context) -> String {
        let types: Vec<_> = self.iter().map(|ty| ty.display(cx).to_string()).collect();
        format!("has types `({})`", types.join(", "))
    }
}

impl RuleInput for Option<Attr> {
    fn spell(&self, cx: &Context) -> String {
        self.map_or("is absent".into(), |attr| format!("is `{}`", attr.display(cx)))
    }
}

type RuleInputs<'a> = &'a [(&'a str, &'a dyn RuleInput)];

#[inline]
pub fn run_rule<T, R: RuleOutput<T>>(
    what: &str,
    cx: &Context,
    inputs: RuleInputs<'_>,
    rule: impl FnOnce() -> R,
) -> Result<T> {
    #[cold]
    fn failed(what: &str, cx: &Context, inputs: RuleInputs<'_>, reason: Option<Diagnostic>) -> Diagnostic {
        let reason = reason.unwrap_or_else(|| {
            let facts: Vec<_> =
                inputs.iter().map(|(name, input)| format!("{name} {}", input.spell(cx))).collect();
            let when = if facts.is_empty() { "" } else { " when " };
            format!("its rule does not apply{when}{}", facts.join(" and ")).into()
        });
        reason.with_prefix(&format!("has no type for {what}: "))
    }
    rule().into_types().map_err(|reason| failed(what, cx, inputs, reason))
}

/// Runs the inference of a builder for the op `name`, which would stand at `location`.
#[inline]
pub fn infer_results<T>(
    cx: &Context,
    location: Location,
    name: &str,
    infer: impl FnOnce() -> Result<T>,
) -> Result<T> {
    infer().map_err(|error| about_op(name, error).at(cx, location))
}

/// An error about an op that does not exist yet, worded as [`Op::error`](crate::Op::error) would.
#[cold]
pub(super) fn about_op(name: &str, error: Diagnostic) -> Diagnostic {
    error.with_prefix(&format!("'{name}' op "))
}
