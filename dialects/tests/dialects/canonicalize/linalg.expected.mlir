module {
  func.func @casts(%arg0: tensor<4xf32>, %arg1: memref<4xf32>, %arg2: memref<5xf32>, %arg3: f32) -> tensor<?xf32> {
    %cst = arith.constant 1.000000e+00 : f32
    %0 = linalg.fill ins(%arg3 : f32) outs(%arg0 : tensor<4xf32>) -> tensor<4xf32>
    %cast = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
    %cast_0 = memref.cast %arg1 : memref<4xf32> to memref<?xf32>
    linalg.reciprocal ins(%arg1 : memref<4xf32>) outs(%arg1 : memref<4xf32>)
    linalg.copy ins(%cast_0 : memref<?xf32>) outs(%arg2 : memref<5xf32>)
    return %cast : tensor<?xf32>
  }
  func.func @nothing_to_do(%arg0: memref<4xf32>, %arg1: memref<0xf32>, %arg2: tensor<2x3xf32>, %arg3: tensor<3x2xf32>, %arg4: f32) -> tensor<2x3xf32> {
    return %arg2 : tensor<2x3xf32>
  }
  func.func @elements(%arg0: tensor<1xindex>, %arg1: index) -> (index, tensor<1xindex>) {
    %c0 = arith.constant 0 : index
    %mapped = linalg.map outs(%arg0 : tensor<1xindex>)
      (%init: index) {
        linalg.yield %c0 : index
      }
    return %arg1, %mapped : index, tensor<1xindex>
  }
  func.func @packing(%arg0: tensor<3xf32>, %arg1: tensor<2x2xf32>, %arg2: f32) -> (tensor<3xf32>, tensor<2x2xf32>) {
    %unpack = linalg.unpack %arg1 inner_dims_pos = [0] inner_tiles = [2] into %arg0 : tensor<2x2xf32> -> tensor<3xf32>
    %pack = linalg.pack %unpack padding_value(%arg2 : f32) inner_dims_pos = [0] inner_tiles = [2] into %arg1 : tensor<3xf32> -> tensor<2x2xf32>
    return %arg0, %pack : tensor<3xf32>, tensor<2x2xf32>
  }
}
