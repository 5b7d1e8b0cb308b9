//! The syntax of the structured ops. Where the custom form would hide a part of the region, the generic form is
//! printed.

use unbraid_ir::text::{Argument, OpParser, OpPrinter, RegionStyle, Types};
use unbraid_ir::{
    Attr, AttrValue, Block, Build, Context, Definition, Ir, Op, OpName, OpState, Result, Type, Value, Values,
};

use super::body::{Body, Plan};
use super::build::{element_types, identity_maps};
use super::structured::{inits, sizes};
use super::{Elementwise, ElementwiseKind, Generic, IteratorType, Reduce, Yield};
use crate::tensor::is_tensor;

const SEGMENTS: &str = "operandSegmentSizes";
const MAPS: &str = "indexing_maps";
const ITERATORS: &str = "iterator_types";

/// The types of all operands, and how many are inputs.
struct Signature {
    types: Types,
    inputs: usize,
}

impl Signature {
    /// Gives the op a result for each output that is a tensor.
    fn add_results(&self, parser: &mut OpParser<'_, '_>) {
        let cx = parser.context();
        self.types[self.inputs..]
            .iter()
            .filter(|&&ty| is_tensor(cx, ty))
            .for_each(|&ty| parser.add_result(ty));
    }
}

fn set_attributes(parser: &mut OpParser<'_, '_>, dictionary: Attr) -> Result {
    let cx = parser.context();
    for entry in dictionary.as_dictionary(cx).ok_or("expected a dictionary")? {
        parser.set_attribute(
            entry.name.as_str(cx).ok_or("the name of an attribute is not UTF-8")?,
            entry.value,
        );
    }
    Ok(())
}

/// `<{properties}> {attributes} ins(%a : type) outs(%b : type)`, each of which is optional.
fn parse_operands(parser: &mut OpParser<'_, '_>) -> Result<Signature> {
    if parser.eat("<") {
        let properties = parser.dictionary()?;
        set_attributes(parser, properties)?;
        parser.expect(">")?;
    }
    parser.attr_dict()?;
    let (mut types, mut counts) = (Types::new(), [0; 2]);
    for (keyword, count) in ["ins", "outs"].into_iter().zip(&mut counts) {
        if parser.eat(keyword) {
            parser.expect("(")?;
            let operands = parser.operands()?;
            parser.expect(":")?;
            let own = parser.types()?;
            parser.expect(")")?;
            parser.add_operands(&operands, &own)?;
            *count = own.len();
            types.extend(own);
        }
    }
    parser.set_operand_segments(&counts);
    Ok(Signature { types, inputs: counts[0] })
}

fn print_operands(printer: &mut OpPrinter<'_, '_>, op: Op) {
    let ir = printer.ir();
    let outputs = inits(ir, op);
    for (opening, range) in [(" ins(", 0..outputs.start), (" outs(", outputs)] {
        if !range.is_empty() {
            let values = range.map(|index| op.operand(ir, index));
            printer.write(opening);
            printer.values(values.clone());
            printer.write(" : ");
            printer.value_types(values);
            printer.write(")");
        }
    }
}

/// `name = attribute`, if it is next.
fn parse_clause(parser: &mut OpParser<'_, '_>, name: &str) -> Result<Option<Attr>> {
    let Some(slot) = parser.op_name().property_slot(name).filter(|_| parser.eat(name)) else {
        return Ok(None);
    };
    parser.expect("=")?;
    let value = parser.attribute()?;
    parser.set_property_at(slot, value);
    Ok(Some(value))
}

fn property(parser: &OpParser<'_, '_>, name: &str) -> Option<Attr> {
    parser.property_at(parser.op_name().property_slot(name)?)
}

