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
