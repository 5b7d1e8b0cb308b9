//! Lowers a small language whose `slice<T>` becomes a pointer and a length, and whose `option<T>` becomes a
//! flag and the pieces of `T`. Its function, call and loop need no pattern: they declare interfaces.

use unbraid::dialects::{self, arith, llvm, scf, ub};
use unbraid::ir::{Values, text, verify};
use unbraid::prelude::*;

mod lang {
    use unbraid::ir::interfaces::{CallLike, FunctionLike, RegionBranchLike, ReturnLike};

    unbraid::dialect! {
        dialect lang;

        /// A run of elements in memory.
        type Slice { element: Type } = "`<` $element `>`";

        /// A value that may be missing.
        type Optional = "option" { payload: Type } = "`<` $payload `>`";

        #[symbol] #[isolated]
        op Func(#[attr] sym_name: SymbolName, #[attr] signature: Type, #[region] body: Region) {
            implements FunctionLike::new("signature");
            format "$sym_name `:` $signature $body attr-dict";
        }

        op Call(#[attr] callee: Symbol, arguments: [Any]) -> (results: [Any]) {
            implements CallLike::new("callee", "arguments");
            format "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $results)";
        }

        /// Runs its body `count` times. The body takes the counter and the values that it carries.
        op Repeat(count: I64, inits: [Any], #[region] body: Region) -> (results: [Any]) {
            implements RegionBranchLike::forwarding("inits");
            format "$count `with` `(` $inits `)` `:` functional-type($inits, $results) $body attr-dict";
        }

        /// Ends the body of a function or a loop.
        #[terminator]
        op Yield(values: [Any]) {
            implements ReturnLike::new("values");
            format "$values attr-dict `:` type($values)";
        }

        /// The number of elements.
        #[pure]
        op Len(slice: Slice) -> (length: I64) {
            format "$slice attr-dict `:` type($slice)";
        }

        /// The element at `index`, if there is one.
        #[reads]
        op Get(slice: Slice, index: I64) -> (element: Optional) {
            infer type(element) = |cx, slice| Optional::new(cx, slice.element(cx));
            format "$slice `[` $index `]` attr-dict `:` type($slice)";
        }

        /// All but the first `count` elements, if there are that many.
        #[pure]
        op Skip(slice: Slice, count: I64) -> (rest: Optional) {
            infer type(rest) = |cx, slice| Optional::new(cx, *slice);
            format "$slice `,` $count attr-dict `:` type($slice)";
        }

        #[pure]
        op Present = "some" (payload: Any) -> (option: Optional) {
            infer type(option) = |cx, payload| Optional::new(cx, payload);
            format "$payload attr-dict `:` type($payload)";
        }

        #[pure]
        op Absent = "none" () -> (option: Optional) {
            format "attr-dict `:` type($option)";
        }

        /// The payload, or else `fallback`.
        #[pure]
        op UnwrapOr(option: Optional, fallback: Any) -> (result: Any) {
            same type(fallback, result);
            infer type(option) = |cx, fallback| Optional::new(cx, fallback);
            format "$option `,` $fallback attr-dict `:` type($result)";
        }
    }
}

type Rw<'a> = ConversionPatternRewriter<'a>;

fn types() -> TypeConverter {
    let mut types = TypeConverter::identity();
    types.add_conversion_for(|cx, slice: lang::Slice| {
        // One load has to read an element, so an element of several pieces rejects the slice.
        cx.convert_to_one(slice.element(cx))?;
        Ok([*llvm::Ptr::new(cx, 0), Type::I64])
    });
    types.add_conversion_for(|cx, option: lang::Optional| cx.convert_types(&[Type::I1, option.payload(cx)]));
    types
}

/// The type of the elements of `slice`, after conversion.
fn element_type(rw: &Rw, slice: Value) -> Result<Type> {
    let slice: lang::Slice = slice.ty(rw).cast(rw).ok_or("not a slice")?;
    rw.convert_to_one(slice.element(rw))
}

fn advance(rw: &mut Rw, pointer: Value, element: Type, count: Value) -> Result<Value> {
    Ok(llvm::GetElementPtr::build(rw, pointer, element, &[count.into()], llvm::NoWrap::NONE)?.result(rw))
}

fn lower_get(rw: &mut Rw, op: lang::Get, operands: Adaptor<lang::Get>) -> Result {
    let ([pointer, length], index) = (operands.slice.exactly()?, operands.index.one()?);
    let element = element_type(rw, op.slice(rw))?;
    let is_inside = arith::CmpI::build(rw, arith::CmpIPredicate::Ult, index, length)?.result(rw);
    let payload = scf::If::on(rw, is_inside)
        .then(|rw| {
            let address = advance(rw, pointer, element, index)?;
            llvm::Load::build(rw, element, address)
        })
        .otherwise(|rw| ub::Poison::build(rw, element))?;
    rw.replace_op(op, [is_inside, payload.result(rw)])
}

fn lower_skip(rw: &mut Rw, op: lang::Skip, operands: Adaptor<lang::Skip>) -> Result {
    let ([pointer, length], count) = (operands.slice.exactly()?, operands.count.one()?);
    let fits = arith::CmpI::build(rw, arith::CmpIPredicate::Ule, count, length)?.result(rw);
    let start = advance(rw, pointer, element_type(rw, op.slice(rw))?, count)?;
    let left = arith::SubI::build(rw, length, count)?.result(rw);
    rw.replace_op(op, [fits, start, left])
}

fn lower_some(rw: &mut Rw, op: lang::Present, operands: Adaptor<lang::Present>) -> Result {
    let flag = arith::Constant::of(rw, true)?.result(rw);
    rw.replace_op(op, [&[flag], operands.payload.values()].concat())
}

