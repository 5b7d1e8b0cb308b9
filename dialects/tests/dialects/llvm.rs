//! The `llvm` dialect: its text, what its verifier refuses, and its tables. Each sample is exactly what
//! `mlir-opt` prints for it.

use expect_test::expect;
use unbraid_dialects::llvm::{self, Intrinsic, Node};
use unbraid_ir::{Attr, Builder, InsertPoint, Type};

use crate::support::{mlir_opt, new_ir, read, reprint};

const SAMPLES: &[&str] = &[
    include_str!("llvm/core.mlir"),
    include_str!("llvm/instructions.mlir"),
    include_str!("llvm/intrinsics.mlir"),
    include_str!("llvm/symbols.mlir"),
    include_str!("llvm/debug.mlir"),
];

#[test]
fn samples_print_as_they_were_read() {
    for &sample in SAMPLES {
        let (ir, module) = read(sample).unwrap();
        let text = module.display(&ir).locations(sample.contains(" loc(")).to_string();
        assert_eq!(text.trim_end(), sample.trim_end());
        assert_eq!(reprint(&reprint(sample, true), false), reprint(sample, false));
    }
}

#[test]
fn samples_hold_every_op() {
    let ops = |sample| {
        let (ir, module) = read(sample).unwrap();
        module.walk(&ir).map(|op| op.name(&ir)).collect::<Vec<_>>()
    };
    let seen: Vec<_> = SAMPLES.iter().copied().flat_map(ops).collect();
    let all = new_ir().registry().dialect("llvm").unwrap().ops();
    assert_eq!(all.filter(|name| !seen.contains(name)).collect::<Vec<_>>(), []);
}

#[test]
#[ignore = "needs MLIR 22"]
fn samples_print_as_mlir_prints_them() {
    for sample in SAMPLES {
        for generic in [false, true] {
            assert_eq!(reprint(sample, generic), mlir_opt(sample, generic).unwrap());
        }
    }
}

/// Puts `ops` in a function that has a value of each common type, beside some symbols.
fn in_function(ops: &str) -> String {
    format!(
        "llvm.func @callee(i32) -> f32
        llvm.func @printf(!llvm.ptr, ...)
        llvm.mlir.global external @far() {{addr_space = 1 : i32}} : i32
        llvm.func @f(%c: i1, %i: i32, %f: f32, %p: !llvm.ptr, %v: vector<2xi32>, %s: !llvm.struct<(i32, f32)>) {{
          {ops}
          llvm.return
        }}"
    )
}

