module {
  func.func @constants(%arg0: index) -> (tensor<2xi32>, tensor<1x2xi32>, i32, tensor<2xi32>, index, index) {
    %c1 = arith.constant 1 : index
    %c2_i32 = arith.constant 2 : i32
    %cst = arith.constant dense<[1, 2]> : tensor<2xi32>
    %cst_0 = arith.constant dense<[[1, 2]]> : tensor<1x2xi32>
    %cst_1 = arith.constant dense<1> : tensor<2xi32>
    %c2 = arith.constant 2 : index
    return %cst, %cst_0, %c2_i32, %cst_1, %c2, %c1 : tensor<2xi32>, tensor<1x2xi32>, i32, tensor<2xi32>, index, index
  }
  func.func @elements(%arg0: f32, %arg1: f32, %arg2: index, %arg3: tensor<4xf32>) -> (f32, f32, index, tensor<2xf32>, tensor<4xf32>) {
    %0 = arith.muli %arg2, %arg2 : index
    %from_elements = tensor.from_elements %arg0, %arg1 : tensor<2xf32>
    %splat = tensor.splat %arg0 : tensor<4xf32>
    return %arg1, %arg0, %0, %from_elements, %splat : f32, f32, index, tensor<2xf32>, tensor<4xf32>
  }
  func.func @static_sizes(%arg0: f32, %arg1: index) -> (tensor<4x?xf32>, tensor<?xf32>, tensor<?xindex>, tensor<3xf32>, index) {
    %0 = tensor.empty(%arg1) : tensor<4x?xf32>
    %splat = tensor.splat %arg0 : tensor<4xf32>
    %cast = tensor.cast %splat : tensor<4xf32> to tensor<?xf32>
    %generated = tensor.generate  {
    ^bb0(%arg2: index):
      tensor.yield %arg2 : index
    } : tensor<4xindex>
    %cast_0 = tensor.cast %generated : tensor<4xindex> to tensor<?xindex>
    %1 = tensor.empty() : tensor<3xf32>
    return %0, %cast, %cast_0, %1, %arg1 : tensor<4x?xf32>, tensor<?xf32>, tensor<?xindex>, tensor<3xf32>, index
  }
  func.func @slices(%arg0: tensor<8xf32>, %arg1: tensor<?xf32>, %arg2: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<8xf32>, tensor<?xf32>) {
    %extracted_slice = tensor.extract_slice %arg0[%arg2] [2] [2] : tensor<8xf32> to tensor<2xf32>
    %cast = tensor.cast %extracted_slice : tensor<2xf32> to tensor<?xf32>
    %cast_0 = tensor.cast %arg1 : tensor<?xf32> to tensor<2xf32>
    %inserted_slice = tensor.insert_slice %cast_0 into %arg0[2] [2] [1] : tensor<2xf32> into tensor<8xf32>
    %cast_1 = tensor.cast %inserted_slice : tensor<8xf32> to tensor<?xf32>
    return %cast, %cast_1, %arg0, %arg0, %arg1 : tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<8xf32>, tensor<?xf32>
  }
  func.func @parallel(%arg0: tensor<8xf32>, %arg1: tensor<?xf32>) -> tensor<8xf32> {
    %cast = tensor.cast %arg1 : tensor<?xf32> to tensor<2xf32>
    %0 = "test.gather"() ({
      tensor.parallel_insert_slice %cast into %arg0[0] [2] [4] : tensor<2xf32> into tensor<8xf32>
    }) : () -> tensor<8xf32>
    return %0 : tensor<8xf32>
  }
  func.func @out_of_bounds(%arg0: tensor<8xf32>) -> tensor<?xf32> {
    %c9 = arith.constant 9 : index
    %extracted_slice = tensor.extract_slice %arg0[0] [%c9] [1] : tensor<8xf32> to tensor<?xf32>
    return %extracted_slice : tensor<?xf32>
  }
  func.func @casts(%arg0: tensor<4x?xf32>) -> (tensor<4x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) {
    %cast = tensor.cast %arg0 : tensor<4x?xf32> to tensor<4x8xf32>
    %cast_0 = tensor.cast %cast : tensor<4x8xf32> to tensor<?x?xf32>
    %cast_1 = tensor.cast %arg0 : tensor<4x?xf32> to tensor<?x?xf32>
    return %arg0, %cast_0, %cast_1 : tensor<4x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>
  }
  func.func @reshapes(%arg0: tensor<2x3x4xf32>, %arg1: tensor<24xf32>, %arg2: tensor<?x?xf32>, %arg3: index) -> (tensor<24xf32>, tensor<2x3x4xf32>, tensor<?xf32>, tensor<?x?xf32>) {
    %collapsed = tensor.collapse_shape %arg0 [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
    %expanded = tensor.expand_shape %arg1 [[0, 1, 2]] output_shape [2, 3, 4] : tensor<24xf32> into tensor<2x3x4xf32>
    %collapsed_0 = tensor.collapse_shape %arg0 [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
    %cast = tensor.cast %collapsed_0 : tensor<24xf32> to tensor<?xf32>
    %collapsed_1 = tensor.collapse_shape %arg2 [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
    %expanded_2 = tensor.expand_shape %collapsed_1 [[0, 1]] output_shape [%arg3, %arg3] : tensor<?xf32> into tensor<?x?xf32>
    return %collapsed, %expanded, %cast, %expanded_2 : tensor<24xf32>, tensor<2x3x4xf32>, tensor<?xf32>, tensor<?x?xf32>
  }
  func.func @pads(%arg0: tensor<4xf32>, %arg1: f32) -> (tensor<?xf32>, tensor<4xf32>) {
    %padded = tensor.pad %arg0 low[2] high[1] {
    ^bb0(%arg2: index):
      tensor.yield %arg1 : f32
    } : tensor<4xf32> to tensor<7xf32>
    %cast = tensor.cast %padded : tensor<7xf32> to tensor<?xf32>
    return %cast, %arg0 : tensor<?xf32>, tensor<4xf32>
  }
}
