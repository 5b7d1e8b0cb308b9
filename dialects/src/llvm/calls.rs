//! The custom syntax of `llvm.call`, `llvm.invoke` and `llvm.call_intrinsic`, and the parts of it that other ops share:
//! operand bundles, and types that carry attributes.

use smallvec::SmallVec;
use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES};
use unbraid_ir::text::{OpParser, OpPrinter, Types, UnresolvedOperand, UnresolvedOperands};
use unbraid_ir::{Attr, AttrKind, AttrValue, Ir, Op, Result, Type, TypedOp, Values};

use super::syntax::{parse_successor, parse_typed_operands, print_edge, print_typed_operands};
use super::{Assume, CConv, CallIntrinsic, Invoke, TailCallKind, Void};

const BUNDLE_SIZES: &str = "op_bundle_sizes";
pub(super) const BUNDLE_TAGS: &str = "op_bundle_tags";

/// `fastcc tail @f(%a) to ^ok unwind ^pad vararg(type) [bundles] {attributes} : (i32) -> i32`.
pub(super) fn parse_call(p: &mut OpParser<'_, '_>) -> Result {
    let (cx, is_invoke) = (p.context(), p.op_name() == Invoke::op_name());
    let pointer = if p.op_name() == CallIntrinsic::op_name() {
        p.string().map(|name| p.set_property_at(CallIntrinsic::INTRINSIC_SLOT, name))?;
        None
    } else {
        parse_callee(p, is_invoke)?
    };
    p.expect("(")?;
    let arguments = p.operands()?;
    p.expect(")")?;

    let mut groups = SmallVec::<[_; 3]>::new();
    for word in ["to", "unwind"].into_iter().filter(|_| is_invoke) {
        p.expect(word)?;
        groups.push(parse_successor(p)?);
    }
    if p.eat("vararg") {
        p.expect("(")?;
        p.ty().map(|ty| p.set_attribute("var_callee_type", Attr::from_type(cx, ty)))?;
        p.expect(")")?;
    }
    groups.push(parse_bundles(p)?);
    p.attr_dict()?;
    p.expect(":")?;

    if let Some(pointer) = pointer {
        let ty = p.ty()?;
        p.add_operand(pointer, ty)?;
        p.expect(",")?;
    }
    let mut inputs = Attributed::default();
    p.delimited("(", ")", |p| inputs.parse_one(p))?;
    let inputs = inputs.finish(p, ARGUMENT_ATTRIBUTES);
    p.add_operands(&arguments, &inputs)?;
    p.expect("->")?;
    parse_result(p)?.into_iter().filter(|ty| !ty.is::<Void>(cx)).for_each(|ty| p.add_result(ty));

    let mut sizes = SmallVec::<[usize; 4]>::from_slice(&[arguments.len() + usize::from(pointer.is_some())]);
    for (operands, types) in groups {
        p.add_operands(&operands, &types)?;
        sizes.push(operands.len());
    }
    p.set_operand_segments(&sizes);
    Ok(())
}

/// The convention, and then a symbol, or else a pointer for the caller to add.
fn parse_callee(p: &mut OpParser<'_, '_>, is_invoke: bool) -> Result<Option<UnresolvedOperand>> {
    let cx = p.context();
    if let Some(convention) = parse_word(p, CConv::from_keyword) {
        p.set_attribute("CConv", CConv::to_attr(cx, convention));
    }
    if !is_invoke && let Some(kind) = parse_word(p, TailCallKind::from_keyword) {
        p.set_attribute("TailCallKind", TailCallKind::to_attr(cx, kind));
    }
    if !p.peek("@") {
        return p.operand().map(Some);
    }
    let root = p.symbol_name()?;
    p.set_attribute("callee", Attr::new(cx, AttrKind::SymbolRef { root, nested: &[] }));
    Ok(None)
}