/// The syntax of the named ops, `linalg.contract` and `linalg.elementwise`.
pub(super) fn parse_named(parser: &mut OpParser<'_, '_>) -> Result {
    let (cx, name) = (parser.context(), parser.op_name());
    let function = parse_clause(parser, "kind")?.and_then(|kind| kind.cast::<ElementwiseKind>(cx));
    let body = function.map(Body::Of).or(name.interface::<Body>(cx).copied());
    let body = body.ok_or_else(|| parser.expected("`kind=#linalg.elementwise_kind<...>`"))?;
    parse_clause(parser, MAPS)?;
    let Signature { types, .. } = parse_operands(parser)?;
    parser.attr_dict()?;
    let results = parser.arrow_types()?;
    parser.add_results(&results);
    if function.is_some() && property(parser, MAPS).is_none() {
        let rank = types.last().and_then(|ty| ty.rank(cx)).unwrap_or_default();
        parser.set_attribute(MAPS, identity_maps(cx, rank, types.len()));
    }
    let plan = Plan::new(cx, body, property(parser, "cast"), types.into_iter());
    let plan = plan.map_err(|why| why.with_prefix(&format!("'{}' op ", name.as_str(cx))))?;
    let region = parser.build_region(&plan.arguments, |b, elements| plan.build(b, elements))?;
    parser.add_region(region);
    Ok(())
}

fn block_of(ir: &Ir, op: Op) -> Option<Block> {
    op.region(ir, 0).entry(ir)
}

fn has_standard_body(ir: &Ir, op: Op) -> bool {
    Plan::of(ir, ir, op).ok().zip(block_of(ir, op)).is_some_and(|(plan, block)| plan.matches(ir, block))
}

pub(super) fn print_named(printer: &mut OpPrinter<'_, '_>, op: Op) {
    let ir = printer.ir();
    if !has_standard_body(ir, op) {
        return printer.use_generic_form();
    }
    let mut maps = op.property(ir, MAPS);
    if let Some(op) = op.cast::<Elementwise>(ir) {
        printer.write(" kind=");
        printer.attribute(ElementwiseKind::to_attr(ir, op.kind(ir)));
        let rank = op.operands(ir).next_back().map_or(0, |output| sizes(ir, output).len());
        maps.take_if(|maps| *maps == identity_maps(ir, rank, op.operand_count(ir)));
    }
    if let Some(maps) = maps {
        printer.write(" indexing_maps = ");
        printer.attribute(maps);
    }
    // MLIR caches the maps of some ops in an attribute, and makes them again when it is missing.
    let elided = ["kind", SEGMENTS, "linalg.memoized_indexing_maps", MAPS];
    let own = |name: &&str| name.contains('.') || op.name(ir).property_slot(name).is_some();
    printer.attr_dict(op, &elided.into_iter().filter(own).collect::<smallvec::SmallVec<[_; 4]>>());
    print_operands(printer, op);
    printer.arrow_types(op.result_types(ir));
}

pub(super) fn parse_generic(parser: &mut OpParser<'_, '_>) -> Result {
    let (cx, traits) = (parser.context(), parser.attribute()?);
    set_attributes(parser, traits)?;
    let iterators = property(parser, ITERATORS).and_then(|list| list.as_array(cx));
    let iterator = |&item: &Attr| {
        item.as_str(cx)
            .and_then(IteratorType::from_keyword)
            .map_or(item, |kind| IteratorType::to_attr(cx, kind))
    };
    let iterators: Vec<Attr> =
        iterators.ok_or("expected a list of `iterator_types`")?.iter().map(iterator).collect();
    parser.set_attribute(ITERATORS, Attr::array(cx, &iterators));
    parse_operands(parser)?;
    if parser.eat("attrs") {
        parser.expect("=")?;
        parser.attr_dict()?;
    }
    let region = parser.region(&[])?;
    parser.add_region(region);
    let results = parser.arrow_types()?;
    parser.add_results(&results);
    Ok(())
}

