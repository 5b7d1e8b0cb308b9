//! The custom syntax that a format cannot state, other than that of calls and symbols.

use unbraid_ir::text::{OpParser, OpPrinter, Types, UnresolvedOperand, UnresolvedOperands};
use unbraid_ir::{Attr, AttrValue, Op, Result, Type, Value};

use super::calls::parse_word;
use super::types::bool_like;
use super::{
    Alloca, Array, AtomicOrdering, DbgValue, GepIndex, ICmp, IndirectBr, LandingPad, Load, Store, Switch,
    nodes,
};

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

/// `inalloca %count x i32 {alignment = 4} : (i64) -> !llvm.ptr`. An alignment of 0 means none.
pub(super) fn parse_alloca(p: &mut OpParser<'_, '_>) -> Result {
    let cx = p.context();
    parse_flag(p, "inalloca", Alloca::INALLOCA_SLOT);
    let count = p.operand()?;
    p.expect("x")?;
    p.ty().map(|ty| p.set_property_at(Alloca::ELEM_TYPE_SLOT, Attr::from_type(cx, ty)))?;
    p.attr_dict()?;
    if p.property_at(Alloca::ALIGNMENT_SLOT).and_then(|alignment| alignment.as_i64(cx)) == Some(0) {
        p.set_property_at(Alloca::ALIGNMENT_SLOT, None);
    }
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    p.add_results(results);
    p.add_operands(&[count], inputs)
}

pub(super) fn print_alloca(p: &mut OpPrinter<'_, '_>, op: Alloca) {
    let ir = p.ir();
    p.write(if op.inalloca(ir) { " inalloca " } else { " " });
    p.value(op.count(ir));
    p.write(" x ");
    p.ty(op.elem_type(ir));
    let shown = ["alignment", "elem_type", "inalloca"];
    p.attr_dict(op, &shown[usize::from(op.alignment(ir) != Some(0))..]);
    p.write(" : ");
    p.function_type(op.operand_types(ir), op.result_types(ir));
}

/// Sets the unit property in `slot` if `word` is next.
pub(super) fn parse_flag(p: &mut OpParser<'_, '_>, word: &str, slot: usize) {
    if p.eat(word) {
        p.set_property_at(slot, Attr::UNIT);
    }
}

/// `atomic syncscope("agent") acquire`, if it is next.
fn parse_atomic(p: &mut OpParser<'_, '_>, ordering_slot: usize, scope_slot: usize) -> Result {
    if !p.eat("atomic") {
        return Ok(());
    }
    if p.eat("syncscope") {
        p.expect("(")?;
        p.string().map(|scope| p.set_property_at(scope_slot, scope))?;
        p.expect(")")?;
    }
    let ordering = parse_word(p, AtomicOrdering::from_keyword)
        .ok_or_else(|| p.expected("an ordering, such as `seq_cst`"))?;
    let ordering = AtomicOrdering::to_attr(p.context(), ordering);
    p.set_property_at(ordering_slot, ordering);
    Ok(())
}

fn print_atomic(p: &mut OpPrinter<'_, '_>, ordering: AtomicOrdering, scope: Option<&str>) {
    if ordering == AtomicOrdering::NotAtomic {
        return;
    }
    p.write(" atomic");
    if let Some(scope) = scope {
        p.write(" syncscope(");
        p.string(scope);
        p.write(")");
    }
    write!(p, " {ordering}");
}

/// The properties of a load or a store that its syntax shows outside the dictionary.
const ACCESS_SYNTAX: &[&str] =
    &["volatile_", "ordering", "syncscope", "invariantGroup", "invariant", "dereferenceable"];

/// `volatile %address atomic acquire invariant invariant_group dereferenceable<bytes = 4> : !llvm.ptr -> i32`.
pub(super) fn parse_load(p: &mut OpParser<'_, '_>) -> Result {
    parse_flag(p, "volatile", Load::VOLATILE_SLOT);
    let address = p.operand()?;
    if p.peek_keyword().is_some() {
        parse_atomic(p, Load::ORDERING_SLOT, Load::SYNCSCOPE_SLOT)?;
        parse_flag(p, "invariant", Load::INVARIANT_SLOT);
        parse_flag(p, "invariant_group", Load::INVARIANT_GROUP_SLOT);
        if p.eat("dereferenceable") {
            parse_dereferenceable(p).map(|promise| p.set_property_at(Load::DEREFERENCEABLE_SLOT, promise))?;
        }
    }
    p.attr_dict()?;
    p.expect(":")?;
    let ty = p.ty()?;
    p.add_operand(address, ty)?;
    p.expect("->")?;
    p.ty().map(|ty| p.add_result(ty))
}

pub(super) fn print_load(p: &mut OpPrinter<'_, '_>, op: Load) {
    let (ir, address) = (p.ir(), op.address(p.ir()));
    p.write(if op.volatile(ir) { " volatile " } else { " " });
    p.value(address);
    print_atomic(p, op.ordering(ir), op.syncscope(ir));
    if op.invariant(ir) {
        p.write(" invariant");
    }
    if op.invariant_group(ir) {
        p.write(" invariant_group");
    }
    if let Some(promise) = op.dereferenceable(ir) {
        p.write(" dereferenceable");
        p.stripped_attribute(promise);
    }
    p.attr_dict(op, ACCESS_SYNTAX);
    p.write(" : ");
    p.ty(address.ty(ir));
    p.write(" -> ");
    p.ty(op.result(ir).ty(ir));
}