pub(super) fn print_call(p: &mut OpPrinter<'_, '_>, op: Op) {
    let ir = p.ir();
    let convention = op.property(ir, "CConv").and_then(|attr| CConv::from_attr(ir, attr));
    let is_invoke = op.is::<Invoke>(ir);
    let tail = op.property(ir, "TailCallKind").and_then(|attr| TailCallKind::from_attr(ir, attr));
    for word in [convention.map(CConv::keyword), tail.map(TailCallKind::keyword)].into_iter().flatten() {
        write!(p, " {word}");
    }
    p.write(" ");
    // Each of the three has what it calls in its first slot.
    let (callee, operands) = (op.property_at(ir, CallIntrinsic::INTRINSIC_SLOT), group(ir, op, 0));
    let (pointer, arguments) = operands.split_at(usize::from(callee.is_none()));
    callee.into_iter().for_each(|callee| p.attribute(callee));
    p.values(pointer.iter().copied());
    p.write("(");
    p.values(arguments.iter().copied());
    p.write(")");
    for (index, word) in [" to ", " unwind "].into_iter().enumerate().filter(|_| is_invoke) {
        p.write(word);
        print_edge(p, op, index, &group(ir, op, 1 + index));
    }
    if let Some(ty) = op.property(ir, "var_callee_type") {
        p.write(" vararg(");
        p.attribute(ty);
        p.write(")");
    }
    print_bundles(p, op);
    p.attr_dict(op, CALL_SYNTAX);
    p.write(" : ");
    for pointer in pointer {
        p.ty(pointer.ty(ir));
        p.write(", ");
    }
    p.write("(");
    p.comma_separated(arguments.iter().enumerate(), |p, (index, argument)| {
        print_attributed(p, argument.ty(ir), attributes_at(ir, op, ARGUMENT_ATTRIBUTES, index));
    });
    p.write(") -> ");
    match op.result_types(ir).next() {
        Some(ty) => print_result(p, op, ty),
        None => p.write("()"),
    }
}

/// The properties of a call that its syntax shows outside the dictionary.
const CALL_SYNTAX: &[&str] = &[
    "CConv",
    "TailCallKind",
    "callee",
    "intrin",
    "var_callee_type",
    "operandSegmentSizes",
    BUNDLE_SIZES,
    BUNDLE_TAGS,
    ARGUMENT_ATTRIBUTES,
    RESULT_ATTRIBUTES,
];

fn group(ir: &Ir, op: Op, group: usize) -> Values {
    op.operand_range(ir, group).map(|index| op.operand(ir, index)).collect()
}

/// Takes the next token if it is a word that `meaning` knows.
pub(super) fn parse_word<T>(p: &mut OpParser<'_, '_>, meaning: fn(&str) -> Option<T>) -> Option<T> {
    let word = p.peek_keyword()?;
    meaning(word).filter(|_| p.eat(word))
}

/// `%condition ["align"(%p, %n : !llvm.ptr, i64)] : i1`.
pub(super) fn parse_assume(p: &mut OpParser<'_, '_>) -> Result {
    let condition = p.operand()?;
    let (operands, types) = parse_bundles(p)?;
    p.expect(":")?;
    let ty = p.ty()?;
    p.add_operand(condition, ty)?;
    p.add_operands(&operands, &types)?;
    p.attr_dict()
}

pub(super) fn print_assume(p: &mut OpPrinter<'_, '_>, op: Assume) {
    let condition = op.condition(p.ir());
    p.write(" ");
    p.value(condition);
    print_bundles(p, *op);
    p.write(" : i1");
    p.attr_dict(op, &[BUNDLE_SIZES, BUNDLE_TAGS]);
}

/// `["tag"(%a : i32), "other"()]`, if it is next. It returns the operands for the caller to add.
fn parse_bundles(p: &mut OpParser<'_, '_>) -> Result<(UnresolvedOperands, Types)> {
    let (mut operands, mut types) = (UnresolvedOperands::new(), Types::new());
    let (mut tags, mut sizes) = (Vec::new(), Vec::new());
    if p.peek("[") {
        p.delimited("[", "]", |p| {
            tags.push(p.string()?);
            p.expect("(")?;
            let bundle = if p.peek(")") { Default::default() } else { parse_typed_operands(p)? };
            sizes.push(bundle.0.len() as i64);
            operands.extend(bundle.0);
            types.extend(bundle.1);
            p.expect(")")
        })?;
    }
    let cx = p.context();
    p.set_attribute(BUNDLE_SIZES, Attr::dense_array(cx, Type::I32, &sizes));
    if !tags.is_empty() {
        p.set_attribute(BUNDLE_TAGS, Attr::array(cx, &tags));
    }
    Ok((operands, types))
}

