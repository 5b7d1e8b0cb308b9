//! The dialects that a context can parse, and the interfaces attached to their ops from outside.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::definition::{DialectDef, OpDef};
use crate::{Dialect, DialectName, OpName, TypedOp};

/// A set of dialects, from which to make a [`Context`](crate::Context).
///
/// Only reading text and late interfaces need a dialect to be registered. Its ops can be built,
/// verified and printed without.
#[derive(Clone, Default)]
pub struct DialectRegistry {
    dialects: Vec<&'static DialectDef>,
    ops: FxHashMap<&'static str, &'static OpDef>,
    /// Indexed by [`OpName::index`].
    attached: Vec<Vec<Arc<dyn Any + Send + Sync>>>,
}

impl DialectRegistry {
    /// A registry with no dialect. Every context knows the builtin dialect.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the dialect `D`, unless it is here already.
    ///
    /// # Panics
    /// If another dialect has the same name.
    pub fn add<D: Dialect>(&mut self) -> &mut Self {
        let def = D::dialect_name().def();
        if let Some(known) = self.dialect(def.name) {
            assert!(known == D::dialect_name(), "two dialects are called `{}`; register only one", def.name);
            return self;
        }
        self.dialects.push(def);
        self.ops.extend(def.ops.iter().map(|&op| (op.name, op)));
        if let Some(register) = def.register {
            register(self);
        }
        self
    }

    /// Gives the op `T` an interface: any value, which [`OpName::interface`] later finds by its type.
    /// It takes the place of one of the same type that was attached or declared before.
    #[doc(alias = "attachInterface")]
    pub fn attach<T: TypedOp>(&mut self, interface: impl Any + Send + Sync) -> &mut Self {
        let index = T::op_name().index();
        if self.attached.len() <= index {
            self.attached.resize_with(index + 1, Vec::new);
        }
        self.attached[index].insert(0, Arc::new(interface));
        self
    }

    /// The dialects, in the order of their registration.
    pub fn dialects(&self) -> impl Iterator<Item = DialectName> + '_ {
        self.dialects.iter().map(|&def| DialectName::new(def))
    }

    /// The dialect called `name`.
    pub fn dialect(&self, name: &str) -> Option<DialectName> {
        self.dialects().find(|dialect| dialect.as_str() == name)
    }

    /// The op called `name`, such as `arith.addi`.
    #[inline]
    pub fn op(&self, name: &str) -> Option<OpName> {
        self.ops.get(name).map(|&def| OpName::new(def))
    }

    #[inline]
    pub(crate) fn attached<I: Any>(&self, name: OpName) -> Option<&I> {
        self.attached.get(name.index())?.iter().find_map(|interface| interface.downcast_ref())
    }
}

impl fmt::Debug for DialectRegistry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.dialects()).finish()
    }
}
