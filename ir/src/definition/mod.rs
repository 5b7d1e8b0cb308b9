//! The static tables that `dialect!` fills in, and the public names that point at them.
//!
//! The tables are public only so that the macro's output can name them. They are not part of the API.

mod argument;
mod names;
mod table;
mod traits;
mod typed;
mod value;

use std::any::Any;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::text::{OpParser, OpPrinter, Parser, Printer};
use crate::{Attr, Builder, Context, DialectRegistry, Folded, Ir, Op, Part, Result, Type, Value};

pub use self::argument::IntoAttr;
pub use self::names::{DialectName, OpName, ParametricName};
pub use self::table::{OpDefinition, OpTable};
pub use self::traits::Traits;
pub use self::typed::{Dialect, HasOperands, OperandSource, TypeConstraint, TypedOp, TypedType};
pub use self::value::{AttrValue, Symbol, SymbolName, Unit};

pub struct DialectDef {
    pub name: &'static str,
    pub ops: &'static [&'static OpDef],
    pub tables: &'static [&'static OpTable],
    pub types: &'static [&'static ParametricDef],
    pub attributes: &'static [&'static ParametricDef],
    /// What a dialect that is loaded at run time has in place of these lists. Its members point back at it, so
    /// they are made after it.
    pub loaded: Option<&'static OnceLock<Members>>,
    /// Whether ops, types and attributes that it does not declare pass through as unknown ones.
    pub open: bool,
    /// Whether it gives way to another dialect of its name.
    pub replaceable: bool,
    /// Runs when the dialect is registered: adds the dialects that it needs, and attaches interfaces.
    pub register: Option<fn(&mut DialectRegistry)>,
    pub materialize_constant: Option<MaterializeConstant>,
}

pub struct Members {
    pub ops: &'static [&'static OpDef],
    pub types: &'static [&'static ParametricDef],
    pub attributes: &'static [&'static ParametricDef],
}

/// It may carry data, since a loaded dialect has no code of its own. Such a default may turn out to be unknown.
pub type DefaultHook = &'static (dyn Fn(&Context) -> Option<Attr> + Sync);

type MaterializeConstant = fn(&mut Builder<'_>, Attr, Type) -> Option<Value>;

/// A dialect's type or attribute.
pub struct ParametricDef {
    pub dialect: &'static DialectDef,
    /// What follows the dialect's name and the dot.
    pub mnemonic: &'static str,
    pub interfaces: &'static [&'static (dyn Any + Send + Sync)],
    /// Reads what follows the mnemonic, and checks it.
    pub parse: fn(&mut Parser<'_>, ParametricName) -> Result<Part>,
    /// Writes what follows the mnemonic.
    pub print: fn(&mut Printer<'_>, Part),
    /// Suggests the name of an alias, by appending to the string.
    pub alias: Option<fn(&Context, Part, &mut String)>,
    /// Whether its first parameter is a name, by which it may refer to itself.
    pub recursive: bool,
}

pub struct OpDef {
    /// With the dialect's name, as in `arith.addi`.
    pub name: &'static str,
    pub dialect: &'static DialectDef,
    pub traits: Traits,
    pub operands: &'static [Group],
    pub results: &'static [Group],
    pub regions: &'static [Group],
    pub successors: &'static [Group],
    /// Slot `i` holds property `i`. Segment sizes are properties too.
    pub properties: &'static [PropertyDef],
    /// 1 if a last slot holds a dictionary of the properties that are not declared, else 0.
    pub extra_slots: u8,
    /// Whether the generic form writes its properties among its attributes, as for an op of IRDL.
    pub properties_as_attributes: bool,
    /// The slot of `operandSegmentSizes`. Without one, all operands that vary in number are equally many.
    pub operand_segments: Option<u8>,
    /// The slot of `resultSegmentSizes`.
    pub result_segments: Option<u8>,
    pub interfaces: &'static [&'static (dyn Any + Send + Sync)],
    /// Runs once counts, segments and properties are known to be right, and the ops inside are verified.
    pub verify: Option<fn(&Ir, Op) -> Result>,
    pub fold: Option<fn(&mut Ir, Op) -> Option<Folded>>,
    /// Reads what follows the op's name.
    pub parse: Option<fn(&mut OpParser<'_, '_>) -> Result>,
    /// Writes what follows the op's name.
    pub print: Option<fn(&mut OpPrinter<'_, '_>, Op)>,
    /// Suggests a name for the result at an index, such as `c0_i32`, by appending to the string.
    pub result_name: Option<fn(&Ir, Op, usize, &mut String)>,
    /// Suggests a name for an argument of a block in one of the op's regions.
    pub argument_name: Option<fn(&Ir, Op, Value, &mut String)>,
    /// The dialect whose name may be left out inside this op's regions.
    pub default_dialect: Option<&'static str>,
    pub index: LazyIndex,
}

/// A named run of operands, results, regions or successors.
#[derive(Clone, Copy)]
pub struct Group {
    pub name: &'static str,
    pub arity: Arity,
}

/// How many values an operand or a result stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arity {
    /// Exactly one.
    One,
    /// One or none.
    Optional,
    /// Any number.
    Variadic,
    /// A list of lists of operands, whose lengths are a dense array in this property slot.
    #[doc(hidden)]
    Nested(u8),
}

