//! Aggregates, memory, globals and calls.

use std::fmt::Write;

use unbraid_cranelift::Compiler;
use unbraid_ir::Datum;

use crate::{compile, try_compile};

fn integers(values: &[i64]) -> Vec<Datum> {
    values.iter().map(|&value| value.into()).collect()
}

fn address<T>(values: &mut [T]) -> Datum {
    (values.as_mut_ptr().expose_provenance() as i64).into()
}

#[test]
fn tuples_go_in_and_out_as_their_scalars() {
    let mut program = compile(
        "func.func @turn(%t: tuple<i8, tuple<i64, i64, i64>>, %x: f32) -> (f32, tuple<i8, tuple<i64, i64, i64>>) {
           return %x, %t : f32, tuple<i8, tuple<i64, i64, i64>>
         }",
    );
    let tuple = Datum::parts([Datum::from(-1), Datum::parts(integers(&[2, 3, 4]))]);
    let expected = [vec![1.5_f32.into()], integers(&[-1, 2, 3, 4])].concat();
    assert_eq!(program.call("turn", &[tuple, 1.5_f32.into()]).unwrap(), expected);
}

#[test]
fn a_memref_is_memory_of_the_caller() {
    let mut program = compile(
        "func.func @square(%m: memref<?xi32>) {
           %zero = arith.constant 0 : index
           %one = arith.constant 1 : index
           %n = memref.dim %m, %zero : memref<?xi32>
           scf.for %i = %zero to %n step %one {
             %x = memref.load %m[%i] : memref<?xi32>
             %y = arith.muli %x, %x : i32
             memref.store %y, %m[%i] : memref<?xi32>
           }
           return
         }",
    );
    let mut values = [1, 2, 3, 4_i32];
    let memref = [vec![address(&mut values); 2], integers(&[0, 3, 1])].concat();
    program.call("square", &memref).unwrap();
    assert_eq!(values, [1, 4, 9, 4]);
}

#[test]
fn odd_widths_touch_only_their_own_bytes() {
    let mut program = compile(
        "llvm.func @f(%p: !llvm.ptr) -> vector<3xi4> {
           %x = llvm.load %p : !llvm.ptr -> i24
           %y = llvm.add %x, %x : i24
           llvm.store %y, %p : i24, !llvm.ptr
           %v = llvm.load %p : !llvm.ptr -> vector<3xi4>
           llvm.return %v : vector<3xi4>
         }",
    );
    let mut bytes = [0x91, 0x00, 0x80, 0x55_u8];
    assert_eq!(program.call("f", &[address(&mut bytes)]).unwrap(), integers(&[2, 2, 1]));
    assert_eq!(bytes, [0x22, 0x01, 0x00, 0x55]);
}

#[test]
fn masked_lanes_are_not_accessed() {
    let mut program = compile(
        "llvm.func @f(%from: !llvm.ptr, %to: !llvm.ptr, %mask: vector<4xi1>) -> i32 {
           %other = llvm.mlir.constant(dense<100> : vector<4xi32>) : vector<4xi32>
           %v = llvm.intr.masked.load %from, %mask, %other {alignment = 4 : i32}
             : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
           \"llvm.intr.masked.compressstore\"(%v, %to, %mask) : (vector<4xi32>, !llvm.ptr, vector<4xi1>) -> ()
           %sum = \"llvm.intr.vector.reduce.add\"(%v) : (vector<4xi32>) -> i32
           llvm.return %sum : i32
         }",
    );
    assert_eq!(program.call("f", &integers(&[0; 6])).unwrap(), integers(&[400]));
    let (mut from, mut to) = ([1, 2, 3, 4_i32], [0_i32; 4]);
    let arguments = [vec![address(&mut from), address(&mut to)], integers(&[0, 1, 0, 1])].concat();
    assert_eq!(program.call("f", &arguments).unwrap(), integers(&[206]));
    assert_eq!(to, [2, 4, 0, 0]);
}

#[test]
fn lanes_are_picked_and_reread() {
    let mut program = compile(
        "llvm.func @f(%v: vector<4xi16>, %i: i32) -> vector<2xi32> {
           %x = llvm.extractelement %v[%i : i32] : vector<4xi16>
           %w = llvm.shufflevector %v, %v [3, 2, 5, 4] : vector<4xi16>
           %u = llvm.insertelement %x, %w[%i : i32] : vector<4xi16>
           %r = llvm.bitcast %u : vector<4xi16> to vector<2xi32>
           llvm.return %r : vector<2xi32>
         }",
    );
    assert_eq!(program.call("f", &integers(&[1, 2, 3, 4, 2])).unwrap(), integers(&[0x3_0004, 0x1_0003]));
}