pub(super) fn print_generic(printer: &mut OpPrinter<'_, '_>, op: Generic) {
    let ir = printer.ir();
    printer.write(" {");
    if let Some(doc) = op.property(ir, "doc") {
        printer.write("doc = ");
        printer.attribute(doc);
        printer.write(", ");
    }
    printer.write("indexing_maps = ");
    printer.attribute(op.indexing_maps_attr(ir));
    printer.write(", iterator_types = [");
    let iterators = op.iterator_types(ir).iter().filter_map(|kind| kind.cast::<IteratorType>(ir));
    printer.comma_separated(iterators, |printer, kind| printer.string(kind.keyword()));
    printer.write("]");
    if let Some(call) = op.property(ir, "library_call") {
        printer.write(", library_call = ");
        printer.attribute(call);
    }
    printer.write("}");
    print_operands(printer, *op);
    if op.attributes(ir).is_some() {
        printer.write(" attrs = ");
        printer.attr_dict(op, &["doc", MAPS, ITERATORS, "library_call", SEGMENTS]);
    }
    printer.write(" ");
    printer.region(op.region(ir), RegionStyle::FULL);
    printer.arrow_types(op.result_types(ir));
}

/// `in` for an element of an input, and `output` for the others.
pub(super) fn name_argument(ir: &Ir, op: Op, argument: Value, output: &str, name: &mut String) {
    let is_input =
        matches!(argument.definition(ir), Definition::Argument(_, index) if index < inits(ir, op).start);
    name.push_str(if is_input { "in" } else { output });
}

/// `name = [0, 1]`, then any attributes.
fn parse_list(parser: &mut OpParser<'_, '_>, name: &str) -> Result {
    parser.expect(name)?;
    parser.expect("=")?;
    let list = <[i64]>::parse(parser)?;
    parser.set_attribute(name, list);
    parser.attr_dict()
}

fn print_list(printer: &mut OpPrinter<'_, '_>, op: Op, name: &str) {
    let list = op.property(printer.ir(), name).and_then(|list| list.as_dense_array(printer.context()));
    write!(printer, " {name} = [");
    printer.comma_separated(list.unwrap_or_default(), |printer, &number| printer.integer(number));
    printer.write("] ");
    printer.attr_dict(op, &[name]);
}

/// The syntax of `linalg.transpose` and `linalg.broadcast`.
pub(super) fn parse_copying(parser: &mut OpParser<'_, '_>, list: &str) -> Result {
    let signature = parse_operands(parser)?;
    if (signature.inputs, signature.types.len()) != (1, 2) {
        return Err("expected one operand in `ins` and one in `outs`".into());
    }
    signature.add_results(parser);
    parse_list(parser, list)?;
    let types = element_types(parser.context(), &signature.types);
    let region = parser.build_region(&types, |b, elements| Yield::build(b, &elements[..1]).map(drop))?;
    parser.add_region(region);
    Ok(())
}

pub(super) fn print_copying(printer: &mut OpPrinter<'_, '_>, op: Op, list: &str) {
    let ir = printer.ir();
    if op.operand(ir, 0).ty(ir).element(ir) != op.operand(ir, 1).ty(ir).element(ir)
        || !has_standard_body(ir, op)
    {
        return printer.use_generic_form();
    }
    print_operands(printer, op);
    print_list(printer, op, list);
}

/// What the one op of a short form takes: the inputs' elements, and first that of the init if it reduces.
fn payload_operands(elements: &[Value], is_reduce: bool) -> Values {
    let Some((&init, inputs)) = elements.split_last() else { return Values::new() };
    is_reduce.then_some(init).into_iter().chain(inputs.iter().copied()).collect()
}

/// The syntax of `linalg.map` and `linalg.reduce`, whose body may be just the name of one op.
pub(super) fn parse_with_payload(parser: &mut OpParser<'_, '_>, is_reduce: bool) -> Result {
    let (cx, mut payload) = (parser.context(), None);
    if parser.eat("{") {
        let name = OpName::get(cx, parser.keyword()?);
        payload = Some((name, if parser.peek("{") { parser.dictionary()? } else { Attr::EMPTY_DICTIONARY }));
        parser.expect("}")?;
    }
    let signature = parse_operands(parser)?;
    if signature.types.len() - signature.inputs != if is_reduce { signature.inputs } else { 1 } {
        return Err(if is_reduce {
            "expected an init for each input"
        } else {
            "expected one operand in `outs`"
        }
        .into());
    }
    signature.add_results(parser);
    if is_reduce {
        parse_list(parser, "dimensions")?
    } else {
        parser.attr_dict()?
    }
    let region = match payload {
        Some((name, attributes)) => {
            let types = element_types(cx, &signature.types);
            parser.build_region(&types, |b, elements| {
                let result = &types[types.len().saturating_sub(1)..];
                build_payload(
                    b,
                    cx,
                    OpState::new(name).operands(&payload_operands(elements, is_reduce)).results(result),
                    attributes,
                )
            })?
        }
        None => {
            let mut arguments = Vec::<Argument>::new();
            parser
                .delimited("(", ")", |parser| parser.argument().map(|argument| arguments.push(argument)))?;
            parser.region(&arguments)?
        }
    };
    parser.add_region(region);
    Ok(())
}

