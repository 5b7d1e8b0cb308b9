//! `cf.switch`, whose cases are spread over a vector of values, the successors and a list of operand lists.

use std::ops::Range;

use unbraid_ir::text::{OpParser, OpPrinter};
use unbraid_ir::{Attr, Block, Build, Context, Int, Ir, Result, Type, Value, Values};

use super::Switch;
use crate::checks::counted;

/// The positions of a switch's operand groups.
const DEFAULT_OPERANDS: usize = 1;
const CASE_OPERANDS: usize = 2;

/// One case of a [`Switch`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The value of the flag that selects it. It is wrapped to the flag's type.
    pub value: Int,
    /// Where it leads.
    pub dest: Block,
    /// What it passes to `dest`.
    pub operands: Values,
}

impl Case {
    /// The case that passes `operands` to `dest` if the flag is `value`.
    pub fn new(value: impl Into<Int>, dest: Block, operands: &[Value]) -> Self {
        Self { value: value.into(), dest, operands: Values::from_slice(operands) }
    }
}

/// The property for these case values, which is absent if there are none.
fn values_attr(cx: &Context, flag: Type, values: &[Attr]) -> Option<Attr> {
    (!values.is_empty()).then(|| Attr::dense(cx, Type::vector(cx, &[values.len() as i64], flag), values))
}

impl Switch {
    /// Builds a switch on `flag`. It fails unless that is an integer.
    pub fn build(
        b: &mut impl Build,
        flag: Value,
        default: Block,
        default_operands: &[Value],
        cases: &[Case],
    ) -> Result<Self> {
        let ty = flag.ty(b);
        if ty.integer_width(b).is_none() {
            return Err(format!("`cf.switch` needs an integer, not `{}`", ty.display(b)).into());
        }
        let values: Vec<Attr> = cases.iter().map(|case| Attr::integer(b, ty, case.value.clone())).collect();
        let dests: Vec<Block> = cases.iter().map(|case| case.dest).collect();
        let operands: Vec<&[Value]> = cases.iter().map(|case| &case.operands[..]).collect();
        let values = values_attr(b, ty, &values);
        Self::build_with(b, flag, default, default_operands, values, &dests, &operands)
    }

    /// Its cases, in order, without the default.
    pub fn cases(self, ir: &Ir) -> Vec<Case> {
        let case = |(value, dest, range): (Int, Block, Range<usize>)| Case {
            value,
            dest,
            operands: range.map(|index| self.operand(ir, index)).collect(),
        };
        self.edges(ir).map(case).collect()
    }

    /// The value, the block and the indices of the operands of each case.
    fn edges(self, ir: &Ir) -> impl Iterator<Item = (Int, Block, Range<usize>)> {
        let values = self.case_values(ir).and_then(|values| values.elements(ir)).into_iter().flatten();
        let edges = self.successors(ir).skip(1).zip(self.operand_subranges(ir, CASE_OPERANDS));
        values.zip(edges).filter_map(|(value, (dest, range))| Some((value.as_int(ir)?, dest, range)))
    }
}

pub(super) fn verify(ir: &Ir, op: Switch) -> Result {
    let (flag, destinations) = (op.flag(ir).ty(ir), op.successors(ir).len() - 1);
    let values = match op.case_values(ir) {
        None => 0,
        Some(values) => {
            match values.elements(ir).filter(|_| values.ty(ir).and_then(|ty| ty.element(ir)) == Some(flag)) {
                Some(elements) => elements.len(),
                None => {
                    return Err(op.error(
                        ir,
                        format!("needs case values that are dense elements of `{}`", flag.display(ir)),
                    ));
                }
            }
        }
    };
    for (count, noun) in
        [(values, "case value"), (op.operand_subranges(ir, CASE_OPERANDS).count(), "operand list")]
    {
        if count != destinations {
            let (count, destinations) = (counted(count, noun), counted(destinations, "case destination"));
            return Err(op.error(ir, format!("has {count} for {destinations}")));
        }
    }
    Ok(())
}

/// Reads `: ^dest(%a : i32)`, and returns the number of operands.
fn parse_edge(p: &mut OpParser<'_, '_>) -> Result<usize> {
    p.expect(":")?;
    let dest = p.successor()?;
    p.add_successor(dest);
    if !p.eat("(") {
        return Ok(0);
    }
    let operands = p.operands()?;
    p.expect(":")?;
    let types = p.types()?;
    p.add_operands(&operands, &types)?;
    p.expect(")")?;
    Ok(operands.len())
}

pub(super) fn parse(p: &mut OpParser<'_, '_>) -> Result {
    let (cx, flag) = (p.context(), p.operand()?);
    p.expect(":")?;
    let start = p.mark();
    let ty = p.ty()?;
    let width = ty.integer_width(cx).ok_or_else(|| p.error_at(start, "expected an integer type"))?;
    p.add_operand(flag, ty)?;
    [",", "[", "default"].into_iter().try_for_each(|token| p.expect(token))?;
    let default_count = parse_edge(p)?;
    let (mut values, mut counts) = (Vec::new(), Vec::new());
    while p.eat(",") {
        let start = p.mark();
        let value = p.wide_integer()?;
        if value.signed_width() > u64::from(width) + u64::from(!value.is_negative()) {
            return Err(p.error_at(start, format!("this case does not fit in `{}`", ty.display(cx))));
        }
        values.push(Attr::integer(cx, ty, value));
        counts.push(parse_edge(p)? as i64);
    }
    p.expect("]")?;
    p.set_operand_segments(&[1, default_count, counts.iter().sum::<i64>() as usize]);
    p.set_property_at(Switch::CASE_VALUES_SLOT, values_attr(cx, ty, &values));
    p.set_property_at(Switch::CASE_OPERAND_SEGMENTS_SLOT, Attr::dense_array(cx, Type::I32, &counts));
    p.attr_dict()
}

fn print_edge(p: &mut OpPrinter<'_, '_>, op: Switch, dest: Block, operands: Range<usize>) {
    let ir = p.ir();
    p.write(": ");
    p.successor(dest);
    if !operands.is_empty() {
        let operands = operands.map(|index| op.operand(ir, index));
        p.write("(");
        p.values(operands.clone());
        p.write(" : ");
        p.value_types(operands);
        p.write(")");
    }
}

pub(super) fn print(p: &mut OpPrinter<'_, '_>, op: Switch) {
    let ir = p.ir();
    let ty = op.flag(ir).ty(ir);
    let width = ty.integer_width(ir).unwrap_or_default();
    // MLIR reads no `%0#1` in the default, and no case that needs more than 64 bits.
    if op.default_operands(ir).iter().any(|&value| p.has_result_number(value))
        || width > 64 && op.edges(ir).any(|(value, ..)| value.wrap_signed(width).to_i64().is_none())
    {
        return p.use_generic_form();
    }
    p.write(" ");
    p.value(op.flag(ir));
    p.write(" : ");
    p.ty(ty);
    p.write(", [");
    p.newline();
    p.write("  default");
    print_edge(p, op, op.default_destination(ir), op.operand_range(ir, DEFAULT_OPERANDS));
    // MLIR prints cases as unsigned, but reads only those that fit in a signed 64-bit integer.
    for (value, dest, operands) in op.edges(ir) {
        p.write(",");
        p.newline();
        p.write("  ");
        p.integer(if width < 64 { value.wrap_unsigned(width) } else { value.wrap_signed(width) });
        print_edge(p, op, dest, operands);
    }
    if op.successors(ir).len() > 1 {
        p.newline();
    }
    p.write("]");
    p.attr_dict(op, &["case_values", "case_operand_segments", "operandSegmentSizes"]);
}