fn lower_none(rw: &mut Rw, op: lang::Absent, _: Adaptor<lang::Absent>) -> Result {
    let mut pieces = vec![arith::Constant::of(rw, false)?.result(rw)];
    for &ty in &rw.convert_type(op.option(rw).ty(rw))?[1..] {
        pieces.push(ub::Poison::build(rw, ty)?.result(rw));
    }
    rw.replace_op(op, pieces)
}

fn lower_unwrap_or(rw: &mut Rw, op: lang::UnwrapOr, operands: Adaptor<lang::UnwrapOr>) -> Result {
    let (&flag, payload) = operands.option.split_first().ok_or("an option has a flag")?;
    let mut pieces = Values::new();
    for (&present, fallback) in payload.iter().zip(operands.fallback) {
        pieces.push(arith::Select::build(rw, flag, present, fallback)?.result(rw));
    }
    rw.replace_op(op, pieces)
}

fn lowering() -> Conversion {
    let mut conversion = Conversion::new(types());
    conversion.structural();
    conversion.legal_dialect::<arith::Dialect>().legal_dialect::<scf::Dialect>();
    conversion.legal_dialect::<llvm::Dialect>().legal_dialect::<ub::Dialect>();
    conversion.pattern("len", |rw, op: lang::Len, operands| {
        let [_, length] = operands.slice.exactly()?;
        rw.replace_op(op, length)
    });
    conversion.pattern("get", lower_get);
    conversion.pattern("skip", lower_skip);
    conversion.pattern("some", lower_some);
    conversion.pattern("none", lower_none);
    conversion.pattern("unwrap_or", lower_unwrap_or);
    conversion
}

const INPUT: &str = "\
// The last element, if there is one.
lang.func @last : (!lang.slice<f32>) -> !lang.option<f32> {
^bb0(%all: !lang.slice<f32>):
  %n = lang.len %all : !lang.slice<f32>
  %none = lang.none : !lang.option<f32>
  %last = lang.repeat %n with (%none) : (!lang.option<f32>) -> !lang.option<f32> {
  ^bb0(%i: i64, %seen: !lang.option<f32>):
    %element = lang.get %all[%i] : !lang.slice<f32>
    lang.yield %element : !lang.option<f32>
  }
  lang.yield %last : !lang.option<f32>
}
lang.func @last_after : (!lang.slice<f32>, i64) -> !lang.option<!lang.option<f32>> {
^bb0(%all: !lang.slice<f32>, %count: i64):
  %rest = lang.skip %all, %count : !lang.slice<f32>
  %chosen = lang.unwrap_or %rest, %all : !lang.slice<f32>
  %last = lang.call @last(%chosen) : (!lang.slice<f32>) -> !lang.option<f32>
  %wrapped = lang.some %last : !lang.option<f32>
  lang.yield %wrapped : !lang.option<!lang.option<f32>>
}";

fn lower(input: &str) -> Result<String> {
    let mut registry = dialects::registry();
    registry.add::<lang::Dialect>();
    let mut ir = Ir::new(&Context::with_registry(registry));
    let module = text::parse(&mut ir, "input.mlir", input)?;
    verify(&ir, module)?;
    lowering().apply_full(&mut ir, module)?;
    verify(&ir, module)?;
    Ok(module.display(&ir).to_string())
}

fn main() -> Result {
    lower(INPUT).map(|output| print!("{output}"))
}

#[test]
fn pieces_flow_through_the_function_the_call_and_the_loop() {
    expect_test::expect![[r#"
        module {
          lang.func @last : (!llvm.ptr, i64) -> (i1, f32) {
          ^bb0(%arg0: !llvm.ptr, %arg1: i64):
            %false = arith.constant false
            %0 = ub.poison : f32
            %1:2 = lang.repeat %arg1 with(%false, %0) : (i1, f32) -> (i1, f32) {
            ^bb0(%arg2: i64, %arg3: i1, %arg4: f32):
              %2 = arith.cmpi ult, %arg2, %arg1 : i64
              %3 = scf.if %2 -> (f32) {
                %4 = llvm.getelementptr %arg0[%arg2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
                %5 = llvm.load %4 : !llvm.ptr -> f32
                scf.yield %5 : f32
              } else {
                %4 = ub.poison : f32
                scf.yield %4 : f32
              }
              lang.yield %2, %3 : i1, f32
            }
            lang.yield %1#0, %1#1 : i1, f32
          }
          lang.func @last_after : (!llvm.ptr, i64, i64) -> (i1, i1, f32) {
          ^bb0(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64):
            %0 = arith.cmpi ule, %arg2, %arg1 : i64
            %1 = llvm.getelementptr %arg0[%arg2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
            %2 = arith.subi %arg1, %arg2 : i64
            %3 = arith.select %0, %1, %arg0 : !llvm.ptr
            %4 = arith.select %0, %2, %arg1 : i64
            %5:2 = lang.call @last(%3, %4) : (!llvm.ptr, i64) -> (i1, f32)
            %true = arith.constant true
            lang.yield %true, %5#0, %5#1 : i1, i1, f32
          }
        }
    "#]]
    .assert_eq(&lower(INPUT).unwrap());
}

#[test]
fn a_slice_of_options_is_rejected() {
    let error = lower("lang.func @f : (!lang.slice<!lang.option<i8>>) -> () {}").unwrap_err();
    expect_test::expect![[r#"
        input.mlir:1:1: error: failed to legalize 'lang.func' @f
        lang.func @f : (!lang.slice<!lang.option<i8>>) -> () {}
        ^
        note: pattern `structural` declined: cannot convert `!lang.slice<!lang.option<i8>>`: `!lang.option<i8>` becomes (i1, i8) where exactly one type is needed"#]]
    .assert_eq(&error.to_string());
}
