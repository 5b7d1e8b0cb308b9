//! The Rust that a user supplies in place of C++, by name.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use unbraid_ir::text::{OpParser, OpPrinter, Parser, Printer, UnresolvedOperand};
use unbraid_ir::{Attr, Block, Builder, Context, Folded, Ir, Op, Part, Region, Result, Traits, Type, Value};

use crate::Loader;

/// One argument of `custom<Name>(..)` in an op's format. Only the field for its kind is used.
///
/// A parser fills it in, and finds it filled in for `ref(..)`. `V` is an [`UnresolvedOperand`] there, and a
/// [`Value`] in a printer. What is single or optional is a list of one item at most.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Argument<V> {
    /// For `$operand`.
    pub operands: Vec<V>,
    /// For an `$operand` that is a list of lists: how many of the operands each list has.
    pub lengths: Vec<usize>,
    /// For `type($x)`.
    pub types: Vec<Type>,
    /// For `$attribute`, unless it is absent or the default. For `attr-dict` a printer gets the discardable
    /// attributes, and a parser calls [`OpParser::attr_dict`] or [`OpParser::set_attribute`].
    pub attribute: Option<Attr>,
    /// For `$region`.
    pub regions: Vec<Region>,
    /// For `$successor`.
    pub successors: Vec<Block>,
    /// For a string, which in ODS is a piece of C++.
    pub text: &'static str,
}

impl<V> Argument<V> {
    pub(crate) fn new() -> Self {
        let (operands, lengths, types) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            operands,
            lengths,
            types,
            attribute: None,
            regions: Vec::new(),
            successors: Vec::new(),
            text: "",
        }
    }
}

type ParseDirective =
    dyn Fn(&mut OpParser<'_, '_>, &mut [Argument<UnresolvedOperand>]) -> Result + Send + Sync;
type PrintDirective = dyn Fn(&mut OpPrinter<'_, '_>, Op, &[Argument<Value>]) + Send + Sync;

pub(crate) struct Directive {
    pub(crate) parse: Box<ParseDirective>,
    pub(crate) print: Box<PrintDirective>,
}

impl Directive {
    pub(crate) fn new(
        parse: impl Fn(&mut OpParser<'_, '_>, &mut [Argument<UnresolvedOperand>]) -> Result
        + Send
        + Sync
        + 'static,
        print: impl Fn(&mut OpPrinter<'_, '_>, Op, &[Argument<Value>]) + Send + Sync + 'static,
    ) -> Self {
        Self { parse: Box::new(parse), print: Box::new(print) }
    }
}

