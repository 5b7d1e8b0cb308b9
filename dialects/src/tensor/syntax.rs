//! The syntax that a format cannot give.

use unbraid_ir::Result;
use unbraid_ir::text::{OpParser, OpPrinter};

use super::FromElements;

/// A format would infer a type for each element of the shape, however few operands were written.
pub(super) fn parse_from_elements(parser: &mut OpParser<'_, '_>) -> Result {
    let elements = parser.operands()?;
    parser.attr_dict()?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    parser.add_result(ty);
    let element = ty.element(parser.context()).ok_or("needs a tensor type")?;
    elements.into_iter().try_for_each(|operand| parser.add_operand(operand, element))
}

pub(super) fn print_from_elements(printer: &mut OpPrinter<'_, '_>, op: FromElements) {
    let ir = printer.ir();
    printer.write(" ");
    printer.values(op.operands(ir));
    printer.attr_dict(op, &[]);
    printer.write(" : ");
    printer.value_types(op.results(ir));
}
