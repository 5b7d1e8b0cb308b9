use expect_test::{Expect, expect};
use unbraid_interpret::{Cause, Interpreter};

use crate::read;

fn check(source: &str, expected: Expect) {
    let (ir, module) = read(source);
    expected.assert_eq(&match Interpreter::new(&ir, module)
        .and_then(|mut it| it.fuel(100_000).call("main", &[]))
    {
        Ok(results) => format!("{results:?}"),
        Err(trap) => format!("{:?}: {trap}", trap.cause()),
    });
}

#[test]
fn loops_and_buffers() {
    check(
        "memref.global @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
        func.func @main() -> i32 {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c2 = arith.constant 2 : index
          %table = memref.get_global @table : memref<2x2xi32>
          %copy = memref.alloca() : memref<2x2xi32>
          memref.copy %table, %copy : memref<2x2xi32> to memref<2x2xi32>
          %one = arith.constant 1 : i32
          %product = scf.for %i = %c0 to %c2 step %c1 iter_args(%all = %one) -> i32 {
            %x = memref.load %copy[%i, %c1] : memref<2x2xi32>
            %next = arith.muli %all, %x : i32
            scf.yield %next : i32
          }
          return %product : i32
        }",
        expect!["[Int(8)]"],
    );
}

#[test]
fn memory_is_bytes() {
    check(
        r#"llvm.mlir.global @text("\01\02\03\04") : !llvm.array<4 x i8>
        llvm.func @main() -> !llvm.struct<(i16, i16)> {
          %one = llvm.mlir.constant(1 : i64) : i64
          %two = llvm.mlir.constant(2 : i64) : i64
          %slot = llvm.alloca %one x !llvm.struct<(i16, i16)> : (i64) -> !llvm.ptr
          %text = llvm.mlir.addressof @text : !llvm.ptr
          %from = llvm.getelementptr inbounds %text[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<4 x i8>
          "llvm.intr.memcpy"(%slot, %from, %two) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
          %both = llvm.load %slot : !llvm.ptr -> !llvm.struct<(i16, i16)>
          llvm.return %both : !llvm.struct<(i16, i16)>
        }"#,
        expect!["[Parts([Int(770), Poison])]"],
    );
}

#[test]
fn a_branch_on_poison_is_undefined() {
    check(
        "func.func @main() {
          %max = arith.constant 127 : i8
          %sum = arith.addi %max, %max overflow<nsw> : i8
          %test = arith.cmpi eq, %sum, %max : i8
          scf.if %test {}
          return
        }",
        expect![[r#"
            Undefined: in.mlir:5:11: error: 'scf.if' op acts on poison
                      scf.if %test {}
                      ^"#]],
    );
}

#[test]
fn a_slot_dies_with_its_function() {
    check(
        "func.func @leak() -> memref<i32> {
          %slot = memref.alloca() : memref<i32>
          return %slot : memref<i32>
        }
        func.func @main() -> i32 {
          %slot = call @leak() : () -> memref<i32>
          %x = memref.load %slot[] : memref<i32>
          return %x : i32
        }",
        expect![[r#"
            Undefined: in.mlir:7:16: error: 'memref.load' op has no defined behaviour: its memory has been freed
                      %x = memref.load %slot[] : memref<i32>
                           ^"#]],
    );
}

#[test]
fn endless_recursion_runs_out_of_fuel_and_not_of_stack() {
    check(
        "func.func @main() { call @main() : () -> () return }",
        expect![[r#"
        OutOfFuel: in.mlir:1:21: error: 'func.call' op is still running after 100000 ops
        func.func @main() { call @main() : () -> () return }
                            ^"#]],
    );
}

#[test]
fn an_op_with_no_meaning_is_named() {
    check(
        r#"func.func @main() { %x = "my.op"() : () -> i32 return }"#,
        expect![[r#"
        Unsupported: in.mlir:1:26: error: 'my.op' op has no meaning; let it implement `Evaluate` or `Execute`
        func.func @main() { %x = "my.op"() : () -> i32 return }
                                 ^"#]],
    );
}

#[test]
fn a_huge_buffer_is_refused() {
    check(
        "func.func @main() { %m = memref.alloc() : memref<1000000x1000000xi64> return }",
        expect![[r#"
        Undefined: in.mlir:1:26: error: 'memref.alloc' op has no defined behaviour: it takes more than 256 MiB of memory
        func.func @main() { %m = memref.alloc() : memref<1000000x1000000xi64> return }
                                 ^"#]],
    );
}

#[test]
fn functions_with_no_body() {
    let (ir, module) = read(
        "func.func private @ask() -> i32
        func.func private @tell(i32)
        func.func @main() {
          %x = call @ask() : () -> i32
          call @tell(%x) : (i32) -> ()
          return
        }",
    );
    let mut interpreter = Interpreter::new(&ir, module).unwrap();
    assert_eq!(interpreter.call("main", &[]).unwrap_err().cause(), Cause::Unsupported);
    interpreter.external("ask", |_| vec![5.into()]).call("main", &[]).unwrap();
    let [event] = interpreter.events() else { panic!() };
    assert_eq!((&*event.name, &event.arguments[0].1), ("tell", &5.into()));
}