fn build_payload(b: &mut impl Build, cx: &Context, state: OpState<'_>, attributes: Attr) -> Result {
    let op = b.create(state);
    for entry in attributes.as_dictionary(cx).unwrap_or_default() {
        let name = entry.name.as_str(cx).ok_or("the name of an attribute is not UTF-8")?;
        match op.name(b).property_slot(name) {
            Some(slot) => b.set_property_at(op, slot, entry.value),
            None => b.set_attribute(op, name, entry.value),
        }
    }
    let results: Values = op.results(b).collect();
    Yield::build(b, &results).map(drop)
}

/// The one op of `block`, if its name and attributes say all that the block does.
fn payload(ir: &Ir, block: Block, is_reduce: bool) -> Option<Op> {
    let (op, exit, elements) =
        (block.first_op(ir)?, block.last_op(ir)?, block.arguments(ir).collect::<Values>());
    let output: Type = elements.last()?.ty(ir);
    let is_whole =
        op.next(ir) == Some(exit) && exit.operands(ir).eq(op.results(ir)) && exit.attributes(ir).is_none();
    let is_simple = op.regions(ir).len() == 0
        && op.undeclared_properties(ir).is_none()
        && op.result_types(ir).eq([output]);
    (is_whole
        && is_simple
        && op.operand_count(ir) != 0
        && op.operands(ir).eq(payload_operands(&elements, is_reduce)))
    .then_some(op)
}

pub(super) fn print_with_payload(printer: &mut OpPrinter<'_, '_>, op: Op) {
    let (ir, is_reduce) = (printer.ir(), op.is::<Reduce>(printer.ir()));
    let Some(block) = block_of(ir, op) else { return printer.use_generic_form() };
    let payload = payload(ir, block, is_reduce);
    if let Some(payload) = payload {
        write!(printer, " {{ {}", payload.name(ir).as_str(ir));
        let is_bare = payload.attributes(ir).is_none() && payload.properties(ir).all(|slot| slot.is_none());
        // MLIR writes defaults here, but for that of `fastmath`.
        if is_bare
            && payload.name(ir).property_slot("overflowFlags").is_some()
            && payload.name(ir).dialect_str(ir) == "arith"
        {
            printer.write(" {overflowFlags = #arith.overflow<none>}");
        }
        printer.attr_dict(payload, &[]);
        printer.write(" }");
    }
    print_operands(printer, op);
    if is_reduce {
        print_list(printer, op, "dimensions")
    } else {
        printer.attr_dict(op, &[])
    }
    if payload.is_none() {
        printer.indented(|printer| {
            printer.newline();
            printer.write("(");
            printer
                .comma_separated(block.arguments(ir), |printer, argument| printer.argument(argument, None));
            printer.write(") ");
            printer.region(op.region(ir, 0), RegionStyle::FULL.entry_arguments(false));
        });
    }
}

pub(super) fn parse_yield(parser: &mut OpParser<'_, '_>) -> Result {
    let operands = parser.operands()?;
    parser.attr_dict()?;
    if operands.is_empty() {
        return Ok(());
    }
    parser.expect(":")?;
    let types = parser.types()?;
    parser.add_operands(&operands, &types)
}

pub(super) fn print_yield(printer: &mut OpPrinter<'_, '_>, op: Yield) {
    let values = op.operands(printer.ir());
    if values.len() == 0 {
        return printer.attr_dict(op, &[]);
    }
    printer.write(" ");
    printer.values(values);
    printer.attr_dict(op, &[]);
    printer.write(" : ");
    printer.value_types(values);
}
