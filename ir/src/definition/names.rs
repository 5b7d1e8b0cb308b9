//! The identities of dialects and of their ops, types and attributes. Each compares as one pointer.

#![warn(missing_docs)]

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::{DialectDef, OpDef, ParametricDef, UNKNOWN_OP};
use crate::{Attr, Builder, Context, Traits, Type, Value};

/// A reference that compares by address.
struct ByAddress<T: 'static>(&'static T);

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ByAddress<T> {}

impl<T> PartialEq for ByAddress<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for ByAddress<T> {}

impl<T> Hash for ByAddress<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// A declared dialect.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DialectName(ByAddress<DialectDef>);

impl DialectName {
    #[doc(hidden)]
    pub const fn new(def: &'static DialectDef) -> Self {
        Self(ByAddress(def))
    }

    #[doc(hidden)]
    pub fn def(self) -> &'static DialectDef {
        self.0.0
    }

    /// The name, such as `arith`.
    pub fn as_str(self) -> &'static str {
        self.def().name
    }

    /// The ops that it declares, and those of its tables.
    pub fn ops(self) -> impl Iterator<Item = OpName> {
        let tabled = self.def().tables.iter().flat_map(|table| table.ops()).copied();
        self.def().listed_ops().iter().map(|&def| OpName::new(def)).chain(tabled)
    }

    /// Builds an op that yields `value` as a `ty`, if the dialect has one for it.
    #[inline]
    pub fn materialize_constant(self, builder: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
        self.def().materialize_constant?(builder, value, ty)
    }
}

/// A type or attribute that a dialect declares.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ParametricName(ByAddress<ParametricDef>);

impl ParametricName {
    #[doc(hidden)]
    pub const fn new(def: &'static ParametricDef) -> Self {
        Self(ByAddress(def))
    }

    #[doc(hidden)]
    pub fn def(self) -> &'static ParametricDef {
        self.0.0
    }

    /// The dialect that declares it.
    pub fn dialect(self) -> DialectName {
        DialectName::new(self.def().dialect)
    }

    /// Its name within the dialect: `ptr` for `!llvm.ptr`.
    pub fn mnemonic(self) -> &'static str {
        self.def().mnemonic
    }

    /// The interface `I`, if it was declared with one.
    pub fn interface<I: Any>(self) -> Option<&'static I> {
        self.def().interfaces.iter().find_map(|interface| interface.downcast_ref())
    }
}

/// The kind of an op, declared or unknown.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[doc(alias = "OperationName")]
pub struct OpName {
    def: ByAddress<OpDef>,
    unknown_spelling: Option<Attr>,
}

impl OpName {
    #[doc(hidden)]
    #[inline]
    pub const fn new(def: &'static OpDef) -> Self {
        Self { def: ByAddress(def), unknown_spelling: None }
    }

    /// The registered op called `name`, or else an unknown op of that name.
    pub fn get(cx: &Context, name: &str) -> Self {
        cx.registry()
            .op(name)
            .unwrap_or_else(|| Self::with_spelling(&UNKNOWN_OP, Some(Attr::string(cx, name))))
    }

    /// Only an unknown op has a `spelling`.
    #[inline(always)]
    pub(crate) fn with_spelling(def: &'static OpDef, spelling: Option<Attr>) -> Self {
        Self { def: ByAddress(def), unknown_spelling: spelling }
    }

    #[inline]
    #[doc(hidden)]
    pub fn def(self) -> &'static OpDef {
        self.def.0
    }

    #[inline]
    pub(crate) fn unknown_spelling(self) -> Option<Attr> {
        self.unknown_spelling
    }

    /// Whether a dialect declares it.
    #[inline]
    pub fn is_known(self) -> bool {
        self.unknown_spelling.is_none()
    }

    /// The full name, such as `arith.addi`.
    #[inline]
    pub fn as_str(self, cx: &Context) -> &str {
        self.unknown_spelling.and_then(|spelling| spelling.as_str(cx)).unwrap_or(self.def().name)
    }

    /// The full name of a declared op, for which no context is needed.
    #[inline]
    pub fn as_static_str(self) -> Option<&'static str> {
        self.is_known().then_some(self.def().name)
    }

    /// The part of the name before the first dot.
    pub fn dialect_str(self, cx: &Context) -> &str {
        self.as_str(cx).split('.').next().unwrap_or_default()
    }

    /// The dialect that declares it.
    #[inline]
    pub fn dialect(self) -> Option<DialectName> {
        self.is_known().then(|| DialectName::new(self.def().dialect))
    }

    /// A small number for dense tables. All unknown ops share one.
    ///
    /// It differs from run to run: never let it reach the output.
    #[inline]
    pub fn index(self) -> usize {
        self.def().index.get() as usize
    }

    /// Whether ops of this kind have all of `traits`.
    #[inline]
    pub fn has(self, traits: Traits) -> bool {
        self.def().traits.contains(traits)
    }

    /// Whether ops of this kind have a fold hook.
    #[inline]
    pub fn can_fold(self) -> bool {
        self.def().fold.is_some()
    }

    /// The interface of type `I` that was attached to this kind, or that its declaration implements.
    #[inline]
    pub fn interface<I: Any>(self, cx: &Context) -> Option<&I> {
        let declared = || self.def().interfaces.iter().find_map(|interface| interface.downcast_ref());
        cx.registry().attached(self).or_else(declared)
    }

    /// The number of property slots: one for each declared property, in order, and then one for a
    /// dictionary of all others if the op takes any. An unknown op has only that last slot.
    #[inline]
    pub fn property_count(self) -> usize {
        self.def().slot_count() - usize::from(!self.is_known())
    }

    /// The slot of the declared property `name`.
    #[inline]
    pub fn property_slot(self, name: &str) -> Option<usize> {
        self.def().properties.iter().position(|property| is_same_name(property.name, name))
    }

    /// What an empty `slot` means, if its property has a default.
    pub fn property_default(self, cx: &Context, slot: usize) -> Option<Attr> {
        self.def().properties.get(slot)?.default?(cx)
    }

    /// Whether the declaration lets `slot` hold `value`. The op's verifier may ask for more.
    pub fn accepts_property(self, cx: &Context, slot: usize, value: Option<Attr>) -> bool {
        let property = self.def().properties.get(slot);
        match value {
            Some(value) => property.is_some_and(|property| (property.accepts)(cx, value)),
            None => property.is_none_or(|property| !property.required),
        }
    }

    /// The position of `name` among the declared operands, where a variadic one counts once.
    #[inline]
    pub fn operand_group(self, name: &str) -> Option<usize> {
        self.def().operands.iter().position(|group| is_same_name(group.name, name))
    }
}

/// Equal literals mostly share their address, which saves comparing their bytes.
#[inline(always)]
fn is_same_name(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a.as_ptr() == b.as_ptr() || a == b)
}

impl fmt::Debug for DialectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for ParametricName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.dialect().as_str(), self.mnemonic())
    }
}

impl fmt::Debug for OpName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_static_str().unwrap_or("<unknown op>"))
    }
}
