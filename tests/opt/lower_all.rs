//! `--lower-to-llvm`, the `Lowering` behind it, and its options.

use unbraid::interpret::{Comparison, Interpreter};
use unbraid::ir::{Edit, Ir, Op, Result};
use unbraid::passes::to_llvm::{self, Lowering};
use unbraid::patterns::Root;

use crate::support::{context, opt, pipeline, read};

#[track_caller]
fn assert_gives(flags: &[&str], source: &str, wanted: &[&str]) -> String {
    let lowered = opt(flags, source).output();
    wanted.iter().for_each(|text| assert!(lowered.contains(text), "`{text}` is not in:\n{lowered}"));
    lowered
}

#[test]
fn a_failure_names_every_op_and_changes_nothing() {
    let source = r#"func.func @f(%t: tuple<i32, i32>, %c: i1) {
        scf.if %c { "x.first"() : () -> () }
        "x.second"() : () -> ()
        return
    }"#;
    let (mut ir, module) = read(&context(), source);
    let before = module.display(&ir).to_string();
    let report = Lowering::new().apply(&mut ir, module).unwrap_err();
    assert_eq!(Vec::from_iter(report.illegal_ops().iter().map(|it| it.op.name())), ["x.first", "x.second"]);
    assert_eq!(module.display(&ir).to_string(), before);
}

#[test]
fn the_options_take_effect() {
    let source = "func.func @f(%m: memref<4xf32>, %n: index) -> index {
        %a = memref.alloc() : memref<4xf32>
        return %n : index
    }";
    let all = "--lower-to-llvm=index-bitwidth=32 use-bare-ptr-memref-call-conv use-aligned-alloc";
    assert_gives(&[all], source, &["@f(%arg0: !llvm.ptr, %arg1: i32) -> i32", "llvm.call @aligned_alloc"]);
    assert_gives(&["--convert-to-llvm=filter-dialects=func"], source, &["llvm.func @f", "memref.alloc"]);
    assert_gives(&["--llvm-request-c-wrappers", "--lower-to-llvm"], source, &["@_mlir_ciface_f"]);
}

#[test]
fn each_module_has_its_own_index() {
    let source = "func.func private @outer(index)
        module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16>} { func.func private @inner(index) }";
    assert_gives(&["--lower-to-llvm"], source, &["@outer(i64)", "@inner(i16)"]);
}

#[test]
fn a_descriptor_in_a_loop_reuses_its_slot() {
    let source = "func.func private @use(memref<*xf32>)
    func.func @f(%m: memref<2xf32>, %n: index) {
        scf.for %i = %n to %n step %n {
            %u = memref.cast %m : memref<2xf32> to memref<*xf32>
            func.call @use(%u) : (memref<*xf32>) -> ()
        }
        return
    }";
    let lowered = assert_gives(&["--lower-to-llvm"], source, &["llvm.alloca", "llvm.br"]);
    assert!(lowered.rfind("llvm.alloca") < lowered.find("llvm.br"), "{lowered}");
}

#[test]
fn constants_are_folded_before_they_are_lowered() {
    let source = "func.func @f(%x: i32) -> i32 {
        %zero = arith.constant 0 : i32
        %six = arith.constant 6 : i32
        %square = arith.muli %six, %six : i32
        %same = arith.addi %x, %zero : i32
        %r = arith.xori %same, %square : i32
        return %r : i32
    }";
    let lowered = assert_gives(&["--convert-to-llvm"], source, &["constant(36 : i32)", "llvm.xor %arg0"]);
    assert!(!lowered.contains("llvm.mul") && !lowered.contains("llvm.add"), "{lowered}");
}

