//! The syntax of `arith.select`, which names the type of its condition only if that is not `i1`, and the name
//! of a product.

use unbraid_ir::text::{OpParser, OpPrinter};
use unbraid_ir::{Ir, Op, Result, Type};

use super::Select;

pub(super) fn parse_select(p: &mut OpParser<'_, '_>) -> Result {
    let start = p.mark();
    let operands = p.operands()?;
    if operands.len() != 3 {
        return Err(p.error_at(start, "expected a condition and two values"));
    }
    p.attr_dict()?;
    p.expect(":")?;
    let first = p.ty()?;
    let (condition, result) = if p.eat(",") { (first, p.ty()?) } else { (Type::I1, first) };
    p.add_result(result);
    p.add_operands(&operands, &[condition, result, result])
}

pub(super) fn print_select(p: &mut OpPrinter<'_, '_>, op: Select) {
    let ir = p.ir();
    p.write(" ");
    p.values(op.operands(ir));
    p.attr_dict(op, &[]);
    p.write(" : ");
    let condition = op.condition(ir).ty(ir);
    if condition != Type::I1 {
        p.ty(condition);
        p.write(", ");
    }
    p.ty(op.result(ir).ty(ir));
}

/// A constant times `vector.vscale` is called `%c4_vscale`. Any other product gets a number.
pub(super) fn name_product(ir: &Ir, op: Op, name: &mut String) {
    if op.operand_count(ir) != 2 || op.result_types(ir).next() != Some(Type::INDEX) {
        return;
    }
    let factor = |constant, scale| {
        op.operand(ir, scale).defining_op(ir).filter(|scale| scale.name(ir).as_str(ir) == "vector.vscale")?;
        op.operand(ir, constant).constant(ir)?.as_i64(ir)
    };
    if let Some(factor) = factor(0, 1).or_else(|| factor(1, 0)) {
        name.push_str(&format!("c{factor}_vscale"));
    }
}
