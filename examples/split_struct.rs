//! Lowers a struct to its fields: one value becomes two, through a call and a loop.
//!
//! Only the two ops of `foo` need a pattern. Functions, calls and loops convert through their interfaces.

use unbraid::ir::{text, verify};
use unbraid::prelude::*;

mod foo {
    use unbraid::prelude::*;

    unbraid::dialect! {
        /// The source dialect.
        dialect foo;

        /// A list of fields, as in `!foo.struct<i32, i64>`.
        type Struct { fields: [Type] } = "`<` $fields `>`";

        /// A constant struct, from an array of typed constants.
        #[pure]
        op CreateStruct(#[attr] values: Attr) -> (result: Struct) {
            infer type(result) = |cx, values| struct_of(cx, values);
            format "$values attr-dict";
        }

        /// Does something with a struct.
        op SomeOperation(input: Struct) {
            format "`(` $input `)` attr-dict `:` type($input)";
        }
    }

    fn struct_of(cx: &Context, values: Attr) -> Option<Struct> {
        let fields: Option<Vec<Type>> = values.as_array(cx)?.iter().map(|value| value.ty(cx)).collect();
        Some(Struct::new(cx, &fields?))
    }
}

mod bar {
    unbraid::dialect! {
        /// The target dialect, which has no structs.
        dialect bar;

        /// A constant scalar.
        #[constant]
        op Constant(#[attr] value: Attr) -> (result: Any) {
            infer type(result) = |cx, value| value.ty(cx);
            format "$value attr-dict";
        }

        /// Does something with scalars.
        op SomeOperation(inputs: [Any]) {
            format "`(` $inputs `)` attr-dict `:` type($inputs)";
        }
    }
}

fn lowering() -> Conversion {
    let mut types = TypeConverter::identity();
    types.add_conversion_for(|cx, ty: foo::Struct| cx.convert_types(ty.fields(cx)));

    let mut conversion = Conversion::new(types);
    conversion.structural().illegal_dialect::<foo::Dialect>().legal_dialect::<bar::Dialect>();
    conversion.pattern("create", |rw, op: foo::CreateStruct, _| {
        let mut pieces = Vec::new();
        for &value in op.values(rw).as_array(rw.context()).unwrap_or_default() {
            pieces.push(bar::Constant::build(rw, value)?.result(rw));
        }
        rw.replace_op(op, pieces)
    });
    conversion.pattern("use", |rw, op: foo::SomeOperation, operands| {
        let new = bar::SomeOperation::build(rw, &operands.input)?;
        rw.replace_op(op, new)
    });
    conversion
}

const INPUT: &str = "
func.func @forward(%s: !foo.struct<i32, i64>) -> !foo.struct<i32, i64> {
  return %s : !foo.struct<i32, i64>
}

func.func @main(%from: index, %to: index, %step: index) {
  %a = foo.create_struct [3 : i32, 5 : i64]
  foo.some_operation(%a) : !foo.struct<i32, i64>
  %last = scf.for %i = %from to %to step %step iter_args(%s = %a) -> !foo.struct<i32, i64> {
    %next = func.call @forward(%s) : (!foo.struct<i32, i64>) -> !foo.struct<i32, i64>
    scf.yield %next : !foo.struct<i32, i64>
  }
  foo.some_operation(%last) : !foo.struct<i32, i64>
  return
}
";

fn run() -> Result<String> {
    let mut registry = unbraid::dialects::registry();
    registry.add::<foo::Dialect>().add::<bar::Dialect>();
    let mut ir = Ir::new(&Context::with_registry(registry));
    let module = text::parse(&mut ir, "split_struct.mlir", INPUT)?;
    lowering().apply_partial(&mut ir, module)?;
    verify(&ir, *module)?;
    Ok(module.display(&ir).to_string())
}

fn main() -> Result {
    println!("{}", run()?);
    Ok(())
}

#[test]
fn the_fields_stand_where_the_struct_stood() {
    expect_test::expect![[r#"
        module {
          func.func @forward(%arg0: i32, %arg1: i64) -> (i32, i64) {
            return %arg0, %arg1 : i32, i64
          }
          func.func @main(%arg0: index, %arg1: index, %arg2: index) {
            %0 = bar.constant 3 : i32
            %1 = bar.constant 5 : i64
            bar.some_operation(%0, %1) : i32, i64
            %2:2 = scf.for %arg3 = %arg0 to %arg1 step %arg2 iter_args(%arg4 = %0, %arg5 = %1) -> (i32, i64) {
              %3:2 = func.call @forward(%arg4, %arg5) : (i32, i64) -> (i32, i64)
              scf.yield %3#0, %3#1 : i32, i64
            }
            bar.some_operation(%2#0, %2#1) : i32, i64
            return
          }
        }
    "#]]
    .assert_eq(&run().unwrap());
}
