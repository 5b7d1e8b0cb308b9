//! What all threads and all IRs share: dialects, types, attributes and source texts.

mod interner;
mod registry;
pub(crate) mod source;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use self::interner::Interner;
use self::source::Sources;
use crate::attributes::StoredAttr;
use crate::text::ForeignResources;
use crate::types::StoredType;
use crate::{Attr, Type};

pub use self::registry::DialectRegistry;

/// Interns types, attributes and locations, and knows the registered dialects.
///
/// A context is `Sync`, and a clone is another handle to the same one. What it interns, and each text
/// parsed with it, lives until the last handle is dropped.
#[derive(Clone)]
#[doc(alias = "MLIRContext")]
pub struct Context(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    registry: DialectRegistry,
    pub(crate) types: Interner<Interned<StoredType>>,
    pub(crate) attrs: Interner<Interned<StoredAttr>>,
    pub(crate) sources: Sources,
    pub(crate) foreign_resources: ForeignResources,
    id: u32,
}

/// A type or attribute, with facts that would otherwise take a walk over all of its parts.
pub(crate) struct Interned<T> {
    pub(crate) value: T,
    pub(crate) extent: Extent,
}

/// How large a type or attribute is when written out in full. Both figures saturate.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) depth: u32,
    /// Roughly its length in tokens.
    pub(crate) weight: u32,
    /// Whether it, or any part of it, is of a kind that is written through an alias.
    pub(crate) has_alias: bool,
    /// Whether it, or any part of it, is a reference to a recursive type.
    pub(crate) has_reference: bool,
    /// Whether it, or any part of it, may refer to a symbol.
    pub(crate) has_symbol: bool,
}

impl Extent {
    pub(crate) const SMALL: Self =
        Self { depth: 1, weight: 1, has_alias: false, has_symbol: false, has_reference: false };

    pub(crate) fn leaf(bytes: usize, has_alias: bool) -> Self {
        Self { weight: u32::try_from(1 + bytes / 4).unwrap_or(u32::MAX), has_alias, ..Self::SMALL }
    }

    pub(crate) fn include(&mut self, part: Self) {
        self.depth = self.depth.max(part.depth.saturating_add(1));
        self.weight = self.weight.saturating_add(part.weight);
        self.has_alias |= part.has_alias;
        self.has_reference |= part.has_reference;
        self.has_symbol |= part.has_symbol;
    }
}

impl Context {
    /// A context that knows only the builtin dialect.
    pub fn new() -> Self {
        Self::with_registry(DialectRegistry::new())
    }

    /// A context that knows the builtin dialect and those in `registry`.
    pub fn with_registry(mut registry: DialectRegistry) -> Self {
        static CREATED: AtomicU32 = AtomicU32::new(0);
        registry.add::<crate::builtin::Dialect>();
        let context = Self(Arc::new(Shared {
            registry,
            types: Interner::new(),
            attrs: Interner::new(),
            sources: Sources::default(),
            foreign_resources: ForeignResources::default(),
            id: CREATED.fetch_add(1, Ordering::Relaxed),
        }));
        Type::intern_constants(&context);
        Attr::intern_constants(&context);
        context
    }

    /// The dialects that this context knows.
    #[inline]
    pub fn registry(&self) -> &DialectRegistry {
        &self.0.registry
    }

    /// A number that no other context of this process has, for caches that outlive it.
    #[inline]
    pub fn id(&self) -> u32 {
        self.0.id
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

/// Two handles are equal if they are of the same context.
impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Context {}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("dialects", self.registry()).finish_non_exhaustive()
    }
}
