//! Each way for an op on tensors to be wrong, and what the error says. MLIR refuses the same inputs.

use crate::support::{mlir_opt, read};

fn in_function(ops: &str) -> String {
    format!(
        "func.func @f(%a: i32, %i: index, %f: f32, %o: tensor<f32>, %t: tensor<4xf32>, %d: tensor<?xf32>,
                      %s: tensor<2x2xf32>, %q: tensor<2x3xf32>, %k: tensor<4xi32>, %r: tensor<3x1xindex>,
                      %m: memref<4xf32>, %c: i1) {{
          {ops}
          return
        }}"
    )
}

/// Ops for [`in_function`], and a part of the message.
#[rustfmt::skip]
const OPS: &[(&str, &str)] = &[
    ("tensor.empty() : tensor<?xf32>", "has 0 size operands, but `tensor<?xf32>` needs 1"),
    ("tensor.splat %f[%i] : tensor<4xf32>", "has 1 size operand"),
    ("tensor.from_elements %f : tensor<2xf32>", "needs one for each element"),
    ("tensor.from_elements %f : tensor<?xf32>", "static shape"),
    ("tensor.dim %o, %i : tensor<f32>", "has a dimension"),
    ("tensor.extract %s[%i] : tensor<2x2xf32>", "has 1 index operand"),
    ("tensor.insert %f into %t[] : tensor<4xf32>", "has 0 index operands"),
    ("tensor.generate { ^b(%x: i32): tensor.yield %f : f32 } : tensor<4xf32>", "1 `index` argument"),
    ("tensor.generate { ^b(%x: index): tensor.yield %a : i32 } : tensor<4xf32>", "yield one element"),
    ("tensor.extract_slice %t[2] [3] [1] : tensor<4xf32> to tensor<3xf32>", "reaches index 4"),
    ("tensor.extract_slice %t[0] [3] [1] : tensor<4xf32> to tensor<2xf32>", "needs the shape [3]"),
    ("tensor.insert_slice %k into %t[0] [4] [1] : tensor<4xi32> into tensor<4xf32>", "one element type"),
    ("tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>", "in_parallel"),
    ("tensor.cast %t : tensor<4xf32> to tensor<5xf32>", "the shapes differ"),
    ("tensor.bitcast %t : tensor<4xf32> to tensor<4xi64>", "same width"),
    ("tensor.collapse_shape %s [[0, 1]] : tensor<2x2xf32> into tensor<5xf32>", "collapsed shape [4]"),
    ("tensor.expand_shape %t [[0, 1]] output_shape [4] : tensor<4xf32> into tensor<2x2xf32>", "output shape"),
    ("tensor.reshape %t(%k) : (tensor<4xf32>, tensor<4xi32>) -> tensor<2x2xf32>", "of 2 elements"),
    ("tensor.concat dim(0) %s, %q : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<4x2xf32>", "sizes 2 and 3"),
    ("tensor.concat dim(1) %t : (tensor<4xf32>) -> tensor<4xf32>", "dimension below 1"),
    ("tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>", "shape [8]"),
    ("tensor.pad %t low[1] high[1] { ^b(%x: index): tensor.yield %f : f32 } : tensor<4xf32> to tensor<?xf32>", "shape [6]"),
    ("tensor.gather %s[%r] gather_dims([2]) : (tensor<2x2xf32>, tensor<3x1xindex>) -> tensor<3x2xf32>", "below 2"),
    ("tensor.gather %s[%r] gather_dims([0]) : (tensor<2x2xf32>, tensor<3x1xindex>) -> tensor<3xf32>", "[3, 1, 2]"),
    ("tensor.scatter %q into %s[%r] scatter_dims([0]) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<3x1xindex>) -> tensor<2x2xf32>", "`unique`"),

    ("linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) { ^b(%x: f32, %y: f32): linalg.yield %x : f32 }", "1 indexing map for 2 operands"),
    ("linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>], iterator_types = [\"parallel\"]} outs(%m : memref<4xf32>) { ^b(%x: f32): linalg.yield %x : f32 }", "1 dimension, one for each loop"),
    ("linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>], iterator_types = [\"parallel\"]} outs(%m : memref<4xf32>) { ^b(%x: f32): linalg.yield %x : f32 }", "range of loop 0"),
    ("linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) { ^b(%x: f32, %y: f32): linalg.yield %x : f32 }", "reaches index 4"),
    ("linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]} outs(%m : memref<4xf32>) { ^b(%x: i32): linalg.yield %f : f32 }", "block argument #0"),
    ("linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]} outs(%m : memref<4xf32>) { ^b(%x: f32): linalg.yield %a : i32 }", "yielded value #0"),
    ("linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]} outs(%m : memref<4xf32>) { ^b(%x: f32): %j = linalg.index 1 : index linalg.yield %x : f32 }", "asks for loop 1"),
    ("linalg.index 0 : index", "directly inside a structured op"),
    ("linalg.copy ins(%t : tensor<4xf32>) outs(%m : memref<4xf32>)", "cannot mix"),
    ("linalg.copy ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>)", "0 results for 1 output tensor"),
    ("linalg.add ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)", "needs 2 inputs and 1 output"),
    ("linalg.exp ins(%k : tensor<4xi32>) outs(%k : tensor<4xi32>) -> tensor<4xi32>", "cannot compute `exp` of `i32`"),
    ("linalg.fill ins(%a : i32) outs(%m : memref<4xf32>)", "value of type `f32`"),
    ("linalg.matmul ins(%q, %s : tensor<2x3xf32>, tensor<2x2xf32>) outs(%s : tensor<2x2xf32>) -> tensor<2x2xf32>", "the size 3, not 2"),
    ("linalg.matmul ins(%t, %s : tensor<4xf32>, tensor<2x2xf32>) outs(%s : tensor<2x2xf32>) -> tensor<2x2xf32>", "rank 2, not 1"),
    ("linalg.matmul indexing_maps = [affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>] ins(%s, %s : tensor<2x2xf32>, tensor<2x2xf32>) outs(%s : tensor<2x2xf32>) -> tensor<2x2xf32>", "indexing map #0 to pick"),
    ("linalg.conv_1d ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)", "reaches index 6"),
    ("linalg.pooling_nwc_sum {strides = dense<1> : tensor<2xi64>} ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)", "`strides`"),
    ("linalg.contract indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>] ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)", "that the output leaves out"),
    ("linalg.map { arith.negf } ins(%d : tensor<?xf32>) outs(%t : tensor<4xf32>)", "the size ?"),
    ("linalg.reduce { arith.addf } ins(%t : tensor<4xf32>) outs(%o : tensor<f32>) dimensions = [1]", "below 1"),
    ("linalg.transpose ins(%q : tensor<2x3xf32>) outs(%q : tensor<2x3xf32>) permutation = [1, 0]", "the size"),
    ("linalg.transpose ins(%s : tensor<2x2xf32>) outs(%s : tensor<2x2xf32>) permutation = [1, 1]", "different dimensions"),
    ("linalg.broadcast ins(%t : tensor<4xf32>) outs(%s : tensor<2x2xf32>) dimensions = [0]", "the size 4"),
    ("linalg.softmax dimension(1) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)", "below 1"),
    ("linalg.pack %t inner_dims_pos = [0] inner_tiles = [3] into %q : tensor<4xf32> -> tensor<2x3xf32>", "needs a padding value"),
    ("linalg.unpack %q inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x3xf32> -> tensor<4xf32>", "packed shape [2, 2]"),
    ("linalg.winograd_filter_transform fmr(F_2_3) ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>", "rank 4"),

    ("bufferization.alloc_tensor() : tensor<?xf32>", "0 size operands, but needs 1"),
    ("bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)", "2 conditions for 1 buffer"),
    ("bufferization.materialize_in_destination %t in %m : (tensor<4xf32>, memref<4xf32>) -> ()", "needs `writable`"),
    ("bufferization.to_tensor %m : memref<4xf32> to tensor<?xf32>", "one shape"),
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
