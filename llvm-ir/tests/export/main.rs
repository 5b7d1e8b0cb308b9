//! Each `.mlir` file here is written as the `.ll` file beside it. `UPDATE_EXPECT=1` renews those.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use expect_test::{expect, expect_file};
use unbraid_dialects::llvm::Intrinsic;
use unbraid_ir::{Context, Ir, Result, text};
use unbraid_llvm_ir::Export;

const FILES: [&str; 7] =
    ["annotations", "arithmetic", "debug", "debug_nodes", "instructions", "intrinsics", "symbols"];

fn path(name: &str, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/export").join(name).with_extension(extension)
}

fn source(name: &str) -> String {
    std::fs::read_to_string(path(name, "mlir")).unwrap()
}

fn export(how: Export, source: &str) -> Result<String> {
    let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
    let module = text::parse(&mut ir, "<stdin>", source).unwrap();
    unbraid_ir::verify(&ir, module).unwrap();
    how.to_text(&ir, module)
}

#[track_caller]
fn refusal(source: &str) -> String {
    let error = export(Export::new().line_tables(true), source).unwrap_err();
    assert!(error.position().is_some(), "{error}");
    error.message().to_owned()
}

/// `name0` is `first`, and each of the `count` aliases after it is `next` with `@` for the one before.
fn chain(name: &str, first: &str, next: &str, count: usize) -> String {
    let link =
        |index: usize| format!("{name}{} = {}\n", index + 1, next.replace('@', &format!("{name}{index}")));
    format!("{name}0 = {first}\n") + &(0..count).map(link).collect::<String>()
}

#[test]
fn files_are_written_as_expected() {
    for name in FILES {
        expect_file![path(name, "ll")].assert_eq(&export(Export::new(), &source(name)).unwrap());
    }
}

#[test]
fn the_files_hold_every_intrinsic() {
    let cx = Context::with_registry(unbraid_dialects::registry());
    let mut missing: Vec<_> = Intrinsic::all().collect();
    for name in FILES {
        let mut ir = Ir::new(&cx);
        let module = text::parse(&mut ir, name, source(name)).unwrap();
        module.walk(&ir).for_each(|op| missing.retain(|intrinsic| intrinsic.op_name() != op.name(&ir)));
    }
    assert_eq!(missing, []);
}

/// What a tool of LLVM makes of `input`. It must have no complaint.
fn tool(command: &str, input: &str) -> String {
    let mut words = command.split(' ');
    let mut child = Command::new(words.next().unwrap());
    let mut child = child
        .args(words)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs MLIR 22"]
fn llvm_reads_what_it_reads_from_mlir_translate() {
    // The two differ in the extra blocks on edges, and so in numbers. MLIR also spells out two defaults.
    let differs =
        ["source_filename", "module.flags", "Debug Info Version", " = phi ", "br label", "matrix.column"];
    let lines = |text: &str| {
        let text = tool("opt-22 -S", text);
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with(char::is_numeric));
        let unnumbered = |line: &str| {
            line.split_inclusive(['%', '!'])
                .map(|part| part.trim_start_matches(char::is_numeric))
                .collect::<String>()
        };
        let lines = lines.filter(|line| !line.starts_with("edge") && !line.starts_with("tag"));
        let lines = lines.filter(|line| !differs.iter().any(|mark| line.contains(mark)));
        let mut lines: Vec<_> =
            lines.map(|line| unnumbered(&line.replace("%edge", "%").replace("%tag", "%"))).collect();
        lines.sort();
        lines
    };
    for name in FILES {
        let ours = lines(&export(Export::new(), &source(name)).unwrap());
        assert_eq!(ours, lines(&tool("mlir-translate-22 --mlir-to-llvmir", &source(name))), "{name}");
        tool("opt-22 -disable-output", &export(Export::new().line_tables(true), &source(name)).unwrap());
    }
}

#[test]
fn line_tables_come_from_plain_locations() {
    let source = r#"
        llvm.func @square(%x: i32) -> i32 {
          %0 = llvm.mul %x, %x : i32 loc("a.toy":2:5)
          llvm.return %0 : i32 loc("a.toy":3:1)
        } loc("a.toy":1:1)
        llvm.func internal @main(%x: i32) -> i32 {
          %0 = llvm.mul %x, %x : i32 loc(callsite("a.toy":2:5 at "a.toy":6:3))
          %1 = llvm.add %0, %x : i32 loc(callsite("add"("b.toy":9:1) at callsite("a.toy":20:1 at "a.toy":7:3)))
          %2 = llvm.call @square(%1) : (i32) -> i32 loc(unknown)
          llvm.return %2 : i32 loc(fused[unknown, "b.toy":4:70000, "a.toy":8:1])
        } loc("a.toy":5:1)"#;
    expect![[""]].assert_eq(&export(Export::new().line_tables(true), source).unwrap());
    assert!(!export(Export::new(), source).unwrap().contains('!'));
}