#[test]
fn a_struct_goes_round_a_loop_and_through_a_switch() {
    let mut program = compile(
        "!pair = !llvm.struct<(i64, array<1 x i64>)>
         llvm.func @fibonacci(%n: i5, %start: !pair) -> !pair {
           llvm.br ^test(%n, %start : i5, !pair)
         ^done(%result: !pair):
           llvm.return %result : !pair
         ^step:
           %a = llvm.extractvalue %p[0] : !pair
           %b = llvm.extractvalue %p[1, 0] : !pair
           %sum = llvm.add %a, %b : i64
           %q = llvm.insertvalue %b, %p[0] : !pair
           %r = llvm.insertvalue %sum, %q[1, 0] : !pair
           %one = llvm.mlir.constant(1 : i5) : i5
           %less = llvm.sub %left, %one : i5
           llvm.br ^test(%less, %r : i5, !pair)
         ^test(%left: i5, %p: !pair):
           llvm.switch %left : i5, ^step [-1: ^done(%p : !pair)]
         }",
    );
    assert_eq!(program.call("fibonacci", &integers(&[9, 0, 1])).unwrap(), integers(&[55, 89]));
}

#[test]
fn slots_of_any_size_are_aligned_and_apart() {
    let mut program = compile(
        "llvm.func @f(%n: i32) -> !llvm.struct<(ptr, ptr, ptr)> {
           %one = llvm.mlir.constant(1 : i32) : i32
           %fixed = llvm.alloca %one x i8 {alignment = 256 : i64} : (i32) -> !llvm.ptr
           %first = llvm.alloca %n x i64 {alignment = 128 : i64} : (i32) -> !llvm.ptr
           %mark = llvm.intr.stacksave : !llvm.ptr
           %second = llvm.alloca %n x i64 : (i32) -> !llvm.ptr
           llvm.intr.stackrestore %mark : !llvm.ptr
           llvm.store %n, %first : i32, !llvm.ptr
           %0 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, ptr)>
           %1 = llvm.insertvalue %fixed, %0[0] : !llvm.struct<(ptr, ptr, ptr)>
           %2 = llvm.insertvalue %first, %1[1] : !llvm.struct<(ptr, ptr, ptr)>
           %3 = llvm.insertvalue %second, %2[2] : !llvm.struct<(ptr, ptr, ptr)>
           llvm.return %3 : !llvm.struct<(ptr, ptr, ptr)>
         }",
    );
    let results = program.call("f", &integers(&[1000])).unwrap();
    let [fixed, first, second] = [0, 1, 2].map(|index| results[index].as_int().unwrap().to_i64().unwrap());
    assert_eq!((fixed % 256, first % 128), (0, 0));
    assert!(first.abs_diff(second) >= 8000);
}

