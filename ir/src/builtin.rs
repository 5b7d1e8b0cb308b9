//! The builtin dialect, which every context knows.

use std::ops::Deref;

use crate::definition::{Arity, DialectDef, Group, OpDef, PropertyDef};
use crate::{
    Block, BlockPoint, DialectName, Ir, Location, Op, OpName, OpState, OperandSource, Traits, TypedOp,
};

/// The builtin dialect.
pub struct Dialect;

impl crate::Dialect for Dialect {
    fn dialect_name() -> DialectName {
        DialectName::new(&DIALECT)
    }
}

static DIALECT: DialectDef = DialectDef { ops: &[&MODULE, &CAST], ..DialectDef::new("builtin") };

const fn string(name: &'static str) -> PropertyDef {
    PropertyDef {
        name,
        required: false,
        default: None,
        accepts: |cx, a| a.as_bytes(cx).is_some(),
        expected: "a string",
    }
}

static MODULE: OpDef = OpDef {
    traits: Traits::ISOLATED
        .union(Traits::GRAPH_REGIONS)
        .union(Traits::NO_TERMINATOR)
        .union(Traits::SYMBOL)
        .union(Traits::SYMBOL_TABLE),
    regions: &[Group { name: "body", arity: Arity::One }],
    properties: &[string("sym_name"), string("sym_visibility")],
    default_dialect: Some("builtin"),
    ..OpDef::new("builtin.module", &DIALECT)
};

static CAST: OpDef = OpDef {
    traits: Traits::PURE,
    operands: &[Group { name: "inputs", arity: Arity::Variadic }],
    results: &[Group { name: "outputs", arity: Arity::Variadic }],
    ..OpDef::new("builtin.unrealized_conversion_cast", &DIALECT)
};

macro_rules! typed {
    ($($(#[$doc:meta])* $name:ident $def:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(Op);
        impl From<$name> for Op { fn from(op: $name) -> Op { op.0 } }
        impl Deref for $name { type Target = Op; fn deref(&self) -> &Op { &self.0 } }
        impl TypedOp for $name {
            type Adaptor<S: OperandSource> = ();
            fn op_name() -> OpName { OpName::new(&$def) }
            fn from_op_unchecked(op: Op) -> Self { Self(op) }
            fn adapt<S: OperandSource>(self, _: &Ir, _: &S) {}
        }
    )*};
}

typed! {
    /// A container of symbols, and the root of a file.
    Module MODULE;
    /// Stands for a conversion between types that is yet to be given a meaning.
    UnrealizedConversionCast CAST;
}

impl Module {
    /// Makes an empty top-level module.
    pub fn new(ir: &mut Ir) -> Self {
        let op = ir.create_top_level(OpState::new(Self::op_name()).empty_regions(1), Location::UNKNOWN);
        let (region, prev) = BlockPoint::End(op.region(ir, 0)).resolve(ir);
        ir.insert_block(ir.regions.arena_of(region), region, prev, std::iter::empty());
        Self(op)
    }

    /// The block that holds its ops.
    pub fn body(self, ir: &Ir) -> Block {
        self.region(ir, 0).entry(ir).expect("a module that verifies has a block")
    }
}
