//! The syntax of the ops that have regions.
//!
//! A yield is left out where reading puts it back, unless it has attributes, which would be lost.

use smallvec::SmallVec;
use unbraid_ir::text::{Argument, Mark, OpParser, OpPrinter, RegionStyle, UnresolvedOperands};
use unbraid_ir::{Attr, Block, OpName, Region, Result, Type, TypedOp, Value};

use super::{ExecuteRegion, For, If, IndexSwitch, While, Yield};
use crate::checks::counted;

pub(crate) type Arguments = SmallVec<[Argument; 4]>;

/// Reads a region whose `terminator` may be left out.
pub(crate) fn parse_body(
    p: &mut OpParser<'_, '_>,
    arguments: &[Argument],
    terminator: OpName,
) -> Result<Region> {
    let region = p.region(arguments)?;
    p.ensure_terminator(region, terminator);
    Ok(region)
}

pub(crate) fn print_body(p: &mut OpPrinter<'_, '_>, region: Region) {
    let ir = p.ir();
    let last = region.entry(ir).and_then(|block| block.last_op(ir));
    let says_more = last.is_some_and(|last| last.operand_count(ir) != 0 || last.attributes(ir).is_some());
    p.write(" ");
    p.region(region, RegionStyle::FULL.entry_arguments(false).terminator(says_more));
}

/// `(%i, %j)`, the names of a loop's counters.
pub(crate) fn parse_counters(p: &mut OpParser<'_, '_>) -> Result<Arguments> {
    let mut counters = Arguments::new();
    p.delimited("(", ")", |p| {
        counters.push(Argument::new(p.operand()?, Type::INDEX));
        p.skip_location()
    })?;
    Ok(counters)
}

/// `(%argument = %init, ...)`, whose types come later.
#[derive(Default)]
pub(crate) struct Assignments {
    names: UnresolvedOperands,
    inits: UnresolvedOperands,
}

impl Assignments {
    pub(crate) fn parse(p: &mut OpParser<'_, '_>) -> Result<Self> {
        let mut list = Self::default();
        p.delimited("(", ")", |p| {
            list.names.push(p.operand()?);
            p.skip_location()?;
            p.expect("=")?;
            list.inits.push(p.operand()?);
            Ok(())
        })?;
        Ok(list)
    }

    /// Adds the initial values to the op and the names to `arguments`. The types were read at `start`.
    pub(crate) fn resolve(
        &self,
        p: &mut OpParser<'_, '_>,
        types: &[Type],
        start: Mark,
        arguments: &mut Arguments,
    ) -> Result {
        if types.len() != self.inits.len() {
            let (types, inits) = (counted(types.len(), "type"), counted(self.inits.len(), "initial value"));
            return Err(p.error_at(start, format!("found {types} for {inits}")));
        }
        arguments.extend(self.names.iter().zip(types).map(|(&name, &ty)| Argument::new(name, ty)));
        p.add_operands(&self.inits, types)
    }
}

/// Writes the arguments of `block` from `first` on, each with its initial value.
pub(crate) fn print_assignments(
    p: &mut OpPrinter<'_, '_>,
    block: Block,
    first: usize,
    inits: impl Iterator<Item = Value>,
) {
    p.write("(");
    p.comma_separated(block.arguments(p.ir()).skip(first).zip(inits), |p, (argument, init)| {
        p.value(argument);
        p.write(" = ");
        p.value(init);
    });
    p.write(")");
}

/// Writes ` -> (types)`, with parentheses around one type too, unless there are none.
pub(crate) fn print_result_list(p: &mut OpPrinter<'_, '_>, types: impl ExactSizeIterator<Item = Type>) {
    if types.len() != 0 {
        p.write(" -> (");
        p.types(types);
        p.write(")");
    }
}

pub(super) fn parse_if(p: &mut OpParser<'_, '_>) -> Result {
    let condition = p.operand()?;
    p.add_operand(condition, Type::I1)?;
    let results = p.arrow_types()?;
    p.add_results(&results);
    let then = parse_body(p, &[], Yield::op_name())?;
    p.add_region(then);
    if p.eat("else") {
        let otherwise = parse_body(p, &[], Yield::op_name())?;
        p.add_region(otherwise);
    }
    p.attr_dict()
}

pub(super) fn print_if(p: &mut OpPrinter<'_, '_>, op: If) {
    let ir = p.ir();
    p.write(" ");
    p.value(op.condition(ir));
    print_result_list(p, op.result_types(ir));
    print_body(p, op.then_region(ir));
    if op.else_block(ir).is_some() {
        p.write(" else");
        print_body(p, op.else_region(ir));
    }
    p.attr_dict(op, &[]);
}

/// Reads all that comes before the body of a `for`, and returns the body's arguments.
fn parse_for_header(p: &mut OpParser<'_, '_>) -> Result<Arguments> {
    if p.eat("unsigned") {
        p.set_property_at(For::UNSIGNED_CMP_SLOT, Attr::UNIT);
    }
    let counter = p.operand()?;
    let mut after = |token| p.expect(token).and_then(|()| p.operand());
    let bounds = [after("=")?, after("to")?, after("step")?];
    let carries = p.eat("iter_args");
    let carried = if carries { Assignments::parse(p)? } else { Assignments::default() };
    let start = p.mark();
    let results = if carries { p.arrow_types()? } else { SmallVec::new() };
    let ty = if p.eat(":") { p.ty()? } else { Type::INDEX };
    let mut arguments = Arguments::from_slice(&[Argument::new(counter, ty)]);
    p.add_results(&results);
    p.add_operands(&bounds, &[ty; 3])?;
    carried.resolve(p, &results, start, &mut arguments)?;
    Ok(arguments)
}

