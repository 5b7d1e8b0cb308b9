//! The syntax of the ops that have regions.

use unbraid_ir::text::{AffineOperands, Argument, OpParser, OpPrinter};
use unbraid_ir::{AffineExpr, AffineMap, Attr, Result, Type, TypedOp};

use super::build::{groups_attr, numbers};
use super::syntax::{finish_map, parse_inputs, print_inputs, print_results, reads_back};
use super::{Applied, For, If, Parallel, Yield, maps};
use crate::checks::counted;
use crate::memref::AtomicRMWKind;
use crate::memref::syntax::add_indices;
use crate::scf::syntax::{
    Arguments, Assignments, parse_body, parse_counters, print_assignments, print_body, print_result_list,
};

/// Reads a number, a symbol or a map with its operands into `slot`, and returns the number of operands.
fn parse_bound(p: &mut OpParser<'_, '_>, slot: usize, extreme: &str) -> Result<usize> {
    let (has_extreme, mark) = (p.eat(extreme), p.mark());
    let map = if p.peek("%") {
        p.operand().and_then(|symbol| p.add_operand(symbol, Type::INDEX))?;
        AffineMap::new(0, 1, [AffineExpr::symbol(0)])
    } else {
        let attr = p.attribute_of_type(Type::INDEX)?;
        match (attr.as_affine_map(p.context()), attr.as_i64(p.context())) {
            (Some(map), _) => parse_inputs(p, map).map(|()| map.clone())?,
            (_, Some(number)) => AffineMap::constant(number),
            _ => return Err(p.error_at(mark, "expected a bound: an integer, a value or an affine map")),
        }
    };
    if map.results().len() > 1 && !has_extreme {
        return Err(p.error_at(mark, format!("a bound with several results needs `{extreme}` before it")));
    }
    p.set_property_at(slot, Attr::affine_map(p.context(), &map));
    Ok(map.inputs())
}

fn print_bound(p: &mut OpPrinter<'_, '_>, bound: &Applied, extreme: &str) {
    let map = bound.map();
    match (map.results(), bound.operands()) {
        ([result], []) if result.as_constant().is_some() => {
            return p.integer(result.as_constant().unwrap_or(0));
        }
        ([result], &[symbol]) if result.as_symbol().is_some() => return p.value(symbol),
        ([_], _) => {}
        _ => write!(p, "{extreme} "),
    }
    print_inputs(p, Attr::affine_map(p.context(), map), bound);
}

/// Reads all that comes before the body of a `for`, and returns the body's arguments.
fn parse_for_header(p: &mut OpParser<'_, '_>) -> Result<Arguments> {
    let mut arguments = Arguments::from_slice(&[Argument::new(p.operand()?, Type::INDEX)]);
    p.skip_location()?;
    let lower = p.expect("=").and_then(|()| parse_bound(p, For::LOWER_BOUND_MAP_SLOT, "max"))?;
    let upper = p.expect("to").and_then(|()| parse_bound(p, For::UPPER_BOUND_MAP_SLOT, "min"))?;
    let step = if p.eat("step") { p.integer::<i64>()? } else { 1 };
    p.set_property_at(For::STEP_SLOT, Attr::integer(p.context(), Type::INDEX, step));
    if p.eat("iter_args") {
        let (carried, start, results) = (Assignments::parse(p)?, p.mark(), p.arrow_types()?);
        carried.resolve(p, &results, start, &mut arguments)?;
        p.add_results(&results);
    }
    p.set_operand_segments(&[lower, upper, arguments.len() - 1]);
    Ok(arguments)
}

pub(super) fn parse_for(p: &mut OpParser<'_, '_>) -> Result {
    let arguments = parse_for_header(p)?;
    let body = parse_body(p, &arguments, Yield::op_name())?;
    p.add_region(body);
    p.attr_dict()
}

fn print_for_header(p: &mut OpPrinter<'_, '_>, op: For) {
    let ir = p.ir();
    p.write(" ");
    p.value(op.induction_var(ir));
    for (bound, (before, extreme)) in maps(ir, op).iter().zip([(" = ", "max"), (" to ", "min")]) {
        p.write(before);
        print_bound(p, bound, extreme);
    }
    if op.step(ir) != 1 {
        write!(p, " step {}", op.step(ir));
    }
    if op.result_count(ir) != 0 {
        p.write(" iter_args");
        print_assignments(p, op.body(ir), 1, op.inits(ir).into_iter());
        print_result_list(p, op.result_types(ir));
    }
}

pub(super) fn print_for(p: &mut OpPrinter<'_, '_>, op: For) {
    print_for_header(p, op);
    print_body(p, op.region(p.ir()));
    p.attr_dict(op, &["lowerBoundMap", "upperBoundMap", "step", "operandSegmentSizes"]);
}

pub(super) fn parse_if(p: &mut OpParser<'_, '_>) -> Result {
    let (mark, attr) = (p.mark(), p.attribute()?);
    let set = attr.as_integer_set(p.context()).ok_or_else(|| p.error_at(mark, "expected an integer set"))?;
    parse_inputs(p, set.map())?;
    p.set_property_at(If::CONDITION_SLOT, attr);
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
    let Some((attr, sides)) = op.property_at(ir, If::CONDITION_SLOT).zip(maps(ir, op).pop()) else {
        return p.use_generic_form();
    };
    p.write(" ");
    print_inputs(p, attr, &sides);
    p.arrow_types(op.result_types(ir));
    print_body(p, op.then_region(ir));
    if !op.else_region(ir).is_empty(ir) {
        p.write(" else");
        print_body(p, op.else_region(ir));
    }
    p.attr_dict(op, &["condition"]);
}

