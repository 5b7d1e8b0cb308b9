//! The custom syntax that a format cannot state, other than that of calls and symbols.

use unbraid_ir::text::{OpParser, OpPrinter, Types, UnresolvedOperand, UnresolvedOperands};
use unbraid_ir::{Attr, Op, Result, Type, Value};

use super::types::bool_like;
use super::{Array, GepIndex, ICmp, LandingPad, Switch};

/// `(%a, %b) : (i32, i32) -> i32`.
pub(super) fn parse_intrinsic(p: &mut OpParser<'_, '_>) -> Result {
    p.expect("(")?;
    let operands = p.operands()?;
    p.expect(")")?;
    p.attr_dict()?;
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    p.add_results(results);
    p.add_operands(&operands, inputs)
}

pub(super) fn print_intrinsic(p: &mut OpPrinter<'_, '_>, op: Op) {
    let ir = p.ir();
    p.write("(");
    p.values(op.operands(ir));
    p.write(")");
    p.attr_dict(op, &[]);
    p.write(" : ");
    p.function_type(op.operand_types(ir), op.result_types(ir));
}

/// `"slt" %a, %b : i32`. `predicate` gives the number that a word stands for.
pub(super) fn parse_comparison(p: &mut OpParser<'_, '_>, predicate: fn(&str) -> Option<i64>) -> Result {
    let (cx, mark, word) = (p.context(), p.mark(), p.string()?);
    let unknown = || p.error_at(mark, format!("{} is not a predicate of this comparison", word.display(cx)));
    let predicate = word.as_str(cx).and_then(predicate).ok_or_else(unknown)?;
    p.set_property_at(ICmp::PREDICATE_SLOT, Attr::integer(cx, Type::I64, predicate));
    let lhs = p.operand()?;
    p.expect(",")?;
    let rhs = p.operand()?;
    p.attr_dict()?;
    p.expect(":")?;
    let ty = p.ty()?;
    p.add_result(bool_like(cx, ty));
    p.add_operands(&[lhs, rhs], &[ty, ty])
}

pub(super) fn print_comparison(p: &mut OpPrinter<'_, '_>, op: Op, predicate: &str) {
    let ir = p.ir();
    write!(p, " \"{predicate}\" ");
    p.values(op.operands(ir));
    p.attr_dict(op, &["predicate"]);
    p.write(" : ");
    p.ty(op.operand(ir, 0).ty(ir));
}

/// `%i, 0, 2`.
pub(super) fn parse_gep_indices(p: &mut OpParser<'_, '_>) -> Result<(Vec<UnresolvedOperand>, Attr)> {
    let (mut operands, mut constants) = (Vec::new(), Vec::new());
    if !p.peek("]") {
        p.comma_separated(|p| {
            let index = if p.peek_integer() { p.integer()? } else { GepIndex::DYNAMIC };
            if index == GepIndex::DYNAMIC {
                operands.push(p.operand()?);
            }
            constants.push(i64::from(index));
            Ok(())
        })?;
    }
    Ok((operands, Attr::dense_array(p.context(), Type::I32, &constants)))
}

pub(super) fn print_gep_indices(p: &mut OpPrinter<'_, '_>, operands: &[Value], constants: Attr) {
    let mut operands = operands.iter().copied();
    p.comma_separated(constants.as_dense_array(p.context()).unwrap_or_default(), |p, &index| {
        if index == i64::from(GepIndex::DYNAMIC) { p.values(operands.next()) } else { p.integer(index) }
    });
}

/// `cleanup (catch %a : !llvm.ptr) (filter %b : !llvm.array<1 x ptr>) : type`.
pub(super) fn parse_landing_pad(p: &mut OpParser<'_, '_>) -> Result {
    let cleanup = p.eat("cleanup");
    p.set_property_at(LandingPad::CLEANUP_SLOT, cleanup.then_some(Attr::UNIT));
    while p.eat("(") {
        if !p.eat("catch") && !p.eat("filter") {
            return Err(p.expected("`catch` or `filter`"));
        }
        let (operands, types) = parse_typed_operands(p)?;
        p.add_operands(&operands, &types)?;
        p.expect(")")?;
    }
    p.attr_dict()?;
    p.expect(":")?;
    p.ty().map(|ty| p.add_result(ty))
}

