//! The dialects that a context can parse, and the interfaces attached to their ops from outside.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::definition::{DialectDef, OpDef, ParametricDef};
use crate::{Dialect, DialectName, OpName, ParametricName, TypedOp};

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
    /// If one of its name is here, `D` [extends](Self::extend) it. But a dialect that is declared
    /// `#[replaceable]` gives way to any other of its name, whichever is added first.
    pub fn add<D: Dialect>(&mut self) -> &mut Self {
        self.add_dialect(D::dialect_name())
    }

    /// As [`add`](Self::add), for a dialect that has no Rust type.
    pub fn add_dialect(&mut self, dialect: DialectName) -> &mut Self {
        let def = dialect.def();
        match self.dialect(def.name) {
            Some(_) if def.replaceable => return self,
            Some(known) if known.def().replaceable && !self.contains(dialect) => {
                self.dialects.retain(|part| part.name != def.name);
                self.ops.retain(|_, op| op.dialect.name != def.name);
            }
            _ => {}
        }
        self.extend_with(dialect)
    }

    /// Adds the ops, types and attributes of `D` to the dialect of its name. Each takes the place of one
    /// that has the same name. The whole is open if any part is.
    ///
    /// ```
    /// use unbraid_ir::DialectRegistry;
    ///
    /// mod base { unbraid_ir::dialect! { dialect foo; op Start; } }
    /// mod more { unbraid_ir::dialect! { dialect foo; op Stop; } }
    ///
    /// let mut registry = DialectRegistry::new();
    /// registry.add::<base::Dialect>().extend::<more::Dialect>();
    /// assert!(registry.op("foo.start").is_some() && registry.op("foo.stop").is_some());
    /// ```
    pub fn extend<D: Dialect>(&mut self) -> &mut Self {
        self.extend_with(D::dialect_name())
    }

    /// As [`extend`](Self::extend), for a dialect that has no Rust type.
    pub fn extend_with(&mut self, dialect: DialectName) -> &mut Self {
        let def = dialect.def();
        if !self.contains(dialect) {
            self.dialects.push(def);
            self.ops.extend(def.listed_ops().iter().map(|&op| (op.name, op)));
            if let Some(register) = def.register {
                register(self);
            }
        }
        self
    }

    /// Whether this very dialect is here, and not only another of its name.
    pub fn contains(&self, dialect: DialectName) -> bool {
        self.dialects().any(|known| known == dialect)
    }

    /// Gives the op `T` an interface: any value, which [`OpName::interface`] later finds by its type.
    /// It takes the place of one of the same type that was attached or declared before.
    #[doc(alias = "attachInterface")]
    pub fn attach<T: TypedOp>(&mut self, interface: impl Any + Send + Sync) -> &mut Self {
        self.attach_to(T::op_name(), interface)
    }

    /// As [`attach`](Self::attach), for an op that has no Rust type.
    pub fn attach_to(&mut self, op: OpName, interface: impl Any + Send + Sync) -> &mut Self {
        let index = op.index();
        if self.attached.len() <= index {
            self.attached.resize_with(index + 1, Vec::new);
        }
        self.attached[index].insert(0, Arc::new(interface));
        self
    }

    /// The dialects, in the order of their registration. One that extends another counts by itself.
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
        self.ops.get(name).map(|&def| OpName::new(def)).or_else(|| self.tabled_op(name))
    }

    /// The type or attribute that is spelled `name`, such as `!llvm.ptr` or `#arith.fastmath`.
    pub fn parametric(&self, name: &str) -> Option<ParametricName> {
        let (dialect, mnemonic) = name.strip_prefix(['!', '#'])?.split_once('.')?;
        let mut declared = self.parametrics(dialect, name.starts_with('!'));
        declared.find(|def| def.mnemonic == mnemonic).map(ParametricName::new)
    }

    fn tabled_op(&self, name: &str) -> Option<OpName> {
        self.parts(name.split_once('.')?.0).flat_map(|part| part.tables).find_map(|table| table.get(name))
    }

    /// The dialect called `name` and those that extend it, the latest first.
    fn parts(&self, name: &str) -> impl Iterator<Item = &'static DialectDef> {
        self.dialects.iter().rev().copied().filter(move |part| part.name == name)
    }

    /// Whether the dialect called `name` is here, and refuses what it does not declare.
    pub fn is_closed(&self, name: &str) -> bool {
        self.parts(name).map(|part| !part.open).reduce(|a, b| a && b).unwrap_or(false)
    }

    /// The types, or else the attributes, of the dialect called `name`.
    pub(crate) fn parametrics(
        &self,
        name: &str,
        types: bool,
    ) -> impl Iterator<Item = &'static ParametricDef> {
        self.parts(name).flat_map(move |part| part.parametrics(types)).copied()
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