#[test]
fn globals_hold_numbers_and_addresses_and_constructors_run() {
    let mut program = compile(
        "!table = !llvm.struct<(i8, ptr, ptr)>
         llvm.mlir.global @numbers(dense<[[1, 2], [3, 4]]> : tensor<2x2xi16>) : !llvm.array<2 x array<2 x i16>>
         llvm.mlir.global internal constant @table() : !table {
           %0 = llvm.mlir.zero : !table
           %numbers = llvm.mlir.addressof @numbers : !llvm.ptr
           %third = llvm.getelementptr %numbers[0, 1, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x array<2 x i16>>
           %double = llvm.mlir.addressof @double : !llvm.ptr
           %1 = llvm.insertvalue %double, %0[1] : !table
           %2 = llvm.insertvalue %third, %1[1] : !table
           %3 = llvm.insertvalue %double, %2[2] : !table
           llvm.return %3 : !table
         }
         llvm.mlir.global_ctors ctors = [@double], priorities = [0 : i32], data = [#llvm.zero]
         llvm.func @double() {
           %p = llvm.mlir.addressof @numbers : !llvm.ptr
           %v = llvm.load %p : !llvm.ptr -> vector<4xi16>
           %w = llvm.add %v, %v : vector<4xi16>
           llvm.store %w, %p : vector<4xi16>, !llvm.ptr
           llvm.return
         }
         llvm.func @f() -> i16 {
           %p = llvm.mlir.addressof @table : !llvm.ptr
           %table = llvm.load %p : !llvm.ptr -> !table
           %function = llvm.extractvalue %table[2] : !table
           llvm.call %function() : !llvm.ptr, () -> ()
           %third = llvm.extractvalue %table[1] : !table
           %x = llvm.load %third : !llvm.ptr -> i16
           llvm.return %x : i16
         }",
    );
    assert_eq!(program.call("f", &[]).unwrap(), integers(&[12]));
    assert_eq!(program.call("f", &[]).unwrap(), integers(&[24]));
}

#[test]
fn atomics_give_what_was_there() {
    let mut program = compile(
        "llvm.func @add(%p: !llvm.ptr, %x: f32) -> f32 {
           %old = llvm.atomicrmw fadd %p, %x seq_cst : !llvm.ptr, f32
           llvm.return %old : f32
         }
         llvm.func @swap(%p: !llvm.ptr, %a: i32, %b: i32) -> !llvm.struct<(i32, i1)> {
           llvm.atomicrmw max %p, %a seq_cst : !llvm.ptr, i32
           %r = llvm.cmpxchg %p, %a, %b seq_cst seq_cst : !llvm.ptr, i32
           llvm.return %r : !llvm.struct<(i32, i1)>
         }",
    );
    let (mut float, mut integer) = ([1.5_f32], [3_i32]);
    assert_eq!(program.call("add", &[address(&mut float), 2_f32.into()]).unwrap(), [1.5_f32.into()]);
    let arguments = [address(&mut integer), 5.into(), 9.into()];
    assert_eq!(program.call("swap", &arguments).unwrap(), [5.into(), true.into()]);
    assert_eq!(program.call("swap", &arguments).unwrap(), [9.into(), false.into()]);
    assert_eq!((float, integer), ([3.5], [9]));
}

#[test]
fn floats_are_classified() {
    let mut source = String::new();
    for bit in 0..10 {
        let test = format!("\"llvm.intr.is.fpclass\"(%x) <{{bit = {} : i32}}> : (f32) -> i1", 1 << bit);
        writeln!(source, "llvm.func @f{bit}(%x: f32) -> i1 {{ %r = {test}\n llvm.return %r : i1 }}").unwrap();
    }
    let mut program = compile(&source);
    let members = [
        f32::from_bits(0x7f80_0001),
        f32::NAN,
        -f32::INFINITY,
        -1.0,
        -1e-40,
        -0.0,
        0.0,
        1e-40,
        1.0,
        f32::INFINITY,
    ];
    for (class, member) in members.into_iter().enumerate() {
        for bit in 0..10 {
            assert_eq!(program.call(&format!("f{bit}"), &[member.into()]).unwrap(), [(bit == class).into()]);
        }
    }
}

#[test]
fn rust_and_variadic_c_can_be_called() {
    extern "C" fn scale(x: i8, by: f32) -> f64 {
        f64::from(x) * f64::from(by)
    }
    let source = r#"
        llvm.func @scale(i8 {llvm.signext}, f32) -> f64
        llvm.func @sprintf(!llvm.ptr, !llvm.ptr, ...) -> i32
        llvm.mlir.global private constant @format("%.1f %d\00")
        llvm.func @f(%buffer: !llvm.ptr, %x: i8, %by: f32) -> i32 {
          %y = llvm.call @scale(%x, %by) : (i8, f32) -> f64
          %wide = llvm.sext %x : i8 to i32
          %format = llvm.mlir.addressof @format : !llvm.ptr
          %n = llvm.call @sprintf(%buffer, %format, %y, %wide) vararg(!llvm.func<i32 (ptr, ptr, ...)>)
            : (!llvm.ptr, !llvm.ptr, f64, i32) -> i32
          llvm.return %n : i32
        }"#;
    let mut program = try_compile(&Compiler::new().symbol("scale", scale as *const ()), source).unwrap();
    let mut buffer = [0_u8; 16];
    assert_eq!(
        program.call("f", &[address(&mut buffer), (-3).into(), 1.5_f32.into()]).unwrap(),
        integers(&[7])
    );
    assert_eq!(&buffer[..8], b"-4.5 -3\0");
}

#[test]
fn a_strided_copy_needs_no_library() {
    let mut program = compile(
        "func.func @f(%from: memref<2x2xi8, strided<[1, 4], offset: 1>>, %to: memref<2x2xi8>) {
           memref.copy %from, %to : memref<2x2xi8, strided<[1, 4], offset: 1>> to memref<2x2xi8>
           return
         }",
    );
    let (mut from, mut to) = ([0, 1, 2, 3, 4, 5, 6_u8], [0_u8; 4]);
    let arguments = [
        vec![address(&mut from); 2],
        integers(&[1, 2, 2, 1, 4]),
        vec![address(&mut to); 2],
        integers(&[0, 2, 2, 2, 1]),
    ];
    program.call("f", &arguments.concat()).unwrap();
    assert_eq!(to, [1, 5, 2, 6]);
}
