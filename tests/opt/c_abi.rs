//! `--lower-c-abi`: the signatures, the bodies, and what clang makes of the same declarations.

use std::fmt::Write;
use std::process::Command;

use expect_test::expect;
use fastrand::Rng;
use unbraid::dialects::llvm;
use unbraid::interpret::compare;
use unbraid::ir::{Attr, Ir, Op, Result, Type};
use unbraid::passes::c_abi::{CAbi, Target};

use crate::support::{context, opt, read};

const DECLARATIONS: &str = "
llvm.func @mixed(!llvm.struct<(i8, f32, f64)>, !llvm.struct<()>, i8, i16 {llvm.zeroext}) -> !llvm.struct<(f32, f32, f32)>
llvm.func @large(!llvm.struct<(i64, i64, i64)>) -> !llvm.array<5 x f64>
llvm.func @crowded(i64, i64, i64, i64, i64, !llvm.struct<(ptr, ptr)>, !llvm.struct<(i32)>, ...)
llvm.func fastcc @own(!llvm.struct<(i8, i8)>)";

#[test]
fn signatures() {
    expect![[r#"
        module {
          llvm.func @mixed(i64, f64, i8 {llvm.signext}, i16 {llvm.zeroext}) -> !llvm.struct<(vector<2xf32>, f32)>
          llvm.func @large(!llvm.ptr {llvm.align = 8 : i64, llvm.sret = !llvm.array<5 x f64>}, !llvm.ptr {llvm.align = 8 : i64, llvm.byval = !llvm.struct<(i64, i64, i64)>})
          llvm.func @crowded(i64, i64, i64, i64, i64, !llvm.ptr {llvm.align = 8 : i64, llvm.byval = !llvm.struct<(ptr, ptr)>}, i32, ...)
          llvm.func fastcc @own(!llvm.struct<(i8, i8)>)
        }

    "#]].assert_eq(&opt(&["--lower-c-abi"], DECLARATIONS).output());
    expect![[r#"
        module {
          llvm.func @mixed(!llvm.array<2 x i64>, i8, i16 {llvm.zeroext}) -> !llvm.struct<(f32, f32, f32)>
          llvm.func @large(!llvm.ptr {llvm.align = 8 : i64, llvm.sret = !llvm.array<5 x f64>}, !llvm.ptr)
          llvm.func @crowded(i64, i64, i64, i64, i64, !llvm.array<2 x ptr>, i64, ...)
          llvm.func fastcc @own(!llvm.struct<(i8, i8)>)
        }

    "#]]
    .assert_eq(&opt(&["--lower-c-abi=target=aarch64"], DECLARATIONS).output());
}

#[test]
fn a_call_in_a_loop_and_an_invoke() {
    let source = "
    llvm.func @personality(...) -> i32
    llvm.func @get(!llvm.array<3 x i64>) -> !llvm.struct<(i32, i32)>
    llvm.func @f(%big: !llvm.array<3 x i64>) -> i32 attributes {personality = @personality} {
      llvm.br ^again
    ^again:
      %pair = llvm.invoke @get(%big) to ^got unwind ^failed : (!llvm.array<3 x i64>) -> !llvm.struct<(i32, i32)>
    ^got:
      %x = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i32)>
      llvm.return %x : i32
    ^failed:
      %error = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
      llvm.br ^again
    }";
    expect![[r#"
        module {
          llvm.func @personality(...) -> i32
          llvm.func @get(!llvm.ptr {llvm.align = 8 : i64, llvm.byval = !llvm.array<3 x i64>}) -> i64
          llvm.func @f(%arg0: !llvm.ptr {llvm.align = 8 : i64, llvm.byval = !llvm.array<3 x i64>}) -> i32 attributes {personality = @personality} {
            %0 = llvm.mlir.constant(1 : i64) : i64
            %1 = llvm.alloca %0 x !llvm.struct<(i32, i32)> {alignment = 8 : i64} : (i64) -> !llvm.ptr
            %2 = llvm.mlir.constant(1 : i64) : i64
            %3 = llvm.alloca %2 x !llvm.array<3 x i64> {alignment = 8 : i64} : (i64) -> !llvm.ptr
            %4 = llvm.load %arg0 : !llvm.ptr -> !llvm.array<3 x i64>
            llvm.br ^bb1
          ^bb1:  // 2 preds: ^bb0, ^bb4
            llvm.store %4, %3 : !llvm.array<3 x i64>, !llvm.ptr
            %5 = llvm.invoke @get(%3) to ^bb2 unwind ^bb4 : (!llvm.ptr {llvm.align = 8 : i64, llvm.byval = !llvm.array<3 x i64>}) -> i64
          ^bb2:  // pred: ^bb1
            llvm.store %5, %1 : i64, !llvm.ptr
            %6 = llvm.load %1 : !llvm.ptr -> !llvm.struct<(i32, i32)>
            llvm.br ^bb3
          ^bb3:  // pred: ^bb2
            %7 = llvm.extractvalue %6[1] : !llvm.struct<(i32, i32)> 
            llvm.return %7 : i32
          ^bb4:  // pred: ^bb1
            %8 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
            llvm.br ^bb1
          }
        }

    "#]].assert_eq(&opt(&["--lower-c-abi"], source).output());
}

#[test]
fn values_arrive_whole() {
    for ty in [
        "struct<(i32, f32, f64)>",
        "struct<(f32, f32, f32)>",
        "array<3 x i8>",
        "array<5 x i64>",
        "struct<()>",
    ] {
        let source = format!(
            "!t = !llvm.{ty}
            llvm.func @second(%a: !t, %n: i8, %b: !t) -> !t {{ llvm.return %b : !t }}
            func.func @main(%a: !t, %n: i8, %b: !t) -> (!t, !t) {{
              %x = llvm.call @second(%a, %n, %b) : (!t, i8, !t) -> !t
              %f = llvm.mlir.addressof @second : !llvm.ptr
              %y = llvm.call %f(%b, %n, %a) : !llvm.ptr, (!t, i8, !t) -> !t
              return %x, %y : !t, !t
            }}"
        );
        let (mut ir, module) = read(&context(), &source);
        let lower = |ir: &mut Ir, module: Op| -> Result { CAbi::new(Target::X86_64SysV).apply(ir, module) };
        assert_eq!(compare(&mut ir, module, "main", &lower).unwrap().skipped, 0, "{ty}");
    }
}

#[test]
fn a_library_user_picks_the_functions() {
    let (mut ir, module) = read(&context(), DECLARATIONS);
    let is_large = |ir: &Ir, op: Op| op.symbol_name(ir).and_then(|name| name.as_str(ir)) == Some("large");
    CAbi::default().only(is_large).apply(&mut ir, module).unwrap();
    let text = module.display(&ir).to_string();
    assert!(text.contains("llvm.sret") && text.contains("@mixed(!llvm.struct<(i8, f32, f64)>"), "{text}");
}

#[test]
fn an_opaque_struct_is_refused() {
    let run = opt(&["--lower-c-abi"], r#"llvm.func @f(!llvm.struct<"hidden", opaque>)"#);
    assert!(run.status == Some(1) && run.stderr.contains("has no size"), "{run:?}");
}

const SCALARS: [(&str, &str); 14] = [
    ("signed char", "i8"),
    ("short", "i16"),
    ("int", "i32"),
    ("long", "i64"),
    ("void *", "!llvm.ptr"),
    ("float", "f32"),
    ("float", "f32"),
    ("float", "f32"),
    ("double", "f64"),
    ("double", "f64"),
    ("_Float16", "f16"),
    ("__int128", "i128"),
    ("long double", "f80"),
    ("floats", "vector<4xf32>"),
];

/// A type in C and in MLIR. The definitions that it needs go to `c`.
fn random_type(rng: &mut Rng, depth: u32, c: &mut String) -> (String, String) {
    if depth == 0 || rng.u32(..10) < 4 {
        let (c_name, name) = SCALARS[rng.usize(..SCALARS.len()).min(rng.usize(4..2 * SCALARS.len()))];
        return (c_name.to_owned(), name.to_owned());
    }
    let (mut members, mut fields) = (String::new(), Vec::new());
    for index in 0..rng.usize(1..4) {
        let ((c_name, name), length) = (random_type(rng, depth - 1, c), rng.usize(1..12));
        write!(
            members,
            "{c_name} f{index}{};",
            if length < 4 { format!("[{length}]") } else { String::new() }
        )
        .unwrap();
        fields.push(if length < 4 { format!("!llvm.array<{length} x {name}>") } else { name });
    }
    let (name, is_packed) = (format!("struct s{}", c.len()), rng.u32(..12) == 0);
    writeln!(c, "{name} {{ {members} }} {};", if is_packed { "__attribute__((packed))" } else { "" })
        .unwrap();
    (name, format!("!llvm.struct<{}({})>", if is_packed { "packed " } else { "" }, fields.join(", ")))
}

/// Each declaration's types and the attributes that bear on passing. Clang names its structs, so they are left out.
fn passing(source: &str) -> Vec<String> {
    let (ir, module) = read(&context(), source);
    let describe = |ty: Type, attributes: Option<&Attr>| {
        let has = |name: &&str| attributes.is_some_and(|all| all.get(&ir, &format!("llvm.{name}")).is_some());
        let marks: Vec<_> =
            ["byval", "sret", "signext", "zeroext", "alignstack"].into_iter().filter(has).collect();
        let spelled = ty.display(&ir).to_string();
        let is_whole =
            spelled.contains("struct<\"") || spelled.contains("struct") && source.contains("aarch64");
        format!("{} {marks:?}", if is_whole { "struct" } else { &spelled })
    };
    let functions = module.walk(&ir).filter_map(|op| op.cast::<llvm::Function>(&ir));
    let line = |function: llvm::Function| {
        let (signature, attributes) = (function.signature(&ir), function.arg_attrs(&ir).unwrap_or_default());
        let inputs =
            signature.inputs(&ir).iter().enumerate().map(|(at, &ty)| describe(ty, attributes.get(at)));
        let output = describe(signature.output(&ir), function.res_attrs(&ir).and_then(|all| all.first()));
        format!("{} -> {output}", inputs.collect::<Vec<_>>().join(", "))
    };
    functions.map(line).collect()
}

#[test]
#[ignore = "needs MLIR 22"]
fn clang_agrees() {
    for (target, triple, long_double) in
        [("x86-64", "x86_64-linux-gnu", "f80"), ("aarch64", "aarch64-linux-gnu", "f128")]
    {
        let mut rng = Rng::with_seed(1);
        let (mut c, mut ours) =
            ("typedef float floats __attribute__((vector_size(16)));\n".to_owned(), Vec::new());
        for number in 0..2000 {
            let (c_types, types): (Vec<_>, Vec<_>) =
                (0..rng.usize(2..12)).map(|_| random_type(&mut rng, 2, &mut c)).unzip();
            writeln!(
                c,
                "{} f{number}({});\nvoid *p{number} = f{number};",
                c_types[0],
                c_types[1..].join(", ")
            )
            .unwrap();
            ours.push(
                format!("llvm.func @g{number}({}) -> {}", types[1..].join(", "), types[0])
                    .replace("f80", long_double),
            );
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("calls.c"), c).unwrap();
        let script = format!(
            "clang-22 --target={triple} -S -emit-llvm -o - calls.c | mlir-translate-22 --import-llvm"
        );
        let theirs = Command::new("sh").args(["-c", &script]).current_dir(&folder).output().unwrap();
        let theirs = passing(&String::from_utf8(theirs.stdout).unwrap());
        let lowered = opt(&[&format!("--lower-c-abi=target={target}")], ours.join("\n")).output();
        assert_eq!(theirs.len(), ours.len());
        for ((lowered, theirs), original) in
            passing(&format!("// {target}\n{lowered}")).iter().zip(&theirs).zip(&ours)
        {
            // After an array, clang takes padding for one more element. The register is the same.
            let by_register = |text: &str| {
                ["vector<2xf32>", "vector<2xf16>", "vector<4xf16>", "f16", "f32"]
                    .iter()
                    .fold(text.to_owned(), |text, ty| text.replace(ty, "f64"))
            };
            let is_same = lowered == theirs
                || original.contains("array") && by_register(lowered) == by_register(theirs);
            assert!(is_same, "{target}: {original}\n  ours: {lowered}\nclang's: {theirs}");
        }
    }
}
