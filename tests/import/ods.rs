//! What the records of a dump give its ops.

use expect_test::expect;
use serde_json::json;
use unbraid::import::Loader;
use unbraid::ir::text;
use unbraid::prelude::*;

use crate::records::{Records, dag};
use crate::{GENERIC, kit, refuses, round_trips, run};

/// What both the loaded and the generated dialect read.
pub(crate) const SAMPLE: &str = r#"
func.func @f(%arg0: i32, %arg1: !kit.pair<f32, !kit.buffer<size = 4>>, %arg2: index) {
  %0 = kit.add %arg0, %arg0 : i32
  %1 = kit.first %arg1 : <f32, !kit.buffer<size = 4>>
  kit.slice [%arg2, 4]
  kit.tune 3 at fast may <read|write> eager
  kit.tune 1 {note}
  kit.scope {
  }
  return
}"#;

#[test]
fn formats_read_what_they_print() {
    round_trips(&kit::loader(), SAMPLE);
    round_trips(
        &kit::loader(),
        r#"
func.func @f(%arg0: i32, %arg1: !kit.secret<of 7, "x">, %arg2: !kit.buffer<size = 4, align = 2>) {
  %found, %more = kit.gather[%arg0, %arg0 : i32, i32] or %arg0 : i32
  %0 = kit.reveal %arg1 : <of 7, "x"> -> i3
  kit.mark 2 <{label = "two"}> {note}
  return
}"#,
    );
}

