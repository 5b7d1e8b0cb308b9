//! The syntax of indirect calls.

use unbraid_ir::Result;
use unbraid_ir::text::{OpParser, OpPrinter};

use super::CallIndirect;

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
