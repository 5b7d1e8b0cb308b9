//! The syntax of functions and of indirect calls.

use smallvec::SmallVec;
use unbraid_ir::text::{Argument, OpParser, OpPrinter, RegionStyle, Types};
use unbraid_ir::{Attr, Context, Result, Type};

use super::{CallIndirect, Func};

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

    fn into_attributes(mut self, cx: &Context) -> Option<Attr> {
        (!self.attributes.is_empty()).then(|| {
            self.attributes.resize(self.types.len(), Attr::EMPTY_DICTIONARY);
            Attr::array(cx, &self.attributes)
        })
    }
}

/// Reads `(%a: i32 {..}) -> (i32 {..})`, and returns the parameters if they have names.
fn parse_signature(p: &mut OpParser<'_, '_>) -> Result<SmallVec<[Argument; 4]>> {
    let (mut inputs, mut outputs, mut named) = (Side::default(), Side::default(), SmallVec::new());
    p.delimited("(", ")", |p| {
        let has_name = p.peek("%");
        if !inputs.types.is_empty() && has_name == named.is_empty() {
            return Err(p.error("either all parameters have names, or none has"));
        }
        if has_name {
            let argument = p.argument()?;
            inputs.push(argument.ty, argument.attributes);
            named.push(argument);
            return Ok(());
        }
        inputs.parse_unnamed(p)?;
        p.skip_location()
    })?;
    if p.eat("->") {
        if p.peek("(") {
            p.delimited("(", ")", |p| outputs.parse_unnamed(p))?
        } else {
            outputs.push(p.ty()?, None)
        }
    }
    let cx = p.context();
    let signature = Type::function(cx, &inputs.types, &outputs.types);
    p.set_property_at(Func::FUNCTION_TYPE_SLOT, Attr::from_type(cx, signature));
    p.set_property_at(Func::ARG_ATTRS_SLOT, inputs.into_attributes(cx));
    p.set_property_at(Func::RES_ATTRS_SLOT, outputs.into_attributes(cx));
    Ok(named)
}

pub(super) fn parse_func(p: &mut OpParser<'_, '_>) -> Result {
    if let Some(visibility @ ("public" | "private" | "nested")) = p.peek_keyword() {
        p.keyword()?;
        let visibility = Attr::string(p.context(), visibility);
        p.set_property_at(Func::SYM_VISIBILITY_SLOT, visibility);
    }
    let name = p.symbol_name()?;
    p.set_property_at(Func::SYM_NAME_SLOT, name);
    let parameters = parse_signature(p)?;
    p.attr_dict_with_keyword()?;
    if p.peek("{") {
        let start = p.mark();
        let body = p.region(&parameters)?;
        if body.is_empty(p.ir()) {
            return Err(p.error_at(start, "a function's body cannot be empty; a declaration has no braces"));
        }
        p.add_region(body);
    }
    Ok(())
}

/// The attributes of the parameter or result at `index`, unless it has none.
fn attributes_at(lists: Option<&[Attr]>, index: usize) -> Option<Attr> {
    lists?.get(index).copied().filter(|&attributes| attributes != Attr::EMPTY_DICTIONARY)
}

fn print_unnamed(p: &mut OpPrinter<'_, '_>, types: &[Type], lists: Option<&[Attr]>) {
    p.comma_separated(types.iter().enumerate(), |p, (index, &ty)| {
        p.ty(ty);
        if let Some(attributes) = attributes_at(lists, index) {
            p.write(" ");
            p.attribute(attributes);
        }
    });
}

fn print_signature(p: &mut OpPrinter<'_, '_>, op: Func) {
    let ir = p.ir();
    let (inputs, outputs) = op.function_type(ir).as_function(ir).unwrap_or_default();
    let (input_lists, output_lists) = (op.arg_attrs(ir), op.res_attrs(ir));
    p.write("(");
    match op.body(ir).entry(ir) {
        Some(entry) => p.comma_separated(entry.arguments(ir).enumerate(), |p, (index, argument)| {
            p.argument(argument, attributes_at(input_lists, index));
        }),
        None => print_unnamed(p, inputs, input_lists),
    }
    p.write(")");
    if attributes_at(output_lists, 0).is_none() && outputs.len() <= 1 {
        return p.arrow_types(outputs.iter().copied());
    }
    p.write(" -> (");
    print_unnamed(p, outputs, output_lists);
    p.write(")");
}

pub(super) fn print_func(p: &mut OpPrinter<'_, '_>, op: Func) {
    let ir = p.ir();
    p.write(" ");
    if let Some(visibility) = op.sym_visibility(ir) {
        p.write(visibility);
        p.write(" ");
    }
    p.symbol_name(op.symbol_name(ir).and_then(|name| name.as_bytes(ir)).unwrap_or_default());
    print_signature(p, op);
    p.attr_dict_with_keyword(op, &["sym_name", "function_type", "sym_visibility", "arg_attrs", "res_attrs"]);
    if !op.is_declaration(ir) {
        p.write(" ");
        p.region(op.body(ir), RegionStyle::FULL.entry_arguments(false));
    }
}

pub(super) fn parse_call_indirect(p: &mut OpParser<'_, '_>) -> Result {
    let callee = p.operand()?;
    p.expect("(")?;
    let arguments = p.operands()?;
    p.expect(")")?;
    p.attr_dict()?;
    p.expect(":")?;
    let start = p.mark();
    let ty = p.ty()?;
    let (inputs, results) =
        ty.as_function(p.context()).ok_or_else(|| p.error_at(start, "expected a function type"))?;
    p.add_results(results);
    p.add_operand(callee, ty)?;
    p.add_operands(&arguments, inputs)
}

pub(super) fn print_call_indirect(p: &mut OpPrinter<'_, '_>, op: CallIndirect) {
    let ir = p.ir();
    p.write(" ");
    p.value(op.callee(ir));
    p.write("(");
    p.values(op.operands(ir).skip(1));
    p.write(")");
    p.attr_dict(op, &[]);
    p.write(" : ");
    p.ty(op.callee(ir).ty(ir));
}
