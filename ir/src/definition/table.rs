//! Ops that are defined when they are first asked for, from a table.
//!
//! A definition lives as long as the program, like one that `dialect!` compiled, and is as fast to use.

#![warn(missing_docs)]

use std::any::Any;
use std::fmt;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Arity, Group, LazyIndex, OpDef, PropertyDef, UNKNOWN_DIALECT};
use crate::support::property;
use crate::text::{OpParser, OpPrinter};
use crate::{Attr, AttrValue, Context, Dialect, DialectName, Folded, Ir, Op, OpName, Result, Traits};
use crate::{TypedOp, Value};

/// A family of ops of one dialect, which costs nothing to compile or to register.
///
/// The dialect lists it in its `tables` hook. Each row is an [`OpDefinition`], and its hooks find the row
/// as an interface of the op.
///
/// ```
/// use unbraid_ir::{Context, DialectRegistry, Ir, OpDefinition, OpTable, text, verify};
///
/// unbraid_ir::dialect! {
///     dialect bits { tables = &[&GATES]; }
///
///     #[template] #[pure]
///     op Gate(inputs: [I1]) -> (output: I1) {
///         format "$inputs attr-dict";
///         verify = |ir, gate| match gate.interface::<Inputs>(ir) {
///             Some(&Inputs(count)) if count != gate.operand_count(ir) => Err(format!("takes {count}").into()),
///             _ => Ok(()),
///         };
///     }
/// }
///
/// struct Inputs(usize);
///
/// static GATES: OpTable = OpTable::new::<Dialect>(|| {
///     let gate = |(name, count)| OpDefinition::like::<Gate>(name).implements(Inputs(count));
///     [("bits.one", 0), ("bits.not", 1), ("bits.nand", 2)].map(gate).into()
/// });
///
/// # fn main() -> unbraid_ir::Result {
/// let mut registry = DialectRegistry::new();
/// registry.add::<Dialect>();
/// let mut ir = Ir::new(&Context::with_registry(registry));
/// let module = text::parse(&mut ir, "example", "%0 = bits.one\n%1 = bits.nand %0")?;
/// assert_eq!(verify(&ir, *module).unwrap_err().message(), "'bits.nand' op takes 2");
/// # Ok(()) }
/// ```
pub struct OpTable {
    dialect: fn() -> DialectName,
    rows: fn() -> Vec<OpDefinition>,
    defined: OnceLock<Defined>,
}

struct Defined {
    ops: Vec<OpName>,
    by_name: FxHashMap<&'static str, OpName>,
}

impl OpTable {
    /// The ops of the dialect `D` that `rows` gives. It runs once, on first use.
    pub const fn new<D: Dialect>(rows: fn() -> Vec<OpDefinition>) -> Self {
        Self { dialect: D::dialect_name, rows, defined: OnceLock::new() }
    }

    fn defined(&self) -> &Defined {
        self.defined.get_or_init(|| {
            let ops: Vec<_> = (self.rows)().into_iter().map(|row| row.define((self.dialect)())).collect();
            Defined { by_name: ops.iter().map(|&op| (op.def().name, op)).collect(), ops }
        })
    }

    /// All of them, in the order of the rows.
    pub fn ops(&self) -> &[OpName] {
        &self.defined().ops
    }

    /// The op of the row at `index`.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn at(&self, index: usize) -> OpName {
        self.ops()[index]
    }

    /// The op with the full name `name`.
    pub fn get(&self, name: &str) -> Option<OpName> {
        self.defined().by_name.get(name).copied()
    }
}

impl fmt::Debug for OpTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.ops()).finish()
    }
}

/// A row of an [`OpTable`]: what an `op` of [`dialect!`](crate::dialect) declares, as a value.
#[must_use]
pub struct OpDefinition {
    def: OpDef,
    operands: Vec<Group>,
    results: Vec<Group>,
    regions: Vec<Group>,
    properties: Vec<PropertyDef>,
    interfaces: Vec<&'static (dyn Any + Send + Sync)>,
}

impl OpDefinition {
    /// An op with nothing declared. `name` starts with the dialect's.
    pub fn new(name: impl Into<String>) -> Self {
        Self::copy(&OpDef::new("", &UNKNOWN_DIALECT), name.into())
    }

    /// A kind of op with all that the `#[template]` op `T` declares. Its hooks are handed the op as a `T`.
    ///
    /// A format of `T` knows only the parts of `T`, and writes further attributes in `attr-dict`.
    pub fn like<T: TypedOp>(name: impl Into<String>) -> Self {
        Self::copy(T::op_name().def(), name.into())
    }