/// `volatile %value, %address atomic release invariant_group : i32, !llvm.ptr`.
pub(super) fn parse_store(p: &mut OpParser<'_, '_>) -> Result {
    parse_flag(p, "volatile", Store::VOLATILE_SLOT);
    let value = p.operand()?;
    p.expect(",")?;
    let address = p.operand()?;
    parse_atomic(p, Store::ORDERING_SLOT, Store::SYNCSCOPE_SLOT)?;
    parse_flag(p, "invariant_group", Store::INVARIANT_GROUP_SLOT);
    p.attr_dict()?;
    p.expect(":")?;
    let types = p.types()?;
    p.add_operands(&[value, address], &types)
}

pub(super) fn print_store(p: &mut OpPrinter<'_, '_>, op: Store) {
    let ir = p.ir();
    p.write(if op.volatile(ir) { " volatile " } else { " " });
    p.values(op.operands(ir));
    print_atomic(p, op.ordering(ir), op.syncscope(ir));
    if op.invariant_group(ir) {
        p.write(" invariant_group");
    }
    p.attr_dict(op, &ACCESS_SYNTAX[..4]);
    p.write(" : ");
    p.value_types(op.operands(ir));
}

pub(super) fn parse_dereferenceable(p: &mut OpParser<'_, '_>) -> Result<Option<Attr>> {
    nodes::parse_stripped(p, "dereferenceable").map(Some)
}

pub(super) fn print_dereferenceable(p: &mut OpPrinter<'_, '_>, promise: Option<Attr>) {
    promise.into_iter().for_each(|promise| p.stripped_attribute(promise));
}

pub(super) fn parse_block_tag(p: &mut OpParser<'_, '_>) -> Result<Attr> {
    nodes::parse_stripped(p, "blocktag")
}

pub(super) fn parse_block_address(p: &mut OpParser<'_, '_>) -> Result<Attr> {
    nodes::parse_stripped(p, "blockaddress")
}

pub(super) fn print_block_tag(p: &mut OpPrinter<'_, '_>, node: Attr) {
    p.stripped_attribute(node);
}

pub(super) use print_block_tag as print_block_address;

/// `#variable #expression = %value : i32`, where the expression is optional.
pub(super) fn parse_debug_variable(p: &mut OpParser<'_, '_>) -> Result {
    p.attribute().map(|variable| p.set_property_at(DbgValue::VARIABLE_SLOT, variable))?;
    if !p.peek("=") {
        p.attribute().map(|expression| p.set_property_at(DbgValue::EXPRESSION_SLOT, expression))?;
    }
    p.expect("=")?;
    let (operands, types) = parse_typed_operands(p)?;
    p.add_operands(&operands, &types)?;
    p.attr_dict()
}

pub(super) fn print_debug_variable(p: &mut OpPrinter<'_, '_>, op: Op) {
    let ir = p.ir();
    for node in [DbgValue::VARIABLE_SLOT, DbgValue::EXPRESSION_SLOT]
        .into_iter()
        .filter_map(|slot| op.property_at(ir, slot))
    {
        p.write(" ");
        p.attribute(node);
    }
    p.write(" = ");
    print_typed_operands(p, &[op.operand(ir, 0)]);
    p.attr_dict(op, &["varInfo", "locationExpr"]);
}

/// `%address : !llvm.ptr, [^one(%a : i32), ^two]`.
pub(super) fn parse_indirect_br(p: &mut OpParser<'_, '_>) -> Result {
    let address = p.operand()?;
    p.expect(":")?;
    let ty = p.ty()?;
    p.add_operand(address, ty)?;
    p.expect(",")?;
    let mut counts = Vec::new();
    p.delimited("[", "]", |p| parse_edge(p).map(|count| counts.push(count as i64)))?;
    let counts = Attr::dense_array(p.context(), Type::I32, &counts);
    p.set_attribute("indbr_operand_segments", counts);
    p.attr_dict()
}

pub(super) fn print_indirect_br(p: &mut OpPrinter<'_, '_>, op: IndirectBr) {
    let ir = p.ir();
    p.write(" ");
    print_typed_operands(p, &[op.address(ir)]);
    p.write(", [");
    let edges = op.destination_operands(ir);
    for (index, operands) in edges.iter().enumerate() {
        p.write(if index == 0 { "" } else { "," });
        p.newline();
        print_edge(p, *op, index, operands);
    }
    if !edges.is_empty() {
        p.newline();
    }
    p.write("]");
    p.attr_dict(op, &["indbr_operand_segments"]);
}

/// `cleanup (catch %a : !llvm.ptr) (filter %b : !llvm.array<1 x ptr>) : type`.
pub(super) fn parse_landing_pad(p: &mut OpParser<'_, '_>) -> Result {
    parse_flag(p, "cleanup", LandingPad::CLEANUP_SLOT);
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