#[test]
fn what_llvm_lacks_is_refused_by_name() {
    let in_function = |op: &str| format!("llvm.func @f(%i: i32, %p: !llvm.ptr) {{\n{op}\nllvm.return }}");
    let sources = [
        "func.func private @f()".to_owned(),
        "module {}\nmodule {}".to_owned(),
        "llvm.func @f() attributes {nvvm.kernel}".to_owned(),
        "llvm.func @\"a\\00\"()".to_owned(),
        "llvm.func @f() attributes {passthrough = [[\"cold\", \"1\"]]}".to_owned(),
        "llvm.mlir.global @g() : !llvm.struct<(index)>".to_owned(),
        "llvm.mlir.global @g(1.0 : f32) : i8".to_owned(),
        "llvm.mlir.global @g(dense<1> : tensor<2xi8>) : !llvm.array<3 x i8>".to_owned(),
        "llvm.mlir.global @g() : i64 {
           %0 = llvm.mlir.addressof @g : !llvm.ptr
           %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
           %2 = llvm.mul %1, %1 : i64
           llvm.return %2 : i64 }"
            .to_owned(),
        in_function("%0 = arith.addi %i, %i : i32"),
        in_function("\"llvm.intr.novel\"() : () -> ()"),
        in_function("%0 = \"llvm.add\"(%i, %i) <{novel}> : (i32, i32) -> i32"),
        in_function("%0 = llvm.trunc %i : i32 to i64"),
        in_function("llvm.store %i, %p {alignment = 3} : i32, !llvm.ptr"),
        in_function("llvm.switch %i : i32, ^a [1: ^a, 1: ^a]\n^a:"),
    ];
    expect![[""]].assert_eq(&sources.map(|source| refusal(&source) + "\n").concat());
}

#[test]
fn the_text_of_shared_and_deep_types_stays_small() {
    for (next, count) in [("!llvm.struct<(@, @)>", 60), ("!llvm.array<1 x @>", 5000)] {
        let source = chain("!t", "i8", next, count) + &format!("llvm.func @f(!t{count})");
        assert!(export(Export::new(), &source).unwrap().len() < 2 * source.len() + 32 * 1024);
    }
}

#[test]
fn huge_constants_are_refused_unless_they_are_zero() {
    let splat = |value| {
        format!(
            "llvm.mlir.global @g(dense<{value}> : tensor<1000000000000xi8>) : !llvm.array<1000000000000 x i8>"
        )
    };
    assert_eq!(
        export(Export::new(), &splat(0)).unwrap(),
        "@g = global [1000000000000 x i8] zeroinitializer\n"
    );
    assert!(refusal(&splat(1)).contains("limit of 67108864 elements"));

    let nested = |next, array, count| {
        chain("!t", "i8", next, count)
            + &chain("#a", "1 : i8", array, count)
            + &format!("llvm.mlir.global @g(#a{count}) : !t{count}")
    };
    assert!(refusal(&nested("!llvm.struct<(@, @)>", "[@, @]", 60)).contains("limit of 67108864 elements"));
    assert!(refusal(&nested("!llvm.struct<(@)>", "[@]", 300)).contains("deeper than the limit of 200"));
    assert!(export(Export::new(), &nested("!llvm.struct<(@)>", "[@]", 200)).unwrap().contains("{ i8 1 }"));
}

#[test]
fn deep_locations_need_no_stack() {
    let inlined = |next, count| {
        chain("#l", "loc(\"a\":1:1)", next, count)
            + &format!("llvm.func @f() {{ llvm.return loc(#l{count}) }}")
    };
    let text =
        export(Export::new().line_tables(true), &inlined("loc(callsite(\"a\":2:1 at @))", 5000)).unwrap();
    assert_eq!(text.matches("inlinedAt").count(), 5000);
    assert!(refusal(&inlined("loc(callsite(@ at @))", 60)).contains("limit of 65536 inlined frames"));
}
