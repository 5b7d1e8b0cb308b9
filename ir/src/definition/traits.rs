//! Facts that hold for every op of a kind.

use std::fmt;
use std::ops::BitOr;

/// A set of facts that hold for every op of a kind. In `dialect!` each is an attribute in lower case,
/// such as `#[pure]`.
///
/// An op with none of the traits about effects may do anything.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Traits(u32);

macro_rules! traits {
    ($($(#[$doc:meta])* $name:ident = $bits:expr;)*) => {
        impl Traits {$(
            $(#[$doc])*
            pub const $name: Self = Self($bits);
        )*}

        impl Traits {
            const NAMED: &[(Self, &str)] = &[$((Self::$name, stringify!($name))),*];
        }

        impl fmt::Debug for Traits {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let all = Self::NAMED;
                f.debug_set().entries(all.iter().filter(|(one, _)| self.contains(*one)).map(|(_, name)| name)).finish()
            }
        }
    };
}

traits! {
    /// It neither reads nor writes memory, though it may be undefined for some operands, as a division is.
    NO_EFFECTS = 1 << 0;
    /// It has no effects and is always defined, so it may also run where it would not have.
    PURE = 1 << 1 | 1 << 0;
    /// It reads memory.
    READS = 1 << 2;
    /// It writes memory.
    WRITES = 1 << 3;
    /// It allocates the memory of its result.
    ALLOCATES = 1 << 4;
    /// It frees memory.
    FREES = 1 << 5;
    /// Its effects are those of the ops in its regions.
    RECURSIVE_EFFECTS = 1 << 6;
    /// Its two operands can be swapped.
    COMMUTATIVE = 1 << 7;
    /// It is pure, has no operands and one result, and its first property is that result's value.
    CONSTANT = 1 << 8 | Self::PURE.0;
    /// It ends a block.
    TERMINATOR = 1 << 9;
    /// Its regions use no value from outside them.
    #[doc(alias = "IsolatedFromAbove")]
    ISOLATED = 1 << 10;
    /// Its regions are graphs: each has one block at most, where a use may come before its definition.
    GRAPH_REGIONS = 1 << 11 | 1 << 13;
    /// The blocks of its regions need no terminator.
    NO_TERMINATOR = 1 << 12;
    /// Each of its regions has one block at most.
    SINGLE_BLOCK = 1 << 13;
    /// Its property `sym_name`, when set, defines a symbol.
    SYMBOL = 1 << 14;
    /// The ops directly inside it define symbols with unique names.
    SYMBOL_TABLE = 1 << 15;
    /// It must be the first op of its block, as a landing pad must.
    LEADS_BLOCK = 1 << 16;
    /// On vectors or tensors it does for each element what it does for scalars. They all have one shape,
    /// which every result has too, and a scalar operand serves each element.
    #[doc(alias = "ElementwiseMappable")]
    ELEMENTWISE = 1 << 17;
}

impl Traits {
    /// No facts.
    pub const NONE: Self = Self(0);

    pub(crate) const UNKNOWN: Self = Self(1 << 31);
    /// What [`Self::CONSTANT`] has beyond the traits that it implies.
    pub(crate) const CONSTANT_ITSELF: Self = Self(Self::CONSTANT.0 & !Self::PURE.0);
    pub(crate) const MAY_DEFINE_SYMBOL: Self = Self::SYMBOL.union(Self::UNKNOWN);

    /// The trait that `dialect!` spells `name`.
    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|&(traits, _)| traits)
    }

    /// The facts of both.
    #[inline]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether all of `other` hold.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    #[inline]
    pub(crate) const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Traits {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}