pub(super) fn print_landing_pad(p: &mut OpPrinter<'_, '_>, op: LandingPad) {
    let ir = p.ir();
    p.write(if op.cleanup(ir) { " cleanup " } else { " " });
    for clause in op.operands(ir) {
        p.write(if clause.ty(ir).is::<Array>(ir) { "(filter " } else { "(catch " });
        print_typed_operands(p, &[clause]);
        p.write(") ");
    }
    p.attr_dict(op, &["cleanup"]);
    p.write(": ");
    p.ty(op.result(ir).ty(ir));
}

/// `%flag : i32, ^default [1: ^one(%a : i32), 2: ^two]`.
pub(super) fn parse_switch(p: &mut OpParser<'_, '_>) -> Result {
    let (cx, flag) = (p.context(), p.operand()?);
    p.expect(":")?;
    let (mark, ty) = (p.mark(), p.ty()?);
    if ty.integer_width(cx).is_none() {
        return Err(p.error_at(mark, "expected an integer type"));
    }
    p.add_operand(flag, ty)?;
    p.expect(",")?;
    let default_count = parse_edge(p)?;
    let (mut values, mut counts) = (Vec::new(), Vec::new());
    p.delimited("[", "]", |p| {
        values.push(Attr::integer(cx, ty, p.wide_integer()?));
        p.expect(":")?;
        parse_edge(p).map(|count| counts.push(count as i64))
    })?;
    if !values.is_empty() {
        let vector = Type::vector(cx, &[values.len() as i64], ty);
        p.set_property_at(Switch::CASE_VALUES_SLOT, Attr::dense(cx, vector, &values));
    }
    p.set_property_at(Switch::CASE_OPERAND_SEGMENTS_SLOT, Attr::dense_array(cx, Type::I32, &counts));
    p.set_operand_segments(&[1, default_count, counts.iter().sum::<i64>() as usize]);
    p.attr_dict()
}

pub(super) fn print_switch(p: &mut OpPrinter<'_, '_>, op: Switch) {
    let ir = p.ir();
    p.write(" ");
    print_typed_operands(p, &[op.flag(ir)]);
    p.write(", ");
    print_edge(p, *op, 0, &op.default_operands(ir));
    p.write(" [");
    let values = op.case_values(ir).and_then(|values| values.elements(ir)).into_iter().flatten();
    for (index, (value, operands)) in values.zip(op.case_operands(ir)).enumerate() {
        p.write(if index == 0 { "" } else { "," });
        p.newline();
        p.write("  ");
        p.integer(value.as_int(ir).unwrap_or_else(|| 0.into()));
        p.write(": ");
        print_edge(p, *op, 1 + index, &operands);
    }
    p.newline();
    p.write("]");
    p.attr_dict(op, &["case_values", "case_operand_segments", "operandSegmentSizes"]);
}

/// `%a, %b : i32, i64`.
pub(super) fn parse_typed_operands(p: &mut OpParser<'_, '_>) -> Result<(UnresolvedOperands, Types)> {
    let operands = p.operands()?;
    p.expect(":")?;
    Ok((operands, p.types()?))
}

pub(super) fn print_typed_operands(p: &mut OpPrinter<'_, '_>, operands: &[Value]) {
    p.values(operands.iter().copied());
    p.write(" : ");
    p.value_types(operands.iter().copied());
}

/// `^block` or `^block(%a : i32)`. It adds the successor, and returns the operands for the caller to add.
pub(super) fn parse_successor(p: &mut OpParser<'_, '_>) -> Result<(UnresolvedOperands, Types)> {
    p.successor().map(|block| p.add_successor(block))?;
    if !p.eat("(") {
        return Ok(Default::default());
    }
    let operands = parse_typed_operands(p)?;
    p.expect(")").map(|()| operands)
}

/// Adds a successor and its operands, and returns their number.
fn parse_edge(p: &mut OpParser<'_, '_>) -> Result<usize> {
    let (operands, types) = parse_successor(p)?;
    p.add_operands(&operands, &types).map(|()| operands.len())
}

pub(super) fn print_edge(p: &mut OpPrinter<'_, '_>, op: Op, successor: usize, operands: &[Value]) {
    let block = op.successor(p.ir(), successor);
    p.successor(block);
    if !operands.is_empty() {
        p.write("(");
        print_typed_operands(p, operands);
        p.write(")");
    }
}
