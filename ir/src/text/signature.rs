//! The syntax of a function's signature, and of a whole function.

use smallvec::SmallVec;

use super::{Argument, OpParser, OpPrinter, RegionStyle, Types};
use crate::interfaces::{ARGUMENT_ATTRIBUTES, FunctionLike, RESULT_ATTRIBUTES};
use crate::{Attr, Context, Op, Region, Result, Type};

const NAME: &str = "sym_name";
const VISIBILITY: &str = "sym_visibility";
const NOT_A_FUNCTION: &str = "only an op that implements `FunctionLike` is written as a function";

/// `(%a: i32 {..}, ...) -> (i32 {..})`, as [`OpParser::signature`] reads and [`OpPrinter::signature`] writes it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Signature {
    /// The types of the parameters.
    pub inputs: Types,
    /// The types of the results.
    pub results: Types,
    /// The parameters that were read, if they have names: what [`OpParser::region`] takes.
    pub arguments: SmallVec<[Argument; 4]>,
    /// An array with a dictionary for each parameter, unless all would be empty.
    pub input_attributes: Option<Attr>,
    /// An array with a dictionary for each result, unless all would be empty.
    pub result_attributes: Option<Attr>,
    /// Whether `...` follows the parameters.
    pub is_variadic: bool,
}

impl Signature {
    /// A signature with these types, and nothing else.
    pub fn new(inputs: &[Type], results: &[Type]) -> Self {
        Self { inputs: inputs.into(), results: results.into(), ..Self::default() }
    }
}

/// The parameters or the results of a signature.
#[derive(Default)]
struct Side {
    types: Types,
    /// A dictionary for each, up to the last that has attributes.
    attributes: Vec<Attr>,
}

impl Side {
    fn push(&mut self, ty: Type, attributes: Option<Attr>) {
        if let Some(attributes) = attributes.filter(|&attributes| attributes != Attr::EMPTY_DICTIONARY) {
            self.attributes.resize(self.types.len(), Attr::EMPTY_DICTIONARY);
            self.attributes.push(attributes);
        }
        self.types.push(ty);
    }

    /// Reads a type and its attributes.
    fn parse_unnamed(&mut self, p: &mut OpParser<'_, '_>) -> Result {
        let ty = p.ty()?;
        self.push(ty, p.peek("{").then(|| p.dictionary()).transpose()?);
        Ok(())
    }

    fn finish(mut self, cx: &Context) -> (Types, Option<Attr>) {
        let attributes = (!self.attributes.is_empty()).then(|| {
            self.attributes.resize(self.types.len(), Attr::EMPTY_DICTIONARY);
            Attr::array(cx, &self.attributes)
        });
        (self.types, attributes)
    }
}

/// Functions.
impl OpParser<'_, '_> {
    /// `(parameters) -> results`. Either all parameters have names or none has, and the arrow is optional.
    #[doc(alias = "parseFunctionSignature")]
    pub fn signature(&mut self, may_be_variadic: bool) -> Result<Signature> {
        let (mut inputs, mut outputs) = (Side::default(), Side::default());
        let (mut arguments, mut is_variadic) = (SmallVec::new(), false);
        self.delimited("(", ")", |p| {
            if is_variadic {
                return Err(p.error("`...` must come last"));
            }
            is_variadic = may_be_variadic && p.eat("...");
            if is_variadic {
                return Ok(());
            }
            let has_name = p.peek("%");
            if !inputs.types.is_empty() && has_name == arguments.is_empty() {
                return Err(p.error("either all parameters have names, or none has"));
            }
            if has_name {
                let argument = p.argument()?;
                inputs.push(argument.ty, argument.attributes);
                arguments.push(argument);
                return Ok(());
            }
            inputs.parse_unnamed(p)?;
            p.skip_location()
        })?;
        if self.eat("->") {
            if self.peek("(") {
                self.delimited("(", ")", |p| outputs.parse_unnamed(p))?;
            } else {
                outputs.push(self.ty()?, None);
            }
        }
        let (inputs, input_attributes) = inputs.finish(self.context());
        let (results, result_attributes) = outputs.finish(self.context());
        Ok(Signature { inputs, results, arguments, input_attributes, result_attributes, is_variadic })
    }

