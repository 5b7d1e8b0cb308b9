//! Each way for a view, a parallel loop or an affine op to be wrong, and what the error says. MLIR refuses the
//! same inputs.

use crate::support::{mlir_opt, read};

fn in_function(ops: &str) -> String {
    format!(
        "func.func @f(%n: index, %k: i32, %f: f32, %r: memref<8xf32>, %m: memref<4x4xf32>, %b: memref<64xi8>,
                      %s: memref<4x4xf32, strided<[8, 1]>>, %z: memref<3xi32>) {{
          {ops}
          return
        }}"
    )
}

/// Ops for [`in_function`], and a part of the message.
#[rustfmt::skip]
const OPS: &[(&str, &str)] = &[
    ("memref.subview %r[1] [2] [1] : memref<8xf32> to memref<2xf32>", "strided<[1], offset: 1>"),
    ("memref.subview %r[7] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: 7>>", "reaches index 8"),
    ("memref.reinterpret_cast %r to offset: [0], sizes: [3], strides: [1] : memref<8xf32> to memref<2xf32>", "result type"),
    ("memref.collapse_shape %s [[0, 1]] : memref<4x4xf32, strided<[8, 1]>> into memref<16xf32, strided<[1]>>", "not contiguous"),
    ("memref.expand_shape %r [[0, 1]] output_shape [3, 3] : memref<8xf32> into memref<3x3xf32>", "[9]"),
    ("memref.transpose %m (i, j) -> (i, i) : memref<4x4xf32> to memref<4x4xf32>", "permutation"),
    ("memref.reshape %r(%z) : (memref<8xf32>, memref<3xi32>) -> memref<2x4xf32>", "a size for each dimension"),
    ("memref.view %b[%n][] : memref<64xi8> to memref<?xf32>", "size"),
    ("memref.memory_space_cast %r : memref<8xf32> to memref<?xf32, 1>", "only the memory space"),
    ("memref.atomic_rmw addi %f, %r[%n] : (f32, memref<8xf32>) -> f32", "addi"),
    ("memref.prefetch %r[%n], read, locality<4>, data : memref<8xf32>", "locality"),
    ("scf.parallel (%i, %j) = (%n) to (%n) step (%n) {}", "argument"),
    ("scf.parallel (%i) = (%n) to (%n) step (%n) init (%f) -> f32 {}", "yielded value"),
    ("scf.forall (%i, %j) in (4) {}", "upper bound"),
    ("affine.apply affine_map<(a) -> (a, a)>(%n)", "one result"),
    ("affine.apply affine_map<(a)[b] -> (a)>(%n, %n)", "2 operands for 1 dimension"),
    ("affine.min affine_map<() -> ()>()", "needs a result"),
    ("affine.delinearize_index %n into (0) : index", "positive"),
    ("affine.linearize_index [%n] by (2, 3) : index", "basis of 2 for 1 digit"),
    ("affine.load %m[%n] : memref<4x4xf32>", "1 subscript"),
    ("affine.store %k, %r[0] : memref<8xf32>", "i32"),
    ("affine.vector_load %r[0] : memref<8xf32>, vector<4xi32>", "one element type"),
    ("affine.for %i = 0 to affine_map<() -> (1, 2)>() {}", "needs `min`"),
    ("affine.for %i = 0 to 4 step -1 {}", "negative"),
    ("affine.for %i = 0 to 4 iter_args(%x = %f) -> f32 {}", "0 yielded values"),
    ("affine.for %i = 0 to 4 { affine.for %j = 0 to %i {} }", "as a symbol"),
    ("affine.for %i = 0 to 4 { affine.apply affine_map<()[a] -> (a)>()[%i] }", "as a symbol"),
    ("affine.for %i = 0 to 4 { %j = arith.addi %i, %n : index affine.load %r[%j] : memref<8xf32> }", "as a dimension"),
    ("affine.for %i = 0 to 4 { %j = arith.divsi %n, %n : index affine.load %r[%j] : memref<8xf32> }", "as a dimension"),
    ("scf.for %i = %n to %n step %n { affine.if affine_set<(a) : (a == 0)>(%i) {} }", "as a dimension"),
    ("affine.if affine_set<(a) : (a == 0)>(%n) -> f32 { affine.yield %f : f32 }", "`else`"),
    ("affine.parallel (%i, %j) = (0) to (4) {}", "two bounds and a step"),
    ("affine.parallel (%i) = (0) to (4) step (%n) {}", "constant"),
    ("affine.parallel (%i) = (0) to (4) reduce (\"addi\") -> f32 { affine.yield %f : f32 }", "cannot reduce `f32`"),
    ("scf.execute_region { affine.yield }", "directly inside"),
];

#[test]
fn each_mistake_gets_a_located_error_that_names_it() {
    assert_eq!(read(&in_function("")).err(), None);
    let wrong = OPS.iter().filter_map(|&(ops, message)| match read(&in_function(ops)) {
        Err(error) if error.message().contains(message) && error.position().is_some() => None,
        outcome => Some(format!("wanted \"{message}\", got {:?}", outcome.err())),
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "needs MLIR 22"]
fn mlir_refuses_the_same() {
    assert!(mlir_opt(&in_function(""), false).is_ok());
    let accepted: Vec<_> = OPS.iter().filter(|(ops, _)| mlir_opt(&in_function(ops), false).is_ok()).collect();
    assert!(accepted.is_empty(), "{accepted:#?}");
}