#[derive(Clone, Copy)]
pub struct PropertyDef {
    pub name: &'static str,
    pub required: bool,
    /// What an empty slot means. The generic form writes it out, as MLIR's does.
    pub default: Option<DefaultHook>,
    pub accepts: &'static (dyn Fn(&Context, Attr) -> bool + Sync),
    /// Completes "must be", as in "a string".
    pub expected: &'static str,
}

/// A dense number for an op's kind, given out on first use.
#[derive(Default)]
pub struct LazyIndex(AtomicU32);

impl LazyIndex {
    pub const fn new() -> Self {
        Self(AtomicU32::new(0))
    }

    /// The number, or 0 if it has not been asked for.
    #[inline(always)]
    pub(crate) fn peek(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }

    #[inline]
    fn get(&self) -> u32 {
        match self.peek() {
            0 => self.assign(),
            index => index,
        }
    }

    #[cold]
    fn assign(&self) -> u32 {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        let index = NEXT.fetch_add(1, Ordering::Relaxed);
        self.0
            .compare_exchange(0, index, Ordering::Relaxed, Ordering::Relaxed)
            .map_or_else(|won| won, |_| index)
    }
}

impl DialectDef {
    /// A dialect with nothing in it, to fill in with `..DialectDef::new(name)`.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            ops: &[],
            tables: &[],
            types: &[],
            attributes: &[],
            loaded: None,
            open: false,
            replaceable: false,
            register: None,
            materialize_constant: None,
        }
    }

    /// Its ops, but for those of its tables.
    pub(crate) fn listed_ops(&self) -> &'static [&'static OpDef] {
        self.loaded.and_then(OnceLock::get).map_or(self.ops, |members| members.ops)
    }

    /// Its types, or else its attributes.
    pub(crate) fn parametrics(&self, types: bool) -> &'static [&'static ParametricDef] {
        match self.loaded.and_then(OnceLock::get) {
            Some(members) => {
                if types {
                    members.types
                } else {
                    members.attributes
                }
            }
            None => {
                if types {
                    self.types
                } else {
                    self.attributes
                }
            }
        }
    }
}

impl OpDef {
    /// An op with nothing declared, to fill in with `..OpDef::new(name, dialect)`.
    pub const fn new(name: &'static str, dialect: &'static DialectDef) -> Self {
        Self {
            name,
            dialect,
            traits: Traits::NONE,
            operands: &[],
            results: &[],
            regions: &[],
            successors: &[],
            properties: &[],
            extra_slots: 0,
            properties_as_attributes: false,
            operand_segments: None,
            result_segments: None,
            interfaces: &[],
            verify: None,
            fold: None,
            parse: None,
            print: None,
            result_name: None,
            argument_name: None,
            default_dialect: None,
            index: LazyIndex::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn slot_count(&self) -> usize {
        self.properties.len() + usize::from(self.extra_slots)
    }

    /// The slot for properties that are not declared. For an unknown op it holds any attribute.
    #[inline]
    pub(crate) fn undeclared_slot(&self) -> Option<usize> {
        (self.extra_slots != 0).then_some(self.properties.len())
    }
}

static UNKNOWN_DIALECT: DialectDef = DialectDef::new("");

/// The slot where an unknown op keeps its name, after the one for its properties.
pub(crate) const UNKNOWN_NAME_SLOT: usize = 1;

const ANY_NUMBER: &[Group] = &[Group { name: "", arity: Arity::Variadic }];

/// The kind of every op that no registered dialect declares.
pub(crate) static UNKNOWN_OP: OpDef = OpDef {
    traits: Traits::UNKNOWN,
    operands: ANY_NUMBER,
    results: ANY_NUMBER,
    regions: ANY_NUMBER,
    successors: ANY_NUMBER,
    extra_slots: 2,
    ..OpDef::new("", &UNKNOWN_DIALECT)
};