    fn copy(model: &OpDef, name: String) -> Self {
        Self {
            def: OpDef { name: name.leak(), index: LazyIndex::new(), ..*model },
            operands: model.operands.to_vec(),
            results: model.results.to_vec(),
            regions: model.regions.to_vec(),
            properties: model.properties.to_vec(),
            interfaces: model.interfaces.to_vec(),
        }
    }

    /// Adds traits.
    pub fn traits(mut self, traits: Traits) -> Self {
        self.def.traits = self.def.traits | traits;
        self
    }

    /// Adds an operand. If several vary in number, the op has the property `operandSegmentSizes`.
    pub fn operand(mut self, name: &'static str, arity: Arity) -> Self {
        self.operands.push(Group { name, arity });
        self
    }

    /// Adds a result. If several vary in number, the op has the property `resultSegmentSizes`.
    pub fn result(mut self, name: &'static str, arity: Arity) -> Self {
        self.results.push(Group { name, arity });
        self
    }

    /// Adds a region.
    pub fn region(mut self, name: &'static str) -> Self {
        self.regions.push(Group { name, arity: Arity::One });
        self
    }

    /// Adds a property of the kind `K`, in the next slot.
    pub fn attribute<K: AttrValue + ?Sized + 'static>(mut self, name: &'static str, required: bool) -> Self {
        self.properties.push(property::<K>(name, required, None));
        self
    }

    /// Adds a property of the kind `K` whose empty slot stands for `default`.
    pub fn attribute_with_default<K: AttrValue + ?Sized + 'static>(
        mut self,
        name: &'static str,
        default: fn(&Context) -> Attr,
    ) -> Self {
        self.properties.push(property::<K>(
            name,
            false,
            Some(Box::leak(Box::new(move |cx: &Context| Some(default(cx))))),
        ));
        self
    }

    /// Adds an interface, which hides an earlier one of its type. It is also how a row reaches the hooks.
    pub fn implements(mut self, interface: impl Any + Send + Sync) -> Self {
        self.interfaces.insert(0, Box::leak(Box::new(interface)));
        self
    }

    /// Sets the verifier, in place of any checks of types and any verifier that it had.
    pub fn verify(mut self, verify: fn(&Ir, Op) -> Result) -> Self {
        self.def.verify = Some(verify);
        self
    }

    /// Sets the fold hook.
    pub fn fold(mut self, fold: fn(&mut Ir, Op) -> Option<Folded>) -> Self {
        self.def.fold = Some(fold);
        self
    }

    /// Sets the custom syntax.
    pub fn syntax(
        mut self,
        parse: fn(&mut OpParser<'_, '_>) -> Result,
        print: fn(&mut OpPrinter<'_, '_>, Op),
    ) -> Self {
        (self.def.parse, self.def.print) = (Some(parse), Some(print));
        self
    }

    /// Sets the hook that suggests a name for the result at an index.
    pub fn result_name(mut self, suggest: fn(&Ir, Op, usize, &mut String)) -> Self {
        self.def.result_name = Some(suggest);
        self
    }

    /// Sets the hook that suggests a name for an argument of a block in the op's regions.
    pub fn argument_name(mut self, suggest: fn(&Ir, Op, Value, &mut String)) -> Self {
        self.def.argument_name = Some(suggest);
        self
    }

    fn define(mut self, dialect: DialectName) -> OpName {
        let name = self.def.name;
        assert!(
            name.strip_prefix(dialect.as_str()).is_some_and(|rest| rest.starts_with('.')),
            "`{name}` is in a table of the dialect `{dialect:?}`; start its name with that and a dot"
        );
        let mut segments = |groups: &[Group], name| {
            (groups.iter().filter(|group| group.arity != Arity::One).count() > 1).then(|| {
                self.properties.push(property::<[i32]>(name, true, None));
                u8::try_from(self.properties.len() - 1).expect("an op has fewer than 256 properties")
            })
        };
        let operand_segments =
            self.def.operand_segments.or_else(|| segments(&self.operands, "operandSegmentSizes"));
        let result_segments =
            self.def.result_segments.or_else(|| segments(&self.results, "resultSegmentSizes"));
        OpName::new(Box::leak(Box::new(OpDef {
            dialect: dialect.def(),
            operands: self.operands.leak(),
            results: self.results.leak(),
            regions: self.regions.leak(),
            properties: self.properties.leak(),
            interfaces: self.interfaces.leak(),
            operand_segments,
            result_segments,
            ..self.def
        })))
    }
}

impl fmt::Debug for OpDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OpDefinition").field(&self.def.name).finish()
    }
}
