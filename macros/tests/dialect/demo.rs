//! A dialect that uses every feature once.

use renamed::interfaces::BranchLike;
use renamed::text::{OpParser, OpPrinter, Parser, Printer, UnresolvedOperand};
use renamed::{Attr, Context, Folded, Ir, Result, Type, TypeConstraint, Value};

renamed::dialect! {
    dialect demo {
        materialize_constant = |builder, value, _| Constant::build(builder, value).ok().map(|op| op.result(builder));
    }

    type Token;
    type Struct { fields: [Type] } = "`<` $fields `>`";
    type Ptr { pointee: Type, #[default = 0] space: u32 } = "`<` $pointee (`,` $space^)? `>`";
    type Array = "arr" { length: u64, element: Type } {
        format "`<` $length `x` $element `>`";
        verify = |cx, array| if array.length(cx) == 0 { Err("an array is not empty".into()) } else { Ok(()) };
    }
    type Pair { first: Type, second: Ptr }
    type Record { name: Option<str>, packed: Unit, shape: [i64] } = "`<` (`packed` $packed^)? $name `[` $shape `]` `>`";
    type Bits { width: u32 } { parse = parse_bits; print = print_bits; }
    type Range { low: i64, high: i64 } = "`<` custom<Span>($low, $high) `>`";

    attr Align { bytes: u32 } = "`<` $bytes `>`";
    attr Layout { order: Order, stride: Option<u32>, #[default = false] dense: bool, align: Option<Align> };
    enum Order: i32 { RowMajor, ColumnMajor, Tiled = 7 "tile", Unknown = -1 }
    enum Linkage: attr "linkage" { Private = 0 "private", Weak = 1 "weak" }
    flags Overflow: attr "overflow" { NSW = 1 "nsw", NUW = 2 "nuw" }
    #[separator = "|"]
    flags Access: i8 { READ, WRITE, RUN = 128, DATA = 3 }

    #[constant]
    op Constant(#[attr] value: Attr) -> (result: Any) {
        same type(value, result);
        format "attr-dict $value";
        result_name = |_, _, _, name| name.push_str("cst");
    }

    #[pure] #[commutative]
    op Add(lhs: Number, rhs: Number, #[attr(name = "overflowFlags", default = Overflow::NONE)] overflow: Overflow)
        -> (result: Number)
    {
        same type(lhs, rhs, result);
        format "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)";
        fold = fold_add;
    }

    op Compare(#[attr] order: Order, lhs: Any, rhs: Any) -> (result: I1) {
        same type(lhs, rhs);
        format "$order `,` $lhs `,` $rhs attr-dict `:` type($rhs)";
    }

    op Load(ptr: Ptr) -> (result: Any) {
        infer type(result) = |cx, ptr| ptr.pointee(cx);
        format "$ptr attr-dict `:` qualified(type($ptr))";
    }

    op Store(value: Any, ptr: Ptr) {
        infer type(ptr) = |cx, value| Ptr::new(cx, value, 0);
        format "$value `,` $ptr attr-dict `:` type($value)";
    }

    op Get(s: Struct, #[attr] index: u32) -> (field: Any) {
        infer type(field) = |cx, s, index| s.fields(cx).get(index as usize);
        format "$s `[` $index `]` attr-dict `:` type($s)";
    }

    op Pack(fields: [Any]) -> (packed: Struct) {
        infer type(packed) = |cx, fields| Struct::new(cx, fields);
        infer type(fields) = |cx, packed| packed.fields(cx);
        format "`(` $fields `)` attr-dict `:` type($packed)";
    }

    op Unpack(packed: Struct) -> (token: Token, fields: [Any]) {
        infer type(fields) = |cx, packed| Ok(packed.fields(cx));
        format "$packed attr-dict `:` type($packed)";
    }

    op Copy(inputs: [Any]) -> (outputs: [Any]) {
        same type(inputs, outputs);
        format "($inputs^ `:` type($inputs))? attr-dict";
    }

    op Call(#[attr] callee: Symbol, first: Any, rest: [Any]) -> (results: [Any]) {
        format "$callee `(` operands `)` attr-dict `:` functional-type(operands, results)";
    }

    op Alloc(sizes: [Index], hint: Option<Any>, count: I32, #[attr] align: Option<Align>) -> (a: Option<Any>, b: [Any]) {
        format "`[` $sizes `]` (`hint` $hint^ `:` type($hint))? $count (`align` $align^)? attr-dict \
                (`->` type($a)^)? (`and` type($b)^)?";
    }

    op Clauses(
        offset: Option<Index>,
        #[attr] volatile: Unit,
        #[attr] access: Option<Access>,
        #[attr(default = Linkage::Private)] linkage: Linkage,
        #[attr] strides: [i64],
    ) {
        format "oilist(`offset` `(` $offset `)` | `volatile` $volatile | `access` `(` $access `)` \
                | `linkage` keyword($linkage) | `strides` $strides) attr-dict";
    }

    op Global(
        #[attr] sym_name: SymbolName,
        #[attr] ty: Type,
        #[attr] mutable: Unit,
        #[attr] init: Option<str>,
        #[attr] layout: Layout,
        #[attr(default = 1.0)] scale: f32,
    ) {
        format "(`const`):(`var` $mutable^)? $sym_name `:` $ty (`=` $init^):(`uninit`)? qualified($layout) \
                (`*` $scale^)? attr-dict-with-keyword";
    }

    op Slice(#[attr] start: Option<u32>, #[attr] step: Option<u32>) {
        format "(`from` $start^ (`by` $step^)?)? attr-dict";
    }

    op Window(#[attr] start: Option<u32>, #[attr] step: Option<u32>) {
        format "(`from` $start^ custom<Step>($step))? attr-dict";
    }

    op Bind(value: Any, #[attr] times: u32) {
        format "custom<Typed>($value, type($value)) `x` $times custom<Dots>(ref($times)) attr-dict";
    }

    #[terminator]
    op Switch(
        flag: I32,
        default_operands: [Any],
        #[segments = "case_operand_segments"] case_operands: [[Any]],
        #[successor] default_dest: Block,
        #[successor] case_dests: [Block],
    ) {
        implements BranchLike::new(&["default_operands", "case_operands"]);
        format "$flag $default_dest (`(` $default_operands^ `:` type($default_operands) `)`)? \
                `[` $case_dests `]` ($case_operands^ `:` type($case_operands))? attr-dict";
    }

    #[no_terminator]
    op If(condition: I1, #[region] then_region: Region, #[region] else_region: Region, #[region] more: [Region]) {
        format "$condition $then_region (`else` $else_region^)? (`\\n` `` `more` $more^)? attr-dict";
    }

    #[single_block]
    op Repeat(#[region] body: Region) {
        implicit_terminator = Yield;
        format "attr-dict-with-keyword $body";
    }

    #[terminator]
    op Yield(values: [I32]) {
        format "attr-dict $values";
    }

    #[open]
    op Loose(#[attr] known: Option<i64>) {
        verify = |ir, op| if op.known(ir) == Some(13) { Err("is unlucky".into()) } else { Ok(()) };
    }
}

pub(crate) struct Number;

impl TypeConstraint for Number {
    const EXPECTED: &str = "an integer or a float";

    fn accepts(cx: &Context, ty: Type) -> bool {
        ty.integer_width(cx).is_some() || ty.as_float(cx).is_some()
    }
}

fn fold_add(ir: &mut Ir, add: Add) -> Option<Folded> {
    (add.rhs(ir).constant(ir)?.as_i64(ir)? == 0).then(|| add.lhs(ir).into())
}

fn parse_bits(parser: &mut Parser<'_>) -> Result<Bits> {
    parser.expect("<")?;
    let bytes: u8 = parser.integer()?;
    parser.expect(">")?;
    Ok(Bits::new(parser.context(), 8 * u32::from(bytes)))
}

fn print_bits(printer: &mut Printer<'_>, bits: Bits) {
    write!(printer, "<{}>", bits.width(printer.context()) / 8);
}

fn parse_span(parser: &mut Parser<'_>) -> Result<(Attr, Attr)> {
    let low = parser.attribute_of_type(Type::I64)?;
    let high = if parser.eat("to") { parser.attribute_of_type(Type::I64)? } else { low };
    Ok((low, high))
}

fn print_span(printer: &mut Printer<'_>, low: Attr, high: Attr) {
    printer.attribute_without_type(low);
    if high != low {
        printer.write(" to ");
        printer.attribute_without_type(high);
    }
}

fn parse_step(parser: &mut OpParser<'_, '_>) -> Result<Option<Attr>> {
    parser.eat("+").then(|| parser.attribute_of_type(Type::I32)).transpose()
}

fn print_step(printer: &mut OpPrinter<'_, '_>, step: Option<Attr>) {
    printer.write(if step.is_some() { "+" } else { "" });
    step.into_iter().for_each(|step| printer.attribute_without_type(step));
}

fn parse_typed(parser: &mut OpParser<'_, '_>) -> Result<(UnresolvedOperand, Type)> {
    let ty = parser.ty()?;
    Ok((parser.operand()?, ty))
}

fn print_typed(printer: &mut OpPrinter<'_, '_>, value: Value, ty: Type) {
    printer.ty(ty);
    printer.write(" ");
    printer.value(value);
}

fn parse_dots(parser: &mut OpParser<'_, '_>, times: Attr) -> Result {
    (0..times.as_i64(parser.context()).unwrap_or(0)).try_for_each(|_| parser.expect("*"))
}

fn print_dots(printer: &mut OpPrinter<'_, '_>, times: Attr) {
    (0..times.as_i64(printer.context()).unwrap_or(0)).for_each(|_| printer.write("*"));
}
