//! Ways for an op of `vector`, `math` or `index` to be wrong, and what the error says. MLIR refuses the same inputs.

use crate::support::{mlir_opt, read};

fn in_function(op: &str) -> String {
    format!(
        "func.func @f(%a: i32, %i: index, %f: f32, %r: vector<4xf32>, %v: vector<2x4xf32>, %s: vector<[4]xf32>,
                      %k: vector<4xi32>, %b: vector<4xi1>, %m: memref<8xf32>, %gaps: memref<8xf32, strided<[2]>>) {{
          {op}
          return
        }}"
    )
}

/// An op for [`in_function`], and a part of the message.
#[rustfmt::skip]
const OPS: &[(&str, &str)] = &[
    ("index.casts %i : index to index", "between `index` and an integer"),
    ("math.sqrt %a : i32", "float"),
    ("vector.broadcast %r : vector<4xf32> to vector<4x2xf32>", "only add leading dimensions"),
    ("vector.extract %v[2] : vector<4xf32> from vector<2x4xf32>", "index 2 for a dimension of size 2"),
    ("vector.extract %v[0, 0, 0] : f32 from vector<2x4xf32>", "more indices"),
    ("vector.insert %f, %v[0] : f32 into vector<2x4xf32>", "an index for each dimension"),
    ("vector.extract_strided_slice %r {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>", "out of bounds"),
    ("vector.insert_strided_slice %r, %v {offsets = [0, 0], strides = [2]} : vector<4xf32> into vector<2x4xf32>", "strides of 1"),
    ("vector.scalable.insert %r, %s[2] : vector<4xf32> into vector<[4]xf32>", "a multiple of the length"),
    ("vector.shape_cast %v : vector<2x4xf32> to vector<6xf32>", "number of elements"),
    ("vector.shape_cast %s : vector<[4]xf32> to vector<4xf32>", "scalable dimensions"),
    ("vector.bitcast %r : vector<4xf32> to vector<4xi16>", "number of bits"),
    ("vector.transpose %v, [0, 0] : vector<2x4xf32> to vector<2x2xf32>", "each dimension"),
    ("vector.shuffle %r, %r [8] : vector<4xf32>, vector<4xf32>", "picks number 8 of 8"),
    ("vector.reduction <xor>, %r : vector<4xf32> into f32", "cannot combine"),
    ("vector.multi_reduction <add>, %v, %r [1] : vector<2x4xf32> to vector<4xf32>", "`vector<2xf32>`"),
    ("vector.scan <add>, %v, %r {inclusive = true, reduction_dim = 1} : vector<2x4xf32>, vector<4xf32>", "initial value"),
    ("vector.outerproduct %r, %a : vector<4xf32>, i32", "second operand"),
    ("vector.load %gaps[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>", "last stride is 1"),
    ("vector.store %k, %m[%i] : memref<8xf32>, vector<4xi32>", "cannot move"),
    ("vector.maskedstore %m[%i], %b, %v : memref<8xf32>, vector<4xi1>, vector<2x4xf32>", "mask of the vector's shape"),
    ("vector.gather %m[] [%k], %b, %r : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>", "0 index operands"),
    ("vector.transfer_read %m[%i], %f {in_bounds = [true, true]} : memref<8xf32>, vector<4xf32>", "`in_bounds` flag"),
    ("vector.transfer_write %r, %m[%i] {permutation_map = affine_map<(d) -> (0)>} : vector<4xf32>, memref<8xf32>", "cannot repeat"),
    ("vector.type_cast %m : memref<8xf32> to memref<vector<4xf32>>", "whole shape"),
    ("vector.create_mask %i : vector<2x4xi1>", "a size for each dimension"),
    ("vector.constant_mask [2] : vector<[4]xi1>", "all or none"),
    ("vector.mask %b { arith.negf %r : vector<4xf32> } : vector<4xi1> -> vector<4xf32>", "cannot be masked"),
    ("vector.print %f : f32 str \"x\"", "beside a string"),
];

#[test]
fn each_mistake_gets_a_located_error_that_names_it() {
    assert_eq!(read(&in_function("")).err(), None);
    for &(op, message) in OPS {
        let error = read(&in_function(op)).err().unwrap_or_else(|| panic!("`{op}` is accepted"));
        assert!(error.message().contains(message) && error.position().is_some(), "{op}: {error}");
    }
}

#[test]
#[ignore = "needs MLIR 22"]
fn mlir_refuses_the_same() {
    assert!(mlir_opt(&in_function(""), false).is_ok());
    for (op, _) in OPS {
        assert!(mlir_opt(&in_function(op), false).is_err(), "{op}");
    }
}