#[test]
fn the_generic_form_has_segments_defaults_and_properties() {
    let input = "%0:2 = kit.gather[:]\nkit.tune 1 eager\nkit.mark 2";
    expect![[r#"
        %0:2 = "kit.gather"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> (i1, i1)
        "kit.tune"() <{count = 1 : index, isEager, speed = 0 : i32}> : () -> ()
        "kit.mark"() <{label = "none", level = 2 : i32}> : () -> ()
    "#]]
    .assert_eq(&run(&kit::loader(), &[GENERIC], input));
}

#[test]
fn constraints_and_traits_are_checked() {
    refuses(
        &kit::loader(),
        &[
            ("%0 = kit.add %f, %f : f32", "operand `lhs` must be a signless integer, but is `f32`"),
            (
                r#"%0 = "kit.add"(%i, %i) : (i32, i32) -> i8"#,
                "requires the same type for all operands and results",
            ),
            (
                r#"%p = "test.p"() : () -> !kit.pair<i1, i8> %0 = "kit.first"(%p) : (!kit.pair<i1, i8>) -> i8"#,
                "it is the first",
            ),
            (
                r#"%s = "test.s"() : () -> !kit.secret<1> %0 = kit.reveal %s : <1> -> f32"#,
                "result `value` must be odd",
            ),
            ("kit.tune 0", "`count` must be positive"),
            ("kit.tune 1 at warp", "expected one of `slow`, `fast`"),
            (r#""kit.tune"() <{count = 1 : index, speed = 2 : i32}> : () -> ()"#, "property `speed` must be"),
            ("kit.mark 4294967296", "does not fit in 32 bits"),
            (r#""test.t"() : () -> !kit.buffer<align = 1>"#, "needs the parameter `size`"),
            ("func.func @f() { kit.return }", "must be directly inside `kit.func` or `kit.scope`"),
            ("kit.call @nowhere() : () -> ()", "refers to `@nowhere`, which is not defined"),
            ("kit.show i32 %i", "can be read only in generic form"),
        ],
    );
}

#[test]
fn effects_decide_what_is_cleaned_up() {
    let input = "func.func @f(%a: i32, %b: i32, %cell: index) -> (i32, i32) {
        %0 = kit.add %a, %b : i32
        %1 = kit.add %a, %b : i32
        %2 = kit.add %a, %a : i32
        %3 = kit.peek %cell
        %4 = kit.poke %cell
        %5:2 = kit.gather[:]
        return %0, %1 : i32, i32
    }";
    expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32, %arg2: index) -> (i32, i32) {
          %0 = kit.add %arg0, %arg1 : i32
          %1 = kit.poke %arg2
          %found, %more = kit.gather[ : ]
          return %0, %0 : i32, i32
        }
    "#]]
    .assert_eq(&run(&kit::loader(), &["--cse", "--canonicalize"], input));
}

#[test]
fn structural_conversion_splits_through_loaded_ops() -> Result {
    let mut registry = DialectRegistry::new();
    kit::loader().load(&mut registry)?;
    let mut ir = Ir::new(&Context::with_registry(registry));
    let source = r#"!t = tuple<i1, i8>
        "kit.func"() <{sym_name = "f", function_type = (!t) -> !t}> ({
        ^entry(%a: !t):
          %b = kit.call @f(%a) : (!t) -> !t
          %c = kit.scope -> !t { kit.return %b : !t }
          kit.jump ^exit %c : !t
        ^exit(%d: !t):
          kit.return %d : !t
        }) : () -> ()"#;
    let module = text::parse(&mut ir, "test", source)?;
    let mut types = TypeConverter::identity();
    types.add_conversion(|cx, ty| Ok(ty.as_tuple(cx).map_or(vec![ty], <[_]>::to_vec)));
    Conversion::new(types).structural().apply_partial(&mut ir, module)?;
    unbraid::ir::verify(&ir, *module)?;
    expect![[r#"
        module {
          "kit.func"() <{function_type = (i1, i8) -> (i1, i8), sym_name = "f"}> ({
          ^bb0(%arg0: i1, %arg1: i8):
            %0:2 = kit.call @f(%arg0, %arg1) : (i1, i8) -> (i1, i8)
            %1:2 = kit.scope -> i1, i8 {
              kit.return %0#0, %0#1 : i1, i8
            }
            kit.jump ^bb1 %1#0, %1#1 : i1, i8
          ^bb1(%2: i1, %3: i8):  // pred: ^bb0
            kit.return %2, %3 : i1, i8
          }) : () -> ()
        }
    "#]]
    .assert_eq(&module.display(&ir).to_string());
    Ok(())
}

#[test]
fn the_description_lists_what_is_missing() {
    expect![[r#"
        Dialect `kit`: 16 ops loaded, 13 with a custom form

        kit.add
            the verifier is C++
            the folder is C++
        kit.call
            these traits are C++: SymbolUserOpInterface
        kit.first
        kit.func
            generic form only: the syntax is C++
        kit.gather
        kit.guess
            generic form only: no trait gives the type of result `output`
        kit.jump
        kit.mark
        kit.peek
        kit.poke
        kit.return
        kit.reveal
            the constraint of result `value` needs C++: isOdd(new int)
        kit.scope
        kit.show
            generic form only: `custom<TypeFirst>` is C++
        kit.slice
        kit.tune
        !kit.secret
            kept as text: the syntax is C++
        !kit.pair
        #kit.rights
        !kit.buffer
    "#]]
    .assert_eq(&run(&kit::loader(), &["--describe-dialect=kit"], ""));
}

#[test]
fn dumps_that_repeat_each_other_or_a_shipped_dialect_load_together() {
    let mut records = Records::new("arith");
    let byte = records.integer(8);
    for class in ["AddiOp", "ByteOp"] {
        records.op(class, json!({ "results": dag(&[("result", &byte)]), "assemblyFormat": "attr-dict" }));
    }
    let folder = tempfile::tempdir().unwrap();
    let flags = [("a", kit::dump()), ("b", kit::dump() + " "), ("c", records.dump())].map(|(name, dump)| {
        std::fs::write(folder.path().join(name), dump).unwrap();
        format!("--load-dialect={}", folder.path().join(name).display())
    });
    let text = "%0 = arith.byte\n%1 = arith.addi %0, %0 : i8\n%2 = kit.add %1, %1 : i8\n";
    assert_eq!(run(&Loader::new(), &flags.each_ref().map(String::as_str), text), text);
}

#[test]
fn equal_definitions_are_loaded_once() {
    let load = || kit::loader().load(&mut DialectRegistry::new()).unwrap().dialects().collect::<Vec<_>>();
    assert_eq!(load(), load());
}
