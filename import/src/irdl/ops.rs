//! The ops of IRDL itself. They are only ever read, in a context of their own.

use unbraid_ir::text::{OpParser, OpPrinter};
use unbraid_ir::{Attr, Result, Type};

unbraid_ir::dialect! {
    #[open]
    dialect irdl;

    type Constraint = "attribute";
    type RegionConstraint = "region";

    #[isolated] #[no_terminator] #[single_block] #[symbol] #[symbol_table]
    op Definition = "dialect"(#[attr] sym_name: SymbolName, #[region] body: Region) {
        format "$sym_name attr-dict-with-keyword ($body^)?";
    }

    #[no_terminator] #[single_block] #[symbol]
    op TypeDefinition = "type"(#[attr] sym_name: SymbolName, #[region] body: Region) {
        format "$sym_name attr-dict-with-keyword ($body^)?";
    }

    #[no_terminator] #[single_block] #[symbol]
    op AttributeDefinition = "attribute"(#[attr] sym_name: SymbolName, #[region] body: Region) {
        format "$sym_name attr-dict-with-keyword ($body^)?";
    }

    #[no_terminator] #[single_block] #[symbol]
    op Operation(#[attr] sym_name: SymbolName, #[region] body: Region) {
        format "$sym_name attr-dict-with-keyword ($body^)?";
    }

    op Parameters(constraints: [Constraint], #[attr] names: [Attr]) { parse = parse_named; print = generic; }

    op Operands(constraints: [Constraint], #[attr] names: [Attr], #[attr] variadicity: Attr) {
        parse = parse_named;
        print = generic;
    }

    op Results(constraints: [Constraint], #[attr] names: [Attr], #[attr] variadicity: Attr) {
        parse = parse_named;
        print = generic;
    }

    op Regions(constraints: [RegionConstraint], #[attr] names: [Attr]) { parse = parse_named; print = generic; }

    op Attributes(constraints: [Constraint], #[attr(name = "attributeValueNames")] names: [Attr]) {
        parse = parse_attributes;
        print = generic;
    }

    op OfRegion = "region"(
        arguments: [Constraint],
        #[attr(name = "numberOfBlocks")] blocks: Option<i32>,
        #[attr(name = "constrainedArguments")] has_arguments: Unit,
    ) -> (output: RegionConstraint) {
        format "(`(` $arguments $has_arguments^ `)`)? (`with` `size` $blocks^)? attr-dict";
    }

    op Is(#[attr] expected: Attr) -> (output: Constraint) { format "$expected attr-dict"; }

    op Base(#[attr] base_ref: Option<Attr>, #[attr] base_name: Option<str>) -> (output: Constraint) {
        parse = parse_base;
        print = generic;
    }

    op Parametric(#[attr] base_type: Attr, arguments: [Constraint]) -> (output: Constraint) {
        format "$base_type `<` $arguments `>` attr-dict";
    }

    op Anything = "any" -> (output: Constraint) { format "attr-dict"; }
    op AnyOf(choices: [Constraint]) -> (output: Constraint) { format "`(` $choices `)` attr-dict"; }
    op AllOf(parts: [Constraint]) -> (output: Constraint) { format "`(` $parts `)` attr-dict"; }
    op CPred(#[attr] pred: str) -> (output: Constraint) { format "$pred attr-dict"; }
}

pub(super) const ARITIES: [&str; 3] = ["single", "optional", "variadic"];

fn generic<T>(printer: &mut OpPrinter<'_, '_>, _: T) {
    printer.use_generic_form();
}

fn constraint(parser: &mut OpParser<'_, '_>) -> Result {
    let cx = parser.context();
    let is_regions = parser.op_name().as_str(cx) == "irdl.regions";
    let ty: Type = if is_regions { *RegionConstraint::new(cx) } else { *Constraint::new(cx) };
    parser.operand().and_then(|operand| parser.add_operand(operand, ty))
}

/// `(name: variadic %constraint, ..)`.
fn parse_named(parser: &mut OpParser<'_, '_>) -> Result {
    let (cx, mut names, mut arities) = (parser.context(), Vec::new(), Vec::new());
    let has_arities = parser.op_name().property_slot("variadicity").is_some();
    parser.delimited("(", ")", |parser| {
        names.push(Attr::string(cx, parser.keyword()?));
        parser.expect(":")?;
        arities.push(Attr::string(
            cx,
            ARITIES.into_iter().find(|word| has_arities && parser.eat(word)).unwrap_or(ARITIES[0]),
        ));
        constraint(parser)
    })?;
    parser.set_attribute("names", Attr::array(cx, &names));
    if has_arities {
        parser.set_attribute("variadicity", Attr::array(cx, &arities));
    }
    parser.attr_dict()
}

/// `{"name" = %constraint, ..}`.
fn parse_attributes(parser: &mut OpParser<'_, '_>) -> Result {
    let mut names = Vec::new();
    if parser.peek("{") {
        parser.delimited("{", "}", |parser| {
            names.push(parser.string()?);
            parser.expect("=")?;
            constraint(parser)
        })?;
    }
    let names = Attr::array(parser.context(), &names);
    parser.set_attribute("attributeValueNames", names);
    parser.attr_dict()
}

/// `@dialect::@name`, or `"!dialect.name"`.
fn parse_base(parser: &mut OpParser<'_, '_>) -> Result {
    let (name, value) =
        if parser.peek("@") { ("base_ref", parser.attribute()?) } else { ("base_name", parser.string()?) };
    let ty = *Constraint::new(parser.context());
    parser.set_attribute(name, value);
    parser.add_result(ty);
    parser.attr_dict()
}