#[test]
fn a_split_value_is_stored_and_loaded_by_its_pieces() {
    let source = r#"func.func @main(%a: i8, %b: i64) -> i64 {
        %one = arith.constant 1 : i64
        %slot = llvm.alloca %one x !llvm.struct<(i8, i64)> : (i64) -> !llvm.ptr
        %pair = "tuple.make"(%a, %b) : (i8, i64) -> tuple<i8, i64>
        %copy = "x.copy"(%pair, %slot) : (tuple<i8, i64>, !llvm.ptr) -> tuple<i8, i64>
        %second = "tuple.get"(%copy) <{index = 1 : i32}> : (tuple<i8, i64>) -> i64
        return %second : i64
    }"#;
    let (mut ir, module) = read(&context(), source);
    let copy = Root::Op(unbraid::ir::OpName::get(&ir, "x.copy"));
    let lowering = Lowering::new().patterns(move |conversion| {
        conversion.pattern_for(copy, "copy", |rw, op, operands| {
            let (value, address) = (operands.at(0), operands.at(1).one()?);
            to_llvm::store_pieces(rw, value.original_type(), &value, address)?;
            let pieces = to_llvm::load_pieces(rw, value.original_type(), address)?;
            rw.replace_op(op, pieces)
        });
    });
    lowering.apply(&mut ir, module).unwrap();
    assert_eq!(module.display(&ir).to_string().matches("llvm.store").count(), 2);
    let results = Interpreter::new(&ir, module).unwrap().call("main", &[1.into(), 42.into()]).unwrap();
    assert_eq!(results, [42.into()]);
}

#[test]
fn an_expansion_computes_what_its_op_does() {
    let integers =
        ["ceildivsi", "floordivsi", "ceildivui", "maxsi", "maxui", "minsi", "minui"].map(|op| (op, "i8"));
    let floats = ["maximumf", "minimumf", "maxnumf", "minnumf"].map(|op| (op, "f32"));
    let cx = context();
    for (op, ty) in integers.into_iter().chain(floats) {
        let source = format!(
            "func.func @f(%a: {ty}, %b: {ty}) -> {ty} {{\n%r = arith.{op} %a, %b : {ty}\nreturn %r : {ty}\n}}"
        );
        let (mut ir, module) = read(&cx, &source);
        let expand = |ir: &mut Ir, module: Op| -> Result {
            pipeline(&cx, "arith-expand").run(ir, module)?;
            assert!(!module.display(ir).to_string().contains(op));
            Ok(())
        };
        Comparison::new()
            .runs(200)
            .run(&mut ir, module, "f", &expand)
            .unwrap_or_else(|error| panic!("{op}: {error}"));
    }
}

#[test]
fn a_large_module_is_lowered_alike_on_any_number_of_threads() {
    let function = |n: usize| {
        let check = if n % 40 == 39 { "cf.assert %c, \"no\"" } else { "" };
        let filler: String = (0..30).map(|k| format!("%f{k} = arith.muli %n, %n : index\n")).collect();
        format!(
            "func.func @f{n}(%t: tuple<index, f32>, %n: index, %c: i1) {{\n{filler}{check}
               scf.if %c {{ func.call @f{}(%t, %n, %c) : (tuple<index, f32>, index, i1) -> () }}
               %m = memref.alloc(%n) : memref<?xf32>
               memref.dealloc %m : memref<?xf32>
               return
             }}\n",
            (n + 50) % 150
        )
    };
    let source: String = (0..150).map(function).collect();
    let by_hand = ["--decompose-tuples", "--convert-scf-to-cf", "--convert-to-llvm=mode=full"];
    for flags in [&["--lower-to-llvm"][..], &by_hand] {
        let on = |threads| opt(&[flags, &[threads]].concat(), &source).output();
        let expected = on("--threads=1");
        assert_eq!(expected.matches("llvm.func @malloc").count(), 1);
        assert!(on("--threads=3") == expected);
    }
}

#[test]
fn a_lowering_can_be_bisected() {
    let source = "func.func @f(%x: i32) -> i32 {
        %a = arith.addi %x, %x : i32
        %b = arith.muli %a, %x : i32
        return %b : i32
    }";
    let flags = ["--convert-to-llvm", "--rewrite-limit=2", "--log-rewrites", "--verify-each-rewrite"];
    assert_gives(&flags, source, &["llvm.add", "arith.muli"]);
    let log = opt(&flags, source).log();
    assert!(log.contains("rewrite 2:") && log.contains("'arith.muli' op would be converted next"), "{log}");
}