const GRID: [&str; 6] =
    ["lowerBoundsMap", "lowerBoundsGroups", "upperBoundsMap", "upperBoundsGroups", "steps", "reductions"];

/// Reads `(0, max(%i, 2))`, into the map and the groups that `names` has.
fn parse_bounds(p: &mut OpParser<'_, '_>, names: &[&str], extreme: &str) -> Result {
    let (mut inputs, mut results, mut sizes) = (AffineOperands::default(), Vec::new(), Vec::new());
    p.delimited("(", ")", |p| {
        inputs.forget_roles();
        let (before, is_group) = (results.len(), p.eat(extreme));
        if is_group {
            p.delimited("(", ")", |p| p.affine_expr(&mut inputs).map(|result| results.push(result)))?;
        } else {
            results.push(p.affine_expr(&mut inputs)?);
        }
        sizes.push(results.len() - before);
        Ok(())
    })?;
    p.set_attribute(names[1], groups_attr(p.context(), sizes.into_iter()));
    let operands = finish_map(p, names[0], &inputs, results);
    add_indices(p, &operands)
}

fn parse_kind(p: &mut OpParser<'_, '_>) -> Result<i64> {
    let (mark, name) = (p.mark(), p.string()?);
    let kind = name.as_str(p.context()).and_then(AtomicRMWKind::from_keyword);
    kind.map(AtomicRMWKind::value).ok_or_else(|| p.error_at(mark, "there is no such kind of reduction"))
}

fn parse_parallel_header(p: &mut OpParser<'_, '_>) -> Result<Arguments> {
    let counters = parse_counters(p)?;
    p.expect("=").and_then(|()| parse_bounds(p, &GRID[..2], "max"))?;
    p.expect("to").and_then(|()| parse_bounds(p, &GRID[2..], "min"))?;
    let (mark, mut steps, mut kinds) = (p.mark(), Vec::new(), Vec::new());
    if p.eat("step") {
        p.delimited("(", ")", |p| {
            let (mark, step) = (p.mark(), p.affine_expr(&mut AffineOperands::default())?);
            steps.push(step.as_constant().ok_or_else(|| p.error_at(mark, "a step must be a constant"))?);
            Ok(())
        })?;
    } else {
        steps.resize(counters.len(), 1);
    }
    if steps.len() != counters.len() {
        let (steps, counters) = (counted(steps.len(), "step"), counted(counters.len(), "counter"));
        return Err(p.error_at(mark, format!("found {steps} for {counters}")));
    }
    if p.eat("reduce") {
        p.delimited("(", ")", |p| parse_kind(p).map(|kind| kinds.push(kind)))?;
    }
    for (name, list) in GRID[4..].iter().zip([steps, kinds]) {
        p.set_attribute(name, Attr::array(p.context(), &numbers(p.context(), list.into_iter())));
    }
    p.arrow_types().map(|results| p.add_results(&results))?;
    Ok(counters)
}

pub(super) fn parse_parallel(p: &mut OpParser<'_, '_>) -> Result {
    let counters = parse_parallel_header(p)?;
    let body = parse_body(p, &counters, Yield::op_name())?;
    p.add_region(body);
    p.attr_dict()
}

fn print_bounds<'a>(p: &mut OpPrinter<'_, '_>, bounds: impl Iterator<Item = &'a Applied>, extreme: &str) {
    p.comma_separated(bounds, |p, bound| {
        if bound.map().results().len() == 1 {
            return print_results(p, bound);
        }
        write!(p, "{extreme}(");
        print_results(p, bound);
        p.write(")");
    });
}

pub(super) fn print_parallel(p: &mut OpPrinter<'_, '_>, op: Parallel) {
    let ir = p.ir();
    let is_readable = |all: &Vec<(Applied, Applied, i64)>| {
        all.iter().all(|it| reads_back(p, &it.0) && reads_back(p, &it.1))
    };
    let Some((dimensions, kinds)) = op.dimensions(ir).filter(is_readable).zip(op.kinds(ir)) else {
        return p.use_generic_form();
    };
    p.write(" (");
    p.values(op.body(ir).arguments(ir));
    p.write(") = (");
    print_bounds(p, dimensions.iter().map(|it| &it.0), "max");
    p.write(") to (");
    print_bounds(p, dimensions.iter().map(|it| &it.1), "min");
    if dimensions.iter().any(|it| it.2 != 1) {
        p.write(") step (");
        p.comma_separated(&dimensions, |p, it| p.integer(it.2));
    }
    if !kinds.is_empty() {
        p.write(") reduce (");
        p.comma_separated(kinds, |p, kind| write!(p, "\"{}\"", kind.keyword()));
    }
    p.write(")");
    print_result_list(p, op.result_types(ir));
    print_body(p, op.region(ir));
    p.attr_dict(op, &GRID);
}