/// The operands of each bundle of a call, an invoke or an assumption.
pub(super) fn bundles(ir: &Ir, op: Op) -> impl Iterator<Item = Values> {
    let group = op.name(ir).operand_group("bundle_operands");
    let ranges = group.into_iter().flat_map(move |group| op.operand_subranges(ir, group));
    ranges.map(move |range| range.map(|index| op.operand(ir, index)).collect())
}

fn print_bundles(p: &mut OpPrinter<'_, '_>, op: Op) {
    let ir = p.ir();
    let Some(tags @ [_, ..]) = op.property(ir, BUNDLE_TAGS).and_then(|tags| tags.as_array(ir)) else {
        return;
    };
    p.write(" [");
    p.comma_separated(tags.iter().zip(bundles(ir, op)), |p, (&tag, operands)| {
        p.attribute(tag);
        p.write("(");
        if !operands.is_empty() {
            print_typed_operands(p, &operands);
        }
        p.write(")");
    });
    p.write("]");
}

/// The arguments or results of a signature, as they are read.
#[derive(Default)]
pub(super) struct Attributed {
    types: Types,
    dictionaries: SmallVec<[Attr; 4]>,
}

impl Attributed {
    pub(super) fn push(&mut self, ty: Type, attributes: Option<Attr>) {
        self.types.push(ty);
        self.dictionaries.push(attributes.unwrap_or(Attr::EMPTY_DICTIONARY));
    }

    /// `i32` or `i32 {llvm.noundef}`.
    pub(super) fn parse_one(&mut self, p: &mut OpParser<'_, '_>) -> Result {
        let ty = p.ty()?;
        let attributes = if p.peek("{") { Some(p.dictionary()?) } else { None };
        self.push(ty, attributes);
        p.skip_location()
    }

    /// Sets `property` if there are any attributes, and returns the types.
    pub(super) fn finish(self, p: &mut OpParser<'_, '_>, property: &str) -> Types {
        if self.dictionaries.iter().any(|&dictionary| dictionary != Attr::EMPTY_DICTIONARY) {
            let all = Attr::array(p.context(), &self.dictionaries);
            p.set_attribute(property, all);
        }
        self.types
    }
}

/// What follows the arrow: `i32`, `(i32 {llvm.noundef})` or `()`.
pub(super) fn parse_result(p: &mut OpParser<'_, '_>) -> Result<Option<Type>> {
    if !p.peek("(") {
        return p.ty().map(Some);
    }
    let (mark, mut results) = (p.mark(), Attributed::default());
    p.delimited("(", ")", |p| results.parse_one(p))?;
    match results.finish(p, RESULT_ATTRIBUTES)[..] {
        [_, _, ..] => Err(p.error_at(mark, "an LLVM function has one result at most; return a struct")),
        ref types => Ok(types.first().copied()),
    }
}

pub(super) fn print_result(p: &mut OpPrinter<'_, '_>, op: Op, ty: Type) {
    let attributes = attributes_at(p.ir(), op, RESULT_ATTRIBUTES, 0);
    let enclosed = attributes.is_some() || ty.as_function(p.context()).is_some();
    p.write(if enclosed { "(" } else { "" });
    print_attributed(p, ty, attributes);
    p.write(if enclosed { ")" } else { "" });
}

pub(super) fn print_attributed(p: &mut OpPrinter<'_, '_>, ty: Type, attributes: Option<Attr>) {
    p.ty(ty);
    if let Some(attributes) = attributes {
        p.write(" ");
        p.attribute(attributes);
    }
}

/// The dictionary at `index` of the array `property`, unless it is empty.
pub(super) fn attributes_at(ir: &Ir, op: Op, property: &str, index: usize) -> Option<Attr> {
    op.property(ir, property)?
        .as_array(ir)?
        .get(index)
        .copied()
        .filter(|&attr| attr != Attr::EMPTY_DICTIONARY)
}