type ParseParameters = dyn Fn(&mut Parser<'_>, &mut [Option<Attr>]) -> Result + Send + Sync;
type PrintParameters = dyn Fn(&mut Printer<'_>, &[Option<Attr>]) + Send + Sync;

pub(crate) struct ParameterDirective {
    pub(crate) parse: Box<ParseParameters>,
    pub(crate) print: Box<PrintParameters>,
}

pub(crate) type ParametricVerifier = Arc<dyn Fn(&Context, Part) -> Result + Send + Sync>;
type Verifier = Arc<dyn Fn(&Ir, Op) -> Result + Send + Sync>;
type ResultTypes = Arc<dyn Fn(&Context, &[Type], &[Option<Attr>]) -> Result<Vec<Type>> + Send + Sync>;
type OpSyntax = (fn(&mut OpParser<'_, '_>) -> Result, fn(&mut OpPrinter<'_, '_>, Op));
type ConstantBuilder = fn(&mut Builder<'_>, Attr, Type) -> Option<Value>;

#[derive(Clone, Default)]
pub(crate) struct OpHooks {
    pub(crate) syntax: Option<OpSyntax>,
    pub(crate) verify: Option<Verifier>,
    pub(crate) fold: Option<fn(&mut Ir, Op) -> Option<Folded>>,
    pub(crate) result_types: Option<ResultTypes>,
    pub(crate) traits: Traits,
    pub(crate) interfaces: Vec<Arc<dyn Any + Send + Sync>>,
}

impl OpHooks {
    /// Whether one of them takes the place of what `gap` says is missing.
    pub(crate) fn fills(&self, gap: &str) -> bool {
        self.verify.is_some() && gap == unbraid_spec::NATIVE_VERIFIER
            || self.fold.is_some() && gap == unbraid_spec::NATIVE_FOLDER
    }
}

#[derive(Clone, Default)]
pub(crate) struct Hooks {
    pub(crate) ops: FxHashMap<String, OpHooks>,
    pub(crate) directives: FxHashMap<String, Arc<Directive>>,
    /// By the name of a directive, or by that of a type or an attribute for all its syntax.
    pub(crate) parameter_directives: FxHashMap<String, Arc<ParameterDirective>>,
    pub(crate) parametric_verifiers: FxHashMap<String, ParametricVerifier>,
    pub(crate) constant_builders: FxHashMap<String, ConstantBuilder>,
}

impl Hooks {
    /// The ops, types and attributes that they name, in order.
    pub(crate) fn subjects(&self) -> Vec<&str> {
        let parametrics = self.parameter_directives.keys().filter(|name| name.starts_with(['!', '#']));
        let mut names: Vec<_> = self
            .ops
            .keys()
            .chain(parametrics)
            .chain(self.parametric_verifiers.keys())
            .map(String::as_str)
            .collect();
        names.sort_unstable();
        names
    }
}

/// Rust in place of C++. Each names its op in full, such as `toy.add`. [`load`](Self::load) fails if the
/// dialect is loaded and has no such op.
impl Loader {
    fn hooks(&mut self) -> &mut Hooks {
        Arc::make_mut(self.hooks.get_or_insert_default())
    }

    fn op(&mut self, name: &str, edit: impl FnOnce(&mut OpHooks)) -> &mut Self {
        edit(self.hooks().ops.entry(name.to_owned()).or_default());
        self
    }

    /// Supplies `custom<name>(..)` to the formats of all ops, in place of any that is built in.
    ///
    /// Each function gets one [`Argument`] for each that the format lists. A directive that starts an optional
    /// group reads nothing if the group is absent.
    pub fn directive(
        &mut self,
        name: &str,
        parse: impl Fn(&mut OpParser<'_, '_>, &mut [Argument<UnresolvedOperand>]) -> Result
        + Send
        + Sync
        + 'static,
        print: impl Fn(&mut OpPrinter<'_, '_>, Op, &[Argument<Value>]) + Send + Sync + 'static,
    ) -> &mut Self {
        self.hooks().directives.insert(name.to_owned(), Arc::new(Directive::new(parse, print)));
        self
    }

    /// Supplies `custom<name>(..)` to the formats of types and attributes. Each function gets the parameters
    /// that the format lists.
    ///
    /// With a name such as `!toy.struct` or `#toy.layout`, it is all that follows the mnemonic, and gets all
    /// parameters. An integer is an attribute of its C++ width, a list is an array, and a default is `None`.
    pub fn parameter_syntax(
        &mut self,
        name: &str,
        parse: impl Fn(&mut Parser<'_>, &mut [Option<Attr>]) -> Result + Send + Sync + 'static,
        print: impl Fn(&mut Printer<'_>, &[Option<Attr>]) + Send + Sync + 'static,
    ) -> &mut Self {
        let directive = ParameterDirective { parse: Box::new(parse), print: Box::new(print) };
        self.hooks().parameter_directives.insert(name.to_owned(), Arc::new(directive));
        self
    }

    /// Supplies the verifier of a type or an attribute, such as `!toy.struct`. It runs when one is parsed.
    pub fn parameter_verifier(
        &mut self,
        name: &str,
        verify: impl Fn(&Context, Part) -> Result + Send + Sync + 'static,
    ) -> &mut Self {
        self.hooks().parametric_verifiers.insert(name.to_owned(), Arc::new(verify));
        self
    }

    /// Supplies all syntax that follows the name of `op`, in place of any format.
    pub fn syntax(
        &mut self,
        op: &str,
        parse: fn(&mut OpParser<'_, '_>) -> Result,
        print: fn(&mut OpPrinter<'_, '_>, Op),
    ) -> &mut Self {
        self.op(op, |hooks| hooks.syntax = Some((parse, print)))
    }

    /// Supplies the result types that the format of `op` leaves out, from the types of its operands and from its
    /// properties in declared order.
    #[doc(alias = "inferReturnTypes")]
    pub fn result_types(
        &mut self,
        op: &str,
        infer: impl Fn(&Context, &[Type], &[Option<Attr>]) -> Result<Vec<Type>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.op(op, |hooks| hooks.result_types = Some(Arc::new(infer)))
    }

    /// Supplies the verifier of `op`. It runs once all that was loaded holds.
    pub fn verifier(
        &mut self,
        op: &str,
        verify: impl Fn(&Ir, Op) -> Result + Send + Sync + 'static,
    ) -> &mut Self {
        self.op(op, |hooks| hooks.verify = Some(Arc::new(verify)))
    }

    /// Supplies the fold hook of `op`.
    pub fn fold(&mut self, op: &str, fold: fn(&mut Ir, Op) -> Option<Folded>) -> &mut Self {
        self.op(op, |hooks| hooks.fold = Some(fold))
    }

    /// Adds traits to `op`, such as effects that its definition leaves to C++.
    pub fn traits(&mut self, op: &str, traits: Traits) -> &mut Self {
        self.op(op, |hooks| hooks.traits = hooks.traits | traits)
    }

    /// Gives `op` an [interface](unbraid_ir::interfaces), in place of any of the same type.
    pub fn interface(&mut self, op: &str, interface: impl Any + Send + Sync) -> &mut Self {
        self.op(op, |hooks| hooks.interfaces.push(Arc::new(interface)))
    }

    /// Supplies the function that builds an op of `dialect` for a folded constant.
    pub fn materialize_constant(
        &mut self,
        dialect: &str,
        build: fn(&mut Builder<'_>, Attr, Type) -> Option<Value>,
    ) -> &mut Self {
        self.hooks().constant_builders.insert(dialect.to_owned(), build);
        self
    }
}
