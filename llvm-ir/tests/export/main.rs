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
        let module = text::parse(&mut ir, name, &source(name)).unwrap();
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
    // The two differ in the extra blocks on edges, and so in numbers, in the order of the data layout, and in
    // two defaults that MLIR spells out.
    let differs = [
        "source_filename",
        "module.flags",
        "Debug Info Version",
        " = phi ",
        "br label",
        "matrix.column",
        "datalayout",
    ];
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
    expect![[r#"
        define i32 @square(i32 %0) !dbg !3 {
          %2 = mul i32 %0, %0, !dbg !4
          ret i32 %2, !dbg !5
        }

        define internal i32 @main(i32 %0) !dbg !6 {
          %2 = mul i32 %0, %0, !dbg !8
          %3 = add i32 %2, %0, !dbg !14
          %4 = call i32 @square(i32 %3), !dbg !15
          ret i32 %4, !dbg !17
        }

        !llvm.module.flags = !{!18}
        !llvm.dbg.cu = !{!1}

        !0 = !DIFile(filename: "a.toy", directory: "")
        !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !0, producer: "unbraid", emissionKind: FullDebug)
        !2 = !DISubroutineType(types: !{})
        !3 = distinct !DISubprogram(name: "square", scope: !0, file: !0, line: 1, type: !2, scopeLine: 1, spFlags: DISPFlagDefinition, unit: !1)
        !4 = !DILocation(line: 2, column: 5, scope: !3)
        !5 = !DILocation(line: 3, column: 1, scope: !3)
        !6 = distinct !DISubprogram(name: "main", scope: !0, file: !0, line: 5, type: !2, scopeLine: 5, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !1)
        !7 = !DILocation(line: 6, column: 3, scope: !6)
        !8 = !DILocation(line: 2, column: 5, scope: !3, inlinedAt: !7)
        !9 = !DILocation(line: 7, column: 3, scope: !6)
        !10 = distinct !DISubprogram(name: "<inlined>", scope: !0, file: !0, line: 20, type: !2, scopeLine: 20, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !1)
        !11 = !DILocation(line: 20, column: 1, scope: !10, inlinedAt: !9)
        !12 = !DIFile(filename: "b.toy", directory: "")
        !13 = distinct !DISubprogram(name: "add", scope: !12, file: !12, line: 9, type: !2, scopeLine: 9, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !1)
        !14 = !DILocation(line: 9, column: 1, scope: !13, inlinedAt: !11)
        !15 = !DILocation(line: 0, scope: !6)
        !16 = !DILexicalBlockFile(scope: !6, file: !12, discriminator: 0)
        !17 = !DILocation(line: 4, scope: !16)
        !18 = !{i32 2, !"Debug Info Version", i32 3}
    "#]].assert_eq(&export(Export::new().line_tables(true), source).unwrap());
    assert!(!export(Export::new(), source).unwrap().contains('!'));
}

#[test]
fn a_loop_keeps_its_place_only_in_its_own_subprogram() {
    let source = |location| {
        format!(
            r#"#f = #llvm.di_subprogram<id = distinct[0]<>, name = "f", subprogramFlags = "Definition">
            llvm.func @f() {{
              llvm.br ^a
            ^a:
              llvm.br ^a {{loop_annotation = #llvm.loop_annotation<startLoc = loc(fused<#f>["a.c":77:1])>}}
            }} loc({location})"#
        )
    };
    let has_place =
        |location| export(Export::new().line_tables(true), &source(location)).unwrap().contains("line: 77");
    assert!(has_place("fused<#f>[unknown]") && !has_place("unknown"));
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
    expect![[r#"
        'func.func' op cannot be written as LLVM IR: it is not in the `llvm` dialect
        'builtin.module' op cannot be written as LLVM IR: LLVM has no modules inside modules
        'llvm.func' op cannot be written as LLVM IR: the meaning of `nvvm.kernel` is not known
        'llvm.func' op cannot be written as LLVM IR: a name cannot be empty or hold a NUL byte
        'llvm.func' op cannot be written as LLVM IR: `["cold", "1"]` is no attribute of LLVM
        'llvm.mlir.global' op cannot be written as LLVM IR: LLVM has no type `index`
        'llvm.mlir.global' op cannot be written as LLVM IR: `1.000000e+00 : f32` is no constant of the type `i8`
        'llvm.mlir.global' op cannot be written as LLVM IR: `dense<1> : tensor<2xi8>` is no constant of the type `!llvm.array<3 x i8>`
        'llvm.mul' op cannot be written as LLVM IR: it must be a constant here, and LLVM has no constant expression for it
        'arith.addi' op cannot be written as LLVM IR: it is not in the `llvm` dialect
        'llvm.intr.novel' op cannot be written as LLVM IR: the `llvm` dialect does not declare it
        'llvm.add' op cannot be written as LLVM IR: the meaning of `{novel}` is not known
        'llvm.trunc' op cannot be written as LLVM IR: LLVM has no `trunc` from `i32` to `i64`
        'llvm.store' op cannot be written as LLVM IR: an alignment must be a power of two up to 2^32, and is 3
        'llvm.switch' op cannot be written as LLVM IR: it has two cases for `1 : i32`
    "#]].assert_eq(&sources.map(|source| refusal(&source) + "\n").concat());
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