    /// All that follows the name of a [`FunctionLike`] op that is written like `func.func`.
    ///
    /// # Panics
    /// If the op lacks that interface.
    #[doc(alias = "parseFunctionOp")]
    pub fn function(&mut self) -> Result {
        let cx = self.context();
        let function = *self.op_name().interface::<FunctionLike>(cx).expect(NOT_A_FUNCTION);
        if let Some(visibility @ ("public" | "private" | "nested")) = self.peek_keyword() {
            self.keyword()?;
            self.set_attribute(VISIBILITY, Attr::string(cx, visibility));
        }
        let name = self.symbol_name()?;
        self.set_attribute(NAME, name);
        let signature = self.signature(false)?;
        let ty = Type::function(cx, &signature.inputs, &signature.results);
        self.set_attribute(function.signature, Attr::from_type(cx, ty));
        for (name, lists) in [
            (ARGUMENT_ATTRIBUTES, signature.input_attributes),
            (RESULT_ATTRIBUTES, signature.result_attributes),
        ] {
            lists.inspect(|&lists| self.set_attribute(name, lists));
        }
        self.attr_dict_with_keyword()?;
        if self.peek("{") {
            let start = self.mark();
            let body = self.region(&signature.arguments)?;
            if body.is_empty(self.ir()) {
                let message = "a function's body cannot be empty; a declaration has no braces";
                return Err(self.error_at(start, message));
            }
            self.add_region(body);
        }
        Ok(())
    }
}

/// The attributes of the parameter or result at `index`, unless it has none.
fn attributes_at(cx: &Context, lists: Option<Attr>, index: usize) -> Option<Attr> {
    lists?.as_array(cx)?.get(index).copied().filter(|&attributes| attributes != Attr::EMPTY_DICTIONARY)
}

/// Functions.
impl OpPrinter<'_, '_> {
    /// `(parameters) -> results`. If `body` has a block, the parameters are that block's arguments.
    #[doc(alias = "printFunctionSignature")]
    pub fn signature(&mut self, signature: &Signature, body: Option<Region>) {
        let (ir, Signature { inputs, results, .. }) = (self.ir(), signature);
        self.write("(");
        match body.and_then(|body| body.entry(ir)) {
            Some(entry) => self.comma_separated(entry.arguments(ir).enumerate(), |p, (index, argument)| {
                p.argument(argument, attributes_at(ir, signature.input_attributes, index));
            }),
            None => self.unnamed(inputs, signature.input_attributes),
        }
        if signature.is_variadic {
            self.write(if inputs.is_empty() { "..." } else { ", ..." });
        }
        self.write(")");
        if attributes_at(ir, signature.result_attributes, 0).is_none() && results.len() <= 1 {
            return self.arrow_types(results.iter().copied());
        }
        self.write(" -> (");
        self.unnamed(results, signature.result_attributes);
        self.write(")");
    }

    fn unnamed(&mut self, types: &[Type], lists: Option<Attr>) {
        self.comma_separated(types.iter().enumerate(), |p, (index, &ty)| {
            p.ty(ty);
            if let Some(attributes) = attributes_at(p.context(), lists, index) {
                p.write(" ");
                p.attribute(attributes);
            }
        });
    }

    /// What [`OpParser::function`] reads, with its leading space.
    ///
    /// # Panics
    /// If the op is not [`FunctionLike`].
    #[doc(alias = "printFunctionOp")]
    pub fn function(&mut self, op: impl Into<Op>) {
        let (ir, op) = (self.ir(), op.into());
        let function = *op.interface::<FunctionLike>(ir).expect(NOT_A_FUNCTION);
        let get = |name| op.property(ir, name).or_else(|| op.attribute(ir, name));
        self.write(" ");
        if let Some(visibility) = get(VISIBILITY).and_then(|visibility| visibility.as_str(ir)) {
            self.write(visibility);
            self.write(" ");
        }
        self.symbol_name(get(NAME).and_then(|name| name.as_bytes(ir)).unwrap_or_default());
        let (inputs, results) =
            function.signature(ir, op).and_then(|ty| ty.as_function(ir)).unwrap_or_default();
        let signature = Signature {
            input_attributes: get(ARGUMENT_ATTRIBUTES),
            result_attributes: get(RESULT_ATTRIBUTES),
            ..Signature::new(inputs, results)
        };
        let body = function.body(ir, op);
        self.signature(&signature, Some(body));
        let elided = [NAME, function.signature, VISIBILITY, ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES];
        self.attr_dict_with_keyword(op, &elided);
        if !body.is_empty(ir) {
            self.write(" ");
            self.region(body, RegionStyle::FULL.entry_arguments(false));
        }
    }
}