pub(super) fn parse_for(p: &mut OpParser<'_, '_>) -> Result {
    let arguments = parse_for_header(p)?;
    let body = parse_body(p, &arguments, Yield::op_name())?;
    p.add_region(body);
    p.attr_dict()
}

pub(super) fn print_for(p: &mut OpPrinter<'_, '_>, op: For) {
    let ir = p.ir();
    let counter = op.induction_var(ir);
    p.write(if op.unsigned_cmp(ir) { " unsigned " } else { " " });
    p.value(counter);
    for (word, bound) in [" = ", " to ", " step "].into_iter().zip(op.operands(ir)) {
        p.write(word);
        p.value(bound);
    }
    if op.result_count(ir) != 0 {
        p.write(" iter_args");
        print_assignments(p, op.body(ir), 1, op.operands(ir).skip(3));
        print_result_list(p, op.result_types(ir));
    }
    if counter.ty(ir) != Type::INDEX {
        p.write("  : ");
        p.ty(counter.ty(ir));
    }
    print_body(p, op.region(ir));
    p.attr_dict(op, &["unsignedCmp"]);
}

pub(super) fn parse_while(p: &mut OpParser<'_, '_>) -> Result {
    let carried = if p.peek("(") { Assignments::parse(p)? } else { Assignments::default() };
    p.expect(":")?;
    let (start, mut arguments) = (p.mark(), Arguments::new());
    let (inputs, results) = p.function_type()?;
    p.add_results(results);
    carried.resolve(p, inputs, start, &mut arguments)?;
    let before = p.region(&arguments)?;
    p.add_region(before);
    p.expect("do")?;
    let after = p.region(&[])?;
    p.add_region(after);
    p.attr_dict_with_keyword()
}

pub(super) fn print_while(p: &mut OpPrinter<'_, '_>, op: While) {
    let ir = p.ir();
    if op.operand_count(ir) != 0 {
        p.write(" ");
        print_assignments(p, op.before_body(ir), 0, op.operands(ir));
    }
    p.write(" : ");
    p.function_type(op.operand_types(ir), op.result_types(ir));
    p.write(" ");
    p.region(op.before(ir), RegionStyle::FULL.entry_arguments(false));
    p.write(" do ");
    p.region(op.after(ir), RegionStyle::FULL);
    p.attr_dict_with_keyword(op, &[]);
}

pub(super) fn parse_index_switch(p: &mut OpParser<'_, '_>) -> Result {
    let arg = p.operand()?;
    p.add_operand(arg, Type::INDEX)?;
    p.attr_dict()?;
    if p.eat("->") {
        p.comma_separated(|p| p.ty().map(|ty| p.add_result(ty)))?;
    }
    let (mut cases, mut regions) = (Vec::new(), Vec::new());
    while p.eat("case") {
        cases.push(p.integer::<i64>()?);
        regions.push(parse_body(p, &[], Yield::op_name())?);
    }
    p.expect("default")?;
    let default = parse_body(p, &[], Yield::op_name())?;
    std::iter::once(default).chain(regions).for_each(|region| p.add_region(region));
    let cases = Attr::dense_array(p.context(), Type::I64, &cases);
    p.set_property_at(IndexSwitch::CASES_SLOT, cases);
    Ok(())
}

pub(super) fn print_index_switch(p: &mut OpPrinter<'_, '_>, op: IndexSwitch) {
    let ir = p.ir();
    p.write(" ");
    p.value(op.arg(ir));
    p.attr_dict(op, &["cases"]);
    if op.result_count(ir) != 0 {
        p.write(" -> ");
        p.types(op.result_types(ir));
    }
    p.write(" ");
    for (&value, region) in op.cases(ir).iter().zip(op.regions(ir).skip(1)) {
        p.newline();
        p.write("case ");
        p.integer(value);
        p.write(" ");
        p.region(region, RegionStyle::FULL);
    }
    p.newline();
    p.write("default");
    print_body(p, op.default_region(ir));
}

pub(super) fn parse_execute_region(p: &mut OpParser<'_, '_>) -> Result {
    let results = p.arrow_types()?;
    p.add_results(&results);
    if p.eat("no_inline") {
        p.set_property_at(ExecuteRegion::NO_INLINE_SLOT, Attr::UNIT);
    }
    let region = p.region(&[])?;
    p.add_region(region);
    p.attr_dict()
}

pub(super) fn print_execute_region(p: &mut OpPrinter<'_, '_>, op: ExecuteRegion) {
    let ir = p.ir();
    p.arrow_types(op.result_types(ir));
    p.write(if op.no_inline(ir) { " no_inline " } else { " " });
    p.region(op.region(ir), RegionStyle::FULL);
    p.attr_dict(op, &["no_inline"]);
}
