//! The syntax of `scf.parallel`, `scf.forall` and their terminators.

use unbraid_ir::mixed::{IndexListSyntax, Statics};
use unbraid_ir::text::{OpParser, OpPrinter, RegionStyle, UnresolvedOperands};
use unbraid_ir::{Attr, Result, Traits, Type, TypedOp, Value};

use super::syntax::{
    Arguments, Assignments, parse_body, parse_counters, print_assignments, print_result_list,
};
use super::{Forall, InParallel, Parallel, Reduce};
use crate::memref::syntax::add_indices;

fn parse_operands(p: &mut OpParser<'_, '_>) -> Result<UnresolvedOperands> {
    let mut operands = UnresolvedOperands::new();
    p.delimited("(", ")", |p| p.operand().map(|operand| operands.push(operand)))?;
    Ok(operands)
}

fn print_operands(p: &mut OpPrinter<'_, '_>, word: &str, values: &[Value]) {
    write!(p, "{word} (");
    p.values(values.iter().copied());
    p.write(")");
}

pub(super) fn parse_parallel(p: &mut OpParser<'_, '_>) -> Result {
    let (counters, mut sizes) = (parse_counters(p)?, [0; 4]);
    for (size, word) in sizes.iter_mut().zip(["=", "to", "step"]) {
        let list = p.expect(word).and_then(|()| parse_operands(p))?;
        add_indices(p, &list)?;
        *size = list.len();
    }
    let inits = if p.eat("init") { parse_operands(p)? } else { UnresolvedOperands::new() };
    let results = p.arrow_types()?;
    p.add_results(&results);
    p.add_operands(&inits, &results)?;
    sizes[3] = inits.len();
    p.set_operand_segments(&sizes);
    let body = parse_body(p, &counters, Reduce::op_name())?;
    p.add_region(body);
    p.attr_dict()
}

pub(super) fn print_parallel(p: &mut OpPrinter<'_, '_>, op: Parallel) {
    let ir = p.ir();
    print_operands(p, "", &op.induction_vars(ir));
    print_operands(p, " =", &op.lower_bounds(ir));
    print_operands(p, " to", &op.upper_bounds(ir));
    print_operands(p, " step", &op.steps(ir));
    if op.result_count(ir) != 0 {
        print_operands(p, " init", &op.init_vals(ir));
    }
    p.arrow_types(op.result_types(ir));
    p.write(" ");
    p.region(op.region(ir), RegionStyle::FULL.entry_arguments(false));
    p.attr_dict(op, &["operandSegmentSizes"]);
}

pub(super) fn parse_reduce(p: &mut OpParser<'_, '_>) -> Result {
    if p.eat("(") {
        let operands = p.operands()?;
        let types = p.expect(":").and_then(|()| p.types())?;
        p.add_operands(&operands, &types)?;
        p.expect(")")?;
    }
    if p.peek("{") {
        p.comma_separated(|p| p.region(&[]).map(|region| p.add_region(region)))?;
    }
    p.attr_dict()
}

pub(super) fn print_reduce(p: &mut OpPrinter<'_, '_>, op: Reduce) {
    let ir = p.ir();
    if op.operand_count(ir) != 0 {
        p.write("(");
        p.values(op.operands(ir));
        p.write(" : ");
        p.value_types(op.operands(ir));
        p.write(")");
    } else if op.attributes(ir).is_some() {
        // The dictionary would be read as a region.
        return p.use_generic_form();
    }
    p.write(" ");
    p.comma_separated(op.regions(ir), |p, region| p.region(region, RegionStyle::FULL));
    p.attr_dict(op, &[]);
}

const GRID: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];

pub(super) fn parse_forall(p: &mut OpParser<'_, '_>) -> Result {
    let (mut arguments, mut sizes): (Arguments, _) = (parse_counters(p)?, [0; 4]);
    let is_normal = p.eat("in");
    for (group, word) in ["=", "to", "step"].into_iter().enumerate() {
        let statics = if is_normal && group != 1 {
            Statics::from_elem(i64::from(group == 2), arguments.len())
        } else {
            if !is_normal {
                p.expect(word)?;
            }
            let list = IndexListSyntax::PAREN.parse(p)?;
            add_indices(p, &list.values)?;
            sizes[group] = list.values.len();
            list.statics
        };
        let statics = Attr::dense_array(p.context(), Type::I64, &statics);
        p.set_attribute(GRID[group], statics);
    }
    if p.eat("shared_outs") {
        let (outputs, start, results) = (Assignments::parse(p)?, p.mark(), p.arrow_types()?);
        outputs.resolve(p, &results, start, &mut arguments)?;
        p.add_results(&results);
        sizes[3] = results.len();
    }
    p.set_operand_segments(&sizes);
    let body = p.region(&arguments)?;
    let block = p.ensure_block(body);
    if !block.last_op(p.ir()).is_some_and(|last| last.has(p.ir(), Traits::TERMINATOR)) {
        p.build_in(block, |b| InParallel::empty(b))?;
    }
    p.add_region(body);
    p.attr_dict()
}

pub(super) fn print_forall(p: &mut OpPrinter<'_, '_>, op: Forall) {
    let (ir, list) = (p.ir(), IndexListSyntax::PAREN);
    let (lower, steps) = (op.static_lower_bounds(ir), op.static_steps(ir));
    let is_normal = lower.iter().all(|&bound| bound == 0) && steps.iter().all(|&step| step == 1);
    print_operands(p, "", &op.induction_vars(ir));
    if !is_normal {
        p.write(" = ");
        list.print(p, &op.lower_bounds(ir), lower, &[]);
    }
    p.write(if is_normal { " in " } else { " to " });
    list.print(p, &op.upper_bounds(ir), op.static_upper_bounds(ir), &[]);
    if !is_normal {
        p.write(" step ");
        list.print(p, &op.steps(ir), steps, &[]);
    }
    if op.result_count(ir) != 0 {
        p.write(" shared_outs");
        print_assignments(p, op.body(ir), steps.len(), op.outputs(ir).into_iter());
        print_result_list(p, op.result_types(ir));
    }
    let has_attributes = op.body(ir).last_op(ir).is_some_and(|end| end.attributes(ir).is_some());
    let says_more = op.result_count(ir) != 0 || has_attributes || op.inserts(ir).first_op(ir).is_some();
    p.write(" ");
    p.region(op.region(ir), RegionStyle::FULL.entry_arguments(false).terminator(says_more));
    p.attr_dict(op, &[GRID[0], GRID[1], GRID[2], "operandSegmentSizes"]);
}

pub(super) fn parse_in_parallel(p: &mut OpParser<'_, '_>) -> Result {
    let region = p.region(&[])?;
    p.ensure_block(region);
    p.add_region(region);
    p.attr_dict()
}

pub(super) fn print_in_parallel(p: &mut OpPrinter<'_, '_>, op: InParallel) {
    let ir = p.ir();
    p.write(" ");
    p.region(op.region(ir), RegionStyle::FULL);
    p.attr_dict(op, &[]);
}