/// Ops for [`in_function`], and a part of the message.
#[rustfmt::skip]
const OPS: &[(&str, &str)] = &[
    ("llvm.add %f, %f : f32", "a signless integer"),
    ("llvm.sext %i : i32 to i8", "wider"),
    ("llvm.zext %v : vector<2xi32> to i64", "keep the shape"),
    ("llvm.bitcast %p : !llvm.ptr to i64", "only to a pointer"),
    ("llvm.bitcast %p : !llvm.ptr to !llvm.ptr<1>", "address space"),
    ("llvm.mlir.undef : index", "a type that LLVM has"),
    ("llvm.mlir.constant(1 : i32) : f32", "an integer"),
    ("llvm.mlir.constant(1.0 : f32) : f64", "another format"),
    ("llvm.mlir.constant(\"ab\") : !llvm.array<3 x i8>", "as many"),
    ("llvm.mlir.constant(dense<1> : vector<3xi32>) : vector<2xi32>", "3 elements"),
    ("llvm.extractvalue %s[2] : !llvm.struct<(i32, f32)>", "no part"),
    ("llvm.getelementptr %p[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f32)>", "index #1"),
    ("llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, i32", "cannot lead into"),
    ("llvm.load %p : !llvm.ptr -> index", "with a size"),
    ("llvm.load %p atomic acquire : !llvm.ptr -> i32", "`alignment`"),
    ("llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32", "`release`"),
    ("llvm.load %p {tbaa = [1]} : !llvm.ptr -> i32", "tbaa_tag"),
    ("llvm.store %c, %p atomic release {alignment = 4} : i1, !llvm.ptr", "atomically"),
    ("llvm.atomicrmw fadd %p, %i seq_cst : !llvm.ptr, i32", "a float"),
    ("llvm.cmpxchg %p, %i, %i seq_cst release : !llvm.ptr, i32", "when it fails"),
    ("llvm.fence monotonic", "`acquire`"),
    ("llvm.call @callee(%f) : (f32) -> f32", "i32"),
    ("llvm.call @missing() : () -> ()", "does not name"),
    ("llvm.call @printf(%p) : (!llvm.ptr) -> ()", "vararg"),
    ("llvm.call_intrinsic \"sin\"(%f) : (f32) -> f32", "starts with"),
    ("llvm.mlir.addressof @far : !llvm.ptr", "address space 1"),
    ("llvm.intr.sin(%i) : (i32) -> i32", "a float"),
    ("llvm.intr.sincos(%f) : (f32) -> f32", "two fields"),
    (r#""llvm.intr.vector.reduce.add"(%v) : (vector<2xi32>) -> i8"#, "`i32`"),
    ("llvm.landingpad cleanup : i32", "personality"),
    ("llvm.cond_br %c weights([1]), ^next, ^next\n^next:", "1 weight"),
    ("llvm.blocktag <id = 1>\nllvm.blocktag <id = 1>", "same tag"),
    ("llvm.return %i : i32\n^next:", "function result"),
];

#[rustfmt::skip]
const FILES: &[(&str, &str)] = &[
    ("llvm.func @f(index)", "index"),
    ("llvm.func internal @f()", "no body"),
    ("llvm.func @f(i32 {llvm.noalias})", "only for pointers"),
    ("llvm.func @f() attributes {optimize_none} { llvm.return }", "no_inline"),
    ("llvm.func @f() comdat(@no::@such)", "does not name"),
    ("llvm.mlir.global @g(\"abc\") : !llvm.array<2 x i8>", "as many"),
    ("llvm.mlir.global common @g(1 : i8) : i8", "must be zero"),
    ("llvm.mlir.global appending @g() : i8", "an array"),
    ("llvm.mlir.global_ctors ctors = [@f], priorities = [], data = []", "priority"),
    ("llvm.func @f(!llvm.array<2 x void>)", "an element"),
    ("module attributes {a.b = #llvm.di_lexical_block<line = 1>} {}", "needs `scope`"),
    ("module attributes {a.b = #llvm.di_basic_type<name = \"\", tag = DW_TAG_nothing>} {}", "a keyword"),
];

fn mistakes() -> impl Iterator<Item = (String, &'static str)> {
    let ops = OPS.iter().map(|&(ops, message)| (in_function(ops), message));
    ops.chain(FILES.iter().map(|&(file, message)| (file.to_owned(), message)))
}

#[test]
fn each_mistake_gets_a_located_error_that_names_it() {
    assert_eq!(read(&in_function("")).err(), None);
    let wrong: Vec<String> = mistakes()
        .filter_map(|(source, message)| match read(&source) {
            Err(error) if error.message().contains(message) && error.position().is_some() => None,
            outcome => Some(format!("wanted \"{message}\", got {:?}", outcome.err())),
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs MLIR 22"]
fn mlir_refuses_the_same() {
    assert!(mlir_opt(&in_function(""), false).is_ok());
    let accepted: Vec<_> = mistakes().filter(|(source, _)| mlir_opt(source, false).is_ok()).collect();
    assert!(accepted.is_empty(), "{accepted:#?}");
}

#[test]
fn only_plain_accesses_and_safe_divisions_can_go_or_move() {
    let (ir, module) = read(&in_function(
        "%seven = llvm.mlir.constant(7 : i32) : i32
        %ones = llvm.mlir.constant(-1 : i32) : i32
        llvm.load %p : !llvm.ptr -> i32
        llvm.load volatile %p : !llvm.ptr -> i32
        llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
        llvm.sdiv %i, %seven : i32
        llvm.sdiv %i, %ones : i32
        llvm.udiv %i, %ones : i32
        llvm.udiv %i, %i : i32",
    ))
    .unwrap();
    let ops = module.walk(&ir).skip_while(|op| !op.is::<llvm::Load>(&ir)).take(7);
    let (dead, movable): (Vec<_>, Vec<_>) =
        ops.map(|op| (op.is_trivially_dead(&ir), op.is_speculatable(&ir))).unzip();
    assert_eq!(dead, [true, false, false, true, true, true, true]);
    assert_eq!(movable, [false, false, false, true, false, true, false]);
}

#[test]
fn intrinsics_are_built_and_recognized_by_name() {
    let (mut ir, module) = read(&in_function("")).unwrap();
    let last = module.walk(&ir).last().unwrap();
    let x = last.block(&ir).unwrap().argument(&ir, 1);
    let b = &mut Builder::new(&mut ir, InsertPoint::Before(last));
    let op = llvm::intrinsic(b, "ctlz", Some(Type::I32), &[x], &[("is_zero_poison", Attr::FALSE)]).unwrap();
    let unknown = llvm::intrinsic(b, "ctlz", Some(Type::I32), &[x], &[("poison", Attr::FALSE)]).unwrap_err();
    expect!["`llvm.intr.ctlz` has no property `poison`"].assert_eq(unknown.message());
    assert_eq!(Intrinsic::of(&ir, op).map(Intrinsic::name), Some("ctlz"));
    assert_eq!(unbraid_ir::verify(&ir, module), Ok(()));
}

#[test]
fn a_built_node_is_the_one_that_is_read() {
    let cx = &new_ir();
    let built =
        Node::build(cx, "di_subprogram").text("subprogramFlags", "Optimized|Definition").number("line", 0);
    let read = unbraid_ir::text::parse_attribute(
        cx,
        r#"#llvm.di_subprogram<subprogramFlags = "Definition|Optimized">"#,
    );
    assert_eq!(built.finish().unwrap(), read.unwrap());
}

#[test]
fn a_space_may_precede_the_bracket_of_an_inner_type() {
    let printed = reprint("llvm.func @f(!llvm.array<2 x array <3 x ptr >>)", false);
    assert!(printed.contains("@f(!llvm.array<2 x array<3 x ptr>>)"), "{printed}");
}
